/* Infers the marker of a program that has no swap call. Its frames are the turns of a loop that
 * presents a picture or waits in each, or that keeps a display's rate. A batch job's loop does
 * none of those.
 *
 * Presenting is a call such as glFinish, drmModePageFlip or one named present. An unknown call
 * counts as a wait if it blocks as steadily as a clock, as an ioctl for the refresh does. */
#include "loop.h"

#include <math.h>
#include <rankline/analysis/contrast.h>
#include <rankline/analysis/stats.h>

#define FEWEST_TURNS 10
/* A thread's waits pace the program only if it does this share of all work; the first thread's,
 * with the second. Otherwise it is a timer, or watches the progress of a batch job. */
#define THREAD_SHARE 0.5
#define FIRST_THREAD_SHARE 0.1
/* Resting, or blocking in an unknown function, must take this share of the thread's
 * time. */
#define WAITING_SHARE 0.05
/* A call that takes this many turns or more to recur is the loop itself, or outside it. */
#define OUTER_TURNS 4
/* The frames must fill this share of the thread's life. */
#define COVERED_SHARE 0.25
/* Most turns differ from the next by no more than this share. A batch job repeats and blocks too,
 * so with no better evidence it takes the steadiness of a clock. */
#define KNOWN_JITTER 0.5
#define CLOCK_JITTER 0.02
/* A quicker loop only spins, and one that waits for longer in each turn is idle. */
#define SHORTEST_TURN_NS (100 * RL_US)
#define LONGEST_WAIT_NS (250 * RL_MS)

/* A display's rate is 60 Hz or half of it, to within this share. */
#define RATE_SLACK 0.06
/* In a large capture, only the middle so many calls are searched. */
#define SEARCHED_CALLS 1e6

typedef struct {
    RlLoop loop;
    double work_ns; /* of its thread */
} Candidate;

static RlLoopEvidence evidence_of(const RlProfile *profile, guint32 node)
{
    const RlStack *stack = rl_profile_node(profile, node);
    const RlUse use = profile->times[node].use;
    const gboolean paces = (rl_profile_flags(profile, node) & RL_ROLE_PACES) != 0;
    if (stack->calls < FEWEST_TURNS || profile->times[stack->parent].use != RL_USE_WORK)
        return RL_LOOP_NONE;
    if (paces && (use == RL_USE_DISPLAY || use == RL_USE_WORK))
        return RL_LOOP_PRESENTS;
    /* A limiter marks the turns even when they are all too late for it to sleep. */
    if (use == RL_USE_SLEEP && rl_profile_flags(profile, node) & RL_ROLE_DEADLINE)
        return RL_LOOP_RESTS;
    if (use == RL_USE_WORK)
        return rl_profile_node(profile, stack->parent)->calls < FEWEST_TURNS ? RL_LOOP_REPEATS
                                                                             : RL_LOOP_NONE;
    if ((double)stack->total_ns < WAITING_SHARE * (double)rl_profile_node(profile, 0)->total_ns)
        return RL_LOOP_NONE;
    if (paces && 1U << use & RL_USES_RESTING)
        return RL_LOOP_RESTS;
    return rl_profile_is_scheduler(profile, node) && use != RL_USE_PREEMPTED && stack->parent
               ? RL_LOOP_BLOCKS
               : RL_LOOP_NONE;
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
            !(rl_profile_flags(profile, node) & RL_ROLE_STRETCH) &&
            calls_of(profile, node) >= calls_of(profile, step) &&
            (!best || calls_of(profile, node) <= calls_of(profile, best)))
            best = node;
    return best && calls_of(profile, best) > calls_of(profile, step) + 1 &&
                   rl_is_most((double)calls_of(profile, step), (double)calls_of(profile, best))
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

/* Of two steps of a loop that never waits, the rarer is called once a turn, and the later ends it.
 * Of two waits, the longer sets the pace. */
static gboolean is_likelier(const RlProfile *profile, RlLoopEvidence evidence, guint32 node,
                            guint32 other)
{
    return evidence == RL_LOOP_REPEATS ? calls_of(profile, node) <= calls_of(profile, other)
                                       : rl_profile_node(profile, node)->total_ns >
                                             rl_profile_node(profile, other)->total_ns;
}

static Candidate examine(const RlProfiler *profiler, guint32 track)
{
    const RlCapture *capture = profiler->capture;
    const RlFacts *facts = capture->facts;
    const RlTrack *calls = rl_capture_track(capture, track);
    const gint64 margin = (gint64)((double)(facts->end_ns - facts->start_ns) *
                                   MAX(1 - SEARCHED_CALLS / (double)capture->n_calls, 0) / 2),
                 from_ns = MAX(facts->start_ns + margin, rl_track_tick(calls, 0)),
                 to_ns = MIN(facts->end_ns - margin, calls->last_ns);
    Candidate best = {.loop = {.track = track, .blocker = RL_NONE}};
    g_auto(RlProfile) profile = {0};
    const RlRange range = rl_track_range_between(capture, track, from_ns, to_ns);
    if (from_ns > to_ns || !rl_profile_range(&profile, profiler, &range, track, NULL))
        return best;
    best.work_ns = rl_profile_time(&profile, 0, RL_USES(WORK));
    guint32 chosen = 0;
    for (guint32 node = 1; node < rl_profile_count(&profile); node++) {
        const RlLoopEvidence evidence = evidence_of(&profile, node);
        if (evidence > best.loop.evidence ||
            (evidence == best.loop.evidence && is_likelier(&profile, evidence, node, chosen))) {
            best.loop.evidence = evidence;
            chosen = node;
        }
    }
    if (best.loop.evidence == RL_LOOP_BLOCKS) {
        chosen = rl_profile_node(&profile, chosen)->parent;
        best.loop.blocker = rl_profile_node(&profile, chosen)->function;
    }
    if (best.loop.evidence != RL_LOOP_NONE)
        best.loop.function = choose_marker(&profile, chosen);
    return best;
}

RlLoop rl_loop_find(const RlProfiler *profiler, guint32 only_track)
{
    const RlCapture *capture = profiler->capture;
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    double work_ns = 0;
    for (guint32 track = 0; track < capture->tracks->len; track++) {
        const RlTrack *calls = rl_capture_track(capture, track);
        if (calls->async || calls->n_records == 0 || (only_track != RL_NONE && only_track != track))
            continue;
        const Candidate candidate = examine(profiler, track);
        work_ns += candidate.work_ns;
        g_array_append_val(candidates, candidate);
    }
    RlLoop best = {.evidence = RL_LOOP_NONE};
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *next = &g_array_index(candidates, Candidate, i);
        if (next->loop.evidence > best.evidence &&
            (next->loop.evidence == RL_LOOP_PRESENTS ||
             next->work_ns >= (i ? THREAD_SHARE : FIRST_THREAD_SHARE) * work_ns))
            best = next->loop;
    }
    return best;
}

/* A limiter holds back the quick turns too, so a median that is there by chance does not count. */
static gboolean keeps_display_rate(gint64 quick_ns, gint64 median_ns)
{
    const double refreshes = (double)median_ns * 60 / RL_SECOND;
    return (fabs(refreshes - 1) <= RATE_SLACK || fabs(refreshes / 2 - 1) <= RATE_SLACK) &&
           (double)quick_ns >= (1 - RATE_SLACK) * (double)median_ns;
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
               (loop->evidence > RL_LOOP_BLOCKS ? KNOWN_JITTER : CLOCK_JITTER) * (double)median &&
           (loop->evidence != RL_LOOP_REPEATS ||
            keeps_display_rate(
                rl_percentile(lengths, count, 0, 25) + frames->capture->facts->tick_ns, median));
}
