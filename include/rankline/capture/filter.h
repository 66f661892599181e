/* Hiding functions, ranks and tracks. The result is an ordinary capture. */
#pragma once

#include <rankline/capture/capture.h>

typedef struct {
    GStrv hide;       /* whole names or globs; may be NULL */
    guint32 max_rank; /* counted after hiding; RL_NONE for all */
    guint32 track;    /* RL_NONE for all */
} RlFilter;

/* A hidden call's time goes to its caller and its children move up. Returns a new reference:
 * to `source` itself if the filter is empty. */
RlCapture *rl_filter_apply(const RlFilter *filter, RlCapture *source, const RlProgress *progress,
                           GError **error);

/* A sentence that states what is hidden, or NULL if nothing is. The caller frees it. */
char *rl_filter_describe(const RlFilter *filter, const RlCapture *shown);
