/* Going to notes, deleting them and bringing them back. */
#pragma once

#include "app/state/state.h"

/* Adds "step-note", "delete-note" and "restore-note". It borrows `state`, which must have a scene.
 */
void rl_notes_add_actions(GActionMap *map, RlState *state);

/* Selects what a placed note is on. With `reveal` the view goes there too. */
void rl_notes_select(RlState *state, const RlNote *note, gboolean reveal);

void rl_notes_delete(RlState *state, const RlNote *note);
