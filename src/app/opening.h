/* What a worker does to turn a file into a scene. */
#pragma once

#include <rankline/view/scene.h>

typedef struct {
    GFile *file;
    GBytes *bytes;
    RlOptions options;
} RlOpening;

typedef struct {
    RlScene *scene;
    GFile *file; /* with a folder resolved */
    GFileMonitor *monitor;
    GStrv known_notes;
    gboolean storable;
    GError *problem; /* what had to be left out */
} RlOpened;

void rl_opening_free(RlOpening *opening);
void rl_opened_free(RlOpened *opened);

/* `previous` is the scene being reloaded, or NULL. The caller frees the result. */
RlOpened *rl_open(const RlOpening *opening, const RlScene *previous, const RlProgress *progress,
                  GError **error);
