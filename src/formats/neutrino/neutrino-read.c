/* Reads the text that QNX's traceprinter makes of a kernel trace, and boils it down to steps.
 * Buffers that all CPUs number in one sequence are taken to be whole. */
#include "formats/text/lines.h"
#include "neutrino.h"

#define BANNER "TRACEPRINTER version"
/* Cycles short of a second must still fit in 64 bits as nanoseconds. */
#define MAX_RATE (G_MAXUINT64 / RL_SECOND)
/* An event that was written in parts is out of order by far fewer cycles than this. */
#define MOST_CYCLES_BACK (1U << 28)
/* On a line of its own, a field's name is right-aligned in more columns than this. */
#define FIELD_COLUMNS 20U

typedef struct {
    guint64 stamp;
    gboolean is_short; /* the stamp is only the lower 32 bits */
    guint16 cpu;
    RlSlice class, event, fields;
} Line;

typedef struct {
    guint64 cycles; /* of its last event */
    gint64 buffer;  /* the number of its last buffer, plus one; or 0 */
    gboolean timed; /* it has had a TIME event */
} Cpu;

typedef struct {
    RlQnxTrace trace;
    RlLines lines;
    RlMap threads; /* by pid << 32 | tid */
    GString *text;
    Cpu any, cpus[RL_QNX_MAX_CPUS];
    gboolean naming; /* the event gives a name, perhaps on a later line */
    gint64 pid, tid; /* what it names; -1 until it says */
} Reader;

static inline void skip_spaces(RlSlice *text)
{
    for (; text->length > 0 && (*text->at == ' ' || *text->at == '\t'); text->length--)
        text->at++;
}

static inline RlSlice take_word(RlSlice *text)
{
    skip_spaces(text);
    RlSlice word = {text->at, 0};
    for (; text->length > 0 && (guint8)*text->at > ' ' && *text->at != ':'; text->length--) {
        text->at++;
        word.length++;
    }
    skip_spaces(text);
    return word;
}

/* Returns the number of digits, or 0 if there are too many. */
static inline gsize take_hex(RlSlice *text, guint64 *number)
{
    gsize digits = 0;
    for (*number = 0; digits < text->length && g_ascii_isxdigit(text->at[digits]); digits++)
        *number = *number << 4 | (guint)((text->at[digits] & 15) + (text->at[digits] > '9') * 9);
    *text = (RlSlice){text->at + digits, text->length - digits};
    return digits <= 16 ? digits : 0;
}

/* "t:0x1100 CPU:00 THREAD  :THRUNNING  pid:4100 tid:1" */
__attribute__((always_inline)) static inline gboolean parse_line(RlSlice text, Line *line)
{
    if (!rl_slice_skip(&text, "t:0x"))
        return FALSE;
    const gsize digits = take_hex(&text, &line->stamp);
    skip_spaces(&text);
    if (digits < 8 || !rl_slice_skip(&text, "CPU:"))
        return FALSE;
    skip_spaces(&text);
    const gint64 cpu = rl_slice_number(rl_slice_take_digits(&text));
    line->is_short = digits == 8;
    line->cpu = (guint16)cpu;
    line->class = take_word(&text);
    if (cpu < 0 || cpu >= RL_QNX_MAX_CPUS || !rl_slice_skip(&text, ":"))
        return FALSE;
    line->event = take_word(&text);
    line->fields = text;
    return line->event.length > 0;
}

static gboolean is_event_or_banner(RlSlice text, gconstpointer unused)
{
    Line line;
    skip_spaces(&text);
    return parse_line(text, &line) || rl_slice_skip(&text, BANNER);
}

static gboolean fits(RlSlice text, gconstpointer unused)
{
    RlSlice rest = text;
    const RlSlice word = take_word(&rest);
    return is_event_or_banner(text, NULL) || rl_slice_is(word, "--") ||
           rl_slice_is(word, "TRACEPARSER") ||
           (text.length - rest.length > FIELD_COLUMNS && rl_slice_skip(&rest, ":"));
}

/* Most other files are ruled out without being cut into lines. */
static gboolean recognise(const RlInput *input)
{
    const RlSlice head = rl_input_text(input);
    return (rl_find_text(head.at, head.length, "t:0x") ||
            rl_find_text(head.at, head.length, "TRACEPRINTER")) &&
           rl_lines_any(input, is_event_or_banner);
}

/* The number after `key`, in decimal or hexadecimal. One that the end of the file may have cut does
 * not count. */
__attribute__((always_inline)) static inline gboolean
find_number(const Reader *reader, RlSlice fields, const char *key, guint64 *number)
{
    const char *const start = fields.at;
    do {
        if (!rl_slice_skip_past(&fields, key))
            return FALSE;
    } while (fields.at - strlen(key) > start && g_ascii_isalpha(*(fields.at - strlen(key) - 1)));
    skip_spaces(&fields);
    const gboolean found =
        rl_slice_skip(&fields, "0x")
            ? take_hex(&fields, number) > 0
            : (*number = (guint64)rl_slice_number(rl_slice_take_digits(&fields))) <= G_MAXINT64;
    return found && (fields.length > 0 || !reader->lines.unended);
}

/* RL_NONE once the builder has failed. */
static guint32 find_thread(Reader *reader, guint32 pid, guint32 tid)
{
    RlQnxTrace *trace = &reader->trace;
    const guint64 key = (guint64)pid << 32 | tid;
    guint32 number = rl_map_get(&reader->threads, key);
    if (number != RL_NONE)
        return number;
    g_autofree char *process = g_strdup_printf("%u", pid), *thread = g_strdup_printf("%u", tid);
    RlLane *lane = rl_events_process_lane(&trace->events, RL_LANE_THREAD, process, thread);
    number = (guint32)trace->threads.length;
    return lane && rl_builder_need(trace->events.builder,
                                   RL_APPEND(&trace->threads, RlQnxThreadId, lane, pid, tid) &&
                                       rl_map_set(&reader->threads, key, number))
               ? number
               : RL_NONE;
}

static gboolean read_thread(Reader *reader, RlSlice fields, RlQnxStep *step)
{
    guint64 pid, tid;
    if (!find_number(reader, fields, "pid:", &pid) || !find_number(reader, fields, "tid:", &tid))
        return FALSE;
    step->thread = find_thread(reader, (guint32)pid, (guint32)tid);
    return TRUE;
}

/* The name comes last, and runs to the end of its line. */
static void read_name(Reader *reader, RlSlice fields)
{
    RlSlice name = fields;
    guint64 number;
    reader->naming = !rl_slice_skip_past(&name, "name:");
    fields.length -= reader->naming ? 0 : name.length;
    if (find_number(reader, fields, "pid:", &number))
        reader->pid = (guint32)number;
    if (find_number(reader, fields, "tid:", &number))
        reader->tid = (guint32)number;
    name = rl_slice_trim(reader->tid < 0 ? rl_slice_take_last(&name, '/') : name);
    if (reader->naming || reader->pid < 0 || name.length == 0)
        return;
    g_autofree char *text = g_strndup(name.at, MIN(name.length, RL_QNX_MAX_NAME_BYTES));
    if (reader->tid < 0) {
        g_string_printf(reader->text, "%u", (guint32)reader->pid);
        rl_events_name_process(&reader->trace.events, reader->text->str, text);
        return;
    }
    const guint32 thread = find_thread(reader, (guint32)reader->pid, (guint32)reader->tid);
    if (thread != RL_NONE)
        rl_lane_name_thread(RL_ITEMS(&reader->trace.threads, RlQnxThreadId)[thread].lane, text);
}

/* The time whose lower half is `low`, at or after `near` or else a little before it. */
static guint64 widen(guint64 near, guint32 low)
{
    const guint32 back = (guint32)near - low;
    return back < MOST_CYCLES_BACK && back <= near ? near - back : near + (guint32)-back;
}

static guint64 read_time(Reader *reader, const Line *line)
{
    Cpu *cpu = &reader->cpus[line->cpu];
    guint64 upper, cycles = line->stamp;
    if (line->is_short)
        cycles = widen(cpu->timed ? cpu->cycles : reader->any.cycles, (guint32)line->stamp);
    if (line->is_short && rl_slice_is(line->event, "TIME") &&
        find_number(reader, line->fields, "msb:", &upper)) {
        guint64 lower = line->stamp;
        find_number(reader, line->fields, "lsb(offset):", &lower);
        const guint64 guess = cycles;
        cycles = widen(upper << 32 | (guint32)lower, (guint32)line->stamp);
        /* The steps before the first such event were counted from an upper half of 0. */
        for (gsize i = 0; !reader->any.timed && i < reader->trace.steps.length; i++)
            RL_ITEMS(&reader->trace.steps, RlQnxStep)[i].cycles += cycles - guess;
        cpu->timed = reader->any.timed = TRUE;
    }
    return cpu->cycles = reader->any.cycles = cycles;
}

/* Whether the event shows that its CPU lost buffers. If the CPUs turn out to number them in one
 * sequence, a jump is a loss only where `step->number` says that this sequence jumps too. */
static gboolean read_loss(Reader *reader, const Line *line, RlQnxStep *step)
{
    Cpu *cpu = &reader->cpus[line->cpu];
    guint64 number;
    step->number = TRUE;
    if (!rl_slice_is(line->event, "BUFFER") ||
        !find_number(reader, line->fields, "sequence =", &number))
        return rl_slice_is(line->event, "DROPPED");
    const gint64 buffer = (guint32)number;
    const gboolean jumps = cpu->buffer > 0 && buffer > cpu->buffer;
    step->number = buffer > reader->any.buffer;
    reader->trace.shared_numbering &= buffer >= reader->any.buffer;
    cpu->buffer = reader->any.buffer = buffer + 1;
    return jumps;
}

static guint32 add_text(Reader *reader, const char *text, gsize length)
{
    return rl_builder_name(reader->trace.events.builder, &reader->trace.texts, text,
                           MIN(length, RL_QNX_MAX_NAME_BYTES));
}

static const GString *join(Reader *reader, const char *words, RlSlice rest)
{
    rest = rl_slice_trim(rest);
    return g_string_append_len(g_string_assign(reader->text, words), rest.at, (gssize)rest.length);
}

static guint32 add_label(Reader *reader, const char *words, RlSlice rest)
{
    const GString *label = join(reader, words, rest);
    return add_text(reader, label->str, label->len);
}

static RlQnxKind kind_of_state(RlSlice state)
{
    return rl_slice_is(state, "RUNNING")                                 ? RL_QNX_RUNS
           : rl_slice_is(state, "READY")                                 ? RL_QNX_READY
           : rl_slice_is(state, "SEND") || rl_slice_is(state, "REPLY")   ? RL_QNX_ASKS
           : rl_slice_is(state, "DEAD") || rl_slice_is(state, "DESTROY") ? RL_QNX_DIES
                                                                         : RL_QNX_BLOCKS;
}

/* FALSE if the event lacks a field. */
static gboolean read_event(Reader *reader, const Line *line)
{
    RlQnxTrace *trace = &reader->trace;
    RlBuilder *builder = trace->events.builder;
    const RlSlice class = line->class;
    RlSlice event = line->event, fields = line->fields;
    RlQnxStep step = {.cycles = read_time(reader, line),
                      .line = (guint32)MIN(reader->lines.number, RL_NONE - 1),
                      .cpu = line->cpu};
    gboolean whole = TRUE;
    trace->n_cpus = MAX(trace->n_cpus, line->cpu + 1U);
    if (rl_slice_is(class, "THREAD")) {
        whole = rl_slice_skip(&event, "TH") && read_thread(reader, fields, &step);
        step.kind = (guint8)kind_of_state(event);
        /* A request is one wait, whether or not the server has received it yet. */
        event = step.kind == RL_QNX_ASKS ? RL_SLICE("REPLY") : event;
        step.name = add_text(reader, event.at, event.length);
    } else if (rl_slice_is(class, "KER_CALL")) {
        /* The number after the name changes between releases. */
        const RlSlice name = rl_slice_take(&event, '/');
        whole = event.length > 0 || !reader->lines.unended;
        step.kind = RL_QNX_CALL;
        step.name = rl_builder_function(builder, name.at, name.length);
    } else if (rl_slice_is(class, "KER_EXIT") || rl_slice_is(class, "INT_CALL")) {
        step.kind = RL_QNX_RETURN;
    } else if (rl_slice_is(event, "FUNC_ENTER") || rl_slice_is(event, "FUNC_EXIT")) {
        whole = find_number(reader, fields, "thisfn:", &step.number);
        step.kind = rl_slice_is(event, "FUNC_ENTER") ? RL_QNX_ENTER : RL_QNX_LEAVE;
    } else if (rl_slice_is(class, "INT_ENTR") || rl_slice_is(class, "INT_HANDLER_ENTR")) {
        whole = rl_slice_skip(&fields, "(");
        const GString *name =
            join(reader, rl_slice_is(class, "INT_ENTR") ? "interrupt " : "handler of interrupt ",
                 rl_slice_take_any(&fields, "-0123456789"));
        step.kind = RL_QNX_INTERRUPT;
        step.name = rl_builder_function(builder, name->str, name->len);
    } else if (rl_slice_is(class, "INT_EXIT") || rl_slice_is(class, "INT_HANDLER_EXIT")) {
        step.kind = RL_QNX_INTERRUPT_END;
    } else if (rl_slice_is(event, "INT_DELIVER")) {
        step.kind = RL_QNX_DELIVERY;
        step.name = add_label(reader, "interrupt ", fields);
    } else if (rl_slice_is(class, "USREVENT")) {
        rl_slice_skip(&fields, ":");
        step.kind = RL_QNX_USER_EVENT;
        step.name = add_label(reader, "event ", fields);
    } else if (rl_slice_is(event, "SND_MESSAGE")) {
        whole = find_number(reader, fields, "pid:", &step.number);
        step.kind = RL_QNX_SEND;
    } else if (rl_slice_is(event, "REPLY_MESSAGE")) {
        whole = read_thread(reader, fields, &step);
        step.kind = RL_QNX_REPLY;
    } else if (rl_slice_is(class, "CONTROL") && read_loss(reader, line, &step)) {
        step.kind = RL_QNX_LOSS;
    } else {
        reader->pid = reader->tid = -1;
        if (rl_slice_is(event, "PROCCREATE_NAME") || rl_slice_is(event, "PROCTHREAD_NAME"))
            read_name(reader, fields);
        else if (!rl_slice_is(class, "CONTROL") && !rl_slice_is(class, "COMM") &&
                 !rl_slice_is(class, "PROCESS"))
            rl_events_skip(&trace->events, step.line, class.at, class.length);
        return TRUE;
    }
    if (trace->steps.length == RL_QNX_MAX_STEPS)
        rl_builder_refuse(builder, _("events"), RL_QNX_MAX_STEPS);
    if (whole)
        rl_builder_need(builder, rl_array_append(&trace->steps, &step, sizeof step));
    return whole;
}

/* As an event has, whose start may have been lost. */
static gboolean has_cpu_column(RlSlice text)
{
    return (rl_slice_skip(&text, "CPU:") || rl_slice_skip_past(&text, " CPU:")) &&
           rl_slice_take_digits(&text).length >= 2;
}

/* Any line that is no event may be the fields of the last, and those can hold any bytes. */
static void read_other(Reader *reader, RlSlice text, RlSlice trimmed)
{
    RlLines *lines = &reader->lines;
    guint64 number;
    if (rl_slice_skip(&trimmed, BANNER)) {
        rl_lines_skip(lines, text, RL_SKIP_HEADER);
    } else if (rl_has_prefix(trimmed.at, trimmed.length, "t:0x") || has_cpu_column(trimmed)) {
        reader->naming = FALSE;
        rl_lines_skip(lines, text, RL_SKIP_DAMAGED);
    } else if (!lines->begun && find_number(reader, trimmed, "TRACE_CYCLES_PER_SEC::", &number)) {
        reader->trace.rate = number;
    } else if (!lines->begun && find_number(reader, trimmed, "TRACE_CPU_NUM::", &number)) {
        reader->trace.n_cpus = (guint32)MIN(number, RL_QNX_MAX_CPUS);
    } else if (trimmed.at == text.at || lines->unended) {
        rl_lines_skip(lines, text, RL_SKIP_HARMLESS);
    }
    if (reader->naming)
        read_name(reader, trimmed);
}

static void read_lines(Reader *reader)
{
    RlLines *lines = &reader->lines;
    RlBuilder *builder = reader->trace.events.builder;
    rl_lines_unwrap(lines);
    for (RlSlice text; !rl_builder_error(builder) && rl_lines_next(lines, &text);) {
        RlSlice trimmed = text;
        Line line;
        skip_spaces(&trimmed);
        if (!parse_line(trimmed, &line)) {
            read_other(reader, text, trimmed);
            continue;
        }
        reader->naming = FALSE;
        if (rl_lines_use(lines) && !read_event(reader, &line))
            rl_lines_skip(lines, text, RL_SKIP_DAMAGED);
    }
    rl_lines_report(lines, builder, RL_NOTICE_BROKEN_LINE);
}

/* What makes the trace useless, or NULL. */
static const char *find_lack(const RlQnxTrace *trace)
{
    if (trace->steps.length == 0)
        return _(
            "This traceprinter text has no events of threads or interrupts. Copy all of it, or record again without tracelogger’s filters (-F).");
    if (trace->rate == 0 || trace->rate > MAX_RATE)
        return _(
            "This traceprinter text has no usable TRACE_CYCLES_PER_SEC line, so its times cannot be read. Save it with its header.");
    return NULL;
}

static void read_neutrino(const RlReading *reading)
{
    g_autofree Reader *reader = g_new0(Reader, 1);
    reader->text = g_string_new(NULL);
    RlQnxTrace *trace = &reader->trace;
    trace->shared_numbering = TRUE;
    rl_events_init(&trace->events, reading, RL_AT_LINE);
    rl_lines_open(&reader->lines, reading->input, fits, NULL);
    read_lines(reader);
    const char *lack = reading->input->error ? NULL : find_lack(trace);
    if (lack)
        rl_builder_fail(reading->builder,
                        g_error_new_literal(RL_ERROR, RL_ERROR_UNKNOWN_FORMAT, lack));
    if (!reading->input->error && !rl_builder_error(reading->builder))
        rl_qnx_follow_threads(trace);
    rl_array_clear(&trace->steps);
    rl_events_build(&trace->events);
    rl_events_clear(&trace->events);
    rl_array_clear(&trace->threads);
    rl_names_clear(&trace->texts);
    rl_map_clear(&reader->threads);
    rl_lines_clear(&reader->lines);
    g_string_free(reader->text, TRUE);
}

const RlFormat rl_format_neutrino = {"traceprinter", recognise, read_neutrino, FALSE};
