/* One table of keys, which both binds them and lists them. */
#pragma once

#include <gtk/gtk.h>

/* Where the focus must be. */
typedef enum {
    RL_KEYS_WINDOW,
    RL_KEYS_ANYWHERE, /* even in a widget that has its own use for the key, as GtkPaned has for F6
                       */
    RL_KEYS_TIMELINE,
    RL_KEYS_FINDING,
    RL_KEYS_TREE,
    RL_KEYS_FLAME,
    RL_KEYS_OUTLINE,
    RL_KEYS_SEARCH
} RlKeyScope;

void rl_shortcuts_attach(GtkWidget *widget, RlKeyScope scope);
void rl_shortcuts_show(GtkWindow *parent);
