/* The list model of one call's children, or of a track's calls. */
#include "call-list.h"

#include <rankline/capture/fold.h>
#include <rankline/capture/separate.h>

#define SMALLEST_GROUP 1000U

G_DEFINE_FINAL_TYPE(RlCallRow, rl_call_row, G_TYPE_OBJECT)

static void rl_call_row_class_init(RlCallRowClass *class)
{
}

static void rl_call_row_init(RlCallRow *row)
{
}

/* A row of a list of tracks, or of a folded one. */
typedef struct {
    guint32 index;
    RlRepeat repeat;
} Entry;

struct _RlCallList {
    GObject parent;
    RlCapture *capture;
    gboolean flat, fold;
    RlRowKind rows; /* RL_ROW_REPEAT: calls, with their repeats folded */
    RlSiblings calls;
    guint32 number; /* of the first among its siblings */
    guint32 per_row;
    RlArray entries; /* filled when first needed: GTK makes a list just to see that it can */
};

static void model_init(GListModelInterface *interface);
G_DEFINE_FINAL_TYPE_WITH_CODE(RlCallList, rl_call_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, model_init))

static void finalize(GObject *object)
{
    rl_capture_unref(RL_CALL_LIST(object)->capture);
    rl_array_clear(&RL_CALL_LIST(object)->entries);
    G_OBJECT_CLASS(rl_call_list_parent_class)->finalize(object);
}

static void rl_call_list_class_init(RlCallListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void rl_call_list_init(RlCallList *list)
{
}

static gboolean has_entries(RlCallList *list)
{
    if (list->entries.length == 0 && list->rows == RL_ROW_TRACK) {
        for (guint32 track = 0; track < list->capture->tracks->len; track++)
            if (rl_capture_track(list->capture, track)->n_records > 0)
                RL_APPEND(&list->entries, Entry, track, {1, 1});
    } else if (list->entries.length == 0 && list->rows == RL_ROW_REPEAT) {
        for (RlSiblings rest = list->calls; rest.count > 0;) {
            const RlRepeat repeat = rl_fold_first(list->capture, rest);
            RL_APPEND(&list->entries, Entry, rest.first.index, repeat);
            rest.first.index += repeat.period * repeat.times;
            rest.count -= repeat.period * repeat.times;
        }
    }
    return list->rows == RL_ROW_TRACK || list->rows == RL_ROW_REPEAT;
}

static GType get_item_type(GListModel *model)
{
    return RL_TYPE_CALL_ROW;
}

static guint get_n_items(GListModel *model)
{
    RlCallList *list = RL_CALL_LIST(model);
    return has_entries(list) ? (guint)list->entries.length
                             : (list->calls.count + list->per_row - 1) / list->per_row;
}

static RlSiblings calls_of_track(const RlCallList *list, guint32 track)
{
    const RlSiblings places = {{track, 0, 0},
                               rl_capture_track(list->capture, track)->n_records / 2};
    return list->flat ? places : rl_track_roots(list->capture, track);
}

static RlCallRef call_at(const RlCallList *list, RlCallRef index)
{
    if (!list->flat)
        return index;
    return rl_call_at_record(
        list->capture, index.track,
        rl_track_record_of_ordinal(rl_capture_track(list->capture, index.track), index.index));
}

static gpointer get_item(GListModel *model, guint position)
{
    RlCallList *list = RL_CALL_LIST(model);
    if (position >= get_n_items(model))
        return NULL;
    RlCallRow *row = g_object_new(RL_TYPE_CALL_ROW, NULL);
    const Entry *entry = has_entries(list) ? &RL_ITEMS(&list->entries, Entry)[position] : NULL;
    row->kind = list->rows;
    row->calls = list->calls;
    if (!entry) {
        row->number = list->number + position * list->per_row;
        row->calls.first.index += position * list->per_row;
        row->calls.count = MIN(list->per_row, list->calls.count - position * list->per_row);
        row->calls.first =
            row->kind == RL_ROW_CALL ? call_at(list, row->calls.first) : row->calls.first;
    } else if (list->rows == RL_ROW_TRACK) {
        row->calls = calls_of_track(list, entry->index);
    } else {
        row->kind = entry->repeat.times > 1 ? RL_ROW_REPEAT : RL_ROW_CALL;
        row->period = entry->repeat.period;
        row->calls.first.index = entry->index;
        row->calls.count = entry->repeat.period * entry->repeat.times;
    }
    return row;
}

static void model_init(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

static RlCallList *new_list(RlCapture *capture, gboolean flat, gboolean fold)
{
    RlCallList *list = g_object_new(RL_TYPE_CALL_LIST, NULL);
    list->capture = rl_capture_ref(capture);
    list->flat = flat;
    list->fold = fold && !flat;
    list->per_row = 1;
    return list;
}

static RlCallList *fill(RlCallList *list, RlSiblings calls, gboolean fold)
{
    list->calls = calls;
    list->rows = calls.count > RL_MAX_SIBLING_ROWS ? RL_ROW_GROUP
                 : fold                            ? RL_ROW_REPEAT
                                                   : RL_ROW_CALL;
    if (list->rows == RL_ROW_GROUP)
        for (list->per_row = SMALLEST_GROUP;
             calls.count > (guint64)list->per_row * RL_MAX_SIBLING_ROWS;)
            list->per_row *= 10;
    return list;
}

RlCallList *rl_call_list_new(RlCapture *capture, RlCallRef root, gboolean flat, gboolean fold)
{
    RlCallList *list = new_list(capture, flat, fold);
    if (rl_call_exists(root) && !flat)
        return fill(list, (RlSiblings){root, 1}, FALSE);
    if (rl_capture_count_tracks(capture) <= 1)
        return fill(list, calls_of_track(list, rl_capture_first_track(capture)), list->fold);
    list->rows = RL_ROW_TRACK;
    return list;
}

RlCallList *rl_call_list_open(const RlCallList *list, const RlCallRow *row)
{
    const RlSiblings calls =
        row->kind == RL_ROW_CALL ? rl_call_children(list->capture, row->calls.first) : row->calls;
    if (calls.count == 0 || (row->kind == RL_ROW_CALL && list->flat))
        return NULL;
    RlCallList *inside = new_list(list->capture, list->flat, list->fold);
    inside->number = row->kind == RL_ROW_GROUP ? row->number : 0;
    return fill(inside, calls, list->fold && row->kind != RL_ROW_REPEAT);
}

guint rl_call_list_find(RlCallList *list, RlCallRef call)
{
    guint32 index = call.track;
    if (list->rows != RL_ROW_TRACK)
        index = list->flat ? rl_track_ordinal(rl_capture_track(list->capture, call.track),
                                              rl_capture_call(list->capture, call)->enter)
                           : rl_call_ancestor(list->capture, call, list->calls.first.rank).index;
    if (has_entries(list))
        return (guint)rl_array_search(&list->entries, sizeof(Entry), index + 1) - 1;
    return (index - list->calls.first.index) / list->per_row;
}

RlCallRef rl_call_list_first_call(const RlCallList *list, const RlCallRow *row)
{
    return row->kind == RL_ROW_CALL ? row->calls.first : call_at(list, row->calls.first);
}

char *rl_call_list_label(const RlCallList *list, const RlCallRow *row)
{
    if (row->kind == RL_ROW_CALL)
        return g_strdup(rl_call_name(list->capture, row->calls.first));
    if (row->kind == RL_ROW_TRACK)
        return rl_track_title(rl_capture_track(list->capture, row->calls.first.track));
    if (row->kind == RL_ROW_GROUP)
        return g_strdup_printf(_("Calls %s to %s"), rl_count_text(row->number + 1).text,
                               rl_count_text(row->number + row->calls.count).text);
    GString *label = g_string_new(NULL);
    rl_fold_describe(label, list->capture, row->calls.first,
                     (RlRepeat){row->period, row->calls.count / row->period});
    return g_string_free(label, FALSE);
}
