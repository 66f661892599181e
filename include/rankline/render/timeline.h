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
    /* In place of the ranks: only the tracks and the lane that hold the scene's evidence, in a
     * dozen rows. */
    RL_LANES_EVIDENCE = 16,
} RlLaneChoice;

/* The lanes of a picture. */
typedef struct {
    guint n_counters;
    gboolean evidence; /* they were chosen as RL_LANES_EVIDENCE */
    gboolean trimmed;  /* some ranks are left out, though they have calls in view */
    gboolean folded;   /* some track's outer ranks are left out */
    guint32 *firsts;   /* for each track, how many of its rows those are */
    guint32 rows[];    /* the most for each track, counter and series, in turn; 0 leaves it out */
} RlLanes;

/* The caller frees them with g_free(). */
RlLanes *rl_lanes_choose(const RlScene *scene, const RlRange *range, int width,
                         RlLaneChoice choice);

/* Takes up to `fewer` rows from lanes of evidence, those that tell least. */
void rl_lanes_shorten(RlLanes *lanes, const RlScene *scene, int width, guint32 fewer);

typedef struct {
    const RlScene *scene; /* borrowed */
    const RlLanes *lanes; /* borrowed; NULL for all */
    int width, height;
    int top; /* of the content */
    int note_lines;
    double scroll;
    double pinned;    /* so much of the content does not scroll */
    gboolean trimmed; /* a picture leaves out ranks and tracks with nothing in view */
    RlPixelColumns columns;
    guint32 hovered; /* the track whose title the pointer is on, or RL_NONE */
} RlLayout;

RlLayout rl_layout_for_window(const RlScene *scene, int width, int height);

/* For a picture: its height fits the content, up to a limit. It borrows `lanes`; NULL is all. */
RlLayout rl_layout_for_lanes(const RlScene *scene, int width, const RlLanes *lanes);

double rl_layout_content_height(const RlLayout *layout);

/* Of a call's row or its collapsed track, within the content. Minus infinity if it has no row, or
 * if that has scrolled under a title. */
double rl_layout_row_top(const RlLayout *layout, RlCallRef call);

/* The scroll position that shows a rank of a track: the present one, if that does. */
double rl_layout_scroll_to(const RlLayout *layout, guint32 track, guint32 rank);

/* The scroll position at which a track begins at the top of a window; infinity if it is pinned. */
double rl_layout_scroll_limit(const RlScene *scene, guint32 track);

/* Fits the tracks' heights to the view, for a window of this size. All that is at or above
 * `pointer_y` stays where it is; if that is negative, the topmost track in view does. */
void rl_heights_settle(RlScene *scene, int width, int height, double pointer_y);

/* The track at a height, or the last if that is below them all; and where it begins and ends. */
guint32 rl_layout_track_at(const RlLayout *layout, double y, double *top, double *bottom);

/* The height at which a track's title is drawn, kept within the content. */
double rl_layout_track_y(const RlLayout *layout, guint32 track);

static inline double rl_layout_position(const RlLayout *layout, double x)
{
    return rl_columns_position(&layout->columns, x - RL_GUTTER_WIDTH);
}

typedef enum {
    RL_HIT_NOTHING,
    RL_HIT_RULER,
    RL_HIT_GUTTER,
    RL_HIT_TRACK,
    RL_HIT_IDLE_TRACKS, /* the row that they share */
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

typedef enum {
    RL_TITLE_NAME,
    RL_TITLE_RANKS, /* the remark on ranks that have no row, which is a button */
    RL_TITLE_MENU,
} RlTitlePart;

/* What lies at `x` in a track's title. The painter only measures text. */
RlTitlePart rl_layout_title_part(const RlLayout *layout, RlPainter *painter, guint32 track,
                                 double x);

/* The note (borrowed) whose callout is at a point, or NULL. The painter only measures text. */
const RlNote *rl_layout_note_at(const RlLayout *layout, RlPainter *painter, double x, double y);

/* The index of the frame whose label is at a point, or RL_NONE. */
guint32 rl_layout_frame_at(const RlLayout *layout, double x, double y);

/* Whether a long time between calls is shown at a point. If so, `range` gets it. */
gboolean rl_layout_between_calls_at(const RlLayout *layout, double x, double y, RlRange *range);

void rl_paint_timeline(RlPainter *painter, const RlLayout *layout);

/* How long a range lasts. That is a time even in a sampled profile, whose calls have none. */
RlShortText rl_range_length_text(const RlFacts *facts, const RlRange *range);

/* What a reader must know of where boxes lie (static); NULL if the axis explains it all. */
const char *rl_explain_positions(const RlScene *scene);
