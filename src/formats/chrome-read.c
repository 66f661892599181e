/* Streams Chrome Trace Event JSON through yajl, gathering the fields of one event at a time. */
#include <yajl/yajl_parse.h>

#include "chrome.h"

#define MAX_DEPTH 1000U
/* yajl keeps an unfinished string whole and scans it again with each chunk. */
#define MAX_STRING_BYTES ((guint64)32 << 20)
#define MAX_ARGS_BYTES 4096U
#define NO_FIELD RL_N_FIELDS

typedef struct {
    RlChrome chrome;
    guint depth;
    guint event_depth; /* the depth inside an event; 0 outside the array of events */
    gboolean events_follow, found_events;
    RlField field; /* that the current value belongs to */
    GString *arg_key;
    gboolean progressed;
} Parser;

static inline RlField field_for(const char *key, gsize length)
{
#define IS(literal) (memcmp(key, literal, sizeof(literal) - 1) == 0)
    switch (length) {
    case 1:
        return IS("s") ? RL_FIELD_SCOPE : NO_FIELD;
    case 2:
        return IS("ts")   ? RL_FIELD_TS
               : IS("ph") ? RL_FIELD_PHASE
               : IS("id") ? RL_FIELD_ID
                          : NO_FIELD;
    case 3:
        if (IS("pid") || IS("tid"))
            return *key == 'p' ? RL_FIELD_PID : RL_FIELD_TID;
        return IS("dur")   ? RL_FIELD_DUR
               : IS("cat") ? RL_FIELD_CATEGORY
               : IS("id2") ? RL_FIELD_ID
                           : NO_FIELD;
    case 4:
        return IS("name") ? RL_FIELD_NAME : IS("args") ? RL_FIELD_ARGS : NO_FIELD;
    default:
        return NO_FIELD;
    }
#undef IS
}

static gboolean in_args(const Parser *parser)
{
    return parser->field == RL_FIELD_ARGS && parser->depth > parser->event_depth;
}

static void append_to_args(Parser *parser, const char *text, gsize length, gboolean quoted,
                           const char *suffix)
{
    GString *args = parser->chrome.fields[RL_FIELD_ARGS];
    if (args->len >= MAX_ARGS_BYTES)
        return;
    const gboolean closes = !quoted && (*text == '}' || *text == ']');
    if (args->len > 0 && !closes && !strchr("{[ ", args->str[args->len - 1]))
        g_string_append(args, ", ");
    if (quoted) {
        g_autofree char *safe = rl_text_safe(text, MIN(length, MAX_ARGS_BYTES));
        rl_text_append_json(args, safe);
    } else {
        g_string_append_len(args, text, (gssize)MIN(length, MAX_ARGS_BYTES));
    }
    g_string_append(args, args->len >= MAX_ARGS_BYTES ? "…" : suffix);
}

static void add_nested_value(Parser *parser, const char *text, gsize length, gboolean quoted)
{
    GString *pairs = parser->chrome.fields[RL_FIELD_ARG_PAIRS];
    if (parser->field == RL_FIELD_ID) {
        g_string_printf(parser->chrome.fields[RL_FIELD_ID], "%s %.*s", parser->arg_key->str,
                        (int)MIN(length, MAX_ARGS_BYTES), text);
    } else if (in_args(parser)) {
        append_to_args(parser, text, length, quoted, "");
        if (parser->depth == parser->event_depth + 1 && pairs->len < (gsize)16 * MAX_ARGS_BYTES) {
            g_string_append_c(g_string_append(pairs, parser->arg_key->str), '\0');
            g_string_append_c(g_string_append_len(
                                  pairs, text, (gssize)strnlen(text, MIN(length, MAX_ARGS_BYTES))),
                              '\0');
        }
    }
}

static inline int on_value(Parser *parser, const char *text, gsize length, gboolean quoted)
{
    parser->progressed = TRUE;
    if (G_UNLIKELY(parser->depth != parser->event_depth)) {
        add_nested_value(parser, text, length, quoted);
    } else if (parser->field < RL_FIELD_ARGS) {
        GString *field = parser->chrome.fields[parser->field];
        length = MIN(length, RL_MAX_NAME_BYTES + 1);
        field->len = 0;
        memcpy(rl_string_reserve(field, length), text, length);
        field->len = length;
    }
    return TRUE;
}

static int on_string(void *data, const unsigned char *text, size_t length)
{
    return on_value(data, (const char *)text, length, TRUE);
}

static int on_number(void *data, const char *text, size_t length)
{
    return on_value(data, text, length, FALSE);
}

static int on_boolean(void *data, int value)
{
    return on_value(data, value ? "true" : "false", value ? 4 : 5, FALSE);
}

static int on_null(void *data)
{
    Parser *parser = data;
    return on_value(parser, "null", in_args(parser) ? 4 : 0, FALSE);
}

static void on_other_key(Parser *parser, const char *key, gsize length)
{
    g_string_append_len(g_string_truncate(parser->arg_key, 0), key,
                        (gssize)MIN(length, MAX_ARGS_BYTES));
    if (in_args(parser)) {
        append_to_args(parser, key, length, TRUE, ": ");
    } else if (parser->depth == 1) {
        const char *const other_events[] = {"systemTraceEvents", "samples", "powerTraceAsString",
                                            NULL};
        parser->events_follow = g_str_equal(parser->arg_key->str, "traceEvents");
        if (g_strv_contains(other_events, parser->arg_key->str))
            rl_events_skip(&parser->chrome.events, parser->chrome.order + 1, key, length);
    }
}

static int on_key(void *data, const unsigned char *key, size_t length)
{
    Parser *parser = data;
    if (G_LIKELY(parser->depth == parser->event_depth))
        parser->field = field_for((const char *)key, length);
    else
        on_other_key(parser, (const char *)key, length);
    return TRUE;
}

static inline int go_deeper(Parser *parser, const char *bracket)
{
    parser->progressed = TRUE;
    if (++parser->depth == parser->event_depth)
        for (RlField field = 0; field < RL_N_FIELDS; field++)
            parser->chrome.fields[field]->len = 0;
    else if (in_args(parser))
        append_to_args(parser, bracket, 1, FALSE, "");
    if (G_LIKELY(parser->depth <= MAX_DEPTH))
        return TRUE;
    rl_builder_refuse(parser->chrome.events.builder, _("levels of JSON"), MAX_DEPTH);
    return FALSE;
}

static int on_map_start(void *data)
{
    return go_deeper(data, "{");
}

static int on_array_start(void *data)
{
    Parser *parser = data;
    if (parser->depth == 0 || (parser->depth == 1 && parser->events_follow)) {
        parser->event_depth = parser->depth + 2;
        parser->found_events = TRUE;
    }
    return go_deeper(parser, "[");
}

static int on_map_end(void *data)
{
    Parser *parser = data;
    if (parser->depth == parser->event_depth) {
        rl_chrome_add_event(&parser->chrome);
        parser->field = NO_FIELD;
    } else if (in_args(parser)) {
        append_to_args(parser, "}", 1, FALSE, "");
    }
    parser->depth--;
    return !parser->chrome.events.builder->error;
}

static int on_array_end(void *data)
{
    Parser *parser = data;
    if (in_args(parser))
        append_to_args(parser, "]", 1, FALSE, "");
    if (parser->depth-- + 1 == parser->event_depth)
        parser->event_depth = 0;
    return TRUE;
}

static void parse(Parser *parser, RlInput *input, yajl_handle yajl)
{
    RlBuilder *builder = parser->chrome.events.builder;
    guint64 stalled = 0;
    for (gsize length; !builder->error && (length = rl_input_fill(input, 1)) > 0;
         input->at = input->end) {
        parser->progressed = FALSE;
        if (yajl_parse(yajl, input->at, length) != yajl_status_ok) {
            rl_notice_count(rl_builder_notice(builder, RL_NOTICE_BAD_SYNTAX), RL_AT_BYTE,
                            rl_input_offset(input, input->at) + yajl_get_bytes_consumed(yajl));
            return;
        }
        stalled = parser->progressed ? 0 : stalled + length;
        if (stalled > MAX_STRING_BYTES)
            rl_builder_refuse(builder, _("bytes in one JSON value"), MAX_STRING_BYTES);
    }
    if (parser->depth > 0)
        rl_notice_count(rl_builder_notice(builder, RL_NOTICE_CUT_SHORT), RL_AT_BYTE,
                        input->end_offset);
}

static void read_chrome(const RlReading *reading)
{
    static const yajl_callbacks callbacks = {on_null,    on_boolean,     NULL,         NULL,
                                             on_number,  on_string,      on_map_start, on_key,
                                             on_map_end, on_array_start, on_array_end};
    g_autoptr(GString) arg_key = g_string_new(NULL);
    Parser parser = {.field = NO_FIELD, .arg_key = arg_key};
    rl_chrome_init(&parser.chrome, reading);
    yajl_handle yajl = yajl_alloc(&callbacks, NULL, &parser);
    /* A name that is not UTF-8 is escaped later, and must not end the reading. */
    yajl_config(yajl, yajl_dont_validate_strings, 1);
    parse(&parser, reading->input, yajl);
    yajl_free(yajl);
    if (!parser.found_events && !reading->builder->error)
        g_set_error_literal(
            &reading->builder->error, RL_ERROR, RL_ERROR_UNREADABLE,
            _("The JSON has no array of trace events, so there is nothing to show."));
    rl_chrome_finish(&parser.chrome);
}

static gboolean recognise(const RlInput *input)
{
    static const char *const keys[] = {"\"ph\"", "\"traceEvents\"", "\"systemTraceEvents\"",
                                       "\"stackFrames\"", "\"displayTimeUnit\""};
    char first[3] = "";
    gsize found = 0;
    for (const guint8 *at = input->at; at < input->end && found < 2; at++)
        if (!g_ascii_isspace(*at))
            first[found++] = (char)*at;
    if (!g_str_equal(first, "[{") && !g_str_equal(first, "{\""))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        if (rl_find_text(input->at, rl_input_length(input), keys[i]))
            return TRUE;
    return FALSE;
}

const RlFormat rl_format_chrome = {"chrome-json", recognise, read_chrome};
