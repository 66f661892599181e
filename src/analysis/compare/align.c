/* Chooses which frames of two runs are compared: those of the same loop, after start-up, and of
 * the same scenes.
 *
 * A marker that was inferred in one run is tried on the other, before falling back to totals. If
 * the shorter run matches the start of the longer, the longer is cut to match, and the gate
 * searches the rest only for late frames. */
#include <math.h>
#include <rankline/analysis/stats.h>

#include "compare-private.h"

#define POINTS 16U
/* Logarithms are kept in fixed point, for rl_percentile(). */
#define LOG_UNIT 1e6
/* Frames are left out only if that makes the outlines fit this many times better. */
#define BETTER_FIT 1.5

/* Logarithms, so that a slowdown of every scene leaves the shape as it was. */
static void trace_outline(const RlMeasuredRun *run, guint32 frames, gint64 outline[POINTS])
{
    const RlFrames *all = run->subject.frames;
    for (guint point = 0; point < POINTS; point++) {
        const guint32 first = frames * point / POINTS, end = frames * (point + 1) / POINTS;
        double sum = 0, worst = 0;
        for (guint32 i = first; i < end; i++) {
            const double busy = (double)rl_frames_get(all, run->span.first + i)->busy_ns;
            sum += busy;
            worst = MAX(worst, busy);
        }
        /* The worst frame may be a hitch. */
        const double mean = (sum - worst) / (end - first - 1);
        outline[point] = llround(LOG_UNIT * log1p(MAX(mean, (double)all->capture->facts->tick_ns)));
    }
}

static double misfit(const gint64 a[POINTS], const gint64 b[POINTS])
{
    gint64 gaps[POINTS];
    for (guint i = 0; i < POINTS; i++)
        gaps[i] = a[i] - b[i];
    const gint64 median = rl_percentile(gaps, POINTS, 0, 50);
    double sum = 0;
    for (guint i = 0; i < POINTS; i++)
        sum += fabs((double)(gaps[i] - median));
    return sum;
}

/* Runs of different lengths either play the same scenes at different paces, or one stops early and
 * lacks the later ones. The outlines of their busy time tell which. */
static void match_scenes(RlMeasuredRun runs[2])
{
    const guint longer = rl_run_frames(&runs[1]) > rl_run_frames(&runs[0]);
    const guint32 common = rl_run_frames(&runs[!longer]), all = rl_run_frames(&runs[longer]);
    if (common < 2 * POINTS || common == all)
        return;
    const gint64 flat[POINTS] = {0};
    gint64 shorter[POINTS], start[POINTS], whole[POINTS];
    trace_outline(&runs[!longer], common, shorter);
    trace_outline(&runs[longer], common, start);
    trace_outline(&runs[longer], all, whole);
    /* Where the earlier run has no scenes, a costly end of the later one is a slow phase. */
    const double limit = MIN(misfit(shorter, whole), misfit(longer ? shorter : whole, flat));
    if (BETTER_FIT * misfit(shorter, start) < limit)
        runs[longer].span.end = runs[longer].span.first + common;
}

/* Cuts a run at the marker of `other`, unless its own is a swap. TRUE if their frames now agree. */
static gboolean borrow_marker(RlMeasuredRun *run, const RlFrames *other, const RlProgress *progress)
{
    RlFrames *own = run->subject.frames;
    const RlNames *names = &own->capture->facts->functions;
    if (rl_frames_count(other) == 0 || (rl_frames_count(own) > 0 && !own->inferred))
        return FALSE;
    const char *name = rl_capture_function(other->capture, other->marker);
    if (own->inferred && rl_names_find(names, name) == own->marker)
        return TRUE;
    g_autofree char *marker = rl_name_pattern(name);
    g_autoptr(GPtrArray) waits = g_ptr_array_new_with_free_func(g_free);
    for (guint32 i = 0; i < rl_names_count(names); i++)
        if (own->roles.flags[i] & RL_ROLE_WAIT)
            g_ptr_array_add(waits, rl_name_pattern(rl_names_get(names, i)));
    g_ptr_array_add(waits, NULL);
    g_autoptr(RlFrames) frames = rl_frames_new(
        own->capture, &(RlFrameRules){marker, (GStrv)waits->pdata, RL_NONE}, progress, NULL);
    if (!frames || rl_frames_count(frames) < RL_MIN_COMPARED_FRAMES)
        return FALSE;
    frames->inferred = TRUE;
    run->subject.frames = g_steal_pointer(&frames);
    rl_frames_unref(own);
    return TRUE;
}

gboolean rl_runs_align(RlMeasuredRun runs[2], gint64 budget_ns, const RlProgress *progress,
                       GError **error)
{
    const gboolean inferred = runs[0].subject.frames->inferred || runs[1].subject.frames->inferred;
    const gboolean alike = !inferred || borrow_marker(&runs[1], runs[0].subject.frames, progress) ||
                           borrow_marker(&runs[0], runs[1].subject.frames, progress);
    const RlFrameSummary frames[] = {rl_frames_summarise(&runs[0].subject),
                                     rl_frames_summarise(&runs[1].subject)};
    for (guint i = 0; i < 2; i++)
        runs[i].all_frames = frames[i].end - frames[i].first;
    if (!alike ||
        MIN(runs[0].all_frames, runs[1].all_frames) < (inferred ? RL_MIN_COMPARED_FRAMES : 1))
        return TRUE;
    for (RlMeasuredRun *run = runs; run < runs + 2; run++)
        if (!rl_typical_init(&run->typical, &run->subject, budget_ns, progress, error))
            return FALSE;
    const guint32 warm_up = MAX(runs[0].typical.warm_up, runs[1].typical.warm_up);
    for (guint i = 0; i < 2; i++) {
        RlMeasuredRun *run = &runs[i];
        run->uncut_end = frames[i].end;
        run->span =
            (RlFrameSpan){CLAMP(warm_up, frames[i].first, frames[i].end - 1), frames[i].end};
        const RlFrame *last = rl_frames_get(run->subject.frames, run->span.end - 1);
        run->start_up_ns = rl_frames_get(run->subject.frames, run->span.first)->start_ns -
                           run->subject.range.from.ns;
        run->ending_ns = run->subject.range.to.ns - last->start_ns - last->duration_ns;
    }
    match_scenes(runs);
    for (RlMeasuredRun *run = runs; run < runs + 2; run++) {
        RlSubject *subject = &run->subject;
        const guint32 first = run->span.first, last = run->span.end - 1;
        /* Spread positions only cut the other tracks, and take a pass over the capture to find. */
        subject->range =
            subject->capture->tracks->len > 1
                ? rl_frames_range(subject->frames, subject->capture, first, last)
                : (RlRange){rl_track_range_of_frame(subject->frames, subject->capture, first).from,
                            rl_track_range_of_frame(subject->frames, subject->capture, last).to};
    }
    return TRUE;
}
