/* All that is worked out from a capture before anything can be shown. It never changes: hiding a
 * function makes another, so any thread may read it. */
#pragma once

#include <rankline/analysis/frames.h>
#include <rankline/analysis/outline.h>
#include <rankline/capture/filter.h>
#include <rankline/capture/separate.h>
#include <rankline/view/options.h>

typedef struct {
    char *title;        /* the file's base name */
    RlCapture *source;  /* with its event and threads as asked for */
    RlCapture *capture; /* the source, filtered */
    RlFrames *frames;   /* NULL unless asked for */
    RlPathMeans *means; /* of the capture; filled in when first needed */
    guint32 track;      /* the chosen one, or the first with calls */

    /* Finding these reads every record, so it takes RL_WITH_FRAMES and no RL_IN_FILE_ORDER.
     * Otherwise the order is the file's, no track is idle, and `busiest` is `track`. */
    guint32 *order;  /* every track once, as shown until the user arranges them */
    guint8 *idle;    /* for each track: it is one of many, and does next to nothing */
    guint32 busiest; /* the thread that works most */

    RlFilter filter;
    RlListingMode listing;
    RlThreadsMode threads;
    char *marker;
    GStrv wait;
} RlDataset;

typedef enum {
    RL_WITH_FRAMES = 1,
    RL_WITH_COUNTERS = 2, /* for a scene */
    RL_WITH_ROWS = 4,     /* filled in now, for a thread that must not wait for them */
    RL_IN_FILE_ORDER = 8, /* no timeline will be drawn, so the tracks need not be sorted */
} RlSceneParts;

/* Does the work that the RL_OPTIONS_DATASET call for. The caller unrefs the result. */
RlDataset *rl_dataset_new(RlCapture *source, const char *title, const RlOptions *options,
                          RlSceneParts parts, const RlProgress *progress, GError **error);

/* The same for a window whose options have changed. It shares what it can with the `old` one. */
RlDataset *rl_dataset_renew(const RlDataset *old, const RlOptions *options,
                            const RlProgress *progress, GError **error);
RlDataset *rl_dataset_ref(RlDataset *dataset);
void rl_dataset_unref(RlDataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlDataset, rl_dataset_unref)

static inline gboolean rl_dataset_has_frames(const RlDataset *dataset)
{
    return dataset->frames && rl_frames_count(dataset->frames) > 0;
}

/* Sets the RL_OPTIONS_DATASET of `options` to those that give it again. */
void rl_dataset_describe(const RlDataset *dataset, RlOptions *options);
