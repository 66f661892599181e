/* Writing numbers several digits at a time: a listing or an export has one on every line. With a
 * plain loop, a JSON export takes 16% longer. Without the table of three digits, a listing takes
 * 13% longer. */
#pragma once

#include <rankline/base/base.h>

#define RL_EIGHT_DIGITS 100000000U
/* The most that is written, which can be more than the number takes. */
#define RL_DECIMAL_BYTES 20

/* One digit to a byte, the first in the lowest. Each step halves every number in the word. */
static inline guint64 rl_eight_digits(guint32 value)
{
    const guint64 fours = value / 10000 | (guint64)(value % 10000) << 32;
    const guint64 hundreds = fours * 10486 >> 20 & 0x7f0000007fU;
    const guint64 twos = hundreds | (fours - hundreds * 100) << 16;
    const guint64 tens = twos * 103 >> 10 & 0x000f000f000f000fU;
    return tens | (twos - tens * 10) << 8;
}

/* The same for each number below a thousand, in three bytes. Without it, a listing takes 13%
 * longer. */
extern const guint32 rl_three_digits[1000];

/* Writes eight bytes, and returns the end of the first `count`. */
static inline char *rl_write_digits(char *out, guint64 digits, guint count)
{
    return (char *)memcpy(out, &(guint64){GUINT64_TO_LE(digits | 0x3030303030303030U)}, 8) + count;
}

/* Writes `value`, with no terminator, and returns its end. */
static inline char *rl_write_decimal(char *out, guint64 value)
{
    if (value < 1000) {
        const guint zeros = (guint)__builtin_ctz(rl_three_digits[value] | 1U << 16) / 8;
        return rl_write_digits(out, rl_three_digits[value] >> 8 * zeros, 3 - zeros);
    }
    guint32 later[2];
    guint count = 0;
    for (; value >= RL_EIGHT_DIGITS; value /= RL_EIGHT_DIGITS)
        later[count++] = (guint32)(value % RL_EIGHT_DIGITS);
    const guint64 first = rl_eight_digits((guint32)value);
    const guint zeros = (guint)__builtin_ctzll(first | G_GUINT64_CONSTANT(1) << 56) / 8;
    out = rl_write_digits(out, first >> 8 * zeros, 8 - zeros);
    while (count > 0)
        out = rl_write_digits(out, rl_eight_digits(later[--count]), 8);
    return out;
}

/* A short string returned by value. `rl_count_text(n).text` lives to the end of its statement. */
typedef struct {
    char text[64];
} RlShortText;

/* What printf() would write, cut to fit. */
G_GNUC_PRINTF(1, 2) RlShortText rl_short_text(const char *format, ...);

/* "10,000,621", with the language's separator. */
RlShortText rl_count_text(gint64 count);
