/* Counters that users define: calls of some functions, less calls of others. They are counted in
 * the unfiltered capture, so that hiding a function changes none of them. */
#pragma once

#include <rankline/analysis/frames.h>

#define RL_MAX_COUNTERS 32U
#define RL_MAX_COUNTERS_BYTES 65536U

typedef struct {
    char *name;
    GStrv add, subtract; /* whole names or globs */
    char *text;          /* its lines in the file, with the comments above them */
} RlCounterRule;

/* The presets, as the text of a counters file. Static. */
const char *rl_counter_presets(void);

/* A preset's name translated, or else `name` itself. */
const char *rl_counter_title(const char *name);

/* An array of RlCounterRule that the caller unrefs. A mistake is reported with its line. */
GPtrArray *rl_counter_rules_parse(const char *text, gssize length, GError **error);

/* Whether it is one of the presets, unchanged. */
gboolean rl_counter_rule_is_preset(const RlCounterRule *rule);

/* The text of a counters file, and its rules; the caller frees them. A NULL `path` means the user's
 * own file or, if there is none, the presets. */
GString *rl_counter_rules_read(const char *path, GError **error);
GPtrArray *rl_counter_rules_load(const char *path, GError **error);

/* Saves `text`, an edit of `base`. What was saved there since `base` is kept, counter by counter;
 * if both changed one counter, or `text` has a mistake, nothing is saved. A NULL `path` means the
 * user's own file. Returns the text now in the file, which the caller frees. */
char *rl_counter_rules_save(const char *path, const char *base, const char *text, GError **error);

/* Where the window keeps the user's counters. The caller frees it. */
char *rl_counter_rules_path(void);

typedef struct {
    char *name;
    gint8 *signs;          /* for each function */
    RlBitset *ups, *downs; /* for each track, by ordinal; empty where nothing is counted */
    gint64 calls, lowest, highest;
} RlCounter;

typedef struct {
    RlCapture *capture;
    GPtrArray *counters; /* RlCounter */
    char *remark;        /* tells of the user's names that match no function; or NULL */
} RlCounters;

/* The caller unrefs the result. */
RlCounters *rl_counters_new(RlCapture *capture, const GPtrArray *rules, const RlProgress *progress,
                            GError **error);
RlCounters *rl_counters_ref(RlCounters *counters);
void rl_counters_unref(RlCounters *counters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlCounters, rl_counters_unref)

/* One track's part of the value, just before the call with this ordinal in the unfiltered capture.
 */
gint64 rl_counter_value(const RlCounter *counter, guint32 track, guint32 ordinal);

/* For each counter a row of totals and then its balance by caller, largest first. Rows link to the
 * last counted call, in the subject's capture. Its caption is the remark. The caller unrefs it. */
RlTable *rl_counters_table(const RlCounters *counters, const RlSubject *subject,
                           const RlProgress *progress);
