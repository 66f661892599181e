/* Finds runs of repeated siblings, and words them. */
#include <rankline/capture/fold.h>

/* A multiple of a period that repeats past it can cover no more. */
static gboolean adds_nothing(guint32 period, RlRepeat found)
{
    return found.times > 1 && period % found.period == 0 && period <= found.period * found.times;
}

/* How many calls in a row, going by `step` from `call`, are like the one `period` after them. */
static guint32 count_alike(const RlTrack *track, guint32 rank, const RlCall *call, gssize step,
                           guint32 period, guint32 most)
{
    enum {
        CHUNK = 32
    };
    guint32 count = 0;
    while (count < most &&
           rl_row_function(track, rank, call) == rl_row_function(track, rank, call + period)) {
        count++;
        call += step;
        /* Where the functions lie in the rows' order, a long run is compared in bulk. */
        while (count % CHUNK == 0 && most - count > CHUNK && track->rows->functions.data) {
            const RlCall *low = step > 0 ? call : call - (CHUNK - 1);
            if (memcmp(rl_row_function_at(track, rank, low),
                       rl_row_function_at(track, rank, low + period),
                       (gsize)CHUNK * track->function_width) != 0)
                break;
            count += CHUNK;
            call += step * CHUNK;
        }
    }
    return count;
}

RlRepeat rl_fold_first(const RlCapture *capture, RlSiblings calls)
{
    const RlCall *first = rl_capture_call(capture, calls.first);
    const RlTrack *track = rl_capture_track(capture, calls.first.track);
    const guint32 rank = calls.first.rank;
    RlRepeat best = {1, 1};
    for (guint32 period = 1; period <= MIN(RL_MAX_FOLD_PERIOD, calls.count / 2); period++) {
        if (adds_nothing(period, best))
            continue;
        const guint32 alike = count_alike(track, rank, first, 1, period, calls.count - period);
        const guint32 times = alike / period + 1;
        if (times > 1 && times * period > best.times * best.period)
            best = (RlRepeat){period, times};
    }
    return best;
}

RlRepeat rl_fold_around(const RlCapture *capture, RlSiblings *calls, guint32 max_period,
                        guint32 limit)
{
    enum {
        BULK_GAIN = 32
    };
    const RlSiblings given = *calls;
    const RlTrack *track = rl_capture_track(capture, given.first.track);
    const RlCall *first = rl_capture_call(capture, given.first);
    const guint32 rank = given.first.rank, index = given.first.index,
                  rest = rl_track_row(track, rank)->length - index;
    limit /= track->rows->functions.data ? 1 : BULK_GAIN;
    RlRepeat best = {1, 1}, tried = {1, 0};
    for (guint32 period = 1; period <= MIN(max_period, rest); period++) {
        if (adds_nothing(period, best) || adds_nothing(period, tried))
            continue;
        const guint32 after = count_alike(track, rank, first, 1, period, MIN(rest - period, limit));
        if (after >= period)
            tried = (RlRepeat){period, after / period + 1};
        if (after + period < given.count && after < limit)
            continue;
        const guint32 before =
            index > 0 ? count_alike(track, rank, first - 1, -1, period, MIN(index, limit)) : 0;
        const guint32 times = (before + after) / period + 1;
        if (MAX(before, after) == limit) {
            *calls = (RlSiblings){given.first, after + period};
            return (RlRepeat){period, 0};
        }
        if (times > 1 && times * period > best.times * best.period) {
            best = (RlRepeat){period, times};
            *calls = (RlSiblings){{given.first.track, rank, index - before}, times * period};
        }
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
