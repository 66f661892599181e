/* The frame rate, and where a typical frame's time goes. That is a fault if it is over the budget,
 * unless the program chose its pace. */
#include "kinds.h"

/* The sentence must fit the side pane. */
#define TOP_PATHS 2
/* A path is among the costliest with this share of the work, and a part of the frame is listed with
 * the second. */
#define TOP_SHARE 0.05
#define PART_SHARE 0.01
/* A program that rests for this share of a frame could go faster. */
#define RESTING_SHARE 0.1
/* One that needs less than this share of the budget is late only because it is pre-empted. */
#define OWN_SHARE 0.5
/* A limiter that the capture does not show keeps a usual rate to within this share. */
#define LIMITER_SLACK 0.02
/* Its frames vary by no more than this share. */
#define LIMITER_JITTER 0.2

static RlShortText mean_text(const RlProfile *profile, double ns)
{
    return rl_time_text(&profile->profiler, ns, profile->units);
}

static double mean_time(const RlProfile *profile, guint uses)
{
    return rl_profile_time(profile, 0, uses) / profile->units;
}

static void append_part(GString *list, const RlProfile *profile, const char *format, double ns)
{
    if (ns >= PART_SHARE * mean_time(profile, RL_USES_ALL))
        g_string_append_printf(g_string_append(list, list->len ? ", " : ""), format,
                               mean_text(profile, ns).text);
}

static void describe_parts(GString *text, const RlProfile *profile)
{
    double driver_ns = 0, blocked_ns = 0;
    for (guint32 node = 1; node < rl_profile_count(profile); node++) {
        const RlPathTime *time = &profile->times[node];
        const double ns = (double)rl_profile_node(profile, node)->self_ns / profile->units;
        driver_ns += time->in_driver && 1U << time->use & RL_USES_OWN ? ns : 0;
        blocked_ns += !time->in_driver && time->use == RL_USE_BLOCKED ? ns : 0;
    }
    const double between_ns = (double)rl_profile_node(profile, 0)->self_ns / profile->units;
    g_autoptr(GString) list = g_string_new(NULL);
    append_part(list, profile, _("%s in the driver"), driver_ns);
    append_part(list, profile, _("%s in the program"),
                mean_time(profile, RL_USES_OWN) - driver_ns - blocked_ns - between_ns);
    append_part(list, profile, _("%s blocked"), blocked_ns);
    append_part(list, profile, _("%s between calls"), between_ns);
    append_part(list, profile, _("%s waiting"),
                mean_time(profile, RL_USES_ALL & ~RL_USES_OWN & ~RL_USES(PREEMPTED)));
    append_part(list, profile, _("%s pre-empted"), mean_time(profile, RL_USES(PREEMPTED)));
    rl_append_sentence(text, _("A typical frame takes %s: %s."),
                       mean_text(profile, mean_time(profile, RL_USES_ALL)).text, list->str);
}

/* By self time, with that of the plumbing and the recursion beneath. Returns the costliest path, or
 * 0. */
static guint32 describe_costliest(GString *text, const RlContrast *contrast)
{
    const RlProfile *profile = contrast->after;
    g_autofree RlChange *own = rl_contrast_self_changes(contrast, RL_USES_OWN);
    for (guint32 node = rl_profile_count(profile); node-- > 1;) {
        const RlStack *stack = rl_profile_node(profile, node);
        if (stack->parent &&
            (rl_profile_flags(profile, node) & RL_ROLE_PLUMBING ||
             stack->function == rl_profile_node(profile, stack->parent)->function)) {
            own[stack->parent].excess_ns += own[node].excess_ns;
            own[node].excess_ns = 0;
        }
    }
    g_autoptr(GString) list = g_string_new(NULL);
    const double least = TOP_SHARE * (mean_time(profile, RL_USES_OWN) - own[0].ns);
    guint32 costliest = 0;
    for (guint i = 0; i < TOP_PATHS; i++) {
        guint32 top = 0;
        own[0].excess_ns = least;
        for (guint32 node = 1; node < rl_profile_count(profile); node++)
            top = own[node].excess_ns > own[top].excess_ns ? node : top;
        if (top == 0)
            break;
        g_autofree char *name = rl_path_label(profile, top);
        g_string_append_printf(list, "%s%s %s", i ? ", " : "", name,
                               mean_text(profile, own[top].excess_ns).text);
        costliest = i ? costliest : top;
        own[top].excess_ns = 0;
    }
    if (list->len > 0)
        rl_append_sentence(text, _("Costliest: %s."), list->str);
    return costliest;
}

static gboolean keeps_usual_rate(const RlInquiry *inquiry, double ns)
{
    static const double rates[] = {50, 30, 25, 24, 20, 15, 12, 10, 5, 2, 1};
    gboolean usual = FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(rates); i++)
        usual |= fabs(ns * rates[i] / RL_SECOND - 1) <= LIMITER_SLACK;
    return usual && inquiry->typical.jitter_ns - (double)inquiry->subject.capture->facts->tick_ns <=
                        LIMITER_JITTER * ns;
}

/* Why typical frames that are over the budget are no fault, or NULL if they are one. */
static const char *find_excuse(const RlInquiry *inquiry, const RlCause *cause)
{
    const RlProfile *profile = &inquiry->typical.profile;
    const RlFrames *frames = inquiry->subject.frames;
    const double ns = mean_time(profile, RL_USES_ALL),
                 resting_ns = mean_time(profile, RL_USES_RESTING);
    const gboolean usual = keeps_usual_rate(inquiry, ns);
    /* A short sleep after much work is no limiter. */
    if (!rl_cause_is_held(cause) && resting_ns >= RESTING_SHARE * ns &&
        (usual || rl_is_most(resting_ns, ns) ||
         ns - resting_ns - mean_time(profile, RL_USES(PREEMPTED)) <= (double)inquiry->budget_ns))
        return _(
            "That is over the budget of %s, but the program rests in each frame, so it sets this pace itself.");
    if (usual && (cause->culprit.node == 0 ||
                  (frames->inferred && !(frames->roles.flags[frames->marker] & RL_ROLE_WAIT))))
        return _(
            "That is over the budget of %s, but so even a rate suggests a limiter that the capture does not show.");
    if (ns - mean_time(profile, RL_USES(PREEMPTED)) < OWN_SHARE * (double)inquiry->budget_ns)
        return _("That is over the budget of %s, because the machine is busy with other work.");
    return NULL;
}

static void add_fault(RlInquiry *inquiry, const RlContrast *contrast, const RlCause *cause)
{
    const RlProfile *profile = contrast->after;
    const double ns = mean_time(profile, RL_USES_ALL);
    const guint32 count = inquiry->span.end - inquiry->span.first;
    g_autofree char *reason = rl_cause_text(contrast, cause);
    RlFinding *finding = rl_inquiry_add(
        inquiry,
        cause->culprit.node != RL_NONE ? rl_cause_title(_("Low frame rate: %s"), contrast, cause)
                                       : g_strdup(_("Low frame rate")),
        NULL,
        g_strdup_printf(_("%s over the budget in each frame"),
                        mean_text(profile, ns - (double)inquiry->budget_ns).text),
        (ns - (double)inquiry->budget_ns) * count, rl_cause_call(contrast, cause));
    finding->breakdown = rl_breakdown_new(RL_OF_TYPICAL_FRAME, contrast, cause, 0, RL_USES_ALL);
    rl_finding_list_frames(finding, inquiry);
    finding->text = g_strdup_printf(
        finding->frames->len == count
            ? _("Every frame is over the budget of %s, and a typical one takes %s. %s")
            : _("Most frames are over the budget of %s, and a typical one takes %s. %s"),
        rl_duration_text((double)inquiry->budget_ns).text, mean_text(profile, ns).text, reason);
    finding->fault = TRUE;
    inquiry->slow_run = finding;
    rl_inquiry_tally(inquiry, _("a low frame rate"), 1);
}

static void add_remark(RlInquiry *inquiry, const RlContrast *contrast, const char *excuse)
{
    const RlProfile *profile = contrast->after;
    GString *text = g_string_new(NULL);
    describe_parts(text, profile);
    if (excuse)
        rl_append_sentence(text, excuse, rl_duration_text((double)inquiry->budget_ns).text);
    const guint32 node = describe_costliest(text, contrast);
    RlFinding *finding = rl_inquiry_add(
        inquiry, g_strdup(_("A typical frame")), g_string_free(text, FALSE),
        g_strdup_printf(_("%s a frame"), mean_text(profile, mean_time(profile, RL_USES_ALL)).text),
        mean_time(profile, RL_USES_OWN), rl_profile_node(profile, node)->example);
    const RlCause costliest = {.culprit = {.node = node ? node : RL_NONE, .inner = node}};
    finding->breakdown =
        rl_breakdown_new(RL_OF_TYPICAL_FRAME, contrast, &costliest, 0, RL_USES_OWN);
}

static void note_rate(RlInquiry *inquiry)
{
    const RlFrames *frames = inquiry->subject.frames;
    rl_append_sentence(inquiry->checks, _("It runs at %s."),
                       rl_frame_rate_text(frames, inquiry->span).text);
    g_autofree char *marker =
        rl_sentence_name(rl_capture_function(frames->capture, frames->marker));
    double between_ns = 0, all_ns = 0;
    for (guint32 i = inquiry->span.first; i < inquiry->span.end; i++) {
        const RlFrame *frame = rl_frames_get(frames, i);
        between_ns += (double)rl_time_between_calls(frame);
        all_ns += (double)frame->duration_ns;
    }
    if (rl_is_most(between_ns, all_ns))
        rl_append_sentence(inquiry->checks, _(RL_MUCH_IS_UNSEEN),
                           rl_fraction_text(between_ns / all_ns).text);
    if (frames->inferred)
        rl_append_sentence(inquiry->checks,
                           _("There is no swap call, so frames are inferred from %s."), marker);
}

/* `middle` is a frame that shows it. */
static gboolean add_typical(RlInquiry *inquiry, const RlContrast *contrast, guint32 middle,
                            gboolean slow, GError **error)
{
    g_auto(RlCause) cause = {0};
    if (slow && !rl_contrast_cause(contrast, 0, &cause, error))
        return FALSE;
    const char *excuse = slow ? find_excuse(inquiry, &cause) : NULL;
    if (slow && !excuse)
        add_fault(inquiry, contrast, &cause);
    else
        add_remark(inquiry, contrast, excuse);
    RlFinding *finding = inquiry->found->pdata[inquiry->found->len - 1];
    finding->frame = middle;
    finding->show = RL_SHOW_PATH;
    if (!finding->fault)
        return TRUE;
    rl_finding_add_waiter(finding, inquiry, contrast, &cause);
    return rl_finding_advise(finding, &inquiry->typical, contrast, &cause, error) &&
           rl_finding_add_gpu(finding, &inquiry->typical, inquiry->span, error);
}

gboolean rl_find_steady_cost(RlInquiry *inquiry, GError **error)
{
    const RlTypical *typical = &inquiry->typical;
    const RlFrameSpan span = inquiry->span;
    note_rate(inquiry);
    /* A part of the run has typical frames of its own. Where even the quick frames are over the
     * budget, slower phases are no exception to leave out. */
    const gint64 allowance = rl_frames_allowance(typical->frames, inquiry->budget_ns);
    const gboolean slow = typical->ns > (double)allowance,
                   whole = !slow && span.end - span.first == rl_frames_count(typical->frames);
    g_auto(RlProfile) part = {0};
    guint32 middle = g_array_index(typical->sample, guint32, typical->sample->len / 2);
    if (!whole && !rl_profile_frames(&part, typical, span, &middle, error))
        return FALSE;
    const RlProfile *profile = whole ? &typical->profile : &part;
    const double ns = mean_time(profile, RL_USES_ALL);
    g_auto(RlContrast) contrast = rl_contrast_of(profile, NULL, FALSE);
    if (!inquiry->slow_run && rl_contrast_change(&contrast, 0, RL_USES_ALL).excess_ns > 0 &&
        (ns > (double)allowance) == slow && !add_typical(inquiry, &contrast, middle, slow, error))
        return FALSE;
    return rl_inquiry_add_mistakes(inquiry, &contrast, middle, error);
}
