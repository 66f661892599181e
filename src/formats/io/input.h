/* A window on a stream of bytes. */
#pragma once

#include <rankline/base/pipeline.h>

/* The most that rl_input_fill() can be asked for. */
#define RL_INPUT_WINDOW ((gsize)64 * 1024)
/* A new input's window holds this much, or all that there is. */
#define RL_INPUT_HEAD ((gsize)256 * 1024)

/* XMODEM fills a file's last block with this. */
#define RL_XMODEM_PADDING 0x1a

/* Gives up to `size` bytes: 0 at the end, -1 with an error. */
typedef gssize (*RlPull)(gpointer source, guint8 *buffer, gsize size, GError **error);

typedef struct RlChunk RlChunk;

typedef struct RlInput {
    const guint8 *at, *end; /* the window; a reader consumes by advancing `at` */
    gboolean ended;         /* nothing follows the window */
    guint64 end_offset;
    gboolean text; /* each new window has its padding trimmed */
    gsize trimmed; /* bytes of padding after `end` */
    guint64 line;  /* how many have been taken as text */
    GError *error; /* why it ended early */
    void (*on_refill)(gpointer data);
    gpointer refill_data;

    RlPull pull;
    gpointer source;
    GError *pull_error; /* the puller's until the last chunk is taken */
    gboolean ahead;     /* a pipeline is yet to be started */
    RlChunk *head, *chunk;
    RlPipeline *pipeline;
} RlInput;

/* Reads the head at once. `source` is borrowed. With `ahead` a second thread pulls the rest, which
 * pays for unpacking but costs more than it saves for a plain read. */
RlInput *rl_input_new(RlPull pull, gpointer source, gboolean ahead);
void rl_input_free(RlInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlInput, rl_input_free)

/* Makes the window at least `wanted` bytes long unless the input ends first. Returns its length.
 * Earlier pointers into the window become invalid. */
gsize rl_input_fill(RlInput *input, gsize wanted);

/* Consumes all that is left. */
void rl_input_drain(RlInput *input);

/* Takes XMODEM's padding off the end of the window. */
void rl_input_trim_padding(RlInput *input);

/* Consumes zeros and XMODEM's padding. FALSE if nothing else is left. */
gboolean rl_input_skip_padding(RlInput *input);

static inline gsize rl_input_length(const RlInput *input)
{
    return (gsize)(input->end - input->at);
}

static inline guint64 rl_input_offset(const RlInput *input, const guint8 *at)
{
    return input->end_offset - (guint64)(input->end - at);
}

static inline gboolean rl_is_padding(guint8 byte)
{
    return byte == 0 || byte == RL_XMODEM_PADDING;
}

static inline gboolean rl_is_all_padding(const guint8 *at, const guint8 *end)
{
    while (at < end && rl_is_padding(*at))
        at++;
    return at == end;
}

static inline gboolean rl_has_prefix(const void *bytes, gsize length, const char *prefix)
{
    return length >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

/* Whether the window has these bytes so far into it. */
static inline gboolean rl_input_has(const RlInput *input, gsize offset, const void *bytes,
                                    gsize length)
{
    return rl_input_length(input) >= offset + length &&
           memcmp(input->at + offset, bytes, length) == 0;
}

static inline gboolean rl_input_begins(const RlInput *input, const char *text)
{
    return rl_input_has(input, 0, text, strlen(text));
}

/* memmem() first builds a table, which takes longer than a search of one line. */
static inline const char *rl_find_text(const void *bytes, gsize length, const char *text)
{
    const char *end = (const char *)bytes + length;
    for (const char *at = bytes; (at = memchr(at, *text, (gsize)(end - at))); at++)
        if (rl_has_prefix(at, (gsize)(end - at), text))
            return at;
    return NULL;
}
