/* The call paths of a range in order of first call, and the rows that show them. */
#pragma once

#include <rankline/analysis/stacks.h>

/* Up to this many paths are all shown. Past it, the costliest fill about RL_OUTLINE_ROWS rows. */
#define RL_OUTLINE_ALL_PATHS 44U
#define RL_OUTLINE_ROWS 40U

typedef enum {
    RL_PATH_ROOT,
    RL_PATH_TRACK,
    RL_PATH_FUNCTION,
    RL_PATH_OTHERS, /* siblings, summed */
} RlPathKind;

/* Calls are clipped to the range. */
typedef struct {
    RlPathKind kind;
    guint32 track, function; /* RL_NONE where there is not one */
    guint32 parent, end;     /* its descendants follow it, up to `end` */
    guint32 depth;           /* of indent */
    guint32 siblings;        /* how many it stands for: 1, but for RL_PATH_OTHERS */
    gint64 calls, calls_inside, total_ns;
    double estimate_ns;   /* of a total that caught no tick; 0 if there is none */
    RlCallRecord longest; /* of its calls */
    guint64 key;          /* the same for the same path in any range */
    gboolean matches, holds_match;
    gboolean selected, holds_selected; /* the selected call is one of its calls, or within one */
} RlPath;

/* A tree in preorder: the root, each track that has calls in the range, and that track's paths.
 * Where there are thousands only the costliest are kept, and RL_PATH_OTHERS sum up the rest. */
typedef struct {
    RlCapture *capture;
    GArray *items;    /* RlPath */
    gboolean grouped; /* tracks have rows */
    gint64 whole;     /* what shares are of, in a sampled profile */
} RlPaths;

/* Holds a reference to `capture`. The caller frees the result. */
RlPaths *rl_paths_new(RlCapture *capture, const RlRange *range, const RlProgress *progress,
                      GError **error);
void rl_paths_free(RlPaths *paths);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlPaths, rl_paths_free)

static inline RlPath *rl_paths_at(const RlPaths *paths, guint32 index)
{
    return &g_array_index(paths->items, RlPath, index);
}

static inline gboolean rl_path_is_async(const RlPaths *paths, const RlPath *path)
{
    return path->track != RL_NONE && rl_capture_track(paths->capture, path->track)->async;
}

#define RL_FOR_EACH_CHILD(child, paths, parent)                                                    \
    for (guint32 child = (parent) + 1; (child) < rl_paths_at(paths, parent)->end;                  \
         (child) = rl_paths_at(paths, child)->end)

/* Each path's mean length over a whole capture. A track's are worked out when first needed, and
 * then kept. Any thread may use it. */
typedef struct RlPathMeans RlPathMeans;

/* Holds a reference to `capture`. The caller frees the result. */
RlPathMeans *rl_path_means_new(RlCapture *capture);
void rl_path_means_free(RlPathMeans *means);

/* Sets the estimates of the paths of `range`. It fails only when cancelled. */
gboolean rl_paths_estimate(RlPaths *paths, const RlRange *range, RlPathMeans *means,
                           const RlProgress *progress, GError **error);

typedef enum {
    RL_HIDDEN,
    RL_SHOWN,
    RL_FOLDED, /* into its caller's row: it only passes the time on to one callee */
} RlPathState;

/* An RlPathState for each path, until the reader says otherwise. The caller frees it. */
guint8 *rl_paths_choose(const RlPaths *paths);

/* Shows or hides all the children of a path. */
void rl_paths_set_open(const RlPaths *paths, guint8 *shown, guint32 index, gboolean open);

/* RL_NONE if it has none. */
guint32 rl_paths_folded_child(const RlPaths *paths, const guint8 *shown, guint32 parent);

typedef struct {
    RlPath path;    /* a copy, or the sum of the siblings that are not shown */
    guint32 index;  /* of the path, or of the first of those siblings */
    gboolean open;  /* rows for its children follow */
    guint32 levels; /* that are folded into it */
    gboolean costly;
} RlOutlineRow;

/* The RlOutlineRow for the paths that are `shown`, as are all above them. The caller unrefs it. */
GArray *rl_paths_rows(const RlPaths *paths, const guint8 *shown);

/* Whether there are paths within a row. */
static inline gboolean rl_outline_row_opens(const RlOutlineRow *row, const guint8 *shown)
{
    return row->path.kind == RL_PATH_OTHERS ? !shown[row->index] : row->path.end > row->index + 1;
}

/* What a row says. A text is empty where there is nothing to say. */
typedef struct {
    char *name;
    char *inside;             /* "+30 inside", or "+4 levels" */
    RlShortText calls, total; /* in a sampled profile, the samples and their share */
} RlRowTexts;

RlRowTexts rl_outline_row_texts(const RlPaths *paths, const RlOutlineRow *row);
void rl_row_texts_clear(RlRowTexts *texts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlRowTexts, rl_row_texts_clear)

/* Explains the totals that the clock did not measure; NULL if there are none. The caller frees it.
 */
char *rl_outline_rows_key(const RlPaths *paths, const GArray *rows);

/* The rows as lines of plain text, under a heading. The caller frees it. */
char *rl_outline_rows_text(const RlPaths *paths, const GArray *rows);
