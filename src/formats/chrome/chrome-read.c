/* What each phase of a Chrome trace event means.
 *
 * B, E and X are calls; b, e, S and F are async spans; i, I, R and n are instants; C is a
 * counter; and M names threads and processes. Others are only counted. An async span is
 * identified by its cat, scope and id, and for S and F by its name too; only id2.local is
 * confined to one process. Times are microseconds, read digit by digit. The text in
 * systemTraceEvents is ftrace's, on the same clock. */
#include <rankline/base/output.h>

#include "chrome.h"
#include "formats/ftrace/ftrace.h"

#define MAX_US (RL_MAX_TICK / 1000)

typedef struct {
    RlLane *lane;
    guint32 number; /* the same for all events that pair up if their ids are the same */
} AsyncKind;

typedef struct {
    RlEvents events;
    RlSlice fields[RL_N_FIELDS]; /* of the current event; each ends in a NUL */
    guint32 order;
    gboolean has_origin;
    gint64 origin_us;
    RlLane *thread; /* of the last event, whose pid and tid follow */
    GString *thread_pid, *thread_tid;
    GString *key;
    GString *pairs;  /* of the current event's arguments, for next_arg() */
    RlNames sources; /* of async events: all that tells them apart, but for the id */
    RlArray kinds;   /* AsyncKind, for each source */
    RlNames kind_keys;
    guint64 exported[RL_N_NOTICES]; /* the counts of the capture that this is an export of */
    RlMarkers *markers;             /* NULL until there is ftrace text */
} Chrome;

static const char *text_of(const Chrome *chrome, RlField field)
{
    return chrome->fields[field].length > 0 ? chrome->fields[field].at : "";
}

static inline gboolean same_text(const RlSlice *a, const GString *b)
{
    gsize i = 0;
    while (i < a->length && i < b->len && a->at[i] == b->str[i])
        i++;
    return i == a->length && i == b->len;
}

static inline RlLane *find_thread(Chrome *chrome)
{
    if (chrome->thread && same_text(&chrome->fields[RL_FIELD_PID], chrome->thread_pid) &&
        same_text(&chrome->fields[RL_FIELD_TID], chrome->thread_tid))
        return chrome->thread;
    g_string_assign(chrome->thread_pid, text_of(chrome, RL_FIELD_PID));
    g_string_assign(chrome->thread_tid, text_of(chrome, RL_FIELD_TID));
    /* uftrace leaves out the main thread's tid, except when it names that thread. */
    return chrome->thread = rl_events_process_lane(
               &chrome->events, RL_LANE_THREAD, chrome->thread_pid->str,
               chrome->thread_tid->len ? chrome->thread_tid->str : chrome->thread_pid->str);
}

/* Microseconds of nineteen digits do not fit as nanoseconds, so they count from the first event. */
static gboolean read_huge_start(Chrome *chrome, const RlSlice *ts, gint64 *ns)
{
    gint64 us;
    if (!rl_parse_decimal(text_of(chrome, RL_FIELD_TS), ts->length, 0, &us) || us < MAX_US)
        return FALSE;
    if (!chrome->has_origin) {
        chrome->has_origin = TRUE;
        chrome->origin_us = us;
        rl_events_notice(&chrome->events, RL_NOTICE_TIME_SHIFTED, chrome->order);
    }
    if (ABS(us - chrome->origin_us) >= MAX_US)
        return FALSE;
    *ns = (us - chrome->origin_us) * 1000;
    return TRUE;
}

static inline gboolean read_start(Chrome *chrome, gint64 *ns)
{
    const RlSlice *ts = &chrome->fields[RL_FIELD_TS];
    if (G_UNLIKELY(chrome->origin_us != 0 ||
                   !rl_parse_decimal(text_of(chrome, RL_FIELD_TS), ts->length, 3, ns) ||
                   ABS(*ns) > RL_MAX_TICK))
        return read_huge_start(chrome, ts, ns);
    return chrome->has_origin = TRUE;
}

static gboolean read_end(const Chrome *chrome, gint64 start, gint64 *end)
{
    const RlSlice *dur = &chrome->fields[RL_FIELD_DUR];
    gint64 ns = -RL_US; /* what Chrome writes for a span that had not ended */
    if (dur->length > 0 && !rl_parse_decimal(dur->at, dur->length, 3, &ns))
        return FALSE;
    const gboolean valid = ns >= 0 && ns <= RL_MAX_TICK - start;
    *end = valid ? start + ns : RL_OPEN_END;
    return valid || ns == -RL_US;
}

static inline guint32 read_function(Chrome *chrome, gboolean ends)
{
    const RlSlice *name = &chrome->fields[RL_FIELD_NAME], *args = &chrome->fields[RL_FIELD_ARGS];
    RlBuilder *builder = chrome->events.builder;
    if (args->length > 0 && ends && strstr(args->at, "\"" RL_EXPORTED_UNFINISHED "\""))
        rl_builder_need(builder, rl_map_set(&chrome->events.cut_off, chrome->order, TRUE));
    else if (args->length > 0)
        rl_events_add_args(&chrome->events, chrome->order, args->at, args->length);
    if (name->length > 0)
        return rl_builder_function(builder, name->at, name->length);
    return ends ? RL_EDGE_UNNAMED : rl_builder_function(builder, RL_UNNAMED, strlen(RL_UNNAMED));
}

/* Steps through the pairs of the arguments. `*key` starts as NULL. */
static gboolean next_arg(const Chrome *chrome, const char **key, const char **value)
{
    GString *pairs = chrome->pairs;
    if (!*key)
        rl_chrome_args_list(g_string_truncate(pairs, 0), text_of(chrome, RL_FIELD_ARGS));
    *key = *key ? *value + strlen(*value) + 1 : pairs->str;
    if (*key >= pairs->str + pairs->len)
        return FALSE;
    *value = *key + strlen(*key) + 1;
    return TRUE;
}

/* A notice of a later version may mean any harm, so it is taken for the worst. */
static void add_exported_notice(Chrome *chrome, const char *key, const char *count)
{
    RlNoticeKind kind = 0;
    while (kind < RL_N_NOTICES && !g_str_equal(rl_notice_key(kind), key))
        kind++;
    chrome->exported[kind < RL_N_NOTICES ? kind : RL_NOTICE_GARBAGE] +=
        MIN(g_ascii_strtoull(count, NULL, 10), G_MAXUINT32);
}

static void restore_notices(const Chrome *chrome)
{
    for (RlNoticeKind kind = 0; kind < RL_N_NOTICES; kind++) {
        RlNotice *notice = rl_builder_notice(chrome->events.builder, kind);
        notice->count += chrome->exported[kind];
        if (chrome->exported[kind] > 0 && !notice->detail)
            notice->detail = g_strdup(_("in the capture that was exported"));
    }
}

static void add_exported_wake(Chrome *chrome)
{
    const RlLane *waiter = find_thread(chrome), *waker = NULL;
    const char *pid = "";
    gint64 ns, waited_ns = 0;
    for (const char *key = NULL, *value = NULL; next_arg(chrome, &key, &value);) {
        if (g_str_equal(key, "waited_ns"))
            waited_ns = rl_slice_number(RL_SLICE(value));
        else if (g_str_equal(key, "pid"))
            pid = value;
        else if (g_str_equal(key, "tid"))
            waker = rl_events_process_lane(&chrome->events, RL_LANE_THREAD, pid, value);
    }
    if (waiter && waited_ns >= 0 && read_start(chrome, &ns))
        rl_events_add_wake(&chrome->events, (RlWake){ns, ns - waited_ns, waiter->number,
                                                     waker ? waker->number : RL_NONE});
}

static void add_metadata(Chrome *chrome)
{
    const char *kind = text_of(chrome, RL_FIELD_NAME);
    const gboolean gpu = g_str_equal(kind, RL_EXPORTED_GPU);
    RlLane *async = gpu || g_str_equal(kind, RL_EXPORTED_ASYNC) ? find_thread(chrome) : NULL;
    if (async) {
        async->async = TRUE;
        async->gpu = gpu;
    }
    if (g_str_equal(kind, RL_EXPORTED_WAKE))
        add_exported_wake(chrome);
    if (g_str_equal(kind, "trace_buffer_overflowed"))
        rl_events_notice(&chrome->events, RL_NOTICE_BUFFER_FULL, chrome->order);
    for (const char *key = NULL, *value = NULL; next_arg(chrome, &key, &value);) {
        if (g_str_equal(kind, RL_EXPORTED_NOTICE))
            add_exported_notice(chrome, key, value);
        if (g_str_equal(kind, "process_labels") && g_str_equal(value, RL_ESTIMATED_LABEL))
            rl_builder_facts(chrome->events.builder)->estimated = TRUE;
        if (g_str_equal(kind, "process_labels") && g_str_equal(value, RL_ESTIMATED_POSITIONS_LABEL))
            rl_builder_facts(chrome->events.builder)->positions = RL_POSITIONS_ESTIMATED;
        if (!g_str_equal(key, "name") || !*value)
            continue;
        RlLane *thread = g_str_equal(kind, "thread_name") ? find_thread(chrome) : NULL;
        if (thread)
            rl_lane_name_thread(thread, value);
        else if (g_str_equal(kind, "process_name"))
            rl_events_name_process(&chrome->events, text_of(chrome, RL_FIELD_PID), value);
    }
}

static gboolean add_counter(Chrome *chrome, gint64 ns)
{
    const char *id = text_of(chrome, RL_FIELD_ID), *pid = text_of(chrome, RL_FIELD_PID);
    gboolean added = FALSE;
    for (const char *key = NULL, *value = NULL; next_arg(chrome, &key, &value);) {
        char *rest;
        const double number = g_ascii_strtod(value, &rest);
        if (rest == value || *rest || !rl_is_usable_value(number))
            continue;
        const gboolean plain = g_str_equal(key, "value");
        g_string_printf(chrome->key, "%s%s%s%s%s", text_of(chrome, RL_FIELD_NAME), *id ? " " : "",
                        id, plain ? "" : " ", plain ? "" : key);
        if (*pid)
            g_string_append_printf(chrome->key, " (%s)", pid);
        rl_events_add_sample(&chrome->events, chrome->key->str, ns, number);
        added = TRUE;
    }
    return added;
}

static void append_field(const Chrome *chrome, GString *key, RlField field)
{
    const gsize length = chrome->fields[field].length;
    char *out = rl_write_bytes(rl_string_reserve(key, length + 3), text_of(chrome, field), length);
    rl_string_commit(key, RL_WRITE_LITERAL(out, " / "));
}

/* b and e pair up by category, scope and id, and they nest; the old S and F by name as well. Only a
 * local id is confined to its process. NULL once the builder has failed. */
static const AsyncKind *find_async_kind(Chrome *chrome, gboolean old)
{
    RlEvents *events = &chrome->events;
    const gboolean local = g_str_has_prefix(text_of(chrome, RL_FIELD_ID), "local ");
    GString *key = g_string_truncate(chrome->key, 0);
    g_string_append_c(g_string_append_c(key, old ? 'S' : 'b'), local ? 'l' : 'g');
    append_field(chrome, key, RL_FIELD_CATEGORY);
    append_field(chrome, key, RL_FIELD_ID_SCOPE);
    if (old)
        append_field(chrome, key, RL_FIELD_NAME);
    const gsize global_length = key->len;
    append_field(chrome, key, RL_FIELD_PID);
    const guint32 source = rl_names_add(&chrome->sources, key->str, key->len);
    if (source == chrome->kinds.length) {
        const AsyncKind kind = {
            rl_events_async_lane(&chrome->events, text_of(chrome, RL_FIELD_PID),
                                 text_of(chrome, old ? RL_FIELD_NAME : RL_FIELD_CATEGORY)),
            rl_names_add(&chrome->kind_keys, key->str, local ? key->len : global_length)};
        if (kind.lane && kind.number != RL_NONE)
            rl_array_append(&chrome->kinds, &kind, sizeof kind);
    }
    return rl_builder_need(events->builder, source < chrome->kinds.length)
               ? &RL_ITEMS(&chrome->kinds, AsyncKind)[source]
               : NULL;
}

static void add_async(Chrome *chrome, char phase, gint64 ns)
{
    const gboolean ends = phase == 'F' || phase == 'e';
    const AsyncKind *kind = find_async_kind(chrome, g_ascii_isupper(phase));
    if (!kind)
        return;
    if (phase == 'n') {
        const char *name = text_of(chrome, RL_FIELD_NAME);
        rl_events_add_instant(&chrome->events, kind->lane, ns, name, strlen(name));
        return;
    }
    const gsize length = chrome->fields[RL_FIELD_ID].length;
    char *family = rl_string_reserve(chrome->key, RL_DECIMAL_BYTES + length + 1);
    char *id = RL_WRITE_LITERAL(rl_write_decimal(family, kind->number), " ");
    *rl_write_bytes(id, text_of(chrome, RL_FIELD_ID), length) = '\0';
    rl_events_add_async(&chrome->events, kind->lane, family,
                        rl_edge(ns, read_function(chrome, ends), ends, chrome->order));
}

/* FALSE if the instant is not a mark that an export has kept. */
static gboolean add_exported_mark(Chrome *chrome, RlLane *lane)
{
    const char *name = text_of(chrome, RL_FIELD_NAME), *key = NULL, *record = NULL;
    RlArray *marks = g_str_equal(name, RL_EXPORTED_GAP)     ? &lane->gaps
                     : g_str_equal(name, RL_EXPORTED_FLUSH) ? &lane->flushes
                                                            : NULL;
    return marks && next_arg(chrome, &key, &record) &&
           rl_builder_need(chrome->events.builder,
                           RL_APPEND(marks, guint32, (guint32)g_ascii_strtoull(record, NULL, 10)));
}

static void add_instant(Chrome *chrome, gint64 ns)
{
    const char scope = *text_of(chrome, RL_FIELD_SCOPE);
    const RlSlice *name = &chrome->fields[RL_FIELD_NAME];
    RlLane *lane = scope == 'g' || scope == 'p'
                       ? rl_events_instants_lane(&chrome->events, text_of(chrome, RL_FIELD_PID))
                       : find_thread(chrome);
    if (lane && !add_exported_mark(chrome, lane))
        rl_events_add_instant(&chrome->events, lane, ns, text_of(chrome, RL_FIELD_NAME),
                              name->length);
}

/* FALSE if the event lacks what its phase needs. */
static inline gboolean add_timed(Chrome *chrome, char phase)
{
    gint64 ns, end;
    RlLane *lane;
    if (!read_start(chrome, &ns))
        return FALSE;
    switch (phase) {
    case 'B':
    case 'E':
        if ((lane = find_thread(chrome)))
            rl_events_add_edge(
                &chrome->events, lane,
                rl_edge(ns, read_function(chrome, phase == 'E'), phase == 'E', chrome->order));
        return TRUE;
    case 'X':
        if (!read_end(chrome, ns, &end))
            return FALSE;
        if ((lane = find_thread(chrome)))
            rl_events_add_span(&chrome->events, lane,
                               (RlSpan){ns, end, read_function(chrome, FALSE), chrome->order});
        return TRUE;
    case 'C':
        return add_counter(chrome, ns);
    case 'i':
    case 'I':
    case 'R':
        add_instant(chrome, ns);
        return TRUE;
    default:
        add_async(chrome, phase, ns);
        return TRUE;
    }
}

static void add_ftrace_line(Chrome *chrome)
{
    if (!chrome->markers)
        chrome->markers = rl_markers_new(&chrome->events);
    rl_markers_add_line(chrome->markers, chrome->fields[RL_FIELD_FTRACE_LINE], chrome->order);
}

static inline void add_event(Chrome *chrome)
{
    const RlSlice *phase = &chrome->fields[RL_FIELD_PHASE];
    const char letter = (char)(phase->length == 1 ? phase->at[0] : '?');
    if (++chrome->order == RL_NONE) {
        rl_builder_refuse(chrome->events.builder, _("events"), RL_NONE - 1);
    } else if (letter == 'B' || letter == 'E' || (letter && strchr("XCiIRSFben", letter))) {
        if (!add_timed(chrome, letter))
            rl_events_notice(&chrome->events, RL_NOTICE_BAD_EVENT, chrome->order);
    } else if (chrome->fields[RL_FIELD_SKIPPED].length > 0) {
        rl_events_skip(&chrome->events, chrome->order, text_of(chrome, RL_FIELD_SKIPPED),
                       chrome->fields[RL_FIELD_SKIPPED].length);
    } else if (chrome->fields[RL_FIELD_FTRACE_LINE].length > 0) {
        add_ftrace_line(chrome);
    } else if (letter == 'M') {
        add_metadata(chrome);
    } else if (phase->length + chrome->fields[RL_FIELD_TS].length +
                   chrome->fields[RL_FIELD_NAME].length >
               0) {
        /* An empty object is how some tools end the array after a comma. */
        g_string_printf(chrome->key, "ph %s", text_of(chrome, RL_FIELD_PHASE));
        rl_events_skip(&chrome->events, chrome->order, chrome->key->str, chrome->key->len);
    }
}

/* FALSE if the tokens end before an event does. */
static inline gboolean take_event(Chrome *chrome, RlInput *tokens)
{
    if (G_UNLIKELY(rl_input_length(tokens) < RL_INPUT_WINDOW))
        rl_input_fill(tokens, RL_INPUT_WINDOW);
    for (RlField field = 0; field < RL_N_FIELDS; field++)
        chrome->fields[field].length = 0;
    for (const guint8 *at = tokens->at; at < tokens->end;) {
        guint16 length;
        if (*at == RL_EVENT_END) {
            tokens->at = at + 1;
            return TRUE;
        }
        memcpy(&length, at + 1, sizeof length);
        chrome->fields[*at] = (RlSlice){(const char *)at + RL_TOKEN_HEADER_BYTES, length};
        at += RL_TOKEN_HEADER_BYTES + length + 1;
    }
    return FALSE;
}

static void read_events(Chrome *chrome, RlInput *json)
{
    RlBuilder *builder = chrome->events.builder;
    void (*report_progress)(gpointer data) = json->on_refill;
    json->on_refill = NULL;

    RlChromeTokens *parser = rl_chrome_tokens_new(json);
    RlInput *tokens = rl_input_new(rl_chrome_tokens_pull, parser, TRUE);
    tokens->on_refill = report_progress;
    tokens->refill_data = json->refill_data;
    while (!rl_builder_error(builder) && take_event(chrome, tokens))
        add_event(chrome);
    rl_builder_fail(builder, g_steal_pointer(&tokens->error));
    rl_input_free(tokens);
    rl_chrome_tokens_finish(parser, rl_builder_facts(builder)->notices);
    json->on_refill = report_progress;
    g_clear_pointer(&chrome->markers, rl_markers_finish);
    chrome->events.damaged = rl_builder_notice(builder, RL_NOTICE_BAD_SYNTAX)->count > 0;
    if (chrome->order == 0 && !rl_builder_error(builder) &&
        rl_facts_count_notices(rl_builder_facts(builder)) == 0)
        rl_builder_fail(
            builder,
            g_error_new_literal(
                RL_ERROR, RL_ERROR_UNREADABLE,
                _("The JSON holds no events, so there is nothing to show. Check that tracing was on while the program ran.")));
}

static void read_chrome(const RlReading *reading)
{
    g_autoptr(GString) pid = g_string_new(NULL);
    g_autoptr(GString) tid = g_string_new(NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GString) pairs = g_string_new(NULL);
    Chrome chrome = {.thread_pid = pid, .thread_tid = tid, .key = key, .pairs = pairs};
    rl_builder_facts(reading->builder)->args.lay_out = rl_chrome_args_lay_out;
    rl_events_init(&chrome.events, reading, RL_AT_EVENT);
    read_events(&chrome, reading->input);
    rl_names_clear(&chrome.sources);
    rl_names_clear(&chrome.kind_keys);
    rl_array_clear(&chrome.kinds);
    rl_events_build(&chrome.events);
    restore_notices(&chrome);
    rl_events_clear(&chrome.events);
}

static gboolean recognise(const RlInput *input)
{
    static const char *const keys[] = {"\"ph\"", "\"traceEvents\"", "\"systemTraceEvents\"",
                                       "\"stackFrames\"", "\"displayTimeUnit\""};
    char start[16] = "";
    gsize found = 0;
    for (const guint8 *at = input->at; at < input->end && found < sizeof start - 1; at++)
        if (!g_ascii_isspace(*at) && *at != ',')
            start[found++] = (char)*at;
    /* DevTools puts its metadata first, with whole source maps in it. */
    if (input->ended ? g_str_equal(start, "[]") : g_str_has_prefix(start, "{\"metadata\":"))
        return TRUE;
    if (!g_str_has_prefix(start, "[{") && !g_str_has_prefix(start, "{\""))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        if (rl_find_text(input->at, rl_input_length(input), keys[i]))
            return TRUE;
    return FALSE;
}

const RlFormat rl_format_chrome = {"chrome-json", recognise, read_chrome, FALSE};
