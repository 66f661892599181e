/* The notes and the last view of each capture, kept in the user's data folder under the capture's
 * fingerprint. docs/files.md gives the format. */
#pragma once

#include <rankline/view/notes.h>

typedef struct {
    int version; /* of the file that was read, or 0 */
    RlOptions view;
    GArray *notes;      /* RlNote, not placed */
    gboolean inherited; /* they are those of the capture before it grew */
    char *damage;       /* tells of lines that could not be read; or NULL */
} RlStored;

void rl_stored_clear(RlStored *stored);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlStored, rl_stored_clear)

/* Whether the capture is the one with this fingerprint, or that one grown longer. */
gboolean rl_capture_continues(const RlCapture *capture, const char *fingerprint);

/* Fills `stored`, which is left empty if nothing is stored or on an error. */
gboolean rl_store_load(const RlCapture *capture, RlStored *stored, GError **error);

/* Applies `edits` to the stored notes as rl_notes_put() does, so that those of other windows stay,
 * and stores the `view` unless that is NULL. A file that cannot be read is never replaced, and a
 * damaged one is copied first. */
gboolean rl_store_save(const char *fingerprint, const RlOptions *view, const GArray *edits,
                       GError **error);
