/* A window closes at once unless that would lose something. Then it asks. */
#pragma once

#include <gtk/gtk.h>

#include "state/document.h"

/* FALSE if it asked instead. The answer may destroy the window. */
gboolean rl_window_may_close(GtkWindow *window, RlDocument *document);
