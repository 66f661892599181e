/* Calls are written as B and E events, whose order keeps the nesting of zero-length calls. */
#include <rankline/formats/write.h>

#include "chrome.h"
#include "formats/io/ordered-writer.h"

typedef struct {
    RlOutput *output;
    const RlCapture *capture;
    const RlRange *range;
    gboolean spread;
    GString *names; /* each function's as a JSON member, back to back */
    gsize *name_starts;
    GHashTable *pids; /* by a track's process */
} Writer;

static inline char *write_microseconds(char *out, gint64 ns)
{
    if (ns < 0)
        *out++ = '-';
    const guint64 size = (guint64)ABS(ns);
    out = RL_WRITE_LITERAL(rl_write_decimal(out, size / 1000), ".");
    return rl_write_digits(out, rl_three_digits[size % 1000], 3);
}

/* A track's tid is its number from 1. Tid 0 is for what belongs to no track. */
static guint32 pid_of(const Writer *writer, guint32 tid)
{
    if (tid == 0)
        return 1;
    const guint32 process = rl_capture_track(writer->capture, tid - 1)->process;
    return GPOINTER_TO_UINT(g_hash_table_lookup(writer->pids, GUINT_TO_POINTER(process)));
}

static void begin_event(const Writer *writer, gint64 ns, char phase, guint32 tid, const char *name)
{
    GString *text = writer->output->buffer;
    rl_string_commit(
        text, write_microseconds(RL_WRITE_LITERAL(rl_string_reserve(text, 64), ",\n{\"ts\":"), ns));
    g_string_append_printf(text, ",\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,\"name\":", phase,
                           pid_of(writer, tid), tid);
    rl_text_append_json(text, name);
}

/* The Spread positions of one block. */
typedef struct {
    guint32 block;
    double at[RL_BLOCK_RECORDS];
} Positions;

static inline gint64 spread_time(const Writer *writer, guint32 track, guint32 record,
                                 Positions *positions)
{
    if (G_UNLIKELY(record / RL_BLOCK_RECORDS != positions->block)) {
        positions->block = record / RL_BLOCK_RECORDS;
        rl_spread_block(writer->capture, track, positions->block, positions->at);
    }
    const double at = positions->at[record % RL_BLOCK_RECORDS];
    return writer->capture->facts->start_ns +
           (gint64)MIN(CLAMP(at, writer->range->from.at, writer->range->to.at),
                       (double)RL_MAX_TICK);
}

static void quote_names(const Writer *writer)
{
    const RlNames *functions = &writer->capture->facts->functions;
    for (guint32 function = 0; function < rl_names_count(functions); function++) {
        rl_text_append_json(g_string_append(writer->names, ",\"name\":"),
                            rl_names_get(functions, function));
        writer->name_starts[function + 1] = writer->names->len;
    }
}

/* The arguments go out as one string: what was kept of them need not be whole JSON. */
static void append_args(GString *text, const RlCapture *capture, RlCallRecord call)
{
    g_autofree char *args = rl_call_args(capture, call);
    if (args) {
        g_string_append(text, ",\"args\":{\"args\":");
        rl_text_append_json(text, args);
        g_string_append_c(text, '}');
    }
}

/* The mark at `index`, or RL_NONE unless there is one before the record `end`. */
static guint32 mark_before(const RlArray *marks, gsize index, guint32 end)
{
    return index < marks->length && RL_ITEMS(marks, guint32)[index] < end
               ? RL_ITEMS(marks, guint32)[index]
               : RL_NONE;
}

static void write_calls(RlTextSlice *slice, gconstpointer data)
{
    const Writer *writer = data;
    const RlCapture *capture = writer->capture;
    RlWalk *walk = &slice->walk;
    const guint32 track = walk->number;
    const gboolean has_args =
        rl_capture_track(capture->source ? capture->source : capture, track)->args.length > 0;
    GString *text = slice->text;
    char middle[48] = "";
    const gsize middle_length =
        (gsize)g_snprintf(middle, sizeof middle, ",\"ph\":\"E\",\"pid\":%u,\"tid\":%u",
                          pid_of(writer, track + 1), track + 1);
    /* An unfinished call is a B with no E, which a reader ends at the trace's last event. One that
     * stops before that has an E that says so. */
    const guint32 end = walk->whole.end;
    const gboolean to_the_end = end == walk->track->n_records && end > 0 &&
                                rl_track_tick(walk->track, end - 1) == capture->facts->end_ns;
    const guint32 open_from = to_the_end ? rl_track_real_end(walk->track) : RL_NONE;
    const RlArray *unfinished = &walk->track->unfinished;
    gsize passed =
        rl_array_search(unfinished, sizeof(guint32), MAX(slice->first, walk->whole.first));
    guint32 next_unfinished = mark_before(unfinished, passed, end);
    Positions positions = {.block = RL_NONE};
    for (RlStep step = rl_walk_start(walk);
         rl_text_slice_drain(slice) && rl_walk_next(walk, &step);) {
        if (!step.enters && step.record >= open_from)
            break;
        if (step.record < slice->first)
            continue;
        const gsize *name = &writer->name_starts[step.call->function];
        const gsize name_length = name[1] - name[0];
        char *out = RL_WRITE_LITERAL(rl_string_reserve(text, 128 + name_length), ",\n{\"ts\":");
        out = write_microseconds(
            out, writer->spread ? spread_time(writer, track, step.record, &positions) : step.ns);
        memcpy(out, middle, sizeof middle);
        out[strlen(",\"ph\":\"")] = step.enters ? 'B' : 'E';
        out += middle_length;
        /* An end has its name too: speedscope pairs by name. */
        rl_string_commit(text, rl_write_bytes(out, writer->names->str + name[0], name_length));
        if (has_args && step.enters)
            append_args(text, capture, rl_walk_call(walk, &step));
        if (G_UNLIKELY(step.record == next_unfinished)) {
            g_string_append(text, ",\"args\":{\"" RL_EXPORTED_UNFINISHED "\":true}");
            next_unfinished = mark_before(unfinished, ++passed, end);
        }
        g_string_append_c(text, '}');
    }
}

/* Records are numbered as they are written, where the calls around the range come first. */
static void write_marks(const Writer *writer, guint32 number, const RlArray *marks,
                        const char *name)
{
    const RlTrack *track = rl_capture_track(writer->capture, number);
    const RlRecords records = rl_range_records(writer->capture, writer->range, number);
    if (marks->length == 0 || records.first == records.end)
        return;
    const guint32 around = rl_track_depth(track, records.first);
    Positions positions = {.block = RL_NONE};
    gsize at = rl_array_search(marks, sizeof(guint32), records.first);
    for (guint32 record; (record = mark_before(marks, at, records.end + 1)) != RL_NONE &&
                         rl_output_drain(writer->output);
         at++) {
        const guint32 near = MIN(record, records.end - 1);
        begin_event(writer,
                    writer->spread ? spread_time(writer, number, near, &positions)
                                   : rl_track_tick(track, near),
                    'i', number + 1, name);
        g_string_append_printf(writer->output->buffer, ",\"args\":{\"record\":%u}}",
                               record - records.first + around);
    }
}

static gboolean in_range(const Writer *writer, gint64 ns)
{
    return ns >= writer->range->from.ns && ns <= writer->range->to.ns;
}

static void write_track(const Writer *writer, guint32 number, const RlProgress *progress)
{
    const RlTrack *track = rl_capture_track(writer->capture, number);
    GString *text = writer->output->buffer;
    if (track->n_records + track->instants.length == 0)
        return;
    g_autofree char *name = g_strconcat(
        track->name ? track->name : "calls",
        writer->spread ? " (spread times: widths within a clock tick are not measured)" : "", NULL);
    begin_event(writer, 0, 'M', number + 1, "thread_name");
    g_string_append(text, ",\"args\":{\"name\":");
    rl_text_append_json(text, name);
    g_string_append(text, "}}");
    if (track->async) {
        begin_event(writer, 0, 'M', number + 1, track->gpu ? RL_EXPORTED_GPU : RL_EXPORTED_ASYNC);
        g_string_append(text, ",\"args\":{}}");
    }
    write_marks(writer, number, &track->gaps, RL_EXPORTED_GAP);
    write_marks(writer, number, &track->flushes, RL_EXPORTED_FLUSH);
    rl_write_in_order(
        writer->output,
        &(RlWritePlan){writer->capture, number, writer->range, write_calls, writer, FALSE},
        progress);
    for (gsize i = 0; i < track->instants.length && rl_output_drain(writer->output); i++) {
        const RlInstant *instant = &RL_ITEMS(&track->instants, RlInstant)[i];
        if (in_range(writer, instant->ns)) {
            begin_event(writer, instant->ns, 'i', number + 1,
                        rl_names_get(&writer->capture->facts->labels, instant->label));
            g_string_append_c(text, '}');
        }
    }
}

static void write_series(const Writer *writer, const RlSeries *series)
{
    for (gsize i = 0; i < series->samples.length && rl_output_drain(writer->output); i++) {
        const RlSample *sample = &RL_ITEMS(&series->samples, RlSample)[i];
        char value[G_ASCII_DTOSTR_BUF_SIZE];
        if (in_range(writer, sample->ns)) {
            begin_event(writer, sample->ns, 'C', 0, series->name);
            g_string_append_printf(writer->output->buffer, ",\"args\":{\"value\":%s}}",
                                   g_ascii_dtostr(value, sizeof value, sample->value));
        }
    }
}

/* A wait that began before the range is cut, as its call is. */
static void write_wakes(const Writer *writer)
{
    const RlArray *wakes = &writer->capture->facts->wakes;
    GString *text = writer->output->buffer;
    for (gsize i = 0; i < wakes->length && rl_output_drain(writer->output); i++) {
        const RlWake *wake = &RL_ITEMS(wakes, RlWake)[i];
        if (wake->waiter == RL_NONE || !in_range(writer, wake->ns))
            continue;
        begin_event(writer, wake->ns, 'M', wake->waiter + 1, RL_EXPORTED_WAKE);
        g_string_append_printf(text, ",\"args\":{\"waited_ns\":%" G_GINT64_FORMAT,
                               wake->ns - MAX(wake->since_ns, writer->range->from.ns));
        if (wake->waker != RL_NONE)
            g_string_append_printf(text, ",\"pid\":%u,\"tid\":%u", pid_of(writer, wake->waker + 1),
                                   wake->waker + 1);
        g_string_append(text, "}}");
    }
}

static void write_label(const Writer *writer, const char *label)
{
    begin_event(writer, 0, 'M', 0, "process_labels");
    g_string_append_printf(writer->output->buffer, ",\"args\":{\"labels\":\"%s\"}}", label);
}

/* These come first, so that no cut can take them and leave calls. */
static void write_caveats(const Writer *writer)
{
    const RlFacts *facts = writer->capture->facts;
    if (facts->estimated || (writer->spread && facts->coarse))
        write_label(writer, RL_ESTIMATED_LABEL);
    if (facts->positions == RL_POSITIONS_ESTIMATED)
        write_label(writer, RL_ESTIMATED_POSITIONS_LABEL);
    RL_FOR_EACH_NOTICE (kind, facts) {
        begin_event(writer, 0, 'M', 0, RL_EXPORTED_NOTICE);
        g_string_append_printf(writer->output->buffer, ",\"args\":{\"%s\":%" G_GUINT64_FORMAT "}}",
                               rl_notice_key(kind), facts->notices[kind].count);
    }
}

/* Numbers the tracks' processes from 1. The caller frees the table. */
static GHashTable *number_processes(const RlCapture *capture)
{
    GHashTable *pids = g_hash_table_new(NULL, NULL);
    for (guint32 track = 0; track < capture->tracks->len; track++) {
        gpointer process = GUINT_TO_POINTER(rl_capture_track(capture, track)->process);
        if (!g_hash_table_contains(pids, process))
            g_hash_table_insert(pids, process, GUINT_TO_POINTER(g_hash_table_size(pids) + 1));
    }
    return pids;
}

void rl_write_chrome(RlOutput *output, const RlCapture *capture, const RlRange *range,
                     gboolean spread, const RlProgress *progress)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_autofree gsize *name_starts = g_new0(gsize, rl_names_count(&capture->facts->functions) + 1);
    g_autoptr(GHashTable) pids = number_processes(capture);
    const Writer writer = {output, capture, range, spread, names, name_starts, pids};
    quote_names(&writer);
    g_string_append(
        output->buffer,
        "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
        "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"capture\"}}");
    write_caveats(&writer);
    for (guint32 track = 0; track < capture->tracks->len; track++)
        write_track(&writer, track, progress);
    write_wakes(&writer);
    for (guint i = 0; i < capture->facts->series->len; i++)
        write_series(&writer, capture->facts->series->pdata[i]);
    g_string_append(output->buffer, "\n]}\n");
}
