/* Estimates the cost of each record's step, and stores the estimates.
 *
 * They take a byte for each record and a running sum for each block. A block's costs are worked
 * out when it is read, until so many have been that it pays to store them all. */
#include "costs.h"

#include <math.h>

#include <rankline/base/parallel.h>

#define BLOCKS_PER_THREAD 1024U
/* All blocks are filled in once one in this many has been worked out alone. */
#define WORKED_OUT_SHARE 4U

/* A step's kind is the function of the record before it, and these. */
enum {
    AFTER_ENTER = 1,
    BEFORE_ENTER = 2,
    KINDS_PER_FUNCTION = 4
};

typedef struct Worker Worker;
typedef void (*Visit)(const Worker *worker, gsize block, const RlBatch *batch, const guint32 *kinds,
                      guint64 caught);

struct Worker {
    const RlCapture *capture;
    RlCosts *costs;
    gsize first, end; /* blocks, counted through all tracks */
    Visit visit;
    RlTally *tallies;    /* for each kind */
    RlCostBlock *filled; /* from `first` on */
};

/* `open` has the function at each rank, and one spare place. */
static void find_kinds(const RlBatch *batch, guint64 next_enters, guint32 *open, guint32 depth,
                       guint32 *kinds)
{
    const guint32 *function = batch->functions;
    guint64 enters = batch->enters;
    for (guint i = 0; i < batch->count; i++, enters >>= 1, next_enters >>= 1) {
        const guint32 enter = enters & 1;
        /* A leave writes above the open calls, which spares a branch that nothing predicts. */
        open[depth] = *function;
        function += enter;
        kinds[i] = open[depth + enter - 1] * KINDS_PER_FUNCTION + enter * AFTER_ENTER +
                   (guint32)(next_enters & 1) * BEFORE_ENTER;
        depth += 2 * enter - 1;
    }
}

/* The function of each call that is open at block `first`, but for those that outlast `end`. */
static guint32 *find_open(const RlTrack *track, gsize first, gsize end)
{
    guint32 *open = g_new(guint32, track->n_ranks + 1), record = (guint32)first * RL_BLOCK_RECORDS;
    guint32 rank = rl_track_depth(track, record), lowest = rank;
    for (gsize i = record / RL_FLOOR_RECORDS; i * RL_FLOOR_RECORDS < end * RL_BLOCK_RECORDS; i++)
        lowest = MIN(lowest, RL_ITEMS(&track->floors, guint32)[i]);
    while (rank > lowest)
        open[--rank] = rl_track_entered(track, record = rl_track_find_enter(track, record));
    return open;
}

static void visit_track(const Worker *worker, const RlTrack *track, gsize base, gsize first,
                        gsize end)
{
    const RlBlock *blocks = track->blocks.data;
    g_autofree guint32 *open = find_open(track, first, end);
    RlBatch batch = {0};
    for (gsize block = first; block < end; block++) {
        const RlBlock next = block + 1 < track->blocks.length ? blocks[block + 1] : (RlBlock){0};
        guint32 kinds[RL_BLOCK_RECORDS];
        rl_track_decode(track, (guint32)block * RL_BLOCK_RECORDS, track->n_records, &batch);
        find_kinds(&batch, batch.enters >> 1 | next.enters << 63, open, blocks[block].depth, kinds);
        worker->visit(worker, base + block, &batch, kinds,
                      blocks[block].steps >> 1 | next.steps << 63);
    }
}

static gpointer visit_blocks(gpointer data)
{
    const Worker *worker = data;
    const gsize *bases = worker->costs->first_blocks;
    for (guint32 track = 0; track < worker->capture->tracks->len; track++) {
        const gsize base = bases[track], first = MAX(worker->first, base),
                    end = MIN(worker->end, bases[track + 1]);
        if (first < end)
            visit_track(worker, rl_capture_track(worker->capture, track), base, first - base,
                        end - base);
    }
    return NULL;
}

/* A step counts once however many ticks it caught: one long wait says little of the others. */
static void tally_block(const Worker *worker, gsize block, const RlBatch *batch,
                        const guint32 *kinds, guint64 caught)
{
    for (guint i = 0; i < batch->count; i++, caught >>= 1) {
        RlTally *tally = &worker->tallies[kinds[i]];
        tally->steps++;
        tally->caught += caught & 1;
        tally->ticks += (guint64)batch->ticks[i];
    }
}

/* Leaves the block's own cost in `before`. */
static void fill_block(const Worker *worker, gsize block, const RlBatch *batch,
                       const guint32 *kinds, guint64 caught)
{
    RlCostBlock filled = {0};
    for (guint i = 0; i < batch->count; i++) {
        filled.levels[i] = worker->costs->levels[kinds[i]];
        filled.before += worker->costs->of_level[filled.levels[i]];
    }
    worker->filled[block - worker->first] = filled;
}

/* The caller frees the result, which has one for each kind. */
static RlTally *tally_kinds(Worker *workers, guint count, gsize kinds)
{
    for (guint i = 0; i < count; i++) {
        workers[i].visit = tally_block;
        workers[i].tallies = g_new0(RlTally, kinds);
    }
    rl_run_parallel(visit_blocks, workers, sizeof *workers, count);
    for (guint i = 1; i < count; i++) {
        for (gsize kind = 0; kind < kinds; kind++)
            rl_tally_add(&workers[0].tallies[kind], &workers[i].tallies[kind]);
        g_free(workers[i].tallies);
    }
    return workers[0].tallies;
}

/* All of a function's leaves, less all of its enters, are its total time. */
static RlFunctionCost function_cost(const RlTally *own)
{
    RlTally leaves = own[0], enters = own[AFTER_ENTER];
    rl_tally_add(&leaves, &own[BEFORE_ENTER]);
    rl_tally_add(&enters, &own[AFTER_ENTER | BEFORE_ENTER]);
    return (RlFunctionCost){enters.steps,
                            (double)(leaves.ticks - enters.ticks) / (double)MAX(enters.steps, 1)};
}

static void sum_blocks(RlCostBlock *blocks, gsize count)
{
    guint64 before = 0;
    for (gsize block = 0; block < count; block++) {
        const guint64 own = blocks[block].before;
        blocks[block].before = before;
        before += own;
    }
}

static Worker *share_blocks(const RlCapture *capture, RlCosts *costs, gsize bytes_each,
                            guint *count)
{
    const gsize blocks = costs->first_blocks[capture->tracks->len];
    *count = rl_count_threads(blocks / BLOCKS_PER_THREAD, bytes_each);
    Worker *workers = g_new(Worker, *count);
    for (guint i = 0; i < *count; i++)
        workers[i] = (Worker){.capture = capture,
                              .costs = costs,
                              .first = blocks * i / *count,
                              .end = blocks * (i + 1) / *count};
    return workers;
}

static RlCosts *estimate_costs(const RlCapture *capture)
{
    RlCosts *costs = g_new0(RlCosts, 1);
    costs->first_blocks = g_new0(gsize, capture->tracks->len + 1);
    gsize blocks = 0;
    for (guint32 track = 0; track < capture->tracks->len; track++)
        costs->first_blocks[track + 1] = blocks += rl_capture_track(capture, track)->blocks.length;

    const gsize functions = rl_names_count(&capture->facts->functions),
                kinds = functions * KINDS_PER_FUNCTION;
    guint count;
    g_autofree Worker *workers = share_blocks(capture, costs, kinds * sizeof(RlTally), &count);
    g_autofree RlTally *tallies = tally_kinds(workers, count, kinds);
    costs->functions = g_new(RlFunctionCost, functions);
    for (gsize function = 0; function < functions; function++)
        costs->functions[function] = function_cost(&tallies[function * KINDS_PER_FUNCTION]);
    costs->levels = rl_estimate_rates(tallies, kinds);
    for (guint level = 0; level < RL_RATE_LEVELS; level++)
        costs->of_level[level] = (guint32)round(exp2(level / RL_LEVELS_PER_DOUBLING));
    (void)rl_array_extend(&costs->blocks, blocks, sizeof(RlCostBlock));
    return costs;
}

const RlCosts *rl_capture_costs(const RlCapture *capture)
{
    const RlCapture *source = capture->source ? capture->source : capture;
    if (g_once_init_enter(source->costs))
        g_once_init_leave(source->costs, estimate_costs(source));
    return *source->costs;
}

void rl_costs_fill(const RlCapture *capture)
{
    RlCosts *costs = (RlCosts *)rl_capture_costs(capture);
    if (costs->blocks.length == 0 || !g_once_init_enter(&costs->filled))
        return;
    guint count;
    g_autofree Worker *workers =
        share_blocks(capture->source ? capture->source : capture, costs, 0, &count);
    for (guint i = 0; i < count; i++) {
        workers[i].visit = fill_block;
        workers[i].filled = RL_ITEMS(&costs->blocks, RlCostBlock) + workers[i].first;
    }
    rl_run_parallel(visit_blocks, workers, sizeof *workers, count);
    sum_blocks(costs->blocks.data, costs->blocks.length);
    g_once_init_leave(&costs->filled, TRUE);
}

const RlCostBlock *rl_costs_blocks(const RlCapture *capture, guint32 track, gsize first, gsize end,
                                   RlCostBlock **own)
{
    RlCosts *costs = (RlCosts *)rl_capture_costs(capture);
    const gsize count = end - first;
    if (g_atomic_pointer_get(&costs->filled) ||
        (gsize)g_atomic_int_add(&costs->worked_out, (gint)count) + count >
            costs->blocks.length / WORKED_OUT_SHARE) {
        rl_costs_fill(capture);
        return RL_ITEMS(&costs->blocks, RlCostBlock) + costs->first_blocks[track] + first;
    }
    *own = g_new0(RlCostBlock, count);
    visit_track(&(Worker){.costs = costs, .first = first, .visit = fill_block, .filled = *own},
                rl_capture_track(capture, track), 0, first, end);
    sum_blocks(*own, count);
    return *own;
}

void rl_costs_free(RlCosts *costs)
{
    rl_array_clear(&costs->blocks);
    g_free(costs->first_blocks);
    g_free(costs->functions);
    g_free(costs->levels);
    g_free(costs);
}
