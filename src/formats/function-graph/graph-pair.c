/* Pairs one task's entries and exits, and finds each call's callees. Loss is often silent, and
 * an interrupt can be printed a level off, so a call takes only callees that fit in its
 * duration.
 *
 * An exit whose entry is lost is still a call, so a trace made with tracing_thresh opens too.
 * Where events were dropped, an unnamed exit can be taken for that of an earlier call at its
 * depth. */
#include "graph.h"

/* How many calls may be revisited for each that is read, to put an unfinished one before them. */
#define MOVES_PER_CALL 256
/* Shorter calls say little of the clock, since an event is stamped some time after its cause. */
#define TELLING_NS (20 * RL_US)
/* After the duration column. */
#define OUTERMOST_INDENT 2

typedef struct {
    gint64 ns;
    guint32 name, args;
    guint32 first; /* the calls from here on ended after its entry */
    guint32 end;   /* from here on they came at its own depth; or RL_NONE */
    guint16 indent;
} Open;

static Open *innermost(const RlGraphTask *task)
{
    return task->open.length ? &RL_ITEMS(&task->open, Open)[task->open.length - 1] : NULL;
}

/* The first call that is not inside a call already open. */
static guint32 floor_of(const RlGraphTask *task)
{
    const Open *open = innermost(task);
    return !open ? 0 : open->end != RL_NONE ? open->end : open->first;
}

static const RlGraphCall *call_before(const RlGraphTask *task, guint32 index)
{
    return &RL_ITEMS(&task->calls, RlGraphCall)[index - 1];
}

/* Whether the times, if there are any, let `call` reach past `ns`. */
static gboolean ends_after(const RlGraph *graph, const RlGraphCall *call, gint64 ns)
{
    return !(graph->columns & RL_GRAPH_TIME) || call->start + call->duration + RL_US > ns;
}

/* A run of outermost calls, which grows backwards. */
typedef struct {
    guint32 first, end;
    gint64 total, room;
} Callees;

static inline gboolean take_callee(Callees *callees, const RlGraphCall *call)
{
    if (call->duration > callees->room - callees->total)
        return FALSE;
    callees->total += call->duration;
    callees->first -= call->descendants + 1;
    return TRUE;
}

static inline Callees callees_between(const RlGraphTask *task, guint32 first, guint32 end,
                                      gint64 room)
{
    Callees callees = {end, end, 0, room};
    while (callees.first > first && take_callee(&callees, call_before(task, callees.first))) {
    }
    return callees;
}

/* Takes the deeper calls just before: all the callees of a call whose entry is lost, or an
 * interrupt that came after a call's clock had started but before its entry was written. */
static inline void take_deeper(const RlGraph *graph, const RlGraphTask *task,
                               const RlGraphStep *step, gboolean has_entry, Callees *callees)
{
    for (const guint32 floor = floor_of(task); callees->first > floor;) {
        const RlGraphCall *call = call_before(task, callees->first);
        if (call->indent <= step->indent || (has_entry && !call->has_entry) ||
            !ends_after(graph, call, step->ns - step->duration) || !take_callee(callees, call))
            return;
    }
}

__attribute__((always_inline)) static inline void
insert_call(RlGraph *graph, RlGraphTask *task, RlGraphCall call, const Callees *callees)
{
    RlBuilder *builder = graph->events.builder;
    const gsize later = task->calls.length - callees->end;
    if (task->calls.length >= RL_MAX_CALLS)
        rl_builder_refuse(builder, _("calls"), RL_MAX_CALLS);
    if (!rl_builder_need(builder, rl_array_extend(&task->calls, 1, sizeof call) != NULL))
        return;
    RlGraphCall *slot = &RL_ITEMS(&task->calls, RlGraphCall)[callees->end];
    if (later > 0)
        memmove(slot + 1, slot, later * sizeof call);
    *slot = call;
    slot->descendants = callees->end - callees->first;
    slot->duration = MAX(call.duration, callees->total);
    graph->n_calls += !call.comment;
    graph->spare_moves += MOVES_PER_CALL;
}

/* Whether the calls from `index` on may be revisited. That keeps a hostile file quick. */
static gboolean may_revisit(RlGraph *graph, const RlGraphTask *task, guint32 index)
{
    if (index == RL_NONE || (gint64)(task->calls.length - index) > graph->spare_moves)
        return FALSE;
    graph->spare_moves -= (gint64)(task->calls.length - index);
    return TRUE;
}

/* Ends the innermost call, whose exit never came, with its last callee before `end`. */
static void drop(RlGraph *graph, RlGraphTask *task, guint32 end)
{
    const Open open = *innermost(task);
    task->open.length--;
    end = MIN(end, open.end);
    if (!may_revisit(graph, task, end))
        end = (guint32)task->calls.length;
    const Callees callees = callees_between(task, open.first, end, RL_MAX_TICK);
    RlGraphCall call = {.start = open.ns,
                        .name = open.name,
                        .args = open.args,
                        .indent = open.indent,
                        .unfinished = TRUE};
    if (callees.first < end && graph->columns & RL_GRAPH_TIME) {
        const RlGraphCall *last = call_before(task, end);
        call.duration = CLAMP(last->start + last->duration - call.start, 0, RL_MAX_TICK);
        call.duration = MIN(call.duration, RL_MAX_TICK - call.start);
    }
    insert_call(graph, task, call, &callees);
}

static void drop_lost(RlGraph *graph, RlGraphTask *task, guint32 end, guint32 order)
{
    /* One place is enough to show that events are missing, where no line says so. */
    if (rl_builder_notice(graph->events.builder, RL_NOTICE_LOST_EVENTS)->count == 0)
        rl_events_notice(&graph->events, RL_NOTICE_LOST_EVENTS, order);
    drop(graph, task, end);
}

void rl_graph_abandon(RlGraph *graph, RlGraphTask *task)
{
    while (task->open.length > 0 && !rl_builder_error(graph->events.builder))
        drop(graph, task, RL_NONE);
}

/* An open call at the same depth may yet end: an interrupt can come just before its exit. */
static void enter(RlGraph *graph, RlGraphTask *task, const RlGraphStep *step)
{
    Open *open;
    while ((open = innermost(task)) && open->indent > step->indent)
        drop_lost(graph, task, RL_NONE, step->order);
    if (open && open->indent == step->indent && open->end == RL_NONE)
        open->end = (guint32)task->calls.length;
    if (task->open.length >= RL_MAX_RANKS)
        rl_builder_refuse(graph->events.builder, _("ranks"), RL_MAX_RANKS);
    rl_builder_need(graph->events.builder,
                    RL_APPEND(&task->open, Open, step->ns, step->name, step->args,
                              (guint32)task->calls.length, RL_NONE, step->indent));
    graph->n_entries++;
}

static guint32 join_args(RlGraph *graph, guint32 first, guint32 second)
{
    if (first == RL_NONE || second == RL_NONE)
        return MIN(first, second);
    const RlRawArgs *args = &rl_builder_facts(graph->events.builder)->args;
    const char *members = rl_raw_args_get(args, first), *more = rl_raw_args_get(args, second);
    if (g_str_equal(members, more))
        return first;
    g_autofree char *both = g_strdup_printf("%.*s,%s", (int)strlen(members) - 1, members, more + 1);
    return rl_events_keep_args(&graph->events, both, strlen(both));
}

static void close_call(RlGraph *graph, RlGraphTask *task, const RlGraphStep *exit)
{
    const Open *open = innermost(task);
    task->open.length--;
    const gint64 room = exit->duration + exit->cut_ns;
    Callees callees = callees_between(task, open->first, (guint32)task->calls.length, room);
    /* An interrupt at its own depth may have come after its clock had stopped. */
    if (callees.first > open->first && may_revisit(graph, task, open->end))
        callees = callees_between(task, open->first, open->end, room);
    const guint32 own = callees.first;
    if (own == open->first)
        take_deeper(graph, task, exit, TRUE, &callees);
    gint64 start = open->ns;
    if (callees.first < own)
        start = MIN(start, call_before(task, callees.first + 1)->start);
    insert_call(graph, task,
                (RlGraphCall){.start = start,
                              .duration = exit->duration,
                              .name = open->name,
                              .args = join_args(graph, open->args, exit->args),
                              .indent = exit->indent,
                              .has_entry = TRUE},
                &callees);
}

/* The call is still a call, with a true duration. Calls open at its depth or below it are not its
 * callers: they ended before it began. */
static void add_lost_entry(RlGraph *graph, RlGraphTask *task, const RlGraphStep *exit)
{
    const gint64 start = exit->ns - exit->duration;
    for (const Open *open; (open = innermost(task)) && open->indent >= exit->indent;) {
        guint32 end = (guint32)task->calls.length;
        const gboolean before = graph->columns & RL_GRAPH_TIME && open->ns < start &&
                                may_revisit(graph, task, open->first);
        while (before && end > open->first && ends_after(graph, call_before(task, end), start))
            end -= call_before(task, end)->descendants + 1;
        drop_lost(graph, task, end, exit->order);
    }
    const guint32 end = (guint32)task->calls.length;
    Callees callees = {end, end, 0, exit->duration + exit->cut_ns};
    take_deeper(graph, task, exit, FALSE, &callees);
    const guint32 name =
        exit->name != RL_NONE
            ? exit->name
            : rl_builder_function(graph->events.builder, RL_UNNAMED, strlen(RL_UNNAMED));
    insert_call(graph, task,
                (RlGraphCall){.start = start,
                              .duration = exit->duration,
                              .name = name,
                              .args = exit->args,
                              .indent = exit->indent},
                &callees);
    const gboolean began_inside = !task->has_calls || exit->indent < task->outermost;
    rl_events_notice(&graph->events, began_inside ? RL_NOTICE_BEGAN_INSIDE : RL_NOTICE_LOST_ENTRY,
                     exit->order);
}

/* The open call that `exit` ends, or NULL. */
static const Open *find_entry(const RlGraphTask *task, const RlGraphStep *exit)
{
    gsize depth = task->open.length;
    const Open *open = task->open.data;
    while (depth > 0 && open[depth - 1].indent > exit->indent)
        depth--;
    if (depth == 0 || open[depth - 1].indent != exit->indent)
        return NULL;
    open += depth - 1;
    return exit->name == RL_NONE || exit->name == open->name ? open : NULL;
}

static void check_clock(RlGraph *graph, const Open *entry, const RlGraphStep *exit)
{
    if (exit->duration < TELLING_NS)
        return;
    if (ABS(exit->ns - entry->ns - exit->duration) < exit->duration / 4)
        graph->n_on_time++;
    else
        graph->n_off_time++;
}

static void leave(RlGraph *graph, RlGraphTask *task, const RlGraphStep *exit)
{
    const Open *open = find_entry(task, exit);
    while (open && innermost(task) != open)
        drop_lost(graph, task, RL_NONE, exit->order);
    if (exit->duration == RL_GRAPH_BAD_DURATION) {
        rl_events_notice(&graph->events, RL_NOTICE_BAD_EVENT, exit->order);
        if (open)
            drop(graph, task, RL_NONE);
    } else if (!open) {
        add_lost_entry(graph, task, exit);
    } else {
        if (exit->kind == RL_GRAPH_EXIT)
            check_clock(graph, open, exit);
        close_call(graph, task, exit);
    }
}

/* A comment's own indentation can be another task's. */
static void add_comment(RlGraph *graph, RlGraphTask *task, const RlGraphStep *step)
{
    const guint32 end = (guint32)task->calls.length;
    if (graph->columns & RL_GRAPH_TIME)
        rl_builder_need(graph->events.builder,
                        rl_array_append(&task->comments, step, sizeof *step));
    else
        insert_call(graph, task,
                    (RlGraphCall){.name = step->name, .indent = task->indent, .comment = TRUE},
                    &(Callees){end, end, 0, 0});
}

void rl_graph_pair(RlGraph *graph, RlGraphTask *task, const RlGraphStep *step)
{
    if (step->kind == RL_GRAPH_COMMENT) {
        add_comment(graph, task, step);
        return;
    }
    if (step->first_on_cpu && task->open.length == 0 &&
        (step->kind == RL_GRAPH_EXIT || step->indent > OUTERMOST_INDENT))
        graph->wrapped_until = step->order;
    if (step->kind != RL_GRAPH_EXIT)
        enter(graph, task, step);
    if (step->kind != RL_GRAPH_ENTRY)
        leave(graph, task, step);
    task->outermost = task->has_calls ? MIN(task->outermost, step->indent) : step->indent;
    task->has_calls = TRUE;
    task->indent = (guint16)(step->indent + (step->kind == RL_GRAPH_ENTRY ? 2 : 0));
}
