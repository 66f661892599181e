/* A kernel message can break into any line on a console. */
#pragma once

#include <glib.h>

/* Whether `at`, a bracket, begins a stamp such as "[  812.004512]". */
static inline gboolean rl_is_kernel_stamp(const char *at, const char *end)
{
    for (at++; at < end && *at == ' ';)
        at++;
    guint points = 0;
    const char *start = at;
    for (; at < end && (g_ascii_isdigit(*at) || *at == '.'); at++)
        points += *at == '.';
    return points == 1 && at - start >= 3 && at < end && *at == ']';
}

/* Where the first kernel message in the text begins, or NULL. */
static inline const char *rl_find_kernel_message(const char *at, const char *end)
{
    while ((at = memchr(at, '[', (gsize)(end - at))) && !rl_is_kernel_stamp(at, end))
        at++;
    return at;
}
