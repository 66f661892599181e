/* Keeps Perfetto's descriptions of processes, threads and tracks, and finds their lanes.
 *
 * Tracks with the same name and owner are shown as one. With
 * disallow_merging_with_system_tracks, a thread's markers get a track of their own. */
#include "perfetto.h"

/* Parents can form a loop. */
#define MAX_ANCESTORS 64U

typedef struct {
    gint32 pid, tid;
    guint32 name;
    RlLane *lane; /* NULL until it has an event */
    gboolean apart_from_markers;
} Thread;

typedef struct {
    guint64 parent;
    guint32 name;
    guint32 thread; /* its index, or RL_NONE */
    gboolean is_process;
    gint32 pid;
    guint32 unit, series; /* texts, for a counter */
    gint64 multiplier;
    gboolean incremental;
    gboolean is_thread_time; /* Chromium gives its thread's CPU time with every event */
    RlLane *lane;            /* NULL until the end */
} Track;

typedef struct {
    RlTrackEvent event;
    guint32 track;
} Waiting;

typedef struct {
    gint64 ns;
    double value;
    guint32 track, clearing, order;
} Value;

static Thread *thread_at(const RlPerfetto *reader, guint32 index)
{
    return &RL_ITEMS(&reader->machine->tracks.threads, Thread)[index];
}

static Track *track_at(const RlPerfetto *reader, guint32 index)
{
    return &RL_ITEMS(&reader->machine->tracks.tracks, Track)[index];
}

/* Each of these two adds what is new, and gives RL_NONE when memory runs out. */
static guint32 find_thread(RlPerfetto *reader, gint32 pid, gint32 tid)
{
    RlTracks *tracks = &reader->machine->tracks;
    const guint64 key = (guint64)(guint32)pid << 32 | (guint32)tid;
    const guint32 known = rl_map_get(&tracks->by_ids, key), next = (guint32)tracks->threads.length;
    if (known != RL_NONE)
        return known;
    return rl_perfetto_need(reader,
                            RL_APPEND(&tracks->threads, Thread, pid, tid, RL_NONE, NULL, FALSE) &&
                                rl_map_set(&tracks->by_ids, key, next) &&
                                rl_map_set(&tracks->by_tid, (guint32)tid, next))
               ? next
               : RL_NONE;
}

static inline guint32 find_track(RlPerfetto *reader, guint64 uuid)
{
    RlTracks *tracks = &reader->machine->tracks;
    const guint32 known = rl_map_get(&tracks->by_uuid, uuid), next = (guint32)tracks->tracks.length;
    if (G_LIKELY(known != RL_NONE))
        return known;
    const Track track = {.name = RL_NONE, .thread = RL_NONE, .unit = RL_NONE, .series = RL_NONE};
    return rl_perfetto_need(reader, rl_array_append(&tracks->tracks, &track, sizeof track) &&
                                        rl_map_set(&tracks->by_uuid, uuid, next))
               ? next
               : RL_NONE;
}

static guint32 name_thread(RlPerfetto *reader, gint32 pid, gint32 tid, const char *name)
{
    const guint32 index = find_thread(reader, pid, tid), text = rl_perfetto_text(reader, name);
    if (index != RL_NONE && text != RL_NONE)
        thread_at(reader, index)->name = text;
    return index;
}

/* A command line is cut down to its program. Chromium gives some of them as names. */
static void name_process(RlPerfetto *reader, gint32 pid, const char *name, char *const *command,
                         gsize words)
{
    g_autofree char *program = NULL;
    if ((!name || !*name) && words > 0)
        name = command[0];
    if (name && (*name == '/' || g_str_has_prefix(name, "./"))) {
        program = g_strndup(name, strcspn(name, " "));
        name = strrchr(program, '/') + 1;
    }
    const guint32 text = rl_perfetto_text(reader, name);
    if (text == RL_NONE)
        return;
    rl_events_name_process(&reader->events, rl_perfetto_id(reader, pid).text,
                           rl_perfetto_string(reader, text));
    rl_perfetto_need(reader, rl_map_set(&reader->machine->tracks.programs, (guint32)pid, text));
}

void rl_tracks_describe_process(RlPerfetto *reader, const Pf__Process *process)
{
    name_process(reader, process->pid, process->name, process->command, process->n_command);
}

guint32 rl_tracks_describe_thread(RlPerfetto *reader, const Pf__Thread *described)
{
    RlSequence *sequence = reader->sequence;
    sequence->has_thread = TRUE;
    sequence->pid = described->pid;
    sequence->tid = (gint32)described->tid;
    if (described->has_reference_us)
        sequence->reference_us = (guint64)described->reference_us;
    return name_thread(reader, sequence->pid, sequence->tid, described->name);
}

void rl_tracks_describe_tree(RlPerfetto *reader, const Pf__ProcessTree *tree)
{
    for (gsize i = 0; i < tree->n_processes; i++) {
        const Pf__TreeProcess *process = tree->processes[i];
        name_process(reader, process->pid, NULL, process->command, process->n_command);
        find_thread(reader, process->pid, process->pid);
    }
    for (gsize i = 0; i < tree->n_threads; i++)
        name_thread(reader, tree->threads[i]->pid, tree->threads[i]->tid, tree->threads[i]->name);
}

static void describe_counter(RlPerfetto *reader, Track *track, const Pf__Counter *counter)
{
    const char *unit = counter->unit == 1 ? "ns" : counter->unit == 3 ? "B" : NULL;
    track->unit = rl_perfetto_text(reader, counter->unit_name ? counter->unit_name : unit);
    track->multiplier = counter->multiplier;
    track->incremental = counter->incremental;
    track->is_thread_time = counter->builtin == 1 || counter->builtin == 2;
}

void rl_tracks_describe(RlPerfetto *reader, const Pf__Track *described)
{
    const guint32 index = find_track(reader, described->uuid);
    if (index == RL_NONE)
        return;
    Track *track = track_at(reader, index);
    const guint32 name =
        rl_perfetto_text(reader, described->name          ? described->name
                                 : described->static_name ? described->static_name
                                                          : described->atrace_name);
    if (name != RL_NONE)
        track->name = name;
    if (described->has_parent)
        track->parent = described->parent;
    if (described->process) {
        track->is_process = TRUE;
        track->pid = described->process->pid;
        rl_tracks_describe_process(reader, described->process);
    }
    if (described->thread) {
        track->thread = rl_tracks_describe_thread(reader, described->thread);
        track->pid = described->thread->pid;
    }
    if (described->thread && track->thread != RL_NONE) {
        Thread *thread = thread_at(reader, track->thread);
        thread->name = thread->name == RL_NONE ? name : thread->name;
        thread->apart_from_markers |= described->apart_from_markers;
    }
    if (described->counter)
        describe_counter(reader, track, described->counter);
}

/* The nearest that is a thread or a process, counting itself; or NULL. */
static const Track *find_owner(const RlPerfetto *reader, guint32 index)
{
    for (guint i = 0; i < MAX_ANCESTORS && index != RL_NONE; i++) {
        const Track *track = track_at(reader, index);
        if (track->is_process || track->thread != RL_NONE)
            return track;
        index =
            track->parent ? rl_map_get(&reader->machine->tracks.by_uuid, track->parent) : RL_NONE;
    }
    return NULL;
}

gboolean rl_tracks_find_pid(const RlPerfetto *reader, guint64 uuid, gint32 *pid)
{
    const Track *owner = find_owner(reader, rl_map_get(&reader->machine->tracks.by_uuid, uuid));
    if (owner)
        *pid = owner->pid;
    return owner != NULL;
}

gint32 rl_tracks_pid_of(const RlPerfetto *reader, gint32 tid)
{
    const guint32 index = rl_map_get(&reader->machine->tracks.by_tid, (guint32)tid);
    return index == RL_NONE ? 0 : thread_at(reader, index)->pid;
}

static inline RlLane *lane_of_thread(RlPerfetto *reader, guint32 index)
{
    Thread *thread = thread_at(reader, index);
    if (G_UNLIKELY(!thread->lane))
        thread->lane =
            rl_events_process_lane(&reader->events, RL_LANE_THREAD,
                                   thread->pid ? rl_perfetto_id(reader, thread->pid).text : "",
                                   rl_perfetto_id(reader, thread->tid).text);
    return thread->lane;
}

RlLane *rl_tracks_thread_lane(RlPerfetto *reader, gint32 pid, gint32 tid)
{
    const guint32 index = find_thread(reader, pid, tid);
    return index == RL_NONE ? NULL : lane_of_thread(reader, index);
}

RlLane *rl_tracks_marker_lane(RlPerfetto *reader, gint32 tid)
{
    const gint32 pid = rl_tracks_pid_of(reader, tid);
    const guint32 index = find_thread(reader, pid, tid);
    if (index == RL_NONE)
        return NULL;
    if (!thread_at(reader, index)->apart_from_markers)
        return lane_of_thread(reader, index);
    g_autofree char *name = g_strconcat(rl_perfetto_id(reader, tid).text, " atrace", NULL);
    return rl_events_process_lane(&reader->events, RL_LANE_THREAD, rl_perfetto_id(reader, pid).text,
                                  name);
}

/* Remembers in one of the sequence's lists where it has written, in case packets are lost. */
static inline void note_place(RlPerfetto *reader, RlArray *places, const void *place, gsize size,
                              gint64 ns)
{
    reader->sequence->last_ns = ns;
    if (places->length == 0 ||
        memcmp(RL_ITEMS(places, char) + (places->length - 1) * size, place, size) != 0)
        rl_perfetto_need(reader, rl_array_append(places, place, size));
}

void rl_tracks_cut_off(RlPerfetto *reader)
{
    RlSequence *sequence = reader->sequence;
    const RlTrackEvent loss = {RL_TRACK_LOSS, RL_NONE, reader->order, sequence->last_ns, 0};
    for (gsize i = 0; i < sequence->lanes.length; i++)
        rl_events_add_edge(&reader->events, RL_ITEMS(&sequence->lanes, RlLane *)[i],
                           rl_edge(loss.ns, RL_EDGE_LOSS, TRUE, loss.order));
    for (gsize i = 0; i < sequence->tracks.length; i++)
        rl_perfetto_need(reader, RL_APPEND(&reader->machine->tracks.waiting, Waiting, loss,
                                           RL_ITEMS(&sequence->tracks, guint32)[i]));
    sequence->lanes.length = sequence->tracks.length = 0;
}

void rl_tracks_put(RlPerfetto *reader, RlLane *lane, const char *family, const RlTrackEvent *event)
{
    if (!lane)
        return;
    if (event->kind == RL_TRACK_INSTANT) {
        const char *name = rl_perfetto_string(reader, event->name);
        rl_events_add_instant(&reader->events, lane, event->ns, name, strlen(name));
        return;
    }
    const gboolean ends = event->kind == RL_TRACK_END || event->kind == RL_TRACK_LOSS;
    const guint32 function = event->kind == RL_TRACK_LOSS ? RL_EDGE_LOSS
                             : ends && event->name == RL_NONE
                                 ? RL_EDGE_UNNAMED
                                 : rl_perfetto_function(reader, event->name);
    const RlEdge edge = rl_edge(event->ns, function, ends, event->order);
    if (event->kind == RL_TRACK_WHOLE) {
        rl_events_add_span(&reader->events, lane,
                           (RlSpan){event->ns, event->end_ns, function, event->order});
    } else if (family) {
        rl_events_add_async(&reader->events, lane, family, edge);
    } else {
        rl_events_add_edge(&reader->events, lane, edge);
        if (reader->sequence)
            note_place(reader, &reader->sequence->lanes, (const void *)&lane, sizeof(RlLane *),
                       event->ns);
    }
}

void rl_tracks_add(RlPerfetto *reader, guint64 uuid, const RlTrackEvent *event)
{
    const guint32 index = find_track(reader, uuid);
    if (index == RL_NONE)
        return;
    const guint32 thread = track_at(reader, index)->thread;
    if (thread != RL_NONE) {
        rl_tracks_put(reader, lane_of_thread(reader, thread), NULL, event);
        return;
    }
    rl_perfetto_need(reader, RL_APPEND(&reader->machine->tracks.waiting, Waiting, *event, index));
    if (event->kind == RL_TRACK_BEGIN || event->kind == RL_TRACK_END)
        note_place(reader, &reader->sequence->tracks, &index, sizeof index, event->ns);
}

void rl_tracks_add_value(RlPerfetto *reader, guint64 uuid, gint64 ns, double value)
{
    const guint32 index = find_track(reader, uuid);
    if (index != RL_NONE)
        rl_perfetto_need(reader, RL_APPEND(&reader->machine->tracks.values, Value, ns, value, index,
                                           reader->sequence->clearing, reader->order));
}

void rl_tracks_add_extra_value(RlPerfetto *reader, guint64 uuid, gint64 ns, double value)
{
    const guint32 index = find_track(reader, uuid);
    if (index != RL_NONE && track_at(reader, index)->is_thread_time)
        rl_perfetto_skip(reader, RL_OTHER_THREAD_TIMES, 1);
    else
        rl_tracks_add_value(reader, uuid, ns, value);
}

/* Tracks with one name and owner share a lane, as a program may make one for each span. */
static RlLane *lane_of_track(RlPerfetto *reader, guint32 index, const RlTrackEvent *event)
{
    Track *track = track_at(reader, index);
    const Track *owner = find_owner(reader, index);
    const RlShortText pid = owner ? rl_perfetto_id(reader, owner->pid) : (RlShortText){""};
    const gboolean global = index == rl_map_get(&reader->machine->tracks.by_uuid, 0);
    if (event->kind == RL_TRACK_INSTANT && (track->is_process || global))
        return rl_events_instants_lane(&reader->events, pid.text);
    if (track->lane)
        return track->lane;
    const gboolean named = track->name != RL_NONE && !track->is_process;
    GString *name = g_string_assign(reader->scratch,
                                    rl_perfetto_string(reader, named ? track->name : event->name));
    if (owner && owner->thread != RL_NONE)
        g_string_append_printf(name, " (%d)", thread_at(reader, owner->thread)->tid);
    RlLane *lane = named
                       ? rl_events_process_lane(&reader->events, RL_LANE_ASYNC, pid.text, name->str)
                       : rl_events_async_lane(&reader->events, pid.text, name->str);
    /* An end says nothing of the name, and the beginning may be another writer's. */
    if (event->kind != RL_TRACK_END && event->kind != RL_TRACK_LOSS)
        track->lane = lane;
    return lane;
}

static void put_events(RlPerfetto *reader)
{
    const RlArray *all = &reader->machine->tracks.waiting;
    for (gsize i = 0; i < all->length && !rl_builder_error(reader->events.builder); i++) {
        const Waiting *waiting = &RL_ITEMS(all, Waiting)[i];
        const guint32 thread = track_at(reader, waiting->track)->thread;
        if (thread == RL_NONE) {
            rl_tracks_put(reader, lane_of_track(reader, waiting->track, &waiting->event),
                          rl_perfetto_id(reader, waiting->track).text, &waiting->event);
        } else if (lane_of_thread(reader, thread)) {
            lane_of_thread(reader, thread)->disordered = TRUE;
            rl_tracks_put(reader, lane_of_thread(reader, thread), NULL, &waiting->event);
        }
        rl_events_pace(&reader->events, i);
    }
}

static guint32 series_of(RlPerfetto *reader, guint32 index)
{
    Track *track = track_at(reader, index);
    if (track->series == RL_NONE) {
        const Track *owner = find_owner(reader, index);
        const RlShortText id = !owner ? (RlShortText){""}
                               : owner->thread == RL_NONE
                                   ? rl_perfetto_id(reader, owner->pid)
                                   : rl_perfetto_id(reader, thread_at(reader, owner->thread)->tid);
        track->series = rl_perfetto_name_series(reader, rl_perfetto_string(reader, track->name),
                                                rl_perfetto_string(reader, track->unit), id.text);
    }
    return track->series;
}

static void put_values(RlPerfetto *reader)
{
    Value *values = reader->machine->tracks.values.data;
    g_auto(RlMap) latest = {0}; /* by track and clearing: the index of a value */
    for (guint32 i = 0;
         i < reader->machine->tracks.values.length && !rl_builder_error(reader->events.builder);
         i++) {
        Value *value = &values[i];
        const Track *track = track_at(reader, value->track);
        if (track->multiplier != 0)
            value->value *= (double)track->multiplier;
        if (track->incremental) {
            const guint64 key = (guint64)value->clearing << 32 | value->track;
            const guint32 before = rl_map_get(&latest, key);
            value->value += before == RL_NONE ? 0 : values[before].value;
            rl_perfetto_need(reader, rl_map_set(&latest, key, i));
        }
        if (rl_is_usable_value(value->value))
            rl_events_add_sample(&reader->events,
                                 rl_perfetto_string(reader, series_of(reader, value->track)),
                                 value->ns, value->value);
        else
            rl_events_notice(&reader->events, RL_NOTICE_BAD_EVENT, value->order);
        rl_events_pace(&reader->events, i);
    }
}

void rl_tracks_put_waiting(RlPerfetto *reader)
{
    put_events(reader);
    rl_array_clear(&reader->machine->tracks.waiting);
    put_values(reader);
    rl_array_clear(&reader->machine->tracks.values);
}

/* A main thread that has no name of its own has its program's. */
static void name_threads(RlPerfetto *reader)
{
    for (guint32 i = 0; i < reader->machine->tracks.threads.length; i++) {
        const Thread *thread = thread_at(reader, i);
        const guint32 name =
            thread->name == RL_NONE && thread->tid == thread->pid
                ? rl_map_get(&reader->machine->tracks.programs, (guint32)thread->pid)
                : thread->name;
        if (thread->lane && name != RL_NONE)
            rl_lane_name_thread(thread->lane, rl_perfetto_string(reader, name));
    }
}

void rl_tracks_finish(RlPerfetto *reader)
{
    RlTracks *tracks = &reader->machine->tracks;
    name_threads(reader);
    rl_array_clear(&tracks->threads);
    rl_array_clear(&tracks->tracks);
    rl_map_clear(&tracks->by_ids);
    rl_map_clear(&tracks->by_tid);
    rl_map_clear(&tracks->by_uuid);
    rl_map_clear(&tracks->programs);
}
