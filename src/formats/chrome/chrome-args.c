/* Parses an event's raw arguments, once something needs them. They are valid JSON, or its start. */
#include <yajl/yajl_parse.h>

#include "chrome.h"

/* The longest escape, as in \u0416. */
#define ESCAPE_BYTES 6U

typedef enum {
    ITEM_KEY,
    ITEM_STRING,
    ITEM_LITERAL,
    ITEM_OPENING,
    ITEM_CLOSING,
} Item;

typedef struct Reader Reader;

struct Reader {
    /* FALSE stops the reading. */
    gboolean (*take)(Reader *reader, Item item, const char *text, gsize length);
    GString *out;
    gsize start;    /* of what has been added to `out` */
    gsize key_from; /* in a list: where the last whole pair ends */
    int depth;
};

static int give(Reader *reader, Item item, const void *text, gsize length)
{
    reader->depth += (item == ITEM_OPENING) - (item == ITEM_CLOSING);
    return reader->take(reader, item, text, MIN(length, RL_MAX_ARGS_BYTES));
}

static int on_null(void *reader)
{
    return give(reader, ITEM_LITERAL, "null", 4);
}

static int on_boolean(void *reader, int value)
{
    return give(reader, ITEM_LITERAL, value ? "true" : "false", value ? 4 : 5);
}

static int on_number(void *reader, const char *text, size_t length)
{
    return give(reader, ITEM_LITERAL, text, length);
}

static int on_string(void *reader, const unsigned char *text, size_t length)
{
    return give(reader, ITEM_STRING, text, length);
}

static int on_key(void *reader, const unsigned char *text, size_t length)
{
    return give(reader, ITEM_KEY, text, length);
}

static int on_map_start(void *reader)
{
    return give(reader, ITEM_OPENING, "{", 1);
}

static int on_map_end(void *reader)
{
    return give(reader, ITEM_CLOSING, "}", 1);
}

static int on_array_start(void *reader)
{
    return give(reader, ITEM_OPENING, "[", 1);
}

static int on_array_end(void *reader)
{
    return give(reader, ITEM_CLOSING, "]", 1);
}

/* Text that was cut may end in half an escape. */
static gsize usable_length(const char *raw)
{
    gsize length = strlen(raw);
    if (length <= RL_MAX_NAME_BYTES)
        return length;
    const char *escape = memchr(raw + length - ESCAPE_BYTES, '\\', ESCAPE_BYTES);
    if (!escape)
        return length;
    const gsize at = (gsize)(escape - raw);
    for (length = at; raw[length - 1] == '\\';)
        length--;
    return at - (at - length) % 2;
}

static void read_args(Reader *reader, const char *raw)
{
    static const yajl_callbacks callbacks = {on_null,    on_boolean,     NULL,         NULL,
                                             on_number,  on_string,      on_map_start, on_key,
                                             on_map_end, on_array_start, on_array_end};
    yajl_handle yajl = yajl_alloc(&callbacks, NULL, reader);
    yajl_config(yajl, yajl_dont_validate_strings, 1);
    /* The quote ends a string that was cut, so that its start is still shown. */
    if (yajl_parse(yajl, (const guint8 *)raw, usable_length(raw)) == yajl_status_ok &&
        reader->depth > 0)
        yajl_parse(yajl, (const guint8 *)"\"", 1);
    yajl_free(yajl);
}

static gboolean lay_out_item(Reader *reader, Item item, const char *text, gsize length)
{
    GString *out = reader->out;
    if (out->len > reader->start && item != ITEM_CLOSING && !strchr("{[ ", out->str[out->len - 1]))
        g_string_append(out, ", ");
    if (item == ITEM_KEY || item == ITEM_STRING) {
        g_autofree char *safe = rl_text_safe(text, length);
        rl_text_append_json(out, safe);
    } else {
        g_string_append_len(out, text, (gssize)length);
    }
    if (out->len - reader->start >= RL_MAX_ARGS_BYTES)
        return FALSE;
    g_string_append(out, item == ITEM_KEY ? ": " : "");
    return TRUE;
}

void rl_chrome_args_lay_out(GString *out, const RlRawArgs *args, guint32 number)
{
    Reader reader = {.take = lay_out_item, .out = out, .start = out->len};
    read_args(&reader, rl_raw_args_get(args, number));
    if (reader.depth > 0)
        g_string_append(out, "…");
}

static gboolean list_item(Reader *reader, Item item, const char *text, gsize length)
{
    GString *out = reader->out;
    if (reader->depth != 1 || item == ITEM_OPENING || item == ITEM_CLOSING)
        return TRUE;
    if (item == ITEM_KEY)
        g_string_truncate(out, reader->key_from);
    else if (out->len == reader->key_from) /* an array's elements have no keys */
        return TRUE;
    g_string_append_c(g_string_append_len(out, text, (gssize)strnlen(text, length)), '\0');
    if (item != ITEM_KEY)
        reader->key_from = out->len;
    return out->len - reader->start < RL_MAX_ARGS_BYTES || item == ITEM_KEY;
}

void rl_chrome_args_list(GString *out, const char *raw)
{
    Reader reader = {.take = list_item, .out = out, .start = out->len, .key_from = out->len};
    read_args(&reader, raw);
    g_string_truncate(out, reader.key_from);
}
