/* The window's actions that need no widget. Each set goes into `map`, and borrows `state`, which
 * must have a scene. */
#pragma once

#include "state.h"

/* Zooming, selecting and stepping. */
void rl_actions_add_navigation(GActionMap *map, RlState *state);

/* Hiding, and the other edits that make another dataset. */
void rl_actions_add_filters(GActionMap *map, RlState *state);

/* Going to notes, deleting them and bringing them back. */
void rl_actions_add_notes(GActionMap *map, RlState *state);

/* Selects what a placed note is on. With `reveal` the view goes there too. */
void rl_notes_select(RlState *state, const RlNote *note, gboolean reveal);
void rl_notes_delete(RlState *state, const RlNote *note);

/* "back" and "forward". The history starts now, and lives as long as `map`. */
void rl_actions_add_history(GActionMap *map, RlState *state);

/* Keeps the actions on the view, its notes and its export disabled while they do not apply. */
void rl_actions_enable(GActionMap *map, RlState *state);

/* An action of the same name that reads and sets a property. */
void rl_actions_add_property(GActionMap *map, gpointer object, const char *property);

/* One entry of a GActionEntry table. */
#define RL_ACTION(action, callback, type)                                                          \
    {                                                                                              \
        .name = (action), .activate = (callback), .parameter_type = (type)                         \
    }
