/* Finds the calls of a file's beginning in the whole: by record number where that is kept, and
 * otherwise by start and name. */
#include "carry.h"

#include <rankline/capture/separate.h>
#include <rankline/view/arrangement.h>

/* Counts the calls named `name` that enter at `ns` before record `*end`. If there are more than
 * `most`, it sets `*end` to where the next enters. */
static guint32 count_namesakes(const RlCapture *capture, guint32 track, gint64 ns, const char *name,
                               guint32 most, guint32 *end)
{
    const RlTrack *calls = rl_capture_track(capture, track);
    guint32 count = 0;
    for (guint32 record = rl_track_find_tick(calls, ns, 0);
         record < *end && rl_track_tick(calls, record) == ns; record++) {
        const gboolean enters =
            (rl_track_block(calls, record)->enters >> record % RL_BLOCK_RECORDS & 1) != 0;
        if (enters &&
            g_str_equal(rl_capture_function(capture, rl_track_entered(calls, record)), name) &&
            count++ == most)
            *end = record;
    }
    return count;
}

static gboolean same_name(const RlCapture *part, guint32 track, const RlCapture *whole,
                          guint32 other)
{
    return g_strcmp0(rl_capture_track(part, track)->name, rl_capture_track(whole, other)->name) ==
           0;
}

/* A call is known by its start, its name, and how many such came before it. A track may be named
 * only at the file's end, so those of other names are tried too. */
static RlCallRef find_by_start(const RlCapture *part, RlCallRef call, const RlCapture *whole)
{
    const char *name = rl_call_name(part, call);
    guint32 enter = rl_capture_call(part, call)->enter;
    const gint64 ns = rl_track_tick(rl_capture_track(part, call.track), enter);
    const guint32 before = count_namesakes(part, call.track, ns, name, RL_NONE, &enter);
    for (int named = TRUE; named >= FALSE; named--) {
        for (guint32 i = 0; i < whole->tracks->len; i++) {
            const guint32 track = (call.track + i) % whole->tracks->len;
            enter = rl_capture_track(whole, track)->n_records;
            if (same_name(part, call.track, whole, track) == named &&
                count_namesakes(whole, track, ns, name, before, &enter) > before)
                return rl_call_at_record(whole, track, enter);
        }
    }
    return RL_NO_CALL;
}

/* A database and a listing keep their records' numbers, though the rest of the file may show that
 * they hold several threads, or that their times are to be read otherwise. */
static RlCallRef find_call(const RlCapture *part, RlCallRef call, const RlCapture *whole)
{
    const guint32 number = rl_record_number(part, call.track, rl_capture_call(part, call)->enter);
    if (rl_capture_lacks_thread_ids(part) && rl_capture_lacks_thread_ids(whole) &&
        number < rl_count_file_records(whole, 0)) {
        const RlCallRef found = rl_call_in_file(whole, 0, number);
        if (rl_call_exists(found) &&
            g_str_equal(rl_call_name(whole, found), rl_call_name(part, call)))
            return found;
    }
    return find_by_start(part, call, whole);
}

guint32 rl_carry_track(const RlCapture *part, guint32 track, const RlCapture *whole)
{
    guint32 namesake = RL_NONE, namesakes = 0;
    for (guint32 other = 0; other < whole->tracks->len; other++)
        if (same_name(part, track, whole, other) && namesakes++ == 0)
            namesake = other;
    const guint32 records = rl_capture_track(part, track)->n_records;
    if (records == 0 || (namesakes == 1 && !rl_capture_lacks_thread_ids(part)))
        return namesake;
    const RlCallRef found = find_call(part, rl_call_at_record(part, track, records / 2), whole);
    return rl_call_exists(found) ? found.track : namesake;
}

static const RlCapture *source_of(const RlAxis *axis)
{
    return axis->capture->source ? axis->capture->source : axis->capture;
}

/* Where a record of the part's chosen track lies on the whole's axis. FALSE if it is not there. */
static gboolean locate_record(const RlAxis *part, guint32 record, const RlAxis *whole,
                              double *position)
{
    const RlCapture *source = source_of(part);
    record = rl_record_to_source(part->capture, part->track, record);
    const RlCallRef call = rl_call_at_record(source, part->track, record),
                    found = find_call(source, call, source_of(whole));
    if (!rl_call_exists(found))
        return FALSE;
    const RlCall *records = rl_capture_call(source_of(whole), found);
    record = rl_capture_call(source, call)->enter == record ? records->enter : records->leave;
    *position = rl_axis_position(whole, found.track,
                                 rl_record_from_source(whole->capture, found.track, record));
    return TRUE;
}

/* Spread shares out a coarse tick anew, so there and on Order a place is kept between its records.
 */
static double carry_position(const RlAxis *part, double position, const RlAxis *whole)
{
    const RlFacts *facts = part->capture->facts;
    const guint32 end = rl_track_real_end(rl_capture_track(part->capture, part->track));
    const guint32 next = rl_axis_record(part, part->track, position, 0);
    const gboolean by_record = part->kind == RL_AXIS_ORDER ||
                               (part->kind == RL_AXIS_SPREAD && facts->coarse && next < end);
    const guint32 first = MIN(MAX(next, 1), end) - 1, second = MIN(next, end - 1);
    double from, to;
    if (!by_record || end == 0 || !locate_record(part, first, whole, &from) ||
        !locate_record(part, second, whole, &to))
        return position + (part->kind == RL_AXIS_ORDER
                               ? 0
                               : (double)(facts->start_ns - whole->capture->facts->start_ns));
    const double start = rl_axis_position(part, part->track, first),
                 step = rl_axis_position(part, part->track, second) - start;
    return from + (position - start) * (step > 0 ? (to - from) / step : 1);
}

/* The whole's axis of this kind, counting in the track that continues that of `part`. */
static RlAxis carry_axis(const RlAxis *part, const RlScene *whole)
{
    const RlCapture *capture = whole->data->capture;
    const guint32 track = rl_carry_track(source_of(part), part->track, whole->data->source);
    const gboolean shown = track != RL_NONE && rl_capture_track(capture, track)->n_records > 0;
    return (RlAxis){capture, part->kind, shown ? track : whole->data->track};
}

static RlMark carry_mark(const RlScene *part, const RlMark *mark, const RlScene *whole)
{
    const RlAxis from = {part->data->capture, RL_AXIS_SPREAD, mark->track},
                 to = carry_axis(&from, whole);
    return rl_axis_mark(&to, CLAMP(carry_position(&from, mark->at, &to), 0, rl_axis_end(&to)));
}

static void carry_selection(const RlScene *part, RlScene *whole)
{
    if (part->view.has_range)
        rl_scene_select_range(whole, &(RlRange){carry_mark(part, &part->range.from, whole),
                                                carry_mark(part, &part->range.to, whole)});
    const RlCapture *source = whole->data->source;
    const RlCallRef call = rl_call_from_record(part->data->source, part->view.call),
                    found =
                        rl_call_exists(call) ? find_call(part->data->source, call, source) : call;
    if (!rl_call_exists(found))
        return;
    const RlNote place = {.range = rl_range_of_call(source, found), .on_call = TRUE};
    whole->selected = rl_scene_note_call(whole, &place);
    whole->view.call = rl_call_record(source, found);
}

static void carry_order(const RlScene *part, RlScene *whole)
{
    const guint32 *order = part->view.order, tracks = whole->data->source->tracks->len;
    guint32 end = part->data->source->tracks->len, next = 0;
    while (end > 0 && order[end - 1] == part->data->order[end - 1])
        end--;
    if (end == 0)
        return;
    g_autofree guint8 *placed = g_new0(guint8, tracks);
    g_autofree guint32 *rest = g_memdup2(whole->view.order, tracks * sizeof *rest);
    for (guint32 i = 0; i < end + tracks; i++) {
        const guint32 track =
            i < end ? rl_carry_track(part->data->source, order[i], whole->data->source)
                    : rest[i - end];
        if (track != RL_NONE && !placed[track]) {
            placed[track] = TRUE;
            whole->view.order[next++] = track;
        }
    }
}

static void carry_arrangement(const RlScene *part, RlScene *whole)
{
    for (guint32 old = 0; old < part->data->source->tracks->len; old++) {
        const RlTrackView *view = &part->view.tracks[old];
        const guint32 track = view->pinned || view->expanded || part->view.collapsed[old]
                                  ? rl_carry_track(part->data->source, old, whole->data->source)
                                  : RL_NONE;
        if (track != RL_NONE) {
            RlTrackView *own = &whole->view.tracks[track];
            own->pinned = own->pinned || view->pinned;
            own->expanded = view->expanded || (own->expanded && !part->view.collapsed[old]);
            whole->view.collapsed[track] = part->view.collapsed[old];
        }
    }
    carry_order(part, whole);
    /* Setting the same filter rebuilds the list of shown tracks, in their new order. */
    rl_scene_filter_tracks(whole, whole->view.track_filter);
}

/* With other tracks above it, the same row is at another height. */
static void carry_scroll(const RlScene *part, RlScene *whole)
{
    const guint32 tracks = part->data->source->tracks->len;
    gboolean same = tracks == whole->data->source->tracks->len;
    for (guint32 track = 0; same && track < tracks; track++)
        same = same_name(part->data->source, track, whole->data->source, track);
    whole->view.scroll = part->view.scroll;
    if (same)
        whole->heights.rows = g_memdup2(part->heights.rows, tracks * sizeof(RlRankSpan));
    whole->sought = !same && rl_call_exists(part->selected) ? whole->selected : RL_NO_CALL;
}

static void carry_place(const RlScene *part, RlScene *whole)
{
    /* The selected call's track matters most, unless the axis counts in another. */
    RlAxis axis = part->axis;
    if (axis.kind != RL_AXIS_ORDER && rl_call_exists(part->selected))
        axis.track = part->selected.track;
    const RlAxisKind wanted = whole->view.axis;
    rl_scene_set_axis(whole, part->view.axis);
    carry_selection(part, whole);
    whole->axis = carry_axis(&axis, whole);
    rl_scene_set_view(whole, carry_position(&axis, part->from, &whole->axis),
                      carry_position(&axis, part->to, &whole->axis));
    if (wanted != whole->view.axis)
        rl_scene_set_axis(whole, wanted);
}

void rl_carry_view(const RlScene *part, RlScene *whole, RlCarried carried)
{
    if (carried.place)
        carry_place(part, whole);
    if (carried.arrangement)
        carry_arrangement(part, whole);
    if (!carried.place)
        return;
    if (part->visited != RL_NONE)
        whole->visited = rl_carry_track(part->data->source, part->visited, whole->data->source);
    carry_scroll(part, whole);
}
