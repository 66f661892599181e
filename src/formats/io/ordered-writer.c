/* Hands a track's slices to threads, and writes each one's text in its turn. */
#include "ordered-writer.h"

struct RlOrderedWriter {
    RlOutput *output;
    const RlWritePlan *plan;
    const RlProgress *progress;
    guint count;
    gint claimed; /* atomic */
    GMutex mutex;
    GCond turned;
    guint turn; /* the slice that may write */
};

gboolean rl_text_slice_write(RlTextSlice *slice)
{
    RlOrderedWriter *writer = slice->writer;
    g_mutex_lock(&writer->mutex);
    while (writer->turn != slice->number)
        g_cond_wait(&writer->turned, &writer->mutex);
    g_mutex_unlock(&writer->mutex);
    rl_output_write(writer->output, slice->text);
    return writer->output->failure == 0 &&
           rl_progress_step(writer->progress, slice->number, writer->count);
}

static void pass_turn(RlOrderedWriter *writer)
{
    g_mutex_lock(&writer->mutex);
    writer->turn++;
    g_cond_broadcast(&writer->turned);
    g_mutex_unlock(&writer->mutex);
}

static gpointer write_slices(gpointer data)
{
    RlOrderedWriter *writer = data;
    const RlWritePlan *plan = writer->plan;
    /* Its length changes with each line. On the heap it can share a cache line with what another
     * thread uses, and a listing then takes a quarter longer. */
    GString text = {g_strdup(""), 0, 1};
    RlTextSlice slice = {.text = &text, .writer = writer};
    for (gboolean going = TRUE;
         going && (slice.number = (guint)g_atomic_int_add(&writer->claimed, 1)) < writer->count;) {
        rl_walk_init_slice(&slice.walk, plan->capture, plan->track, plan->range,
                           (RlWalkSlice){slice.number, writer->count}, NULL);
        slice.first = slice.number > 0 ? slice.walk.records.first : 0;
        plan->format(&slice, plan->data);
        rl_walk_clear(&slice.walk);
        going = rl_text_slice_write(&slice);
        pass_turn(writer);
    }
    g_free(text.str);
    return NULL;
}

void rl_write_in_order(RlOutput *output, const RlWritePlan *plan, const RlProgress *progress)
{
    RlOrderedWriter writer = {
        .output = output,
        .plan = plan,
        .progress = progress,
        .count = plan->whole ? 1 : rl_count_slices(plan->capture, plan->track, plan->range)};
    g_mutex_init(&writer.mutex);
    g_cond_init(&writer.turned);
    rl_output_write(output, output->buffer);
    rl_run_parallel(write_slices, &writer, 0, rl_count_threads(writer.count, RL_SLICE_TEXT_BYTES));
    g_cond_clear(&writer.turned);
    g_mutex_clear(&writer.mutex);
}
