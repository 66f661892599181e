/* The typical frame. */
#include "findings-private.h"

#define TYPICAL_FRAMES 200U

static int shortest_first(gconstpointer a, gconstpointer b, gpointer frames)
{
    return RL_COMPARE(rl_frames_get(frames, *(const guint32 *)a)->duration_ns,
                      rl_frames_get(frames, *(const guint32 *)b)->duration_ns);
}

GArray *rl_frames_typical(const RlFrames *frames, guint32 first, guint32 end)
{
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(guint32));
    const guint32 stride = (end - first) / (2 * TYPICAL_FRAMES) + 1;
    /* A place in each stride that no period of the program's keeps step with. */
    for (guint32 i = first, n = 0; i < end; i += stride, n++) {
        const guint32 index = i + (n * 2654435761U >> 8) % MIN(stride, end - i);
        g_array_append_val(chosen, index);
    }
    g_array_sort_with_data(chosen, shortest_first, (gpointer)frames);
    const guint quarter = chosen->len / 4;
    return quarter
               ? g_array_remove_range(g_array_set_size(chosen, chosen->len - quarter), 0, quarter)
               : chosen;
}

gboolean rl_typical_init(RlTypical *typical, const RlProfiler *profiler, const RlFrames *frames,
                         guint32 first, guint32 end, GError **error)
{
    g_autoptr(RlStacks) stacks = rl_stacks_new(profiler->capture);
    typical->frames = rl_frames_typical(frames, first, end);
    for (guint i = 0; i < typical->frames->len; i++) {
        const RlRange range = rl_track_range_of_frame(frames, profiler->capture,
                                                      g_array_index(typical->frames, guint32, i));
        typical->total_ns += rl_range_duration(&range);
        if (!rl_stacks_add(stacks, &range, frames->track, profiler->progress, error))
            return FALSE;
    }
    rl_profile_stacks(&typical->profile, profiler, g_steal_pointer(&stacks));
    return TRUE;
}

void rl_typical_clear(RlTypical *typical)
{
    rl_profile_clear(&typical->profile);
    g_clear_pointer(&typical->frames, g_array_unref);
}

guint rl_typical_others(const RlTypical *typical, const RlFrames *frames, guint32 except,
                        gint64 *mean_ns)
{
    const GArray *sample = typical->frames;
    const gint64 own_ns = rl_frames_get(frames, except)->duration_ns,
                 longest_ns = rl_frames_get(frames, g_array_index(sample, guint32, sample->len - 1))
                                  ->duration_ns;
    gboolean among = FALSE;
    for (guint i = 0; own_ns <= longest_ns && i < sample->len; i++)
        among |= g_array_index(sample, guint32, i) == except;
    const guint count = sample->len - (guint)among;
    *mean_ns = (typical->total_ns - (among ? own_ns : 0)) / MAX(count, 1);
    return count;
}
