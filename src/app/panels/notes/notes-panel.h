/* The list of notes, and the offer to undo a deletion. It is hidden while it has neither. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_NOTES_PANEL (rl_notes_panel_get_type())
G_DECLARE_FINAL_TYPE(RlNotesPanel, rl_notes_panel, RL, NOTES_PANEL, GtkBox)

GtkWidget *rl_notes_panel_new(RlState *state);
