/* How many rows each track has in a window: all its ranks in view if there is room, and
 * otherwise so few that every track can be seen.
 *
 * A track gives up its wrapper ranks first, then those of hairlines, then its deepest. The
 * selected call, matches and calls with notes always have rows. */
#include <math.h>

#include "render/timeline-private.h"

/* The rows of each track when there are too many to be seen at once. */
#define CROWDED_ROWS 5U
/* Telling hairlines from boxes costs as much as painting them. */
#define MAX_EXAMINED_TRACKS 24U
#define MOST_SKIPPED_RANKS 3U

/* Rows are counted from the rank `first`. */
typedef struct {
    guint32 track;
    guint32 first;
    guint32 folded;          /* the wrapper ranks, which get no row however much room there is */
    guint32 rows;            /* given so far */
    guint32 wanted, in_view; /* the next aim, and the last */
    guint32 readable;        /* 0 if that is not known */
    gboolean held;           /* its rows must not move */
    gboolean marked;         /* something in it is pointed at */
    gboolean evidence;       /* it shows a finding, and fit_evidence() has chosen its rows */
} Share;

#define SHARE(shares, i) (&g_array_index(shares, Share, i))

static guint32 rows_at(const Share *share, guint32 level)
{
    return MAX(share->rows, MIN(share->wanted, level));
}

static gint64 total_at(const GArray *shares, guint32 level)
{
    gint64 total = 0;
    for (guint i = 0; i < shares->len; i++)
        total += rows_at(SHARE(shares, i), level);
    return total;
}

/* The most rows that any track may grow to, if all are to have `room` rows between them. */
static guint32 level_for(const GArray *shares, gint64 room)
{
    guint32 level = 0;
    RL_BISECT(level, (guint32)MAX(room, 0), rows, total_at(shares, rows + 1) <= room);
    return level;
}

/* Returns the room that is left. */
static gint64 grow_to(GArray *shares, guint32 level, gint64 room)
{
    room -= total_at(shares, level);
    for (guint i = 0; i < shares->len; i++) {
        Share *share = SHARE(shares, i);
        share->rows = rows_at(share, level);
        /* What does not go round goes to the first. */
        if (room > 0 && share->rows < share->wanted) {
            share->rows++;
            room--;
        }
        share->wanted = share->in_view;
    }
    return room;
}

static guint32 readable_rows(const RlLayout *layout, const Share *share, guint32 most)
{
    return rl_readable_ranks(layout, share->track, share->first,
                             share->first + MIN(share->in_view, most)) -
           share->first;
}

static void aim_at_readable(const RlLayout *layout, GArray *shares, guint32 most)
{
    const RlScene *scene = layout->scene;
    for (guint i = 0, examined = 0; i < shares->len; i++) {
        Share *share = SHARE(shares, i);
        const gboolean pinned = scene->view.tracks[share->track].pinned;
        /* The track that a jump led to need not make room for the others. */
        if (share->evidence)
            share->wanted = share->rows;
        else if (share->track == scene->visited && !pinned)
            share->rows = MAX(share->rows, readable_rows(layout, share, RL_NONE));
        else if (share->wanted > share->rows && examined++ < MAX_EXAMINED_TRACKS)
            share->wanted = share->readable =
                readable_rows(layout, share, most + MOST_SKIPPED_RANKS);
        if (pinned)
            share->wanted =
                MIN(share->wanted, (guint32)(layout->height - layout->top) / RL_ROW_HEIGHT / 3);
    }
}

static void restore_outer_ranks(GArray *shares, gint64 room)
{
    for (guint i = 0; i < shares->len && room > 0; i++) {
        Share *share = SHARE(shares, i);
        const guint32 rows = share->held ? 0 : (guint32)MIN(share->first - share->folded, room);
        share->first -= rows;
        share->rows += rows;
        room -= rows;
    }
}

/* Whether most of a row is lambdas and the C++ library, other than its waits. */
static gboolean is_plumbing(const RlLayout *layout, guint32 track, guint32 rank)
{
    const RlScene *scene = layout->scene;
    if (!scene->data->frames)
        return FALSE;
    const RlRoles *roles = &scene->data->frames->roles;
    g_autofree guint32 *starts = g_new(guint32, (gsize)layout->columns.count + 1);
    g_autofree RlBox *boxes = g_new(RlBox, (gsize)layout->columns.count);
    rl_columns_first_records(&layout->columns, &scene->axis, track, starts);
    int lead = 0;
    for (int i = rl_timeline_boxes(scene, &layout->columns, starts, track, rank, boxes); i-- > 0;) {
        const gboolean plumbing = roles->flags[boxes[i].function] & RL_ROLE_PLUMBING &&
                                  roles->uses[boxes[i].function] == RL_USE_WORK;
        lead += (boxes[i].right - boxes[i].left) * (plumbing ? 1 : -1);
    }
    return lead > 0;
}

/* A track with more readable ranks than rows spends none on wrappers and plumbing. */
static void skip_dull_ranks(const RlLayout *layout, Share *share)
{
    if (share->held || share->marked || share->readable <= share->rows)
        return;
    const guint32 last = share->first + share->readable - share->rows,
                  wrappers = rl_wrapper_ranks(layout->scene, share->track);
    while (share->first < last &&
           (share->first < wrappers || is_plumbing(layout, share->track, share->first)))
        share->first++;
}

/* The ranks that can be read are served first, then hairlines, then those that fill the view. */
static void share_out(const RlLayout *layout, GArray *shares, gint64 room)
{
    const gboolean crowded = total_at(shares, 0) > room;
    if (total_at(shares, RL_NONE) > room) {
        aim_at_readable(layout, shares, crowded ? CROWDED_ROWS : (guint32)room);
        grow_to(shares, total_at(shares, 0) > room ? CROWDED_ROWS : level_for(shares, room), room);
    }
    restore_outer_ranks(shares, grow_to(shares, level_for(shares, room), room));
    for (guint i = 0; i < shares->len; i++)
        skip_dull_ranks(layout, SHARE(shares, i));
}

static Share least_share(const RlScene *scene, const RlLaneBox *lane, gboolean held,
                         const RlEvidence *evidence)
{
    Share share = {.track = lane->track, .held = held};
    const guint32 track = lane->track, ranks = rl_ranks_in_view(scene, track);
    if (lane->header > 0 && scene->view.collapsed[track])
        return share;
    const gboolean whole = scene->view.tracks[track].expanded || scene->shown->len == 1;
    RlRankSpan least = rl_marked_ranks(scene, track, ranks);
    share.marked = least.count > 0;
    for (guint i = 0; i < evidence->count && !whole; i++) {
        const RlRankSpan rows = evidence->tracks[i].rows;
        if (evidence->tracks[i].track != track)
            continue;
        least = rl_span_with(rl_span_with(least, rows.first), rows.first + rows.count - 1);
        share.evidence = TRUE;
    }
    if (ranks > 0) {
        /* A track with no title has nothing to unfold it by. */
        if (lane->header > 0 && !scene->view.tracks[track].expanded)
            share.folded = rl_folded_ranks(scene, track);
        if (!share.evidence)
            least =
                rl_span_with(least, whole ? share.folded
                                          : MAX(share.folded, rl_first_telling_rank(scene, track)));
    }
    share.first = held ? lane->first_rank : least.first;
    share.folded = MIN(share.folded, share.first);
    share.wanted = share.in_view = ranks - MIN(share.first, ranks);
    share.rows =
        whole ? share.in_view
              : MIN(MAX(least.first + least.count, share.first + 1) - share.first, share.in_view);
    return share;
}

/* The finding's tracks, with as many rows as let them all be seen from the top of the window. */
static RlEvidence fit_evidence(const RlLayout *layout)
{
    if (!layout->scene->leading)
        return (RlEvidence){0};
    RlEvidence evidence = rl_evidence_find(layout->scene);
    double room = layout->height - layout->top -
                  (double)evidence.count * (RL_TRACK_HEADER_HEIGHT + RL_TRACK_MARGIN);
    for (RlLaneBox lane = {0};
         rl_layout_next_lane(layout, &lane) && rl_lane_is_finding_counter(&lane);)
        room -= lane.height;
    rl_evidence_fit(&evidence, layout, (guint32)MAX(room / RL_ROW_HEIGHT, 0));
    return evidence;
}

/* Keeps the rows of the tracks above `held`, and its own down to the height `y`. */
static void choose_rows(const RlLayout *layout, const RlLaneBox *held, double y, RlRankSpan *rows)
{
    const RlScene *scene = layout->scene;
    const RlEvidence evidence = fit_evidence(layout);
    g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(Share));
    double room = layout->height - layout->top;
    for (RlLaneBox lane = {0}; rl_layout_next_lane(layout, &lane);) {
        /* The counters at the end get what is left. */
        if (lane.track == RL_NONE) {
            room -= lane.idle > 0 || rl_lane_is_finding_counter(&lane) ? lane.height : 0;
            continue;
        }
        const double row = lane.next == held->next
                               ? (y - rl_layout_y(layout, lane.top) - lane.header) / RL_ROW_HEIGHT
                               : -1;
        /* With another height, a pinned track might begin or cease to scroll. */
        const gboolean fixed = lane.next < held->next ||
                               (lane.next == held->next && layout->scroll > 0 &&
                                !scene->heights.stale && scene->view.tracks[lane.track].pinned);
        Share share = fixed ? (Share){lane.track, lane.first_rank, .rows = lane.ranks, .held = TRUE}
                            : least_share(scene, &lane, row >= 0, &evidence);
        if (row >= 0)
            share.rows = MAX(share.rows, (guint32)MIN(row + 1, lane.ranks));
        room -= lane.height - (double)lane.ranks * RL_ROW_HEIGHT;
        g_array_append_val(shares, share);
    }
    share_out(layout, shares, (gint64)floor(room / RL_ROW_HEIGHT));
    for (guint i = 0; i < shares->len; i++)
        rows[SHARE(shares, i)->track] =
            (RlRankSpan){SHARE(shares, i)->first, SHARE(shares, i)->rows};
}

void rl_heights_settle(RlScene *scene, int width, int height, double pointer_y)
{
    RlHeights *heights = &scene->heights;
    if (!heights->quiet)
        heights->quiet = rl_quiet_lanes(scene);
    const RlLayout old = rl_layout_for_window(scene, width, height);
    RlLaneBox held = {0}, first = {0};
    const gboolean holds = heights->rows && rl_layout_lane_at(&old, pointer_y, &held);
    const gboolean scrolled =
        heights->rows && old.scroll > 0 && rl_layout_lane_at(&old, old.top + old.pinned, &first);
    RlRankSpan *rows = g_new0(RlRankSpan, scene->data->capture->tracks->len);
    choose_rows(&old, holds ? &held : &(RlLaneBox){0}, pointer_y, rows);
    g_free(heights->rows);
    /* A shorter content must not pull the scroll position back from under the pointer. */
    *heights = (RlHeights){.rows = rows,
                           .least = holds && scrolled ? old.scroll + height - old.top : 0,
                           .held = holds,
                           .quiet = heights->quiet};
    if (holds)
        scene->view.scroll = old.scroll;
    else if (scrolled)
        scene->view.scroll =
            rl_layout_scroll_like(&old, rl_layout_for_window(scene, width, height));
}
