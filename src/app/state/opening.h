/* What a worker does to turn a file into a dataset. */
#pragma once

#include <rankline/view/scene.h>
#include <rankline/view/store.h>

typedef struct {
    GFile *file;   /* or else */
    GBytes *bytes; /* or else standard input */
    RlOptions options;
    gboolean again; /* the stored view is then of no use */
} RlOpening;

typedef struct {
    RlDataset *dataset;
    RlCounters *counters;
    RlOptions options; /* those given, or else the stored view */
    RlStored stored;
    GFile *file; /* with a folder resolved */
    GFileMonitor *monitor;
    GPtrArray *problems; /* GError: what had to be left out */
} RlOpened;

void rl_opening_free(RlOpening *opening);
void rl_opened_free(RlOpened *opened);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlOpened, rl_opened_free)

/* The caller frees the result. */
RlOpened *rl_open(const RlOpening *opening, const RlProgress *progress, GError **error);
