/* Which task a line belongs to. Without a task column only the switches tell, and a CPU's first
 * switch names the task of all its lines before. That task may have moved to another CPU by then,
 * so steps are held until every CPU's task is known. */
#include "graph.h"

#define RELEASED_STEPS (1U << 16)

static void free_task(gpointer data)
{
    RlGraphTask *task = data;
    rl_array_clear(&task->open);
    rl_array_clear(&task->calls);
    rl_array_clear(&task->comments);
    rl_array_clear(&task->instants);
    g_free(task->name);
    g_free(task);
}

void rl_graph_init_tasks(RlGraph *graph)
{
    graph->tasks = g_ptr_array_new_with_free_func(free_task);
    graph->active = g_ptr_array_new();
    for (guint cpu = 0; cpu < RL_MAX_CPUS; cpu++)
        graph->running[cpu] = RL_NONE;
    graph->switch_cpu = RL_NONE;
}

void rl_graph_clear_tasks(RlGraph *graph)
{
    g_ptr_array_unref(graph->active);
    g_ptr_array_unref(graph->tasks);
    rl_map_clear(&graph->task_numbers);
    rl_array_clear(&graph->waiting);
}

static RlGraphTask *task_at(const RlGraph *graph, guint32 number)
{
    return graph->tasks->pdata[number];
}

static guint32 find_task(RlGraph *graph, const RlGraphThread *thread, guint32 cpu)
{
    /* Each CPU has an idle task of its own, and all have the id 0. */
    if ((thread->tid != 0 && thread->tid != RL_NONE) || !(graph->columns & RL_GRAPH_CPU))
        cpu = RL_NONE;
    const guint64 key = (guint64)cpu << 32 | thread->tid;
    guint32 number = rl_map_get(&graph->task_numbers, key);
    if (number == RL_NONE) {
        number = graph->tasks->len;
        const RlGraphTask task = {.tid = thread->tid, .cpu = cpu, .actual = number};
        g_ptr_array_add(graph->tasks, g_memdup2(&task, sizeof task));
        rl_builder_need(graph->events.builder, rl_map_set(&graph->task_numbers, key, number));
        if (number >= RL_MAX_TRACKS)
            rl_builder_refuse(graph->events.builder, _("tracks"), RL_MAX_TRACKS);
    }
    RlGraphTask *task = task_at(graph, number);
    if (!task->name && thread->name.length > 0 && !rl_slice_is(thread->name, "<...>"))
        task->name = g_strchomp(g_strndup(thread->name.at, thread->name.length));
    return number;
}

static void pair_step(RlGraph *graph, const RlGraphStep *step)
{
    RlGraphTask *task = task_at(graph, task_at(graph, step->task)->actual);
    if (!task->active)
        g_ptr_array_add(graph->active, task);
    task->active = TRUE;
    rl_graph_pair(graph, task, step);
}

void rl_graph_release_steps(RlGraph *graph)
{
    RlBuilder *builder = graph->events.builder;
    for (gsize i = 0; i < graph->waiting.length && !rl_builder_error(builder); i++) {
        if (i % RELEASED_STEPS == RELEASED_STEPS - 1) {
            rl_array_release(&graph->waiting, i * sizeof(RlGraphStep));
            rl_builder_check(builder, graph->events.progress);
        }
        pair_step(graph, &RL_ITEMS(&graph->waiting, RlGraphStep)[i]);
    }
    rl_array_clear(&graph->waiting);
}

void rl_graph_switch(RlGraph *graph, const RlGraphLine *line)
{
    if (graph->columns & RL_GRAPH_TASK)
        return;
    const gboolean has_cpu = (graph->columns & RL_GRAPH_CPU) != 0;
    if (!has_cpu && graph->switch_cpu != RL_NONE && graph->switch_cpu != line->cpu)
        rl_builder_fail(
            graph->events.builder,
            g_error_new_literal(
                RL_ERROR, RL_ERROR_UNREADABLE,
                _("This function graph mixes several CPUs but has neither a CPU nor a task column, so its calls cannot be told apart. Turn on funcgraph-proc and save the trace again.")));
    graph->switch_cpu = line->cpu;
    guint32 *running = &graph->running[has_cpu ? line->cpu : 0];
    if (*running != RL_NONE && task_at(graph, *running)->tid == RL_NONE) {
        const guint32 actual = find_task(graph, &line->thread, line->cpu);
        task_at(graph, *running)->actual = actual;
        if (--graph->n_unknown == 0)
            rl_graph_release_steps(graph);
    }
    *running = find_task(graph, &line->next, line->cpu);
}

void rl_graph_add_step(RlGraph *graph, const RlGraphLine *line, RlGraphStep *step)
{
    guint32 *running = &graph->running[line->cpu];
    if (graph->columns & RL_GRAPH_TASK) {
        *running = find_task(graph, &line->thread, line->cpu);
    } else if (*running == RL_NONE) {
        *running = find_task(graph, &(RlGraphThread){.tid = RL_NONE}, line->cpu);
        graph->n_unknown++;
    }
    step->task = *running;
    if (graph->n_unknown == 0)
        pair_step(graph, step);
    else
        rl_builder_need(graph->events.builder,
                        rl_array_append(&graph->waiting, step, sizeof *step));
}

static char *track_name(const RlGraph *graph, const RlGraphTask *task)
{
    if (task->tid == RL_NONE)
        return task->cpu == RL_NONE ? g_strdup("task")
                                    : g_strdup_printf("task on CPU %u", task->cpu);
    if (task->cpu != RL_NONE)
        return g_strdup_printf("<idle> (CPU %u)", task->cpu);
    g_autofree char *tid = g_strdup_printf("%u", task->tid);
    /* The task column cuts a name short, but a sched_switch event has all of it. */
    const char *name = rl_markers_thread_name(graph->markers, tid);
    if (task->name && !(name && g_str_has_prefix(name, task->name)))
        name = task->name;
    return rl_ftrace_track_name(name, tid);
}

void rl_graph_name_task(const RlGraph *graph, RlGraphTask *task)
{
    char *name = track_name(graph, task);
    g_free(task->name);
    task->name = name;
}
