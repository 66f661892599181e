/* The "info" file: how a recording was made, and how its program ended. */
#pragma once

#include <rankline/base/array.h>

/* What the recorder's options leave out. Each explains more silence than those before it. */
typedef enum {
    RL_FILTER_NONE,
    RL_FILTER_INNER,     /* deep calls, or library calls */
    RL_FILTER_BRIEF,     /* short calls */
    RL_FILTER_FUNCTIONS, /* any function, even a thread's first */
    RL_FILTER_PERIODS,   /* all that happens while tracing is off */
} RlUftraceFilter;

typedef struct {
    const char *text; /* borrowed */
    gboolean cut;
    gboolean big_endian, relative_symbols, estimated_returns;
    guint word_bytes, max_depth;
    guint perf_files; /* how many were written */
    RlUftraceFilter filter;
    gboolean saw_end; /* uftrace recorded until the program ended */
    gboolean exited;  /* and no signal ended it */
} RlUftraceInfo;

/* Returns why the file cannot be read, which the caller frees, or NULL. */
GError *rl_uftrace_read_info(const RlArray *file, RlUftraceInfo *info);
