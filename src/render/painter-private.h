/* The painter's state, and the primitives that the rest of render/ draws with. */
#pragma once

#include <pango/pangocairo.h>
#include <rankline/render/painter.h>

#define RL_MAX_LEGEND_MODULES 1024U
#define RL_NO_MODULE RL_MAX_LEGEND_MODULES
/* Latin, Greek, Cyrillic and common signs need no shaping, so their glyphs are cached. */
#define RL_CACHED_CHARACTERS 0x2300U

typedef struct {
    guint32 index; /* 0: not looked up yet; RL_NONE: leave it to Pango */
    float advance;
} RlGlyph;

typedef struct {
    RlColour colour; /* 0 until it is needed */
    guint16 module;
} RlTint;

/* What the legend must explain. */
typedef struct {
    guint kinds, flags;
    gboolean gaps;
    guint32 areas[RL_MAX_LEGEND_MODULES + 1];
} RlSeen;

typedef struct RlLabels RlLabels;

struct RlPainter {
    RlCapture *capture;
    const RlNames *names; /* of the functions that it paints */
    cairo_t *cr;
    const RlTheme *theme;
    gboolean dark, vector;

    PangoLayout *layout;
    PangoFont *font;
    cairo_scaled_font_t *scaled_font;
    RlGlyph glyphs[RL_CACHED_CHARACTERS];
    GArray *queued; /* cairo_glyph_t, all of one colour */
    RlColour queued_colour;
    RlLabels *labels;

    RlTint *tints; /* for each function */
    RlNames modules;
    RlColour module_colours[RL_MAX_LEGEND_MODULES];
    gboolean has_modules;
    RlSeen seen;
    const RlRoles *roles; /* a dataset's, or else NULL until `own_roles` are needed */
    RlRoles own_roles;

    GArray *boxes; /* RlBox: room for the rows in view */
    GArray *grid;  /* int: the x of each upright line that passes behind the rows */
    cairo_surface_t *strip;
    int rectangles_left; /* before rows in a vector picture become images */
};

static inline RlColour rl_mix(RlColour from, RlColour to, guint percent)
{
    const guint32 share = percent * 256 / 100;
    const guint32 red_blue = (from & 0xff00ff) * (256 - share) + (to & 0xff00ff) * share;
    const guint32 green = (from & 0xff00) * (256 - share) + (to & 0xff00) * share;
    return (red_blue >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
}

static inline void rl_use_colour(RlPainter *painter, RlColour colour, double opacity)
{
    cairo_set_source_rgba(painter->cr, (colour >> 16 & 0xff) / 255.0, (colour >> 8 & 0xff) / 255.0,
                          (colour & 0xff) / 255.0, opacity);
}

/* Fills the shapes that have been added to cairo's path. */
static inline void rl_fill_path(RlPainter *painter, RlColour colour)
{
    rl_use_colour(painter, colour, 1);
    cairo_fill(painter->cr);
}

void rl_fill(RlPainter *painter, RlColour colour, double x, double y, double width, double height);
void rl_tint(RlPainter *painter, RlColour colour, double opacity, double x, double y, double width,
             double height);

/* Restricts painting to a rectangle, until rl_unclip(). */
void rl_clip(RlPainter *painter, double x, double y, double width, double height);
void rl_unclip(RlPainter *painter);

/* For functions that are not its capture's. It borrows `names` until it is freed. */
void rl_painter_use_names(RlPainter *painter, const RlNames *names);

/* A pale colour as the theme shows it on a box, where `ink_on_box` can be read. */
RlColour rl_themed_hue(const RlPainter *painter, RlColour hue);

void rl_find_modules(RlPainter *painter);
const RlTint *rl_look_up_tint(RlPainter *painter, guint32 function);

static inline const RlTint *rl_function_tint(RlPainter *painter, guint32 function)
{
    const RlTint *tint = &painter->tints[function];
    return G_LIKELY(tint->colour) ? tint : rl_look_up_tint(painter, function);
}

const RlRoles *rl_painter_roles(RlPainter *painter);

/* RL_BOX_WAITS, RL_BOX_PREEMPTED or 0, for a call of a function whose caller has `outer`. */
guint8 rl_wait_flags(const RlRoles *roles, guint8 outer, guint32 function);

/* Sets those flags in a row. `columns` carries them from each row to the next, and starts as 0. */
void rl_mark_waits(RlPainter *painter, guint8 *columns, RlBox *boxes, int count);

/* Also marks the calls of a track's row that do nothing but wait in what they call. */
void rl_mark_wait_wrappers(RlPainter *painter, const RlTrack *track, guint32 rank, RlBox *boxes,
                           int count);

/* A wait is looked for among so many callers that have no row in view. */
#define RL_UNSEEN_CALLERS 6U

/* What a function is called on a box (borrowed). The scheduler's events are not functions. */
const char *rl_shown_name(RlPainter *painter, guint32 function);

/* A function's colour, or a grey if the RlBoxFlags say that it waits. */
static inline RlColour rl_call_colour(RlPainter *painter, guint32 function, guint8 flags)
{
    return flags & RL_BOX_WAITS       ? painter->theme->wait_box
           : flags & RL_BOX_PREEMPTED ? painter->theme->preempted_box
                                      : rl_function_tint(painter, function)->colour;
}

static inline RlColour rl_grid_colour(const RlTheme *theme)
{
    return rl_mix(theme->paper, theme->rule, 45);
}

#define RL_TEXT_BASELINE 14 /* below the top of a row */
#define RL_WIDEST_TEXT 8192

void rl_text_init(RlPainter *painter);
double rl_text_width(RlPainter *painter, const char *text);

/* How many bytes of `text` fit in `room` before an ellipsis. */
gsize rl_text_cut(RlPainter *painter, const char *text, double room);

/* One line, centred in a row that begins at `y`, cut with an ellipsis to fit `room`. It is queued:
 * flush it before painting over it. Returns its width. */
double rl_queue_text(RlPainter *painter, RlColour colour, double x, double y, double room,
                     const char *text);
void rl_flush_text(RlPainter *painter);

/* Paints text as rl_queue_text() does, but at once. */
double rl_paint_text(RlPainter *painter, RlColour colour, double x, double y, double room,
                     const char *text);

/* Measuring and painting a line that may be bold. */
double rl_weighted_text_width(RlPainter *painter, const char *text, gboolean bold);
double rl_paint_weighted_text(RlPainter *painter, RlColour colour, double x, double y, double room,
                              const char *text, gboolean bold);

/* A name and each of its shorter forms, in that order. The caller unrefs the array. */
GPtrArray *rl_name_forms(const char *name);

/* Shortens a C++ name by steps until it fits, if it can. The caller frees it. */
char *rl_fit_name(RlPainter *painter, const char *name, double room, gboolean bold);

/* A wrapped paragraph. Returns its height. */
int rl_paint_paragraph(RlPainter *painter, RlColour colour, int x, int y, int width,
                       const char *text);

/* Paints one row of boxes over `width` columns from `x`. Their names are for labels/labels.h. */
void rl_paint_boxes(RlPainter *painter, int x, int y, int width, const RlBox *boxes, int count);

RlColour rl_box_colour(RlPainter *painter, const RlBox *box);

/* Joins the boxes under a label in one colour. Their tops still show where each begins. */
void rl_join_boxes(RlPainter *painter, RlColour colour, int left, int right, int y);

/* Adds a box's shape to cairo's path, for a fill or an outline. */
void rl_add_rounded_box(RlPainter *painter, double x, double y, double width, double height);

/* Room for the boxes of the rows that a height can show. Borrowed until the next call. */
RlBox *rl_room_for_boxes(RlPainter *painter, int width, int height);

/* One box in a colour of its own, for the legend. */
void rl_paint_swatch(RlPainter *painter, int x, int y, const RlBox *box, RlColour colour);

/* A vertical zigzag, for something left out. */
void rl_paint_zigzag(RlPainter *painter, RlColour colour, double x, double top, double bottom);
