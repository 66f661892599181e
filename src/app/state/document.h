/* The file behind a window: loading and reloading it, watching it, and storing its view. It emits
 * "changed" when its status may have. */
#pragma once

#include "state.h"

#define RL_TYPE_DOCUMENT (rl_document_get_type())
G_DECLARE_FINAL_TYPE(RlDocument, rl_document, RL, DOCUMENT, GObject)

typedef struct {
    char *title;   /* NULL until something is asked for */
    char *failure; /* why it could not be read */
    gboolean loading, changed_on_disk;
} RlDocumentStatus;

/* `options`, which may be NULL, are for the first capture that it opens. */
RlDocument *rl_document_new(GSettings *settings, const RlOptions *options);

/* Borrowed. */
RlState *rl_document_get_state(RlDocument *self);
const RlDocumentStatus *rl_document_get_status(RlDocument *self);
gboolean rl_document_is_loading(RlDocument *self);
gboolean rl_document_can_reload(RlDocument *self);

/* Opens `file`, or else `bytes`, or else standard input. Nothing is taken. */
void rl_document_open(RlDocument *self, GFile *file, GBytes *bytes);

/* Tells it that a window shows it. From then on, a slow file's beginning is shown first. */
void rl_document_present(RlDocument *self);

/* Keeps the view. `listing` is a new listing mode, or NULL. */
void rl_document_reload(RlDocument *self, const char *listing);

/* Saves any notes that are not yet. FALSE if closing now would lose some. */
gboolean rl_document_flush(RlDocument *self, GError **error);

/* Stores the view, and ends all of the state's work. */
void rl_document_close(RlDocument *self);
