/* Events from ftrace. They come a CPU at a time, so the markers among them wait to be sorted.
 *
 * A marker's end closes only a marker. Markers from before tracing started are skipped, unless
 * the trace was recorded with preserve_ftrace_buffer. */
#include "perfetto.h"

enum {
    BUNDLE_BOOT = 0,
    BUNDLE_GLOBAL = 2,
    BUNDLE_RAW = 4,
};

typedef struct {
    gint64 ns;
    gsize text; /* where it begins; it also keeps the file's order */
    gint32 tid;
    gint losses; /* 0 for a marker, 1 where a CPU's events stop, and -1 where they go on */
} Marker;

void rl_kernel_note_start(RlPerfetto *reader, guint64 boot_ns)
{
    gint64 ns;
    if (!reader->machine->kernel.started_ns &&
        rl_clocks_convert(reader->machine->clocks, 0, RL_CLOCK_BOOT, boot_ns, &ns))
        reader->machine->kernel.started_ns = ns;
}

static void hold(RlPerfetto *reader, gint64 ns, gint32 tid, gint losses, const char *text)
{
    RlKernel *kernel = &reader->machine->kernel;
    rl_perfetto_need(reader,
                     RL_APPEND(&kernel->markers, Marker, ns, kernel->text.length, tid, losses) &&
                         rl_array_append_all(&kernel->text, text, strlen(text) + 1, 1));
}

static void hold_loss(RlPerfetto *reader, gint64 from_ns, gint64 to_ns)
{
    if (from_ns <= to_ns) {
        hold(reader, from_ns, 0, 1, "");
        hold(reader, to_ns, 0, -1, "");
    }
}

void rl_kernel_note_drop(RlPerfetto *reader)
{
    reader->machine->kernel.drops++;
    reader->machine->kernel.resumed_ns = RL_MAX_TICK;
}

static gboolean convert(RlPerfetto *reader, const Pf__Bundle *bundle, guint64 timestamp, gint64 *ns)
{
    const gboolean paired =
        bundle->clock == BUNDLE_GLOBAL && bundle->has_clock_ns && bundle->has_boot_ns;
    if (paired)
        timestamp += bundle->boot_ns - bundle->clock_ns;
    return (paired || bundle->clock == BUNDLE_BOOT || bundle->clock == BUNDLE_RAW) &&
           rl_clocks_convert(reader->machine->clocks, 0,
                             bundle->clock == BUNDLE_RAW ? RL_CLOCK_RAW : RL_CLOCK_BOOT, timestamp,
                             ns);
}

gboolean rl_kernel_awaits_clock(RlPerfetto *reader, const Pf__Bundle *bundle)
{
    gint64 ns;
    return (bundle->clock == BUNDLE_BOOT || bundle->clock == BUNDLE_GLOBAL ||
            bundle->clock == BUNDLE_RAW) &&
           !convert(reader, bundle, 0, &ns);
}

/* Where the CPU's previous bundle ended, or -1 if this one does not say. */
static gint64 find_previous_end(RlPerfetto *reader, const Pf__Bundle *bundle)
{
    const guint64 end = bundle->has_previous_end ? bundle->previous_end : bundle->old_previous_end;
    gint64 ns = 0;
    if (!bundle->has_previous_end && !bundle->has_old_previous_end)
        return -1;
    return end == 0 || convert(reader, bundle, end, &ns) ? CLAMP(ns, 0, RL_MAX_TICK) : -1;
}

/* A loss lasts from a CPU's last event before it to the first after it. */
static void follow_cpu(RlPerfetto *reader, const Pf__Bundle *bundle)
{
    RlKernel *kernel = &reader->machine->kernel;
    struct RlKernelCpu *cpu = &kernel->cpus[bundle->cpu % RL_MAX_CPUS];
    guint64 first = G_MAXUINT64, last = 0;
    for (gsize i = 0; bundle->scheduling && i < bundle->scheduling->n_switch_times; i++) {
        last += bundle->scheduling->switch_times[i];
        first = MIN(first, last);
    }
    for (gsize i = 0; i < bundle->n_events; i++) {
        first = MIN(first, bundle->events[i]->timestamp);
        last = MAX(last, bundle->events[i]->timestamp);
    }
    cpu->lost |= bundle->lost;
    if (bundle->lost) {
        rl_perfetto_notice(reader, RL_NOTICE_LOST_EVENTS);
        kernel->resumed_ns = RL_MAX_TICK;
    }
    gint64 first_ns, last_ns;
    if (first > last || !convert(reader, bundle, first, &first_ns) ||
        !convert(reader, bundle, last, &last_ns))
        return;
    const gint64 previous_ns = find_previous_end(reader, bundle);
    if (!cpu->seen)
        kernel->whole_ns = MAX(kernel->whole_ns, previous_ns);
    if (cpu->lost || (cpu->drops != kernel->drops && previous_ns < 0))
        hold_loss(reader, cpu->last_ns, first_ns);
    else if (cpu->drops != kernel->drops && previous_ns > cpu->last_ns)
        hold_loss(reader, cpu->last_ns, previous_ns);
    *cpu = (struct RlKernelCpu){TRUE, FALSE, kernel->drops, CLAMP(last_ns, 0, RL_MAX_TICK)};
    if (kernel->resumed_ns == RL_MAX_TICK)
        kernel->resumed_ns = cpu->last_ns;
}

/* The losses that no later bundle of the same CPU has marked, and that of a wrapped ring buffer,
 * which keeps more of one CPU than of another. */
static void hold_last_losses(RlPerfetto *reader)
{
    const RlKernel *kernel = &reader->machine->kernel;
    for (const struct RlKernelCpu *cpu = kernel->cpus; cpu < kernel->cpus + RL_MAX_CPUS; cpu++)
        if (cpu->lost || (cpu->seen && cpu->drops != kernel->drops))
            hold_loss(reader, cpu->last_ns, kernel->resumed_ns);
    if (kernel->whole_ns > (kernel->preserved ? 0 : kernel->started_ns)) {
        hold_loss(reader, -1, kernel->whole_ns - 1);
        RlNotice *full = rl_builder_notice(reader->events.builder, RL_NOTICE_BUFFER_FULL);
        full->count = MAX(full->count, 1);
    }
}

/* Each kind of event has a field of its own. */
static RlOtherKind kind_of(const Pf__KernelEvent *event)
{
    for (guint i = 0; i < event->base.n_unknown_fields; i++) {
        const guint32 field = event->base.unknown_fields[i].tag;
        if (field == 4 || field == 17 || field == 20)
            return RL_OTHER_SCHEDULING;
        if (field == 11 || field == 13)
            return RL_OTHER_FREQUENCY;
    }
    return RL_OTHER_KERNEL;
}

void rl_kernel_add_bundle(RlPerfetto *reader, const Pf__Bundle *bundle)
{
    reader->sequence->writes_bundles = TRUE;
    follow_cpu(reader, bundle);
    if (bundle->scheduling)
        rl_perfetto_skip(reader, RL_OTHER_SCHEDULING, bundle->scheduling->n_switch_times);
    gboolean unrelated = FALSE;
    for (gsize i = 0; i < bundle->n_events; i++) {
        const Pf__KernelEvent *event = bundle->events[i];
        gint64 ns;
        if (!event->print || !event->print->text)
            rl_perfetto_skip(reader, kind_of(event), 1);
        else if (!convert(reader, bundle, event->timestamp, &ns))
            unrelated = TRUE;
        else if (rl_perfetto_check_time(reader, ns))
            hold(reader, ns, (gint32)event->tid, 0, event->print->text);
    }
    if (unrelated)
        rl_perfetto_notice(reader, RL_NOTICE_UNRELATED_CLOCK);
}

static int compare_markers(gconstpointer a, gconstpointer b)
{
    const Marker *x = a, *y = b;
    return x->ns != y->ns ? RL_COMPARE(x->ns, y->ns) : RL_COMPARE(x->text, y->text);
}

/* Where no process tree lists a thread, its first beginning names its process. */
static void learn_pid(RlPerfetto *reader, gint32 tid, const char *text)
{
    if (g_str_has_prefix(text, "B|") && !rl_tracks_pid_of(reader, tid))
        rl_tracks_thread_lane(reader, (gint32)g_ascii_strtoll(text + 2, NULL, 10), tid);
}

/* A marker's second field is a pid, which means another process on another machine. */
static const char *on_machine(RlPerfetto *reader, const char *text)
{
    if (reader->machine->id == 0 || !*text || text[1] != '|')
        return text;
    const int end = 2 + (int)strspn(text + 2, G_CSET_DIGITS);
    g_string_printf(reader->scratch, "%.*s@%u%s", end, text, reader->machine->id, text + end);
    return reader->scratch->str;
}

static void read_markers(RlPerfetto *reader, RlMarkers *markers)
{
    RlKernel *kernel = &reader->machine->kernel;
    RlLoss loss = {0};
    gint losses = 0;
    rl_array_sort(&kernel->markers, sizeof(Marker), compare_markers);
    for (gsize i = 0; i < kernel->markers.length && rl_perfetto_advance(reader); i++) {
        const Marker *marker = &RL_ITEMS(&kernel->markers, Marker)[i];
        const char *text = RL_ITEMS(&kernel->text, char) + marker->text;
        losses += marker->losses;
        if (marker->losses > 0 && losses == 1) {
            loss = (RlLoss){.after = reader->order, .ns = marker->ns};
        } else if (marker->losses < 0 && losses == 0) {
            rl_events_add_loss(&reader->events, (RlLoss){loss.after, reader->order, loss.ns});
        } else if (marker->losses == 0 && (kernel->preserved || marker->ns >= kernel->started_ns)) {
            const RlShortText tid = rl_perfetto_id(reader, marker->tid);
            text = on_machine(reader, text);
            learn_pid(reader, marker->tid, text);
            rl_markers_add_text(markers, RL_SLICE(tid.text), marker->ns, RL_SLICE(text),
                                reader->order);
        }
        rl_events_pace(&reader->events, i);
    }
}

/* A thread's markers, which are in the lanes from `first` on, share its track. */
static void join_threads(RlPerfetto *reader, guint first)
{
    const GPtrArray *lanes = reader->events.lanes;
    for (guint i = first; i < lanes->len; i++) {
        RlLane *marked = lanes->pdata[i];
        if (!marked->kernel || marked->async)
            continue;
        const gint32 tid = (gint32)g_ascii_strtoll(marked->name, NULL, 10);
        RlLane *thread = rl_tracks_marker_lane(reader, tid);
        if (thread && thread != marked)
            rl_events_move_lane(&reader->events, marked, thread);
    }
}

void rl_kernel_finish(RlPerfetto *reader)
{
    RlMarkers *markers = rl_markers_new(&reader->events);
    const guint first_lane = reader->events.lanes->len;
    hold_last_losses(reader);
    read_markers(reader, markers);
    rl_array_clear(&reader->machine->kernel.markers);
    rl_array_clear(&reader->machine->kernel.text);
    join_threads(reader, first_lane);
    rl_markers_finish(markers);
}
