/* Buffered writing to standard output, or to a file that is replaced only once it is whole. */
#pragma once

#include <rankline/base/base.h>

typedef struct {
    GString *buffer; /* append here, then call rl_output_drain() */
    int fd;
    int failure; /* the first errno */
    char *path, *temporary;
} RlOutput;

/* FALSE, with an error, if `path` is `input` under any name. A NULL `input` is standard input. */
gboolean rl_output_spares(const char *path, GFile *input, GError **error);

/* A NULL `path` is standard output; that and the likes of /dev/fd/3 are written where they
 * stand. Refuses to replace `input`.
 * The caller frees the result; unless it was finished, that leaves the old file as it was. */
RlOutput *rl_output_open(const char *path, GFile *input, GError **error);
void rl_output_free(RlOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlOutput, rl_output_free)

/* Writes `text` out at once, and empties it. */
void rl_output_write(RlOutput *output, GString *text);

/* Writes the buffer out if it is large. FALSE once writing has failed. */
static inline gboolean rl_output_drain(RlOutput *output)
{
    if (G_UNLIKELY(output->buffer->len >= (gsize)256 * 1024))
        rl_output_write(output, output->buffer);
    return output->failure == 0;
}

/* Writes the rest and puts the file in place. A closed pipe is not an error. */
gboolean rl_output_finish(RlOutput *output, GError **error);

/* Call it from main(): a closed pipe and a file size limit become write errors, and an interrupt, a
 * hang-up or an exit removes the half-written files. */
void rl_output_handle_signals(void);

/* For a program that must stop at once. Safe in a signal handler. */
void rl_output_remove_half_written(void);

/* Room for `bytes` more at the end of `text`. Write there, then pass the end to rl_string_commit().
 */
static inline char *rl_string_reserve(GString *text, gsize bytes)
{
    const gsize length = text->len;
    if (G_UNLIKELY(length + bytes >= text->allocated_len))
        g_string_truncate(g_string_set_size(text, length + bytes), length);
    return text->str + length;
}

static inline void rl_string_commit(GString *text, char *end)
{
    *end = '\0';
    text->len = (gsize)(end - text->str);
}

/* Copies, and returns the end of the copy. */
static inline char *rl_write_bytes(char *out, const void *bytes, gsize length)
{
    return (char *)memcpy(out, bytes, length) + length;
}

#define RL_WRITE_LITERAL(out, literal) rl_write_bytes(out, literal, sizeof(literal) - 1)
