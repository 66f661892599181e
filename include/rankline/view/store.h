/* The notes and the last view of each capture, kept in the user's data folder under the capture's
 * fingerprint. docs/formats.md gives the format. */
#pragma once

#include <rankline/view/options.h>

/* Fills empty `options`; with nothing stored they stay empty. */
gboolean rl_store_load(const RlCapture *capture, RlOptions *options, GError **error);

/* Stores the view. Notes are merged: those that differ from `known`, the ones this window had last
 * time, are added or removed, and any that another window stored meanwhile stay. A file that cannot
 * be read is never replaced. */
gboolean rl_store_save(const RlCapture *capture, const RlOptions *options, const char *const *known,
                       GError **error);
