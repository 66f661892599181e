/* Reads `perf script`: each sample is a header, then its frames from the innermost.
 *
 * An inlined function is a frame of its own. Without the field ip, a line is a sample with no
 * stack. A last sample that is cut short is dropped. */
#include <rankline/capture/sampling.h>

#include "formats/io/rust-name.h"
#include "formats/reader.h"
#include "perf.h"

#define UNKNOWN "[unknown]"

typedef struct {
    guint32 function;
    gboolean inlined;
    char address[16];
} Frame;

typedef struct {
    guint32 tid, cpu;
    guint32 comm; /* the latest, since a thread is often named after it starts */
} Thread;

/* The bits of what a function has been seen as. */
enum {
    SEEN = 1,
    SEEN_OUTERMOST = 2
};

typedef struct {
    RlBuilder *builder;
    RlLines lines;
    RlSampleSet *set;
    RlPerfLayout layout;
    RlNames comms;
    RlMap thread_numbers;
    RlArray threads; /* Thread */
    GString *name;
    RlArray seen; /* guint8, for each function */

    gboolean open;        /* there is a sample that frames can join */
    gboolean chained;     /* its frames came on lines of their own */
    gboolean ended;       /* a blank line has followed it */
    gboolean whole;       /* its last frame has a module, or no frame has had one */
    gboolean interrupted; /* by another program, whose blank lines do not end it */
    gboolean has_modules;
    gint64 last_ns;
    guint32 event;
    RlStackSample sample;
    RlArray frames;
} Reader;

static gboolean recognise(const RlInput *input)
{
    RlPerfLayout layout;
    return rl_perf_find_layout(input, &layout);
}

static void count_loss(Reader *reader)
{
    rl_notice_count(rl_builder_notice(reader->builder, RL_NOTICE_LOST_SAMPLES), RL_AT_LINE,
                    reader->lines.number);
}

static void skip_line(Reader *reader, RlSlice line)
{
    RlSlice warning = line;
    if (rl_slice_skip(&warning, "Processed ") && rl_slice_skip_past(&warning, " and lost "))
        count_loss(reader);
    const gboolean has_frame =
        *line.at != '#' && (rl_find_text(line.at, line.length, "+0x") || rl_perf_is_chained(line));
    rl_lines_skip(&reader->lines, line, has_frame ? RL_SKIP_DAMAGED : RL_SKIP_UNKNOWN);
}

/* Addresses would split one function into many, so those with no symbol are pooled by module. */
static RlSlice name_unknown(Reader *reader, RlSlice module)
{
    if (!module.at || rl_slice_is(module, UNKNOWN) || rl_slice_is(module, "inlined"))
        return RL_SLICE(UNKNOWN);
    RlSlice file = rl_slice_take_last(&module, '/');
    const char *offset = rl_find_text(file.at, file.length, "+0x"); /* of `-F +dsoff` */
    file.length = offset ? (gsize)(offset - file.at) : file.length;
    if (file.length > 2 && *file.at == '[' && rl_slice_ends_with(file, "]"))
        file = (RlSlice){file.at + 1, file.length - 2};
    g_string_assign(reader->name, "[unknown in ");
    g_string_append_c(g_string_append_len(reader->name, file.at, (gssize)file.length), ']');
    return (RlSlice){reader->name->str, reader->name->len};
}

static void add_frame(Reader *reader, const RlPerfFrame *parsed)
{
    const RlSlice name = parsed->symbol.length == 0 || rl_slice_is(parsed->symbol, UNKNOWN)
                             ? name_unknown(reader, parsed->module)
                             : parsed->symbol;
    Frame *frame = rl_array_extend(&reader->frames, 1, sizeof *frame);
    rl_builder_need(reader->builder, frame != NULL);
    if (!frame)
        return;
    *frame = (Frame){rl_sample_set_function(reader->set, reader->builder, name.at, name.length),
                     parsed->inlined,
                     {0}};
    /* Only an inlined frame is compared, with the next. */
    if (reader->frames.length == 1 || frame[-1].inlined)
        memcpy(frame->address, parsed->address.at, parsed->address.length);
    reader->has_modules |= parsed->module.at != NULL;
    /* A line that is cut within its module may still end in a parenthesis. */
    reader->whole = !reader->has_modules || parsed->inlined ||
                    (parsed->module.at && strchr("/[.", *parsed->module.at));
    if (reader->frames.length > RL_MAX_RANKS)
        rl_builder_refuse(reader->builder, _("ranks"), RL_MAX_RANKS);
}

/* How many of the innermost frames are inlined into the next. perf also says "inlined" of a
 * function that merely has two names, but then the next frame has another address. */
static gsize count_inlined(const Frame *frames, gsize count)
{
    gsize inlined = 0;
    while (inlined + 1 < count && frames[inlined].inlined &&
           memcmp(frames[inlined].address, frames[inlined + 1].address, sizeof frames->address) ==
               0)
        inlined++;
    return inlined;
}

static guint8 *seen_as(Reader *reader, guint32 function)
{
    while (reader->seen.length <= function)
        if (!rl_builder_need(reader->builder, RL_APPEND(&reader->seen, guint8, 0)))
            return NULL;
    return &RL_ITEMS(&reader->seen, guint8)[function];
}

/* Such a header is any words before a call chain. */
static gboolean has_plain_headers(const Reader *reader)
{
    return (reader->layout.fields & (RL_PERF_CHAINS | RL_PERF_TIME | RL_PERF_EVENT)) ==
           RL_PERF_CHAINS;
}

static void end_sample(Reader *reader)
{
    if (reader->open && reader->frames.length == 0 && !has_plain_headers(reader))
        add_frame(reader, &(RlPerfFrame){.address = {"", 0}, .symbol = RL_SLICE(RL_NO_STACK)});
    const Frame *frames = reader->frames.data;
    const gsize count = reader->frames.length, inlined = count_inlined(frames, count);
    reader->open = reader->chained = reader->ended = reader->interrupted = FALSE;
    reader->frames.length = 0;
    reader->sample.stack = RL_EMPTY_STACK;
    for (gsize i = count; i-- > 0;) {
        guint8 *seen = seen_as(reader, frames[i].function);
        reader->sample.stack = rl_sample_set_stack(reader->set, reader->builder,
                                                   reader->sample.stack, frames[i].function);
        if (!seen || reader->sample.stack == RL_EMPTY_STACK)
            return;
        *seen |= i + 1 == count ? SEEN_OUTERMOST : SEEN;
        if (i < inlined)
            rl_sample_set_mark_inlined(reader->set, reader->sample.stack);
    }
    if (count == 0)
        return;
    /* A plain header is known for one only once frames follow it. */
    if (reader->event == RL_NONE)
        reader->event = rl_sample_set_event(reader->set, reader->builder, "", 0, RL_PERIOD_EVENTS);
    rl_sample_set_add(reader->set, reader->builder, reader->event, reader->sample);
}

static guint32 find_thread(Reader *reader, const RlPerfHeader *header)
{
    const guint32 comm =
        rl_builder_name(reader->builder, &reader->comms, header->comm.at, header->comm.length);
    /* Each processor has an idle task, and all have the number 0. */
    const guint32 cpu = header->tid == 0 ? header->cpu : RL_NONE;
    const guint64 key = (guint64)header->tid << 32 | (header->tid == RL_NONE ? comm : cpu);
    guint32 number = rl_map_get(&reader->thread_numbers, key);
    if (number == RL_NONE) {
        number = (guint32)reader->threads.length;
        if (!rl_builder_need(reader->builder,
                             RL_APPEND(&reader->threads, Thread, header->tid, cpu, comm) &&
                                 rl_map_set(&reader->thread_numbers, key, number)))
            return 0;
        if (number == RL_MAX_TRACKS)
            rl_builder_refuse(reader->builder, _("tracks"), RL_MAX_TRACKS);
    }
    RL_ITEMS(&reader->threads, Thread)[number].comm = comm;
    return number;
}

static gboolean is_clock(RlSlice event)
{
    return rl_slice_skip(&event, "cpu-clock") || rl_slice_skip(&event, "task-clock") ||
           rl_slice_skip(&event, "offcpu-time");
}

/* Each kind of core has its own counters: "cpu_core/cycles/P" and "cpu_atom/cycles/P" are
 * "cycles:P". */
static RlSlice name_event(Reader *reader, RlSlice event)
{
    RlSlice rest = event;
    if ((!rl_slice_skip(&rest, "cpu_") && !rl_slice_skip(&rest, "armv")) ||
        !rl_slice_skip_past(&rest, "/"))
        return event;
    const RlSlice name = rl_slice_take(&rest, '/');
    rl_slice_skip(&rest, ":");
    g_string_printf(reader->name, "%.*s%s%.*s", (int)name.length, name.at, rest.length ? ":" : "",
                    (int)rest.length, rest.at);
    return (RlSlice){reader->name->str, reader->name->len};
}

static void begin_sample(Reader *reader, const RlPerfHeader *header)
{
    end_sample(reader);
    if (header->record) {
        if (rl_has_prefix(header->event.at, header->event.length, "PERF_RECORD_LOST"))
            count_loss(reader);
        return;
    }
    const RlSlice event = name_event(reader, header->event);
    reader->event =
        event.length == 0
            ? RL_NONE
            : rl_sample_set_event(reader->set, reader->builder, event.at, event.length,
                                  header->period >= 0 && is_clock(event) ? RL_PERIOD_NS
                                                                         : RL_PERIOD_EVENTS);
    gint64 ns = header->ns;
    if (reader->layout.deltas && ns != RL_UNTIMED)
        ns = reader->last_ns = MIN(reader->last_ns + ns, RL_MAX_TICK / 2);
    reader->sample = (RlStackSample){ns, MAX(header->period, 1), find_thread(reader, header), 0};
    reader->open = TRUE;
    RlPerfFrame frame;
    if (header->payload.length > 1 && rl_perf_find_frame(header->payload, &frame))
        add_frame(reader, &frame);
}

static void chain_frame(Reader *reader, RlSlice line, const RlPerfFrame *frame)
{
    if (!(reader->layout.fields & RL_PERF_HEADER) &&
        (!reader->open || (reader->ended && !reader->interrupted)))
        begin_sample(reader,
                     &(const RlPerfHeader){
                         .comm = {"", 0}, .tid = RL_NONE, .cpu = RL_NONE, .ns = RL_UNTIMED});
    if (!reader->open) {
        skip_line(reader, line);
        return;
    }
    /* With a call chain, an address in the header is that of the data. */
    if (!reader->chained)
        reader->frames.length = 0;
    reader->chained = TRUE;
    reader->ended = reader->interrupted = FALSE;
    rl_lines_use(&reader->lines);
    add_frame(reader, frame);
}

static gboolean is_header(const Reader *reader, RlPerfHeader *header, RlSlice line)
{
    /* Only its place tells a plain header, or the space that perf ends it with. */
    return rl_perf_layout_takes(&reader->layout, header, line) &&
           (!has_plain_headers(reader) ||
            (!rl_perf_is_chained(line) && !rl_is_prompt(line) &&
             (!reader->open || (reader->ended && !reader->interrupted) ||
              rl_slice_ends_with(line, " "))));
}

static void read_other_line(Reader *reader, RlSlice line)
{
    RlPerfFrame frame;
    RlPerfHeader header = rl_perf_parse_header(line);
    if (*line.at == '|' && !header.timed) {
        /* The source text of `-F +srccode`. */
    } else if (!rl_perf_header_is_certain(&header) &&
               rl_slice_trim(rl_perf_without_trailer(line)).length == 0) {
        reader->ended |= reader->open;
    } else if (is_header(reader, &header, line)) {
        if (!has_plain_headers(reader))
            rl_lines_use(&reader->lines);
        begin_sample(reader, &header);
    } else if (reader->frames.length > 0 && rl_perf_is_source_line(line)) {
        RL_ITEMS(&reader->frames, Frame)
        [reader->frames.length - 1].inlined |=
            rl_find_text(line.at, line.length, " (inlined)") != NULL;
        reader->whole = TRUE;
    } else if (rl_perf_parse_frame(line, &frame) && (rl_perf_is_chained(line) || frame.module.at) &&
               (reader->layout.fields & RL_PERF_CHAINS || reader->frames.length == 0 ||
                reader->chained)) {
        chain_frame(reader, line, &frame);
    } else {
        /* After a blank line this may have been a header, whose frames are not the last sample's.
         */
        if (reader->ended && !reader->interrupted)
            end_sample(reader);
        reader->interrupted = reader->open;
        skip_line(reader, line);
    }
}

static void read_line(Reader *reader, RlSlice line)
{
    RlPerfFrame frame;
    if (line.length > 0 && *line.at == '\t' && rl_perf_parse_frame(line, &frame))
        chain_frame(reader, line, &frame);
    else if (rl_slice_trim(line).length == 0)
        reader->ended |= reader->open && !rl_has_prefix(line.at, line.length, "\t");
    else
        read_other_line(reader, line);
}

/* A stack that is cut has lost its callers. But an editor may only have dropped the blank line. */
static gboolean is_cut(Reader *reader)
{
    if (!reader->open || reader->ended)
        return FALSE;
    if (reader->frames.length == 0)
        return reader->has_modules;
    const guint8 *seen =
        seen_as(reader, RL_ITEMS(&reader->frames, Frame)[reader->frames.length - 1].function);
    return !reader->whole || (reader->chained && seen && *seen == SEEN);
}

static char *name_thread(const Reader *reader, const Thread *thread)
{
    const char *comm = rl_names_get(&reader->comms, thread->comm);
    if (thread->tid == RL_NONE)
        return *comm ? g_strdup(comm) : NULL;
    if (thread->cpu != RL_NONE)
        return g_strdup_printf("%s/%u (0)", comm, thread->cpu);
    const int tid = thread->tid == RL_NONE - 1 ? -1 : (int)thread->tid;
    return *comm ? g_strdup_printf("%s (%d)", comm, tid) : g_strdup_printf("thread %d", tid);
}

static void read_perf_script(const RlReading *reading)
{
    RlBuilder *builder = reading->builder;
    Reader reader = {
        .builder = builder, .set = rl_sample_set_new(rl_rust_name), .name = g_string_new(NULL)};
    rl_perf_find_layout(reading->input, &reader.layout);
    rl_lines_open(&reader.lines, reading->input, rl_perf_fits, &reader.layout);
    rl_lines_unwrap(&reader.lines);
    for (RlSlice line; !rl_builder_error(builder) && rl_lines_next(&reader.lines, &line);)
        read_line(&reader, line);
    rl_lines_report(&reader.lines, builder, RL_NOTICE_BROKEN_SAMPLE);
    if (is_cut(&reader))
        *rl_builder_notice(builder, RL_NOTICE_CUT_SHORT) =
            (RlNotice){1, RL_AT_LINE, reader.lines.number, NULL};
    else if (!rl_builder_error(builder))
        end_sample(&reader);
    for (guint i = 0; i < reader.threads.length && !rl_builder_error(builder); i++)
        rl_sample_set_add_thread(reader.set,
                                 name_thread(&reader, &RL_ITEMS(&reader.threads, Thread)[i]));
    rl_sample_set_build(reader.set, builder, reading->progress);
    rl_lines_clear(&reader.lines);
    rl_names_clear(&reader.comms);
    rl_map_clear(&reader.thread_numbers);
    rl_array_clear(&reader.threads);
    g_string_free(reader.name, TRUE);
    rl_array_clear(&reader.seen);
    rl_array_clear(&reader.frames);
}

const RlFormat rl_format_perf_script = {"perf-script", recognise, read_perf_script, FALSE};
