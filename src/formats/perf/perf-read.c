/* Reads `perf script`: each sample is a header, then its frames from the innermost. */
#include <rankline/capture/sampling.h>

#include "formats/reader.h"
#include "perf.h"

#define UNKNOWN "[unknown]"

typedef enum {
    NO_SAMPLES,
    CERTAIN_HEADERS, /* with a time or an event */
    PLAIN_HEADERS,
    NO_HEADERS, /* call chains alone */
} Shape;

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
    RlInput *input;
    RlSampleSet *set;
    Shape shape;
    RlNames comms;
    RlMap thread_numbers;
    RlArray threads; /* Thread */
    GString *name;
    RlArray seen; /* guint8, for each function */

    gboolean open;    /* there is a sample that frames can join */
    gboolean chained; /* its frames came on lines of their own */
    gboolean ended;   /* a blank line has followed it */
    gboolean whole;   /* its last frame has a module, or no frame has had one */
    gboolean has_modules, has_events, has_begun;
    guint32 event;
    RlStackSample sample;
    RlArray frames;
    RlNotice strays; /* since the last line that was understood */
} Reader;

static gboolean is_surely_perf(const RlPerfHeader *header)
{
    RlPerfFrame frame;
    const gboolean has_tid = header->tid != RL_NONE, timed = header->ns != RL_UNTIMED;
    if (header->record)
        return TRUE;
    if (rl_perf_find_frame(header->payload, &frame) && frame.symbol.length > 0)
        return frame.module.at ? has_tid || header->comm.length == 0 || *frame.module.at == '/'
                               : has_tid && rl_perf_header_is_certain(header);
    /* A tracepoint is named with its system, as it is not in the kernel's own text. */
    return has_tid && timed && header->cpu != RL_NONE && header->event.length > 0 &&
           (header->period > 0 || memchr(header->event.at, ':', header->event.length));
}

static Shape find_shape(const RlInput *input)
{
    enum {
        MAX_OTHER_LINES = 2000,
        LINES_TO_TRUST = 3
    };
    RlSlice head = rl_input_text(input);
    const char ending = memchr(head.at, '\n', head.length) ? '\n' : '\r';
    Shape above = NO_SAMPLES, found = NO_SAMPLES;
    for (int others = 0, flat = 0; head.length > 0 && others < MAX_OTHER_LINES;) {
        const RlSlice line = rl_slice_chomp(rl_slice_take(&head, ending), '\r');
        RlPerfFrame frame;
        if (memchr(line.at, '\0', line.length)) {
            others += MAX_OTHER_LINES / 4;
            continue;
        }
        if (line.length == 0 || *line.at == '#')
            continue;
        const gboolean chained = rl_perf_is_chained(line);
        if (above != NO_SAMPLES && rl_perf_parse_frame(line, &frame) &&
            (chained || (above == CERTAIN_HEADERS && frame.module.at)))
            return above;
        const RlPerfHeader header = rl_perf_parse_header(line);
        const gboolean certain = rl_perf_header_is_certain(&header);
        if (certain && is_surely_perf(&header))
            return CERTAIN_HEADERS;
        if (chained && *line.at == '\t') {
            found = NO_HEADERS;
            continue;
        }
        flat = rl_perf_find_frame(header.payload, &frame) && header.tid != RL_NONE ? flat + 1 : 0;
        if (flat == LINES_TO_TRUST || (!certain && is_surely_perf(&header)))
            found = PLAIN_HEADERS;
        above = header.ns != RL_UNTIMED || (certain && header.tid != RL_NONE) ? CERTAIN_HEADERS
                : header.payload.length == 0 ? certain ? CERTAIN_HEADERS : PLAIN_HEADERS
                                             : NO_SAMPLES;
        others++;
    }
    return found;
}

static gboolean recognise(const RlInput *input)
{
    return find_shape(input) != NO_SAMPLES;
}

static void count_strays(Reader *reader)
{
    RlNotice *notice = rl_builder_notice(reader->builder, RL_NOTICE_BROKEN_SAMPLE);
    rl_notice_count(notice, RL_AT_LINE, reader->strays.location);
    notice->count += reader->strays.count - 1;
    reader->strays = (RlNotice){0};
}

static inline void understand_line(Reader *reader)
{
    if (G_UNLIKELY(reader->strays.count > 0))
        count_strays(reader);
    reader->has_begun = TRUE;
}

/* Text before the first sample and after the last is the console's, unless it has a frame. */
static void skip_line(Reader *reader, RlSlice line)
{
    if (rl_find_text(line.at, line.length, "+0x") || rl_perf_is_chained(line))
        rl_notice_count(rl_builder_notice(reader->builder, RL_NOTICE_BROKEN_SAMPLE), RL_AT_LINE,
                        reader->input->line);
    else if (reader->has_begun)
        rl_notice_count(&reader->strays, RL_AT_LINE, reader->input->line);
}

/* Addresses would split one function into many, so those with no symbol are pooled by module. */
static RlSlice name_unknown(Reader *reader, RlSlice module)
{
    if (!module.at || rl_slice_is(module, UNKNOWN) || rl_slice_is(module, "inlined"))
        return RL_SLICE(UNKNOWN);
    RlSlice file = rl_slice_take_last(&module, '/');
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

static void end_sample(Reader *reader)
{
    if (reader->open && reader->frames.length == 0 && reader->shape == CERTAIN_HEADERS)
        add_frame(reader, &(RlPerfFrame){.address = {"", 0}, .symbol = RL_SLICE(RL_NO_STACK)});
    const Frame *frames = reader->frames.data;
    const gsize count = reader->frames.length, inlined = count_inlined(frames, count);
    reader->open = reader->chained = reader->ended = FALSE;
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
    return rl_slice_skip(&event, "cpu-clock") || rl_slice_skip(&event, "task-clock");
}

static void begin_sample(Reader *reader, const RlPerfHeader *header)
{
    end_sample(reader);
    if (header->record) {
        if (rl_has_prefix(header->event.at, header->event.length, "PERF_RECORD_LOST"))
            rl_notice_count(rl_builder_notice(reader->builder, RL_NOTICE_LOST_SAMPLES), RL_AT_LINE,
                            reader->input->line);
        return;
    }
    reader->event =
        header->event.length == 0
            ? RL_NONE
            : rl_sample_set_event(
                  reader->set, reader->builder, header->event.at, header->event.length,
                  header->period >= 0 && is_clock(header->event) ? RL_PERIOD_NS : RL_PERIOD_EVENTS);
    reader->sample =
        (RlStackSample){header->ns, MAX(header->period, 1), find_thread(reader, header), 0};
    reader->open = TRUE;
    reader->has_events = header->event.length > 0;
    RlPerfFrame frame;
    if (header->payload.length > 1 && rl_perf_find_frame(header->payload, &frame))
        add_frame(reader, &frame);
}

static void chain_frame(Reader *reader, RlSlice line, const RlPerfFrame *frame)
{
    if (reader->shape == NO_HEADERS && (!reader->open || reader->ended))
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
    reader->ended = FALSE;
    understand_line(reader);
    add_frame(reader, frame);
}

/* A header that has lost fields would pass for another event, or take away the time of all. */
static gboolean fits_file(const Reader *reader, const RlPerfHeader *header)
{
    return rl_perf_header_is_certain(header) && reader->shape == CERTAIN_HEADERS &&
           (!reader->has_begun || header->record || reader->threads.length == 0 ||
            ((header->ns == RL_UNTIMED) == (reader->sample.ns == RL_UNTIMED) &&
             (header->event.length == 0) == !reader->has_events));
}

static void read_other_line(Reader *reader, RlSlice line)
{
    RlPerfFrame frame;
    const RlPerfHeader header = rl_perf_parse_header(line);
    const gboolean may_chain = reader->open && (reader->chained || reader->frames.length == 0);
    if (fits_file(reader, &header)) {
        understand_line(reader);
        begin_sample(reader, &header);
    } else if (reader->frames.length > 0 && rl_perf_is_source_line(line)) {
        RL_ITEMS(&reader->frames, Frame)
        [reader->frames.length - 1].inlined |=
            rl_find_text(line.at, line.length, " (inlined)") != NULL;
        reader->whole = TRUE;
    } else if (rl_perf_parse_frame(line, &frame) &&
               (reader->shape == PLAIN_HEADERS
                    ? may_chain && !reader->ended && rl_perf_is_chained(line)
                    : rl_perf_is_chained(line) || frame.module.at)) {
        chain_frame(reader, line, &frame);
    } else if (reader->shape == PLAIN_HEADERS &&
               (!reader->chained || reader->ended || line.at[line.length - 1] == ' ')) {
        begin_sample(reader, &header);
    } else {
        /* After a blank line this was a header, and its frames are not the last sample's. */
        if (reader->ended)
            end_sample(reader);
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
    else if (!rl_slice_is(line, "#") && !rl_has_prefix(line.at, line.length, "# "))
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
    Reader reader = {.builder = builder,
                     .input = reading->input,
                     .set = rl_sample_set_new(),
                     .shape = find_shape(reading->input),
                     .name = g_string_new(NULL)};
    for (RlSlice line;
         !rl_builder_error(builder) && (line.at = rl_input_line(reader.input, &line.length));)
        read_line(&reader, line);
    if (is_cut(&reader))
        rl_notice_count(rl_builder_notice(builder, RL_NOTICE_CUT_SHORT), RL_AT_LINE,
                        reader.input->line);
    else if (!rl_builder_error(builder))
        end_sample(&reader);
    for (guint i = 0; i < reader.threads.length && !rl_builder_error(builder); i++)
        rl_sample_set_add_thread(reader.set,
                                 name_thread(&reader, &RL_ITEMS(&reader.threads, Thread)[i]));
    rl_sample_set_build(reader.set, builder, reading->progress);
    rl_names_clear(&reader.comms);
    rl_map_clear(&reader.thread_numbers);
    rl_array_clear(&reader.threads);
    g_string_free(reader.name, TRUE);
    rl_array_clear(&reader.seen);
    rl_array_clear(&reader.frames);
}

const RlFormat rl_format_perf_script = {"perf-script", recognise, read_perf_script, FALSE};
