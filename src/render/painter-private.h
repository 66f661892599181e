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

/* Where a line of text was set. */
typedef struct {
    int left, right, y;
} RlWritten;

typedef struct RlLabels RlLabels;

struct RlPainter {
    RlCapture *capture;
    const RlNames *names; /* of the functions that it paints */
    cairo_t *cr;
    const RlTheme *theme;
    gboolean vector;

    PangoLayout *layout;
    PangoFont *font;
    cairo_scaled_font_t *scaled_font;
    RlGlyph glyphs[RL_CACHED_CHARACTERS];
    GArray *queued; /* cairo_glyph_t, all of one colour */
    RlColour queued_colour;
    GArray *written; /* RlWritten: what tags must keep clear of */
    RlLabels *labels;

    RlTint *tints; /* for each function */
    RlNames modules;
    RlColour module_colours[RL_MAX_LEGEND_MODULES];
    gboolean has_modules;
    RlSeen seen;

    GArray *boxes; /* RlBox: room for the rows in view */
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

void rl_find_modules(RlPainter *painter);
const RlTint *rl_look_up_tint(RlPainter *painter, guint32 function);

static inline const RlTint *rl_function_tint(RlPainter *painter, guint32 function)
{
    const RlTint *tint = &painter->tints[function];
    return G_LIKELY(tint->colour) ? tint : rl_look_up_tint(painter, function);
}

#define RL_TEXT_BASELINE 15 /* below the top of a row */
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
                       gboolean heading, const char *text);

/* Paints one row of boxes over `width` columns from `x`. Their names are for labels/labels.h. */
void rl_paint_boxes(RlPainter *painter, int x, int y, int width, const RlBox *boxes, int count);

/* Room for the boxes of the rows that a height can show. Borrowed until the next call. */
RlBox *rl_room_for_boxes(RlPainter *painter, int width, int height);

/* One box in a colour of its own, for the legend. */
void rl_paint_swatch(RlPainter *painter, int x, int y, const RlBox *box, RlColour colour);

/* A vertical zigzag, for something left out. */
void rl_paint_zigzag(RlPainter *painter, RlColour colour, double x, double top, double bottom);
