/* Writes a range as a listing, a line for each call. */
#include <rankline/capture/fold.h>
#include <rankline/capture/separate.h>
#include <rankline/formats/write.h>

#include "formats/io/ordered-writer.h"
#include "listing.h"

/* Appends what comes before the name, and returns where that goes, with room for `more`. */
G_ALWAYS_INLINE static inline char *begin_line(GString *text, gint64 timestamp, guint32 rank,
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
    out += RL_TIMESTAMP_COLUMNS - MIN(columns, RL_TIMESTAMP_COLUMNS);
    out =
        RL_WRITE_LITERAL((char *)memcpy(out, digits, sizeof digits) + length, RL_LISTING_SEPARATOR);
    for (gsize i = 0; i < indents; i += 8)
        RL_WRITE_LITERAL(out + 4 * i, "|   |   |   |   |   |   |   |   ");
    return indents > 0 ? RL_WRITE_LITERAL(out + 4 * (gsize)(indents - 1), "|-- ") : out;
}

/* One call's line. */
typedef struct {
    RlCallRecord call;
    guint32 rank, function;
    gint64 timestamp;
    RlDurations *durations; /* or NULL, to ask the rows */
    guint32 index;          /* in those */
} Line;

G_ALWAYS_INLINE static inline void append_call(GString *text, const RlCapture *capture,
                                               const Line *line, const RlListingStyle *style)
{
    const RlNames *names = &capture->facts->functions;
    const gsize length = rl_names_length(names, line->function);
    char *out =
        begin_line(text, line->timestamp, line->rank, style, length + 8 + sizeof(RlShortText));
    out = RL_WRITE_LITERAL(rl_write_bytes(out, rl_names_get(names, line->function), length), "()");
    if (line->durations)
        out = rl_durations_write(line->durations, line->index, RL_WRITE_LITERAL(out, "  "));
    else if (style->durations)
        out =
            g_stpcpy(RL_WRITE_LITERAL(out, "  "),
                     rl_call_duration_text(capture, rl_call_from_record(capture, line->call)).text);
    rl_string_commit(text, RL_WRITE_LITERAL(out, "\n"));
}

static void append_heading(GString *text, const RlTrack *track)
{
    g_string_append_printf(text, RL_TRACK_HEADING "%s%s\n", track->name,
                           track->async ? RL_ASYNC_MARK : "");
}

void rl_listing_append_line(GString *out, const RlCapture *capture, RlCallRef call,
                            const char *label, const RlListingStyle *style)
{
    const gint64 timestamp = rl_timestamp_of_call(capture, call, style->time.since);
    if (!label) {
        append_call(out, capture,
                    &(Line){rl_call_record(capture, call), call.rank,
                            rl_call_function(capture, call), timestamp, NULL, 0},
                    style);
        return;
    }
    g_autofree char *title = rl_track_title(rl_capture_track(capture, call.track));
    if (g_strcmp0(label, title) == 0) {
        append_heading(out, rl_capture_track(capture, call.track));
        return;
    }
    rl_string_commit(out, begin_line(out, timestamp, call.rank, style, 0));
    g_string_append_printf(out, "%s%s\n", label,
                           rl_line_repeated(label, strlen(label)) ? "" : RL_GROUP_MARK);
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

typedef struct {
    const RlCapture *capture;
    const RlListingStyle *style;
} Listing;

static void list_slice(RlTextSlice *slice, gconstpointer data)
{
    const RlCapture *capture = ((const Listing *)data)->capture;
    const RlListingStyle style = *((const Listing *)data)->style;
    const RlSince since = style.time.since;
    RlWalk *walk = &slice->walk;
    g_autofree gint64 *sibling_start = g_new0(gint64, walk->track->n_ranks + 1);
    gint64 origin = since == RL_SINCE_START ? capture->facts->start_ns : 0;
    gboolean warmed_up = FALSE;
    guint32 listed_until = slice->first;
    /* Folding needs the rows anyway. */
    g_autoptr(RlDurations) durations =
        style.durations && !style.fold ? rl_durations_new(capture, walk) : NULL;
    guint32 entered = 0;
    for (RlStep step = rl_walk_start(walk); rl_walk_next(walk, &step);) {
        if (!step.enters)
            continue;
        Line line = {{walk->number, step.record},
                     rl_walk_rank(walk, &step),
                     step.call->function,
                     0,
                     durations,
                     entered++};
        gint64 start = step.ns;
        line.timestamp = start - (since == RL_SINCE_SIBLING ? sibling_start[line.rank] : origin);
        /* Up to the first call that begins in the range, times refer to calls before it. */
        if (G_UNLIKELY(!warmed_up)) {
            line.call = rl_walk_call(walk, &step);
            start = rl_track_tick(walk->track, line.call.enter);
            line.timestamp = rl_timestamp_of_record(capture, line.call, since);
            warmed_up = step.record >= walk->records.first;
        }
        sibling_start[line.rank] = sibling_start[line.rank + 1] = start;
        origin = since == RL_SINCE_PREVIOUS ? start : origin;
        if (line.call.enter < listed_until)
            continue;
        listed_until = style.fold ? append_repeat(slice->text, capture,
                                                  rl_call_from_record(capture, line.call),
                                                  walk->records, line.timestamp, &style)
                                  : 0;
        if (listed_until == 0)
            append_call(slice->text, capture, &line, &style);
        if (!rl_text_slice_drain(slice))
            break;
    }
}

void rl_write_listing(RlOutput *output, const RlCapture *capture, const RlRange *range,
                      const RlListingStyle *style)
{
    const gboolean several = rl_capture_count_tracks(capture) > 1;
    for (guint32 track = 0; track < capture->tracks->len; track++) {
        if (several && rl_capture_track(capture, track)->n_records > 0)
            append_heading(output->buffer, rl_capture_track(capture, track));
        /* A fold can be of any length. */
        rl_write_in_order(output,
                          &(RlWritePlan){capture, track, range, list_slice,
                                         &(Listing){capture, style}, style->fold},
                          NULL);
    }
}
