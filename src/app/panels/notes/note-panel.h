/* The bar in which a note is typed. What is typed stays, whatever is selected or reloaded
 * meanwhile, until it is saved or Escape discards it. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_NOTE_PANEL (rl_note_panel_get_type())
G_DECLARE_FINAL_TYPE(RlNotePanel, rl_note_panel, RL, NOTE_PANEL, GtkBox)

GtkWidget *rl_note_panel_new(RlState *state);

/* Begins a note on the selection, or edits the one that is there. */
void rl_note_panel_edit(RlNotePanel *self);

/* Saves what has been typed, if anything. */
void rl_note_panel_save(RlNotePanel *self);
