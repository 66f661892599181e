/* Colours, text and rows of boxes: what the timeline, the flame graph and the legend are made of.
 */
#pragma once

#include <cairo.h>
#include <rankline/view/dataset.h>

#define RL_ROW_HEIGHT 22
#define RL_BOX_HEIGHT (RL_ROW_HEIGHT - 2)

/* 0xRRGGBB. */
typedef guint32 RlColour;

typedef struct {
    RlColour paper, panel, rule, faint, ink, ink_on_box;
    RlColour selection, match, warning, note, busy, waiting, good;
    RlColour wait_box, preempted_box, crowd;
} RlTheme;

/* It caches glyphs and colours for one capture, and belongs to the thread that made it. */
typedef struct RlPainter RlPainter;

/* Holds a reference to `capture`. The caller frees the result. */
RlPainter *rl_painter_new(RlCapture *capture);
void rl_painter_free(RlPainter *painter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlPainter, rl_painter_free)

/* Starts a drawing on `cr`, which is borrowed until the next. */
void rl_painter_begin(RlPainter *painter, cairo_t *cr, gboolean dark);

/* Makes this drawing show as waits what the dataset's frames do, which includes the user's own. It
 * borrows them until the next drawing. */
void rl_painter_use_waits(RlPainter *painter, const RlDataset *dataset);

typedef enum {
    RL_BOX_MEASURED,
    RL_BOX_ZERO_LENGTH, /* the axis invented its width */
    RL_BOX_DENSE,       /* a column that holds several calls */
} RlBoxKind;

typedef enum {
    RL_BOX_UNFINISHED = 1,
    RL_BOX_ESTIMATED = 2,
    RL_BOX_MATCH = 4,
    RL_BOX_DIMMED = 8,
    RL_BOX_ODD = 16,     /* shaded, to stand apart from a like neighbour */
    RL_BOX_RUNS_ON = 32, /* past the right edge */
    RL_BOX_WAITS = 64,
    RL_BOX_PREEMPTED = 128,
} RlBoxFlags;

typedef struct {
    int left, right; /* columns, half-open */
    guint32 function;
    guint8 kind, flags;
    guint32 index; /* in its row, of its first call; or among a flame graph's boxes */
} RlBox;

/* Paints the legend for what has been drawn since rl_painter_begin(), in at most `max_lines` lines
 * of RL_ROW_HEIGHT. Returns the height used. */
int rl_paint_legend(RlPainter *painter, int x, int y, int width, int max_lines);

/* The same in one line, on a bar of its own. */
void rl_paint_legend_bar(RlPainter *painter, int y, int width, int height);
