/* What the parts of the Perfetto reader share. */
#pragma once

#include <rankline/capture/timestamp.h>

#include "arena.h"
#include "clocks.h"
#include "formats/ftrace/ftrace.h"

/* A "text" here is a number in RlPerfetto's `texts`, or RL_NONE. */

typedef enum {
    RL_INTERNED_CATEGORY,
    RL_INTERNED_EVENT_NAME,
    RL_INTERNED_ARGUMENT_NAME,
    RL_INTERNED_ARGUMENT_STRING,
    RL_INTERNED_GPU_NAME,
    RL_INTERNED_GPU_COUNTER,
    RL_INTERNED_GPU_OF_COUNTERS,
    RL_N_INTERNED,
} RlInternedTable;

/* One writer's state, on which its later packets depend. */
typedef struct {
    guint32 id;
    gboolean valid;
    gboolean used; /* it has given events: its first packet says that it lost some, but did not */
    guint32 clearing; /* differs for each sequence, and each time that it is cleared */
    RlMap interned;   /* by iid and table */
    guint32 clock;
    guint64 track;
    RlArray integer_tracks, real_tracks; /* guint64: the default counters of an event's values */
    gboolean has_thread;
    gint32 pid, tid;
    guint64 reference_us;
    /* Where it has begun or ended calls since its last loss, and when it last did. */
    RlArray lanes;  /* RlLane * */
    RlArray tracks; /* guint32: those whose events wait */
    gint64 last_ns;
    gboolean writes_bundles;
    gboolean held; /* a packet's clock was not yet tied, so all from that one on wait for the end */
} RlSequence;

/* What a trace holds besides the things that are shown. */
typedef enum {
    RL_OTHER_SCHEDULING,
    RL_OTHER_FREQUENCY,
    RL_OTHER_KERNEL,
    RL_OTHER_STATISTICS,
    RL_OTHER_SAMPLES,
    RL_OTHER_HEAP,
    RL_OTHER_LOG,
    RL_OTHER_FRAMES,
    RL_OTHER_EVENTS,
    RL_OTHER_THREAD_TIMES,
    RL_OTHER_CHROME,
    RL_OTHER_GRAPHICS,
    RL_OTHER_DATA,
    RL_N_OTHERS,
} RlOtherKind;

/* Each of these three is for the file of that name, and all zeros to begin with. */
typedef struct {
    RlArray threads, tracks;
    RlMap by_ids, by_tid; /* of threads */
    RlMap by_uuid;
    RlMap programs; /* by pid: a text */
    RlArray waiting, values;
} RlTracks;

typedef struct {
    RlArray queues, stages; /* texts, for the old form */
    RlArray counters, series;
    RlMap by_key; /* by name and id: a list is sent again and again */
    RlMap by_id;  /* by GPU and id, for the lists that the whole file shares */
    RlMap by_gpu; /* of series, by counter and GPU */
} RlGpu;

typedef struct {
    RlArray markers, text;
    gint64 started_ns;  /* 0 if it is not known */
    gboolean preserved; /* the events from before that were asked for */
    guint32 drops;      /* how often packets of bundles were lost */
    gint64 resumed_ns;  /* by when the latest loss was over; RL_MAX_TICK while it lasts */
    gint64 whole_ns;    /* from when on every CPU's bundles are in the file */
    struct RlKernelCpu {
        gboolean seen;
        gboolean lost; /* events since its last */
        guint32 drops; /* as of then */
        gint64 last_ns;
    } cpus[RL_MAX_CPUS];
} RlKernel;

/* One trace can hold several machines, each with its own ids and clocks. */
typedef struct {
    guint32 id; /* 0 for the host */
    RlClocks *clocks;
    RlTracks tracks;
    RlGpu gpu;
    RlKernel kernel;
} RlMachine;

typedef struct {
    RlEvents events;
    RlMachine *machine; /* the packet's */
    GPtrArray *machines;
    RlNames texts;
    RlArray functions; /* guint32: for each text, once a call has had that name */
    RlMap quotes;      /* by text: its number among the raw arguments */
    RlMap namesakes;   /* by text: how many counters have that name */
    GString *scratch;
    RlArena arena;          /* for events, and arguments inside others */
    guint32 order;          /* the packet's number */
    RlSequence *sequence;   /* the packet's; NULL after the last */
    RlMap sequence_numbers; /* by machine and id */
    GPtrArray *sequences;
    guint64 early_tracks;     /* described on a sequence that was not valid */
    RlArray held, held_bytes; /* the packets of held sequences */
    gboolean has_configuration, has_statistics;
    struct RlRecentEvent *recent_events;
    RlNotice others[RL_N_OTHERS];
} RlPerfetto;

static inline RlShortText rl_id_text(gint64 id)
{
    return rl_timestamp_text(id, RL_UNITS_NS);
}

/* An id of the current machine: "12" on the host, and "12@7" on machine 7. */
RlShortText rl_perfetto_id(const RlPerfetto *reader, gint64 id);

static inline gboolean rl_perfetto_need(RlPerfetto *reader, gboolean allocated)
{
    return rl_builder_need(reader->events.builder, allocated);
}

static inline void rl_perfetto_notice(RlPerfetto *reader, RlNoticeKind kind)
{
    rl_events_notice(&reader->events, kind, reader->order);
}

/* Moves on to the next `order`. FALSE once the builder has failed. */
gboolean rl_perfetto_advance(RlPerfetto *reader);

void rl_perfetto_skip(RlPerfetto *reader, RlOtherKind kind, gsize count);

/* Whether a time is in range. If not, the event is counted as bad. */
gboolean rl_perfetto_check_time(RlPerfetto *reader, gint64 ns);

/* The text of `string`; RL_NONE if that is NULL or empty. */
guint32 rl_perfetto_text(RlPerfetto *reader, const char *string);

/* Borrowed until the next text is added. Empty for RL_NONE. */
static inline const char *rl_perfetto_string(const RlPerfetto *reader, guint32 text)
{
    return text == RL_NONE ? "" : rl_names_get(&reader->texts, text);
}

guint32 rl_perfetto_function(RlPerfetto *reader, guint32 text);

/* A text that no other counter has: "name [unit] (owner)", of which the last two may be empty. */
guint32 rl_perfetto_name_series(RlPerfetto *reader, const char *name, const char *unit,
                                const char *owner);

static inline guint64 rl_interned_key(RlInternedTable table, guint64 iid)
{
    return iid * RL_N_INTERNED + table;
}

/* What the current sequence has under `iid`, or RL_NONE. */
static inline guint32 rl_perfetto_interned(const RlPerfetto *reader, RlInternedTable table,
                                           guint64 iid)
{
    return rl_map_get(&reader->sequence->interned, rl_interned_key(table, iid));
}

void rl_perfetto_intern(RlPerfetto *reader, RlInternedTable table, guint64 iid, guint32 value);

/* perfetto-tracks.c. A track may be described after it is used, so events wait until the end,
 * unless they are known to be a thread's. */
typedef enum {
    RL_TRACK_BEGIN,
    RL_TRACK_END,
    RL_TRACK_WHOLE,
    RL_TRACK_INSTANT,
    RL_TRACK_LOSS, /* it cuts off every open call */
} RlTrackEventKind;

typedef struct {
    RlTrackEventKind kind;
    guint32 name; /* a text */
    guint32 order;
    gint64 ns, end_ns; /* the second only for a whole span */
} RlTrackEvent;

void rl_tracks_describe(RlPerfetto *reader, const Pf__Track *described);
void rl_tracks_describe_process(RlPerfetto *reader, const Pf__Process *process);
void rl_tracks_describe_tree(RlPerfetto *reader, const Pf__ProcessTree *tree);

/* Returns the thread's index, or RL_NONE when memory runs out. */
guint32 rl_tracks_describe_thread(RlPerfetto *reader, const Pf__Thread *described);

/* The process that owns a track, as far as is known by now. FALSE if there is none. */
gboolean rl_tracks_find_pid(const RlPerfetto *reader, guint64 uuid, gint32 *pid);

/* The same for a thread; 0 if it is not known. */
gint32 rl_tracks_pid_of(const RlPerfetto *reader, gint32 tid);

/* As rl_events_lane(). */
RlLane *rl_tracks_thread_lane(RlPerfetto *reader, gint32 pid, gint32 tid);

/* The same for the thread's atrace markers, which may be asked to stay apart. */
RlLane *rl_tracks_marker_lane(RlPerfetto *reader, gint32 tid);

/* `lane` may be NULL. `family` is as for rl_events_add_async(), and NULL for a thread. */
void rl_tracks_put(RlPerfetto *reader, RlLane *lane, const char *family, const RlTrackEvent *event);

void rl_tracks_add(RlPerfetto *reader, guint64 uuid, const RlTrackEvent *event);
void rl_tracks_add_value(RlPerfetto *reader, guint64 uuid, gint64 ns, double value);

/* The same for a value that comes with another event. */
void rl_tracks_add_extra_value(RlPerfetto *reader, guint64 uuid, gint64 ns, double value);

/* Cuts off the calls that are open where the current sequence has written. */
void rl_tracks_cut_off(RlPerfetto *reader);

/* Hands over the events and values that waited. Call it once. */
void rl_tracks_put_waiting(RlPerfetto *reader);

/* Names the threads, and frees the tracks. */
void rl_tracks_finish(RlPerfetto *reader);

/* perfetto-args.c: each gives the current packet's call its arguments. */
void rl_perfetto_add_event_args(RlPerfetto *reader, const Pf__Event *event);
void rl_perfetto_add_stage_args(RlPerfetto *reader, const Pf__Stage *stage);

/* As in RlRawArgs. */
void rl_perfetto_lay_out_args(GString *out, const RlRawArgs *args, guint32 number);

/* perfetto-notices.c: what the trace has lost, and what it holds that is not shown. */
void rl_perfetto_count_others(RlPerfetto *reader, const Pf__Packet *packet);
void rl_perfetto_add_statistics(RlPerfetto *reader, const Pf__Statistics *statistics);

/* Once the packets are read, and once the tracks are built. */
void rl_perfetto_report_packets(RlPerfetto *reader);
void rl_perfetto_report_no_calls(RlBuilder *builder);

/* perfetto-events.c. `ns` is -1 if the packet has no time. */
void rl_perfetto_add_event(RlPerfetto *reader, const Pf__Event *event, gint64 ns);

/* perfetto-gpu.c, with `ns` as above. Finishing hands over what was held back, and frees it. */
void rl_gpu_intern_counters(RlPerfetto *reader, const Pf__InternedGpuCounters *interned);
void rl_gpu_add_stage(RlPerfetto *reader, const Pf__Stage *stage, gint64 ns);
void rl_gpu_add_counters(RlPerfetto *reader, const Pf__GpuCounters *counters, gint64 ns);
void rl_gpu_finish(RlPerfetto *reader);

/* perfetto-kernel.c, likewise. */
void rl_kernel_note_start(RlPerfetto *reader, guint64 boot_ns);
void rl_kernel_note_drop(RlPerfetto *reader);
gboolean rl_kernel_awaits_clock(RlPerfetto *reader, const Pf__Bundle *bundle);
void rl_kernel_add_bundle(RlPerfetto *reader, const Pf__Bundle *bundle);
void rl_kernel_finish(RlPerfetto *reader);
