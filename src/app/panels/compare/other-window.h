/* The window in which the Compare page shows calls of the other capture. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/document.h"

/* All zeros is none. Both are weak, so it must stay where it is until it is forgotten. */
typedef struct {
    GtkWindow *window;
    RlDocument *document;
} RlOtherWindow;

/* Leaves the window open. */
void rl_other_window_forget(RlOtherWindow *other);

/* Selects `call` of `scene` in the window. FALSE if there is no window, or it cannot show that. */
gboolean rl_other_window_select(RlOtherWindow *other, const RlScene *scene, RlCallRef call);

/* Opens `file` beside the window of `widget`, as `scene` shows it and with `call` selected. */
void rl_other_window_open(RlOtherWindow *other, GtkWidget *widget, GSettings *settings, GFile *file,
                          const RlScene *scene, RlCallRef call);
