#include "support.h"

guint pick(GRand *random, guint below)
{
    return g_rand_int(random) % below;
}

/* Steps of every size, so that ticks are stored in every width. */
static gint64 next_step(GRand *random, gboolean coarse)
{
    if (coarse)
        return pick(random, 12) ? 0 : pick(random, 4) ? RL_MS : RL_MS * pick(random, 20);
    return pick(random, 6)    ? pick(random, 200)
           : pick(random, 60) ? pick(random, 90000)
                              : 3 * (gint64)g_rand_int(random);
}

static void close_call(Naive *naive, int *open, gint64 now)
{
    NaiveCall *call = NAIVE_CALL(naive, *open);
    call->leave = naive->ticks->len;
    call->end = now;
    *open = call->parent;
}

Naive *naive_new(GRand *random, guint calls)
{
    Naive *naive = g_new(Naive, 1);
    *naive = (Naive){g_array_new(FALSE, FALSE, sizeof(NaiveCall)),
                     g_array_new(FALSE, FALSE, sizeof(gint64)),
                     g_array_new(FALSE, FALSE, sizeof(gsize)), g_string_new(NULL), NULL};
    Database database = {naive->bytes, g_rand_boolean(random)};
    const gboolean coarse = g_rand_boolean(random);
    const guint deepening = 30 + pick(random, 35);
    guint defined = 0;
    gint64 now = T0;
    int open = -1;
    for (guint left = calls / 2 + 4 + pick(random, calls); left > 0 || pick(random, 3);
         g_array_append_val(naive->ticks, now)) {
        const guint32 rank = open < 0 ? 0 : NAIVE_CALL(naive, open)->rank + 1;
        now += next_step(random, coarse);
        if (rank == 0 || (rank < 6 && pick(random, 100) < deepening) || pick(random, 100) < 12) {
            const NaiveCall call = {
                naive->ticks->len, 0, rank, (int)pick(random, N_NAMES), open, now, 0, FALSE};
            const guint32 id = 0x781c4010U + 52 * (guint32)call.name;
            if (defined & 1U << call.name)
                put_enter(&database, id, (guint64)now);
            else
                put_define(&database, test_names[call.name], id, (guint64)now);
            defined |= 1U << call.name;
            open = (int)naive->calls->len;
            g_array_append_val(naive->calls, call);
            left -= left > 0;
        } else {
            put_leave(&database, (guint64)now);
            close_call(naive, &open, now);
        }
        g_array_append_val(naive->ends, naive->bytes->len);
    }
    for (; open >= 0; g_array_append_val(naive->ticks, now)) {
        NAIVE_CALL(naive, open)->unfinished = TRUE;
        close_call(naive, &open, now);
    }
    naive->capture = load_string(naive->bytes);
    return naive;
}

void naive_free(Naive *naive)
{
    g_array_unref(naive->calls);
    g_array_unref(naive->ticks);
    g_array_unref(naive->ends);
    g_string_free(naive->bytes, TRUE);
    rl_capture_unref(naive->capture);
    g_free(naive);
}

RlRange random_range(GRand *random, const RlCapture *capture)
{
    const guint32 records = rl_capture_track(capture, 0)->n_records, a = pick(random, records),
                  b = pick(random, records);
    const double x = g_rand_double(random) * rl_spread_end(capture),
                 y = g_rand_double(random) * rl_spread_end(capture);
    switch (pick(random, 3)) {
    case 0:
        return rl_range_whole(capture);
    case 1:
        return (RlRange){rl_mark_before(capture, 0, MIN(a, b)),
                         rl_mark_after(capture, 0, MAX(a, b))};
    default:
        return (RlRange){rl_mark_at(capture, 0, MIN(x, y)), rl_mark_at(capture, 0, MAX(x, y))};
    }
}

gboolean naive_touches(const NaiveCall *call, const RlRange *range)
{
    return call->leave >= range->from.record && call->enter < range->to.record;
}

gint64 naive_clipped(const NaiveCall *call, const RlRange *range)
{
    return naive_touches(call, range)
               ? MIN(call->end, range->to.ns) - MAX(call->start, range->from.ns)
               : 0;
}

gint64 *naive_self_times(const Naive *naive, const RlRange *range)
{
    gint64 *self = g_new0(gint64, naive->calls->len);
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *call = NAIVE_CALL(naive, i);
        self[i] += naive_clipped(call, range);
        if (call->parent >= 0)
            self[call->parent] -= naive_clipped(call, range);
    }
    return self;
}
