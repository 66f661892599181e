/* What a reader provides. The table of formats is in recognise.c. */
#pragma once

#include <rankline/capture/builder.h>
#include <rankline/formats/load.h>

#include "formats/io/input.h"

/* For a call that its file does not name. It is data, so it is not translated. */
#define RL_UNNAMED "(unnamed)"

typedef struct {
    RlInput *input;
    RlBuilder *builder; /* a reader fails through it, and stops once it has failed */
    RlListingMode listing;
    const RlProgress *progress;
} RlReading;

typedef struct {
    const char *name;
    /* Looks at the head of the input without consuming it. */
    gboolean (*recognise)(const RlInput *input);
    void (*read)(const RlReading *reading);
    gboolean binary; /* its last byte could be any, so the reader tells where padding begins */
} RlFormat;

/* Whether every line of the head is a stack and its count, as those of many a table are too. */
gboolean rl_folded_fits(const RlInput *input);

extern const RlFormat rl_format_perfetto, rl_format_chrome, rl_format_listing,
    rl_format_function_graph, rl_format_perf_script, rl_format_ftrace, rl_format_folded,
    rl_format_neutrino, rl_format_etl, rl_format_recording, rl_format_database;
