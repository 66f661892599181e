/* Reads function_graph text, from tracefs or from trace-cmd report.
 *
 * A time column that disagrees with the durations is ignored. Without one, each task's calls lie
 * end to end. atrace markers go to a further track, and other comments and events are instants. */
#include "graph.h"

#define MAX_COMMENT_BYTES 1024U
/* So many lines in a row settle which columns a file has. */
#define AGREEING_LINES 3U

static gboolean is_call(const RlGraphLine *line)
{
    return line->kind <= RL_GRAPH_EXIT;
}

/* Whether the line shows that this is a function graph. One with no columns could be C source. */
static gboolean is_telling(const RlGraphLine *line)
{
    return line->columns & RL_GRAPH_DURATION
               ? line->duration > 0 || line->columns != RL_GRAPH_DURATION
               : line->columns != 0 && line->kind == RL_GRAPH_ENTRY;
}

static gboolean parse_line(RlSlice text, guint columns, RlGraphLine *line)
{
    return columns & RL_GRAPH_REPORT ? rl_graph_parse_report(text, line)
                                     : rl_graph_parse_line(text, line);
}

/* `columns` are the file's, or NULL while they are sought. */
static gboolean fits(RlSlice text, gconstpointer columns)
{
    RlGraphLine line;
    if (!columns)
        return rl_ftrace_is_header(text) || rl_graph_parse_report(text, &line) ||
               (rl_graph_parse_line(text, &line) && line.columns);
    return parse_line(text, *(const guint *)columns, &line) &&
           (line.columns == *(const guint *)columns || line.kind >= RL_GRAPH_SWITCH);
}

/* "trace-cmd report -R" gives addresses where the names belong. */
static gboolean is_raw(RlSlice text)
{
    return rl_slice_skip_past(&text, "funcgraph_entry:") && rl_slice_skip_past(&text, " func=") &&
           !memchr(text.at, '(', text.length);
}

/* Whether the head of the input is a function graph, and its columns. The first line of an excerpt
 * may have lost some. */
static gboolean find_columns(const RlInput *input, guint *columns)
{
    g_auto(RlLines) head = {0};
    rl_lines_peek(&head, input, fits, NULL);
    rl_lines_unwrap(&head);
    gboolean found = FALSE;
    guint agreeing = 0;
    *columns = 0;
    for (RlSlice text; rl_lines_next(&head, &text);) {
        RlGraphLine line;
        found |= rl_slice_is(rl_slice_trim(text), "# tracer: function_graph") || is_raw(text);
        if (!((rl_graph_parse_line(text, &line) && is_call(&line)) ||
              (rl_graph_parse_report(text, &line) && is_call(&line))) ||
            (*columns && !line.columns))
            continue;
        found |= is_telling(&line);
        agreeing = line.columns == *columns ? agreeing + 1 : 1;
        *columns = line.columns;
        if (found && line.columns && agreeing >= AGREEING_LINES)
            break;
    }
    return found;
}

static gboolean recognise(const RlInput *input)
{
    guint columns;
    return !rl_ftrace_is_page(input) && find_columns(input, &columns);
}

static void append_member(GString *json, const char *key, RlSlice value)
{
    if (value.length == 0)
        return;
    g_autofree char *text = rl_text_safe(value.at, MIN(value.length, MAX_COMMENT_BYTES));
    g_string_append_printf(json, "%c\"%s\":", json->len ? ',' : '{', key);
    rl_text_append_json(json, text);
}

static guint32 add_args(RlGraph *graph, const RlGraphLine *line)
{
    if (line->args.length + line->caller.length + line->result.length == 0)
        return RL_NONE;
    GString *json = g_string_truncate(graph->json, 0);
    append_member(json, "args", line->args);
    append_member(json, "caller", line->caller);
    append_member(json, "ret", line->result);
    g_string_append_c(json, '}');
    return rl_events_keep_args(&graph->events, json->str, json->len);
}

static guint32 add_comment(RlGraph *graph, RlSlice text)
{
    RlSlice payload = text;
    if (rl_slice_skip(&payload, "sched_switch:"))
        rl_markers_name_from_switch(graph->markers, payload);
    rl_slice_skip(&text, "tracing_mark_write: ");
    const guint32 number =
        rl_names_add(&graph->comments, text.at, MIN(text.length, MAX_COMMENT_BYTES));
    rl_builder_need(graph->events.builder, number != RL_NONE);
    return number;
}

static void add_line(RlGraph *graph, const RlGraphLine *line, guint32 order)
{
    RlGraphStep step = {.ns = line->ns,
                        .duration = line->duration,
                        .name = RL_NONE,
                        .args = add_args(graph, line),
                        .order = order,
                        .indent = line->indent,
                        .cut_ns = line->cut_ns,
                        .kind = (guint8)line->kind};
    if (line->kind == RL_GRAPH_COMMENT)
        step.name = add_comment(graph, line->name);
    else if (line->name.length > 0)
        step.name = rl_builder_function(graph->events.builder, line->name.at, line->name.length);
    if (is_call(line) && !graph->seen_cpus[line->cpu]) {
        graph->seen_cpus[line->cpu] = step.first_on_cpu = TRUE;
        graph->all_cpus_from = order;
    }
    rl_markers_note_event(graph->markers, line->cpu, line->ns, order);
    rl_graph_add_step(graph, line, &step);
}

/* Headers and rules are none of the trace. A "#" also marks a long call. */
static gboolean is_damaged(RlSlice text)
{
    const RlSlice start = rl_slice_trim(text);
    if (start.length == 0 || (*start.at == '#' && !rl_find_text(text.at, text.length, " us ")))
        return FALSE;
    return (g_ascii_isdigit(*start.at) && !rl_is_message(text)) || *start.at == '}' ||
           rl_find_text(text.at, text.length, "|  ") || rl_find_text(text.at, text.length, "();") ||
           rl_find_text(text.at, text.length, "() {") ||
           rl_find_text(text.at, text.length, "funcgraph_");
}

static RlSkip read_other_line(RlGraph *graph, RlSlice text, guint32 order)
{
    if (is_raw(text))
        rl_builder_fail(
            graph->events.builder,
            g_error_new_literal(
                RL_ERROR, RL_ERROR_UNREADABLE,
                _("This function graph is printed as raw fields, which name no functions. Run “trace-cmd report” again without -R or -N.")));
    if (rl_ftrace_is_header(text))
        return RL_SKIP_HEADER;
    return !rl_markers_read_loss(graph->markers, text, order) && is_damaged(text)
               ? RL_SKIP_DAMAGED
               : RL_SKIP_HARMLESS;
}

static void read_line(RlGraph *graph, RlLines *lines, RlSlice text)
{
    const guint32 order = rl_ftrace_order(lines);
    RlGraphLine line;
    if (!parse_line(text, graph->columns, &line))
        rl_lines_skip(lines, text, read_other_line(graph, text, order));
    else if (line.kind < RL_GRAPH_SWITCH && line.columns != graph->columns)
        rl_lines_skip(lines, text, RL_SKIP_DAMAGED);
    else if (line.kind == RL_GRAPH_ARROW || !rl_lines_use(lines))
        return;
    else if (line.kind == RL_GRAPH_SWITCH)
        rl_graph_switch(graph, &line);
    else
        add_line(graph, &line, order);
}

/* With trace_clock set to count cycles or events, the kernel prints the count as if it were time.
 */
static gboolean is_timed(const RlGraph *graph)
{
    return graph->columns & RL_GRAPH_TIME && graph->columns & RL_GRAPH_DURATION &&
           graph->n_off_time <= 2 + 4 * graph->n_on_time;
}

/* A marker is written inside a system call, so its spans cannot nest with the kernel's calls. They
 * go to a lane of their own, under the name of the track. */
static void place_comments(RlGraph *graph, RlGraphTask *task)
{
    g_autofree char *key = g_strdup_printf("%u", task->actual);
    const gboolean timed = is_timed(graph);
    for (gsize i = 0; i < task->comments.length && !rl_builder_error(graph->events.builder); i++) {
        const RlGraphStep *step = &RL_ITEMS(&task->comments, RlGraphStep)[i];
        RlSlice text = RL_SLICE(rl_names_get(&graph->comments, step->name));
        if (!timed) {
            const RlSlice kind = rl_ftrace_is_marker(text) ? RL_SLICE("tracing_mark_write")
                                                           : rl_slice_take(&text, ':');
            rl_events_skip(&graph->events, step->order, kind.at, kind.length);
        } else if (rl_ftrace_is_marker(text)) {
            graph->first_marker = MIN(graph->first_marker, step->order);
            rl_markers_add_text(graph->markers, RL_SLICE(key), step->ns, text, step->order);
        } else {
            rl_graph_add_instant(graph, task, step->ns, step->name);
        }
    }
    const guint32 number = rl_names_find(&graph->events.lane_keys, key);
    if (number < graph->events.lanes->len) {
        RlLane *lane = graph->events.lanes->pdata[number];
        g_free(lane->name);
        lane->name = g_strconcat(task->name, " markers", NULL);
    }
}

static void build_tracks(RlGraph *graph, gboolean with_calls)
{
    RlBuilder *builder = graph->events.builder;
    for (guint i = 0; i < graph->active->len && !rl_builder_error(builder); i++) {
        RlGraphTask *task = graph->active->pdata[i];
        if (task->has_calls != with_calls || task->calls.length + task->instants.length == 0)
            continue;
        rl_builder_begin_track(builder, task->name, FALSE);
        rl_graph_place(graph, task, is_timed(graph));
        rl_array_sort(&task->instants, sizeof(RlInstant), rl_compare_times);
        rl_builder_take_instants(builder, &task->instants);
    }
}

/* No line says that a `trace` file has wrapped, but its CPUs begin at different times and inside
 * calls, or exits go missing. Until all have begun, a thread's markers may pair up wrongly. */
static void infer_loss(RlGraph *graph)
{
    RlEvents *events = &graph->events;
    const gboolean noticed = rl_builder_notice(events->builder, RL_NOTICE_LOST_EVENTS)->count > 0;
    const guint32 until = noticed ? graph->all_cpus_from : graph->wrapped_until;
    if (events->losses.length > 0 || graph->n_entries == 0 || graph->first_marker > until)
        return;
    rl_events_add_loss(events, (RlLoss){0, until, 0});
    if (!noticed)
        rl_events_notice(events, RL_NOTICE_LOST_EVENTS, until);
}

static void build(RlGraph *graph)
{
    RlBuilder *builder = graph->events.builder;
    rl_graph_release_steps(graph);
    for (guint i = 0; i < graph->active->len && !rl_builder_error(builder); i++) {
        RlGraphTask *task = graph->active->pdata[i];
        rl_graph_name_task(graph, task);
        rl_graph_abandon(graph, task);
        place_comments(graph, task);
    }
    infer_loss(graph);
    if (!(graph->columns & RL_GRAPH_DURATION)) {
        rl_builder_notice(builder, RL_NOTICE_NO_DURATIONS)->count = graph->n_calls;
    } else if (!is_timed(graph)) {
        rl_builder_notice(builder, RL_NOTICE_NO_TIMESTAMPS)->count = graph->n_calls;
        rl_builder_facts(builder)->positions = RL_POSITIONS_ESTIMATED;
    }
    rl_markers_finish(g_steal_pointer(&graph->markers));
    build_tracks(graph, TRUE);
    rl_events_build(&graph->events);
    /* A sched_switch gives every task in the system an event. */
    build_tracks(graph, FALSE);
}

static void read_graph(const RlReading *reading)
{
    g_autofree RlGraph *graph = g_new0(RlGraph, 1);
    g_autoptr(GString) json = g_string_new(NULL);
    graph->json = json;
    graph->first_marker = RL_NONE;
    find_columns(reading->input, &graph->columns);
    rl_events_init(&graph->events, reading, RL_AT_LINE);
    graph->markers = rl_markers_new(&graph->events);
    rl_graph_init_tasks(graph);
    g_auto(RlLines) lines = {0};
    rl_lines_open(&lines, reading->input, fits, &graph->columns);
    rl_lines_unwrap(&lines);
    for (RlSlice text; !rl_builder_error(reading->builder) && rl_lines_next(&lines, &text);)
        read_line(graph, &lines, text);
    rl_lines_report(&lines, reading->builder, RL_NOTICE_BROKEN_LINE);
    build(graph);
    rl_graph_clear_tasks(graph);
    rl_names_clear(&graph->comments);
    rl_events_clear(&graph->events);
}

const RlFormat rl_format_function_graph = {"function-graph", recognise, read_graph, FALSE};
