/* Chooses the one event that is shown: those of a file are never added together. The default is
 * a clock, else cycles, else the event with most samples. The same event on two kinds of core is
 * one. */
#include "sample-set-private.h"

#include <rankline/capture/sampling.h>

#define MAX_NAMED_EVENTS 8U

static int preference(const RlSampleSet *set, guint32 event)
{
    const char *name = rl_names_get(&set->event_names, event);
    return rl_event_is_time(name) + (strstr(name, "-clock") != NULL);
}

static guint32 default_event(const RlSampleSet *set)
{
    guint32 best = RL_NONE;
    for (guint32 event = 0; event < set->events->len; event++) {
        const gsize samples = rl_sampled_event(set, event)->samples.length;
        const int order = best == RL_NONE ? 1 : preference(set, event) - preference(set, best);
        if (samples > 0 &&
            (order > 0 || (order == 0 && samples > rl_sampled_event(set, best)->samples.length)))
            best = event;
    }
    return best;
}

/* "page-faults: 56, …" of the events that have samples, but `except`. Returns how many they are. */
static guint list_events(const RlSampleSet *set, guint32 except, GString *list)
{
    guint count = 0;
    for (guint32 event = 0; event < set->events->len; event++) {
        const gsize samples = rl_sampled_event(set, event)->samples.length;
        if (event != except && samples > 0 && count++ < MAX_NAMED_EVENTS)
            g_string_append_printf(list, "%s%s ×%" G_GSIZE_FORMAT, list->len ? ", " : "",
                                   rl_names_get(&set->event_names, event), samples);
    }
    g_string_append(list, count > MAX_NAMED_EVENTS ? ", …" : "");
    return count;
}

/* FALSE if there is no other event. */
static gboolean show_event(const RlSampleSet *set, guint32 event, RlBuilder *builder,
                           const RlProgress *progress)
{
    rl_sample_set_lay_out(set, event, builder, progress);
    g_autoptr(GString) others = g_string_new(NULL);
    const guint count = list_events(set, event, others);
    if (count > 0)
        *rl_builder_notice(builder, RL_NOTICE_OTHER_EVENTS) =
            (RlNotice){.count = count, .detail = g_strdup(others->str)};
    return count > 0;
}

void rl_sample_set_build(RlSampleSet *set, RlBuilder *builder, const RlProgress *progress)
{
    rl_map_clear(&set->stacks.children);
    for (guint32 event = 0; event < set->events->len && !rl_builder_error(builder); event++)
        rl_builder_need(builder, rl_sample_set_sort(set, rl_sampled_event(set, event)));
    if (set->n_samples > 0 && !rl_builder_error(builder) &&
        show_event(set, default_event(set), builder, progress))
        rl_builder_facts(builder)->sampling.set = set;
    else
        rl_sample_set_free(set);
}

GStrv rl_capture_events(const RlCapture *capture)
{
    const RlSampleSet *set = capture->facts->sampling.set;
    GPtrArray *names = g_ptr_array_new();
    for (guint32 event = 0; set && event < set->events->len; event++)
        if (rl_sampled_event(set, event)->samples.length > 0)
            g_ptr_array_add(names, g_strdup(rl_names_get(&set->event_names, event)));
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

/* "cpu-clock" names "cpu-clock:u" and "cpu-clock/freq=499/u". */
static gboolean is_short_for(const char *wanted, const char *name)
{
    return *wanted && g_str_has_prefix(name, wanted) && strchr(":/", name[strlen(wanted)]);
}

/* RL_NONE unless the name picks out one. */
static guint32 find_event(const RlSampleSet *set, const char *wanted)
{
    guint32 found = RL_NONE;
    guint matches = 0;
    for (guint32 event = 0; event < set->events->len; event++) {
        const char *name = rl_names_get(&set->event_names, event);
        if (rl_sampled_event(set, event)->samples.length == 0 || !is_short_for(wanted, name))
            continue;
        if (g_str_equal(wanted, name))
            return event;
        found = event;
        matches++;
    }
    return matches == 1 ? found : RL_NONE;
}

static RlCapture *build_other(RlCapture *first, guint32 event, const RlProgress *progress,
                              GError **error)
{
    g_autoptr(RlBuilder) builder = rl_builder_new(NULL);
    const RlFacts *from = first->facts;
    RlFacts *facts = rl_builder_facts(builder);
    facts->format = from->format;
    facts->fingerprint = g_strdup(from->fingerprint);
    facts->head = g_bytes_ref(from->head);
    facts->sampling.first = rl_capture_ref(first);
    facts->sampling.set = from->sampling.set;
    RL_FOR_EACH_NOTICE (kind, from)
        if (kind != RL_NOTICE_OTHER_EVENTS) {
            facts->notices[kind] = from->notices[kind];
            facts->notices[kind].detail = g_strdup(from->notices[kind].detail);
        }
    show_event(from->sampling.set, event, builder, progress);
    return rl_builder_finish(builder, error);
}

RlCapture *rl_capture_with_event(RlCapture *capture, const char *event, const RlProgress *progress,
                                 GError **error)
{
    const RlSampling *sampling = &capture->facts->sampling;
    RlCapture *first = sampling->first ? sampling->first : capture;
    if (!event || (!sampling->set && sampling->event && is_short_for(event, sampling->event)))
        return rl_capture_ref(first);
    const guint32 number = sampling->set ? find_event(sampling->set, event) : RL_NONE;
    if (number != RL_NONE) {
        const char *name = rl_names_get(&sampling->set->event_names, number);
        if (g_strcmp0(name, sampling->event) == 0)
            return rl_capture_ref(capture);
        return number == default_event(sampling->set) ? rl_capture_ref(first)
                                                      : build_other(first, number, progress, error);
    }
    g_autoptr(GString) list = g_string_new(sampling->set ? NULL : sampling->event);
    if (sampling->set)
        list_events(sampling->set, RL_NONE, list);
    if (list->len == 0)
        rl_fail_invalid(
            error,
            _("--event chooses among the events that perf sampled, and this file names none."));
    else
        rl_fail_invalid(error, _("“%s” does not pick out one event. The profile has: %s."), event,
                        list->str);
    return NULL;
}
