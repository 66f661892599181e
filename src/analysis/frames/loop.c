/* Infers the marker of a program that has no swap call. Its frames are the turns of a loop that
 * waits in each: for the GPU or the display, the clock or an event. A batch job's loop does not. */
#include "loop.h"

#include <rankline/analysis/stats.h>

#define FEWEST_TURNS 10
/* A thread's waits pace the program only if it does this share of all work; the first thread's,
 * with the second. Otherwise it is a timer, or watches the progress of a batch job. */
#define THREAD_SHARE 0.5
#define FIRST_THREAD_SHARE 0.1
/* Waiting for events, or blocking in an unknown function, must take this share of the thread's
 * time. */
#define WAITING_SHARE 0.05
/* A call that takes this many turns or more to recur is the loop itself, or outside it. */
#define OUTER_TURNS 4
/* The frames must fill this share of the thread's life. */
#define COVERED_SHARE 0.25
/* Most turns differ from the next by no more than this share. A batch job may block in every turn
 * too, so blocking needs the steadiness of a clock. */
#define KNOWN_JITTER 0.5
#define BLOCKING_JITTER 0.02
/* A quicker loop only spins, and one that waits for longer in each turn is idle. */
#define SHORTEST_TURN_NS (100 * RL_US)
#define LONGEST_WAIT_NS (250 * RL_MS)

typedef enum {
    NO_EVIDENCE,
    BLOCKS,
    RESTS,
    PRESENTS
} Evidence;

typedef struct {
    RlLoop loop;
    Evidence evidence;
    double ns, work_ns; /* in the wait, and of its thread */
} Candidate;

static Evidence evidence_of(const RlProfile *profile, guint32 node)
{
    const RlStack *stack = rl_profile_node(profile, node);
    const RlUse use = profile->times[node].use;
    const gboolean paces = (rl_profile_flags(profile, node) & RL_ROLE_PACES) != 0;
    if (stack->calls < FEWEST_TURNS || profile->times[stack->parent].use != RL_USE_WORK)
        return NO_EVIDENCE;
    if (paces && (use == RL_USE_DISPLAY || use == RL_USE_WORK))
        return PRESENTS;
    /* A limiter marks the turns even when they are all too late for it to sleep. */
    if (paces && use == RL_USE_SLEEP)
        return RESTS;
    if ((double)stack->total_ns < WAITING_SHARE * (double)rl_profile_node(profile, 0)->total_ns)
        return NO_EVIDENCE;
    if (paces && use == RL_USE_IDLE)
        return RESTS;
    return rl_profile_is_scheduler(profile, node) && use != RL_USE_PREEMPTED && stack->parent
               ? BLOCKS
               : NO_EVIDENCE;
}

static gint64 calls_of(const RlProfile *profile, guint32 node)
{
    return rl_profile_node(profile, node)->calls;
}

/* The wait's outermost caller that the loop calls in each turn. */
static guint32 find_step(const RlProfile *profile, guint32 wait)
{
    guint32 step = wait;
    for (guint32 up = wait;
         up != 0 && calls_of(profile, up) * OUTER_TURNS > calls_of(profile, wait);
         up = rl_profile_node(profile, up)->parent)
        step = up;
    return step;
}

/* A late turn skips its sleep. Then the loop's other steps give the number of turns. */
static guint32 find_unskipped(const RlProfile *profile, guint32 step)
{
    guint32 best = 0;
    for (guint32 node = 1; node < rl_profile_count(profile); node++)
        if (node != step &&
            rl_profile_node(profile, node)->parent == rl_profile_node(profile, step)->parent &&
            !rl_profile_is_scheduler(profile, node) &&
            calls_of(profile, node) >= calls_of(profile, step) &&
            (!best || calls_of(profile, node) <= calls_of(profile, best)))
            best = node;
    return best && calls_of(profile, best) > calls_of(profile, step) + 1 &&
                   calls_of(profile, best) < 2 * calls_of(profile, step)
               ? best
               : step;
}

/* The wait itself, unless it is not called exactly once a turn. */
static guint32 choose_marker(const RlProfile *profile, guint32 wait)
{
    const guint32 function = rl_profile_node(profile, wait)->function;
    guint32 step = find_step(profile, wait);
    step = profile->times[wait].use == RL_USE_SLEEP ? find_unskipped(profile, step) : step;
    gint64 calls = 0;
    for (guint32 node = 1; node < rl_profile_count(profile); node++)
        calls += rl_profile_node(profile, node)->function == function ? calls_of(profile, node) : 0;
    return calls == calls_of(profile, step) ? function : rl_profile_node(profile, step)->function;
}

static Candidate examine(const RlProfiler *profiler, guint32 track)
{
    const RlTrack *calls = rl_capture_track(profiler->capture, track);
    const RlRange range = rl_track_range(track, (RlRecords){0, calls->n_records},
                                         rl_track_tick(calls, 0), calls->last_ns);
    Candidate best = {.loop = {track, RL_NONE, RL_NONE}};
    g_auto(RlProfile) profile = {0};
    if (!rl_profile_range(&profile, profiler, &range, track, NULL))
        return best;
    best.work_ns = rl_profile_time(&profile, 0, RL_USES(WORK));
    guint32 wait = 0;
    for (guint32 node = 1; node < rl_profile_count(&profile); node++) {
        const Evidence evidence = evidence_of(&profile, node);
        const double ns = (double)rl_profile_node(&profile, node)->total_ns;
        if (evidence > best.evidence || (evidence == best.evidence && evidence && ns > best.ns)) {
            best.evidence = evidence;
            best.ns = ns;
            wait = evidence == BLOCKS ? rl_profile_node(&profile, node)->parent : node;
        }
    }
    best.loop =
        (RlLoop){track, wait ? choose_marker(&profile, wait) : RL_NONE,
                 best.evidence == BLOCKS ? rl_profile_node(&profile, wait)->function : RL_NONE};
    return best;
}

RlLoop rl_loop_find(const RlProfiler *profiler, guint32 only_track)
{
    const RlCapture *capture = profiler->capture;
    gboolean possible = profiler->roles->has_scheduler;
    for (guint32 i = 0; i < rl_names_count(&capture->facts->functions); i++)
        possible |= (profiler->roles->flags[i] & RL_ROLE_PACES) != 0;
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    double work_ns = 0;
    for (guint32 track = 0; possible && track < capture->tracks->len; track++) {
        const RlTrack *calls = rl_capture_track(capture, track);
        if (calls->async || calls->n_records == 0 || (only_track != RL_NONE && only_track != track))
            continue;
        const Candidate candidate = examine(profiler, track);
        work_ns += candidate.work_ns;
        g_array_append_val(candidates, candidate);
    }
    Candidate best = {.loop.function = RL_NONE};
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *next = &g_array_index(candidates, Candidate, i);
        if (next->evidence > best.evidence &&
            (next->evidence == PRESENTS ||
             next->work_ns >= (i ? THREAD_SHARE : FIRST_THREAD_SHARE) * work_ns))
            best = *next;
    }
    return best.loop;
}

gboolean rl_loop_has_frames(const RlLoop *loop, const RlFrames *frames)
{
    const guint32 count = rl_frames_count(frames);
    if (count + 1 < FEWEST_TURNS)
        return FALSE;
    g_autofree gint64 *lengths = g_new(gint64, count), *steps = g_new0(gint64, count),
                      *waits = g_new(gint64, count);
    gint64 covered = 0;
    for (guint32 i = 0; i < count; i++) {
        covered += lengths[i] = rl_frames_get(frames, i)->duration_ns;
        waits[i] = rl_frames_get(frames, i)->waiting_ns - rl_frames_get(frames, i)->preempted_ns;
        steps[i] = i ? ABS(lengths[i] - lengths[i - 1]) : 0;
    }
    const RlTrack *track = rl_capture_track(frames->capture, loop->track);
    const gint64 median = rl_percentile(lengths, count, 0, 50);
    return median >= SHORTEST_TURN_NS && rl_percentile(waits, count, 0, 50) <= LONGEST_WAIT_NS &&
           (double)covered >= COVERED_SHARE * (double)(track->last_ns - rl_track_tick(track, 0)) &&
           (double)(rl_percentile(steps, count, 0, 50) - frames->capture->facts->tick_ns) <=
               (loop->blocker == RL_NONE ? KNOWN_JITTER : BLOCKING_JITTER) * (double)median;
}
