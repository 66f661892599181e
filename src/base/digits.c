/* Writes short texts, and a count with its thousands separated. */
#include <rankline/base/digits.h>

#define ONE(a, b, c) ((a) | (b) << 8 | (c) << 16)
#define TEN(a, b)                                                                                  \
    ONE(a, b, 0), ONE(a, b, 1), ONE(a, b, 2), ONE(a, b, 3), ONE(a, b, 4), ONE(a, b, 5),            \
        ONE(a, b, 6), ONE(a, b, 7), ONE(a, b, 8), ONE(a, b, 9)
#define HUNDRED(a)                                                                                 \
    TEN(a, 0), TEN(a, 1), TEN(a, 2), TEN(a, 3), TEN(a, 4), TEN(a, 5), TEN(a, 6), TEN(a, 7),        \
        TEN(a, 8), TEN(a, 9)

const guint32 rl_three_digits[1000] = {HUNDRED(0), HUNDRED(1), HUNDRED(2), HUNDRED(3), HUNDRED(4),
                                       HUNDRED(5), HUNDRED(6), HUNDRED(7), HUNDRED(8), HUNDRED(9)};

RlShortText rl_short_text(const char *format, ...)
{
    RlShortText result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

RlShortText rl_count_text(gint64 count)
{
    /* Translators: what separates thousands, as in 10,000. */
    const char *separator = count <= -1000 || count >= 1000 ? C_("thousands separator", ",") : "";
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
