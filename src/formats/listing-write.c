#include <rankline/fold.h>
#include <rankline/walk.h>
#include <rankline/write.h>

#define TIMESTAMP_COLUMNS 21
#define PART_RECORDS 50000U
#define MAX_DIVIDED_RANKS 64U

/* Appends what comes before the name, and returns where that goes, with room for `more`. */
static inline char *begin_line(GString *text, gint64 timestamp, guint32 rank,
                               const RlListingStyle *style, gsize more)
{
    char digits[sizeof(RlShortText)] = "";
    const gsize length = (gsize)(rl_timestamp_write(digits, timestamp, style->time.units) - digits);
    const guint32 indents = style->tree ? rank : 0;
    char *out = rl_string_reserve(text, 3 * sizeof digits + (gsize)indents * 4 + more);
    memset(out, ' ', 32);
    /* Only the unit, at the end, can have letters of two bytes. */
    gsize columns = length;
    for (gsize i = length; style->time.units == RL_UNITS_PLAIN && digits[--i] != ' ';)
        columns -= (digits[i] & 0xc0) == 0x80;
    out += TIMESTAMP_COLUMNS - MIN(columns, TIMESTAMP_COLUMNS);
    out = RL_WRITE_LITERAL((char *)memcpy(out, digits, sizeof digits) + length, ":    ");
    for (gsize i = 0; i < indents; i += 8)
        RL_WRITE_LITERAL(out + 4 * i, "|   |   |   |   |   |   |   |   ");
    return indents > 0 ? RL_WRITE_LITERAL(out + 4 * (gsize)(indents - 1), "|-- ") : out;
}

static inline void append_call(GString *text, const RlCapture *capture, RlCallRef call,
                               gint64 timestamp, const RlListingStyle *style)
{
    const RlNames *names = &capture->facts->functions;
    const guint32 function = rl_capture_call(capture, call)->function;
    const gsize length = rl_names_length(names, function);
    char *out = begin_line(text, timestamp, call.rank, style, length + 8 + sizeof(RlShortText));
    out = RL_WRITE_LITERAL(rl_write_bytes(out, rl_names_get(names, function), length), "()");
    if (style->durations)
        out = g_stpcpy(RL_WRITE_LITERAL(out, "  "), rl_call_duration_text(capture, call).text);
    rl_string_commit(text, RL_WRITE_LITERAL(out, "\n"));
}

void rl_listing_append_line(GString *out, const RlCapture *capture, RlCallRef call,
                            const char *label, const RlListingStyle *style)
{
    const gint64 timestamp = rl_timestamp_of_call(capture, call, style->time.since);
    if (!label) {
        append_call(out, capture, call, timestamp, style);
        return;
    }
    rl_string_commit(out, begin_line(out, timestamp, call.rank, style, 0));
    g_string_append_printf(out, "%s\n", label);
}

/* Appends one line for the repeat that begins at `call` and returns its last record, or 0 if
 * nothing repeats there. */
static guint32 append_repeat(GString *text, const RlCapture *capture, RlCallRef call,
                             RlRecords records, gint64 timestamp, const RlListingStyle *style)
{
    const RlSiblings siblings = rl_call_siblings(capture, call);
    const RlSiblings in_range = rl_records_calls(capture, call.track, call.rank, records);
    const guint32 end =
        MIN(siblings.first.index + siblings.count, in_range.first.index + in_range.count);
    const RlRepeat repeat = rl_fold_first(capture, (RlSiblings){call, end - call.index});
    if (repeat.times == 1)
        return 0;
    const RlSiblings folded = {call, repeat.times * repeat.period};
    rl_string_commit(text, begin_line(text, timestamp, call.rank, style, 0));
    rl_fold_describe(text, capture, call, repeat);
    if (style->durations)
        g_string_append_printf(
            text, "  %s", rl_measured_text(capture->facts, rl_siblings_span(capture, folded)).text);
    g_string_append_c(text, '\n');
    return rl_capture_call(capture, call)[folded.count - 1].leave;
}

/* A part of one track's listing. */
typedef struct {
    RlOutput *output;
    const RlCapture *capture;
    const RlListingStyle *style;
    guint32 track;
    RlRange range;
    gboolean continues; /* the calls that are open at its start have been listed */
} Part;

static gpointer write_part(gpointer data)
{
    const Part *part = data;
    RlOutput *output = part->output;
    const RlCapture *capture = part->capture;
    const RlListingStyle *style = part->style;
    const guint32 track = part->track;
    const RlSince since = style->time.since;
    g_auto(RlWalk) walk;
    rl_walk_init(&walk, capture, track, &part->range, NULL);
    g_autofree gint64 *sibling_start = g_new0(gint64, rl_track_ranks(walk.track) + 1);
    gint64 origin = since == RL_SINCE_START ? capture->facts->start_ns : 0;
    gboolean warmed_up = FALSE;
    guint32 folded_until = part->continues ? walk.records.first : 0;
    for (RlStep step = {0}; rl_walk_next(&walk, &step);) {
        if (!step.enters)
            continue;
        const RlCallRef call = rl_walk_call(&walk, track, &step);
        gint64 start = step.ns;
        gint64 timestamp = start - (since == RL_SINCE_SIBLING ? sibling_start[call.rank] : origin);
        /* Up to the first call that begins in the range, times refer to calls before it. */
        if (G_UNLIKELY(!warmed_up)) {
            start = rl_call_start(capture, call);
            timestamp = rl_timestamp_of_call(capture, call, since);
            warmed_up = step.call->enter >= walk.records.first;
        }
        sibling_start[call.rank] = sibling_start[call.rank + 1] = start;
        origin = since == RL_SINCE_PREVIOUS ? start : origin;
        if (step.call->enter < folded_until)
            continue;
        folded_until = style->fold ? append_repeat(output->buffer, capture, call, walk.records,
                                                   timestamp, style)
                                   : 0;
        if (folded_until == 0)
            append_call(output->buffer, capture, call, timestamp, style);
        if (output->fd >= 0 && !rl_output_drain(output))
            break;
    }
    return NULL;
}

/* Two threads take turns along the track. The second writes into memory, for the first to pass on.
 * A fold can be of any length and a deep line of any width, so those stay in one part. */
static void write_track(RlOutput *output, const RlCapture *capture, guint32 track,
                        const RlRange *range, const RlListingStyle *style)
{
    const RlRecords records = rl_range_records(capture, range, track);
    const gboolean divisible =
        !style->fold && rl_track_ranks(rl_capture_track(capture, track)) <= MAX_DIVIDED_RANKS;
    g_autoptr(GString) later = g_string_new(NULL);
    Part parts[2] = {{output, capture, style, track, *range, FALSE},
                     {&(RlOutput){.buffer = later, .fd = -1}, capture, style, track, *range, TRUE}};
    for (guint32 first = records.first;
         divisible && records.end - first > 2 * PART_RECORDS && output->failure == 0;
         first += 2 * PART_RECORDS) {
        parts[0].range.to = parts[1].range.from =
            rl_mark_before(capture, track, first + PART_RECORDS);
        parts[1].range.to = rl_mark_before(capture, track, first + 2 * PART_RECORDS);
        rl_run_parallel(write_part, parts, sizeof *parts, 2);
        rl_output_write(output, output->buffer);
        rl_output_write(output, later);
        parts[0].range.from = parts[1].range.to;
        parts[0].continues = TRUE;
    }
    parts[0].range.to = range->to;
    write_part(&parts[0]);
}

void rl_write_listing(RlOutput *output, const RlCapture *capture, const RlRange *range,
                      const RlListingStyle *style)
{
    const gboolean several = rl_capture_count_tracks(capture) > 1;
    for (guint32 track = 0; track < capture->tracks->len; track++) {
        if (several && rl_capture_track(capture, track)->n_records > 0)
            g_string_append_printf(output->buffer, "# %s\n",
                                   rl_capture_track(capture, track)->name);
        write_track(output, capture, track, range, style);
    }
}
