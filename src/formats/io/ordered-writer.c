#include "ordered-writer.h"

struct RlParts {
    RlOutput *output;
    const RlPartsPlan *plan;
    const RlProgress *progress;
    guint count;
    gint claimed; /* atomic */
    GMutex mutex;
    GCond turned;
    guint turn; /* the part that may write */
};

gboolean rl_part_write(RlPart *part)
{
    RlParts *parts = part->parts;
    g_mutex_lock(&parts->mutex);
    while (parts->turn != part->number)
        g_cond_wait(&parts->turned, &parts->mutex);
    g_mutex_unlock(&parts->mutex);
    rl_output_write(parts->output, part->text);
    return parts->output->failure == 0 &&
           rl_progress_step(parts->progress, part->number, parts->count);
}

static void pass_turn(RlParts *parts)
{
    g_mutex_lock(&parts->mutex);
    parts->turn++;
    g_cond_broadcast(&parts->turned);
    g_mutex_unlock(&parts->mutex);
}

static gpointer write_parts(gpointer data)
{
    RlParts *parts = data;
    const RlPartsPlan *plan = parts->plan;
    g_autoptr(GString) text = g_string_new(NULL);
    RlPart part = {.text = text, .parts = parts};
    for (gboolean going = TRUE;
         going && (part.number = (guint)g_atomic_int_add(&parts->claimed, 1)) < parts->count;) {
        rl_walk_init_slice(&part.walk, plan->capture, plan->track, plan->range,
                           (RlWalkSlice){part.number, parts->count}, NULL);
        part.first = part.number > 0 ? part.walk.records.first : 0;
        plan->format(&part, plan->data);
        rl_walk_clear(&part.walk);
        going = rl_part_write(&part);
        pass_turn(parts);
    }
    return NULL;
}

void rl_write_in_parts(RlOutput *output, const RlPartsPlan *plan, const RlProgress *progress)
{
    RlParts parts = {
        .output = output,
        .plan = plan,
        .progress = progress,
        .count = plan->whole ? 1 : rl_count_slices(plan->capture, plan->track, plan->range)};
    g_mutex_init(&parts.mutex);
    g_cond_init(&parts.turned);
    rl_output_write(output, output->buffer);
    rl_run_parallel(write_parts, &parts, 0, rl_count_threads(parts.count, RL_PART_BYTES));
    g_cond_clear(&parts.turned);
    g_mutex_clear(&parts.mutex);
}
