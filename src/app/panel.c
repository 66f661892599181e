#include "panel.h"

static void catch_up(RlPanel *panel)
{
    const guint changes = panel->pending;
    if (!changes || !panel->state->crew || !panel->state->scene ||
        !(panel->type->always || gtk_widget_get_mapped(panel->root)))
        return;
    panel->pending = 0;
    if (panel->type->update)
        panel->type->update(panel, changes);
}

static void on_changed(GtkWidget *root, guint changes)
{
    RlPanel *panel = g_object_get_data(G_OBJECT(root), "panel");
    if (changes & RL_CHANGED_SCENE && panel->type->forget)
        panel->type->forget(panel);
    panel->pending |= changes & (panel->type->interests | RL_CHANGED_SCENE);
    catch_up(panel);
}

static void free_panel(gpointer data)
{
    RlPanel *panel = data;
    g_object_unref(panel->state);
    g_free(panel);
}

/* The window closes its state first, so the widgets are still whole here. */
static void on_closed(GtkWidget *root)
{
    RlPanel *panel = g_object_get_data(G_OBJECT(root), "panel");
    if (panel->type->forget)
        panel->type->forget(panel);
}

/* Last of all, since one panel may still use another as it forgets. */
static void release_widgets(GtkWidget *root)
{
    g_clear_object(&((RlPanel *)g_object_get_data(G_OBJECT(root), "panel"))->builder);
}

gpointer rl_panel_new(const RlPanelType *type, RlState *state, GtkBox *box)
{
    RlPanel *panel = g_malloc0(type->size);
    *panel = (RlPanel){.type = type, .state = g_object_ref(state), .builder = rl_load_ui(type->ui)};
    panel->root = rl_panel_get(panel, "root");
    g_object_set_data_full(G_OBJECT(panel->root), "panel", panel, free_panel);
    gtk_box_append(box, panel->root);
    return panel;
}

void rl_panel_start(RlPanel *panel)
{
    g_signal_connect_object(panel->state, "changed", G_CALLBACK(on_changed), panel->root,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(panel->state, "closing", G_CALLBACK(on_closed), panel->root,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(panel->state, "closing", G_CALLBACK(release_widgets), panel->root,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    g_signal_connect_swapped(panel->root, "map", G_CALLBACK(catch_up), panel);
    panel->pending = RL_CHANGED_ALL;
    catch_up(panel);
}

gpointer rl_panel_get(const RlPanel *panel, const char *id)
{
    return gtk_builder_get_object(panel->builder, id);
}

void rl_panel_connect(RlPanel *panel, gpointer object, const char *signal, GCallback handler)
{
    GClosure *closure = g_cclosure_new_swap(handler, panel, NULL);
    g_signal_connect_closure(object, signal, closure, FALSE);
    g_object_watch_closure(panel->state->lifetime, closure);
}
