/* Splits a line of ftrace text into its columns. */
#include "ftrace.h"

/* The kernel and trace-cmd align a task's name to the right of a column this wide. */
#define TASK_COLUMNS 16U

/* Drops what comes before the task's column, such as the name of one of trace-cmd's buffers. */
static RlSlice without_prefix(RlSlice task, gsize columns)
{
    if (task.length > columns && task.at[task.length - columns - 1] == ' ')
        return rl_slice_trim((RlSlice){task.at + task.length - columns, columns});
    /* Where the padding has changed, a name still cannot hold it, nor be this long. */
    RlSlice rest = task;
    if (rl_slice_ends_with(rl_slice_take(&rest, ' '), ":") && rest.length > 0 &&
        (task.length >= TASK_COLUMNS || rl_slice_skip(&rest, " ")))
        return rl_slice_trim(rest);
    return task;
}

/* Seconds with a point, microseconds with "us" and perhaps a mark of delay, or a bare count. */
static void parse_stamp(RlSlice stamp, RlFtraceLine *line)
{
    RlSlice unit = stamp;
    const RlSlice whole = rl_slice_take_digits(&unit);
    const gboolean microseconds = rl_slice_skip(&unit, "us") && unit.length <= 1;
    line->stamp = whole.length == stamp.length ? RL_STAMP_COUNT : RL_STAMP_TIME;
    const guint decimals = microseconds ? 3 : line->stamp == RL_STAMP_COUNT ? 0 : 9;
    if (!rl_parse_decimal(stamp.at, microseconds ? whole.length : stamp.length, decimals,
                          &line->ns) ||
        line->ns >= RL_MAX_TICK)
        line->stamp = RL_STAMP_BAD;
}

/* What follows the CPU: perhaps flags, then "stamp: event: payload". */
static gboolean parse_event(RlSlice text, RlFtraceLine *line)
{
    RlSlice before = rl_slice_trim(rl_slice_take(&text, ':'));
    const RlSlice stamp = rl_slice_take_last(&before, ' ');
    if (text.length == 0 || stamp.length == 0 || !g_ascii_isdigit(*stamp.at))
        return FALSE;
    parse_stamp(stamp, line);
    /* trace-cmd's --ts-diff */
    if (rl_slice_skip(&text, " (+"))
        rl_slice_take(&text, ')');
    line->event = rl_slice_trim(rl_slice_take(&text, ':'));
    line->payload = rl_slice_trim(text);
    return TRUE;
}

/* Removes "[cpu]", perhaps after "(tgid)"; or in the latency format, a CPU that runs into flags. */
static gboolean parse_cpu(RlSlice *text, RlFtraceLine *line)
{
    *text = rl_slice_trim(*text);
    if (rl_slice_skip(text, "(")) {
        rl_slice_take(text, ')');
        *text = rl_slice_trim(*text);
    }
    const gboolean bracketed = rl_slice_skip(text, "[");
    line->cpu = rl_slice_take_digits(text);
    if (line->cpu.length == 0 || bracketed)
        return line->cpu.length > 0 && rl_slice_skip(text, "]");
    return rl_slice_take_any(text, RL_LATENCY_FLAGS).length >= 3 &&
           rl_slice_take_any(text, " ").length > 0 && text->length > 0 &&
           g_ascii_isdigit(*text->at);
}

gboolean rl_ftrace_parse_line(RlSlice text, RlFtraceLine *line)
{
    text = rl_slice_trim(text);
    /* The CPU follows the thread's id, so each dash is tried in turn. */
    const char *end = text.at + MIN(text.length, RL_MAX_TASK_BYTES);
    for (const char *dash = text.at; (dash = memchr(dash, '-', (gsize)(end - dash))); dash++) {
        RlSlice rest = {dash + 1, text.length - (gsize)(dash + 1 - text.at)};
        line->tid = rl_slice_take_digits(&rest);
        if (line->tid.length > 0 && parse_cpu(&rest, line) && parse_event(rest, line)) {
            line->task =
                without_prefix((RlSlice){text.at, (gsize)(dash - text.at)},
                               line->cpu.at[-1] == '[' ? TASK_COLUMNS : RL_SHORT_TASK_BYTES);
            return TRUE;
        }
    }
    return FALSE;
}

gboolean rl_ftrace_find_marker(const RlFtraceLine *line, RlSlice *text)
{
    RlSlice event = line->event;
    *text = line->payload;
    /* trace-cmd calls it "print", and then gives the kernel's function, or its address. */
    if (rl_slice_is(event, "print")) {
        event = rl_slice_take(text, ':');
        *text = rl_slice_trim(*text);
        if (rl_slice_skip(&event, "0x"))
            return TRUE;
    }
    /* A compiler's suffix, an offset or an address may follow the function's name. */
    return rl_slice_is(event, "0") || (rl_slice_skip(&event, "tracing_mark_write") &&
                                       (event.length == 0 || strchr(".+ ", *event.at)));
}

gboolean rl_ftrace_is_header(RlSlice text)
{
    return rl_slice_skip(&text, "# tracer: ") ||
           (rl_slice_skip(&text, "cpus=") && rl_slice_number(rl_slice_trim(text)) > 0);
}
