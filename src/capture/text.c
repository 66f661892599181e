#include <rankline/text.h>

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
    GString *safe = g_string_sized_new(length);
    for (const char *at = bytes, *end = bytes + length; at < end;) {
        if (is_safe(g_utf8_get_char_validated(at, end - at))) {
            const char *next = g_utf8_next_char(at);
            g_string_append_len(safe, at, next - at);
            at = next;
        } else {
            const guint8 byte = (guint8)*at++;
            const char *digits = "0123456789abcdef";
            g_string_append_len(safe, (char[]){'\\', 'x', digits[byte / 16], digits[byte % 16]}, 4);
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

char *rl_write_decimal(char *out, guint64 value)
{
    static const char pairs[] = "0001020304050607080910111213141516171819202122232425262728293031"
                                "3233343536373839404142434445464748495051525354555657585960616263"
                                "6465666768697071727374757677787980818283848586878889909192939495"
                                "96979899";
    guint length = 1;
    for (guint64 limit = 10; length < 20 && value >= limit; limit *= 10)
        length++;
    char *at = out + length;
    for (; value >= 10; value /= 100) {
        at -= 2;
        memcpy(at, pairs + value % 100 * 2, 2);
    }
    if (at > out)
        *out = (char)('0' + value);
    return out + length;
}

RlShortText rl_count_text(gint64 count)
{
    /* Translators: what separates thousands, as in 10,000. */
    const char *separator = C_("thousands separator", ",");
    char digits[24];
    const char *end = rl_write_decimal(digits, count < 0 ? -(guint64)count : (guint64)count);
    RlShortText result = {{count < 0 ? '-' : '\0'}};
    for (const char *digit = digits; digit < end; digit++) {
        if (digit > digits && (end - digit) % 3 == 0)
            g_strlcat(result.text, separator, sizeof result.text);
        g_strlcat(result.text, (char[]){*digit, '\0'}, sizeof result.text);
    }
    return result;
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

static const char *skip_digits(const char *at, const char *end)
{
    while (at < end && (guint8)(*at - '0') < 10)
        at++;
    return at;
}

gboolean rl_parse_decimal(const char *text, gsize length, guint places, gint64 *whole,
                          gint64 *fraction)
{
    const char *end = text + length;
    const gboolean negative = length > 0 && *text == '-';
    const char *digit = text + negative, *point = skip_digits(digit, end);
    const char *last = point < end && *point == '.' ? skip_digits(point + 1, end) : point;
    gint64 exponent = 0;
    if (point == digit ||
        (last < end && ((*last | ' ') != 'e' || !parse_exponent(last + 1, end, &exponent))))
        return FALSE;

    /* Digits are taken in order; the exponent only moves where the whole part ends. */
    const gint64 whole_digits = point - digit + exponent;
    gint64 units = 0, part = 0;
    for (gint64 i = MIN(whole_digits, 0); i <= whole_digits + places; i++) {
        digit += i >= 0 && digit == point && digit < last;
        const int value = i >= 0 && digit < last ? *digit++ - '0' : 0;
        if (i < whole_digits) {
            if (G_UNLIKELY(units > (G_MAXINT64 - 9) / 10))
                return FALSE;
            units = units * 10 + value;
        } else {
            part = i < whole_digits + places ? part * 10 + value : part + (value >= 5);
        }
    }
    *whole = negative ? -units : units;
    *fraction = negative ? -part : part;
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
    g_set_error(error, RL_ERROR, RL_ERROR_INVALID, _("%s cannot be “%s”. Choose one of: %s."),
                option, word, list->str);
    return -1;
}
