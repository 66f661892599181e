/* A view as text. The same options are typed on the command line, copied as a command and stored
 * between runs. */
#pragma once

#include <rankline/formats/load.h>

/* Every member is owned, and NULL when not given. */
typedef struct {
    char *from, *to, *frame, *track, *max_rank, *listing, *threads, *event, *marker, *budget;
    GStrv hide, wait;
    char *axis, *highlight, *at_least, *select, *finding, *scroll;
    GStrv notes, collapse, expand, pin;
    char *track_order, *track_filter;
    char *timestamps, *units;
    char *counters;
} RlOptions;

typedef enum {
    RL_OPTIONS_SCOPE = 1, /* what to look at */
    RL_OPTIONS_VIEW = 2,  /* how the timeline shows it */
    RL_OPTIONS_TIMES = 4, /* how times are written */
    RL_OPTIONS_COUNTERS = 8,
    RL_OPTIONS_DATASET = 1024, /* those of the scope that take work: what is hidden, and the like */
} RlOptionSets;

void rl_options_clear(RlOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlOptions, rl_options_clear)

/* Adds entries that fill in `options`, which must outlive the context. */
void rl_options_add_entries(RlOptions *options, GOptionContext *context, RlOptionSets sets);

/* Replaces each member of `options` in `sets` with a copy of that of `from`. */
void rl_options_copy(RlOptions *options, const RlOptions *from, RlOptionSets sets);

/* Makes the changes that lead from `before` to `after`, and leaves the rest of `options` alone. A
 * list gains and loses single values. */
void rl_options_merge(RlOptions *options, const RlOptions *before, const RlOptions *after,
                      RlOptionSets sets);

gboolean rl_options_any(const RlOptions *options, RlOptionSets sets);
gboolean rl_options_equal(const RlOptions *a, const RlOptions *b, RlOptionSets sets);
gboolean rl_options_has_key(const char *key);
gboolean rl_options_listing_mode(const RlOptions *options, RlListingMode *mode, GError **error);

/* A quoted shell command that opens `file` with these options. The caller frees it. */
char *rl_options_command(const RlOptions *options, const char *file);

/* Read and write one group of a key file. */
void rl_options_read(RlOptions *options, GKeyFile *file, const char *group);
void rl_options_write(const RlOptions *options, GKeyFile *file, const char *group);
