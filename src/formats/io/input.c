#include "input.h"

/* Enough that the thread ahead goes on while the reader waits for the kernel. */
#define CHUNKS_AHEAD 16

#define LINE_STRETCH 256U
#define MAX_PADDING 8192U /* the largest block in use */

struct RlChunk {
    gsize length;
    GError *error;
    /* What is left of the previous chunk is copied in just before the new bytes. */
    guint8 bytes[RL_INPUT_WINDOW + RL_INPUT_HEAD];
};

static RlChunk *new_chunk(void)
{
    RlChunk *chunk = g_new(RlChunk, 1);
    chunk->error = NULL;
    return chunk;
}

static void free_chunk(gpointer data)
{
    RlChunk *chunk = data;
    g_clear_error(&chunk->error);
    g_free(chunk);
}

/* FALSE for the last chunk. */
static gboolean pull_chunk(const RlInput *input, RlChunk *chunk)
{
    for (chunk->length = 0; chunk->length < RL_INPUT_HEAD;) {
        const gssize got =
            input->pull(input->source, chunk->bytes + RL_INPUT_WINDOW + chunk->length,
                        RL_INPUT_HEAD - chunk->length, &chunk->error);
        if (got <= 0)
            return FALSE;
        chunk->length += (gsize)got;
    }
    return TRUE;
}

static gpointer read_ahead(gpointer data)
{
    RlInput *input = data;
    for (gboolean more = TRUE; more;) {
        RlChunk *chunk = g_async_queue_pop(input->empty);
        more = !g_atomic_int_get(&input->stopping) && pull_chunk(input, chunk);
        g_async_queue_push(input->full, chunk);
    }
    return NULL;
}

static void start_reading_ahead(RlInput *input)
{
    input->empty = g_async_queue_new_full(free_chunk);
    input->full = g_async_queue_new_full(free_chunk);
    for (guint i = 0; i < CHUNKS_AHEAD; i++)
        g_async_queue_push(input->empty, new_chunk());
    input->thread = rl_helper_start("rankline-read", read_ahead, input);
}

void rl_input_trim_padding(RlInput *input)
{
    for (; input->end > input->at && input->end[-1] == RL_XMODEM_PADDING &&
           input->trimmed < MAX_PADDING;
         input->trimmed++) {
        input->end--;
        input->end_offset--;
    }
}

static void use_chunk(RlInput *input, RlChunk *chunk, gsize kept)
{
    input->chunk = chunk;
    input->at = chunk->bytes + RL_INPUT_WINDOW - kept;
    input->end = chunk->bytes + RL_INPUT_WINDOW + chunk->length;
    input->end_offset += input->trimmed + chunk->length;
    input->trimmed = 0;
    input->ended = chunk->length < RL_INPUT_HEAD;
    input->error = g_steal_pointer(&chunk->error);
    if (input->text)
        rl_input_trim_padding(input);
}

RlInput *rl_input_new(RlPull pull, gpointer source, gboolean ahead)
{
    RlInput *input = g_new(RlInput, 1);
    *input = (RlInput){.pull = pull, .source = source, .ahead = ahead};
    RlChunk *chunk = new_chunk();
    pull_chunk(input, chunk);
    use_chunk(input, chunk, 0);
    return input;
}

void rl_input_free(RlInput *input)
{
    if (input->thread) {
        g_atomic_int_set(&input->stopping, TRUE);
        g_async_queue_push(input->empty, g_steal_pointer(&input->chunk));
        rl_helper_join(input->thread);
    }
    g_clear_pointer(&input->chunk, free_chunk);
    g_clear_pointer(&input->empty, g_async_queue_unref);
    g_clear_pointer(&input->full, g_async_queue_unref);
    g_clear_error(&input->error);
    g_free(input);
}

gsize rl_input_fill(RlInput *input, gsize wanted)
{
    const gsize kept = rl_input_length(input);
    if (kept >= wanted || input->ended)
        return kept;
    if (input->ahead && !input->full)
        start_reading_ahead(input);
    RlChunk *chunk = input->thread ? g_async_queue_pop(input->full) : input->chunk;
    memmove(chunk->bytes + RL_INPUT_WINDOW - kept, input->at, kept);
    if (input->thread)
        g_async_queue_push(input->empty, input->chunk);
    else
        pull_chunk(input, chunk);
    use_chunk(input, chunk, kept);
    if (input->on_refill)
        input->on_refill(input->refill_data);
    return rl_input_length(input);
}

void rl_input_drain(RlInput *input)
{
    while (rl_input_fill(input, 1) > 0)
        input->at = input->end;
}

gboolean rl_input_skip_padding(RlInput *input)
{
    while (rl_input_fill(input, 1) > 0 && rl_is_padding(*input->at))
        input->at++;
    return rl_input_length(input) > 0;
}

/* It looks a stretch at a time, since a file may have only one of the two endings. */
static gsize line_length(const char *text, const char *end)
{
    for (const char *at = text; at < end; at += LINE_STRETCH) {
        const gsize length = MIN((gsize)(end - at), LINE_STRETCH);
        const char *lf = memchr(at, '\n', length),
                   *cr = memchr(at, '\r', lf ? (gsize)(lf - at) : length);
        if (cr || lf)
            return (gsize)((cr ? cr : lf) - text);
        if (length < LINE_STRETCH)
            break;
    }
    return (gsize)(end - text);
}

const char *rl_input_line(RlInput *input, gsize *length)
{
    const gsize available = rl_input_fill(input, RL_INPUT_WINDOW);
    if (available == 0)
        return NULL;
    const char *line = (const char *)input->at;
    *length = line_length(line, line + MIN(available, RL_INPUT_WINDOW - 16));
    input->at += *length;
    /* A terminal inside a terminal doubles the CR. */
    while (input->at < input->end && *input->at == '\r')
        input->at++;
    input->at += input->at < input->end && *input->at == '\n';
    input->line++;
    return line;
}

gboolean rl_input_any_line(const RlInput *input, gboolean (*test)(const char *line, gsize length))
{
    const char *text = (const char *)input->at;
    for (gsize at = 0, length; at < rl_input_length(input); at += length + 1) {
        length = line_length(text + at, (const char *)input->end);
        if (test(text + at, length))
            return TRUE;
    }
    return FALSE;
}
