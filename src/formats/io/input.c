/* Refills the window on a stream. */
#include "input.h"

#include <rankline/base/array.h>

/* Enough that the thread ahead goes on while the reader waits for the kernel. */
#define CHUNKS_AHEAD 16

#define MAX_PADDING 8192U /* the largest block in use */

struct RlChunk {
    /* What is left of the previous chunk is copied in just before the new bytes. */
    guint8 bytes[RL_INPUT_WINDOW + RL_INPUT_HEAD];
    gsize length;
};

/* FALSE for the last chunk. */
static gboolean pull_chunk(gpointer buffer, gpointer data)
{
    RlChunk *chunk = buffer;
    RlInput *input = data;
    for (chunk->length = 0; chunk->length < RL_INPUT_HEAD;) {
        const gssize got =
            input->pull(input->source, chunk->bytes + RL_INPUT_WINDOW + chunk->length,
                        RL_INPUT_HEAD - chunk->length, &input->pull_error);
        if (got <= 0)
            return FALSE;
        chunk->length += (gsize)got;
    }
    return TRUE;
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
    if (input->ended)
        input->error = g_steal_pointer(&input->pull_error);
    if (input->text)
        rl_input_trim_padding(input);
}

RlInput *rl_input_new(RlPull pull, gpointer source, gboolean ahead)
{
    RlInput *input = g_new(RlInput, 1);
    /* On AMD's Zen 3, a read into the place that malloc() gives, just past the start of a page,
     * takes five times as long. */
    RlChunk *head = g_aligned_alloc(1, sizeof *head, RL_CACHE_LINE_BYTES);
    *input = (RlInput){.pull = pull, .source = source, .ahead = ahead, .head = head};
    pull_chunk(input->head, input);
    use_chunk(input, input->head, 0);
    return input;
}

void rl_input_free(RlInput *input)
{
    g_clear_pointer(&input->pipeline, rl_pipeline_free);
    g_aligned_free(input->head);
    g_clear_error(&input->pull_error);
    g_clear_error(&input->error);
    g_free(input);
}

gsize rl_input_fill(RlInput *input, gsize wanted)
{
    const gsize kept = rl_input_length(input);
    if (kept >= wanted || input->ended)
        return kept;
    if (input->ahead)
        input->pipeline = rl_pipeline_start(pull_chunk, input, sizeof(RlChunk), CHUNKS_AHEAD);
    input->ahead = FALSE;
    RlChunk *chunk = input->pipeline ? rl_pipeline_take(input->pipeline) : input->head;
    memmove(chunk->bytes + RL_INPUT_WINDOW - kept, input->at, kept);
    if (!input->pipeline)
        pull_chunk(chunk, input);
    else if (input->chunk != input->head)
        rl_pipeline_give_back(input->pipeline, input->chunk);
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
