/* Streams Chrome Trace Event JSON through yajl, and turns the fields of each event into tokens.
 *
 * The events may be in an array, in an object or one after another. Spare or missing commas
 * between them do no harm, and an event that is broken only in its final args is kept without
 * them. */
#include <rankline/base/output.h>
#include <yajl/yajl_parse.h>

#include "chrome.h"
#include "formats/text/slice.h"

#define MAX_DEPTH 1000U
/* yajl keeps an unfinished string whole and scans it again with each chunk. */
#define MAX_STRING_BYTES ((guint64)32 << 20)
#define NO_FIELD RL_N_FIELDS

#define MAX_EVENT_BYTES (RL_INPUT_WINDOW / 2)
#define SHORT_VALUE_BYTES 32U

/* yajl reports a fault after the token, which may have swallowed the start of the next event. */
#define LOOK_BACK_BYTES 4U
#define LOOK_AHEAD_BYTES 256U

typedef enum {
    MEMBER_OTHER,
    MEMBER_EVENTS,
    MEMBER_FTRACE,
} Member;

typedef enum {
    FORM_ARRAY,     /* or events with no brackets around them */
    FORM_UNDECIDED, /* an object, which may turn out to be an event */
    FORM_OBJECT,
} Form;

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
    Form form;
    Member member; /* of the outermost object */
    RlField field; /* that the current value belongs to */
    GString *key, *args;
    const guint8 *args_from; /* in the window: the rest of the arguments that are open, or NULL */
    guint64 stalled;         /* bytes since the last value */
    gboolean seeking;        /* for a place to go on from, after a fault */
    gboolean recovering; /* no event has come since, so an object may be part of the broken one */
    gsize kept;          /* bytes at the window's start that are parsed already, to look back at */
    RlNotice faults;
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

/* The text of a field that the current event has so far, or NULL. */
static const char *find_token(const Parser *parser, RlField field)
{
    guint16 length;
    for (const char *token = parser->out->str + parser->out->len; token < parser->next;
         token += RL_TOKEN_HEADER_BYTES + length + 1) {
        if (*token == (char)field)
            return token + RL_TOKEN_HEADER_BYTES;
        memcpy(&length, token + 1, sizeof length);
    }
    return NULL;
}

static inline void reset_event(Parser *parser)
{
    parser->args->len = 0;
    parser->args_from = NULL;
    parser->field = NO_FIELD;
    begin_event(parser);
}

static inline void end_event(Parser *parser)
{
    if (parser->args->len > 0)
        put_token(parser, RL_FIELD_ARGS, parser->args->str, parser->args->len);
    *parser->next = RL_EVENT_END;
    parser->out->len = (gsize)(parser->next + 1 - parser->out->str);
    reset_event(parser);
}

static void put_event_of(Parser *parser, RlField field, const char *text, gsize length)
{
    put_token(parser, field, text, length);
    end_event(parser);
}

static void put_ftrace_lines(Parser *parser, const char *text, gsize length)
{
    for (RlSlice rest = {text, length}; rest.length > 0;) {
        const RlSlice line = rl_slice_take(&rest, '\n');
        put_event_of(parser, RL_FIELD_FTRACE_LINE, line.at, line.length);
    }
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
    case 5:
        return IS("scope") ? RL_FIELD_ID_SCOPE : NO_FIELD;
    default:
        return NO_FIELD;
    }
#undef IS
}

/* Just after the token that yajl is reporting. */
static const guint8 *position(const Parser *parser)
{
    return parser->window + yajl_get_bytes_consumed(parser->yajl);
}

/* Keeps as much as a token can hold. */
static void copy_args(Parser *parser, const guint8 *end)
{
    GString *args = parser->args;
    const gsize length = MIN((gsize)(end - parser->args_from), RL_MAX_NAME_BYTES + 1 - args->len);
    rl_string_commit(args,
                     rl_write_bytes(rl_string_reserve(args, length), parser->args_from, length));
}

static void end_args(Parser *parser)
{
    copy_args(parser, position(parser));
    parser->args_from = NULL;
    const char *inside = parser->args->str + 1;
    while (g_ascii_isspace(*inside))
        inside++;
    if (*inside == '}' || *inside == ']')
        parser->args->len = 0;
}

/* An id2 is an object, whose key says how far the id reaches. */
static void put_nested_id(Parser *parser, const char *text, gsize length)
{
    GString *key = parser->key;
    const gsize key_length = key->len;
    g_string_append_len(g_string_append_c(key, ' '), text, (gssize)MIN(length, RL_MAX_ARGS_BYTES));
    put_token(parser, RL_FIELD_ID, key->str, key->len);
    g_string_truncate(key, key_length);
}

G_NO_INLINE static int on_any_value(Parser *parser, const char *text, gsize length, gboolean quoted)
{
    parser->stalled = 0;
    if (parser->depth == 1 && parser->member == MEMBER_FTRACE && quoted)
        put_ftrace_lines(parser, text, length);
    else if (parser->depth != parser->event_depth && parser->field == RL_FIELD_ID)
        put_nested_id(parser, text, length);
    else if (parser->depth == parser->event_depth && parser->field < RL_FIELD_ARGS)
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
        return parser->args_from || on_any_value(parser, text, length, quoted);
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
    return on_any_value(data, "", 0, FALSE);
}

/* FALSE if the key shows that the outermost object is itself an event. */
static gboolean begin_member(Parser *parser, const char *key)
{
    if (parser->form == FORM_UNDECIDED && g_str_equal(key, "ph"))
        return FALSE;
    parser->member = g_str_equal(key, "traceEvents")         ? MEMBER_EVENTS
                     : g_str_equal(key, "systemTraceEvents") ? MEMBER_FTRACE
                                                             : MEMBER_OTHER;
    if (parser->member != MEMBER_OTHER)
        parser->form = FORM_OBJECT;
    else if (g_str_equal(key, "samples") || g_str_equal(key, "powerTraceAsString"))
        put_event_of(parser, RL_FIELD_SKIPPED, key, strlen(key));
    return TRUE;
}

G_NO_INLINE static int on_other_key(Parser *parser, const char *key, gsize length)
{
    g_string_append_len(g_string_truncate(parser->key, 0), key,
                        (gssize)MIN(length, RL_MAX_ARGS_BYTES));
    if (parser->depth == 1)
        return begin_member(parser, parser->key->str);
    if (parser->member == MEMBER_FTRACE) {
        /* Windows puts an object of its own events there. */
        parser->member = MEMBER_OTHER;
        put_event_of(parser, RL_FIELD_SKIPPED, "systemTraceEvents", strlen("systemTraceEvents"));
    }
    return TRUE;
}

static int on_key(void *data, const unsigned char *key, size_t length)
{
    Parser *parser = data;
    if (G_UNLIKELY(parser->depth != parser->event_depth))
        return parser->args_from || on_other_key(parser, (const char *)key, length);
    parser->field = field_for((const char *)key, length);
    return TRUE;
}

static inline int go_deeper(void *data)
{
    Parser *parser = data;
    parser->stalled = 0;
    if (parser->depth++ == parser->event_depth && parser->field == RL_FIELD_ARGS) {
        parser->args->len = 0;
        parser->args_from = position(parser) - 1;
    }
    return parser->depth <= MAX_DEPTH;
}

static int on_array_start(void *data)
{
    Parser *parser = data;
    if (parser->depth == 0 || (parser->depth == 1 && parser->member == MEMBER_EVENTS))
        parser->event_depth = parser->depth + 2;
    return go_deeper(parser);
}

static inline void leave_nested(Parser *parser)
{
    if (parser->args_from && parser->depth == parser->event_depth + 1)
        end_args(parser);
}

static int on_map_end(void *data)
{
    Parser *parser = data;
    if (parser->depth != parser->event_depth) {
        leave_nested(parser);
    } else if (G_UNLIKELY(parser->recovering) && !find_token(parser, RL_FIELD_PHASE)) {
        reset_event(parser);
    } else {
        parser->recovering = FALSE;
        end_event(parser);
    }
    parser->depth--;
    return TRUE;
}

static int on_array_end(void *data)
{
    Parser *parser = data;
    leave_nested(parser);
    if (parser->depth-- + 1 == parser->event_depth)
        parser->event_depth = 0;
    return TRUE;
}

/* yajl cannot go on after a fault. A new one is led to the same place by reading `opening`. */
static void start_parsing(Parser *parser, const char *opening)
{
    static const yajl_callbacks callbacks = {on_null,    on_boolean,     NULL,        NULL,
                                             on_number,  on_string,      go_deeper,   on_key,
                                             on_map_end, on_array_start, on_array_end};
    g_clear_pointer(&parser->yajl, yajl_free);
    parser->yajl = yajl_alloc(&callbacks, NULL, parser);
    /* A name that is not UTF-8 is escaped later, and must not end the reading. */
    yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
    yajl_config(parser->yajl, yajl_allow_multiple_values, 1);
    parser->depth = parser->event_depth = 0;
    parser->member = MEMBER_OTHER;
    parser->seeking = FALSE;
    reset_event(parser);
    yajl_parse(parser->yajl, (const guint8 *)opening, strlen(opening));
}

static void resume_events(Parser *parser)
{
    start_parsing(parser, parser->form == FORM_ARRAY ? "[" : "{\"traceEvents\":[");
}

RlChromeTokens *rl_chrome_tokens_new(RlInput *json)
{
    const RlSlice head = rl_slice_trim(rl_input_text(json));
    Parser *parser = g_new(Parser, 1);
    *parser =
        (Parser){.json = json,
                 .out = g_string_new(NULL),
                 .form = rl_has_prefix(head.at, head.length, "{") ? FORM_UNDECIDED : FORM_ARRAY,
                 .key = g_string_new(NULL),
                 .args = g_string_new(NULL)};
    start_parsing(parser, "");
    return parser;
}

/* Passes over the window up to an object that may be an event, or to the ftrace text. */
static void seek_event(Parser *parser)
{
    RlInput *json = parser->json;
    const guint8 *last = json->ended ? json->end : json->end - LOOK_AHEAD_BYTES;
    for (; json->at < last; json->at++) {
        RlSlice rest = {(const char *)json->at, MIN(rl_input_length(json), LOOK_AHEAD_BYTES)};
        if (rl_slice_skip(&rest, "\"systemTraceEvents\"")) {
            start_parsing(parser, "{");
            return;
        }
        if (rl_slice_skip(&rest, "{") && (rest = rl_slice_trim(rest)).length > 0 &&
            *rest.at == '"') {
            resume_events(parser);
            return;
        }
    }
}

/* An event that is whole up to its arguments is kept, or its call would be lost with them. */
static gboolean is_broken_only_in_args(const Parser *parser)
{
    const char *phase = find_token(parser, RL_FIELD_PHASE);
    if (parser->field != RL_FIELD_ARGS || !phase || !*phase || !strchr("BEXbenSFiIR", *phase))
        return FALSE;
    return find_token(parser, RL_FIELD_TS) && find_token(parser, RL_FIELD_PID) &&
           find_token(parser, RL_FIELD_NAME) &&
           (*phase != 'X' || find_token(parser, RL_FIELD_DUR)) &&
           (!strchr("benSF", *phase) || find_token(parser, RL_FIELD_ID));
}

/* yajl stopped after `used` bytes of the window. */
static void recover(Parser *parser, gsize used)
{
    RlInput *json = parser->json;
    const guint8 last = used > 0 ? json->at[used - 1] : '\0';
    /* Between events, a comma too many or too few loses nothing. */
    if (parser->depth + 1 == parser->event_depth &&
        (last == ',' || last == '{' || (last == ']' && !parser->recovering))) {
        json->at += used - (last != ',');
        resume_events(parser);
        return;
    }
    if (!parser->recovering || find_token(parser, RL_FIELD_PHASE))
        rl_notice_count(&parser->faults, RL_AT_BYTE, rl_input_offset(json, json->at) + used);
    if (is_broken_only_in_args(parser)) {
        parser->args->len = 0;
        end_event(parser);
    }
    reset_event(parser);
    parser->seeking = parser->recovering = TRUE;
    json->at += MAX(used, LOOK_BACK_BYTES + 1) - LOOK_BACK_BYTES;
}

/* FALSE past a limit. */
static gboolean parse_window(Parser *parser, GError **error)
{
    RlInput *json = parser->json;
    const gsize kept = parser->kept, length = rl_input_length(json) - kept;
    parser->kept = 0;
    parser->window = json->at + kept;
    parser->roomy = length - MIN(length, SHORT_VALUE_BYTES);
    parser->stalled += length;
    if (parser->args_from)
        parser->args_from = parser->window;
    const yajl_status status = yajl_parse(parser->yajl, parser->window, length);
    if (parser->depth > MAX_DEPTH)
        return rl_fail_limit(error, _("levels of JSON"), MAX_DEPTH);
    if (parser->stalled > MAX_STRING_BYTES)
        return rl_fail_limit(error, _("bytes in one JSON value"), MAX_STRING_BYTES);
    if (status == yajl_status_ok) {
        if (parser->args_from)
            copy_args(parser, json->end);
        parser->kept = MIN(kept + length, LOOK_BACK_BYTES);
        json->at = json->end - parser->kept;
    } else if (status == yajl_status_client_canceled) {
        /* The first object is an event: read it again as one. */
        parser->form = FORM_ARRAY;
        resume_events(parser);
    } else {
        parser->stalled = 0;
        recover(parser, kept + MIN(yajl_get_bytes_consumed(parser->yajl), length));
    }
    return TRUE;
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
    while (parser->pulled == parser->out->len &&
           rl_input_fill(json, LOOK_AHEAD_BYTES + 1) > parser->kept) {
        forget_pulled(parser);
        if (parser->seeking)
            seek_event(parser);
        else if (!parse_window(parser, error))
            return -1;
    }
    size = MIN(size, parser->out->len - parser->pulled);
    memcpy(buffer, parser->out->str + parser->pulled, size);
    parser->pulled += size;
    return (gssize)size;
}

void rl_chrome_tokens_finish(RlChromeTokens *parser, RlNotice *notices)
{
    notices[RL_NOTICE_BAD_SYNTAX] = parser->faults;
    /* The bracket that closes a bare array is optional. */
    if (!parser->recovering && parser->depth > (parser->form == FORM_ARRAY ? 1U : 0U))
        rl_notice_count(&notices[RL_NOTICE_TRACE_CUT], RL_AT_BYTE, parser->json->end_offset);
    yajl_free(parser->yajl);
    g_string_free(parser->out, TRUE);
    g_string_free(parser->key, TRUE);
    g_string_free(parser->args, TRUE);
    g_free(parser);
}
