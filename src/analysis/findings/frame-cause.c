/* Explains one frame against typical ones. */
#include "findings-private.h"

/* A frame within this share of a typical one is ordinary, unless that costs it the budget. */
#define ORDINARY_SHARE 0.2

/* A path's time in a typical frame. */
typedef struct {
    double work, waiting;
} Usual;

typedef struct {
    RlProfile here;
    RlRange range;
    const RlProfile *typical; /* with it, a path costs only what it took beyond the usual */
    gboolean among_typical;
    guint n_typical;
    gint64 typical_ns;
    Usual *usual;     /* for each of this frame's paths */
    gboolean waiting; /* whether the waits are being weighed, or the work */
} Explanation;

static void clear_explanation(Explanation *self)
{
    rl_profile_clear(&self->here);
    g_free(self->usual);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Explanation, clear_explanation)

static double tick_of(const Explanation *self)
{
    return (double)self->here.stacks->capture->facts->tick_ns;
}

static double time_of(const RlProfile *profile, guint32 node, gboolean waiting)
{
    const gint64 *ns = profile->times[node].ns;
    return waiting ? (double)ns[RL_USE_WAIT] + (double)ns[RL_USE_IDLE] : (double)ns[RL_USE_WORK];
}

/* The mean over the typical frames, which may have this one among them. */
static double mean_of(const Explanation *self, double all, double own)
{
    return (all - (self->among_typical ? own : 0)) / self->n_typical;
}

static void compare_with(Explanation *self, const RlProfile *typical)
{
    const guint32 count = rl_profile_count(&self->here);
    g_autofree guint32 *twins = g_new0(guint32, count);
    self->typical = typical;
    self->usual = g_new0(Usual, count);
    for (guint32 node = 0; node < count; node++) {
        const RlStack *stack = rl_profile_node(&self->here, node);
        if (node > 0)
            twins[node] =
                twins[stack->parent] == RL_NONE
                    ? RL_NONE
                    : rl_stacks_find_child(typical->stacks, twins[stack->parent], stack->function);
        if (twins[node] != RL_NONE)
            self->usual[node] = (Usual){mean_of(self, time_of(typical, twins[node], FALSE),
                                                time_of(&self->here, node, FALSE)),
                                        mean_of(self, time_of(typical, twins[node], TRUE),
                                                time_of(&self->here, node, TRUE))};
    }
}

/* 0 if chance could give it: each call is up to a tick out, and short ones catch ticks at random.
 */
static double cost_of(gconstpointer data, guint32 node)
{
    const Explanation *self = data;
    const double tick = tick_of(self);
    const double expected = !self->typical  ? 0
                            : self->waiting ? self->usual[node].waiting
                                            : self->usual[node].work;
    const double pieces = node == 0 ? INFINITY : (double)rl_profile_node(&self->here, node)->calls;
    const double noise = 2 * tick + sqrt(MIN(expected, pieces * tick) * tick),
                 excess = time_of(&self->here, node, self->waiting) - expected;
    return excess > noise ? excess : 0;
}

typedef struct {
    double calls, ns;
} Totals;

/* Of a function, by any path. Recursion counts once. */
static Totals totals_of(const RlProfile *profile, guint32 function)
{
    g_autofree guint8 *within = g_new0(guint8, rl_profile_count(profile));
    Totals totals = {0};
    for (guint32 node = 1; node < rl_profile_count(profile); node++) {
        const RlStack *stack = rl_profile_node(profile, node);
        within[node] = within[stack->parent] || stack->function == function;
        if (within[node] && !within[stack->parent]) {
            totals.calls += (double)stack->calls;
            totals.ns += (double)rl_profile_total(profile, node);
        }
    }
    return totals;
}

static Totals usual_totals(const Explanation *self, guint32 node)
{
    const guint32 function = rl_profile_node(&self->here, node)->function;
    const Totals all = totals_of(self->typical, function), own = totals_of(&self->here, function);
    return (Totals){mean_of(self, all.calls, own.calls), mean_of(self, all.ns, own.ns)};
}

static gboolean is_new(const Explanation *self, guint32 node)
{
    return self->typical && self->usual[node].work + self->usual[node].waiting == 0 &&
           usual_totals(self, node).calls == 0;
}

/* Such as main(): naming it would say nothing. */
static gboolean spans_range(const Explanation *self, guint32 node)
{
    return (double)rl_profile_total(&self->here, node) >=
           0.99 * (double)rl_range_duration(&self->range);
}

/* The path to name, or RL_NONE if none costs `least`. The descent ends at a wait, and at a function
 * that is new in this frame: what those call only follows from them. */
static guint32 find_culprit(const Explanation *self, double least)
{
    const RlProfile *here = &self->here;
    g_autofree guint32 *costliest = rl_profile_costliest(here, cost_of, self);
    guint32 node = cost_of(self, 0) > cost_of(self, costliest[0]) ? 0 : costliest[0], top = 0;
    while (node != 0 && here->times[node].use == RL_USE_WORK) {
        const guint32 next = costliest[node];
        const gboolean spans = spans_range(self, node);
        top = top || spans ? top : node;
        const double needed =
            spans || self->waiting ? least : MAX(least, RL_CALLEE_SHARE * cost_of(self, node));
        if (next == 0 || cost_of(self, next) <= needed ||
            (!self->waiting && !(rl_profile_roles(here, node) & RL_ROLE_PLUMBING) &&
             is_new(self, node)))
            break;
        node = next;
    }
    if (cost_of(self, node) <= least)
        return RL_NONE;
    return self->waiting || !top ? node : rl_profile_skip_plumbing(here, node, top);
}

static RlShortText length_of(const Explanation *self, double ns)
{
    return rl_measured_text(self->here.stacks->capture->facts, (gint64)ns);
}

static RlShortText rounded(const Explanation *self, double ns)
{
    return rl_length_text(self->here.stacks->capture->facts, "", ns);
}

/* The scheduler's event says only that its caller was off the processor. */
static char *name_of(const Explanation *self, guint32 node)
{
    const guint32 parent = rl_profile_node(&self->here, node)->parent;
    return rl_profile_name(
        &self->here,
        parent && rl_profile_roles(&self->here, node) & RL_ROLE_SCHEDULER ? parent : node);
}

static char *describe_excess(const Explanation *self, guint32 node)
{
    const RlStack *stack = rl_profile_node(&self->here, node);
    const RlShortText here =
        length_of(self, self->waiting ? time_of(&self->here, node, TRUE)
                                      : (double)rl_profile_total(&self->here, node));
    /* The sentence for a call of rank 0 names no caller, so it must hold for all of them. */
    const double typical_ns = self->waiting ? self->usual[node].waiting
                              : stack->parent == 0
                                  ? usual_totals(self, node).ns
                                  : self->usual[node].waiting + self->usual[node].work;
    const RlShortText typical =
        typical_ns < tick_of(self) ? length_of(self, 0) : rounded(self, typical_ns);
    if (node == 0)
        return g_strdup_printf(_("%s passed between calls, against %s in a typical frame."),
                               here.text, typical.text);
    g_autofree char *name = name_of(self, node);
    if (rl_profile_roles(&self->here, node) & RL_ROLE_SCHEDULER)
        return g_strdup_printf(
            _("It was off the processor for %s in %s, against %s in a typical frame."), here.text,
            name, typical.text);
    if (is_new(self, node))
        return g_strdup_printf(_("%s took %s, and typical frames do not call it."), name,
                               here.text);
    if (self->waiting)
        return g_strdup_printf(_("It waited %s in %s, against %s in a typical frame."), here.text,
                               name, typical.text);
    g_autofree char *called = rl_name_with_caller(self->here.stacks->capture, stack->example);
    return g_strdup_printf(_("%s took %s, against %s in a typical frame."), called, here.text,
                           typical.text);
}

static char *describe_share(const Explanation *self, guint32 node)
{
    const RlShortText total = length_of(self, (double)rl_profile_total(&self->here, node));
    if (node == 0)
        return g_strdup_printf(_("%s passed between calls."), total.text);
    g_autofree char *name = name_of(self, node);
    if (self->waiting)
        return g_strdup_printf(_("It waited %s in %s."),
                               length_of(self, time_of(&self->here, node, TRUE)).text, name);
    return g_strdup_printf(_("%s took %s."), name, total.text);
}

/* Makes the cause of a wait what another thread ran during it, if any did. */
static gboolean blame_other_thread(const Explanation *self, guint32 node, RlCause *cause,
                                   GError **error)
{
    const RlCapture *capture = self->here.stacks->capture;
    const RlStack *stack = rl_profile_node(&self->here, node);
    RlRange wait = self->range;
    if (stack->example_ns >= cause->ns / 2) {
        const RlRange call = rl_track_range_of_call(capture, stack->example);
        wait.from.ns = MAX(wait.from.ns, call.from.ns);
        wait.to.ns = MIN(wait.to.ns, call.to.ns);
    }
    RlCause other;
    if (!rl_find_meanwhile(self->here.profiler, &wait, &other, error))
        return FALSE;
    if (other.call.track == RL_NONE)
        return TRUE;
    g_autofree char *called = rl_name_with_caller(capture, other.call);
    g_autofree char *thread = rl_thread_name(capture, other.call.track);
    g_autofree char *name = name_of(self, node);
    rl_cause_clear(cause);
    cause->text =
        g_strdup_printf(_("%s took %s on “%s”, while the frame’s thread waited %s in %s."), called,
                        length_of(self, (double)other.ns).text, thread,
                        length_of(self, (double)cause->ns).text, name);
    cause->call = other.call;
    return TRUE;
}

/* Leaves the text NULL if nothing costs `least`. */
static gboolean find_cause(Explanation *self, gboolean waiting, double least, RlCause *cause,
                           GError **error)
{
    self->waiting = waiting;
    const guint32 node = find_culprit(self, least);
    *cause = (RlCause){.call = RL_NO_CALL_RECORD};
    if (node == RL_NONE)
        return TRUE;
    *cause = (RlCause){self->typical ? describe_excess(self, node) : describe_share(self, node),
                       rl_profile_node(&self->here, node)->example,
                       (gint64)time_of(&self->here, node, waiting), waiting};
    /* An ordinary wait for the display has nothing to do with the other threads. */
    return !waiting || node == 0 || (!self->typical && self->here.times[node].use != RL_USE_IDLE) ||
           blame_other_thread(self, node, cause, error);
}

static gboolean read_range(Explanation *self, const RlProfiler *profiler, RlRange range,
                           GError **error)
{
    self->range = range;
    return rl_profile_range(&self->here, profiler, &range, range.from.track, error);
}

static gboolean read_frame(Explanation *self, const RlTypical *typical, const RlFrames *frames,
                           guint32 index, GError **error)
{
    const RlProfiler *profiler = typical->profile.profiler;
    self->n_typical = rl_typical_others(typical, frames, index, &self->typical_ns);
    self->among_typical = self->n_typical < typical->frames->len;
    return read_range(self, profiler, rl_track_range_of_frame(frames, profiler->capture, index),
                      error);
}

/* Work comes first: a frame that just misses the display's refresh then waits for the next one. But
 * a wait that another thread accounts for is no such thing, and the larger wins. */
static gboolean blame(Explanation *self, const RlTypical *typical, const RlFrame *frame,
                      RlCause *cause, GError **error)
{
    if (frame->flushed) {
        *cause = (RlCause){g_strdup(_(RL_PROFILER_STALL)), RL_NO_CALL_RECORD, 0, FALSE};
        return TRUE;
    }
    compare_with(self, &typical->profile);
    const double least = RL_NAMED_SHARE * (double)(frame->duration_ns - self->typical_ns);
    g_auto(RlCause) wait = {0};
    if (!find_cause(self, FALSE, least, cause, error) ||
        !find_cause(self, TRUE, MAX(least, cause->text ? (double)cause->ns : 0), &wait, error))
        return FALSE;
    if (wait.text && (!cause->text || wait.call.track != self->range.from.track)) {
        rl_cause_clear(cause);
        *cause = wait;
        wait.text = NULL;
    }
    if (!cause->text)
        cause->text = g_strdup(_("No one function accounts for the difference."));
    return TRUE;
}

gboolean rl_frame_cause(const RlTypical *typical, const RlFrames *frames, guint32 index,
                        RlCause *cause, GError **error)
{
    g_auto(Explanation) self = {0};
    return read_frame(&self, typical, frames, index, error) &&
           blame(&self, typical, rl_frames_get(frames, index), cause, error);
}

gboolean rl_largest_cost(const RlProfiler *profiler, const RlRange *range, RlCause *cause,
                         GError **error)
{
    g_auto(Explanation) self = {0};
    g_auto(RlCause) wait = {0};
    const double least = RL_NAMED_SHARE / 4 * (double)rl_range_duration(range);
    if (!read_range(&self, profiler, *range, error) ||
        !find_cause(&self, FALSE, least, cause, error) ||
        !find_cause(&self, TRUE, MAX(least, (double)cause->ns), &wait, error))
        return FALSE;
    if (wait.text) {
        rl_cause_clear(cause);
        *cause = wait;
        wait.text = NULL;
    }
    return TRUE;
}

static char *describe_slowness(const Explanation *self, const char *length)
{
    const double typical = (double)self->typical_ns,
                 duration = (double)rl_range_duration(&self->range);
    if (typical <= tick_of(self) || duration < 1.5 * typical)
        return g_strdup_printf(_("%s, %s longer than a typical frame."), length,
                               rounded(self, duration - typical).text);
    const double ratio = duration / typical;
    const gulong times = (gulong)MIN(round(ratio), G_MAXUINT32);
    if (ratio < 10 && fabs(ratio - (double)times) > 0.1)
        return g_strdup_printf(_("%s, %.1f times a typical frame."), length, ratio);
    switch (times) {
    case 2:
        return g_strdup_printf(_("%s, twice a typical frame."), length);
    case 3:
        return g_strdup_printf(_("%s, three times a typical frame."), length);
    case 4:
        return g_strdup_printf(_("%s, four times a typical frame."), length);
    default:
        return g_strdup_printf(
            ngettext("%s, %s time a typical frame.", "%s, %s times a typical frame.", times),
            length, rl_count_text((gint64)times).text);
    }
}

/* The most by which an ordinary frame differs from a typical one. */
static double usual_difference(const RlFrames *frames, double share, gint64 typical_ns)
{
    return MAX(1.5 * (double)frames->capture->facts->tick_ns, share * (double)typical_ns);
}

gboolean rl_frame_stands_out(const RlFrames *frames, guint32 index, gint64 typical_ns,
                             gint64 budget_ns)
{
    const gint64 duration = rl_frames_get(frames, index)->duration_ns;
    const gboolean costs_budget =
        duration > rl_frames_allowance(frames, budget_ns) && typical_ns <= budget_ns;
    return (double)(duration - typical_ns) >
           usual_difference(frames, costs_budget ? 0 : ORDINARY_SHARE, typical_ns);
}

static char *describe_ordinary(const Explanation *self, const RlFrames *frames, const char *length,
                               gint64 budget_ns)
{
    const gint64 duration = rl_range_duration(&self->range);
    const double shorter = (double)(self->typical_ns - duration);
    if (self->n_typical == 0)
        return g_strdup_printf(_("%s, the only frame."), length);
    if (shorter > usual_difference(frames, ORDINARY_SHARE, self->typical_ns))
        return g_strdup_printf(_("%s, %s shorter than a typical frame."), length,
                               rounded(self, shorter).text);
    if (duration > rl_frames_allowance(frames, budget_ns))
        return g_strdup_printf(_("%s, an ordinary frame, though over the budget of %s."), length,
                               rl_duration_text((double)budget_ns).text);
    return g_strdup_printf(_("%s, an ordinary frame."), length);
}

char *rl_frame_finding(const RlSubject *subject, guint32 index, gint64 budget_ns,
                       const RlProgress *progress, GError **error)
{
    const RlFrames *frames = subject->frames;
    const RlFrame *frame = rl_frames_get(frames, index);
    g_auto(RlProfiler) profiler = rl_profiler_for(subject, progress);
    g_auto(RlTypical) typical = {0};
    g_auto(Explanation) self = {0};
    g_auto(RlCause) first = {0}, second = {0};
    if (!rl_typical_init(&typical, &profiler, frames, 0, rl_frames_count(frames), error) ||
        !read_frame(&self, &typical, frames, index, error))
        return NULL;
    const RlShortText length = length_of(&self, (double)frame->duration_ns);
    if (self.n_typical > 0 && rl_frame_stands_out(frames, index, self.typical_ns, budget_ns)) {
        g_autofree char *slowness = describe_slowness(&self, length.text);
        return blame(&self, &typical, frame, &first, error)
                   ? g_strjoin(" ", slowness, first.text, NULL)
                   : NULL;
    }
    /* The costliest work and the longest wait, the larger first. */
    const gboolean waits = 2 * frame->waiting_ns > frame->duration_ns;
    const double least = RL_NAMED_SHARE / 2 * (double)frame->duration_ns;
    if (!find_cause(&self, waits, least, &first, error) ||
        !find_cause(&self, !waits, least, &second, error))
        return NULL;
    g_autofree char *ordinary = describe_ordinary(&self, frames, length.text, budget_ns);
    return g_strjoin(" ", ordinary, first.text ? first.text : second.text,
                     first.text ? second.text : NULL, NULL);
}
