/* Writes arguments as JSON, laid out and cut short as those of a Chrome trace are. */
#include <math.h>

#include "perfetto.h"

#define MAX_DEPTH 32U
/* A long interned text is kept once, as an entry of RlRawArgs. Arguments that use it hold this
 * byte, which no JSON does, and the entry's number. */
#define QUOTE "\x01"
#define LONGEST_COPIED 32U

enum {
    NESTED_OBJECT = 1,
    NESTED_ARRAY,
};

static gboolean is_full(const GString *out)
{
    return out->len >= RL_MAX_ARGS_BYTES;
}

static void append_string(GString *out, const char *text)
{
    const gsize length = strnlen(text, RL_MAX_ARGS_BYTES);
    g_autofree char *safe =
        text[length] || !rl_text_is_plain(text, length) ? rl_text_safe(text, length) : NULL;
    rl_text_append_json(out, safe ? safe : text);
}

static void append_interned(RlPerfetto *reader, GString *out, RlInternedTable table, guint64 iid)
{
    const guint32 text = rl_perfetto_interned(reader, table, iid);
    if (text == RL_NONE || rl_names_length(&reader->texts, text) <= LONGEST_COPIED) {
        append_string(out, rl_perfetto_string(reader, text));
        return;
    }
    guint32 number = rl_map_get(&reader->quotes, text);
    if (number == RL_NONE) {
        g_autoptr(GString) json = g_string_new(NULL);
        append_string(json, rl_perfetto_string(reader, text));
        number = rl_events_keep_args(&reader->events, json->str, json->len);
        rl_perfetto_need(reader, number != RL_NONE && rl_map_set(&reader->quotes, text, number));
    }
    g_string_append(g_string_append(out, QUOTE), rl_id_text(number).text);
}

void rl_perfetto_lay_out_args(GString *out, const RlRawArgs *args, guint32 number)
{
    const gsize start = out->len;
    const char *raw = rl_raw_args_get(args, number);
    for (const char *quote; (quote = strstr(raw, QUOTE));) {
        char *rest;
        g_string_append_len(out, raw, quote - raw);
        g_string_append(out,
                        rl_raw_args_get(args, (guint32)g_ascii_strtoull(quote + 1, &rest, 10)));
        raw = out->len - start < RL_MAX_ARGS_BYTES ? rest : "…";
    }
    g_string_append(out, raw);
}

/* `name` is NULL for an element of an array. */
static void begin_item(GString *out, const char *name)
{
    if (!strchr("{[", out->str[out->len - 1]))
        g_string_append(out, ", ");
    if (name) {
        append_string(out, name);
        g_string_append(out, ": ");
    }
}

static void append_real(GString *out, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    /* Seventeen digits would show 0.1 as 0.10000000000000001. */
    g_ascii_formatd(text, sizeof text, "%.15g", value);
    if (isfinite(value))
        g_string_append(out, text);
    else
        append_string(out, text);
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep */
static void append_nested(RlPerfetto *reader, GString *out, ProtobufCBinaryData bytes, guint depth)
{
    const Pf__Nested *nested =
        depth < MAX_DEPTH ? pf__nested__unpack(&reader->arena.allocator, bytes.len, bytes.data)
                          : NULL;
    if (!nested) {
        g_string_append(out, "…");
    } else if (nested->type == NESTED_OBJECT || nested->type == NESTED_ARRAY) {
        const gboolean object = nested->type == NESTED_OBJECT;
        const gsize count = object ? MIN(nested->n_keys, nested->n_members) : nested->n_elements;
        g_string_append_c(out, object ? '{' : '[');
        for (gsize i = 0; i < count && !is_full(out); i++) {
            begin_item(out, object ? nested->keys[i] : NULL);
            append_nested(reader, out, object ? nested->members[i] : nested->elements[i],
                          depth + 1);
        }
        if (!is_full(out))
            g_string_append_c(out, object ? '}' : ']');
    } else if (nested->value_case == PF__NESTED__VALUE_INTEGER) {
        g_string_append(out, rl_id_text(nested->integer).text);
    } else if (nested->value_case == PF__NESTED__VALUE_REAL) {
        append_real(out, nested->real);
    } else if (nested->value_case == PF__NESTED__VALUE_TEXT) {
        append_string(out, nested->text);
    } else if (nested->value_case == PF__NESTED__VALUE_BOOLEAN) {
        g_string_append(out, nested->boolean ? "true" : "false");
    } else {
        g_string_append(out, "null");
    }
}

static void append_json(GString *out, const char *json)
{
    const gsize start = out->len;
    g_string_append_len(out, json, (gssize)strnlen(json, RL_MAX_ARGS_BYTES));
    g_strdelimit(out->str + start, QUOTE, '?');
}

static void append_scalar(RlPerfetto *reader, GString *out, const Pf__Argument *argument)
{
    char digits[RL_DECIMAL_BYTES];
    switch (argument->value_case) {
    case PF__ARGUMENT__VALUE_BOOLEAN:
        g_string_append(out, argument->boolean ? "true" : "false");
        break;
    case PF__ARGUMENT__VALUE_NATURAL:
        g_string_append_len(out, digits, rl_write_decimal(digits, argument->natural) - digits);
        break;
    case PF__ARGUMENT__VALUE_INTEGER:
        g_string_append(out, rl_id_text(argument->integer).text);
        break;
    case PF__ARGUMENT__VALUE_REAL:
        append_real(out, argument->real);
        break;
    case PF__ARGUMENT__VALUE_TEXT:
        append_string(out, argument->text);
        break;
    case PF__ARGUMENT__VALUE_TEXT_IID:
        append_interned(reader, out, RL_INTERNED_ARGUMENT_STRING, argument->text_iid);
        break;
    case PF__ARGUMENT__VALUE_POINTER:
        g_string_append_printf(out, "\"0x%" G_GINT64_MODIFIER "x\"", (guint64)argument->pointer);
        break;
    case PF__ARGUMENT__VALUE_JSON:
        append_json(out, argument->json);
        break;
    default:
        g_string_append(out, "null");
    }
}

static void begin_member(RlPerfetto *reader, GString *out, const Pf__Argument *argument)
{
    begin_item(out, argument->name);
    if (!argument->name) {
        append_interned(reader, out, RL_INTERNED_ARGUMENT_NAME, argument->name_iid);
        g_string_append(out, ": ");
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep */
static void append_value(RlPerfetto *reader, GString *out, const Pf__Argument *argument,
                         guint depth)
{
    const gboolean object = argument->n_members > 0;
    const gsize count = object ? argument->n_members : argument->n_elements;
    const ProtobufCBinaryData *items = object ? argument->members : argument->elements;
    if (argument->value_case == PF__ARGUMENT__VALUE_NESTED) {
        append_nested(reader, out, argument->nested, depth);
        return;
    }
    if (count == 0) {
        append_scalar(reader, out, argument);
        return;
    }
    g_string_append_c(out, object ? '{' : '[');
    for (gsize i = 0; i < count && !is_full(out); i++) {
        const Pf__Argument *item =
            depth < MAX_DEPTH
                ? pf__argument__unpack(&reader->arena.allocator, items[i].len, items[i].data)
                : NULL;
        if (object && item)
            begin_member(reader, out, item);
        else
            begin_item(out, NULL);
        if (!item) {
            g_string_append(out, "…");
            break;
        }
        append_value(reader, out, item, depth + 1);
    }
    if (!is_full(out))
        g_string_append_c(out, object ? '}' : ']');
}

static void add_args(RlPerfetto *reader, GString *out)
{
    g_string_append(out, is_full(out) ? "…" : "}");
    rl_events_add_args(&reader->events, reader->order, out->str, out->len);
}

void rl_perfetto_add_event_args(RlPerfetto *reader, const Pf__Event *event)
{
    if (event->n_arguments == 0)
        return;
    GString *out = g_string_assign(reader->scratch, "{");
    for (gsize i = 0; i < event->n_arguments && !is_full(out); i++) {
        begin_member(reader, out, event->arguments[i]);
        append_value(reader, out, event->arguments[i], 1);
    }
    rl_perfetto_need(reader, !reader->arena.no_memory);

    add_args(reader, out);
}

void rl_perfetto_add_stage_args(RlPerfetto *reader, const Pf__Stage *stage)
{
    if (stage->n_extras == 0 && !stage->has_submission)
        return;
    GString *out = g_string_assign(reader->scratch, "{");
    if (stage->has_submission) {
        begin_item(out, "submission_id");
        g_string_append(out, rl_id_text(stage->submission).text);
    }
    for (gsize i = 0; i < stage->n_extras && !is_full(out); i++) {
        const Pf__Pair *pair = stage->extras[i];
        begin_item(out, pair->name ? pair->name : "");
        append_string(out, pair->value ? pair->value : "");
    }
    add_args(reader, out);
}
