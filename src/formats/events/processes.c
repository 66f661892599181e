/* Finds the lane of a process, a thread or an async span, and names it. */
#include "events.h"

RlLane *rl_events_process_lane(RlEvents *events, RlLaneKind kind, const char *pid, const char *name)
{
    GString *key = g_string_truncate(events->key, 0);
    g_string_append_c(key, (char)kind);
    g_string_append(g_string_append(g_string_append(key, pid), " / "), name);
    RlLane *lane = rl_events_lane(events, key->str, key->len);
    if (lane && !lane->name) {
        lane->name = g_strdup(name);
        lane->async = kind == RL_LANE_ASYNC;
        lane->pid = g_strdup(pid);
    }
    return lane;
}

RlLane *rl_events_instants_lane(RlEvents *events, const char *pid)
{
    return rl_events_process_lane(events, RL_LANE_INSTANTS, pid, "instants");
}

RlLane *rl_events_async_lane(RlEvents *events, const char *pid, const char *label)
{
    g_autofree char *name = g_strconcat("async ", label, NULL);
    return rl_events_process_lane(events, RL_LANE_ASYNC, pid, g_strchomp(name));
}

void rl_lane_name_thread(RlLane *lane, const char *name)
{
    g_free(lane->thread_name);
    lane->thread_name = g_strdup(name);
}

void rl_events_name_process(RlEvents *events, const char *pid, const char *name)
{
    if (g_hash_table_size(events->process_names) < RL_MAX_TRACKS)
        g_hash_table_insert(events->process_names, g_strdup(pid), g_strdup(name));
}

/* uftrace writes "[id] name". NULL if the name is not so. */
static const char *after_id(const char *name, const char *id)
{
    g_autofree char *prefix = g_strdup_printf("[%s] ", id);
    return name && g_str_has_prefix(name, prefix) ? name + strlen(prefix) : NULL;
}

static const char *without_id(const char *name, const char *id)
{
    const char *rest = after_id(name, id);
    return rest ? rest : name;
}

/* As in "Worker/14254" and "worker (7)". */
static gboolean ends_with_id(const char *name, const char *id)
{
    g_autofree char *slashed = g_strconcat("/", id, NULL);
    g_autofree char *bracketed = g_strconcat(" (", id, ")", NULL);
    return g_str_has_suffix(name, slashed) || g_str_has_suffix(name, bracketed);
}

/* "process pid: thread (tid)", with as much of it as the trace gives and tells tracks apart, and
 * nothing twice. */
static void name_lane(RlEvents *events, RlLane *lane, gboolean several_processes)
{
    const char *pid = lane->pid, *tid = lane->name;
    const char *process = without_id(g_hash_table_lookup(events->process_names, pid), pid);
    const char *thread = without_id(lane->thread_name, tid);
    /* uftrace names each thread as if it were a process. */
    if (!thread)
        thread = after_id(g_hash_table_lookup(events->process_names, tid), tid);
    const gboolean is_main = !lane->async && g_str_equal(pid, tid);
    GString *name = g_string_new(NULL);
    if (several_processes && *pid) {
        g_string_append(name, process && g_strcmp0(process, thread) != 0 ? process : "");
        if (!is_main)
            g_string_append_printf(name, "%s%s", name->len > 0 ? " " : "", pid);
        g_string_append(name, name->len > 0 ? ": " : "");
    }
    if (thread && !ends_with_id(thread, tid))
        g_string_append_printf(name, "%s (%s)", thread, tid);
    else if (thread || lane->async || g_str_equal(tid, "instants"))
        g_string_append(name, thread ? thread : tid);
    else
        g_string_append_printf(name, "thread %s", tid);
    rl_events_count_name(events, name->len);
    g_free(lane->name);
    lane->name = g_strchomp(g_string_free(name, FALSE));
}

void rl_name_lanes(RlEvents *events)
{
    const GPtrArray *lanes = events->lanes;
    gboolean several_processes = FALSE;
    const char *first = NULL;
    for (guint i = 0; i < lanes->len; i++) {
        const RlLane *lane = lanes->pdata[i];
        const char *pid = lane->pid;
        /* One that is only named gets no track. */
        if (!lane->async && lane->edges.length + lane->spans.length + lane->instants.length == 0)
            continue;
        /* A GPU's queue, say, is in no process. */
        if (pid && !*pid && (lane->async || g_str_equal(lane->name, "instants")))
            continue;
        first = first ? first : pid;
        several_processes |= pid && !g_str_equal(pid, first);
    }
    for (guint i = 0; i < lanes->len && !rl_builder_error(events->builder); i++)
        if (((RlLane *)lanes->pdata[i])->pid)
            name_lane(events, lanes->pdata[i], several_processes);
}
