/* The list model of what lies inside one row of the call tree.
 *
 * Every row stands for a run of records, and holds the outermost calls that begin in it. So a frame
 * holds its own calls whatever their callers, and a call that outlasts its frame, as `main` does,
 * leaves its later children to the later frames. Each call is in the tree once. */
#include "call-list.h"

#include <rankline/base/bisect.h>
#include <rankline/capture/fold.h>

#include "column-view.h"

#define SMALLEST_GROUP 1000U

G_DEFINE_FINAL_TYPE(RlCallRow, rl_call_row, G_TYPE_OBJECT)

static void rl_call_row_class_init(RlCallRowClass *class)
{
}

static void rl_call_row_init(RlCallRow *row)
{
}

struct _RlCallList {
    GObject parent;
    RlCallSet set;
    RlCallEntry outer; /* the row that it lies in */
    gboolean filled;   /* only when first needed: GTK makes a list just to see that it can */
    gboolean of_tracks;
    RlArray entries; /* RlCallEntry */
    gint64 spacing_ns;
};

static void model_init(GListModelInterface *interface);
G_DEFINE_FINAL_TYPE_WITH_CODE(RlCallList, rl_call_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, model_init))

static void finalize(GObject *object)
{
    RlCallList *list = RL_CALL_LIST(object);
    rl_capture_unref(list->set.capture);
    g_clear_pointer(&list->set.frames, rl_frames_unref);
    rl_array_clear(&list->entries);
    G_OBJECT_CLASS(rl_call_list_parent_class)->finalize(object);
}

static void rl_call_list_class_init(RlCallListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void rl_call_list_init(RlCallList *list)
{
    list->spacing_ns = G_MAXINT64;
}

static guint32 count_calls(const RlTrack *track, RlRecords records)
{
    return rl_track_ordinal(track, records.end) - rl_track_ordinal(track, records.first);
}

/* RL_NO_CALL if none begins in the records. */
static RlCallRef first_call(const RlCapture *capture, guint32 number, RlRecords records)
{
    const RlTrack *track = rl_capture_track(capture, number);
    if (count_calls(track, records) == 0)
        return RL_NO_CALL;
    return rl_call_at_record(
        capture, number, rl_track_record_of_ordinal(track, rl_track_ordinal(track, records.first)));
}

/* A flat list is grouped by frame only if it has too many calls to show at once. */
static gboolean has_frames(const RlCallSet *set, guint32 track)
{
    return set->frames && rl_frames_count(set->frames) > 0 && set->frames->track == track &&
           (!set->flat ||
            rl_capture_track(set->capture, track)->n_records / 2 > RL_MAX_SIBLING_ROWS);
}

/* The record at which a frame begins or, for one past the last, at which that ends. */
static guint32 frame_edge(const RlCallSet *set, guint32 frame)
{
    const RlFrames *frames = set->frames;
    return rl_record_from_source(set->capture, frames->track,
                                 frame < rl_frames_count(frames)
                                     ? rl_frames_get(frames, frame)->records.first
                                     : rl_frames_get(frames, frame - 1)->records.end);
}

/* How many of `count` siblings or frames share a row. */
static guint32 group_size(guint32 count)
{
    guint32 size = count > RL_MAX_SIBLING_ROWS ? SMALLEST_GROUP : 1;
    while (count > (guint64)size * RL_MAX_SIBLING_ROWS)
        size *= 10;
    return size;
}

/* Completes an entry from its records, and appends it. Only a frame has a row with no calls. */
static void add(RlCallList *list, RlCallEntry entry)
{
    const RlCapture *capture = list->set.capture;
    entry.first = first_call(capture, entry.track, entry.records);
    if (entry.kind == RL_ROW_FRAME || entry.kind == RL_ROW_FRAMES)
        entry.start_ns = rl_frames_get(list->set.frames, entry.number)->start_ns;
    else if (rl_call_exists(entry.first))
        entry.start_ns = rl_track_tick(rl_capture_track(capture, entry.track),
                                       rl_capture_call(capture, entry.first)->enter);
    else
        return;
    rl_array_append(&list->entries, &entry, sizeof entry);
}

static void add_frames(RlCallList *list, guint32 first, guint32 end)
{
    const RlCallSet *set = &list->set;
    const guint32 size = group_size(end - first);
    for (guint32 frame = first; frame < end; frame += size) {
        const guint32 count = MIN(size, end - frame);
        add(list, (RlCallEntry){{frame_edge(set, frame), frame_edge(set, frame + count)},
                                size > 1 ? RL_ROW_FRAMES : RL_ROW_FRAME,
                                list->outer.track,
                                .count = count,
                                .number = frame});
    }
}

static void add_intervals(RlCallList *list)
{
    const RlCallSet *set = &list->set;
    const RlCallEntry *outer = &list->outer;
    const guint32 frames = rl_frames_count(set->frames);
    add(list, (RlCallEntry){{0, frame_edge(set, 0)}, RL_ROW_START_UP, .track = outer->track});
    add_frames(list, 0, frames);
    add(list, (RlCallEntry){{frame_edge(set, frames), outer->records.end},
                            RL_ROW_ENDING,
                            .track = outer->track});
}

static void add_flat(RlCallList *list, RlRecords records, guint32 number)
{
    const RlTrack *track = rl_capture_track(list->set.capture, list->outer.track);
    const guint32 first = rl_track_ordinal(track, records.first);
    const guint32 calls = count_calls(track, records), size = group_size(calls);
    for (guint32 done = 0; done < calls; done += size) {
        const guint32 count = MIN(size, calls - done);
        add(list, (RlCallEntry){{rl_track_record_of_ordinal(track, first + done),
                                 rl_track_record_of_ordinal(track, first + done + count - 1) + 1},
                                size > 1 ? RL_ROW_GROUP : RL_ROW_CALL,
                                list->outer.track,
                                .count = count,
                                .number = number + done});
    }
}

static void add_siblings(RlCallList *list, RlSiblings rest, guint32 number)
{
    const RlCapture *capture = list->set.capture;
    const guint32 size = group_size(rest.count);
    const gboolean fold = list->set.fold && size == 1 && list->outer.kind != RL_ROW_REPEAT;
    while (rest.count > 0) {
        const RlRepeat repeat =
            fold ? rl_fold_first(capture, rest) : (RlRepeat){MIN(size, rest.count), 1};
        const guint32 count = repeat.period * repeat.times;
        const RlCall *calls = rl_capture_call(capture, rest.first);
        add(list,
            (RlCallEntry){{calls->enter, MIN(calls[count - 1].leave + 1, list->outer.records.end)},
                          size > 1           ? RL_ROW_GROUP
                          : repeat.times > 1 ? RL_ROW_REPEAT
                                             : RL_ROW_CALL,
                          rest.first.track,
                          .count = count,
                          .number = number,
                          .period = repeat.period});
        number += count;
        rest.first.index += count;
        rest.count -= count;
    }
}

/* Adds the outermost calls that begin in `records`. If the records start inside other calls, there
 * is one run of siblings for each caller that returns. */
static void add_outermost(RlCallList *list, RlRecords records, guint32 number)
{
    const RlCapture *capture = list->set.capture;
    for (RlCallRef call; rl_call_exists(call = first_call(capture, list->outer.track, records));) {
        const RlSiblings all = rl_call_siblings(capture, call);
        const RlCall *calls = rl_capture_call(capture, call);
        guint32 count = 1;
        RL_BISECT(count, all.first.index + all.count - call.index, i, calls[i].enter < records.end);
        add_siblings(list, (RlSiblings){call, count}, number);
        number += count;
        records.first = MIN(calls[count - 1].leave + 1, records.end);
    }
}

static gint64 median_spacing(const RlArray *entries)
{
    const RlCallEntry *entry = entries->data;
    g_autofree gint64 *times = g_new(gint64, entries->length + 1);
    for (gsize i = 0; i < entries->length; i++)
        times[i] = entry[i].start_ns;
    return rl_median_gap(times, entries->length);
}

/* The records of what a row holds, which leave out a call's own entry. */
static RlRecords inside(const RlCallEntry *entry)
{
    return (RlRecords){entry->records.first + (entry->kind == RL_ROW_CALL), entry->records.end};
}

static const RlArray *entries_of(RlCallList *list)
{
    const RlCallEntry *outer = &list->outer;
    if (list->filled)
        return &list->entries;
    const guint32 number = outer->kind == RL_ROW_GROUP ? outer->number : 0;
    if (outer->kind == RL_ROW_TRACK && has_frames(&list->set, outer->track))
        add_intervals(list);
    else if (outer->kind == RL_ROW_FRAMES)
        add_frames(list, outer->number, outer->number + outer->count);
    else if (list->set.flat)
        add_flat(list, inside(outer), number);
    else
        add_outermost(list, inside(outer), number);
    list->spacing_ns = median_spacing(&list->entries);
    list->filled = TRUE;
    return &list->entries;
}

static GType get_item_type(GListModel *model)
{
    return RL_TYPE_CALL_ROW;
}

static guint get_n_items(GListModel *model)
{
    return (guint)entries_of(RL_CALL_LIST(model))->length;
}

static gpointer get_item(GListModel *model, guint position)
{
    const RlCallList *list = RL_CALL_LIST(model);
    if (position >= get_n_items(model))
        return NULL;
    RlCallRow *row = g_object_new(RL_TYPE_CALL_ROW, NULL);
    row->entry = RL_ITEMS(&list->entries, RlCallEntry)[position];
    row->spacing_ns = list->spacing_ns;
    return row;
}

static void model_init(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

static RlCallList *new_list(const RlCallSet *set, RlCallEntry outer)
{
    RlCallList *list = g_object_new(RL_TYPE_CALL_LIST, NULL);
    list->set = (RlCallSet){rl_capture_ref(set->capture),
                            set->frames ? rl_frames_ref(set->frames) : NULL, set->flat, set->fold};
    list->outer = outer;
    return list;
}

static RlCallEntry track_entry(const RlCapture *capture, guint32 track)
{
    return (RlCallEntry){
        {0, rl_capture_track(capture, track)->n_records}, RL_ROW_TRACK, .track = track};
}

RlCallList *rl_call_list_new(const RlCallSet *set, const guint32 *order, RlCallRef root)
{
    const RlCapture *capture = set->capture;
    if (rl_call_exists(root) && !set->flat) {
        const RlCall *call = rl_capture_call(capture, root);
        return new_list(
            set, (RlCallEntry){{call->enter, call->leave + 1}, RL_ROW_GROUP, .track = root.track});
    }
    RlCallList *list = new_list(set, track_entry(capture, rl_capture_first_track(capture)));
    list->filled = list->of_tracks = rl_capture_count_tracks(capture) != 1;
    for (guint32 i = 0; list->of_tracks && i < capture->tracks->len; i++)
        add(list, track_entry(capture, order ? order[i] : i));
    return list;
}

RlCallList *rl_call_list_open(const RlCallList *list, const RlCallEntry *entry)
{
    const RlTrack *track = rl_capture_track(list->set.capture, entry->track);
    return entry->kind == RL_ROW_FRAMES || count_calls(track, inside(entry)) > 0
               ? new_list(&list->set, *entry)
               : NULL;
}

static guint find_track(const RlCallList *list, guint32 track)
{
    for (guint i = 0; i < list->entries.length; i++)
        if (RL_ITEMS(&list->entries, RlCallEntry)[i].track == track)
            return i;
    return RL_NONE;
}

guint rl_call_list_find(RlCallList *list, RlCallRecord call)
{
    return list->of_tracks
               ? find_track(list, call.track)
               : (guint)rl_array_search(entries_of(list), sizeof(RlCallEntry), call.enter + 1) - 1;
}

guint rl_call_list_find_frame(RlCallList *list, guint32 frame)
{
    if (!list->set.frames || !has_frames(&list->set, list->set.frames->track))
        return RL_NONE;
    if (list->of_tracks)
        return find_track(list, list->set.frames->track);
    const RlArray *entries = entries_of(list);
    for (guint i = 0; i < entries->length; i++) {
        const RlCallEntry *entry = &RL_ITEMS(entries, RlCallEntry)[i];
        if (rl_call_entry_is_interval(entry) && frame - entry->number < entry->count)
            return i;
    }
    return RL_NONE;
}

guint32 rl_call_set_top_rank(const RlCallSet *set, RlCallRef call)
{
    if (!has_frames(set, call.track))
        return 0;
    const RlCapture *capture = set->capture;
    guint32 edges = 0, rank = 0;
    RL_BISECT(edges, rl_frames_count(set->frames) + 1, i,
              frame_edge(set, i) <= rl_capture_call(capture, call)->enter);
    const guint32 start = edges > 0 ? frame_edge(set, edges - 1) : 0;
    RL_BISECT(rank, call.rank, i,
              rl_capture_call(capture, rl_call_ancestor(capture, call, i))->enter < start);
    return rank;
}
