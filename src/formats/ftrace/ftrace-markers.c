/* What the markers in ftrace text mean, and its reports of lost events.
 *
 * B and E are a call, S and F an async span, and G and H one on a named track. I and N are
 * instants, on the thread or on a named track, and C is a counter. A second S is ignored while
 * its span is open. "buffer started", "LOST" and "EVENTS DROPPED" mean that one CPU's events are
 * missing since its previous line. */
#include <math.h>

#include "ftrace.h"

typedef struct {
    guint32 order; /* 0 if there was none */
    gint64 ns;
} LastEvent;

struct RlMarkers {
    RlEvents *events;
    RlJobs *jobs;
    RlNames tids;          /* of threads whose name is known */
    GPtrArray *task_names; /* in the same order */
    gint64 missing;        /* events that the header counts, less those seen */
    guint32 order;
    guint32 overwritten_at; /* the header that says the buffer wrapped, or 0 */
    LastEvent cpus[RL_MAX_CPUS];
};

/* A thread keeps its first name, unless a later one shows that it was cut. */
static void name_thread(RlMarkers *reader, RlSlice tid, RlSlice name)
{
    if (name.length == 0 || rl_slice_is(name, "<...>") ||
        rl_names_count(&reader->tids) > 16 * RL_MAX_TRACKS)
        return;
    const guint32 number = rl_names_add(&reader->tids, tid.at, tid.length);
    if (number == reader->task_names->len)
        g_ptr_array_add(reader->task_names, NULL);
    if (number >= reader->task_names->len)
        return;
    char *known = reader->task_names->pdata[number];
    if (!known || (name.length > RL_SHORT_TASK_BYTES && strlen(known) == RL_SHORT_TASK_BYTES &&
                   rl_has_prefix(name.at, name.length, known))) {
        g_free(known);
        reader->task_names->pdata[number] = g_strndup(name.at, MIN(name.length, RL_MAX_TASK_BYTES));
    }
}

const char *rl_markers_thread_name(const RlMarkers *reader, const char *tid)
{
    const guint32 number = rl_names_find(&reader->tids, tid);
    return number < reader->task_names->len ? reader->task_names->pdata[number] : NULL;
}

char *rl_ftrace_track_name(const char *name, const char *tid)
{
    return name ? g_strdup_printf("%s (%s)", name, tid) : g_strdup_printf("thread %s", tid);
}

void rl_markers_name_from_switch(RlMarkers *reader, RlSlice payload)
{
    if (rl_slice_skip_past(&payload, "next_comm=")) {
        RlSlice name = payload;
        if (rl_slice_skip_past(&payload, " next_pid=")) {
            name.length -= payload.length + strlen(" next_pid=");
            name_thread(reader, rl_slice_take(&payload, ' '), name);
        }
    } else if (rl_slice_skip_past(&payload, " ==> ")) {
        /* trace-cmd writes "name:tid [priority]". */
        RlSlice tid = rl_slice_take_last(&payload, ':');
        name_thread(reader, rl_slice_take_digits(&tid), payload);
    }
}

static RlLane *find_lane(RlMarkers *reader, RlSlice key)
{
    RlLane *lane = rl_events_lane(reader->events, key.at, key.length);
    if (lane && !lane->name) {
        lane->name = g_strndup(key.at, key.length);
        lane->kernel = TRUE;
    }
    return lane;
}

static guint32 function_named(RlMarkers *reader, RlSlice name)
{
    if (name.length == 0)
        name = RL_SLICE(RL_UNNAMED);
    return rl_builder_function(reader->events->builder, name.at, name.length);
}

static void add_counter(RlMarkers *reader, const RlFtraceLine *line, RlSlice pid, RlSlice rest)
{
    const RlSlice name = rl_slice_take(&rest, '|'), digits = rl_slice_take(&rest, '|');
    g_autofree char *series =
        g_strdup_printf("%.*s (%.*s)", (int)name.length, name.at, (int)pid.length, pid.at);
    g_autofree char *number = g_strndup(digits.at, digits.length);
    char *end;
    const double value = g_ascii_strtod(number, &end);
    if (end > number && !*end && fabs(value) < 1e100)
        rl_events_add_sample(reader->events, series, line->ns, value);
    else
        rl_events_notice(reader->events, RL_NOTICE_BAD_EVENT, reader->order);
}

static void add_async(RlMarkers *reader, const RlFtraceLine *line, gboolean ends, RlSlice pid,
                      RlSlice rest)
{
    g_autofree char *family = g_strndup(pid.at, (gsize)(rest.at + rest.length - pid.at));
    const RlSlice name = rl_slice_take(&rest, '|');
    g_autofree char *key =
        g_strdup_printf("%.*s: async %.*s", (int)pid.length, pid.at, (int)name.length, name.at);
    RlLane *lane = find_lane(reader, RL_SLICE(key));
    if (lane)
        rl_events_add_async(reader->events, lane, family,
                            rl_edge(line->ns, function_named(reader, name), ends, reader->order));
}

static void add_thread_event(RlMarkers *reader, const RlFtraceLine *line, char kind, RlSlice name)
{
    RlLane *lane = find_lane(reader, line->tid);
    name_thread(reader, line->tid, line->task);
    if (lane && kind == 'I')
        rl_events_add_instant(reader->events, lane, line->ns, name.at, name.length);
    else if (lane)
        rl_events_add_edge(reader->events, lane,
                           rl_edge(line->ns,
                                   kind == 'E' ? RL_EDGE_UNNAMED : function_named(reader, name),
                                   kind == 'E', reader->order));
}

/* G, H and N name a track. A span is told by its cookie, which comes last. */
static void add_track_event(RlMarkers *reader, const RlFtraceLine *line, char kind, RlSlice pid,
                            RlSlice rest)
{
    const RlSlice track = rl_slice_take(&rest, '|');
    g_autofree char *key =
        g_strdup_printf("%.*s (%.*s)", (int)track.length, track.at, (int)pid.length, pid.at);
    RlLane *lane = find_lane(reader, RL_SLICE(key));
    if (!lane)
        return;
    lane->async = TRUE;
    if (kind == 'N') {
        rl_events_add_instant(reader->events, lane, line->ns, rest.at, rest.length);
        return;
    }
    const RlSlice cookie = rl_slice_take_last(&rest, '|');
    g_autofree char *family = g_strdup_printf("%s %.*s", key, (int)cookie.length, cookie.at);
    rl_events_add_async(reader->events, lane, family,
                        rl_edge(line->ns,
                                kind == 'H' ? RL_EDGE_UNNAMED : function_named(reader, rest),
                                kind == 'H', reader->order));
}

static void add_marker(RlMarkers *reader, const RlFtraceLine *line, char kind, RlSlice rest)
{
    const RlSlice pid = rl_slice_take(&rest, '|');
    if (line->stamp == RL_STAMP_COUNT)
        rl_events_notice(reader->events, RL_NOTICE_UNKNOWN_CLOCK, reader->order);
    if (line->stamp == RL_STAMP_BAD)
        rl_events_notice(reader->events, RL_NOTICE_BAD_EVENT, reader->order);
    else if (kind == 'B' || kind == 'E' || kind == 'I')
        add_thread_event(reader, line, kind, rest);
    else if (kind == 'C')
        add_counter(reader, line, pid, rest);
    else if (kind == 'S' || kind == 'F')
        add_async(reader, line, kind == 'F', pid, rest);
    else
        add_track_event(reader, line, kind, pid, rest);
}

static LastEvent *last_event_on(RlMarkers *reader, RlSlice cpu)
{
    guint number = 0;
    for (gsize i = 0; i < cpu.length; i++)
        number = (number * 10 + (guint)(cpu.at[i] - '0')) % RL_MAX_CPUS;
    return &reader->cpus[number];
}

void rl_markers_note_event(RlMarkers *reader, guint32 cpu, gint64 ns, guint32 order)
{
    reader->cpus[cpu % RL_MAX_CPUS] = (LastEvent){order, ns};
}

gboolean rl_ftrace_is_marker(RlSlice text)
{
    return (text.length == 1 || (text.length > 1 && text.at[1] == '|')) && *text.at &&
           strchr("BEICSFGHN", *text.at);
}

/* `text` is what the program wrote. */
static void add_text(RlMarkers *reader, const RlFtraceLine *line, RlSlice text)
{
    if (rl_ftrace_is_marker(text)) {
        const gsize used = MIN(text.length, strlen("B|"));
        add_marker(reader, line, *text.at, (RlSlice){text.at + used, text.length - used});
    } else if (!rl_slice_skip(&text, "trace_event_clock_sync")) {
        rl_events_skip(reader->events, reader->order, line->event.at, line->event.length);
    }
}

void rl_markers_add_text(RlMarkers *reader, RlSlice tid, gint64 ns, RlSlice text, guint32 order)
{
    const RlFtraceLine line = {.tid = tid, .event = RL_SLICE("tracing_mark_write"), .ns = ns};
    reader->order = order;
    add_text(reader, &line, rl_slice_trim(text));
}

void rl_markers_add_event(RlMarkers *reader, const RlFtraceLine *line, guint32 order)
{
    RlSlice text;
    reader->order = order;
    reader->missing--;
    if (line->stamp != RL_STAMP_BAD)
        *last_event_on(reader, line->cpu) = (LastEvent){reader->order, line->ns};
    if (rl_ftrace_find_marker(line, &text)) {
        add_text(reader, line, text);
        return;
    }
    if (rl_jobs_add_event(reader->jobs, line, order))
        return;
    if (rl_slice_is(line->event, "sched_switch"))
        rl_markers_name_from_switch(reader, line->payload);
    rl_events_skip(reader->events, reader->order, line->event.at, line->event.length);
}

/* "##### CPU 1 buffer started ####", "CPU:1 [LOST 3 EVENTS]" or "CPU:1 [3 EVENTS DROPPED]": that
 * CPU's events are missing since the last one that was seen. */
gboolean rl_markers_read_loss(RlMarkers *reader, RlSlice text, guint32 order)
{
    if (!rl_slice_skip_past(&text, "CPU"))
        return FALSE;
    rl_slice_take_any(&text, ": ");
    const LastEvent *last = last_event_on(reader, rl_slice_take_digits(&text));
    if (!rl_slice_skip(&text, " buffer started") && !rl_slice_skip(&text, " [LOST ") &&
        !rl_slice_skip_past(&text, "EVENTS DROPPED]"))
        return FALSE;
    rl_events_add_loss(reader->events, (RlLoss){last->order, order, last->ns});
    rl_jobs_forget_open(reader->jobs);
    rl_events_notice(reader->events, RL_NOTICE_LOST_EVENTS, order);
    return TRUE;
}

/* The header counts the events that are kept, and those that were written. */
static void read_header(RlMarkers *reader, RlSlice text)
{
    if (!rl_slice_skip_past(&text, "entries-in-buffer/entries-written: ") &&
        !(rl_slice_skip_past(&text, "# latency: ") && rl_slice_skip_past(&text, "#")))
        return;
    const RlSlice kept = rl_slice_take_digits(&text);
    const RlSlice written = rl_slice_skip(&text, "/") ? rl_slice_take_digits(&text) : kept;
    reader->missing = rl_slice_number(kept);
    if (kept.length < written.length ||
        (kept.length == written.length && memcmp(kept.at, written.at, kept.length) < 0)) {
        reader->overwritten_at = reader->order;
        rl_events_add_loss(reader->events, (RlLoss){reader->order - 1, reader->order, 0});
    }
}

RlMarkers *rl_markers_new(RlEvents *events)
{
    RlMarkers *reader = g_new0(RlMarkers, 1);
    reader->events = events;
    reader->jobs = rl_jobs_new(events);
    reader->task_names = g_ptr_array_new_with_free_func(g_free);
    return reader;
}

gboolean rl_markers_add_other(RlMarkers *reader, RlSlice text, guint32 order)
{
    static const char *const signs[] = {"tracing_mark_write", ": 0: ", ": B|", ": E|"};
    reader->order = order;
    for (gsize i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (rl_find_text(text.at, text.length, signs[i])) {
            reader->missing--;
            return FALSE;
        }
    }
    if (!rl_markers_read_loss(reader, text, order))
        read_header(reader, text);
    return TRUE;
}

void rl_markers_add_line(RlMarkers *reader, RlSlice text, guint32 order)
{
    RlFtraceLine line;
    if (rl_ftrace_parse_line(text, &line))
        rl_markers_add_event(reader, &line, order);
    else if (!rl_markers_add_other(reader, text, order))
        rl_events_notice(reader->events, RL_NOTICE_BROKEN_LINE, order);
}

static void name_lanes(const RlMarkers *reader)
{
    for (guint i = 0; i < reader->events->lanes->len; i++) {
        RlLane *lane = reader->events->lanes->pdata[i];
        if (lane->async || !lane->kernel ||
            !g_str_equal(lane->name, rl_names_get(&reader->events->lane_keys, i)))
            continue;
        g_autofree char *tid = lane->name;
        lane->name = rl_ftrace_track_name(rl_markers_thread_name(reader, tid), tid);
    }
}

void rl_markers_finish(RlMarkers *reader)
{
    /* With one CPU, only the header tells of the loss. */
    if (reader->overwritten_at &&
        rl_builder_notice(reader->events->builder, RL_NOTICE_LOST_EVENTS)->count == 0)
        rl_events_notice(reader->events, RL_NOTICE_LOST_EVENTS, reader->overwritten_at);
    if (reader->missing > 0)
        rl_builder_notice(reader->events->builder, RL_NOTICE_MISSING_EVENTS)->count =
            (guint64)reader->missing;
    name_lanes(reader);
    rl_jobs_finish(reader->jobs);
    g_ptr_array_unref(reader->task_names);
    rl_names_clear(&reader->tids);
    g_free(reader);
}
