/* Splits a line of function_graph text. Any column may be missing, so each is told by its shape. */
#include "graph.h"

/* A name of 16 bytes, an id and their padding. */
#define TASK_COLUMNS 32U
#define MAX_ID_DIGITS 9U
#define LONGEST_CALL_NS (1000000 * RL_SECOND)

static inline void advance(RlSlice *text, gsize bytes)
{
    text->at += bytes;
    text->length -= bytes;
}

static inline void skip_spaces(RlSlice *text)
{
    while (rl_slice_skip(text, "    ")) {
    }
    while (rl_slice_skip(text, " ")) {
    }
}

/* Removes the padding and the bar that end a column. */
static inline gboolean skip_bar(RlSlice *text)
{
    skip_spaces(text);
    return rl_slice_skip(text, "|");
}

/* Removes a number such as "12" or "0.25". `decimals` counts the digits after its point. */
static inline RlSlice take_number(RlSlice *text, gsize *decimals)
{
    RlSlice number = rl_slice_take_digits(text);
    *decimals = number.length && rl_slice_skip(text, ".") ? rl_slice_take_digits(text).length : 0;
    number.length = (gsize)(text->at - number.at);
    return number;
}

static gboolean parse_id(RlSlice digits, guint32 *id)
{
    *id = 0;
    for (gsize i = 0; i < MIN(digits.length, MAX_ID_DIGITS); i++)
        *id = *id * 10 + (guint32)(digits.at[i] - '0');
    return digits.length > 0 && digits.length <= MAX_ID_DIGITS;
}

/* Seconds, or the microseconds of a latency tracer. Those look like a long duration, but the CPU,
 * the task or the flags follow. */
static gboolean take_time(RlSlice *text, RlGraphLine *line)
{
    gsize decimals;
    const RlSlice number = take_number(text, &decimals);
    if (number.length == 0 || (!decimals && !rl_slice_skip(text, " us")) || !skip_bar(text))
        return FALSE;
    return (decimals || memchr(text->at, '|', text->length)) &&
           rl_parse_decimal(number.at, number.length, decimals ? 9 : 3, &line->ns) &&
           line->ns < RL_MAX_TICK;
}

static gboolean take_cpu(RlSlice *text, RlGraphLine *line)
{
    guint32 cpu;
    if (!parse_id(rl_slice_take_digits(text), &cpu) || !rl_slice_skip(text, ")") ||
        cpu >= RL_MAX_CPUS)
        return FALSE;
    line->cpu = cpu;
    return TRUE;
}

/* Removes "name-id" and `end`, or if that is empty, all. The name may hold anything. */
static gboolean take_thread(RlSlice *text, const char *end, RlGraphThread *thread)
{
    const char *limit = text->at + MIN(text->length, TASK_COLUMNS);
    for (const char *dash = text->at; (dash = memchr(dash, '-', (gsize)(limit - dash))); dash++) {
        RlSlice rest = {dash + 1, text->length - (gsize)(dash + 1 - text->at)};
        guint32 tid;
        if (!parse_id(rl_slice_take_digits(&rest), &tid))
            continue;
        skip_spaces(&rest);
        if (*end ? rl_slice_skip(&rest, end) : rest.length == 0) {
            *thread = (RlGraphThread){{text->at, (gsize)(dash - text->at)}, tid};
            *text = rest;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean take_task(RlSlice *text, RlGraphLine *line)
{
    return text->length > 0 && *text->at != '|' && !rl_has_prefix(text->at, text->length, "/* ") &&
           take_thread(text, "|", &line->thread);
}

static gboolean take_flags(RlSlice *text, RlGraphLine *line)
{
    return rl_slice_take_any(text, RL_LATENCY_FLAGS).length >= 3 && skip_bar(text);
}

static gboolean take_duration(RlSlice *text, RlGraphLine *line)
{
    static const guint16 cut_ns[] = {999, 99, 9, 0};
    if (rl_slice_skip(text, "|")) {
        line->duration = RL_GRAPH_BAD_DURATION;
        return TRUE;
    }
    if (text->length > 0 && !g_ascii_isdigit(*text->at) && rl_slice_take_any(text, "+!#*@$").length)
        skip_spaces(text);
    gsize decimals;
    const RlSlice number = take_number(text, &decimals);
    if (number.length == 0 || !rl_slice_skip(text, " us") || !skip_bar(text))
        return FALSE;
    line->cut_ns = cut_ns[MIN(decimals, 3)];
    if (!rl_parse_decimal(number.at, number.length, 3, &line->duration) ||
        line->duration > LONGEST_CALL_NS)
        line->duration = RL_GRAPH_BAD_DURATION;
    return TRUE;
}

static inline void try_column(RlSlice *text, RlGraphLine *line, RlGraphColumns column,
                              gboolean (*take)(RlSlice *, RlGraphLine *))
{
    RlSlice rest = *text;
    skip_spaces(&rest);
    if (take(&rest, line)) {
        *text = rest;
        line->columns |= column;
    }
}

/* Removes and returns a symbol, with its module if it has one: "brd_submit_bio [brd]". */
static RlSlice take_symbol(RlSlice *text)
{
    gsize length = 0;
    while (length < text->length && (guint8)text->at[length] > ')')
        length++;
    RlSlice symbol = {text->at, length};
    advance(text, length);
    if (length > 0 && rl_slice_skip(text, " [")) {
        rl_slice_take(text, ']');
        symbol.length = (gsize)(text->at - symbol.at);
    }
    return symbol;
}

/* What may follow a call: a comment of "name <-caller ret=value", each part optional, and then
 * trace-cmd's depth. */
static gboolean parse_tail(RlSlice text, RlGraphLine *line)
{
    skip_spaces(&text);
    if (!rl_slice_skip(&text, "/* "))
        return text.length == 0 || *text.at == '(';
    const char *end = rl_find_text(text.at, text.length, "*/");
    if (!end)
        return FALSE;
    text.length = (gsize)(end - text.at);
    RlSlice rest = text;
    if (rl_slice_skip_past(&rest, "=")) {
        line->result = rl_slice_trim(rest);
        text.length -= rest.length + 1;
        rl_slice_take_last(&text, ' ');
    }
    if (rl_slice_skip(&text, "<-"))
        line->caller = rl_slice_trim(text);
    else if (line->kind == RL_GRAPH_EXIT)
        line->name = take_symbol(&text);
    return TRUE;
}

static gboolean parse_call(RlSlice text, RlGraphLine *line)
{
    line->name = take_symbol(&text);
    if (line->name.length == 0 || !rl_slice_skip(&text, "("))
        return FALSE;
    for (const char *args = text.at; rl_slice_skip_past(&text, ")");) {
        line->args = (RlSlice){args, (gsize)(text.at - 1 - args)};
        line->kind = rl_slice_skip(&text, ";") ? RL_GRAPH_WHOLE : RL_GRAPH_ENTRY;
        if (line->kind == RL_GRAPH_WHOLE || rl_slice_skip(&text, " {"))
            return parse_tail(text, line);
    }
    return FALSE;
}

static gboolean parse_body(RlSlice text, RlGraphLine *line)
{
    const gsize length = text.length;
    skip_spaces(&text);
    line->indent = (guint16)MIN(length - text.length, G_MAXUINT16 - 2);
    if (rl_slice_skip(&text, "}")) {
        line->kind = RL_GRAPH_EXIT;
        return parse_tail(text, line);
    }
    if (rl_slice_skip(&text, "/* ")) {
        line->kind = RL_GRAPH_COMMENT;
        if (text.length >= 2 && memcmp(text.at + text.length - 2, "*/", 2) == 0)
            text.length -= 2;
        line->name = rl_slice_trim(text);
        return TRUE;
    }
    if (rl_slice_skip(&text, "==========>") || rl_slice_skip(&text, "<==========")) {
        line->kind = RL_GRAPH_ARROW;
        return TRUE;
    }
    return parse_call(text, line);
}

static gboolean parse_switch(RlSlice text, RlGraphLine *line)
{
    line->kind = RL_GRAPH_SWITCH;
    skip_spaces(&text);
    if (line->columns != RL_GRAPH_CPU || !take_thread(&text, "=>", &line->thread))
        return FALSE;
    skip_spaces(&text);
    return take_thread(&text, "", &line->next);
}

gboolean rl_graph_parse_line(RlSlice text, RlGraphLine *line)
{
    *line = (RlGraphLine){0};
    while (text.length > 0 && g_ascii_isspace(text.at[text.length - 1]))
        text.length--;
    /* The kernel's log and some terminals put a time before each line. */
    while (rl_has_prefix(text.at, text.length, "[") && rl_slice_skip_past(&text, "] ")) {
    }
    try_column(&text, line, RL_GRAPH_TIME, take_time);
    try_column(&text, line, RL_GRAPH_CPU, take_cpu);
    try_column(&text, line, RL_GRAPH_DURATION, take_duration);
    if (!(line->columns & RL_GRAPH_DURATION)) {
        try_column(&text, line, RL_GRAPH_TASK, take_task);
        try_column(&text, line, RL_GRAPH_FLAGS, take_flags);
        try_column(&text, line, RL_GRAPH_DURATION, take_duration);
    }
    return parse_body(text, line) || parse_switch(text, line);
}

gboolean rl_graph_parse_report(RlSlice text, RlGraphLine *line)
{
    RlFtraceLine event;
    *line = (RlGraphLine){.columns =
                              RL_GRAPH_REPORT | RL_GRAPH_CPU | RL_GRAPH_TASK | RL_GRAPH_DURATION};
    if (!rl_ftrace_parse_line(text, &event) || event.stamp == RL_STAMP_BAD ||
        !parse_id(event.tid, &line->thread.tid) || !parse_id(event.cpu, &line->cpu) ||
        line->cpu >= RL_MAX_CPUS)
        return FALSE;
    line->thread.name = event.task;
    if (event.stamp == RL_STAMP_TIME) {
        line->columns |= RL_GRAPH_TIME;
        line->ns = event.ns;
    }
    if (rl_slice_is(event.event, "funcgraph_entry") || rl_slice_is(event.event, "funcgraph_exit"))
        return take_duration(&event.payload, line) && parse_body(event.payload, line);
    line->kind = RL_GRAPH_COMMENT;
    if (!rl_ftrace_find_marker(&event, &line->name))
        line->name = (RlSlice){event.event.at,
                               (gsize)(event.payload.at - event.event.at) + event.payload.length};
    return TRUE;
}
