/* The panels that the window is made of. Each one's file begins with what it shows. */
#pragma once

#include "app/state/document.h"
#include "panel.h"

/* The timeline, and the strip above it */

G_DECLARE_FINAL_TYPE(RlTimelinePanel, rl_timeline_panel, RL, TIMELINE_PANEL, GtkGrid)
GtkWidget *rl_timeline_panel_new(RlState *state);
void rl_timeline_panel_focus(RlTimelinePanel *self);

/* Scrolls the ranks down (1) or up (-1). */
void rl_timeline_panel_turn_page(RlTimelinePanel *self, int direction);

GtkWidget *rl_overview_panel_new(RlState *state);

/* The lower pages */

GtkWidget *rl_calls_panel_new(RlState *state);
GtkWidget *rl_functions_panel_new(RlState *state);
GtkWidget *rl_frames_panel_new(RlState *state);
GtkWidget *rl_counters_panel_new(RlState *state);
GtkWidget *rl_outline_panel_new(RlState *state);

G_DECLARE_FINAL_TYPE(RlFlamePanel, rl_flame_panel, RL, FLAME_PANEL, RlPanel)
GtkWidget *rl_flame_panel_new(RlState *state);
void rl_flame_panel_focus(RlFlamePanel *self);

G_DECLARE_FINAL_TYPE(RlComparePanel, rl_compare_panel, RL, COMPARE_PANEL, RlPanel)
GtkWidget *rl_compare_panel_new(RlState *state);

/* The file takes the side that the last one had: at first, "before". */
void rl_compare_panel_open(RlComparePanel *self, GFile *file);

/* For GFiles dropped on the page, at `x` in its window. FALSE if they are refused. */
gboolean rl_compare_panel_drop(RlComparePanel *self, const GSList *dropped, double x);

/* The side pane */

GtkWidget *rl_side_panel_new(RlState *state);
GtkWidget *rl_details_panel_new(RlState *state);
GtkWidget *rl_notes_panel_new(RlState *state);

G_DECLARE_FINAL_TYPE(RlFindingsPanel, rl_findings_panel, RL, FINDINGS_PANEL, RlPanel)
GtkWidget *rl_findings_panel_new(RlState *state);

/* Whether the selection is the one that a finding made. */
gboolean rl_findings_panel_is_followed(RlFindingsPanel *self);

/* The bars, and the popover for hiding */

GtkWidget *rl_status_panel_new(RlState *state);
GtkWidget *rl_progress_panel_new(RlState *state);
GtkWidget *rl_hide_panel_new(RlState *state);

/* Adds to `map` the action "show-banners", which brings back those that were dismissed. */
GtkWidget *rl_banners_panel_new(RlDocument *document, GActionMap *map);

G_DECLARE_FINAL_TYPE(RlSearchPanel, rl_search_panel, RL, SEARCH_PANEL, RlPanel)
GtkWidget *rl_search_panel_new(RlState *state);

/* Shows it, ready for typing. */
void rl_search_panel_open(RlSearchPanel *self);

G_DECLARE_FINAL_TYPE(RlNotePanel, rl_note_panel, RL, NOTE_PANEL, RlPanel)
GtkWidget *rl_note_panel_new(RlState *state);

/* Begins a note on the selection, or edits the one that is there. */
void rl_note_panel_edit(RlNotePanel *self);

/* Saves what has been typed, if anything. */
void rl_note_panel_save(RlNotePanel *self);
