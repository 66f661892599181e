/* Applies edits to a window's notes at once, and passes them on to the store. */
#include "notebook.h"

#include "defer.h"

struct _RlNotebook {
    GObject parent;
    char *fingerprint;
    GArray *notes;
    GArray *edits;   /* RlNote, in order */
    GArray *deleted; /* RlNote: those that can be brought back, the latest last */
    guint saved;     /* how many of those the store has */
    guint read;      /* how many it had before it was last read */
};

G_DEFINE_FINAL_TYPE(RlNotebook, rl_notebook, G_TYPE_OBJECT)

static void finalize(GObject *object)
{
    RlNotebook *self = RL_NOTEBOOK(object);
    g_free(self->fingerprint);
    g_array_unref(self->notes);
    g_array_unref(self->edits);
    g_array_unref(self->deleted);
    G_OBJECT_CLASS(rl_notebook_parent_class)->finalize(object);
}

static void rl_notebook_class_init(RlNotebookClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("changed", RL_TYPE_NOTEBOOK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
    g_signal_new("failed", RL_TYPE_NOTEBOOK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_ERROR);
}

static void rl_notebook_init(RlNotebook *self)
{
    self->notes = rl_notes_new();
    self->edits = rl_notes_new();
    self->deleted = rl_notes_new();
}

RlNotebook *rl_notebook_new(void)
{
    return g_object_new(RL_TYPE_NOTEBOOK, NULL);
}

const GArray *rl_notebook_get_notes(RlNotebook *self)
{
    return self->notes;
}

const char *rl_notebook_get_fingerprint(RlNotebook *self)
{
    return self->fingerprint;
}

typedef struct {
    RlNotebook *notebook;
    char *fingerprint;
    RlOptions view;
    gboolean has_view;
    GArray *edits;
    guint end; /* of those among the notebook's */
    GError *error;
} Saving;

static GArray *copy_unsaved(const RlNotebook *self)
{
    return g_array_remove_range(rl_notes_copy(self->edits), 0, self->saved);
}

static gboolean finish_saving(gpointer data)
{
    g_autofree Saving *saving = data;
    g_autoptr(RlNotebook) self = saving->notebook;
    if (saving->error)
        g_signal_emit_by_name(self, "failed", saving->error);
    else if (g_str_equal(saving->fingerprint, self->fingerprint))
        self->saved = MAX(self->saved, saving->end);
    g_clear_error(&saving->error);
    g_array_unref(saving->edits);
    rl_options_clear(&saving->view);
    g_free(saving->fingerprint);
    return G_SOURCE_REMOVE;
}

static void write_store(gpointer data)
{
    Saving *saving = data;
    rl_store_save(saving->fingerprint, saving->has_view ? &saving->view : NULL, saving->edits,
                  &saving->error);
    g_idle_add_full(G_PRIORITY_DEFAULT, finish_saving, saving, NULL);
}

void rl_notebook_save(RlNotebook *self, const RlOptions *view)
{
    Saving *saving = g_new(Saving, 1);
    *saving = (Saving){.notebook = g_object_ref(self),
                       .fingerprint = g_strdup(self->fingerprint),
                       .has_view = view != NULL,
                       .edits = copy_unsaved(self),
                       .end = self->edits->len};
    if (view)
        rl_options_copy(&saving->view, view, RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW);
    rl_defer(write_store, saving);
}

gboolean rl_notebook_flush(RlNotebook *self, GError **error)
{
    if (self->saved == self->edits->len)
        return TRUE;
    /* An older save must not land after this one. */
    rl_defer_finish();
    g_autoptr(GArray) edits = copy_unsaved(self);
    const gboolean saved = rl_store_save(self->fingerprint, NULL, edits, error);
    self->saved = saved ? self->edits->len : self->saved;
    return saved;
}

static void add_edit(RlNotebook *self, const RlNote *note)
{
    g_array_append_vals(self->edits, (RlNote[]){rl_note_copy(note)}, 1);
    rl_notes_put(self->notes, &g_array_index(self->edits, RlNote, self->edits->len - 1));
}

const RlNote *rl_notebook_get_deleted(RlNotebook *self)
{
    return self->deleted->len ? &g_array_index(self->deleted, RlNote, self->deleted->len - 1)
                              : NULL;
}

/* A note that is put back, or whose place another takes, is no longer there to bring back. */
static void keep_deleted(RlNotebook *self, const RlNote *edit)
{
    const guint old = rl_notes_find(self->notes, edit->id);
    for (guint i = self->deleted->len; *edit->text && old == RL_NONE && i-- > 0;)
        if (g_str_equal(g_array_index(self->deleted, RlNote, i).anchor, edit->anchor))
            g_array_remove_index(self->deleted, i);
    if (!*edit->text && old != RL_NONE)
        rl_notes_put(self->deleted, &g_array_index(self->notes, RlNote, old));
}

void rl_notebook_put(RlNotebook *self, const RlNote *note)
{
    keep_deleted(self, note);
    add_edit(self, note);
    rl_notebook_save(self, NULL);
    g_signal_emit_by_name(self, "changed");
}

void rl_notebook_offer(RlNotebook *self, const RlNote *note, const RlDataset *dataset)
{
    gboolean taken = FALSE;
    for (guint i = 0; i < self->notes->len; i++) {
        g_auto(RlNote) old = rl_note_copy(&g_array_index(self->notes, RlNote, i));
        if (!rl_note_place(&old, dataset, NULL) || !rl_note_same_place(&old, note))
            continue;
        if (g_str_equal(old.text, note->text))
            return;
        taken = TRUE;
    }
    g_auto(RlNote) own = rl_note_copy(note);
    own.id = g_uuid_string_random();
    if (taken)
        rl_notes_put(self->notes, &own);
    else
        rl_notebook_put(self, &own);
}

void rl_notebook_begin_reading(RlNotebook *self)
{
    self->read = self->saved;
}

void rl_notebook_take_stored(RlNotebook *self, const RlStored *stored, const RlDataset *dataset)
{
    const RlFacts *facts = dataset->source->facts;
    const gboolean moved = g_strcmp0(self->fingerprint, facts->fingerprint) != 0;
    g_free(self->fingerprint);
    self->fingerprint = g_strdup(facts->fingerprint);
    self->saved = moved ? self->read : self->saved;
    g_array_unref(self->notes);
    self->notes = rl_notes_copy(stored->notes);
    for (guint i = self->read; i < self->edits->len; i++)
        rl_notes_put(self->notes, &g_array_index(self->edits, RlNote, i));

    g_autoptr(GArray) notes = rl_notes_copy(self->notes);
    for (guint i = 0; i < notes->len; i++) {
        RlNote *note = &g_array_index(notes, RlNote, i);
        const gboolean unseen = !note->function;
        if ((unseen && rl_note_place(note, dataset, NULL)) || stored->inherited)
            add_edit(self, note);
    }
    if (self->saved < self->edits->len)
        rl_notebook_save(self, NULL);
}
