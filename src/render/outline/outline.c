/* Makes an outline, and finds where each path's calls lie on the axis. */
#include <rankline/render/outline.h>

#include <rankline/capture/enters.h>

/* A call of fewer columns merges with a like neighbour. */
#define NARROW_COLUMNS 8

static inline gboolean add_mark(RlArray *marks, guint first, guint last, gboolean matches)
{
    const gboolean narrow = last - first < NARROW_COLUMNS;
    if (marks->length > 0 && narrow) {
        RlOutlineMark *before = &RL_ITEMS(marks, RlOutlineMark)[marks->length - 1];
        if (last == before->last && (before->matches || !matches))
            return TRUE;
        if (before->narrow && before->matches == matches && first <= before->last + 1U) {
            before->last = (guint16)last;
            return TRUE;
        }
    }
    return RL_APPEND(marks, RlOutlineMark, (guint16)first, (guint16)last, (guint8)narrow,
                     (guint8)matches);
}

/* The path that a call of `function` from `parent` belongs to is filed under this. */
static inline guint64 child_key(guint32 parent, guint32 function)
{
    return (guint64)parent << 32 | function;
}

/* The latest call of a rank, until it is marked. */
typedef struct {
    guint32 path;    /* RL_NONE within a path that has no children of its own */
    guint32 deepest; /* the path, or else the nearest caller's */
    guint16 column;
    guint16 matches;
} OpenCall;

typedef struct {
    RlOutline *outline;
    const RlSearch *search;
    RlMap children;
    guint16 *ends;                          /* for each path, one past its marks' last column */
    guint32 starts[RL_OUTLINE_COLUMNS + 1]; /* each column's first record */
} Marker;

static inline guint32 path_of(const Marker *marker, guint32 parent, guint32 function)
{
    if (parent == RL_NONE)
        return RL_NONE;
    const guint32 path = rl_map_get(&marker->children, child_key(parent, function));
    return G_LIKELY(path != RL_NONE) ? path
                                     : rl_map_get(&marker->children, child_key(parent, RL_NONE));
}

static inline void open_call(const Marker *marker, OpenCall *open, guint32 function, guint column,
                             gboolean matches)
{
    const guint32 path = path_of(marker, open[-1].path, function);
    *open = (OpenCall){path, path == RL_NONE ? open[-1].deepest : path, (guint16)column,
                       (guint16)matches};
    if (matches && path == RL_NONE)
        rl_paths_at(marker->outline->paths, open->deepest)->holds_match = TRUE;
    else if (matches)
        rl_paths_at(marker->outline->paths, path)->matches = TRUE;
}

static inline gboolean close_call(const Marker *marker, OpenCall *open, guint column)
{
    const guint32 path = open->path;
    open->path = RL_NONE;
    if (path == RL_NONE ||
        (marker->ends[path] == open->column + 1 && open->column == column && !open->matches))
        return TRUE;
    marker->ends[path] = (guint16)(column + 1);
    return add_mark(&marker->outline->marks[path], open->column, column, open->matches);
}

/* A call is marked when the next of its rank enters, or when the column that it left in ends. */
static gboolean mark_column(const Marker *marker, const RlTrack *track, const RlBitset *matches,
                            RlRecords records, guint column, OpenCall *ranks)
{
    guint32 used = rl_track_depth(track, records.first);
    for (RlEnters call = rl_enters_start(track, records.first, records.end);
         rl_enters_next(&call);) {
        if (!close_call(marker, &ranks[call.rank], column))
            return FALSE;
        open_call(marker, &ranks[call.rank], call.function, column,
                  matches && rl_bitset_has(matches, call.record));
        used = MAX(used, call.rank + 1);
    }
    for (guint32 rank = rl_track_depth(track, records.end); rank < used; rank++)
        if (!close_call(marker, &ranks[rank], column))
            return FALSE;
    return TRUE;
}

static gboolean mark_track(Marker *marker, guint32 top, const RlProgress *progress)
{
    const RlOutline *outline = marker->outline;
    const guint32 number = rl_paths_at(outline->paths, top)->track;
    const RlTrack *track = rl_capture_track(outline->paths->capture, number);
    const RlRecords whole = rl_range_records(outline->paths->capture, &outline->range, number);
    const RlPixelColumns columns = rl_columns_for(outline->from, outline->to, RL_OUTLINE_COLUMNS);
    rl_columns_first_records(&columns, &outline->axis, number, marker->starts);
    marker->starts[RL_OUTLINE_COLUMNS] = whole.end;
    const RlBitset *matches = marker->search ? &marker->search->tracks[number].enters : NULL;
    g_autofree OpenCall *stack = g_new(OpenCall, track->n_ranks + 1);
    OpenCall *ranks = stack + 1;
    *stack = (OpenCall){.path = top, .deepest = top};
    for (guint32 rank = 0; rank < track->n_ranks; rank++)
        ranks[rank] = (OpenCall){.path = RL_NONE};
    g_autofree guint32 *enclosing = rl_track_find_enclosing(track, whole.first);
    for (guint32 rank = 0; rank < rl_track_depth(track, whole.first); rank++)
        open_call(marker, &ranks[rank], rl_track_entered(track, enclosing[rank]), 0,
                  matches && rl_bitset_has(matches, enclosing[rank]));
    RlRecords records = {whole.first, whole.first};
    for (guint column = 0; column < RL_OUTLINE_COLUMNS; column++, records.first = records.end) {
        records.end = CLAMP(marker->starts[column + 1], records.first, whole.end);
        if (records.first == records.end)
            continue;
        if (!rl_progress_step(progress, column, RL_OUTLINE_COLUMNS))
            return TRUE;
        if (!mark_column(marker, track, matches, records, column, ranks))
            return FALSE;
    }
    for (guint32 rank = 0; rank < rl_track_depth(track, whole.end); rank++)
        if (!close_call(marker, &ranks[rank], RL_OUTLINE_COLUMNS - 1))
            return FALSE;
    return TRUE;
}

static gboolean find_marks(RlOutline *outline, const RlSearch *search, const RlProgress *progress)
{
    const RlPaths *paths = outline->paths;
    g_autofree guint16 *ends = g_new0(guint16, paths->items->len);
    Marker marker = {.outline = outline, .search = search, .ends = ends};
    gboolean going = TRUE;
    for (guint32 i = 1; going && i < paths->items->len; i++)
        going = rl_map_set(
            &marker.children,
            child_key(rl_paths_at(paths, i)->parent, rl_paths_at(paths, i)->function), i);
    RL_FOR_EACH_CHILD (top, paths, 0) {
        going = going && mark_track(&marker, top, progress);
    }
    rl_map_clear(&marker.children);
    for (guint32 i = paths->items->len - 1; i > 0; i--) {
        const RlPath *path = rl_paths_at(paths, i);
        rl_paths_at(paths, path->parent)->holds_match |= path->matches || path->holds_match;
    }
    return going;
}

/* Follows the call's path for as far as the outline has it. */
static void mark_selected(const RlPaths *paths, RlCallRef call)
{
    guint32 at = 0;
    for (guint32 depth = 0; rl_call_exists(call) && depth <= call.rank + 1; depth++) {
        const guint32 parent = at,
                      function =
                          depth == 0
                              ? RL_NONE
                              : rl_call_function(paths->capture,
                                                 rl_call_ancestor(paths->capture, call, depth - 1));
        RL_FOR_EACH_CHILD (child, paths, parent) {
            const RlPath *path = rl_paths_at(paths, child);
            at = path->track == call.track && path->function == function ? child : at;
        }
        if (at == parent)
            return;
        rl_paths_at(paths, parent)->holds_selected = TRUE;
        rl_paths_at(paths, at)->selected = depth == call.rank + 1;
    }
}

RlOutline *rl_outline_for_scene(const RlScene *scene, const RlRange *range,
                                const RlProgress *progress, GError **error)
{
    g_autoptr(RlOutline) outline = g_new(RlOutline, 1);
    *outline = (RlOutline){.paths = rl_paths_new(scene->data->capture, range, progress, error),
                           .range = *range,
                           .axis = scene->axis,
                           .from = rl_axis_locate(&scene->axis, &range->from),
                           .to = rl_axis_locate(&scene->axis, &range->to)};
    if (!outline->paths)
        return NULL;
    if (outline->to <= outline->from)
        outline->to = outline->from + 1;
    outline->marks = g_new0(RlArray, outline->paths->items->len);
    if (!find_marks(outline, scene->search, progress)) {
        rl_fail_memory(error);
        return NULL;
    }
    mark_selected(outline->paths, scene->selected);
    outline->shown = rl_paths_choose(outline->paths);
    return rl_paths_estimate(outline->paths, range, scene->data->means, progress, error)
               ? g_steal_pointer(&outline)
               : NULL;
}

void rl_outline_free(RlOutline *outline)
{
    for (guint i = 0; outline->marks && i < outline->paths->items->len; i++)
        rl_array_clear(&outline->marks[i]);
    g_free(outline->marks);
    g_free(outline->shown);
    g_clear_pointer(&outline->paths, rl_paths_free);
    g_free(outline);
}

static gboolean follows_path(const RlPaths *paths, guint32 index, RlCallRef call)
{
    for (; rl_call_exists(call); call = rl_call_parent(paths->capture, call)) {
        if (rl_call_function(paths->capture, call) != rl_paths_at(paths, index)->function)
            return FALSE;
        index = rl_paths_at(paths, index)->parent;
    }
    return TRUE;
}

RlCallRef rl_outline_find_call(const RlOutline *outline, guint32 path, double from, double to)
{
    enum {
        MOST_TRIED = 4096
    };
    const RlPaths *paths = outline->paths;
    const RlPath *wanted = rl_paths_at(paths, path);
    if (wanted->kind == RL_PATH_FUNCTION && from < to) {
        const double span = outline->to - outline->from;
        const RlRecords records = {
            rl_axis_record(&outline->axis, wanted->track, outline->from + from * span, 0),
            rl_axis_record(&outline->axis, wanted->track, outline->from + to * span, 0)};
        RlSiblings calls = rl_records_calls(paths->capture, wanted->track,
                                            wanted->depth - (paths->grouped ? 1 : 0), records);
        for (guint32 i = 0; i < MIN(calls.count, MOST_TRIED); i++, calls.first.index++)
            if (follows_path(paths, path, calls.first))
                return calls.first;
    }
    return rl_call_from_record(paths->capture, wanted->longest);
}
