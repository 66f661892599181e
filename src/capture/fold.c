#include <rankline/capture/fold.h>

/* A longer sequence no longer reads at a glance, and would fold whole frames out of sight. */
#define MAX_PERIOD 16U

RlRepeat rl_fold_first(const RlCapture *capture, RlSiblings calls)
{
    const RlCall *first = rl_capture_call(capture, calls.first);
    const RlTrack *track = rl_capture_track(capture, calls.first.track);
    const guint32 rank = calls.first.rank;
    RlRepeat best = {1, 1};
    for (guint32 period = 1; period <= MIN(MAX_PERIOD, calls.count / 2); period++) {
        /* A multiple of a period that repeats past it can cover no more. */
        if (best.times > 1 && period % best.period == 0 && period <= best.period * best.times)
            continue;
        guint32 end = period;
        while (end < calls.count && rl_row_function(track, rank, first + end) ==
                                        rl_row_function(track, rank, first + end - period))
            end++;
        const guint32 times = end / period;
        if (times > 1 && times * period > best.times * best.period)
            best = (RlRepeat){period, times};
    }
    return best;
}

void rl_fold_describe(GString *out, const RlCapture *capture, RlCallRef first, RlRepeat repeat)
{
    g_string_append_printf(out, "%u × %s", repeat.times, repeat.period > 1 ? "(" : "");
    for (guint32 i = 0; i < repeat.period; i++, first.index++)
        g_string_append_printf(out, "%s%s", i ? ", " : "", rl_call_name(capture, first));
    if (repeat.period > 1)
        g_string_append_c(out, ')');
}
