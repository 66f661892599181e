/* Finds a run's pace, its slow phases and its typical frames, and sets other frames against
 * them.
 *
 * Typical frames are the middle half by duration, without hitches and slow phases. A late frame
 * is over the budget and slower than those. */
#include <rankline/analysis/late-frames.h>

#include <rankline/analysis/stats.h>

/* Enough for the mean to be steady on a coarse clock. */
#define SAMPLED_FRAMES 400U
/* A frame is in a phase if most of so many around it are late, so hitches make none. */
#define PHASE_FRAMES 9U
/* The pace is that of the quickest stretches, at this percentile, so a long phase does not set it.
 */
#define PACE_PERCENTILE 10U
/* Where the pace itself is over the budget, a late frame is slower by this share. */
#define LATE_SHARE 0.2
/* Jitter is what one frame in ten exceeds the median by. Where hitches are as common as that, it is
 * bounded by so many times what one in four does. */
#define JITTER_PERCENTILE 90U
#define UPPER_QUARTILE 75U
#define QUARTILE_FACTOR 4
/* A frame that is this many times the limit is not typical, however common such frames are. */
#define HITCH_FACTOR 1.5
/* Drivers compile and allocate in the first few frames. */
#define WARM_UP_FRAMES 3U

static gint64 duration_of(const RlFrames *frames, guint32 index)
{
    return rl_frames_get(frames, index)->duration_ns;
}

static int shortest_first(gconstpointer a, gconstpointer b, gpointer frames)
{
    return RL_COMPARE(duration_of(frames, *(const guint32 *)a),
                      duration_of(frames, *(const guint32 *)b));
}

static void measure_pace(RlTypical *typical)
{
    const RlFrames *frames = typical->frames;
    const guint32 count = rl_frames_count(frames), size = MIN(PHASE_FRAMES, count);
    g_autofree gint64 *values = g_new(gint64, count);
    for (guint32 i = 0; i < count; i++)
        values[i] = duration_of(frames, i);
    for (guint32 block = 0; block < count / size; block++)
        values[block] = rl_percentile(values + (gsize)block * size, size, 0, 50);
    const gint64 pace = rl_percentile(values, count / size, 0, PACE_PERCENTILE),
                 allowance = rl_frames_allowance(frames, typical->budget_ns);
    const double margin = MAX(rl_clock_margin(frames->capture->facts),
                              pace > allowance ? LATE_SHARE * (double)pace : 0);
    typical->limit_ns = MAX(allowance, rl_add_time(pace, rl_round_ns(margin)));
}

static gboolean is_late(const RlTypical *typical, gint64 index)
{
    return index >= typical->warm_up && index < rl_frames_count(typical->frames) &&
           duration_of(typical->frames, (guint32)index) > typical->limit_ns;
}

static void add_phase(RlTypical *typical, RlFrameSpan span)
{
    while (span.first < span.end && !is_late(typical, span.first))
        span.first++;
    while (span.first < span.end && !is_late(typical, span.end - 1))
        span.end--;
    gint64 excess = 0;
    for (guint32 i = span.first; i < span.end; i++)
        excess += duration_of(typical->frames, i) - typical->limit_ns;
    if (span.end - span.first >= PHASE_FRAMES && excess > 0)
        g_array_append_val(typical->phases, span);
}

static void find_phases(RlTypical *typical)
{
    const gint64 count = rl_frames_count(typical->frames), half = PHASE_FRAMES / 2;
    gint64 late = 0, first = 0;
    for (gint64 i = -half; i <= count; i++) {
        late += is_late(typical, i + half) - is_late(typical, i - half - 1);
        if (i < count && late > half)
            continue;
        if (i > first)
            add_phase(typical, (RlFrameSpan){(guint32)first, (guint32)i});
        first = MAX(i + 1, 0);
    }
}

/* Whether a frame is neither in a phase nor a hitch. */
static gboolean is_ordinary(const RlTypical *typical, guint32 index)
{
    const GArray *phases = typical->phases;
    guint next = 0;
    RL_BISECT(next, phases->len, i, g_array_index(phases, RlFrameSpan, i).end <= index);
    return (next == phases->len || index < g_array_index(phases, RlFrameSpan, next).first) &&
           (double)duration_of(typical->frames, index) <= HITCH_FACTOR * (double)typical->limit_ns;
}

static void measure_jitter(RlTypical *typical)
{
    const RlFrames *frames = typical->frames;
    g_autofree gint64 *values = g_new(gint64, rl_frames_count(frames));
    gsize count = 0;
    for (guint32 i = typical->warm_up; i < rl_frames_count(frames); i++)
        if (is_ordinary(typical, i))
            values[count++] = duration_of(frames, i);
    const gint64 median = rl_percentile(values, count, 0, 50);
    typical->jitter_ns =
        MIN((double)(rl_percentile(values, count, 0, JITTER_PERCENTILE) - median),
            QUARTILE_FACTOR * (double)(rl_percentile(values, count, 0, UPPER_QUARTILE) - median) +
                rl_clock_margin(frames->capture->facts));
}

/* The middle half of an even sample, shortest first. With `typical`, it passes over its phases and
 * hitches. */
static GArray *sample_frames(RlFrames *frames, RlFrameSpan span, const RlTypical *typical)
{
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(guint32));
    const guint32 stride = (span.end - span.first) / SAMPLED_FRAMES + 1;
    /* A place in each stride that no period of the program's keeps step with. */
    for (guint32 i = span.first, n = 0; i < span.end; i += stride, n++) {
        const guint32 index = i + (n * 2654435761U >> 8) % MIN(stride, span.end - i);
        if (!typical || is_ordinary(typical, index) || (chosen->len == 0 && i + stride >= span.end))
            g_array_append_val(chosen, index);
    }
    g_array_sort_with_data(chosen, shortest_first, frames);
    const guint quarter = chosen->len / 4;
    return quarter
               ? g_array_remove_range(g_array_set_size(chosen, chosen->len - quarter), 0, quarter)
               : chosen;
}

static gboolean profile_sample(RlProfile *profile, const RlProfiler *profiler,
                               const RlFrames *frames, const GArray *sample, GError **error)
{
    g_autoptr(RlStacks) stacks = rl_stacks_new(profiler->capture);
    for (guint i = 0; i < sample->len; i++) {
        const RlRange range =
            rl_track_range_of_frame(frames, profiler->capture, g_array_index(sample, guint32, i));
        if (!rl_stacks_add(stacks, &range, frames->track, profiler->progress, error))
            return FALSE;
    }
    return rl_profile_stacks(profile, profiler, g_steal_pointer(&stacks), sample->len, error);
}

gboolean rl_typical_init(RlTypical *typical, const RlSubject *subject, gint64 budget_ns,
                         const RlProgress *progress, GError **error)
{
    RlFrames *frames = subject->frames;
    const guint32 count = rl_frames_count(frames);
    *typical = (RlTypical){.frames = frames,
                           .budget_ns = budget_ns,
                           .phases = g_array_new(FALSE, FALSE, sizeof(RlFrameSpan))};
    measure_pace(typical);
    /* A track whose first two calls are markers was caught in mid-run, and has no warm-up. */
    const gboolean mid_run = rl_track_ordinal(rl_capture_track(frames->capture, frames->track),
                                              rl_frames_get(frames, 0)->records.end) == 2;
    while (!mid_run && typical->warm_up < MIN(WARM_UP_FRAMES, count / PHASE_FRAMES) &&
           is_late(typical, typical->warm_up))
        typical->warm_up++;
    find_phases(typical);
    measure_jitter(typical);
    typical->sample = sample_frames(frames, (RlFrameSpan){typical->warm_up, count}, typical);
    if (!profile_sample(&typical->profile,
                        &(RlProfiler){subject->capture, &frames->roles, progress}, frames,
                        typical->sample, error))
        return FALSE;
    typical->ns = rl_profile_time(&typical->profile, 0, RL_USES_ALL) / typical->profile.units;
    return TRUE;
}

void rl_typical_clear(RlTypical *typical)
{
    rl_profile_clear(&typical->profile);
    g_clear_pointer(&typical->sample, g_array_unref);
    g_clear_pointer(&typical->phases, g_array_unref);
}

gboolean rl_profile_frames(RlProfile *profile, const RlTypical *typical, RlFrameSpan span,
                           guint32 *middle, GError **error)
{
    g_autoptr(GArray) sample = sample_frames(typical->frames, span, NULL);
    *middle = g_array_index(sample, guint32, sample->len / 2);
    return profile_sample(profile, &typical->profile.profiler, typical->frames, sample, error);
}

gboolean rl_frame_contrast_init(RlFrameContrast *contrast, const RlTypical *typical,
                                RlFrameSpan span, const RlProfile *before, GError **error)
{
    if (!rl_profile_frames(&contrast->profile, typical, span, &contrast->frame, error))
        return FALSE;
    gboolean nested = FALSE;
    for (guint i = 0;
         before == &typical->profile && span.end == span.first + 1 && i < typical->sample->len; i++)
        nested |= g_array_index(typical->sample, guint32, i) == span.first;
    contrast->contrast = rl_contrast_of(&contrast->profile, before, nested);
    if (!rl_contrast_cause(&contrast->contrast, 0, &contrast->cause, error))
        return FALSE;
    if (contrast->cause.culprit.ns < RL_LEAST_HITCH_SHARE * (double)typical->budget_ns)
        rl_cause_admit_rest(&contrast->cause, &contrast->contrast, 0);
    return TRUE;
}

void rl_frame_contrast_clear(RlFrameContrast *contrast)
{
    rl_cause_clear(&contrast->cause);
    rl_contrast_clear(&contrast->contrast);
    rl_profile_clear(&contrast->profile);
}
