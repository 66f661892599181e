/* A user's note on a call or a range. It names its place as text, and knows enough of what is there
 * to tell when that text has come to mean something else. */
#pragma once

#include <rankline/view/dataset.h>

#define RL_MAX_NOTE_CHARACTERS 200

typedef struct {
    char *id;     /* NULL for one that came with a command and is not stored */
    char *anchor; /* "@12", or "@12..@40" */
    char *text;

    /* What was at the anchor. A note that has never been placed has a NULL `function`. */
    char *function; /* "" for a range */
    gint64 start_ns;
    RlListingMode listing; /* how that time was read */

    /* Where it is in the source, once it is placed. */
    RlRange range;
    gboolean on_call;
} RlNote;

RlNote rl_note_copy(const RlNote *note);
void rl_note_clear(RlNote *note);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlNote, rl_note_clear)

/* An empty array of RlNote, and a copy of one. The caller unrefs it. */
GArray *rl_notes_new(void);
GArray *rl_notes_copy(const GArray *notes);

/* The index of the note with this id, or RL_NONE. */
guint rl_notes_find(const GArray *notes, const char *id);

/* Puts a copy of `note` in place of any with its id. One with no text only removes that. */
void rl_notes_put(GArray *notes, const RlNote *note);

/* Sets the text to one line that is safe to show. */
void rl_note_set_text(RlNote *note, const char *text);

/* Reads "ANCHOR=TEXT". */
gboolean rl_note_parse(const char *written, RlNote *note, GError **error);

/* Finds the note's range. If its call now has another number, the anchor follows. FALSE if what it
 * was on cannot be recognised in the dataset's source. */
gboolean rl_note_place(RlNote *note, const RlDataset *dataset, GError **error);

/* Whether two placed notes are on the same thing. */
gboolean rl_note_same_place(const RlNote *a, const RlNote *b);

/* The same in a capture filtered from the source. A note on a hidden call is on the range where
 * that call was. */
gboolean rl_note_looks_same(const RlNote *a, const RlNote *b, const RlCapture *shown);
