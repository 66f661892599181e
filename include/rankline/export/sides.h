/* What a comparison comes to in a line, and both of its runs drawn one above the other on one
 * scale. The window and the picture share them. */
#pragma once

#include <rankline/analysis/compare.h>
#include <rankline/render/painter.h>
#include <rankline/view/scene.h>

typedef struct {
    char *title;    /* the verdict */
    char *sentence; /* what accounts for it; may be NULL */
    gboolean regressed;
} RlHeadline;

/* The caller clears it. */
RlHeadline rl_headline_of(const RlComparison *comparison, const RlHitches *hitches);
void rl_headline_clear(RlHeadline *headline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlHeadline, rl_headline_clear)

/* One run's frame or call. */
typedef struct {
    RlScene *scene;     /* it looks at just that, and its search lights what changed */
    char *label;        /* "typical frame 41 · 17 ms" */
    guint32 track;      /* of the frame or call; RL_NONE if the run has nothing to show */
    guint32 first_rank; /* those above it only lead there */
    RlCallRef changed;  /* a lit call, on any track; or RL_NO_CALL */
} RlSide;

/* It never changes, so any thread may read it. */
typedef struct {
    RlSide sides[2];
    RlHitches hitches;
    char *remark; /* what the drawing cannot show; or NULL */
} RlSides;

/* `data` is what was compared, before and after. They show an item or, with RL_NONE, the change
 * that leads. `hitches` are looked for if they are NULL. The caller unrefs the result. */
RlSides *rl_sides_new(const RlComparison *comparison, RlDataset *const data[2], guint32 item,
                      const RlHitches *hitches, const RlProgress *progress, GError **error);

/* The same with nothing to draw and no labels, which spares a pass over both runs. */
RlSides *rl_sides_new_empty(const RlComparison *comparison, RlDataset *const data[2],
                            const RlHitches *hitches, const RlProgress *progress, GError **error);
RlSides *rl_sides_ref(RlSides *sides);
void rl_sides_unref(RlSides *sides);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlSides, rl_sides_unref)

static inline gboolean rl_sides_are_empty(const RlSides *sides)
{
    return sides->sides[0].track == RL_NONE && sides->sides[1].track == RL_NONE;
}

/* Paints at the origin, as many ranks as fit in `height`, and returns the height used. `painter` is
 * the later run's, and has begun. `earlier` is the other's, and is begun here. */
int rl_paint_sides(RlPainter *painter, RlPainter *earlier, const RlSides *sides, gboolean dark,
                   int width, int height);

/* The same on paper of its own, with a margin. */
void rl_paint_sides_pane(RlPainter *painter, RlPainter *earlier, const RlSides *sides,
                         gboolean dark, int width, int height);
