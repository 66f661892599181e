/* Groups late frames by cause, and tells the program's doing from the machine's. Each late frame
 * or slow phase is set against typical frames. Its cause is clear if it is large, and either is
 * work that the capture proves or stands far above the run's jitter. Less clear causes count if
 * they recur: several times, at a fixed period, or so often that they cost the frame rate.
 *
 * A new function or more calls prove work, since load makes no calls. So does extra work in a
 * recording that shows pre-emption. Lateness that the next frame repays is only a remark, and in
 * an event loop a turn that merely waited longer for input is not late. Where very many frames
 * are late, only the worst are explained. */
#include <rankline/analysis/late-frames.h>

#include <math.h>

/* Work that was measured must take this share of a frame that only pre-emption made late. */
#define PREEMPTED_HITCH_SHARE 0.5
/* A phase is slow by less than a hitch, as it lasts. */
#define LEAST_PHASE_SHARE 0.05
/* What may be a busy machine's doing must exceed the jitter so many times, or twice that if it has
 * fewer repeats than this; and the frame must lose this share of its time for good. */
#define JITTER_FACTOR 4
#define LONE_FACTOR 2
#define NOTABLE_REPEATS 3U
#define LOST_SHARE 0.5
/* One wait for the display is the program's matter only if it lasts for so many frames. */
#define DISPLAY_FRAMES 3
/* Lateness is repaid if the next frame makes up this share of it. */
#define REPAID_SHARE 0.75
/* Unclear causes cost the frame rate if they add this share to the mean frame. */
#define COSTLY_SHARE 0.1
/* A period needs so many frames, and its gaps may differ by this share. */
#define FEWEST_REPEATS 4U
#define PERIOD_SLACK 0.1

/* The search ends after as long as it takes to read half the capture, and so many records more. */
#define SPARE_RECORDS 4e6
#define RECORDS_PER_PATH 12   /* what it costs to weigh one */
#define RECORDS_PER_TRACK 200 /* what it costs to begin reading one */

/* One late frame, or a phase. */
typedef struct {
    RlFrameSpan span;
    double lost_ns, repaid_ns, cause_ns;
    RlLateness lateness;
    gboolean notable; /* it would be clear if it recurred */
    guint64 key;      /* 0 if no path is to blame */
} Episode;

static double duration_of(const RlTypical *typical, guint32 index)
{
    return (double)rl_frames_get(typical->frames, index)->duration_ns;
}

/* The time that a frame has. */
static double period_of(const RlTypical *typical)
{
    return MAX((double)typical->budget_ns, typical->ns);
}

static GArray *find_episodes(const RlTypical *typical, RlFrameSpan span)
{
    GArray *episodes = g_array_new(FALSE, FALSE, sizeof(Episode));
    guint next = 0;
    for (guint32 i = MAX(span.first, typical->warm_up), end; i < span.end; i = end) {
        while (next < typical->phases->len &&
               g_array_index(typical->phases, RlFrameSpan, next).end <= i)
            next++;
        const RlFrameSpan *phase =
            next < typical->phases->len ? &g_array_index(typical->phases, RlFrameSpan, next) : NULL;
        end = phase && phase->first <= i ? MIN(phase->end, span.end) : i + 1;
        Episode episode = {.span = {i, end}, .lateness = RL_LATE_SCATTERED};
        for (guint32 frame = i; frame < end; frame++)
            episode.lost_ns += duration_of(typical, frame) - typical->ns;
        if (end == i + 1 && end < rl_frames_count(typical->frames))
            episode.repaid_ns = MAX(typical->ns - duration_of(typical, end), 0);
        if (episode.lost_ns > 0 &&
            (end > i + 1 || duration_of(typical, i) > (double)typical->limit_ns))
            g_array_append_val(episodes, episode);
    }
    return episodes;
}

static guint64 key_of(const RlFrameContrast *found)
{
    const gboolean held = rl_cause_is_held(&found->cause);
    const RlStacks *stacks = held ? found->cause.other.stacks : found->profile.stacks;
    guint64 key = held ? 0 : 2 * (guint64)found->cause.culprit.growth;
    for (guint32 node = held ? found->cause.holder.node : found->cause.culprit.node; node != 0;
         node = rl_stacks_node(stacks, node)->parent)
        key = key * 0x9e3779b97f4a7c15U + g_str_hash(rl_stacks_name(stacks, node));
    return MAX(key, 1);
}

static void weigh_cause(const RlTypical *typical, Episode *episode, const RlFrameContrast *found)
{
    const RlCause *cause = &found->cause;
    const double frames = episode->span.end - episode->span.first, period = period_of(typical),
                 ns = rl_cause_size(cause),
                 preempted = rl_contrast_change(&found->contrast, 0, RL_USES(PREEMPTED)).excess_ns,
                 lost = (episode->lost_ns - episode->repaid_ns) / frames - preempted,
                 noise = JITTER_FACTOR * typical->jitter_ns / sqrt(frames);
    /* Where the scheduler shows, load cannot pass for work; and nowhere does it make a call. */
    const gboolean measured = typical->frames->roles.has_scheduler &&
                              ((cause->use == RL_USE_WORK && cause->culprit.node != 0) ||
                               rl_cause_is_held(cause)),
                   proven = measured || cause->culprit.growth != RL_GREW_SLOWER,
                   late = typical->ns + lost > (double)typical->limit_ns;
    gboolean large;
    if (frames > 1 && late)
        large = ns >= LEAST_PHASE_SHARE * period && (proven || ns > preempted);
    else if (cause->use == RL_USE_DISPLAY)
        large = ns >= DISPLAY_FRAMES * period;
    else if (measured)
        large = ns >= (late ? RL_LEAST_HITCH_SHARE : PREEMPTED_HITCH_SHARE) * period;
    else
        large = ns >= RL_LEAST_HITCH_SHARE * period && lost >= LOST_SHARE * period;
    episode->key = key_of(found);
    episode->cause_ns = ns * frames;
    episode->notable = large && (proven || ns >= noise);
    episode->lateness =
        large && (proven || ns >= LONE_FACTOR * noise) ? RL_LATE_CAUSED : RL_LATE_SCATTERED;
}

/* A longer wait where frames usually wait for events is only idleness. Any other rest keeps its
 * key, and becomes a cause if it recurs at a fixed period. */
static void weigh_rest(const RlTypical *typical, Episode *episode, const RlFrameContrast *found)
{
    const RlCulprit *rest = &found->cause.culprit;
    const gboolean idle = rest->growth == RL_GREW_SLOWER &&
                          rl_profile_time(&found->profile, rest->node, RL_USES(IDLE)) > 0;
    if (idle && typical->frames->inferred) {
        episode->lost_ns = 0;
    } else if (rest->ns >= period_of(typical)) {
        episode->lateness = RL_LATE_RESTED;
        episode->key = idle ? 0 : key_of(found);
        episode->cause_ns = rest->ns;
    }
}

/* What explaining costs, counted in records: the other threads' too, at their mean rate. */
static double effort_of(const RlTypical *typical, const RlFrameContrast *found)
{
    const RlCapture *capture = typical->profile.profiler.capture;
    const double waited_ns = rl_profile_time(&found->profile, 0, RL_USES(LOCK) | RL_USES(IDLE)) /
                             found->profile.units,
                 share =
                     waited_ns / (double)MAX(capture->facts->end_ns - capture->facts->start_ns, 1);
    return 2 * (double)rl_profile_node(&found->profile, 0)->total_calls +
           RECORDS_PER_TRACK * found->profile.units +
           RECORDS_PER_PATH * (double)rl_profile_count(&found->profile) +
           (found->cause.culprit.node == 0 ? rl_profile_count(&typical->profile) : 0) +
           (capture->tracks->len > 1 && waited_ns > 0
                ? share * (2 * (double)capture->n_calls +
                           RECORDS_PER_TRACK * capture->tracks->len) +
                      capture->tracks->len
                : 0);
}

static gboolean judge(const RlTypical *typical, Episode *episode, double *effort, GError **error)
{
    const guint32 frames = episode->span.end - episode->span.first;
    const RlFrame *first = rl_frames_get(typical->frames, episode->span.first);
    if (frames == 1 && (first->flushed || first->has_gap)) {
        episode->lateness = first->has_gap ? RL_LATE_GAP : RL_LATE_PROFILER;
        return TRUE;
    }
    if (episode->repaid_ns >= REPAID_SHARE * episode->lost_ns)
        return TRUE;
    if (*effort <= 0) {
        episode->lateness = RL_LATE_UNEXPLAINED;
        return TRUE;
    }
    g_auto(RlFrameContrast) found = {0};
    if (!rl_frame_contrast_init(&found, typical, episode->span, &typical->profile, error))
        return FALSE;
    *effort -= effort_of(typical, &found);
    if (rl_cause_is_rest(&found.cause))
        weigh_rest(typical, episode, &found);
    else if (found.cause.culprit.node != RL_NONE)
        weigh_cause(typical, episode, &found);
    return TRUE;
}

static int worst_first(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(((const Episode *)b)->lost_ns, ((const Episode *)a)->lost_ns);
}

static int by_key(gconstpointer a, gconstpointer b)
{
    const Episode *x = a, *y = b;
    return x->key != y->key ? RL_COMPARE(x->key, y->key) : RL_COMPARE(x->span.first, y->span.first);
}

static int by_lateness(gconstpointer a, gconstpointer b)
{
    const Episode *x = a, *y = b;
    return x->lateness != y->lateness ? RL_COMPARE(x->lateness, y->lateness) : by_key(a, b);
}

static int costliest_first(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE((*(RlLateGroup *const *)b)->lost_ns, (*(RlLateGroup *const *)a)->lost_ns);
}

static void free_group(gpointer group)
{
    g_array_unref(((RlLateGroup *)group)->frames);
    g_free(group);
}

/* A group for each run of episodes that are alike. */
static GPtrArray *group_episodes(GArray *episodes)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(free_group);
    RlLateGroup *group = NULL;
    g_array_sort(episodes, by_lateness);
    for (guint i = 0; i < episodes->len; i++) {
        const Episode *episode = &g_array_index(episodes, Episode, i);
        if (episode->lost_ns == 0)
            continue;
        if (!group || group->lateness != episode->lateness || group->key != episode->key) {
            group = g_new(RlLateGroup, 1);
            *group = (RlLateGroup){.lateness = episode->lateness,
                                   .key = episode->key,
                                   .frames = g_array_new(FALSE, FALSE, sizeof(guint32))};
            g_ptr_array_add(groups, group);
        }
        for (guint32 frame = episode->span.first; frame < episode->span.end; frame++)
            g_array_append_val(group->frames, frame);
        if (episode->lost_ns > group->worst_ns) {
            group->worst = episode->span;
            group->worst_ns = episode->lost_ns;
        }
        group->lost_ns += episode->lost_ns;
        group->cause_ns += episode->cause_ns;
    }
    return groups;
}

guint32 rl_frames_period(const GArray *frames)
{
    if (frames->len < FEWEST_REPEATS)
        return 0;
    const guint32 *at = (const guint32 *)frames->data;
    const double period = (double)(at[frames->len - 1] - at[0]) / (frames->len - 1);
    for (guint i = 1; i < frames->len; i++)
        if (fabs(at[i] - at[i - 1] - period) > PERIOD_SLACK * period)
            return 0;
    return period >= 2 ? (guint32)round(period) : 0;
}

/* For `count` episodes with one cause. Those that stay unclear lose their key, and so are pooled.
 */
static void promote(const RlTypical *typical, Episode *episodes, guint count, gboolean costly)
{
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(guint32));
    guint notable = 0;
    double cause_ns = 0;
    for (const Episode *episode = episodes; episode < episodes + count; episode++) {
        notable +=
            episode->lateness == RL_LATE_CAUSED ? NOTABLE_REPEATS : episode->notable != FALSE;
        cause_ns += episode->cause_ns;
        g_array_append_val(frames, episode->span.first);
    }
    const gboolean all =
        count >= FEWEST_REPEATS && cause_ns >= RL_LEAST_HITCH_SHARE * period_of(typical) * count &&
        ((costly && episodes->lateness != RL_LATE_RESTED) || rl_frames_period(frames));
    for (Episode *episode = episodes; episode < episodes + count; episode++)
        if (all || (episode->notable && notable >= NOTABLE_REPEATS))
            episode->lateness = RL_LATE_CAUSED;
        else
            episode->key = 0;
}

/* Whether the causes that are not clear would by themselves keep the run from its rate. */
static gboolean costs_rate(const RlTypical *typical, RlFrameSpan span, const GArray *episodes)
{
    double lost_ns = 0, judged_ns = 0, unclear_ns = 0;
    for (guint i = 0; i < episodes->len; i++) {
        const Episode *episode = &g_array_index(episodes, Episode, i);
        lost_ns += episode->lost_ns;
        judged_ns += episode->lateness == RL_LATE_UNEXPLAINED ? 0 : episode->lost_ns;
        unclear_ns += episode->lateness == RL_LATE_SCATTERED
                          ? MAX(episode->cause_ns - episode->repaid_ns, 0)
                          : 0;
    }
    /* Those that were not looked into are taken to be like the others. */
    const double each_ns = unclear_ns * lost_ns / MAX(judged_ns, 1) / (span.end - span.first);
    return each_ns >= COSTLY_SHARE * period_of(typical) &&
           typical->ns + each_ns > (double)typical->limit_ns;
}

static void promote_recurring(const RlTypical *typical, RlFrameSpan span, GArray *episodes)
{
    const gboolean costly = costs_rate(typical, span, episodes);
    g_array_sort(episodes, by_key);
    Episode *all = (Episode *)episodes->data;
    for (guint first = 0, end = 0; first < episodes->len; first = end) {
        while (end < episodes->len && all[end].key == all[first].key)
            end++;
        if (all[first].key != 0)
            promote(typical, all + first, end - first, costly);
    }
}

GPtrArray *rl_late_frames_find(const RlTypical *typical, RlFrameSpan span, GError **error)
{
    g_autoptr(GArray) episodes = find_episodes(typical, span);
    double effort = SPARE_RECORDS + (double)typical->profile.profiler.capture->n_calls;
    g_array_sort(episodes, worst_first);
    for (guint i = 0; i < episodes->len; i++)
        if (!judge(typical, &g_array_index(episodes, Episode, i), &effort, error))
            return NULL;
    promote_recurring(typical, span, episodes);
    GPtrArray *groups = group_episodes(episodes);
    g_ptr_array_sort(groups, costliest_first);
    return groups;
}
