/* Splits a line of function_graph text. Any column may be missing, so each is told by its shape. */
#include "graph.h"

/* A name of 16 bytes, an id and their padding. */
#define TASK_COLUMNS 32U
#define MAX_ID_DIGITS 9U
/* A number of this many digits always fits in 64 bits. */
#define MAX_DIGITS 19U
#define LONGEST_CALL_NS (1000000 * RL_SECOND)

static inline void advance(RlSlice *text, gsize bytes)
{
    text->at += bytes;
    text->length -= bytes;
}

/* Half of the text is padding, in runs of any length, so this looks at eight bytes at a time. */
static inline void skip_spaces(RlSlice *text)
{
    for (guint64 word; text->length >= sizeof word; advance(text, sizeof word)) {
        memcpy(&word, text->at, sizeof word);
        const guint64 others = GUINT64_FROM_LE(word) ^ G_GUINT64_CONSTANT(0x2020202020202020);
        if (others) {
            advance(text, (gsize)__builtin_ctzll(others) / 8);
            return;
        }
    }
    while (text->length > 0 && *text->at == ' ')
        advance(text, 1);
}

/* Removes the padding and the bar that end a column. */
static inline gboolean skip_bar(RlSlice *text)
{
    skip_spaces(text);
    return rl_slice_skip(text, "|");
}

static inline gboolean at_digit(const RlSlice *text)
{
    return text->length > 0 && *text->at >= '0' && *text->at <= '9';
}

/* Removes digits, appends them to `value`, which may wrap, and counts them. */
static inline gsize take_digits(RlSlice *text, guint64 *value)
{
    const gsize length = text->length;
    for (; at_digit(text); advance(text, 1))
        *value = *value * 10 + (guint64)(*text->at - '0');
    return length - text->length;
}

/* Such as "12" or "0.25": its digits as one value, and how many lie before and after the point. */
typedef struct {
    guint64 value;
    gsize whole, decimals;
} Number;

static inline Number take_number(RlSlice *text)
{
    Number number = {0};
    number.whole = take_digits(text, &number.value);
    if (number.whole > 0 && rl_slice_skip(text, "."))
        number.decimals = take_digits(text, &number.value);
    return number;
}

/* The number times ten to the power of `places`, or -1 if that is not whole or not under `limit`.
 */
static inline gint64 scale(Number number, guint places, gint64 limit)
{
    if (number.decimals > places || number.whole + places > MAX_DIGITS)
        return -1;
    for (gsize i = number.decimals; i < places; i++)
        number.value *= 10;
    return number.value < (guint64)limit ? (gint64)number.value : -1;
}

static inline gboolean take_id(RlSlice *text, guint32 *id)
{
    guint64 value = 0;
    const gsize digits = take_digits(text, &value);
    *id = (guint32)value;
    return digits > 0 && digits <= MAX_ID_DIGITS;
}

/* Seconds, or the microseconds of a latency tracer. Those look like a long duration, but the CPU,
 * the task or the flags follow. */
static inline gboolean take_time(RlSlice *text, RlGraphLine *line)
{
    const Number number = take_number(text);
    if (number.whole == 0 || (!number.decimals && !rl_slice_skip(text, " us")) || !skip_bar(text) ||
        (!number.decimals && !memchr(text->at, '|', text->length)))
        return FALSE;
    line->ns = scale(number, number.decimals ? 9 : 3, RL_MAX_TICK);
    return line->ns >= 0;
}

static inline gboolean take_cpu(RlSlice *text, RlGraphLine *line)
{
    guint32 cpu;
    if (!take_id(text, &cpu) || !rl_slice_skip(text, ")") || cpu >= RL_MAX_CPUS)
        return FALSE;
    line->cpu = cpu;
    return TRUE;
}

/* Removes "name-id" and `end`, or if that is empty, all. The name may hold anything. */
static inline gboolean take_thread(RlSlice *text, const char *end, RlGraphThread *thread)
{
    const char *limit = text->at + MIN(text->length, TASK_COLUMNS);
    for (const char *dash = text->at; (dash = memchr(dash, '-', (gsize)(limit - dash))); dash++) {
        RlSlice rest = {dash + 1, text->length - (gsize)(dash + 1 - text->at)};
        guint32 tid;
        if (!take_id(&rest, &tid))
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

static inline gboolean take_task(RlSlice *text, RlGraphLine *line)
{
    return text->length > 0 && *text->at != '|' && !rl_has_prefix(text->at, text->length, "/* ") &&
           take_thread(text, "|", &line->thread);
}

static gboolean take_flags(RlSlice *text, RlGraphLine *line)
{
    return rl_slice_take_any(text, RL_LATENCY_FLAGS).length >= 3 && skip_bar(text);
}

static inline gboolean take_duration(RlSlice *text, RlGraphLine *line)
{
    static const guint16 cut_ns[] = {999, 99, 9, 0};
    if (rl_slice_skip(text, "|")) {
        line->duration = RL_GRAPH_BAD_DURATION;
        return TRUE;
    }
    /* The mark of a long call. */
    if (text->length > 1 && text->at[1] == ' ' && !at_digit(text))
        advance(text, 2);
    const Number number = take_number(text);
    if (number.whole == 0 || !rl_slice_skip(text, " us") || !skip_bar(text))
        return FALSE;
    line->cut_ns = cut_ns[MIN(number.decimals, 3)];
    line->duration = scale(number, 3, LONGEST_CALL_NS);
    return TRUE;
}

/* The duration is the last column. It is tried early too, as the one that is easiest to tell. */
static inline void try_column(RlSlice *text, RlGraphLine *line, RlGraphColumns column,
                              gboolean (*take)(RlSlice *, RlGraphLine *))
{
    if (line->columns & RL_GRAPH_DURATION)
        return;
    RlSlice rest = *text;
    skip_spaces(&rest);
    if (take(&rest, line)) {
        *text = rest;
        line->columns |= column;
    }
}

/* Removes and returns a symbol, with its module if it has one: "brd_submit_bio [brd]". */
static inline RlSlice take_symbol(RlSlice *text)
{
    const char *bracket = memchr(text->at, '(', text->length);
    gsize length = bracket ? (gsize)(bracket - text->at) : text->length;
    const char *space = memchr(text->at, ' ', length);
    length = space ? (gsize)(space - text->at) : length;
    RlSlice symbol = {text->at, length};
    advance(text, length);
    if (length > 0 && rl_slice_skip(text, " [")) {
        rl_slice_take(text, ']');
        symbol.length = (gsize)(text->at - symbol.at);
    }
    return symbol;
}

/* Removes a comment of "name <-caller ret=value", each part optional. FALSE if it has no end. */
static gboolean take_comment(RlSlice *tail, RlGraphLine *line)
{
    skip_spaces(tail);
    if (!rl_slice_skip(tail, "/* "))
        return TRUE;
    RlSlice text = *tail;
    if (!rl_slice_skip_past(tail, "*/"))
        return FALSE;
    text.length -= tail->length + strlen("*/");
    skip_spaces(tail);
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

/* What may follow a call: a comment, and trace-cmd's depth and result, in parentheses. */
static gboolean parse_tail(RlSlice text, RlGraphLine *line)
{
    if (!take_comment(&text, line) || (text.length > 0 && *text.at != '('))
        return FALSE;
    if (text.length > 0 && rl_slice_skip_past(&text, "(ret="))
        line->result = rl_slice_take(&text, ')');
    return TRUE;
}

static gboolean parse_call(RlSlice text, RlGraphLine *line)
{
    line->name = take_symbol(&text);
    if (line->name.length == 0 || !rl_slice_skip(&text, "("))
        return FALSE;
    if (rl_slice_is(text, ");") || rl_slice_is(text, ") {")) {
        line->kind = text.at[1] == ';' ? RL_GRAPH_WHOLE : RL_GRAPH_ENTRY;
        return TRUE;
    }
    for (const char *args = text.at; rl_slice_skip_past(&text, ")");) {
        line->args = (RlSlice){args, (gsize)(text.at - 1 - args)};
        line->kind = rl_slice_skip(&text, ";") ? RL_GRAPH_WHOLE : RL_GRAPH_ENTRY;
        /* trace-cmd puts an entry's caller before the brace. */
        if (line->kind == RL_GRAPH_WHOLE || rl_slice_skip(&text, " {") ||
            (rl_has_prefix(text.at, text.length, " /* <-") && take_comment(&text, line) &&
             rl_slice_skip(&text, "{")))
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
        if (rl_slice_ends_with(text, "*/"))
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
    static const RlGraphLine empty;
    *line = empty;
    while (text.length > 0 && g_ascii_isspace(text.at[text.length - 1]))
        text.length--;
    try_column(&text, line, RL_GRAPH_TIME, take_time);
    try_column(&text, line, RL_GRAPH_CPU, take_cpu);
    try_column(&text, line, RL_GRAPH_DURATION, take_duration);
    try_column(&text, line, RL_GRAPH_TASK, take_task);
    try_column(&text, line, RL_GRAPH_DURATION, take_duration);
    try_column(&text, line, RL_GRAPH_FLAGS, take_flags);
    try_column(&text, line, RL_GRAPH_DURATION, take_duration);
    return parse_body(text, line) || parse_switch(text, line);
}

gboolean rl_graph_parse_report(RlSlice text, RlGraphLine *line)
{
    RlFtraceLine event;
    *line = (RlGraphLine){.columns =
                              RL_GRAPH_REPORT | RL_GRAPH_CPU | RL_GRAPH_TASK | RL_GRAPH_DURATION};
    if (!rl_ftrace_parse_line(text, &event) || event.stamp == RL_STAMP_BAD ||
        !take_id(&event.tid, &line->thread.tid) || !take_id(&event.cpu, &line->cpu) ||
        line->cpu >= RL_MAX_CPUS)
        return FALSE;
    line->thread.name = event.task;
    if (event.stamp == RL_STAMP_TIME) {
        line->columns |= RL_GRAPH_TIME;
        line->ns = event.ns;
    }
    if (rl_slice_is(event.event, "funcgraph_entry") || rl_slice_is(event.event, "funcgraph_exit") ||
        rl_slice_is(event.event, "fgraph_retaddr_entry"))
        return take_duration(&event.payload, line) && parse_body(event.payload, line);
    line->kind = RL_GRAPH_COMMENT;
    if (!rl_ftrace_find_marker(&event, &line->name))
        line->name = (RlSlice){event.event.at,
                               (gsize)(event.payload.at - event.event.at) + event.payload.length};
    return TRUE;
}
