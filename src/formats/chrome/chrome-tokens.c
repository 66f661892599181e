/* Streams Chrome Trace Event JSON through yajl, and turns the fields of each event into tokens. */
#include <rankline/output.h>
#include <rankline/text.h>
#include <yajl/yajl_parse.h>

#include "chrome.h"

#define MAX_DEPTH 1000U
/* yajl keeps an unfinished string whole and scans it again with each chunk. */
#define MAX_STRING_BYTES ((guint64)32 << 20)
#define MAX_ARGS_BYTES 4096U
#define NO_FIELD RL_N_FIELDS

#define MAX_EVENT_BYTES (RL_INPUT_WINDOW / 2)
#define SHORT_VALUE_BYTES 32U

typedef struct RlChromeTokens {
    RlInput *json;
    yajl_handle yajl;
    const guint8 *window; /* where the text that is being parsed begins */
    gsize roomy;          /* a value that begins this far into it has SHORT_VALUE_BYTES to read */
    GString *out;         /* whole events */
    gsize pulled;         /* of `out` */
    char *next, *limit;   /* after `out`: for the current event's next token, and for its last */
    guint depth;
    guint event_depth; /* the depth inside an event; 0 outside the array of events */
    gboolean events_follow;
    RlField field; /* that the current value belongs to */
    GString *key, *args, *pairs;
    guint64 stalled;   /* bytes since the last value */
    guint64 broken_at; /* one past the offset of a syntax error */
} Parser;

/* Makes room for all that an event can add. */
static inline void begin_event(Parser *parser)
{
    parser->next = rl_string_reserve(parser->out, RL_INPUT_WINDOW);
    parser->limit = parser->next + MAX_EVENT_BYTES;
}

/* Returns where the text goes. */
static inline char *frame_token(Parser *parser, RlField field, guint16 length)
{
    char *token = parser->next;
    parser->next += (gsize)length + RL_TOKEN_HEADER_BYTES + 1;
    *token = (char)field;
    return rl_write_bytes(token + 1, &length, sizeof length);
}

/* A text is cut one byte past the longest name, so that a longer name is still refused. */
static void put_token(Parser *parser, RlField field, const char *text, gsize length)
{
    const guint16 kept = (guint16)MIN(length, RL_MAX_NAME_BYTES + 1);
    if (parser->next <= parser->limit)
        *rl_write_bytes(frame_token(parser, field, kept), text, kept) = '\0';
}

G_NO_INLINE static void put_args(Parser *parser)
{
    put_token(parser, RL_FIELD_ARGS, parser->args->str, parser->args->len);
    put_token(parser, RL_FIELD_ARG_PAIRS, parser->pairs->str, parser->pairs->len);
}

static inline void end_event(Parser *parser)
{
    if (parser->args->len > strlen("{}"))
        put_args(parser);
    *parser->next = RL_EVENT_END;
    parser->out->len = (gsize)(parser->next + 1 - parser->out->str);
    parser->args->len = parser->pairs->len = 0;
    parser->field = NO_FIELD;
    begin_event(parser);
}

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

G_NO_INLINE static void append_to_args(Parser *parser, const char *text, gsize length,
                                       gboolean quoted, const char *suffix)
{
    GString *args = parser->args;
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
    GString *pairs = parser->pairs;
    if (parser->field == RL_FIELD_ID) {
        g_autofree char *id =
            g_strdup_printf("%s %.*s", parser->key->str, (int)MIN(length, MAX_ARGS_BYTES), text);
        put_token(parser, RL_FIELD_ID, id, strlen(id));
    } else if (in_args(parser)) {
        append_to_args(parser, text, length, quoted, "");
        if (parser->depth == parser->event_depth + 1 && pairs->len < MAX_ARGS_BYTES) {
            g_string_append_c(g_string_append(pairs, parser->key->str), '\0');
            g_string_append_c(g_string_append_len(
                                  pairs, text, (gssize)strnlen(text, MIN(length, MAX_ARGS_BYTES))),
                              '\0');
        }
    }
}

G_NO_INLINE static int on_any_value(Parser *parser, const char *text, gsize length, gboolean quoted)
{
    parser->stalled = 0;
    if (parser->depth != parser->event_depth)
        add_nested_value(parser, text, length, quoted);
    else if (parser->field < RL_FIELD_ARGS)
        put_token(parser, parser->field, text, length);
    return TRUE;
}

/* Nearly every value is a short field, and a copy of a fixed size spares it a call. */
static inline int on_value(Parser *parser, const char *text, gsize length, gboolean quoted)
{
    parser->stalled = 0;
    if (G_UNLIKELY(parser->depth != parser->event_depth || parser->field >= RL_FIELD_ARGS ||
                   length > SHORT_VALUE_BYTES || parser->next > parser->limit ||
                   (guintptr)text - (guintptr)parser->window >= parser->roomy))
        return on_any_value(parser, text, length, quoted);
    char *out = frame_token(parser, parser->field, (guint16)length);
    ((char *)memcpy(out, text, SHORT_VALUE_BYTES))[length] = '\0';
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
    return on_any_value(data, value ? "true" : "false", value ? 4 : 5, FALSE);
}

static int on_null(void *data)
{
    Parser *parser = data;
    return on_any_value(parser, "null", in_args(parser) ? 4 : 0, FALSE);
}

G_NO_INLINE static void on_other_key(Parser *parser, const char *key, gsize length)
{
    g_string_append_len(g_string_truncate(parser->key, 0), key,
                        (gssize)MIN(length, MAX_ARGS_BYTES));
    if (in_args(parser)) {
        append_to_args(parser, key, length, TRUE, ": ");
    } else if (parser->depth == 1) {
        const char *const other_events[] = {"systemTraceEvents", "samples", "powerTraceAsString",
                                            NULL};
        parser->events_follow = g_str_equal(parser->key->str, "traceEvents");
        if (g_strv_contains(other_events, parser->key->str)) {
            put_token(parser, RL_FIELD_SKIPPED, key, length);
            end_event(parser);
        }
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
    parser->stalled = 0;
    parser->depth++;
    if (in_args(parser))
        append_to_args(parser, bracket, 1, FALSE, "");
    return parser->depth <= MAX_DEPTH;
}

static int on_map_start(void *data)
{
    return go_deeper(data, "{");
}

static int on_array_start(void *data)
{
    Parser *parser = data;
    if (parser->depth == 0 || (parser->depth == 1 && parser->events_follow))
        parser->event_depth = parser->depth + 2;
    return go_deeper(parser, "[");
}

static int on_map_end(void *data)
{
    Parser *parser = data;
    if (parser->depth == parser->event_depth)
        end_event(parser);
    else if (in_args(parser))
        append_to_args(parser, "}", 1, FALSE, "");
    parser->depth--;
    return TRUE;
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

RlChromeTokens *rl_chrome_tokens_new(RlInput *json)
{
    static const yajl_callbacks callbacks = {on_null,    on_boolean,     NULL,         NULL,
                                             on_number,  on_string,      on_map_start, on_key,
                                             on_map_end, on_array_start, on_array_end};
    Parser *parser = g_new(Parser, 1);
    *parser = (Parser){.json = json,
                       .yajl = yajl_alloc(&callbacks, NULL, parser),
                       .out = g_string_new(NULL),
                       .field = NO_FIELD,
                       .key = g_string_new(NULL),
                       .args = g_string_new(NULL),
                       .pairs = g_string_new(NULL)};
    begin_event(parser);
    /* A name that is not UTF-8 is escaped later, and must not end the reading. */
    yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
    return parser;
}

/* Moves the current event's tokens to the front. */
static void forget_pulled(Parser *parser)
{
    const char *event = parser->out->str + parser->out->len;
    const gsize begun = (gsize)(parser->next - event);
    memmove(parser->out->str, event, begun);
    parser->pulled = parser->out->len = 0;
    begin_event(parser);
    parser->next += begun;
}

gssize rl_chrome_tokens_pull(gpointer tokens, guint8 *buffer, gsize size, GError **error)
{
    Parser *parser = tokens;
    RlInput *json = parser->json;
    for (gsize length; parser->pulled == parser->out->len && !parser->broken_at &&
                       (length = rl_input_fill(json, 1)) > 0;
         json->at = json->end) {
        forget_pulled(parser);
        parser->window = json->at;
        parser->roomy = length - MIN(length, SHORT_VALUE_BYTES);
        parser->stalled += length;
        if (yajl_parse(parser->yajl, json->at, length) != yajl_status_ok)
            parser->broken_at =
                rl_input_offset(json, json->at) + yajl_get_bytes_consumed(parser->yajl) + 1;
        if ((parser->depth > MAX_DEPTH && !rl_fail_limit(error, _("levels of JSON"), MAX_DEPTH)) ||
            (parser->stalled > MAX_STRING_BYTES &&
             !rl_fail_limit(error, _("bytes in one JSON value"), MAX_STRING_BYTES)))
            return -1;
    }
    size = MIN(size, parser->out->len - parser->pulled);
    memcpy(buffer, parser->out->str + parser->pulled, size);
    parser->pulled += size;
    return (gssize)size;
}

void rl_chrome_tokens_finish(RlChromeTokens *parser, RlNotice *notices)
{
    if (parser->broken_at)
        rl_notice_count(&notices[RL_NOTICE_BAD_SYNTAX], RL_AT_BYTE, parser->broken_at - 1);
    else if (parser->depth > 0)
        rl_notice_count(&notices[RL_NOTICE_CUT_SHORT], RL_AT_BYTE, parser->json->end_offset);
    yajl_free(parser->yajl);
    g_string_free(parser->out, TRUE);
    g_string_free(parser->key, TRUE);
    g_string_free(parser->args, TRUE);
    g_string_free(parser->pairs, TRUE);
    g_free(parser);
}
