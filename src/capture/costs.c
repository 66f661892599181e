#include "costs.h"

#include <math.h>

#include <rankline/base/parallel.h>

#define BLOCKS_PER_THREAD 1024U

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
    RlTally *tallies;     /* for each kind */
    const guint8 *levels; /* the same */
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

static void visit_track(const Worker *worker, const RlTrack *track, gsize base, gsize first,
                        gsize end)
{
    const RlBlock *blocks = track->blocks.data;
    g_autofree guint32 *open = g_new0(guint32, track->n_ranks + 1);
    g_autofree guint32 *enters = rl_track_find_enclosing(track, (guint32)first * RL_BLOCK_RECORDS);
    for (guint32 rank = 0; rank < blocks[first].depth; rank++)
        open[rank] = rl_track_entered(track, enters[rank]);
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
        filled.levels[i] = worker->levels[kinds[i]];
        filled.before += worker->costs->of_level[filled.levels[i]];
    }
    RL_ITEMS(&worker->costs->blocks, RlCostBlock)[block] = filled;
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

static void fill_blocks(RlCosts *costs, Worker *workers, guint count, const guint8 *levels)
{
    for (guint level = 0; level < RL_RATE_LEVELS; level++)
        costs->of_level[level] = (guint32)round(exp2(level / RL_LEVELS_PER_DOUBLING));
    for (guint i = 0; i < count; i++) {
        workers[i].visit = fill_block;
        workers[i].levels = levels;
    }
    rl_run_parallel(visit_blocks, workers, sizeof *workers, count);
    RlCostBlock *blocks = costs->blocks.data;
    guint64 before = 0;
    for (gsize block = 0; block < costs->blocks.length; block++) {
        const guint64 own = blocks[block].before;
        blocks[block].before = before;
        before += own;
    }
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
    const guint count = rl_count_threads(blocks / BLOCKS_PER_THREAD, kinds * sizeof(RlTally));
    g_autofree Worker *workers = g_new(Worker, count);
    for (guint i = 0; i < count; i++)
        workers[i] = (Worker){.capture = capture,
                              .costs = costs,
                              .first = blocks * i / count,
                              .end = blocks * (i + 1) / count};
    g_autofree RlTally *tallies = tally_kinds(workers, count, kinds);
    costs->functions = g_new(RlFunctionCost, functions);
    for (gsize function = 0; function < functions; function++)
        costs->functions[function] = function_cost(&tallies[function * KINDS_PER_FUNCTION]);
    g_autofree guint8 *levels = rl_estimate_rates(tallies, kinds);
    if (rl_array_extend(&costs->blocks, blocks, sizeof(RlCostBlock)))
        fill_blocks(costs, workers, count, levels);
    return costs;
}

const RlCosts *rl_capture_costs(const RlCapture *capture)
{
    const RlCapture *source = capture->source ? capture->source : capture;
    if (g_once_init_enter(source->costs))
        g_once_init_leave(source->costs, estimate_costs(source));
    return *source->costs;
}

void rl_costs_free(RlCosts *costs)
{
    rl_array_clear(&costs->blocks);
    g_free(costs->first_blocks);
    g_free(costs->functions);
    g_free(costs);
}
