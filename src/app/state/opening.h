/* What a worker does to turn a file into a dataset. Both structures are atomic RcBoxes. */
#pragma once

#include <rankline/view/scene.h>
#include <rankline/view/store.h>

typedef struct {
    GFile *file;   /* or else */
    GBytes *bytes; /* or else standard input */
    RlOptions options;
    gboolean again;         /* the stored view is then of no use */
    RlBeginning *beginning; /* where that is kept; may be NULL */
} RlOpening;

typedef struct {
    RlDataset *dataset;
    RlCounters *counters;
    RlOptions asked;   /* those given, or else the stored view */
    RlOptions options; /* those, with what was changed while the file was read */
    RlStored stored;
    GFile *file; /* with a folder resolved */
    GFileMonitor *monitor;
    GPtrArray *problems; /* GError: what had to be left out */
} RlOpened;

void rl_opening_unref(gpointer opening);
void rl_opened_unref(gpointer opened);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlOpened, rl_opened_unref)

/* Each of these is the `run` of an RlTaskType, and returns an RlOpened. This takes an RlOpening. */
gpointer rl_open(const RlScene *unused, gconstpointer input, const RlProgress *progress,
                 GError **error);

/* The same for as much as rl_open() has kept, with nothing from the store. It sets no error. */
gpointer rl_open_beginning(const RlScene *unused, gconstpointer input, const RlProgress *progress,
                           GError **error);

/* Makes an RlOpened's dataset and counters again, for options that have changed. */
gpointer rl_opened_remake(const RlScene *unused, gconstpointer input, const RlProgress *progress,
                          GError **error);
