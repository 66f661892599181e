/* What a track event means: its kind, its time and where it belongs. */
#include "perfetto.h"

enum {
    TYPE_BEGIN = 1,
    TYPE_END,
    TYPE_INSTANT,
    TYPE_COUNTER,
};

enum {
    SCOPE_GLOBAL = 1,
    SCOPE_PROCESS,
};

/* A thread by its ids, or else a track. */
typedef struct {
    gboolean is_thread;
    gint32 pid, tid;
    guint64 uuid;
} Place;

static inline Place find_place(const RlPerfetto *reader, const Pf__Event *event)
{
    const RlSequence *sequence = reader->sequence;
    const Pf__Legacy *legacy = event->legacy;
    Place place = {.pid = sequence->pid,
                   .tid = sequence->tid,
                   .uuid = event->has_track ? event->track : sequence->track};
    if (place.uuid != 0)
        return place;
    place.is_thread = sequence->has_thread && !(event->has_track && event->has_type);
    if (legacy && legacy->has_pid) {
        place.is_thread = TRUE;
        place.pid = place.tid = legacy->pid;
    }
    if (legacy && legacy->has_tid) {
        place.is_thread |= sequence->has_thread;
        place.tid = legacy->tid;
    }
    return place;
}

/* Empty if the place is in no process. */
static RlShortText pid_of(const RlPerfetto *reader, Place place)
{
    return place.is_thread || rl_tracks_find_pid(reader, place.uuid, &place.pid)
               ? rl_perfetto_id(reader, place.pid)
               : (RlShortText){""};
}

static inline void put(RlPerfetto *reader, const Place *place, const RlTrackEvent *event)
{
    if (place->is_thread)
        rl_tracks_put(reader, rl_tracks_thread_lane(reader, place->pid, place->tid), NULL, event);
    else
        rl_tracks_add(reader, place->uuid, event);
}

static inline guint32 read_name(RlPerfetto *reader, const Pf__Event *event)
{
    if (event->name)
        return rl_perfetto_text(reader, event->name);
    const guint64 iid =
        event->name_iid || !event->legacy ? event->name_iid : event->legacy->name_iid;
    return iid ? rl_perfetto_interned(reader, RL_INTERNED_EVENT_NAME, iid) : RL_NONE;
}

/* The caller frees them. */
static char *read_categories(const RlPerfetto *reader, const Pf__Event *event)
{
    GString *all = g_string_new(NULL);
    for (gsize i = 0;
         i < event->n_category_iids + event->n_categories && all->len < RL_MAX_NAME_BYTES; i++) {
        g_string_append(all, i > 0 ? "," : "");
        g_string_append(
            all, i < event->n_category_iids
                     ? rl_perfetto_string(reader, rl_perfetto_interned(reader, RL_INTERNED_CATEGORY,
                                                                       event->category_iids[i]))
                     : event->categories[i - event->n_category_iids]);
    }
    return g_string_free(all, FALSE);
}

/* As in JSON: these pair up by id, scope and category, or by name if they are of the old kind. */
static void put_async(RlPerfetto *reader, const Pf__Event *event, const Place *place,
                      const RlTrackEvent *timed)
{
    const Pf__Legacy *legacy = event->legacy;
    const gboolean old = !strchr("ben", legacy->phase);
    const RlShortText pid = pid_of(reader, *place);
    g_autofree char *category = read_categories(reader, event);
    const char *label = old ? rl_perfetto_string(reader, timed->name) : category;
    /* Every span may have a key of its own, so a long name goes into it only as a hash. */
    const char *kind = legacy->id_scope ? category : label;
    const guint64 hash = rl_hash_bytes(kind, strlen(kind), reader->events.multiplier);
    g_autofree char *family =
        g_strjoin(" / ", rl_perfetto_id(reader, (gint64)legacy->global_id).text,
                  legacy->id_case == PF__LEGACY__ID_LOCAL_ID ? pid.text : "",
                  rl_id_text((gint64)hash).text, legacy->id_scope, NULL);
    rl_tracks_put(reader, rl_events_async_lane(&reader->events, pid.text, label), family, timed);
}

/* FALSE for a phase that is not shown. */
static gboolean read_phase(gint32 phase, RlTrackEventKind *kind)
{
    static const char *const letters[] = {[RL_TRACK_BEGIN] = "BbS",
                                          [RL_TRACK_END] = "EeF",
                                          [RL_TRACK_WHOLE] = "X",
                                          [RL_TRACK_INSTANT] = "iIRnTp"};
    for (*kind = 0; *kind < G_N_ELEMENTS(letters) && phase > 0 && phase <= G_MAXINT8; ++*kind)
        if (strchr(letters[*kind], phase))
            return TRUE;
    return FALSE;
}

/* FALSE if the length is impossible. */
static gboolean read_end(const Pf__Legacy *legacy, RlTrackEvent *timed)
{
    const gint64 us = legacy->has_duration_us ? legacy->duration_us : -1;
    const gboolean valid = us >= 0 && us <= (RL_MAX_TICK - timed->ns) / RL_US;
    timed->end_ns = valid ? timed->ns + us * RL_US : RL_OPEN_END;
    return valid || us == -1;
}

static void add_legacy(RlPerfetto *reader, const Pf__Event *event, const Place *place,
                       RlTrackEvent *timed)
{
    const Pf__Legacy *legacy = event->legacy;
    if (!read_phase(legacy->phase, &timed->kind)) {
        rl_perfetto_skip(reader, RL_OTHER_EVENTS, 1);
        return;
    }
    if (timed->kind == RL_TRACK_WHOLE && !read_end(legacy, timed)) {
        rl_perfetto_notice(reader, RL_NOTICE_BAD_EVENT);
        return;
    }
    const gboolean instant = timed->kind == RL_TRACK_INSTANT;
    const guint32 scope = instant ? legacy->instant_scope : 0;
    if (!instant)
        rl_perfetto_add_event_args(reader, event);
    if (strchr("benSFTp", legacy->phase))
        put_async(reader, event, place, timed);
    else if (scope == SCOPE_GLOBAL || scope == SCOPE_PROCESS)
        rl_tracks_put(reader,
                      rl_events_instants_lane(&reader->events, scope == SCOPE_GLOBAL
                                                                   ? ""
                                                                   : pid_of(reader, *place).text),
                      NULL, timed);
    else
        put(reader, place, timed);
}

/* An old writer gives its own time, in microseconds, in place of the packet's. FALSE, after
 * counting why, if there is none.
 */
static inline gboolean read_time(RlPerfetto *reader, const Pf__Event *event, gint64 *ns)
{
    RlSequence *sequence = reader->sequence;
    if (event->has_delta_us && !(sequence->valid && sequence->has_thread)) {
        rl_perfetto_notice(reader, RL_NOTICE_LOST_STATE);
        return FALSE;
    }
    if (event->has_delta_us || event->has_absolute_us) {
        const guint64 us = event->has_delta_us ? sequence->reference_us += (guint64)event->delta_us
                                               : (guint64)event->absolute_us;
        if (!rl_clocks_convert(reader->machine->clocks, sequence->id, RL_CLOCK_MONOTONIC,
                               us * RL_US, ns))
            *ns = (gint64)(us * RL_US);
    }
    return rl_perfetto_check_time(reader, *ns);
}

/* An event of any type can carry values, for its own tracks or else its sequence's. */
static void add_extra_values(RlPerfetto *reader, const Pf__Event *event, gint64 ns)
{
    for (gboolean real = FALSE; real <= TRUE; real++) {
        const RlArray *usual =
            real ? &reader->sequence->real_tracks : &reader->sequence->integer_tracks;
        const gsize count = real ? event->n_reals : event->n_integers;
        const gsize n_own = real ? event->n_real_tracks : event->n_integer_tracks;
        const guint64 *own = real ? event->real_tracks : event->integer_tracks;
        const guint64 *tracks = n_own > 0 ? own : usual->data;
        const gsize n_tracks = n_own > 0 ? n_own : usual->length;
        for (gsize i = 0; i < MIN(count, n_tracks); i++)
            rl_tracks_add_extra_value(reader, tracks[i], ns,
                                      real ? event->reals[i] : (double)event->integers[i]);
        if (count > n_tracks)
            rl_perfetto_skip(reader, RL_OTHER_EVENTS, 1);
    }
}

void rl_perfetto_add_event(RlPerfetto *reader, const Pf__Event *event, gint64 ns)
{
    RlTrackEvent timed = {.name = read_name(reader, event), .order = reader->order, .ns = ns};
    if (!read_time(reader, event, &timed.ns))
        return;
    if (event->n_integers + event->n_reals > 0)
        add_extra_values(reader, event, timed.ns);
    const Place place = find_place(reader, event);
    if (event->legacy && event->legacy->has_phase) {
        add_legacy(reader, event, &place, &timed);
    } else if (event->type == TYPE_BEGIN || event->type == TYPE_END) {
        timed.kind = event->type == TYPE_BEGIN ? RL_TRACK_BEGIN : RL_TRACK_END;
        rl_perfetto_add_event_args(reader, event);
        put(reader, &place, &timed);
    } else if (event->type == TYPE_INSTANT) {
        timed.kind = RL_TRACK_INSTANT;
        put(reader, &place, &timed);
    } else if (event->type != TYPE_COUNTER) {
        rl_perfetto_skip(reader, RL_OTHER_EVENTS, 1);
    } else if (event->has_integer || event->has_real) {
        rl_tracks_add_value(reader, place.uuid, timed.ns,
                            event->has_real ? event->real : (double)event->integer);
    } else {
        rl_perfetto_notice(reader, RL_NOTICE_BAD_EVENT);
    }
}
