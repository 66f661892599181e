/* What a worker does to turn a file into a dataset. */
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
    RlOptions options; /* those given, or else the stored view */
    gboolean restored; /* they are the stored view */
    RlStored stored;
    GFile *file; /* with a folder resolved */
    GFileMonitor *monitor;
    GPtrArray *problems; /* GError: what had to be left out */
} RlOpened;

RlOpening *rl_opening_copy(const RlOpening *opening);
void rl_opening_free(RlOpening *opening);
void rl_opened_free(RlOpened *opened);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlOpened, rl_opened_free)

/* The caller frees the result. */
RlOpened *rl_open(const RlOpening *opening, const RlProgress *progress, GError **error);

/* The same for as much as rl_open() has kept, with nothing from the store; or NULL. */
RlOpened *rl_open_beginning(const RlOpening *opening, const RlProgress *progress);

/* Makes the dataset and the counters again, for options that have changed. */
gboolean rl_opened_remake(RlOpened *opened, const char *counters, const RlProgress *progress,
                          GError **error);
