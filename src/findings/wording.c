/* Names paths and words causes. Each sentence is translated whole. */
#include "kinds.h"

void rl_append_sentence(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(g_string_append(text, text->len ? " " : ""), format, arguments);
    va_end(arguments);
}

RlShortText rl_time_text(const RlProfiler *profiler, double ns, double count)
{
    const RlFacts *facts = profiler->capture->facts;
    return ns < 1      ? rl_measured_text(facts, 0)
           : count > 1 ? rl_mean_text(facts, "", ns, count)
                       : rl_length_text(facts, "", ns);
}

RlShortText rl_fraction_text(double fraction)
{
    /* Only the whole reads 100%. */
    RlShortText result;
    g_snprintf(result.text, sizeof result.text, "%.0f%%",
               MIN(100 * fraction, fraction < 1 ? 99 : 100));
    return result;
}

char *rl_sentence_name(const char *name)
{
    g_autofree char *shorter = rl_name_shorten(name, 1);
    /* With nothing else to lose, that drops a scope, and Pool::wait says more than wait. */
    const gboolean lost_scope = shorter && g_str_has_suffix(name, shorter) &&
                                strlen(name) > strlen(shorter) &&
                                name[strlen(name) - strlen(shorter) - 1] == ':';
    return shorter && !lost_scope ? g_steal_pointer(&shorter) : g_strdup(name);
}

char *rl_path_name(const RlProfile *profile, guint32 node)
{
    if (node == 0)
        return g_strdup(_("time between calls"));
    if (!rl_name_is_lambda(rl_stacks_name(profile->stacks, node)))
        return rl_sentence_name(rl_stacks_name(profile->stacks, node));
    const guint32 caller = rl_profile_caller(profile, node, RL_ROLE_PLUMBING);
    g_autofree char *name =
        caller ? rl_sentence_name(rl_stacks_name(profile->stacks, caller)) : NULL;
    return caller ? g_strdup_printf(_("a lambda under %s"), name) : g_strdup(_("a lambda"));
}

char *rl_path_label(const RlProfile *profile, guint32 node)
{
    g_autofree char *name = rl_path_name(profile, node);
    if (node == 0 || rl_name_is_lambda(rl_stacks_name(profile->stacks, node)))
        return g_steal_pointer(&name);
    const guint32 caller = rl_profile_distinguishing_caller(profile, node);
    g_autofree char *from = caller ? rl_path_name(profile, caller) : NULL;
    /* Translators: a function, and one that it is called from. */
    return caller ? g_strdup_printf(_("%s (from %s)"), name, from) : g_steal_pointer(&name);
}

char *rl_cause_title(const char *format, const RlContrast *contrast, const RlCause *cause)
{
    if (rl_cause_is_held(cause))
        return g_strdup(cause->use == RL_USE_LOCK ? _("Lock contention")
                        : cause->asked            ? _("Waiting for a server")
                                                  : _("Waiting for another thread"));
    g_autofree char *name =
        cause->culprit.node == RL_NONE ? NULL : rl_path_name(contrast->after, cause->culprit.node);
    GString *title = g_string_new(format);
    g_string_replace(title, "%s", name ? name : _("no one function"), 1);
    return g_string_free(title, FALSE);
}

static RlShortText calls_text(double calls)
{
    return rl_count_text(llround(calls));
}

/* Of the thread with a path's longest call, or else its number. The caller frees it. */
static char *thread_name(const RlProfile *profile, guint32 node)
{
    const guint32 track = rl_profile_node(profile, node)->example.track;
    const char *name = rl_capture_track(profile->profiler.capture, track)->name;
    return g_strdup(name ? name : rl_count_text(track + 1).text);
}

static void describe_held(GString *text, const RlContrast *contrast, const RlCause *cause)
{
    const RlProfile *profile = contrast->after, *other = &cause->other;
    const RlStack *job = rl_profile_node(other, cause->holder.node);
    g_autofree char *thread = thread_name(other, cause->holder.node);
    /* Which lock it is shows in the program's function that takes it, not in the library's. */
    const guint32 inner = cause->culprit.inner,
                  caller = rl_profile_caller(profile, inner, RL_ROLE_PLUMBING);
    g_autofree char *waiter = rl_path_name(profile, caller ? caller : inner);
    g_autofree char *holder = rl_path_name(other, cause->holder.node);
    const RlChange wait = rl_contrast_change(contrast, inner, RL_USES_ALL);
    /* It is measured in the longest wait, which may be longer than the mean. */
    const RlShortText waited = rl_time_text(&profile->profiler, wait.ns, profile->units),
                      overlap =
                          rl_time_text(&profile->profiler, MIN((double)job->total_ns, wait.ns), 1);
    if (!rl_knows_wakers(profile->profiler.capture)) {
        rl_append_sentence(text,
                           cause->use == RL_USE_LOCK
                               ? _("%s waited %s for a lock while “%s” ran %s for %s of that time.")
                               : _("%s waited %s while “%s” ran %s for %s of that time."),
                           waiter, waited.text, thread, holder, overlap.text);
        return;
    }
    /* Such a trace is of a whole system, where a kernel call's name does not say whose it is. */
    g_autofree char *own = thread_name(profile, inner),
                    *place = rl_path_label(profile, caller ? caller : inner);
    rl_append_sentence(
        text,
        cause->chained ? _("“%s” waited %s in %s for a mutex, behind threads that waited for “%s”.")
        : cause->use == RL_USE_LOCK ? _("“%s” waited %s in %s for a mutex that “%s” held.")
        : cause->asked              ? _("“%s” waited %s in %s for a reply from “%s”.")
                                    : _("“%s” waited %s in %s until “%s” woke it."),
        own, waited.text, place, thread);
    if (!rl_profile_is_scheduler(other, cause->holder.node))
        rl_append_sentence(text, _("That thread spent %s of that time in %s."), overlap.text,
                           holder);
    const double preempted_ns = MIN(rl_profile_time(other, 0, RL_USES(PREEMPTED)), wait.ns);
    if (preempted_ns >= RL_NAMED_SHARE * wait.ns)
        rl_append_sentence(text, _("That thread was pre-empted for %s."),
                           rl_time_text(&profile->profiler, preempted_ns, 1).text);
}

static void describe_path(GString *text, const RlContrast *contrast, const RlCause *cause,
                          RlChange change)
{
    const RlProfile *profile = contrast->after;
    const guint32 node = cause->culprit.node;
    const gboolean waited = profile->times[node].use != RL_USE_WORK;
    const gulong calls = (gulong)llround(change.calls);
    g_autofree char *name = rl_path_label(profile, node);
    const RlShortText
        took = rl_time_text(&profile->profiler, change.ns, profile->units),
        /* What most frames do not call still takes its whole time where it is called. */
        usual =
            rl_time_text(&profile->profiler,
                         change.usual_ns / (node ? CLAMP(change.usual_calls, RL_RARE_SHARE, 1) : 1),
                         contrast->before ? contrast->before->units : 1);
    const RlGrowth growth = cause->culprit.growth;
    if (node == 0 && !contrast->before)
        rl_append_sentence(text, _("%s passed between calls."), took.text);
    else if (node == 0)
        rl_append_sentence(text, _("%s passed between calls, against the usual %s."), took.text,
                           usual.text);
    else if (growth == RL_GREW_COUNT && llround(change.calls) > llround(change.usual_calls))
        rl_append_sentence(
            text,
            ngettext("%s was called %s time, against the usual %s, and took %s.",
                     "%s was called %s times, against the usual %s, and took %s.", calls),
            name, calls_text(change.calls).text, calls_text(change.usual_calls).text, took.text);
    else if (growth == RL_GREW_SLOWER && contrast->before && !g_str_equal(took.text, usual.text))
        rl_append_sentence(text,
                           waited ? _("%s waited %s, against the usual %s.")
                                  : _("%s took %s, against the usual %s."),
                           name, took.text, usual.text);
    else if (calls > 1)
        rl_append_sentence(text,
                           ngettext("%s took %s in %s call.", "%s took %s in %s calls.", calls),
                           name, took.text, calls_text(change.calls).text);
    else
        rl_append_sentence(text, waited ? _("%s waited %s.") : _("%s took %s."), name, took.text);
}

/* The function may well be usual on another path. */
static void describe_novelty(GString *text, const RlContrast *contrast, guint32 node)
{
    gboolean elsewhere = FALSE;
    for (guint32 other = 1; other < rl_profile_count(contrast->before); other++)
        elsewhere |=
            other != contrast->twins[node] && rl_profile_node(contrast->before, other)->function ==
                                                  rl_profile_node(contrast->after, node)->function;
    rl_append_sentence(text, "%s",
                       elsewhere ? _("It is not usually called from there.")
                                 : _("It is not usually called."));
}

static void describe_inner(GString *text, const RlProfile *profile, const RlCulprit *culprit)
{
    g_autofree char *name = rl_path_name(profile, culprit->inner);
    const double calls = (double)rl_profile_node(profile, culprit->inner)->calls;
    if (calls > (double)rl_profile_node(profile, culprit->node)->calls &&
        calls / profile->units > 1)
        rl_append_sentence(text,
                           ngettext("Most of its time is in %s call of %s.",
                                    "Most of its time is in %s calls of %s.",
                                    (gulong)llround(calls / profile->units)),
                           calls_text(calls / profile->units).text, name);
    else
        rl_append_sentence(text, _("Most of its time is in %s."), name);
}

void rl_append_blocking(GString *text, const RlProfile *profile, guint32 node)
{
    const double ns = rl_profile_time(profile, node, RL_USES(BLOCKED));
    if (ns > rl_profile_time(profile, node, RL_USES(WORK)) &&
        profile->times[node].use == RL_USE_WORK)
        rl_append_sentence(
            text, _("It was blocked for %s."),
            rl_time_text(&profile->profiler, ns / profile->units, profile->units).text);
}

char *rl_cause_text(const RlContrast *contrast, const RlCause *cause)
{
    const RlProfile *profile = contrast->after;
    const RlCulprit *culprit = &cause->culprit;
    GString *text = g_string_new(NULL);
    if (rl_cause_is_held(cause)) {
        describe_held(text, contrast, cause);
    } else if (cause->use == RL_USE_PREEMPTED) {
        rl_append_sentence(text, _("The thread was pre-empted for %s."),
                           rl_time_text(&profile->profiler, culprit->ns, profile->units).text);
    } else if (culprit->node == RL_NONE) {
        rl_append_sentence(text, "%s", _("No one function accounts for it."));
    } else if (culprit->node == 0) {
        g_autofree RlChange *own = rl_contrast_self_changes(contrast, RL_USES_ALL);
        describe_path(text, contrast, cause, own[0]);
    } else {
        const RlChange change = rl_contrast_change(contrast, culprit->node, RL_USES_ALL);
        const double preempted = rl_contrast_change(contrast, culprit->node, RL_USES(PREEMPTED)).ns;
        if (cause->use <= RL_USE_BLOCKED &&
            culprit->ns < RL_NAMED_SHARE * rl_contrast_change(contrast, 0, RL_USES_OWN).excess_ns)
            rl_append_sentence(text, "%s", _("No one function accounts for it."));
        describe_path(text, contrast, cause, change);
        if (culprit->growth == RL_GREW_NEW)
            describe_novelty(text, contrast, culprit->node);
        if (culprit->inner != culprit->node)
            describe_inner(text, profile, culprit);
        rl_append_blocking(text, profile, culprit->node);
        if (preempted >= RL_NAMED_SHARE * change.ns)
            rl_append_sentence(text, _("It was pre-empted for %s."),
                               rl_time_text(&profile->profiler, preempted, profile->units).text);
    }
    return g_string_free(text, FALSE);
}
