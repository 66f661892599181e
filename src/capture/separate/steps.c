/* Finds where the recorded nesting is in doubt, and joins the calls in between. */
#include "steps.h"

/* A change of thread shows only some records later, as when a worker goes back to its wait. */
#define RECORDS_BEFORE 48U
#define RECORDS_AFTER 12U
/* A call that never ends is contradicted by every later child, and only the first say where. */
#define MARKED_CHILDREN 2U

typedef struct {
    guint32 function;
    guint32 contradictions;
    gboolean waits; /* so its exit may be any waiting thread's */
} Open;

static void doubt_around(RlMixedSteps *steps, guint32 record)
{
    const guint32 end = MIN(record + RECORDS_AFTER + 1, steps->track->n_records);
    for (guint32 near = record - MIN(record, RECORDS_BEFORE); near < end; near++)
        rl_bitset_add(&steps->doubtful, near);
}

/* Takes the stack of open calls through a batch, and returns its new top. */
static Open *find_doubts(RlMixedSteps *steps, const RlCallGraph *graph, const RlBatch *batch,
                         guint32 first, Open *top)
{
    for (guint i = 0, call = 0; i < batch->count; i++) {
        if (!(batch->enters >> i & 1)) {
            if (top->contradictions > 0)
                doubt_around(steps, first + i);
            else if (top->waits)
                rl_bitset_add(&steps->doubtful, first + i);
            top--;
            continue;
        }
        const guint32 function = batch->functions[call++];
        const RlRoleSet roles = steps->roles[function];
        const gboolean waits = rl_only_waits(roles) || (top->waits && roles & RL_ROLE_BLOCKS);
        /* Nothing else can be more than rare. */
        const gboolean suspect =
            top->function != RL_NONE && (roles & (RL_ROLE_API | RL_ROLE_BLOCKS) ||
                                         steps->roles[top->function] & RL_ROLE_BLOCKS);
        const float cost = suspect ? rl_call_graph_child_cost(graph, top->function, function) : 0;
        if ((cost > RL_RARE_COST && top->contradictions++ < MARKED_CHILDREN) ||
            (cost > 0 && rl_only_waits(roles)))
            doubt_around(steps, first + i);
        else if (waits)
            rl_bitset_add(&steps->doubtful, first + i);
        *++top = (Open){function, 0, waits};
    }
    return top;
}

gboolean rl_mixed_steps_init(RlMixedSteps *steps, const RlCapture *recorded,
                             const RlCallGraph *graph, const RlProgress *progress)
{
    const RlTrack *track = rl_capture_track(recorded, 0);
    const gint64 tick_ns = recorded->facts->tick_ns;
    *steps = (RlMixedSteps){track, graph->roles, .tick_ns = tick_ns > RL_MS / 2 ? tick_ns : RL_MS};
    if (!rl_bitset_init(&steps->doubtful, track->n_records))
        return FALSE;
    g_autofree Open *stack = g_new0(Open, track->n_ranks + 1);
    Open *top = stack;
    top->function = RL_NONE;
    RlBatch batch;
    for (guint32 first = 0;
         first < track->n_records &&
         rl_progress_pace(progress, first / RL_BLOCK_RECORDS, track->blocks.length);
         first += batch.count) {
        rl_track_decode(track, first, track->n_records, &batch);
        top = find_doubts(steps, graph, &batch, first, top);
    }
    rl_bitset_seal(&steps->doubtful);
    return TRUE;
}

void rl_mixed_steps_clear(RlMixedSteps *steps)
{
    rl_bitset_clear(&steps->doubtful);
}

static gboolean enters(const RlTrack *track, guint32 record)
{
    return (gboolean)(rl_track_block(track, record)->enters >> record % RL_BLOCK_RECORDS & 1);
}

/* The time between two records, to the nearest tick. */
static guint32 count_ticks(const RlMixedSteps *steps, guint32 from, guint32 to)
{
    const gint64 ns =
        rl_track_tick(steps->track, to) - rl_track_tick(steps->track, from) - steps->tick_ns / 2;
    return ns < 0 ? 0 : (guint32)MIN(ns / steps->tick_ns + 1, G_MAXUINT16);
}

/* Where the call that `record` enters leaves, if nothing in it is in doubt; otherwise RL_NONE. */
static guint32 find_sound_leave(const RlMixedSteps *steps, guint32 record, guint32 end)
{
    const RlBitset *doubtful = &steps->doubtful;
    if (record == end || rl_bitset_has(doubtful, record) || !enters(steps->track, record))
        return RL_NONE;
    const guint32 leave = rl_track_find_leave(steps->track, record);
    return leave < end && rl_bitset_count_below(doubtful, leave + 1) ==
                              rl_bitset_count_below(doubtful, record)
               ? leave
               : RL_NONE;
}

/* FALSE if the step has no room for the function that is entered at its end. */
static gboolean add_function(const RlMixedSteps *steps, RlMixedStep *step)
{
    const guint32 function = rl_track_entered(steps->track, step->end);
    guint i = 0;
    while (i < step->count && step->functions[i] != function)
        i++;
    if (i == RL_STEP_FUNCTIONS)
        return FALSE;
    step->count = MAX(step->count, i + 1);
    step->last = step->functions[i] = function;
    step->roles |= steps->roles[function];
    return TRUE;
}

RlMixedStep rl_mixed_step_at(const RlMixedSteps *steps, guint32 first, guint32 end)
{
    RlMixedStep step = {RL_STEP_CALLS, first, first,
                        .pause = first > 0 ? count_ticks(steps, first - 1, first) : 0,
                        .doubtful = rl_bitset_has(&steps->doubtful, first)};
    for (guint32 leave; (leave = find_sound_leave(steps, step.end, end)) != RL_NONE &&
                        (step.end == first || count_ticks(steps, step.end - 1, step.end) == 0) &&
                        add_function(steps, &step);)
        step.end = leave + 1;
    if (step.end > first) {
        step.span = count_ticks(steps, first, step.end - 1);
        return step;
    }
    step.kind = enters(steps->track, first) ? RL_STEP_ENTERS : RL_STEP_LEAVES;
    if (step.kind == RL_STEP_ENTERS)
        add_function(steps, &step);
    step.end++;
    return step;
}
