/* Finds the lane of a process, a thread or an async span, and names it. */
#include "processes.h"

void rl_processes_init(RlProcesses *processes, RlEvents *events)
{
    *processes = (RlProcesses){
        .events = events,
        .key = g_string_new(NULL),
        .thread_names = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .process_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .pids = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
}

RlLane *rl_processes_lane(RlProcesses *processes, RlLaneKind kind, const char *pid,
                          const char *name)
{
    GString *key = g_string_truncate(processes->key, 0);
    g_string_append_c(key, (char)kind);
    g_string_append(g_string_append(g_string_append(key, pid), " / "), name);
    RlLane *lane = rl_events_lane(processes->events, key->str, key->len);
    if (lane && !lane->name) {
        lane->name = g_strdup(name);
        lane->async = kind == RL_LANE_ASYNC;
        g_hash_table_insert(processes->pids, lane, g_strdup(pid));
    }
    return lane;
}

RlLane *rl_processes_instants(RlProcesses *processes, const char *pid)
{
    return rl_processes_lane(processes, RL_LANE_INSTANTS, pid, "instants");
}

RlLane *rl_processes_async(RlProcesses *processes, const char *pid, const char *label)
{
    g_autofree char *name = g_strconcat("async ", label, NULL);
    return rl_processes_lane(processes, RL_LANE_ASYNC, pid, g_strchomp(name));
}

void rl_processes_name_thread(RlProcesses *processes, RlLane *lane, const char *name)
{
    g_hash_table_insert(processes->thread_names, lane, g_strdup(name));
}

void rl_processes_name_process(RlProcesses *processes, const char *pid, const char *name)
{
    if (g_hash_table_size(processes->process_names) < RL_MAX_TRACKS)
        g_hash_table_insert(processes->process_names, g_strdup(pid), g_strdup(name));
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
static void name_lane(const RlProcesses *processes, RlLane *lane, gboolean several_processes)
{
    const char *pid = g_hash_table_lookup(processes->pids, lane), *tid = lane->name;
    const char *process = without_id(g_hash_table_lookup(processes->process_names, pid), pid);
    const char *thread = without_id(g_hash_table_lookup(processes->thread_names, lane), tid);
    /* uftrace names each thread as if it were a process. */
    if (!thread)
        thread = after_id(g_hash_table_lookup(processes->process_names, tid), tid);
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
    g_free(lane->name);
    lane->name = g_strchomp(g_string_free(name, FALSE));
}

static void name_lanes(const RlProcesses *processes)
{
    const GPtrArray *lanes = processes->events->lanes;
    gboolean several_processes = FALSE;
    const char *first = NULL;
    for (guint i = 0; i < lanes->len; i++) {
        const RlLane *lane = lanes->pdata[i];
        const char *pid = g_hash_table_lookup(processes->pids, lane);
        /* One that is only named gets no track. */
        if (!lane->async && lane->edges.length + lane->spans.length + lane->instants.length == 0)
            continue;
        /* A GPU's queue, say, is in no process. */
        if (pid && !*pid && (lane->async || g_str_equal(lane->name, "instants")))
            continue;
        first = first ? first : pid;
        several_processes |= pid && !g_str_equal(pid, first);
    }
    for (guint i = 0; i < lanes->len; i++)
        if (g_hash_table_contains(processes->pids, lanes->pdata[i]))
            name_lane(processes, lanes->pdata[i], several_processes);
}

void rl_processes_finish(RlProcesses *processes)
{
    name_lanes(processes);
    g_string_free(processes->key, TRUE);
    g_hash_table_unref(processes->thread_names);
    g_hash_table_unref(processes->process_names);
    g_hash_table_unref(processes->pids);
}
