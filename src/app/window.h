/* The main window, which shows one document. */
#pragma once

#include <gtk/gtk.h>

#include "state/document.h"

#define RL_TYPE_WINDOW (rl_window_get_type())
G_DECLARE_FINAL_TYPE(RlWindow, rl_window, RL, WINDOW, GtkApplicationWindow)

/* Takes `document`, and shows the window. */
RlWindow *rl_window_new(GtkApplication *application, RlDocument *document);

/* Borrowed. */
RlDocument *rl_window_document(RlWindow *self);

/* Opens `file`, or else `bytes`: here if this window is free, or else in a new one. */
void rl_window_open(RlWindow *window, GFile *file, GBytes *bytes);
