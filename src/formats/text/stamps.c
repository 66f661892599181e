/* Recognises the times and dates that the kernel, terminal programs and loggers put before a line.
 */
#include "console.h"

#define LONGEST_BRACKETS 48U
/* The kernel pads its seconds to five columns, which tells its stamp from a number in a name. */
#define KERNEL_STAMP "[____9.999999]"

/* In a pattern, 9 is a digit, _ a digit or a space, + any digits, and A a word in any language. */
static gboolean skip_pattern(RlSlice *text, const char *pattern)
{
    const char *at = text->at, *end = at + text->length;
    for (; *pattern; pattern++) {
        const char *start = at;
        if (*pattern == '+')
            while (at < end && g_ascii_isdigit(*at))
                at++;
        else if (*pattern == 'A')
            while (at < end && (g_ascii_isalpha(*at) || (guint8)*at >= 0x80 || *at == '.'))
                at++;
        else if (at < end && (*pattern == '9' || *pattern == '_'))
            at += g_ascii_isdigit(*at) || (*pattern == '_' && *at == ' ');
        else
            at += at < end && *at == *pattern;
        if (at == start)
            return FALSE;
    }
    *text = (RlSlice){at, (gsize)(end - at)};
    return TRUE;
}

static gboolean skip_any(RlSlice *text, const char *const *patterns)
{
    while (*patterns && !skip_pattern(text, *patterns))
        patterns++;
    return *patterns != NULL;
}

#define SKIP_ANY(text, ...) skip_any(text, (const char *const[]){__VA_ARGS__, NULL})

static gboolean is_kernel_stamp(RlSlice text)
{
    const gsize length = text.length;
    if (!rl_slice_skip(&text, "["))
        return FALSE;
    const gboolean padded = rl_slice_take_any(&text, " ").length > 0;
    return skip_pattern(&text, "+.999999]") &&
           (padded || length - text.length >= strlen(KERNEL_STAMP));
}

const char *rl_find_kernel_stamp(RlSlice text)
{
    const char *end = text.at + text.length;
    for (const char *at = text.at; (at = memchr(at, '[', (gsize)(end - at))); at++)
        if (end - at > 4 && at[4] != ']' && is_kernel_stamp((RlSlice){at, (gsize)(end - at)}))
            return at;
    return NULL;
}

/* Whether what stood in brackets has a clock, or is nothing but seconds. */
static gboolean is_time(RlSlice text)
{
    RlSlice rest = text;
    rl_slice_take_any(&rest, "0123456789. +");
    if (rest.length == 0)
        return rl_slice_skip_past(&text, ".") && skip_pattern(&text, "999");
    for (rest = text; rl_slice_skip_past(&rest, ":");)
        if (skip_pattern(&rest, "99:99"))
            return TRUE;
    return FALSE;
}

static gboolean skip_bracketed(RlSlice *line, guint *kernel_stamps)
{
    RlSlice rest = *line;
    skip_pattern(&rest, "<+>"); /* a message's level */
    const RlSlice stamp = rest;
    const char *close =
        rl_slice_skip(&rest, "[") ? memchr(rest.at, ']', MIN(rest.length, LONGEST_BRACKETS)) : NULL;
    if (!close || !is_time(rl_slice_take(&rest, ']')))
        return FALSE;
    *kernel_stamps += is_kernel_stamp(stamp) ? 1 : 0;
    *line = rest;
    /* The thread or the CPU that printed it: "[  T123]". */
    if (rl_slice_skip(&rest, "[") && (rl_slice_take_any(&rest, " "), SKIP_ANY(&rest, "T+]", "C+]")))
        *line = rest;
    rl_slice_skip(line, " ");
    return TRUE;
}

/* The system log's "board kernel: " or "board sh[12]: ". */
static void skip_sender(RlSlice *line)
{
    RlSlice rest = *line;
    if (rl_slice_take(&rest, ' ').length == 0)
        return;
    RlSlice sender = rl_slice_take(&rest, ' ');
    if (rl_slice_is(sender, "kernel:") ||
        (rl_slice_take(&sender, '[').length > 0 && skip_pattern(&sender, "+]:")))
        *line = rest;
}

static gboolean skip_date_and_clock(RlSlice *line)
{
    RlSlice rest = *line;
    const gboolean dated = g_ascii_isdigit(*rest.at) ? SKIP_ANY(&rest, "+-+-+ ", "+-+-+T", "+/+/+ ",
                                                                "+.+.+ ", "99-99 ", "99999999 ")
                                                     : SKIP_ANY(&rest, "A _9 ", "A A _9 ");
    if (!skip_pattern(&rest, "+:99:99"))
        return FALSE;
    SKIP_ANY(&rest, ".+", ",+", ":+");
    SKIP_ANY(&rest, "Z", "-99:99", "-9999", " AM", " PM");
    if (rl_slice_skip(&rest, "+"))
        SKIP_ANY(&rest, "99:99", "9999");
    if (dated && !g_ascii_isdigit(*line->at))
        SKIP_ANY(&rest, " UTC 9999");
    /* A listing's own timestamp is "11:23:20 123m456u789n". */
    if ((rest.length > 0 && !SKIP_ANY(&rest, " -> ", ": ", "> ", " ", "\t")) ||
        (!dated && skip_pattern(&(RlSlice){rest.at, rest.length}, "+m+u")))
        return FALSE;
    *line = rest;
    if (dated)
        skip_sender(line);
    return TRUE;
}

/* As "ts %.s" writes them. Before a bar, they are a function graph's own column. */
static gboolean skip_seconds(RlSlice *line)
{
    RlSlice rest = *line;
    if (!skip_pattern(&rest, "+.999999") || (rest.length > 0 && !rl_slice_skip(&rest, " ")) ||
        rl_slice_skip(&rest, "|"))
        return FALSE;
    *line = rest;
    return TRUE;
}

guint rl_take_stamps(RlSlice *line)
{
    guint kernel_stamps = 0;
    for (gboolean found = TRUE; found && line->length > 0;) {
        if (*line->at == '[' || *line->at == '<')
            found = skip_bracketed(line, &kernel_stamps);
        else
            found = (g_ascii_isdigit(*line->at) && skip_seconds(line)) ||
                    (*line->at != ' ' && rl_may_have_clock(*line) && skip_date_and_clock(line));
    }
    return kernel_stamps;
}
