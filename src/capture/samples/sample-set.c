/* Gathers samples. Each distinct stack is kept once, as a node in a tree. */
#include "sample-set-private.h"

#define MAX_TOTAL (RL_MAX_TICK / 4)

RlSampleSet *rl_sample_set_new(RlRename rename)
{
    RlSampleSet *set = g_new0(RlSampleSet, 1);
    set->rename = rename;
    set->events = g_array_new(FALSE, FALSE, sizeof(RlSampledEvent));
    set->threads = g_ptr_array_new_with_free_func(g_free);
    return set;
}

void rl_sample_set_free(RlSampleSet *set)
{
    for (guint32 event = 0; event < set->events->len; event++)
        rl_array_clear(&rl_sampled_event(set, event)->samples);
    g_array_unref(set->events);
    g_ptr_array_unref(set->threads);
    rl_names_clear(&set->functions);
    rl_array_clear(&set->renamed);
    rl_names_clear(&set->event_names);
    rl_path_tree_clear(&set->stacks);
    g_free(set);
}

guint32 rl_sample_set_function(RlSampleSet *set, RlBuilder *builder, const char *name, gsize length)
{
    const guint32 function = rl_builder_name(builder, &set->functions, name, length);
    if (G_LIKELY(function < set->renamed.length))
        return RL_ITEMS(&set->renamed, guint32)[function];
    g_autofree char *better = set->rename(name, length);
    const guint32 renamed =
        better ? rl_builder_name(builder, &set->functions, better, strlen(better)) : function;
    while (set->renamed.length < rl_names_count(&set->functions) &&
           rl_builder_need(builder, RL_APPEND(&set->renamed, guint32, renamed))) {
    }
    return renamed;
}

gboolean rl_sample_set_has_function(const RlSampleSet *set, const char *name)
{
    return rl_names_find(&set->functions, name) != RL_NONE;
}

guint32 rl_sample_set_stack(RlSampleSet *set, RlBuilder *builder, guint32 callers, guint32 function)
{
    const gsize size = sizeof(RlSampledStack);
    const guint32 known = rl_path_tree_find(&set->stacks, size, callers, function);
    if (known != RL_NONE)
        return known;
    const RlSampledStack empty = {RL_NONE, RL_NONE, 0, FALSE};
    if (set->stacks.nodes.length == 0 &&
        !rl_builder_need(builder, rl_path_tree_add(&set->stacks, &empty, size)))
        return RL_EMPTY_STACK;
    const guint32 stack = (guint32)set->stacks.nodes.length;
    const guint32 depth = RL_ITEMS(&set->stacks.nodes, RlSampledStack)[callers].depth + 1;
    if (depth > RL_MAX_RANKS)
        rl_builder_refuse(builder, _("ranks"), RL_MAX_RANKS);
    if (stack > RL_MAX_SAMPLED_STACKS)
        rl_builder_refuse(builder, _("call paths"), RL_MAX_SAMPLED_STACKS);
    const RlSampledStack added = {function, callers, depth, FALSE};
    return !rl_builder_error(builder) &&
                   rl_builder_need(builder, rl_path_tree_add(&set->stacks, &added, size))
               ? stack
               : RL_EMPTY_STACK;
}

void rl_sample_set_mark_inlined(RlSampleSet *set, guint32 stack)
{
    RL_ITEMS(&set->stacks.nodes, RlSampledStack)[stack].inlined = TRUE;
}

guint32 rl_sample_set_event(RlSampleSet *set, RlBuilder *builder, const char *name, gsize length,
                            RlPeriodUnit unit)
{
    const guint32 event = rl_builder_name(builder, &set->event_names, name, length);
    if (event == RL_MAX_EVENTS)
        rl_builder_refuse(builder, _("sampled events"), RL_MAX_EVENTS);
    if (event == set->events->len)
        g_array_append_vals(set->events, &(RlSampledEvent){.unit = unit, .parts = 1}, 1);
    return event;
}

void rl_sample_set_add_thread(RlSampleSet *set, char *name)
{
    g_ptr_array_add(set->threads, name);
}

static void refuse_total(RlBuilder *builder, const RlSampledEvent *event)
{
    rl_builder_refuse(builder, _("events or counts in one profile"),
                      (guint64)(MAX_TOTAL / event->parts));
}

void rl_sample_set_divide(RlSampleSet *set, RlBuilder *builder, guint32 event, gint64 parts)
{
    RlSampledEvent *samples = rl_sampled_event(set, event);
    samples->parts = parts;
    if (samples->total > MAX_TOTAL / parts) {
        refuse_total(builder, samples);
        return;
    }
    samples->total *= parts;
    for (gsize i = 0; i < samples->samples.length; i++)
        RL_ITEMS(&samples->samples, RlStackSample)[i].period *= parts;
}

void rl_sample_set_add(RlSampleSet *set, RlBuilder *builder, guint32 event, RlStackSample sample)
{
    RlSampledEvent *samples = rl_sampled_event(set, event);
    samples->untimed |= sample.ns == RL_UNTIMED;
    samples->total = rl_add_time(samples->total, sample.period);
    if (samples->total > MAX_TOTAL)
        refuse_total(builder, samples);
    if (++set->n_samples > RL_MAX_SAMPLES)
        rl_builder_refuse(builder, _("samples"), RL_MAX_SAMPLES);
    if (!rl_builder_error(builder))
        rl_builder_need(builder, rl_array_append(&samples->samples, &sample, sizeof sample));
}
