/* Labels runs of repeats. They are looked for at columns that move with the view, and counted to
 * their ends outside it, so panning changes neither which are found nor what they say. */
#include <math.h>
#include <rankline/capture/fold.h>

#include "labels.h"

#define PROBE_SPACING 32
#define NARROWEST_TEXT 36
#define WIDEST_ROUND 240
#define JUDGED_ROUNDS 16U
#define WIDE_BOX 120
#define WIDEST_SEQUENCE_TEXT 220
/* Percentages of a run's width that its boxes fill. Below the first, its label cannot lie on them.
 * Below the second, it goes after them if there is plenty of room there. */
#define LEAST_FILL 22
#define SOLID_FILL 70
#define MOST_NAMES 3U
#define MOST_STRAYS 4U
#define SLIGHT_SHARE 50 /* one part in so many */

/* For a whole drawing, shared among its rows. A run past the first has no label, and one past the
 * second no total. */
#define COMPARED_CALLS 4000000U
#define SUMMED_CALLS 120000U

typedef struct {
    RlSiblings calls;
    RlRepeat repeat;
    RlPixelSpan span;
    gint64 total_ns; /* inside the calls, not between them; negative if too dear to add up */
    gint64 member_ns[RL_MAX_FOLD_PERIOD];
    const RlCall *first;
} Run;

static const RlLabelName *member_name(RlPainter *painter, const Run *run, guint32 member)
{
    RlCallRef call = run->calls.first;
    call.index += member;
    return rl_label_name(painter, rl_call_function(painter->capture, call));
}

/* Whether most of its width is in boxes with room for a name, which need no other label. The
 * first rounds stand for all. */
static gboolean is_legible(RlPainter *painter, const Run *run)
{
    const RlLayout *layout = painter->labels->layout;
    const RlSiblings judged = {run->calls.first,
                               MIN(run->repeat.times, JUDGED_ROUNDS) * run->repeat.period};
    const RlPixelSpan whole = rl_calls_span(layout, judged);
    int legible = 0;
    RlCallRef call = judged.first;
    for (guint32 i = 0; i < judged.count; i++, call.index++) {
        const RlPixelSpan span = rl_calls_span(layout, (RlSiblings){call, 1});
        const int width = span.right - span.left;
        if (width >= NARROWEST_TEXT &&
            width > rl_shortest_form(member_name(painter, run, i))->width + 2 * RL_LABEL_PADDING)
            legible += width;
    }
    return legible > (whole.right - whole.left) / 2;
}

/* Whether its calls are far enough apart to bear their own names. */
static gboolean is_roomy(RlPainter *painter, const Run *run)
{
    const int round = (run->span.right - run->span.left) / (int)run->repeat.times;
    int needed = 0;
    for (guint32 i = 0; i < run->repeat.period; i++)
        needed += rl_shortest_form(member_name(painter, run, i))->width + 6 * RL_LABEL_PADDING;
    return round >= MIN(needed, WIDEST_ROUND) ||
           (round >= NARROWEST_TEXT && is_legible(painter, run));
}

static void add_up(const RlPainter *painter, Run *run)
{
    const RlLabels *labels = painter->labels;
    const double share = MIN((double)(run->span.right - run->span.left) / labels->width, 1);
    if (run->calls.count > share * SUMMED_CALLS / labels->rows->len) {
        run->total_ns = -1;
        return;
    }
    const RlTrack *track = rl_capture_track(painter->capture, run->calls.first.track);
    const RlCall *call = run->first;
    for (guint32 round = 0; round < run->repeat.times; round++)
        for (guint32 member = 0; member < run->repeat.period; member++)
            run->member_ns[member] += rl_call_duration(track, call++);
    for (guint32 member = 0; member < run->repeat.period; member++)
        run->total_ns += run->member_ns[member];
}

static RlCallRef last_call(const Run *run)
{
    RlCallRef call = run->calls.first;
    call.index += run->calls.count - 1;
    return call;
}

/* Hairlines far apart, under different callers: a label would make much of nothing. */
static gboolean is_slight(const RlPainter *painter, const Run *run)
{
    const RlCapture *capture = painter->capture;
    return !capture->facts->coarse && painter->labels->layout->scene->axis.kind != RL_AXIS_ORDER &&
           run->total_ns >= 0 &&
           run->total_ns < rl_siblings_span(capture, run->calls) / SLIGHT_SHARE &&
           !rl_call_equal(rl_call_parent(capture, run->calls.first),
                          rl_call_parent(capture, last_call(run)));
}

/* Empty if the total is unknown. One tick of a coarse clock may fall in the shortest of calls. */
static RlShortText total_text(const RlCapture *capture, const Run *run)
{
    if (run->total_ns <= (capture->facts->coarse ? capture->facts->tick_ns : 0))
        return (RlShortText){0};
    return rl_call_is_unfinished(rl_capture_track(capture, run->calls.first.track),
                                 rl_capture_call(capture, last_call(run)))
               ? rl_length_text(capture->facts, "≥ ", (double)run->total_ns)
               : rl_measured_text(capture->facts, run->total_ns);
}

/* Where the clock cannot tell, the one that makes more calls is likelier to be. */
static gboolean is_costlier(const Run *run, guint32 a, guint32 b)
{
    if (run->member_ns[a] != run->member_ns[b])
        return run->member_ns[a] > run->member_ns[b];
    const guint32 inside_a = run->first[a].leave - run->first[a].enter,
                  inside_b = run->first[b].leave - run->first[b].enter;
    return inside_a != inside_b ? inside_a > inside_b : a < b;
}

static gboolean is_among_costliest(const Run *run, guint32 member, guint32 count)
{
    guint32 ahead = 0;
    for (guint32 other = 0; other < run->repeat.period; other++)
        ahead += (guint32)is_costlier(run, other, member);
    return ahead < count;
}

/* "28 × (a, d, …)", with the `shown` costliest names. When `full`, they keep their module or class.
 * The caller frees the text, which is NULL if it does not fit. */
static RlNameForm describe(RlPainter *painter, const Run *run, guint32 shown, gboolean full,
                           int room)
{
    const guint32 period = run->repeat.period;
    GString *text = g_string_new(rl_count_text(run->repeat.times).text);
    g_string_append(text, period > 1 ? " × (" : " × ");
    for (guint32 i = 0, written = 0; i < period; i++) {
        const RlLabelName *name = member_name(painter, run, i);
        /* A list that is cut short gives each name once. */
        gboolean skipped = !is_among_costliest(run, i, shown);
        for (guint32 earlier = 0; !skipped && shown < period && earlier < i; earlier++)
            skipped = member_name(painter, run, earlier) == name &&
                      is_among_costliest(run, earlier, shown);
        if (skipped)
            continue;
        g_string_append(text, written++ > 0 ? ", " : "");
        g_string_append(text, name->forms[name->count - 1 - (full && name->count > 1)].text);
    }
    g_string_append(text, shown < period ? ", …)" : period > 1 ? ")" : "");
    const int width = (int)ceil(rl_text_width(painter, text->str));
    return (RlNameForm){g_string_free(text, width > room), width};
}

/* All of a short sequence; of a longer one, a few that cost something. */
static guint32 names_to_show(const Run *run)
{
    if (run->repeat.period <= MOST_NAMES)
        return run->repeat.period;
    guint32 count = 0;
    for (guint32 i = 0; i < run->repeat.period; i++)
        count += run->member_ns[i] >= run->total_ns / SLIGHT_SHARE;
    return MIN(count, MOST_NAMES);
}

static RlNameForm describe_within(RlPainter *painter, const Run *run, int room)
{
    /* A sequence's label drops names to leave most of its boxes to be seen. */
    if (run->repeat.period > 1)
        room = MIN(room, WIDEST_SEQUENCE_TEXT);
    const int modest =
        run->repeat.period > 1 ? MIN(room, (run->span.right - run->span.left) / 2) : room;
    guint32 shown = names_to_show(run);
    RlNameForm form = describe(painter, run, shown, TRUE, modest);
    for (; !form.text && shown > 0; shown--)
        form = describe(painter, run, shown, FALSE, shown > 2 ? modest : room);
    return form;
}

/* A box of the function that fills most of a span, or NULL; and the percentage that all fill. */
static const RlBox *find_ground(const RlLabelRow *row, RlPixelSpan span, guint *fill)
{
    const RlBox *ground = NULL;
    int filled = 0, lead = 0;
    for (const RlBox *box = row->boxes; box < row->boxes + row->count && box->left < span.right;
         box++) {
        const int width = MIN(box->right, span.right) - MAX(box->left, span.left);
        if (width <= 0)
            continue;
        filled += width;
        /* Boyer and Moore's vote for a majority. */
        lead += ground && ground->function == box->function ? width : -width;
        if (lead < 0) {
            ground = box;
            lead = -lead;
        }
    }
    *fill = (guint)(100 * filled / MAX(span.right - span.left, 1));
    return ground;
}

/* The colour behind a run's label. It is paler if the boxes are sparse, so that they do not seem to
 * be one long call. */
static RlColour ground_colour(RlPainter *painter, RlBox box, guint fill)
{
    if (fill < SOLID_FILL) {
        box.kind = RL_BOX_ZERO_LENGTH;
        box.right = box.left + WIDE_BOX;
    }
    return rl_box_colour(painter, &box);
}

/* The room after a run's last box. A sequence has none, as its label would pass for that box's. */
static RlPixelSpan room_after(const RlLabels *labels, const RlLabelRow *row, const Run *run)
{
    const RlBox *box = row->boxes + row->count - 1;
    while (box > row->boxes && box->index > last_call(run).index)
        box--;
    return run->repeat.period == 1 ? rl_room_beside(labels, row, box, TRUE) : (RlPixelSpan){0, 0};
}

/* Whether the box before a run is a match with no room for its own name. */
static gboolean follows_bare_match(const RlLabelRow *row, const Run *run)
{
    guint32 at = 0;
    RL_BISECT(at, (guint32)row->count, i, row->boxes[i].index < run->calls.first.index);
    const RlBox *before = at > 0 ? &row->boxes[at - 1] : NULL;
    return before && before->flags & RL_BOX_MATCH && before->right - before->left < NARROWEST_TEXT;
}

/* `from` is the first free column. */
static void place_run(RlPainter *painter, const RlLabelRow *row, Run *run, int from)
{
    const RlLabels *labels = painter->labels;
    const RlPixelSpan owner = {MAX(run->span.left, from), run->span.right};
    const RlPixelSpan clear = {MAX(owner.left, 0), MIN(owner.right, labels->width)};
    const RlPixelSpan within = {clear.left + RL_LABEL_PADDING, clear.right - RL_LABEL_PADDING},
                      after = room_after(labels, row, run);
    guint fill;
    const RlBox *ground = find_ground(row, clear, &fill);
    const int inside = fill >= LEAST_FILL ? within.right - within.left : 0,
              beside = MIN(after.right - after.left, WIDEST_ROUND);
    if (inside <= 0 || inside < beside || (fill < SOLID_FILL && beside == WIDEST_ROUND))
        ground = NULL;
    const RlPixelSpan free = ground ? within : after;
    const int room = free.right - free.left;
    if (room < NARROWEST_TEXT)
        return;
    add_up(painter, run);
    if (is_slight(painter, run))
        return;
    const RlShortText total = total_text(painter->capture, run);
    int extra = rl_duration_width(painter, total.text);
    RlNameForm form = describe_within(painter, run, room - extra);
    if (!form.text && extra > 0) {
        form = describe_within(painter, run, room);
        extra = 0;
    }
    if (!form.text)
        return;
    /* Next to such a match, the label would pass for the match's. */
    const int width = form.width + extra,
              left = free.left + (ground && follows_bare_match(row, run) ? (room - width) / 2 : 0);
    rl_labels_add(
        painter->labels,
        (RlLabel){.kind = ground ? RL_LABEL_RUN : RL_LABEL_BESIDE,
                  .span = {left, left + width},
                  .owner = owner,
                  .y = row->y,
                  .calls = run->calls,
                  .colour = ground ? rl_ink_on(painter->theme, ground) : painter->theme->faint,
                  .ground = ground ? ground_colour(painter, *ground, fill) : 0},
        &(RlWording){form.text, strlen(form.text), extra ? total.text : NULL, width});
    g_free(form.text);
}

/* The run through `calls` that needs a label, if any. One that is too long to count comes back with
 * its calls but no times. */
static Run find_run(RlPainter *painter, RlSiblings calls, guint32 limit)
{
    for (guint32 period = RL_MAX_FOLD_PERIOD; period > 0;) {
        Run run = {.calls = calls};
        run.repeat = rl_fold_around(painter->capture, &run.calls, period, limit);
        if (run.repeat.times < 2)
            return run;
        run.first = rl_capture_call(painter->capture, run.calls.first);
        run.span = rl_calls_span(painter->labels->layout, run.calls);
        if (!is_roomy(painter, &run))
            return run;
        period = run.repeat.period - 1;
    }
    return (Run){.calls = calls};
}

/* Its caller's function and its outermost caller's, which stand for the whole path. */
static guint64 caller_of_round(const RlCapture *capture, const Run *run, guint32 round)
{
    RlCallRef call = run->calls.first;
    call.index += round * run->repeat.period;
    const guint32 enter = rl_capture_call(capture, call)->enter;
    const RlCallRef root =
        rl_records_calls(capture, call.track, 0, (RlRecords){enter, enter + 1}).first;
    return (guint64)rl_call_function(capture, root) << 32 |
           rl_call_function(capture, rl_call_parent(capture, call));
}

/* Rounds `first` to `end` of a run, half-open. There must be at least one. */
static Run part_of(const RlPainter *painter, Run run, guint32 first, guint32 end)
{
    run.calls.first.index += first * run.repeat.period;
    run.repeat.times = end - first;
    run.calls.count = run.repeat.times * run.repeat.period;
    run.first = rl_capture_call(painter->capture, run.calls.first);
    run.span = rl_calls_span(painter->labels->layout, run.calls);
    return run;
}

/* A wide call has a label of its own, so the rounds on each side of it are counted apart. */
static void place_parts(RlPainter *painter, const RlLabelRow *row, const Run *run, int from)
{
    guint32 first = 0;
    for (int i = 0; i <= row->count; i++) {
        guint32 end = run->repeat.times;
        if (i < row->count) {
            const RlBox *box = &row->boxes[i];
            const guint32 place = box->index - run->calls.first.index;
            if (box->right - box->left < WIDE_BOX || place >= run->calls.count)
                continue;
            end = place / run->repeat.period;
        }
        if (end > first + 1) {
            Run part = part_of(painter, *run, first, end);
            place_run(painter, row, &part, from);
        }
        first = end + 1;
    }
}

/* A few rounds at either end that another function called are there by chance. Counting them would
 * put "31 ×" under "30 ×". */
static void drop_strays(const RlPainter *painter, Run *run)
{
    const RlCapture *capture = painter->capture;
    const guint32 times = run->repeat.times, most = MIN(times / 4, MOST_STRAYS);
    if (run->calls.first.rank == 0 || most == 0)
        return;
    const guint64 caller = caller_of_round(capture, run, times / 2);
    if (caller_of_round(capture, run, most) != caller ||
        caller_of_round(capture, run, times - 1 - most) != caller)
        return;
    guint32 first = 0, end = times;
    while (caller_of_round(capture, run, first) != caller)
        first++;
    while (caller_of_round(capture, run, end - 1) != caller)
        end--;
    *run = part_of(painter, *run, first, end);
}

void rl_place_runs(RlPainter *painter, const RlLabelRow *row)
{
    const RlLabels *labels = painter->labels;
    const guint32 limit = COMPARED_CALLS / labels->rows->len;
    if (row->count < 2 || row->boxes[row->count - 1].index - row->boxes->index > limit)
        return;
    const RlBox *box = row->boxes, *last = box + row->count - 1;
    guint32 done = 0; /* calls before this one have been looked at */
    int from = G_MININT;
    for (int x = -(int)fmod(labels->layout->columns.first, PROBE_SPACING); box < last;
         x += PROBE_SPACING) {
        const guint32 first = box->index;
        while (box < last && box->right <= x)
            box++;
        if (first < done || box->index <= first)
            continue;
        Run run = find_run(
            painter, (RlSiblings){{row->track, row->rank, first}, box->index - first + 1}, limit);
        done = run.calls.first.index + run.calls.count - 1;
        if (run.repeat.times < 2)
            continue;
        const int right = run.span.right;
        drop_strays(painter, &run);
        place_parts(painter, row, &run, from);
        from = right;
    }
}
