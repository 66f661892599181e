/* Converts between records and their Spread positions.
 *
 * A tick is shared among its steps by their costs (costs.h). A long step into or out of the tick
 * takes the slack, and 1/256 of each tick is shared evenly, so that every call has a width.
 *
 * Fine captures were put on a 1 ms clock, as tests/core/test-spread.c does. The median factor by
 * which a short call is then too wide or too narrow is 1.45 for simulated GLES, 2.04 for es2gears
 * and 1.20 for SQLite; with ticks shared evenly it is 5.9, 14.1 and 1.27. The constants were chosen
 * on those captures. */
#include <rankline/capture/spread.h>

#include <math.h>

#include "costs.h"

/* This much of a tick is shared evenly whatever the costs, so that zooming reaches every call. */
#define EVEN_SHARE (1.0 / 256)
/* The most of a tick that a step into it or out of it takes before the slack is shared. */
#define LONG_SHARE (1.0 / 3)

/* The records that share one tick. With costs, each lies at `start`, plus `even` for each of the
 * run's records before it, plus `scale` for each unit of their cost. */
typedef struct {
    guint32 first, end;
    double tick, width;
    const RlCosts *costs;      /* NULL if the tick is shared evenly */
    const RlCostBlock *blocks; /* from `first_block`, which holds the step into the run */
    RlCostBlock *own_blocks;
    guint32 first_block;
    double start, even, scale;
    guint64 cost_before; /* the first record */
} Run;

static void clear_run(Run *run)
{
    g_free(run->own_blocks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, clear_run)

static const RlCostBlock *cost_block(const Run *run, guint32 block)
{
    return &run->blocks[block - run->first_block];
}

gint64 rl_spread_width(const RlFacts *facts)
{
    return facts->tick_ns > 0 ? facts->tick_ns : RL_MS;
}

void rl_spread_prepare(const RlCapture *capture)
{
    if (rl_has_costs(capture->facts))
        rl_costs_fill(capture);
}

/* The estimated cost of the step from `record` to the next. */
static guint32 step_cost(const Run *run, guint32 record)
{
    const RlCostBlock *block = cost_block(run, record / RL_BLOCK_RECORDS);
    return run->costs->of_level[block->levels[record % RL_BLOCK_RECORDS]];
}

static guint64 cost_before(const Run *run, guint32 record)
{
    const RlCostBlock *block = cost_block(run, record / RL_BLOCK_RECORDS);
    guint64 cost = block->before;
    for (guint32 i = 0; i < record % RL_BLOCK_RECORDS; i++)
        cost += run->costs->of_level[block->levels[i]];
    return cost;
}

static double tick_cost(const Run *run)
{
    return run->costs->of_level[RL_RATE_LEVELS - 1];
}

/* The step after `record` crosses into another tick. This is the part of either that it is likely
 * to take. One that spans a whole tick, or follows the track's end, is long whatever its kind. */
static double crossing_share(const Run *run, const RlTrack *track, guint32 record, gint64 tick_ns)
{
    const gboolean is_long =
        record + 1 == track->n_records ||
        rl_track_tick(track, record + 1) - rl_track_tick(track, record) - tick_ns > tick_ns / 2;
    return is_long ? LONG_SHARE : MIN(step_cost(run, record) / tick_cost(run), LONG_SHARE);
}

/* A tick holds the end of the step into it, its own steps, and the start of the step out of it.
 * Time that their costs leave over goes by the squares of those, so a long neighbour takes it. */
static void share_by_cost(Run *run, const RlTrack *track, gint64 tick_ns)
{
    run->cost_before = cost_before(run, run->first);
    const double cost = (double)(cost_before(run, run->end - 1) - run->cost_before);
    double in = run->first > 0 ? crossing_share(run, track, run->first - 1, tick_ns) : 0,
           own = cost / tick_cost(run), out = crossing_share(run, track, run->end - 1, tick_ns);
    const double slack = MAX(1 - in - own - out, 0) / (in * in + own * own + out * out);
    in += slack * in * in;
    own += slack * own * own;
    out += slack * out * out;
    const double width = run->width * (1 - EVEN_SHARE) / (in + own + out);
    run->start = run->tick + width * in;
    run->even = run->width * EVEN_SHARE / (run->end - run->first);
    run->scale = width * own / MAX(cost, 1);
}

static Run run_around(const RlCapture *capture, guint32 index, guint32 record)
{
    const RlFacts *facts = capture->facts;
    const RlTrack *track = rl_capture_track(capture, index);
    const gint64 tick = rl_track_tick(track, record);
    const guint64 steps = rl_track_block(track, record)->steps;
    const guint64 earlier = steps << (63 - record % 64), later = steps >> record % 64 >> 1;
    Run run = {.first = earlier ? record - (guint32)__builtin_clzll(earlier)
                                : rl_track_find_tick(track, tick, record),
               .end = later ? record + 1 + (guint32)__builtin_ctzll(later)
                            : rl_track_find_tick(track, tick + 1, record),
               .tick = (double)(tick - facts->start_ns)};
    gint64 width = rl_spread_width(facts);
    if (run.end < track->n_records)
        width = MIN(width, rl_track_tick(track, run.end) - tick);
    run.width = (double)width;
    const RlCosts *costs = rl_has_costs(facts) ? rl_capture_costs(capture) : NULL;
    if (costs && costs->blocks.length > 0) {
        run.costs = costs;
        run.first_block = (MAX(run.first, 1) - 1) / RL_BLOCK_RECORDS;
        run.blocks = rl_costs_blocks(capture, index, run.first_block,
                                     (run.end - 1) / RL_BLOCK_RECORDS + 1, &run.own_blocks);
        share_by_cost(&run, track, facts->tick_ns);
    }
    return run;
}

/* `cost` is that of all before `record`. Both directions use this, so they are exact inverses. */
static double position_at_cost(const Run *run, guint32 record, guint64 cost)
{
    return run->start +
           (run->even * (record - run->first) + run->scale * (double)(cost - run->cost_before));
}

static double position_in_run(const Run *run, guint32 record)
{
    if (record >= run->end)
        return run->tick + run->width;
    return run->costs ? position_at_cost(run, record, cost_before(run, record))
                      : run->tick + run->width * (record - run->first) / (run->end - run->first);
}

static guint32 record_by_cost(const Run *run, double at)
{
    guint32 block = run->first / RL_BLOCK_RECORDS + 1;
    RL_BISECT(block, (run->end - 1) / RL_BLOCK_RECORDS + 1, i,
              position_at_cost(run, i * RL_BLOCK_RECORDS, cost_block(run, i)->before) < at);
    guint32 record = MAX((block - 1) * RL_BLOCK_RECORDS, run->first);
    guint64 cost = record == run->first ? run->cost_before : cost_block(run, block - 1)->before;
    while (record < run->end && position_at_cost(run, record, cost) < at)
        cost += step_cost(run, record++);
    return record;
}

static guint32 record_by_count(const Run *run, double at)
{
    const double share = ceil((at - run->tick) / run->width * (run->end - run->first));
    const guint32 record = run->first + (guint32)CLAMP(share, 0, run->end - run->first);
    /* Rounding can leave it one off the exact inverse of the position. */
    if (record > run->first && position_in_run(run, record - 1) >= at)
        return record - 1;
    return record + (record < run->end && position_in_run(run, record) < at);
}

/* The capture whose ticks are shared. Hidden calls still took their time. */
static const RlCapture *shared_capture(const RlCapture *capture)
{
    return capture->source && rl_has_costs(capture->facts) ? capture->source : capture;
}

/* The run of a record, and that record's number in the capture whose ticks are shared. */
static Run find_run(const RlCapture *capture, guint32 track, guint32 *record)
{
    const RlCapture *shared = shared_capture(capture);
    if (shared != capture)
        *record = rl_record_to_source(capture, track, *record);
    return run_around(shared, track, *record);
}

double rl_spread_position(const RlCapture *capture, guint32 track, guint32 record)
{
    const guint32 count = rl_capture_track(capture, track)->n_records;
    if (count == 0)
        return 0;
    guint32 found = MIN(record, count - 1);
    g_auto(Run) run = find_run(capture, track, &found);
    return position_in_run(&run, record < count ? found : run.end);
}

/* Fills in the positions from `first` to `end`, or as far as the run of the first goes. Returns
 * where it stopped. */
static guint32 place_run(const RlCapture *capture, guint32 track, guint32 first, guint32 end,
                         double *positions)
{
    guint32 found = first;
    g_auto(Run) run = find_run(capture, track, &found);
    const gboolean filtered = shared_capture(capture) != capture;
    guint64 cost = run.costs ? cost_before(&run, found) : 0;
    guint32 record = first;
    while (found < run.end) {
        positions[record - first] =
            run.costs ? position_at_cost(&run, found, cost) : position_in_run(&run, found);
        if (++record == end)
            break;
        const guint32 next = filtered ? rl_record_to_source(capture, track, record) : record;
        if (run.costs && next < run.end)
            cost = next == found + 1 ? cost + step_cost(&run, found) : cost_before(&run, next);
        found = next;
    }
    return record;
}

void rl_spread_block(const RlCapture *capture, guint32 track, guint32 block,
                     double positions[RL_BLOCK_RECORDS])
{
    const RlTrack *calls = rl_capture_track(capture, track);
    const guint32 first = block * RL_BLOCK_RECORDS,
                  count = MIN(calls->n_records - first, RL_BLOCK_RECORDS);
    const RlBlock *own = rl_track_block(calls, first);
    /* A record that begins an evenly shared tick lies at that tick. */
    const guint64 at_ticks = rl_has_costs(capture->facts) ? 0 : own->steps >> 1 << 1;
    for (guint32 i = 0, steps = 0; i < count;) {
        if (at_ticks >> i & 1)
            positions[i++] =
                (double)(rl_block_tick(calls, own, ++steps) - capture->facts->start_ns);
        else
            i = place_run(capture, track, first + i, first + count, positions + i) - first;
    }
}

double rl_spread_after(const RlCapture *capture, guint32 track, guint32 record)
{
    g_auto(Run) run = find_run(capture, track, &record);
    return (position_in_run(&run, record) + position_in_run(&run, record + 1)) / 2;
}

gint64 rl_spread_time(const RlFacts *facts, double at)
{
    const gint64 duration = facts->end_ns - facts->start_ns;
    return facts->start_ns + (at >= (double)duration ? duration : (gint64)MAX(at, 0));
}

static guint32 find_record(const RlCapture *capture, guint32 track, double at, guint32 hint)
{
    const RlFacts *facts = capture->facts;
    const RlTrack *calls = rl_capture_track(capture, track);
    const guint32 later =
        at > 0 ? rl_track_find_tick(calls, rl_spread_time(facts, at) + 1, hint) : 0;
    /* Most of an idle track's columns are past the last tick that it used. */
    if (later == 0 || at > (double)(rl_track_tick(calls, later - 1) - facts->start_ns) +
                               (double)rl_spread_width(facts))
        return later;
    g_auto(Run) run = run_around(capture, track, later - 1);
    return run.costs ? record_by_cost(&run, at) : record_by_count(&run, at);
}

guint32 rl_spread_record(const RlCapture *capture, guint32 track, double at, guint32 hint)
{
    const RlCapture *shared = shared_capture(capture);
    if (shared == capture)
        return find_record(capture, track, at, hint);
    return rl_record_from_source(
        capture, track, find_record(shared, track, at, rl_record_to_source(capture, track, hint)));
}

double rl_spread_end(const RlCapture *capture)
{
    const RlFacts *facts = capture->facts;
    return (double)(facts->end_ns - facts->start_ns) + (double)rl_spread_width(facts);
}
