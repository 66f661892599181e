/* The timeline's lanes, as its layout and its painters share them. */
#pragma once

#include <rankline/render/timeline.h>

#include "painter-private.h"

#define RL_RULER_HEIGHT 42
/* Frames, waits and the selected range are labelled in the ruler's second line. */
#define RL_STRIP_TOP 20
#define RL_TRACK_HEADER_HEIGHT 22
#define RL_TRACK_MENU_WIDTH 26
#define RL_TRACK_RANKS_WIDTH 170
#define RL_COUNTER_HEIGHT 40
#define RL_NOTE_HEIGHT 24
#define RL_MAX_NOTE_LINES 12
#define RL_PICTURE_ROWS 64

/* The content is a stack of lanes: tracks, then users' counters, then the trace's own. */
typedef struct {
    guint next; /* where rl_layout_next_lane() goes on */
    double top, height;
    guint32 track;             /* RL_NONE for a counter */
    int header;                /* its height */
    guint32 first_rank, ranks; /* those that have a row */
    const RlCounter *counter;
    const RlSeries *series;
} RlLaneBox;

/* Steps from a zeroed lane to each in turn. */
gboolean rl_layout_next_lane(const RlLayout *layout, RlLaneBox *lane);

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

/* Of a track's first `ranks`: how many have a box wide enough to read, given that `known` do; and
 * how many reach down to all that the user points at with the selection, a note or a search. */
guint32 rl_readable_ranks(const RlLayout *layout, guint32 track, guint32 known, guint32 ranks);
guint32 rl_marked_ranks(const RlScene *scene, guint32 track, guint32 ranks);

/* Whether the title has a button for more ranks, or fewer. */
gboolean rl_lane_offers_ranks(const RlLayout *layout, const RlLaneBox *lane);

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
void rl_paint_ruler(RlPainter *painter, const RlLayout *layout);
void rl_paint_notes(RlPainter *painter, const RlLayout *layout);

/* The triangle before a title or a row that can be opened. */
void rl_paint_expander(RlPainter *painter, double x, double y, gboolean open);

/* Frames, waits, gaps, the selection and notes: all that lies over the rows. */
void rl_paint_overlays(RlPainter *painter, const RlLayout *layout);

/* A thread's outermost calls are often only its way in: each lasts for nearly as long as the thread
 * does between two positions. Of such a trunk, the last call is enough, and this is its rank. */
guint32 rl_first_telling_rank(const RlScene *scene, guint32 track, double left, double right);
