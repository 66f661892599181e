/* For the files that make up the window. Those listed here do not call window.c: they emit the
 * window's signal "open" (GFile *, GBytes *), with one of the two. */
#pragma once

#include "panels/panels.h"
#include "window.h"

struct _RlWindow {
    GtkApplicationWindow parent;
    RlDocument *document;
    RlState *state;
    gboolean attached; /* the panels have the state, which has a scene */
    /* The window's height and the timeline's when they were last shared out, and how much of the
     * window the user wants for all but the timeline. */
    int height, timeline_height, besides_timeline;

    RlTimelinePanel *timeline;
    RlFlamePanel *flame_page;
    RlComparePanel *compare_page;
    RlFindingsPanel *findings;
    RlBannersPanel *banners;
    RlSearchPanel *search_bar;
    RlNotePanel *note_bar;
    GtkWidget *details, *loading;
    GtkStack *stack, *side_pages;
    GtkNotebook *pages;
    GtkPaned *rows, *columns;
    GtkLabel *loading_title, *failure_title, *failure;
    GtkMenuButton *recent_button, *event_button, *times_button, *export_button, *main_button;
    GtkBox *tools, *side, *recent;
};

/* window-open.c: the dialog, the recent list, pasting and dropping. */
void rl_window_add_opening(RlWindow *self);

/* window-export.c: adds the Export menu's actions to `map`. They borrow the window. */
void rl_window_add_export(RlWindow *self, GActionMap *map);

/* window-panes.c: restores the saved sizes, and adds the actions "lower-pane" and "side-pane". */
void rl_window_add_panes(RlWindow *self);
void rl_window_save_panes(RlWindow *self);

/* Gives the timeline what a change of the window's height adds or takes. */
void rl_window_share_height(RlWindow *self, int height);

/* Without the timeline, the lower pane takes its room and cannot be folded. */
void rl_window_show_timeline(RlWindow *self, gboolean shown);

/* window-close.c: FALSE if closing would lose something. It has then asked, and the answer may
 * destroy the window. */
gboolean rl_window_may_close(RlWindow *self);
