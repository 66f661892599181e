#pragma once

#include <rankline/render/timeline.h>

#include "painter-private.h"

#define RL_RULER_HEIGHT 40
#define RL_TRACK_HEADER_HEIGHT 22
#define RL_COUNTER_HEIGHT 40
#define RL_NOTE_HEIGHT 24
#define RL_PICTURE_ROWS 64

/* The content is a stack of lanes: tracks, then users' counters, then the trace's own. */
typedef struct {
    guint next; /* where rl_layout_next_lane() goes on */
    double top, height;
    guint32 track; /* RL_NONE for a counter */
    int header;    /* its height */
    guint32 ranks;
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
    return layout->top + content_y - layout->scroll;
}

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
RlShortText rl_value_text(double value);

/* Whether a note's callout belongs in the view, and the positions that it points at. */
gboolean rl_note_in_view(const RlScene *scene, const RlNote *note, double *from, double *to);

void rl_paint_counter_lane(RlPainter *painter, const RlLayout *layout, const RlLaneBox *lane,
                           RlColumnRecords *starts);
void rl_paint_ruler(RlPainter *painter, const RlLayout *layout);

/* Frames, waits, gaps, the selection and notes: all that lies over the rows. */
void rl_paint_overlays(RlPainter *painter, const RlLayout *layout);
