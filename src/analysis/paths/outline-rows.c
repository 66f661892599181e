/* The rows for the paths that are shown. */
#include <rankline/analysis/outline.h>

/* A costly path has this part of its track's time. */
#define COSTLY_SHARE 0.15

static gboolean is_open(const RlPaths *paths, const guint8 *shown, guint32 parent)
{
    RL_FOR_EACH_CHILD (child, paths, parent) {
        if (shown[child])
            return TRUE;
    }
    return FALSE;
}

guint32 rl_paths_folded_child(const RlPaths *paths, const guint8 *shown, guint32 parent)
{
    RL_FOR_EACH_CHILD (child, paths, parent) {
        if (shown[child] == RL_FOLDED)
            return child;
    }
    return RL_NONE;
}

static gboolean is_costly(const RlPaths *paths, const RlPath *path, gint64 track_ns)
{
    /* Any call at all may happen to catch one tick. */
    const RlFacts *facts = paths->capture->facts;
    return path->kind == RL_PATH_FUNCTION && !rl_path_is_async(paths, path) &&
           path->total_ns > (facts->coarse ? facts->tick_ns : 0) &&
           (double)path->total_ns >= COSTLY_SHARE * (double)track_ns;
}

/* The row that ends an open parent: its children that are not shown. */
static void add_others(const RlPaths *paths, const guint8 *shown, guint32 parent, guint32 folded,
                       GArray *rows)
{
    RlOutlineRow row = {0};
    RL_FOR_EACH_CHILD (child, paths, parent) {
        const RlPath *path = rl_paths_at(paths, child);
        if (shown[child])
            continue;
        if (row.index == 0) {
            row = (RlOutlineRow){.path = *path, .index = child};
            continue;
        }
        row.path.kind = RL_PATH_OTHERS;
        row.path.function = RL_NONE;
        row.path.key = ~rl_paths_at(paths, parent)->key;
        row.path.siblings += path->siblings;
        row.path.calls += path->calls;
        row.path.calls_inside += path->calls_inside;
        row.path.total_ns = rl_add_time(row.path.total_ns, path->total_ns);
        row.path.estimate_ns = 0;
        row.path.holds_match |= path->matches || path->holds_match;
    }
    row.path.depth -= folded;
    if (row.index != 0)
        g_array_append_val(rows, row);
}

GArray *rl_paths_rows(const RlPaths *paths, const guint8 *shown)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(RlOutlineRow));
    gint64 track_ns = 0;
    guint32 folded = 0; /* of the open paths */
    for (guint32 i = 1, open = 0; open != RL_NONE;) {
        if (i == rl_paths_at(paths, open)->end) {
            if (shown[open] == RL_FOLDED)
                folded--;
            else if (rl_paths_folded_child(paths, shown, open) == RL_NONE)
                add_others(paths, shown, open, folded, rows);
            open = open == 0 ? RL_NONE : rl_paths_at(paths, open)->parent;
            continue;
        }
        const RlPath *path = rl_paths_at(paths, i);
        track_ns = path->kind == RL_PATH_TRACK ? path->total_ns : track_ns;
        const gboolean has_row = path->kind != RL_PATH_TRACK || paths->grouped;
        RlOutlineRow row = {.path = *path,
                            .index = i,
                            .open = shown[i] && (!has_row || is_open(paths, shown, i)),
                            .costly = is_costly(paths, path, track_ns)};
        row.path.depth -= folded;
        if (shown[i] == RL_FOLDED) {
            g_array_index(rows, RlOutlineRow, rows->len - 1).levels++;
            folded++;
        } else if (shown[i] && has_row) {
            g_array_append_val(rows, row);
        }
        open = row.open ? i : open;
        i = row.open ? i + 1 : path->end;
    }
    return rows;
}
