/* Shows a file's beginning while the rest is read, and decides what becomes of that view when the
 * whole arrives. */
#pragma once

#include "opening.h"
#include "state.h"

typedef struct RlPreview RlPreview;

/* `loading` is the group in which the whole is read, and `shown` is called with `owner` once the
 * beginning is. All are borrowed. */
RlPreview *rl_preview_new(RlState *state, RlTaskGroup *loading, void (*shown)(gpointer owner),
                          gpointer owner);
void rl_preview_free(RlPreview *self);

/* Has the opening, which has yet to start, keep its beginning. */
void rl_preview_follow(RlPreview *self, RlOpening *opening);

/* From now on someone is waiting, so the beginning is shown unless the whole comes soon. */
void rl_preview_wait(RlPreview *self);

/* The opening has ended. A beginning that is shown stays. */
void rl_preview_stop(RlPreview *self);

/* Adds to the options of `whole`, given or stored, what the user changed in the beginning that is
 * shown. TRUE if its dataset is the one for them. */
gboolean rl_preview_choose_dataset(RlPreview *self, RlOpened *whole);

/* The same for the view. It returns the changes that options cannot express. */
RlCarried rl_preview_choose_view(RlPreview *self, RlOpened *whole);
