/* The marks that a console leaves on one line of text. Only the source of lines needs these. */
#pragma once

#include "slice.h"

/* Up to the first colon of its clock. */
#define RL_LONGEST_DATE 24U

/* Whether the line's first colon comes early and follows a digit, as a clock's does. */
static inline gboolean rl_may_have_clock(RlSlice line)
{
    const char *colon = memchr(line.at, ':', MIN(line.length, RL_LONGEST_DATE));
    return colon && colon > line.at && g_ascii_isdigit(colon[-1]);
}

/* A quick test of a line that is not empty. */
static inline gboolean rl_may_have_stamp(RlSlice line)
{
    return *line.at == '[' || *line.at == '<' || g_ascii_isdigit(*line.at) ||
           rl_may_have_clock(line);
}

/* Removes the times and dates before a line. Returns how many were in the kernel's form. */
guint rl_take_stamps(RlSlice *line);

/* Where the first stamp such as "[  812.004512]" begins, or NULL. */
const char *rl_find_kernel_stamp(RlSlice text);

/* Where the first escape, backspace or no-break space is, or NULL. */
const char *rl_find_terminal_code(RlSlice text);

/* Rewrites the text as a terminal would show it, and returns its new length. */
gsize rl_apply_terminal_codes(char *text, gsize length);
