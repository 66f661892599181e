/* The dialog that previews a picture and saves or copies it. */
#pragma once

#include <gtk/gtk.h>
#include <rankline/export/picture.h>

#include "app/state/state.h"

#define RL_TYPE_EXPORT_DIALOG (rl_export_dialog_get_type())
G_DECLARE_FINAL_TYPE(RlExportDialog, rl_export_dialog, RL, EXPORT_DIALOG, GtkWindow)

/* Over the window of `widget`. It copies `picture`. */
void rl_export_dialog_show(RlState *state, GtkWidget *widget, const RlPicture *picture);
