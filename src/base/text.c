/* Escapes text for people, JSON and the shell, and parses numbers and choices. */
#include <rankline/base/text.h>

gboolean rl_text_is_plain(const char *bytes, gsize length)
{
    for (gsize i = 0; i < length; i++)
        if ((guint8)(bytes[i] - ' ') > '~' - ' ')
            return FALSE;
    return TRUE;
}

static gboolean is_safe(gunichar character)
{
    if (!g_unichar_validate(character) || (character & 0xfffe) == 0xfffe)
        return FALSE;
    const GUnicodeType type = g_unichar_type(character);
    return type != G_UNICODE_CONTROL && type != G_UNICODE_FORMAT &&
           type != G_UNICODE_LINE_SEPARATOR && type != G_UNICODE_PARAGRAPH_SEPARATOR;
}

char *rl_text_safe(const char *bytes, gsize length)
{
    if (rl_text_is_plain(bytes, length))
        return g_strndup(length > 0 ? bytes : "", length);
    GString *safe = g_string_sized_new(length);
    for (const char *at = bytes, *end = bytes + length; at < end;) {
        if (is_safe(g_utf8_get_char_validated(at, end - at))) {
            const char *next = g_utf8_next_char(at);
            g_string_append_len(safe, at, next - at);
            at = next;
        } else {
            g_string_append_printf(safe, "\\x%02x", (guint8)*at++);
        }
    }
    return g_string_free(safe, FALSE);
}

void rl_text_append_json(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            g_string_append_c(out, '\\');
        if ((guint8)*text < ' ')
            g_string_append_printf(out, "\\u%04x", (guint)*text);
        else
            g_string_append_c(out, *text);
    }
    g_string_append_c(out, '"');
}

void rl_text_append_shell(GString *out, const char *text)
{
    const char *harmless = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "@_-+.,/:";
    if (*text && !text[strspn(text, harmless)]) {
        g_string_append(out, text);
    } else if (g_utf8_validate(text, -1, NULL)) {
        g_autofree char *quoted = g_shell_quote(text);
        g_string_append(out, quoted);
    } else {
        /* A file name in another encoding has to cross the clipboard as text. */
        g_string_append(out, "\"$(printf '");
        for (; *text; text++)
            g_string_append_printf(out, g_ascii_isalnum(*text) ? "%c" : "\\%03o", (guint8)*text);
        g_string_append(out, "')\"");
    }
}

static gboolean parse_exponent(const char *at, const char *end, gint64 *exponent)
{
    const gboolean negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    if (at == end || end - at > 3)
        return FALSE;
    for (*exponent = 0; at < end && g_ascii_isdigit(*at); at++)
        *exponent = *exponent * 10 + (negative ? '0' - *at : *at - '0');
    return at == end;
}

/* Reads digits as long as they fit. Any that are left over only add to `*lost`. */
static inline const char *take_digits(const char *at, const char *end, guint64 *value, gint64 *lost)
{
    guint64 number = *value;
    for (guint digit; at < end && (digit = (guint8)*at - (guint)'0') < 10; at++) {
        if (G_LIKELY(number < G_MAXUINT64 / 10))
            number = number * 10 + digit;
        else
            ++*lost;
    }
    *value = number;
    return at;
}

/* Multiplies by a power of ten, or divides and rounds. FALSE if the result is too large. */
static gboolean scale(guint64 *value, gint64 exponent)
{
    for (; exponent > 0 && *value > 0; exponent--)
        if (__builtin_mul_overflow(*value, 10U, value))
            return FALSE;
    for (; exponent < 0 && *value > 0; exponent++)
        *value = *value / 10 + (exponent == -1 && *value % 10 >= 5);
    return *value <= G_MAXINT64;
}

gboolean rl_parse_decimal(const char *text, gsize length, guint places, gint64 *scaled)
{
    const char *end = text + length;
    const gboolean negative = length > 0 && *text == '-';
    guint64 value = 0;
    gint64 lost = 0, exponent = 0;
    const char *point = take_digits(text + negative, end, &value, &lost), *last = point;
    if (point < end && *point == '.') {
        last = take_digits(point + 1, end, &value, &lost);
        lost -= last - point - 1;
    }
    if (point == text + negative ||
        (last < end && ((*last | ' ') != 'e' || !parse_exponent(last + 1, end, &exponent))) ||
        !scale(&value, exponent + lost + places))
        return FALSE;
    *scaled = negative ? -(gint64)value : (gint64)value;
    return TRUE;
}

int rl_parse_choice(const char *option, const char *word, const char *const *choices, int fallback,
                    GError **error)
{
    if (!word)
        return fallback;
    g_autoptr(GString) list = g_string_new(NULL);
    for (int i = 0; choices[i]; i++) {
        if (g_str_equal(word, choices[i]))
            return i;
        g_string_append_printf(list, "%s%s", i ? ", " : "", choices[i]);
    }
    rl_fail_invalid(error, _("%s cannot be “%s”. Choose one of: %s."), option, word, list->str);
    return -1;
}
