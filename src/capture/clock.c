/* Finds a capture's tick: the largest step of its clock that divides nine in ten of a sample of
 * the steps.
 *
 * Steps must be whole multiples to 1%; otherwise the tick is 1 ns, which is never coarse. Another
 * clock is coarse if it advances less than once for two calls or, with a tick of 100 µs or more,
 * less than once a call. */
#include "builder-private.h"

#include <rankline/capture/measure.h>

/* Past this many, the steps that decide the tick are taken evenly from the whole capture. */
#define MAX_STEPS 8192U
#define COARSE_TICK_NS (100 * RL_US)

static void include_time(RlFacts *facts, gint64 ns)
{
    facts->start_ns = MIN(facts->start_ns, ns);
    facts->end_ns = MAX(facts->end_ns, ns);
}

static void measure_extent(const RlCapture *capture)
{
    RlFacts *facts = capture->facts;
    facts->start_ns = G_MAXINT64;
    facts->end_ns = G_MININT64;
    for (guint32 i = 0; i < capture->tracks->len; i++) {
        const RlTrack *track = rl_capture_track(capture, i);
        if (track->n_records > 0) {
            include_time(facts, rl_track_tick(track, 0));
            include_time(facts, rl_track_tick(track, track->n_records - 1));
        }
        for (gsize n = 0; n < track->instants.length; n++)
            include_time(facts, RL_ITEMS(&track->instants, RlInstant)[n].ns);
    }
    for (guint i = 0; i < facts->series->len; i++) {
        const RlSeries *series = facts->series->pdata[i];
        for (gsize n = 0; n < series->samples.length; n++)
            include_time(facts, RL_ITEMS(&series->samples, RlSample)[n].ns);
    }
    if (facts->start_ns > facts->end_ns)
        facts->start_ns = facts->end_ns = 0;
}

/* Counts the positive steps. With `sample`, also appends every `stride`-th to it. */
static guint64 visit_steps(const RlCapture *capture, guint64 stride, GArray *sample)
{
    guint64 seen = 0;
    for (guint32 i = 0; i < capture->tracks->len; i++) {
        const RlTrack *track = rl_capture_track(capture, i);
        for (guint32 first = 0; first < track->n_records; first += RL_BLOCK_RECORDS) {
            guint64 steps = rl_track_block(track, first)->steps;
            const guint64 end = seen + rl_count_bits(steps);
            for (; sample && sample->len * stride < end; seen++, steps &= steps - 1) {
                if (seen < sample->len * stride)
                    continue;
                const guint32 record = first + (guint32)__builtin_ctzll(steps);
                const gint64 step = rl_track_tick(track, record) - rl_track_tick(track, record - 1);
                g_array_append_val(sample, step);
            }
            seen = end;
        }
    }
    return seen;
}

static gboolean divides_most(gint64 tick, const gint64 *steps, guint count)
{
    const gint64 slack = tick / 100;
    guint misses = 0;
    for (guint i = 0; i < count && misses <= count / 10; i++) {
        const gint64 rest = steps[i] % tick;
        misses += steps[i] < tick - slack || MIN(rest, tick - rest) > slack;
    }
    return misses <= count / 10;
}

static gint64 find_tick(GArray *sample)
{
    g_array_sort(sample, rl_compare_times);
    const gint64 *steps = &g_array_index(sample, gint64, 0);
    for (guint i = sample->len; i-- > 0;) {
        const gboolean too_large = steps[i] - steps[i] / 100 > steps[sample->len / 10];
        const gboolean tried = i + 1 < sample->len && steps[i] == steps[i + 1];
        if (!too_large && !tried && divides_most(steps[i], steps, sample->len))
            return steps[i];
    }
    return 1;
}

void rl_clock_measure(RlCapture *capture)
{
    RlFacts *facts = capture->facts;
    measure_extent(capture);
    /* Widths are exact sums of periods, and no reading of a clock. */
    if (!rl_has(facts, RL_TIMES)) {
        facts->tick_ns = 1;
        return;
    }
    const guint64 steps = visit_steps(capture, 1, NULL);
    g_autoptr(GArray) sample = g_array_new(FALSE, FALSE, sizeof(gint64));
    visit_steps(capture, steps / MAX_STEPS + 1, sample);
    facts->tick_ns = steps > 0 ? find_tick(sample) : facts->end_ns > facts->start_ns;
    /* There are two records to a call: fewer steps than half the calls leaves most with none. */
    facts->coarse = facts->tick_ns == 0 || (facts->tick_ns > 1 && steps < capture->n_calls / 2) ||
                    (facts->tick_ns >= COARSE_TICK_NS && steps < capture->n_calls);
}
