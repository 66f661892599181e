/* Reads the markers in ftrace, systrace and atrace text. */
#include <math.h>

#include "formats/events/events.h"

#define MAX_TASK_BYTES 128

typedef struct {
    const char *at;
    gsize length;
} Text;

typedef struct {
    Text task, tid, event, payload;
    gint64 ns;
    gboolean has_time;
} Line;

typedef struct {
    RlEvents events;
    RlNames tids;          /* of threads whose name is known */
    GPtrArray *task_names; /* in the same order */
    guint32 order;
} Reader;

static gboolean text_is(Text text, const char *word)
{
    return text.length == strlen(word) && memcmp(text.at, word, text.length) == 0;
}

static Text trim(Text text)
{
    for (; text.length > 0 && g_ascii_isspace(*text.at); text.length--)
        text.at++;
    while (text.length > 0 && g_ascii_isspace(text.at[text.length - 1]))
        text.length--;
    return text;
}

/* Removes and returns what comes before `separator`, or all. */
static Text take_until(Text *text, char separator)
{
    const char *end = memchr(text->at, separator, text->length);
    const Text taken = {text->at, end ? (gsize)(end - text->at) : text->length};
    const gsize used = taken.length + (end != NULL);
    *text = (Text){text->at + used, text->length - used};
    return taken;
}

static gboolean is_number(Text text)
{
    for (gsize i = 0; i < text.length; i++)
        if (!g_ascii_isdigit(text.at[i]))
            return FALSE;
    return text.length > 0;
}

/* "task-tid", then perhaps "(tgid)". A task's name can hold any of those characters. */
static gboolean parse_thread(Text text, Line *line)
{
    text = trim(text);
    const char *bracket = text.length > 0 && text.at[text.length - 1] == ')'
                              ? memrchr(text.at, '(', text.length)
                              : NULL;
    if (bracket)
        text = trim((Text){text.at, (gsize)(bracket - text.at)});
    const char *dash = memrchr(text.at, '-', text.length);
    if (!dash)
        return FALSE;
    line->task = (Text){text.at, (gsize)(dash - text.at)};
    line->tid = (Text){dash + 1, text.length - line->task.length - 1};
    return is_number(line->tid);
}

/* What follows the CPU: perhaps flags, then "seconds: event: payload". */
static gboolean parse_event(Text text, Line *line)
{
    Text stamp = trim(take_until(&text, ':'));
    const char *space = memrchr(stamp.at, ' ', stamp.length);
    if (space)
        stamp = (Text){space + 1, (gsize)(stamp.at + stamp.length - space - 1)};

    if (text.length == 0 || stamp.length == 0 || !g_ascii_isdigit(*stamp.at))
        return FALSE;
    /* Without a point it is a count of cycles or events, of no known length. */
    line->has_time = memchr(stamp.at, '.', stamp.length) &&
                     rl_parse_decimal(stamp.at, stamp.length, 9, &line->ns) &&
                     line->ns < RL_MAX_TICK;
    line->event = trim(take_until(&text, ':'));
    line->payload = trim(text);
    return TRUE;
}

static gboolean parse_line(const char *start, gsize length, Line *line)
{
    for (gsize i = 0; i < MIN(length, MAX_TASK_BYTES); i++) {
        if (start[i] != '[')
            continue;
        Text rest = {start + i + 1, length - i - 1};
        if (is_number(take_until(&rest, ']')) && parse_thread((Text){start, i}, line) &&
            parse_event(rest, line))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_ftrace_line(const char *text, gsize length)
{
    Line line;
    return (rl_has_prefix(text, length, "# tracer: ") || parse_line(text, length, &line)) &&
           !memchr(text, '\1', length);
}

static gboolean recognise(const RlInput *input)
{
    return rl_input_any_line(input, is_ftrace_line);
}

static void name_thread(Reader *reader, Text tid, Text name)
{
    if (name.length == 0 || text_is(name, "<...>") ||
        rl_names_count(&reader->tids) > 16 * RL_MAX_TRACKS)
        return;
    const guint32 number = rl_names_add(&reader->tids, tid.at, tid.length);
    if (number == reader->task_names->len)
        g_ptr_array_add(reader->task_names, g_strndup(name.at, MIN(name.length, MAX_TASK_BYTES)));
}

/* The kernel forgets some tasks' names, but a switch to the task still gives it. */
static void name_from_switch(Reader *reader, Text payload)
{
    const char *name = rl_find_text(payload.at, payload.length, "next_comm=");
    const char *tid = rl_find_text(payload.at, payload.length, " next_pid=");
    if (!name || !tid || tid < name)
        return;
    name += strlen("next_comm=");
    Text rest = {tid + strlen(" next_pid="),
                 (gsize)(payload.at + payload.length - tid) - strlen(" next_pid=")};
    name_thread(reader, take_until(&rest, ' '), (Text){name, (gsize)(tid - name)});
}

static RlLane *find_lane(Reader *reader, Text key)
{
    RlLane *lane = rl_events_lane(&reader->events, key.at, key.length);
    if (lane && !lane->name)
        lane->name = g_strndup(key.at, key.length);
    return lane;
}

static guint32 function_named(Reader *reader, Text name)
{
    if (name.length == 0)
        name = (Text){RL_UNNAMED, strlen(RL_UNNAMED)};
    return rl_builder_function(reader->events.builder, name.at, name.length);
}

static void add_counter(Reader *reader, const Line *line, Text pid, Text rest)
{
    const Text name = take_until(&rest, '|'), digits = take_until(&rest, '|');
    g_autofree char *series =
        g_strdup_printf("%.*s (%.*s)", (int)name.length, name.at, (int)pid.length, pid.at);
    g_autofree char *number = g_strndup(digits.at, digits.length);
    char *end;
    const double value = g_ascii_strtod(number, &end);
    if (end > number && !*end && fabs(value) < 1e100)
        rl_events_add_sample(&reader->events, series, line->ns, value);
    else
        rl_events_notice(&reader->events, RL_NOTICE_BAD_EVENT, reader->order);
}

static void add_async(Reader *reader, const Line *line, gboolean ends, Text pid, Text rest)
{
    g_autofree char *family = g_strndup(pid.at, (gsize)(rest.at + rest.length - pid.at));
    const Text name = take_until(&rest, '|');
    g_autofree char *key =
        g_strdup_printf("%.*s: async %.*s", (int)pid.length, pid.at, (int)name.length, name.at);
    RlLane *lane = find_lane(reader, (Text){key, strlen(key)});
    if (lane)
        rl_events_add_async(&reader->events, lane, family,
                            rl_edge(line->ns, function_named(reader, name), ends, reader->order));
}

static void add_thread_event(Reader *reader, const Line *line, char kind, Text name)
{
    RlLane *lane = find_lane(reader, line->tid);
    name_thread(reader, line->tid, line->task);
    if (lane && kind == 'I')
        rl_events_add_instant(&reader->events, lane, line->ns, name.at, name.length);
    else if (lane)
        rl_events_add_edge(&reader->events, lane,
                           rl_edge(line->ns,
                                   kind == 'E' ? RL_EDGE_UNNAMED : function_named(reader, name),
                                   kind == 'E', reader->order));
}

static void add_line(Reader *reader, const Line *line)
{
    Text rest = line->payload;
    const Text letter = take_until(&rest, '|');
    const gboolean marker = text_is(line->event, "tracing_mark_write") || text_is(line->event, "0");
    const char kind = (char)(marker && letter.length == 1 ? *letter.at : '\0');
    const Text pid = take_until(&rest, '|');
    if (kind && !line->has_time) {
        rl_events_notice(&reader->events, RL_NOTICE_BAD_EVENT, reader->order);
    } else if (kind == 'B' || kind == 'E' || kind == 'I') {
        add_thread_event(reader, line, kind, rest);
    } else if (kind == 'C') {
        add_counter(reader, line, pid, rest);
    } else if (kind == 'S' || kind == 'F') {
        add_async(reader, line, kind == 'F', pid, rest);
    } else if (!marker || !rl_has_prefix(letter.at, letter.length, "trace_event_clock_sync")) {
        if (text_is(line->event, "sched_switch"))
            name_from_switch(reader, line->payload);
        rl_events_skip(&reader->events, reader->order, line->event.at, line->event.length);
    }
}

static void name_lanes(const Reader *reader)
{
    for (guint i = 0; i < reader->events.lanes->len; i++) {
        RlLane *lane = reader->events.lanes->pdata[i];
        if (lane->async)
            continue;
        g_autofree char *tid = lane->name;
        const guint32 number = rl_names_find(&reader->tids, tid);
        lane->name =
            number < reader->task_names->len
                ? g_strdup_printf("%s (%s)", (const char *)reader->task_names->pdata[number], tid)
                : g_strdup_printf("thread %s", tid);
    }
}

static void read_ftrace(const RlReading *reading)
{
    g_autoptr(GPtrArray) task_names = g_ptr_array_new_with_free_func(g_free);
    Reader reader = {.task_names = task_names};
    rl_events_init(&reader.events, reading, RL_AT_LINE);
    rl_names_init(&reader.tids);
    gsize length;
    for (const char *text;
         !reading->builder->error && (text = rl_input_line(reading->input, &length));) {
        Line line;
        reader.order = (guint32)MIN(reading->input->line, RL_NONE - 1);
        if (parse_line(text, length, &line))
            add_line(&reader, &line);
        else if (rl_find_text(text, length, " [LOST "))
            rl_events_notice(&reader.events, RL_NOTICE_LOST_EVENTS, reader.order);
        else if (rl_find_text(text, length, "tracing_mark_write") ||
                 rl_find_text(text, length, ": 0: "))
            rl_events_notice(&reader.events, RL_NOTICE_BROKEN_LINE, reader.order);
    }
    name_lanes(&reader);
    rl_events_build(&reader.events);
    rl_events_clear(&reader.events);
    rl_names_clear(&reader.tids);
}

const RlFormat rl_format_ftrace = {"ftrace", recognise, read_ftrace};
