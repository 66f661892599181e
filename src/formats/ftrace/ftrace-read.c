/* Finds ftrace text in a file: all of it, or the data in a systrace page. */
#include "ftrace.h"

#define DATA_ELEMENT "<script class=\"trace-data\""
#define DATA_VARIABLE "var linuxPerfData = \""

typedef enum {
    IN_VIEWER,
    IN_ELEMENT, /* plain lines */
    IN_STRING,  /* older pages: lines of one JavaScript string */
} PagePart;

typedef struct {
    PagePart part;
    gboolean has_data;
    GString *unquoted;
} Page;

static gboolean fits(RlSlice text, gconstpointer unused)
{
    RlFtraceLine line;
    return (rl_has_prefix(text.at, text.length, "# tracer: ") ||
            rl_ftrace_parse_line(text, &line)) &&
           !memchr(text.at, '\1', text.length);
}

/* Megabytes of the viewer's script come before the data, so a long page with a script may be one.
 */
gboolean rl_ftrace_is_page(const RlInput *input)
{
    const RlSlice head = rl_slice_trim(rl_input_text(input));
    g_autofree char *start = g_ascii_strdown(head.at, (gssize)MIN(head.length, 16));
    return (g_str_has_prefix(start, "<!doctype html") || g_str_has_prefix(start, "<html")) &&
           (rl_find_text(head.at, head.length, input->ended ? DATA_ELEMENT : "<script") ||
            rl_find_text(head.at, head.length, DATA_VARIABLE) ||
            rl_find_text(head.at, head.length, "<title>Android System Trace"));
}

static gboolean recognise(const RlInput *input)
{
    return rl_ftrace_is_page(input) || rl_lines_any(input, fits);
}

/* A line of the string ends in \n\, and the last in \n"; */
static RlSlice unquote(Page *page, RlSlice text)
{
    GString *line = g_string_truncate(page->unquoted, 0);
    for (gsize i = 0; i < text.length; i++) {
        if (text.at[i] == '\\') {
            const RlSlice rest = rl_slice_trim((RlSlice){text.at + i + 1, text.length - i - 1});
            if (rest.length == 0 || rl_slice_is(rest, "n\\") || rl_slice_is(rest, "n\";"))
                break;
            i += strchr("\\\"'/", text.at[i + 1]) != NULL;
        }
        g_string_append_c(line, text.at[i]);
    }
    return (RlSlice){line->str, line->len};
}

/* The ftrace text in a line of a page, which may be none. */
static RlSlice page_data(Page *page, RlSlice text)
{
    if (page->part == IN_VIEWER) {
        text = rl_slice_trim(text);
        rl_slice_skip(&text, "<script>");
        if (rl_slice_skip(&text, DATA_VARIABLE))
            page->part = IN_STRING;
        else if (rl_slice_skip(&text, DATA_ELEMENT) && rl_slice_skip_past(&text, ">"))
            page->part = IN_ELEMENT;
        else
            return (RlSlice){text.at, 0};
        page->has_data = TRUE;
    }
    const gboolean quoted = page->part == IN_STRING;
    const char *end = rl_find_text(text.at, text.length, "</script>");
    if (end) {
        text.length = (gsize)(end - text.at);
        page->part = IN_VIEWER;
    }
    return quoted ? unquote(page, text) : text;
}

static void read_page(RlEvents *events, RlMarkers *markers, RlLines *lines)
{
    RlBuilder *builder = events->builder;
    g_autoptr(GString) unquoted = g_string_new(NULL);
    Page page = {.unquoted = unquoted};
    for (RlSlice text; !rl_builder_error(builder) && rl_lines_next(lines, &text);) {
        const RlSlice data = page_data(&page, text);
        if (rl_find_text(data.at, data.length, "\"traceEvents\""))
            rl_events_skip(events, rl_ftrace_order(lines), "JSON", strlen("JSON"));
        else
            rl_markers_add_line(markers, data, rl_ftrace_order(lines));
    }
    if (page.part != IN_VIEWER)
        rl_events_notice(events, RL_NOTICE_CUT_SHORT, rl_ftrace_order(lines));
    if (!page.has_data)
        rl_builder_fail(
            builder,
            g_error_new_literal(
                RL_ERROR, RL_ERROR_UNKNOWN_FORMAT,
                _("This web page holds no systrace data. If systrace wrote it, it was cut short: copy it again.")));
}

static void read_text(RlBuilder *builder, RlMarkers *markers, RlLines *lines)
{
    rl_lines_unwrap(lines);
    for (RlSlice text; !rl_builder_error(builder) && rl_lines_next(lines, &text);) {
        RlFtraceLine line;
        if (rl_ftrace_parse_line(text, &line)) {
            if (rl_lines_use(lines))
                rl_markers_add_event(markers, &line, rl_ftrace_order(lines));
        } else if (rl_ftrace_is_header(text)) {
            rl_lines_skip(lines, text, RL_SKIP_HEADER);
        } else if (!lines->header && lines->further.count == 0) {
            rl_lines_skip(lines, text,
                          rl_markers_add_other(markers, text, rl_ftrace_order(lines))
                              ? RL_SKIP_HARMLESS
                              : RL_SKIP_DAMAGED);
        }
    }
    rl_lines_report(lines, builder, RL_NOTICE_BROKEN_LINE);
}

static void read_ftrace(const RlReading *reading)
{
    RlEvents events;
    rl_events_init(&events, reading, RL_AT_LINE);
    RlMarkers *markers = rl_markers_new(&events);
    g_auto(RlLines) lines = {0};
    rl_lines_open(&lines, reading->input, fits, NULL);
    if (rl_ftrace_is_page(reading->input))
        read_page(&events, markers, &lines);
    else
        read_text(reading->builder, markers, &lines);
    rl_markers_finish(markers);
    rl_events_build(&events);
    rl_events_clear(&events);
}

const RlFormat rl_format_ftrace = {"ftrace", recognise, read_ftrace, FALSE};
