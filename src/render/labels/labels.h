/* The labels of rows of boxes. All of a drawing's are placed before any is painted, so that each
 * knows what room the others leave. */
#pragma once

#include <rankline/render/flame.h>

#include "../painter-private.h"

#define RL_LABEL_PADDING 5
#define RL_LABEL_SEPARATOR " · "

typedef enum {
    RL_LABEL_INSIDE, /* within its box */
    RL_LABEL_BESIDE, /* faint, in the free space after its box or run */
    RL_LABEL_RUN,    /* within a run of repeats, whose boxes are joined beneath it */
    RL_LABEL_REMARK, /* no name of a call, but words about the time around it */
} RlLabelKind;

/* Half-open, in a row's columns. */
typedef struct {
    int left, right;
} RlPixelSpan;

typedef struct {
    RlLabelKind kind;
    RlPixelSpan span, owner;
    int y;
    RlSiblings calls; /* in a flame graph, the index is that of an RlFlameBox */
    RlColour colour;
    gboolean whole, timed; /* no name is cut short; it gives a duration */
    gboolean bold;
    RlColour ground; /* of a run: the colour in which its boxes are joined */
    gsize text;      /* where it begins in the labels' text */
} RlLabel;

typedef struct {
    const RlBox *boxes; /* borrowed */
    int count, y;
    guint32 track, rank;
} RlLabelRow;

struct RlLabels {
    int x, width;      /* of every row */
    GArray *rows;      /* RlLabelRow, from the top */
    GArray *placed;    /* RlLabel */
    GArray *beside;    /* guint: those of them that lie on no box */
    GString *text;     /* theirs, each ending in NUL */
    GHashTable *names; /* RlLabelName, by function */

    /* One of these is borrowed for the drawing. */
    const RlLayout *layout;
    const RlFlame *flame;
};

RlLabels *rl_labels_new(void);
void rl_labels_free(RlLabels *labels);

/* Forgets the last drawing's. The caller then adds its rows. */
void rl_labels_begin(RlLabels *labels, int x, int width, const RlLayout *layout,
                     const RlFlame *flame);

/* Whether a box is one call, to be timed and counted. It is not in a flame graph, nor in a
 * sampled profile, where chance decides how long a run of samples is. */
gboolean rl_labels_are_of_calls(const RlPainter *painter);

/* Places the labels of runs and of single boxes. */
void rl_labels_place(RlPainter *painter);

void rl_paint_labels(RlPainter *painter);

static inline RlLabel *rl_label_at(const RlLabels *labels, guint index)
{
    return &g_array_index(labels->placed, RlLabel, index);
}

static inline const RlLabelRow *rl_label_row(const RlLabels *labels, guint index)
{
    return &g_array_index(labels->rows, RlLabelRow, index);
}

static inline const char *rl_label_text(const RlLabels *labels, const RlLabel *label)
{
    return labels->text->str + label->text;
}

static inline gboolean rl_label_holds(const RlLabel *label, RlCallRef call)
{
    const RlCallRef first = label->calls.first;
    return first.track == call.track && first.rank == call.rank &&
           call.index - first.index < label->calls.count;
}

static inline gboolean rl_spans_meet(RlPixelSpan a, RlPixelSpan b)
{
    return a.left < b.right && b.left < a.right;
}

/* The rest is shared among the files of this folder. */

RlColour rl_ink_on(const RlTheme *theme, const RlBox *box);

/* Whether a span of a row has no label, and no edge of a box. `ground` gets the box that it lies
 * in, or NULL. */
gboolean rl_row_is_free(const RlLabels *labels, const RlLabelRow *row, RlPixelSpan span,
                        const RlBox **ground);

/* Where a label may lie after `box`: clear of all calls above, or with `under_callers` of all but
 * its own callers. It is empty if the label would be misread there. */
RlPixelSpan rl_room_beside(const RlLabels *labels, const RlLabelRow *row, const RlBox *box,
                           gboolean under_callers);

typedef struct {
    char *text;
    int width;
} RlNameForm;

/* The ways to write a function's name. */
typedef struct {
    int least; /* the width of its shortest form or stub */
    guint count;
    RlNameForm forms[]; /* longest first */
} RlLabelName;

/* Borrowed from the painter. */
const RlLabelName *rl_label_name(RlPainter *painter, guint32 function);
void rl_label_name_free(gpointer name);

static inline const RlNameForm *rl_shortest_form(const RlLabelName *name)
{
    return &name->forms[name->count - 1];
}

/* A label's text while it is tried for size. */
typedef struct {
    const char *name;
    gsize length; /* of the part that is shown */
    const char *duration;
    int width;
} RlWording;

/* What a duration adds to a label's width. It may be NULL or empty. */
int rl_duration_width(RlPainter *painter, const char *duration);

/* The fullest wording that fits, with `duration` (or NULL) if any has room for it. Its width is 0
 * if not even a stub fits. */
RlWording rl_word_label(RlPainter *painter, const RlLabelName *name, const char *duration,
                        int room);

void rl_labels_add(RlLabels *labels, RlLabel label, const RlWording *wording);

/* The columns that the calls take, which may lie outside the view. */
RlPixelSpan rl_calls_span(const RlLayout *layout, RlSiblings calls);

/* Labels the row's runs, from left to right. */
void rl_place_runs(RlPainter *painter, const RlLabelRow *row);

/* Paints the long times between a track's calls on its first row, and labels them. */
void rl_place_between_calls(RlPainter *painter, const RlLabelRow *row);

/* Paints the arrow to the end of the scene's wait, and labels it. */
void rl_place_wake_up(RlPainter *painter);
