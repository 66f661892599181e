/* One window's copy of a capture's notes. It keeps each edit until the store has it, and stores
 * edits, never the whole list, so that it undoes nothing of another window's. It emits "changed",
 * and "failed" (const GError *) when saving does. */
#pragma once

#include <rankline/view/store.h>

#define RL_TYPE_NOTEBOOK (rl_notebook_get_type())
G_DECLARE_FINAL_TYPE(RlNotebook, rl_notebook, RL, NOTEBOOK, GObject)

RlNotebook *rl_notebook_new(void);

/* Call the first before reading the store, and the second with what it held. Edits made in between
 * are kept. Notes that the store has not yet seen in this dataset are placed, and stored again. */
void rl_notebook_begin_reading(RlNotebook *self);
void rl_notebook_take_stored(RlNotebook *self, const RlStored *stored, const RlDataset *dataset);

/* Adds a placed note that came with a command. It never replaces a stored one, which may be newer:
 * beside one, it is only shown. */
void rl_notebook_offer(RlNotebook *self, const RlNote *note, const RlDataset *dataset);

/* As rl_notes_put(), and saves. */
void rl_notebook_put(RlNotebook *self, const RlNote *note);

/* The note (borrowed) that was deleted last, or NULL. Putting a copy of it undoes that, and then
 * this is the one before. */
const RlNote *rl_notebook_get_deleted(RlNotebook *self);

/* Both are borrowed. */
const GArray *rl_notebook_get_notes(RlNotebook *self);
const char *rl_notebook_get_fingerprint(RlNotebook *self);

/* Saves in the background, with the `view` unless that is NULL. */
void rl_notebook_save(RlNotebook *self, const RlOptions *view);

/* Saves now, if any edit is not known to be saved. */
gboolean rl_notebook_flush(RlNotebook *self, GError **error);
