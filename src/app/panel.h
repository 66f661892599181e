/* A part of the window: widgets from a .ui file and the code that keeps them in step with the
 * state. A panel's struct begins with an RlPanel, and is freed with its root widget. */
#pragma once

#include "actions.h"
#include "widgets.h"

typedef struct {
    const char *ui; /* under ui/, without the extension; its top widget has the id "root" */
    gsize size;
    guint interests;
    gboolean always; /* it can show itself, so it is updated even while hidden */
    /* Called only with a scene. Changes made while the panel is hidden arrive when it is shown. May
     * be NULL. */
    void (*update)(gpointer panel, guint changes);
    /* Drops what refers to the scene: when that is replaced, and at the end. May be NULL. */
    void (*forget)(gpointer panel);
} RlPanelType;

typedef struct {
    const RlPanelType *type;
    RlState *state;
    GtkWidget *root;
    GtkBuilder *builder;
    guint pending;
} RlPanel;

/* Builds the panel inside `box`. Call rl_panel_start() once its struct is filled in. */
gpointer rl_panel_new(const RlPanelType *type, RlState *state, GtkBox *box);
void rl_panel_start(RlPanel *panel);

/* Borrowed. */
gpointer rl_panel_get(const RlPanel *panel, const char *id);

/* Connects a handler that takes the panel first, for as long as the state is open. */
void rl_panel_connect(RlPanel *panel, gpointer object, const char *signal, GCallback handler);
#define RL_CONNECT(self, object, signal, handler)                                                  \
    rl_panel_connect(&(self)->panel, object, signal, G_CALLBACK(handler))

/* Each builds one panel inside `box`. */
void rl_timeline_panel_new(RlState *state, GtkBox *box);
void rl_overview_panel_new(RlState *state, GtkBox *box);
void rl_search_panel_new(RlState *state, GtkBox *box);
void rl_hide_panel_new(RlState *state, GtkBox *box);
void rl_note_panel_new(RlState *state, GtkBox *box);
void rl_banners_panel_new(RlState *state, GtkBox *box);
void rl_details_panel_new(RlState *state, GtkBox *box);
void rl_calls_panel_new(RlState *state, GtkBox *box);
void rl_functions_panel_new(RlState *state, GtkBox *box);
void rl_flame_panel_new(RlState *state, GtkBox *box);
void rl_frames_panel_new(RlState *state, GtkBox *box);
void rl_compare_panel_new(RlState *state, GtkBox *box);
void rl_counters_panel_new(RlState *state, GtkBox *box);
void rl_status_panel_new(RlState *state, GtkBox *box);
void rl_progress_panel_new(RlState *state, GtkBox *box);
