/* The file behind a window: loading and reloading it, watching it, and storing its notes and view.
 */
#pragma once

#include "state.h"

typedef struct {
    RlState *state;
    char *title;   /* NULL while nothing has been asked for */
    GBytes *bytes; /* pasted text, in place of a file */
    gboolean loading;
    char *failure; /* why it could not be read */
    GFileMonitor *monitor;
    GStrv known_notes; /* that this window last saw in the store */
    gboolean storable;
    guint save_timer;
} RlDocument;

RlDocument *rl_document_new(GSettings *settings);

/* Stores the view, and closes the state. */
void rl_document_free(RlDocument *document);

/* Opens `file`, or else `bytes`, or else standard input. `options` may be NULL. Nothing is taken.
 */
void rl_document_open(RlDocument *document, GFile *file, GBytes *bytes, const RlOptions *options);

/* Keeps the view. `listing` is a new listing mode, or NULL. */
void rl_document_reload(RlDocument *document, const char *listing);

static inline gboolean rl_document_can_reload(const RlDocument *document)
{
    return document->state->file || document->bytes;
}
