/* What the files that gather, sort and lay out samples share. */
#pragma once

#include <rankline/capture/path-tree.h>
#include <rankline/capture/sample-set.h>

typedef struct {
    guint32 function, callers, depth; /* it begins as RlPathKey does */
    gboolean inlined;
} RlSampledStack;

typedef struct {
    RlArray samples; /* RlStackSample */
    RlPeriodUnit unit;
    gint64 total;     /* of the periods */
    gint64 parts;     /* the period of one sample, where they are counted */
    gboolean untimed; /* some sample has no time */
} RlSampledEvent;

struct RlSampleSet {
    RlNames functions, event_names;
    RlRename rename;
    RlArray renamed;   /* guint32: for each function, the one that stands for it */
    RlPathTree stacks; /* of RlSampledStack */
    GArray *events;    /* RlSampledEvent */
    GPtrArray *threads;
    guint64 n_samples;
};

static inline RlSampledEvent *rl_sampled_event(const RlSampleSet *set, guint32 event)
{
    return &g_array_index(set->events, RlSampledEvent, event);
}

/* Orders an event's samples by thread, then by time or else by stack. FALSE when memory runs out.
 */
gboolean rl_sample_set_sort(const RlSampleSet *set, RlSampledEvent *event);

/* Of an event that has samples, and is sorted. */
void rl_sample_set_lay_out(const RlSampleSet *set, guint32 number, RlBuilder *builder,
                           const RlProgress *progress);
