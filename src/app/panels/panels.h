/* The panels that ui/window.ui is made of. Each one's file begins with what it shows. */
#pragma once

#include "app/state/document.h"
#include "panel.h"

#define RL_PANELS(ROW)                                                                             \
    ROW(RlBannersPanel, rl_banners_panel, BANNERS_PANEL)                                           \
    ROW(RlCallsPanel, rl_calls_panel, CALLS_PANEL)                                                 \
    ROW(RlComparePanel, rl_compare_panel, COMPARE_PANEL)                                           \
    ROW(RlCountersPanel, rl_counters_panel, COUNTERS_PANEL)                                        \
    ROW(RlDetailsPanel, rl_details_panel, DETAILS_PANEL)                                           \
    ROW(RlFindingsPanel, rl_findings_panel, FINDINGS_PANEL)                                        \
    ROW(RlFlamePanel, rl_flame_panel, FLAME_PANEL)                                                 \
    ROW(RlFramesPanel, rl_frames_panel, FRAMES_PANEL)                                              \
    ROW(RlFunctionsPanel, rl_functions_panel, FUNCTIONS_PANEL)                                     \
    ROW(RlHidePanel, rl_hide_panel, HIDE_PANEL)                                                    \
    ROW(RlNotePanel, rl_note_panel, NOTE_PANEL)                                                    \
    ROW(RlNotesPanel, rl_notes_panel, NOTES_PANEL)                                                 \
    ROW(RlOutlinePanel, rl_outline_panel, OUTLINE_PANEL)                                           \
    ROW(RlOverviewPanel, rl_overview_panel, OVERVIEW_PANEL)                                        \
    ROW(RlProgressPanel, rl_progress_panel, PROGRESS_PANEL)                                        \
    ROW(RlSearchPanel, rl_search_panel, SEARCH_PANEL)                                              \
    ROW(RlStatusPanel, rl_status_panel, STATUS_PANEL)                                              \
    ROW(RlTimelinePanel, rl_timeline_panel, TIMELINE_PANEL)

#define RL_DECLARE_PANEL(Type, prefix, CAST) G_DECLARE_FINAL_TYPE(Type, prefix, RL, CAST, RlPanel)
RL_PANELS(RL_DECLARE_PANEL)

void rl_timeline_panel_focus(RlTimelinePanel *self);

/* Scrolls the ranks down (1) or up (-1). */
void rl_timeline_panel_turn_page(RlTimelinePanel *self, int direction);

void rl_flame_panel_focus(RlFlamePanel *self);

/* The file takes the side that the last one had: at first, "before". */
void rl_compare_panel_open(RlComparePanel *self, GFile *file);

/* For GFiles dropped on the page, at `x` in its window. FALSE if they are refused. */
gboolean rl_compare_panel_drop(RlComparePanel *self, const GSList *dropped, double x);

/* Makes the banners also show the document's status. Adds to `map` the action "show-banners", which
 * brings back those that were dismissed. */
void rl_banners_panel_watch(RlBannersPanel *self, RlDocument *document, GActionMap *map);

/* Shows it, ready for typing. */
void rl_search_panel_open(RlSearchPanel *self);

/* Begins a note on the selection, or edits the one that is there. */
void rl_note_panel_edit(RlNotePanel *self);

/* Saves what has been typed, if anything. */
void rl_note_panel_save(RlNotePanel *self);
