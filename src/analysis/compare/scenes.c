/* Runs of different lengths either play the same scenes at different paces, or one stops early and
 * lacks the later ones. The outlines of their busy time tell which. */
#include <math.h>
#include <rankline/analysis/stats.h>

#include "compare-private.h"

#define POINTS 16U
/* Logarithms are kept in fixed point, for rl_percentile(). */
#define LOG_UNIT 1e6

/* Logarithms, so that a slowdown of every scene leaves the shape as it was. */
static void trace_outline(const RlMeasuredRun *run, guint32 frames, gint64 outline[POINTS])
{
    const RlFrames *all = run->subject->frames;
    for (guint point = 0; point < POINTS; point++) {
        const guint32 first = frames * point / POINTS, end = frames * (point + 1) / POINTS;
        double sum = 0, worst = 0;
        for (guint32 i = first; i < end; i++) {
            const double busy = (double)rl_frames_get(all, run->first_frame + i)->busy_ns;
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

gboolean rl_runs_match_scenes(RlMeasuredRun runs[2])
{
    const guint longer = runs[1].frames > runs[0].frames;
    const guint32 common = runs[!longer].frames;
    if (common < 2 * POINTS || common == runs[longer].frames)
        return FALSE;
    const gint64 flat[POINTS] = {0};
    gint64 shorter[POINTS], start[POINTS], whole[POINTS];
    trace_outline(&runs[!longer], common, shorter);
    trace_outline(&runs[longer], common, start);
    trace_outline(&runs[longer], runs[longer].frames, whole);
    /* Where the earlier run has no scenes, a costly end of the later one is a slow phase. */
    const double limit = MIN(misfit(shorter, whole), misfit(longer ? shorter : whole, flat));
    if (1.5 * misfit(shorter, start) >= limit)
        return FALSE;
    runs[longer].frames = common;
    return TRUE;
}
