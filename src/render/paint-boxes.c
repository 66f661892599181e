/* Paints rows of boxes.
 *
 * A box is a few rectangles, each spanning some of a row's five horizontal bands. They are set
 * into one scanline per band and copied down, which is many times faster than filling each.
 * Vector output has real rectangles for the first few thousand boxes and images after that,
 * which bounds its size. */
#include "painter-private.h"

enum {
    TOP_EDGE,
    SHOULDER,
    BODY,
    FOOT,
    BOTTOM_EDGE,
    N_BANDS
};
static const int band_tops[N_BANDS + 1] = {
    0, 1, 4, RL_BOX_HEIGHT - 2, RL_BOX_HEIGHT - 1, RL_BOX_HEIGHT};

#define NARROW 4
#define NARROWEST_UNDERLINED 16
/* How far a colour fades towards the paper, in percent. */
#define DIMMED_FADE 58
#define UNMEASURED_FADE 45
#define ODD_FADE 22
#define CORNER_FADE 55
/* A column of many calls has the hue of any one of them, so it keeps only a hint of that. */
#define CROWD_BLEND 75
/* The boxes under a run's label still show through its ground. */
#define JOIN_OPACITY 0.7

typedef struct {
    RlPainter *painter;
    int x, y;
    guint32 *scanlines[N_BANDS]; /* NULL: draw real rectangles */
} Row;

static inline __attribute__((always_inline)) void put(const Row *row, RlColour colour, int left,
                                                      int right, int first_band, int end_band)
{
    if (G_UNLIKELY(!row->scanlines[0])) {
        rl_fill(row->painter, colour, row->x + left, row->y + band_tops[first_band], right - left,
                band_tops[end_band] - band_tops[first_band]);
        row->painter->rectangles_left--;
        return;
    }
    for (int x = left; x < right; x++)
#pragma GCC unroll 5
        for (int band = first_band; band < end_band; band++)
            row->scanlines[band][x] = colour;
}

static inline RlColour fill_of(const RlTheme *theme, const RlBox *box, RlColour colour)
{
    if (box->flags & RL_BOX_WAITS)
        return colour;
    if (box->flags & RL_BOX_DIMMED)
        return rl_mix(colour, theme->paper, DIMMED_FADE);
    if (box->kind == RL_BOX_DENSE && !(box->flags & (RL_BOX_MATCH | RL_BOX_PREEMPTED)))
        return rl_mix(colour, theme->crowd, CROWD_BLEND);
    return box->kind == RL_BOX_ZERO_LENGTH && box->right - box->left >= NARROW
               ? rl_mix(colour, theme->paper, UNMEASURED_FADE)
               : colour;
}

/* The same hue, twice as far from the paper. */
static RlColour stressed(const RlTheme *theme, RlColour colour)
{
    RlColour result = 0;
    for (guint shift = 0; shift < 24; shift += 8) {
        const int paper = (guint8)(theme->paper >> shift), own = (guint8)(colour >> shift);
        result |= (RlColour)CLAMP(paper + 2 * (own - paper), 0, 0xff) << shift;
    }
    return rl_mix(result, theme->ink, 20);
}

static inline void put_narrow(const Row *row, const RlBox *box, RlColour colour)
{
    const RlTheme *theme = row->painter->theme;
    if (box->flags & RL_BOX_MATCH)
        colour = stressed(theme, colour);
    if (box->flags & RL_BOX_ODD)
        colour = rl_mix(colour, theme->paper, ODD_FADE);
    put(row, colour, box->left, box->right, TOP_EDGE, N_BANDS);
}

/* Fades the top and bottom pixels of a column. A vector picture keeps its corners square, since
 * rounding them would take four more rectangles for each box. */
static inline void round_corners(const Row *row, int x)
{
    for (int band = TOP_EDGE; row->scanlines[0] && band < N_BANDS; band += BOTTOM_EDGE)
        row->scanlines[band][x] =
            rl_mix(row->scanlines[band][x], row->painter->theme->paper, CORNER_FADE);
}

/* An unfinished call breaks up towards its end; an estimated one loses its corner. */
static void put_end(const Row *row, const RlBox *box, int right)
{
    const RlColour paper = row->painter->theme->paper;
    if (box->flags & RL_BOX_UNFINISHED)
        for (int i = 0; i < 3 && right - 4 * i - 4 > box->left; i++)
            put(row, paper, right - 4 * i - 4 + i, right - 4 * i - 1, TOP_EDGE, N_BANDS);
    else if (box->flags & RL_BOX_ESTIMATED)
        put(row, paper, MAX(right - 5, box->left + 2), right, TOP_EDGE, BODY);
}

static inline void put_box(const Row *row, const RlBox *box, RlColour colour)
{
    const RlTheme *theme = row->painter->theme;
    colour = fill_of(theme, box, colour);
    if (box->right - box->left < NARROW) {
        put_narrow(row, box, colour);
        return;
    }
    const int right = box->right - !(box->flags & RL_BOX_RUNS_ON);
    put(row, colour, box->left, right, TOP_EDGE, N_BANDS);
    if (box->flags & RL_BOX_MATCH && right - box->left >= NARROWEST_UNDERLINED)
        put(row, stressed(theme, colour), box->left, right, FOOT, N_BANDS);
    if (box->left > 0)
        round_corners(row, box->left);
    if (!(box->flags & RL_BOX_RUNS_ON)) {
        round_corners(row, right - 1);
        put_end(row, box, right);
    }
}

static void begin_strip(Row *row, int width)
{
    RlPainter *painter = row->painter;
    /* A vector surface keeps the image that it is given, so it needs a new one for each row. */
    if (!painter->strip || painter->vector ||
        cairo_image_surface_get_width(painter->strip) != width) {
        g_clear_pointer(&painter->strip, cairo_surface_destroy);
        painter->strip = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, RL_BOX_HEIGHT);
    }
    cairo_surface_flush(painter->strip);
    guint32 *pixels = (void *)cairo_image_surface_get_data(painter->strip);
    for (int band = 0; pixels && band < N_BANDS; band++)
        row->scanlines[band] = pixels + (gsize)band_tops[band] * (gsize)width;
    put(row, painter->theme->paper, 0, width, TOP_EDGE, N_BANDS);
    for (guint i = 0; i < painter->grid->len; i++) {
        const int column = g_array_index(painter->grid, int, i) - row->x;
        put(row, rl_grid_colour(painter->theme), MAX(column, 0), MIN(column + 1, width), TOP_EDGE,
            N_BANDS);
    }
}

static void end_strip(const Row *row, int width)
{
    cairo_t *cr = row->painter->cr;
    for (int band = 0; band < N_BANDS; band++)
        for (int line = 1; line < band_tops[band + 1] - band_tops[band]; line++)
            memcpy(row->scanlines[band] + (gsize)line * (gsize)width, row->scanlines[band],
                   (gsize)width * sizeof(guint32));
    cairo_surface_mark_dirty(row->painter->strip);
    cairo_set_source_surface(cr, row->painter->strip, row->x, row->y);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_rectangle(cr, row->x, row->y, width, RL_BOX_HEIGHT);
    cairo_fill(cr);
}

RlBox *rl_room_for_boxes(RlPainter *painter, int width, int height)
{
    const guint wanted = (guint)width * (guint)(MAX(height, 0) / RL_ROW_HEIGHT + 2);
    g_array_set_size(painter->boxes, MAX(painter->boxes->len, wanted));
    return &g_array_index(painter->boxes, RlBox, 0);
}

void rl_paint_boxes(RlPainter *painter, int x, int y, int width, const RlBox *boxes, int count)
{
    Row row = {painter, x, y, {NULL}};
    guint kinds = 0, flags = 0;
    if (count == 0)
        return;
    if (!painter->vector || 2 * count > painter->rectangles_left)
        begin_strip(&row, width);
    for (const RlBox *box = boxes; box < boxes + count; box++) {
        put_box(&row, box, rl_call_colour(painter, box->function, box->flags));
        if (!(box->flags & (RL_BOX_WAITS | RL_BOX_PREEMPTED)))
            painter->seen.areas[painter->tints[box->function].module] +=
                (guint32)(box->right - box->left);
        kinds |= 1U << box->kind;
        flags |= box->flags;
    }
    painter->seen.kinds |= kinds;
    painter->seen.flags |= flags;
    if (row.scanlines[0])
        end_strip(&row, width);
}

RlColour rl_box_colour(RlPainter *painter, const RlBox *box)
{
    return fill_of(painter->theme, box, rl_call_colour(painter, box->function, box->flags));
}

void rl_join_boxes(RlPainter *painter, RlColour colour, int left, int right, int y)
{
    rl_tint(painter, colour, JOIN_OPACITY, left, y + band_tops[BODY], right - left,
            RL_BOX_HEIGHT - band_tops[BODY]);
}

void rl_paint_swatch(RlPainter *painter, int x, int y, const RlBox *box, RlColour colour)
{
    put_box(&(Row){painter, x, y, {NULL}}, box, colour);
}
