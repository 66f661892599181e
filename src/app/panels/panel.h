/* What every panel has: the window's state, and a group for its own background work. */
#pragma once

#include "app/state/state.h"
#include "app/widgets/table-view.h"
#include "app/widgets/widgets.h"

#define RL_TYPE_PANEL (rl_panel_get_type())
GType rl_panel_get_type(void);

/* Disposing of a panel ends its tasks and lets go of its template's children. */
typedef struct {
    GtkBox parent;
    RlState *state;
    RlTaskGroup *tasks; /* their results go to the panel */
} RlPanel;

typedef struct {
    GtkBoxClass parent_class;
    /* Called once, when the property "state" is set. The window sets it as soon as there is a
     * scene, and shows no panel before. */
    void (*attach)(RlPanel *self, RlState *state);
} RlPanelClass;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlPanel, g_object_unref)

/* The state's scene. */
const RlScene *rl_panel_scene(gconstpointer panel);

/* Makes each row of a table of the scene's capture lead to its call. */
void rl_panel_lead_to_calls(gpointer panel, RlTableView *view);
