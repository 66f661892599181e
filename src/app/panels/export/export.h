/* Exporting from the window. The work runs in the background, on copies. */
#pragma once

#include <gtk/gtk.h>
#include <rankline/export/picture.h>

#include "app/state/state.h"

/* A deep copy of what `export` borrows. The caller frees it. */
RlExport *rl_export_copy(const RlExport *export);
void rl_export_free(RlExport *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlExport, rl_export_free)

/* Writes `export` to `file`, and says how it went. A picture's extension may choose its format. */
void rl_export_start(RlState *state, const RlExport *export, GFile *file);

/* A name for the file. The caller frees it. */
char *rl_export_suggest_name(const RlExport *export);

/* An RlTaskType's `run` that renders the RlExport it is given as a GdkTexture. */
gpointer rl_export_render(const RlScene *unused, gconstpointer export, const RlProgress *progress,
                          GError **error);

/* Puts it on the clipboard, and says how that went. */
void rl_copy_picture(RlState *state, const RlPicture *picture);

/* For the actions "copy-picture" and "export-picture", with or without their group's name. The
 * second shows a dialog over the window of `widget`. The picture is copied, and given a width that
 * suits an issue tracker and the screen's density and colours. */
void rl_use_picture(RlState *state, GtkWidget *widget, const char *action, RlPicture picture);
