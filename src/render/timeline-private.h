/* The timeline's lanes, as its layout and its painters share them. */
#pragma once

#include <rankline/render/timeline.h>
#include <rankline/view/arrangement.h>

#include "painter-private.h"

#define RL_RULER_HEIGHT 42
/* Frames, waits and the selected range are labelled in the ruler's second line. */
#define RL_STRIP_TOP 20
#define RL_TRACK_HEADER_HEIGHT 24
#define RL_TRACK_MARGIN 4 /* below its rows */
#define RL_TITLE_LEFT 8
#define RL_COUNTER_HEIGHT 44
#define RL_TALL_COUNTER_HEIGHT 120 /* the lane that a finding points at */
#define RL_NOTE_HEIGHT 24
#define RL_MAX_NOTE_LINES 12
#define RL_PICTURE_ROWS 64

/* The content is a stack of lanes: the finding's counter, tracks, the row of the idle tracks and
 * those tracks, users' counters, and the trace's own. */
typedef struct {
    guint next; /* where rl_layout_next_lane() goes on */
    double top, height;
    guint32 track;             /* RL_NONE for any other lane */
    guint number;              /* among the tracks, counters and series, in turn */
    guint idle;                /* how many tracks share this row */
    int header;                /* its height */
    guint32 first_rank, ranks; /* those that have a row */
    const RlCounter *counter;
    const RlSeries *series;
} RlLaneBox;

/* Steps from a zeroed lane to each in turn. */
gboolean rl_layout_next_lane(const RlLayout *layout, RlLaneBox *lane);

/* The same for tracks' lanes only. */
static inline gboolean rl_layout_next_track(const RlLayout *layout, RlLaneBox *lane)
{
    while (rl_layout_next_lane(layout, lane))
        if (lane->track != RL_NONE)
            return TRUE;
    return FALSE;
}

/* Whether it is the lane of the counter that the finding points at. */
static inline gboolean rl_lane_is_finding_counter(const RlLaneBox *lane)
{
    return lane->next == 1;
}

static inline double rl_layout_x(const RlLayout *layout, double position)
{
    return RL_GUTTER_WIDTH + rl_columns_x(&layout->columns, position);
}

static inline double rl_layout_y(const RlLayout *layout, double content_y)
{
    return layout->top + content_y - (content_y < layout->pinned ? 0 : layout->scroll);
}

static inline double rl_layout_call_y(const RlLayout *layout, RlCallRef call)
{
    return CLAMP(rl_layout_y(layout, rl_layout_row_top(layout, call)), -100, layout->height + 100);
}

static inline gboolean rl_layout_has_track(const RlLayout *layout, guint32 track)
{
    return !layout->lanes || layout->lanes->rows[track] > 0;
}

/* Evidence is shown even in a track that the user has collapsed. */
static inline gboolean rl_layout_collapses(const RlLayout *layout, guint32 track)
{
    return layout->scene->view.collapsed[track] && !(layout->lanes && layout->lanes->evidence);
}

/* Where a rank's row would begin, below the top of its lane. */
static inline double rl_lane_row_offset(const RlLaneBox *lane, guint32 rank)
{
    return lane->header + ((double)rank - lane->first_rank) * RL_ROW_HEIGHT;
}

/* How many of the first `ranks` have no row. */
static inline guint32 rl_lane_left_out(const RlLaneBox *lane, guint32 ranks)
{
    return ranks - (MIN(ranks, lane->first_rank + lane->ranks) - MIN(ranks, lane->first_rank));
}

/* Steps a lane on to that of a track. FALSE if the track is not shown. */
gboolean rl_layout_find_track(const RlLayout *layout, guint32 track, RlLaneBox *lane);

/* The lane that is seen at a height. */
gboolean rl_layout_lane_at(const RlLayout *layout, double y, RlLaneBox *lane);

/* The height above which a lane is cut off. */
static inline double rl_lane_ceiling(const RlLayout *layout, const RlLaneBox *lane)
{
    return layout->top + (lane->top < layout->pinned ? 0 : layout->pinned);
}

/* A title stays in view for as long as any of its rows does. */
double rl_layout_title_y(const RlLayout *layout, const RlLaneBox *lane);

/* The scroll position at which `other` has the same lane at its top as `layout` has. */
double rl_layout_scroll_like(const RlLayout *layout, RlLayout other);

static inline RlRecords rl_records_in_view(const RlScene *scene, guint32 track)
{
    return (RlRecords){rl_axis_record(&scene->axis, track, scene->from, 0),
                       rl_axis_record(&scene->axis, track, scene->to, 0)};
}

guint32 rl_ranks_in_view(const RlScene *scene, guint32 track);

/* The least span that holds both; an empty one holds nothing. */
static inline RlRankSpan rl_span_with(RlRankSpan span, guint32 rank)
{
    const guint32 first = span.count > 0 ? MIN(span.first, rank) : rank;
    return (RlRankSpan){first, MAX(span.first + span.count, rank + 1) - first};
}

/* How many of a track's first `ranks` have a box wide enough to read. The first `known` are taken
 * to have one. */
guint32 rl_readable_ranks(const RlLayout *layout, guint32 track, guint32 known, guint32 ranks);

/* The span of a track's first `ranks` that holds its evidence, its notes and its matches. */
RlRankSpan rl_marked_ranks(const RlScene *scene, guint32 track, guint32 ranks);

/* The deepest rank at which one call fills the view, or else 0. The ranks above it add little. */
guint32 rl_first_telling_rank(const RlScene *scene, guint32 track);

/* How many outer ranks are wrappers: each is one call that fills the view and lasts as long as its
 * thread, like main. The deepest rank in view is never one. */
guint32 rl_wrapper_ranks(const RlScene *scene, guint32 track);

/* How many of those get no row, however much room there is. */
guint32 rl_folded_ranks(const RlScene *scene, guint32 track);

/* Points a lane at the counter or series of that name. FALSE if there is none. */
gboolean rl_lane_find_counter(const RlScene *scene, const char *name, RlLaneBox *lane);

/* The lowest and highest value of a lane's counter or series. */
RlExtent rl_lane_extent(const RlScene *scene, const RlLaneBox *lane, RlMark from, RlMark to);

/* The set of counters and series that say nothing in the whole capture. The caller unrefs it. */
GHashTable *rl_quiet_lanes(const RlScene *scene);

typedef struct {
    guint32 track;
    RlRankSpan own;  /* from the first rank with evidence to the last */
    RlRankSpan rows; /* those, and the nearest that are worth reading */
} RlEvidenceTrack;

typedef struct {
    guint count;
    RlEvidenceTrack tracks[RL_MAX_EVIDENCE];
} RlEvidence;

/* The tracks with evidence in view, or else the one most worth seeing. */
RlEvidence rl_evidence_find(const RlScene *scene);

/* Chooses their `rows`: `most` in all, unless their own are more. */
void rl_evidence_fit(RlEvidence *evidence, const RlLayout *layout, guint32 most);

/* The columns' starts in the track that was asked about last: its counters need the same ones. */
typedef struct {
    const RlPixelColumns *columns;
    const RlAxis *axis;
    guint32 track;
    guint32 *records;
} RlColumnRecords;

/* Borrowed until the next call. */
const guint32 *rl_column_records(RlColumnRecords *starts, guint32 track);

/* A counter's value at a position. NAN before its first sample. */
double rl_lane_value(const RlLayout *layout, const RlLaneBox *lane, double position);

/* Whether a note's callout belongs in the view, and the positions that it points at. */
gboolean rl_note_in_view(const RlScene *scene, const RlNote *note, double *from, double *to);

void rl_paint_counter_lane(RlPainter *painter, const RlLayout *layout, const RlLaneBox *lane,
                           RlColumnRecords *starts);
void rl_paint_track_title(RlPainter *painter, const RlLayout *layout, const RlLaneBox *lane);

/* A rule, a bold name that begins at `left`, and a faint remark (which may be NULL). */
void rl_paint_lane_title(RlPainter *painter, const RlLayout *layout, double y, double left,
                         const char *name, const char *remark);
void rl_paint_ruler(RlPainter *painter, const RlLayout *layout);
void rl_paint_notes(RlPainter *painter, const RlLayout *layout);

/* Whether a note's callout lies on the ruler's second line between two values of x. */
gboolean rl_notes_cover(RlPainter *painter, const RlLayout *layout, double left, double right);

/* Red means a fault: it is for the frames of the scene's fault and, in a picture with no finding,
 * for a late frame that the picture is of. */
gboolean rl_frame_is_red(const RlScene *scene, guint32 index, gboolean in_picture);

/* The triangle before a title or a row that can be opened. */
void rl_paint_expander(RlPainter *painter, double x, double y, gboolean open);

/* Frames, waits, gaps, the selection and notes: all that lies over the rows. */
void rl_paint_overlays(RlPainter *painter, const RlLayout *layout);
