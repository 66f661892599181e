/* Makes an outline, and finds where each path's calls lie on the axis. */
#include <rankline/render/outline.h>

#include <rankline/capture/walk.h>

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

typedef struct {
    guint32 path; /* RL_NONE within a path that has no children of its own */
    guint16 column;
    guint8 matches;
} OpenCall;

typedef struct {
    RlOutline *outline;
    const RlSearch *search;
    RlMap children;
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

static gboolean mark_track(Marker *marker, guint32 top, const RlProgress *progress)
{
    RlOutline *outline = marker->outline;
    const guint32 track = rl_paths_at(outline->paths, top)->track;
    const RlPixelColumns columns = rl_columns_for(outline->from, outline->to, RL_OUTLINE_COLUMNS);
    rl_columns_first_records(&columns, &outline->axis, track, marker->starts);
    g_auto(RlWalk) walk;
    rl_walk_init(&walk, outline->paths->capture, track, &outline->range, progress);
    const RlBitset *matches = marker->search ? &marker->search->tracks[track].enters : NULL;
    g_autofree OpenCall *stack = g_new0(OpenCall, walk.track->n_ranks + 1);
    OpenCall *open = stack;
    guint32 deepest = open->path = top;
    guint16 column = 0;
    for (RlStep step = rl_walk_start(&walk); rl_walk_next(&walk, &step);) {
        /* The steps before the range are numbered as if they were records, and may wrap. */
        const guint32 at = step.record - walk.records.first;
        const gboolean inside = at < walk.records.end - walk.records.first;
        while (inside && column < RL_OUTLINE_COLUMNS - 1 &&
               step.record >= marker->starts[column + 1])
            column++;
        if (step.enters) {
            const guint32 path = path_of(marker, open->path, step.call->function);
            *++open = (OpenCall){
                path, column, matches && rl_bitset_has(matches, rl_walk_call(&walk, &step).enter)};
            deepest = path == RL_NONE ? deepest : path;
            if (open->matches && path == RL_NONE)
                rl_paths_at(outline->paths, deepest)->holds_match = TRUE;
            else if (open->matches)
                rl_paths_at(outline->paths, path)->matches = TRUE;
            continue;
        }
        if (open->path != RL_NONE &&
            !add_mark(&outline->marks[open->path], open->column,
                      inside ? column : RL_OUTLINE_COLUMNS - 1, open->matches))
            return FALSE;
        open--;
        deepest = open->path == RL_NONE ? deepest : open->path;
    }
    return TRUE;
}

static gboolean find_marks(RlOutline *outline, const RlSearch *search, const RlProgress *progress)
{
    const RlPaths *paths = outline->paths;
    Marker marker = {.outline = outline, .search = search};
    gboolean going = TRUE;
    rl_map_init(&marker.children);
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
    g_autoptr(RlOutline) outline = g_atomic_rc_box_new(RlOutline);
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

RlOutline *rl_outline_ref(RlOutline *outline)
{
    return g_atomic_rc_box_acquire(outline);
}

static void clear_outline(gpointer data)
{
    RlOutline *outline = data;
    for (guint i = 0; outline->marks && i < outline->paths->items->len; i++)
        rl_array_clear(&outline->marks[i]);
    g_free(outline->marks);
    g_free(outline->shown);
    g_clear_pointer(&outline->paths, rl_paths_free);
}

void rl_outline_unref(RlOutline *outline)
{
    g_atomic_rc_box_release_full(outline, clear_outline);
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
