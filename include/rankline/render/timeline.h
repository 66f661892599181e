/* Laying out, painting and hit testing the timeline. The cost follows pixels, not calls. */
#pragma once

#include <rankline/render/painter.h>
#include <rankline/view/scene.h>

#define RL_GUTTER_WIDTH 80

/* Pixel columns, aligned to multiples of their width so that panning does not shimmer. */
typedef struct {
    int count;
    double first; /* the number of the first, counted from position 0 */
    double width; /* in positions */
} RlPixelColumns;

RlPixelColumns rl_columns_for(double from, double to, int count);

static inline double rl_columns_position(const RlPixelColumns *columns, double column)
{
    return (columns->first + column) * columns->width;
}

/* Clamped, since cairo's coordinates wrap past eight million. */
double rl_columns_x(const RlPixelColumns *columns, double position);

/* The first record of each column, and of the one after the last: `count` + 1 of them. */
void rl_columns_first_records(const RlPixelColumns *columns, const RlAxis *axis, guint32 track,
                              guint32 *starts);

/* Fills `boxes`, which has room for one per column, and returns how many there are. */
int rl_timeline_boxes(const RlScene *scene, const RlPixelColumns *columns, const guint32 *starts,
                      guint32 track, guint32 rank, RlBox *boxes);

typedef enum {
    RL_LANES_ALL_RANKS = 1,      /* but one row for a track that is idle while another works */
    RL_LANES_READABLE_RANKS = 2, /* the same, less the ranks of hairlines if there are many */
    RL_LANES_ALL_COUNTERS = 4,
    RL_LANES_NOTABLE_COUNTERS = 8, /* neither flat in the range, nor only flickering */
} RlLaneChoice;

/* The lanes of a picture. */
typedef struct {
    guint n_counters;
    gboolean trimmed; /* some ranks are left out, though they have calls in view */
    guint32 rows[];   /* the most for each track, counter and series, in turn; 0 leaves it out */
} RlLanes;

/* The caller frees them with g_free(). */
RlLanes *rl_lanes_choose(const RlScene *scene, const RlRange *range, int width,
                         RlLaneChoice choice);

typedef struct {
    const RlScene *scene; /* borrowed */
    const RlLanes *lanes; /* borrowed; NULL for all */
    int width, height;
    int top; /* of the part that scrolls */
    int note_lines;
    double scroll;
    gboolean trimmed; /* a picture leaves out ranks and tracks with nothing in view */
    RlPixelColumns columns;
} RlLayout;

RlLayout rl_layout_for_window(const RlScene *scene, int width, int height);

/* Its height fits the content, up to a limit. */
RlLayout rl_layout_for_picture(const RlScene *scene, int width);

/* The same with only the chosen lanes, which it borrows. */
RlLayout rl_layout_for_lanes(const RlScene *scene, int width, const RlLanes *lanes);

double rl_layout_content_height(const RlLayout *layout);

/* Of a call's row, within the content. */
double rl_layout_row_top(const RlLayout *layout, RlCallRef call);

static inline double rl_layout_position(const RlLayout *layout, double x)
{
    return rl_columns_position(&layout->columns, x - RL_GUTTER_WIDTH);
}

typedef enum {
    RL_HIT_NOTHING,
    RL_HIT_RULER,
    RL_HIT_GUTTER,
    RL_HIT_TRACK,
    RL_HIT_CALL,
    RL_HIT_VALUE, /* an instant, or a counter */
} RlHitKind;

typedef struct {
    RlHitKind kind;
    RlCallRef call;   /* for a track, only its number */
    guint32 nearby;   /* calls in the same column, this one included */
    const char *name; /* borrowed: the instant's or the counter's */
    RlShortText value;
} RlHit;

RlHit rl_layout_hit(const RlLayout *layout, double x, double y);

void rl_paint_timeline(RlPainter *painter, const RlLayout *layout);
