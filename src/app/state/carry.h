/* Moves a view from a file's beginning to the whole of it, where tracks and records may have other
 * numbers, tracks other names, and calls further callers. */
#pragma once

#include <rankline/view/scene.h>

/* The track of `whole` that continues this one, or RL_NONE. Both captures are unfiltered. */
guint32 rl_carry_track(const RlCapture *part, guint32 track, const RlCapture *whole);

typedef struct {
    gboolean place;       /* the visible calls, the selection and the scroll position */
    gboolean arrangement; /* of the tracks */
} RlCarried;

/* Lays those parts of the view of `part` over that of `whole`. */
void rl_carry_view(const RlScene *part, RlScene *whole, RlCarried carried);
