/* Profiles two runs in one pass each. The running totals are kept after each batch, so that any
 * function or path can later be followed through the run. */
#include <rankline/base/parallel.h>

#include "compare-private.h"

/* Fewer batches would say little of the noise. */
#define MIN_BATCHES 16U
/* A batch costs time and memory for every function and every path, so many get fewer batches. */
#define FUNCTION_BUDGET (1U << 19)
#define PATH_BUDGET (1U << 21)
/* What shares are scaled to, where the event is not a time. */
#define PLAIN_WHOLE 1e9

typedef struct {
    RlMeasuredRun *run;
    guint32 steps, stride; /* frames, or equal stretches of time: in all, and in a batch */
    RlProgress progress;
    GError *error;
} Measurer;

/* The time at which a step begins. */
static gint64 find_time(const Measurer *measurer, guint32 step)
{
    const RlMeasuredRun *run = measurer->run;
    const RlRange *range = &run->subject.range;
    if (step == measurer->steps)
        return range->to.ns;
    return rl_run_frames(run) ? rl_frames_get(run->subject.frames, run->span.first + step)->start_ns
                              : range->from.ns + rl_range_duration(range) / measurer->steps * step;
}

/* A track's first record from that step on. One tick can hold the ends of several frames. */
static guint32 find_record(const RlMeasuredRun *run, guint32 step, gint64 ns, guint32 track)
{
    const RlSubject *subject = &run->subject;
    return rl_run_frames(run) && track == subject->frames->track
               ? rl_track_range_of_frame(subject->frames, subject->capture, run->span.first + step)
                     .from.record
               : rl_track_find_tick(rl_capture_track(subject->capture, track), ns, 0);
}

/* Without frames a batch ends at a record, so that a call's time is seen together with the call. */
static gint64 find_edge(const Measurer *measurer, guint32 step, const RlTrack *track,
                        guint32 record)
{
    const RlMeasuredRun *run = measurer->run;
    return rl_run_frames(run) || step == 0 || step == measurer->steps || record == 0
               ? find_time(measurer, step)
               : MAX(rl_track_tick(track, record - 1), run->subject.range.from.ns);
}

/* A call that is open at the end of a batch is counted by the batch in which it ends. Returns the
 * node of the innermost, which may be the root, or RL_NONE. */
static guint32 uncount_open_calls(RlStacks *stacks, const RlTrack *track, guint32 cut)
{
    g_autofree guint32 *enters = rl_track_find_enclosing(track, cut);
    guint32 node = 0;
    for (guint32 rank = 0; rank < rl_track_depth(track, cut); rank++) {
        node = rl_stacks_find_child(stacks, node, rl_track_entered(track, enters[rank]));
        if (node == RL_NONE)
            break;
        rl_stacks_node(stacks, node)->calls--;
    }
    return node;
}

/* A track waits for the batch that has its next record, or else thousands of threads would each be
 * visited in every batch. */
typedef struct {
    guint32 number;
    RlRecords left; /* not yet added */
    guint32 node;   /* the call in which it waits; 0 for none; RL_NONE if not known */
    gint64 due_ns;
} Pending;

typedef struct {
    GSequence *tracks; /* Pending, the earliest first */
    GArray *waiting;   /* guint32 for each node: how many tracks wait in it */
} Queue;

static int earliest_first(gconstpointer a, gconstpointer b, gpointer unused)
{
    return RL_COMPARE(((const Pending *)a)->due_ns, ((const Pending *)b)->due_ns);
}

static int by_number(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE((*(Pending *const *)a)->number, (*(Pending *const *)b)->number);
}

static void enqueue(const RlMeasuredRun *run, Queue *queue, Pending *pending)
{
    const RlTrack *track = rl_capture_track(run->subject.capture, pending->number);
    if (track->async || pending->left.first == track->n_records)
        return;
    if (pending->number == run->subject.frames->track)
        pending->node = RL_NONE;
    pending->due_ns =
        pending->node == RL_NONE ? G_MININT64 : rl_track_tick(track, pending->left.first);
    g_sequence_insert_sorted(queue->tracks, pending, earliest_first, NULL);
    if (pending->node == RL_NONE)
        return;
    g_array_set_size(queue->waiting, MAX(queue->waiting->len, pending->node + 1));
    g_array_index(queue->waiting, guint32, pending->node)++;
}

/* Takes out the tracks that are due before `ns`, in their own order. */
static GPtrArray *dequeue(Queue *queue, gint64 ns)
{
    GPtrArray *due = g_ptr_array_new();
    while (!g_sequence_is_empty(queue->tracks)) {
        GSequenceIter *head = g_sequence_get_begin_iter(queue->tracks);
        Pending *pending = g_sequence_get(head);
        if (pending->due_ns >= ns)
            break;
        if (pending->node != RL_NONE)
            g_array_index(queue->waiting, guint32, pending->node)--;
        g_ptr_array_add(due, pending);
        g_sequence_remove(head);
    }
    g_ptr_array_sort(due, by_number);
    return due;
}

/* The calls in which tracks wait last the whole batch. */
static void add_waiting(RlStacks *stacks, const GArray *waiting, gint64 length_ns)
{
    for (guint32 node = 1; node < waiting->len; node++) {
        const gint64 count = g_array_index(waiting, guint32, node);
        RlStack *stack = rl_stacks_node(stacks, node);
        if (count > 0)
            stack->self_ns =
                rl_add_time(stack->self_ns, count * MIN(length_ns, RL_MAX_TICK / count));
    }
}

static gboolean add_batch(Measurer *measurer, RlStacks *stacks, Queue *queue, guint32 first,
                          guint32 end)
{
    RlMeasuredRun *run = measurer->run;
    const RlProgress quiet = {.cancellable = measurer->progress.cancellable};
    const gint64 to_ns = find_time(measurer, end);
    g_autoptr(GPtrArray) due = dequeue(queue, end < measurer->steps ? to_ns : G_MAXINT64);
    if (rl_run_frames(run))
        add_waiting(stacks, queue->waiting, to_ns - find_time(measurer, first));
    for (guint i = 0; i < due->len; i++) {
        Pending *pending = due->pdata[i];
        const guint32 number = pending->number;
        const RlTrack *track = rl_capture_track(stacks->capture, number);
        RlRecords records = pending->left;
        if (end < measurer->steps) {
            const guint32 cut = find_record(run, end, to_ns, number);
            pending->left.first = records.end = CLAMP(cut, records.first, records.end);
        }
        const RlRange range =
            rl_track_range(number, records, find_edge(measurer, first, track, records.first),
                           find_edge(measurer, end, track, records.end));
        if (records.end > 0 && !rl_stacks_add(stacks, &range, number, &quiet, &measurer->error))
            return FALSE;
        if (end < measurer->steps) {
            pending->node = uncount_open_calls(stacks, track, records.end);
            enqueue(run, queue, pending);
        }
    }
    const guint32 count = rl_stacks_count(stacks);
    RlObservation *sums = g_try_new(RlObservation, count);
    for (guint32 node = 0; sums && node < count; node++)
        sums[node] = (RlObservation){(double)rl_stacks_node(stacks, node)->self_ns,
                                     (double)rl_stacks_node(stacks, node)->calls};
    run->batches[run->n_batches++] = (RlRunBatch){end - first, count, sums};
    return sums || rl_fail_memory(&measurer->error);
}

static gpointer measure(gpointer data)
{
    Measurer *measurer = data;
    RlMeasuredRun *run = measurer->run;
    g_autoptr(RlStacks) stacks = rl_stacks_new(run->subject.capture);
    if (rl_stacks_add_node(stacks, RL_NONE, RL_NONE, &measurer->error) == RL_NONE)
        return NULL;
    g_autofree Pending *tracks = g_new(Pending, stacks->capture->tracks->len);
    g_autoptr(GSequence) sequence = g_sequence_new(NULL);
    g_autoptr(GArray) waiting = g_array_new(FALSE, TRUE, sizeof(guint32));
    Queue queue = {sequence, waiting};
    for (guint32 track = 0; track < stacks->capture->tracks->len; track++) {
        tracks[track] = (Pending){
            track, rl_range_records(stacks->capture, &run->subject.range, track), RL_NONE, 0};
        enqueue(run, &queue, &tracks[track]);
    }
    for (guint32 first = 0, end; first < measurer->steps; first = end) {
        const guint32 affordable = MAX(PATH_BUDGET / rl_stacks_count(stacks), MIN_BATCHES),
                      stride = MAX(measurer->stride, measurer->steps / affordable);
        end = first + 2 * stride > measurer->steps ? measurer->steps : first + stride;
        if (!rl_progress_step(&measurer->progress, first, measurer->steps) ||
            !add_batch(measurer, stacks, &queue, first, end))
            return NULL;
    }
    /* Only on the frames' own thread does time between calls mean anything. */
    RlStack *root = rl_stacks_node(stacks, 0);
    root->self_ns = 0;
    for (guint32 i = run->span.first; i < run->span.end; i++)
        root->self_ns += rl_time_between_calls(rl_frames_get(run->subject.frames, i));
    rl_profile_stacks(&run->profile,
                      &(RlProfiler){run->subject.capture, &run->subject.frames->roles, NULL},
                      g_steal_pointer(&stacks), MAX(rl_run_frames(run), 1), &measurer->error);
    return NULL;
}

/* Totals of samples depend on how long and how often each run was sampled, so only shares count. */
static void scale_to_one_whole(RlMeasuredRun runs[2])
{
    double whole = PLAIN_WHOLE;
    for (RlMeasuredRun *run = runs; run < runs + 2; run++) {
        const double weight = (double)rl_measure_whole(run->subject.capture, &run->subject.range);
        whole = run == runs && rl_run_facts(run)->sampling.clock && weight > 0 ? weight : whole;
        run->profile.units = MAX(weight, 1) / whole;
    }
}

gboolean rl_runs_measure(RlMeasuredRun runs[2], const RlProgress *progress, GError **error)
{
    const gboolean timed = rl_has(rl_run_facts(runs), RL_TIMES);
    const guint32 functions = MAX(rl_names_count(&rl_run_facts(&runs[0])->functions),
                                  rl_names_count(&rl_run_facts(&runs[1])->functions)),
                  most = CLAMP(FUNCTION_BUDGET / (functions + 1), MIN_BATCHES, RL_MAX_BATCHES),
                  frames = MAX(rl_run_frames(&runs[0]), rl_run_frames(&runs[1]));
    Measurer measurers[2];
    for (guint i = 0; i < 2; i++) {
        const guint32 own = rl_run_frames(&runs[i]), steps = own ? own : timed ? most : 1;
        /* Batches are of one size in both runs where that can be, so that their peaks compare. */
        const guint32 stride =
            MIN((frames + most - 1) / most, (own + MIN_BATCHES - 1) / MIN_BATCHES);
        measurers[i] =
            (Measurer){&runs[i], steps, MAX(stride, 1), rl_progress_for_thread(progress, i), NULL};
    }
    rl_run_parallel(measure, measurers, sizeof *measurers, 2);
    gboolean going = rl_progress_check(progress, error);
    for (guint i = 0; i < 2; i++) {
        g_autoptr(GError) failure = measurers[i].error;
        if (going && failure) {
            g_propagate_error(error, g_steal_pointer(&failure));
            going = FALSE;
        }
    }
    if (going && !timed)
        scale_to_one_whole(runs);
    return going;
}

void rl_run_clear(RlMeasuredRun *run)
{
    for (guint i = 0; i < run->n_batches; i++)
        g_free(run->batches[i].sums);
    rl_profile_clear(&run->profile);
    rl_typical_clear(&run->typical);
    rl_frames_unref(run->subject.frames);
    rl_capture_unref(run->subject.capture);
}
