/* Counters that users define: calls of some functions, less calls of others. They are counted in
 * the unfiltered capture, so that hiding a function changes none of them. */
#pragma once

#include <math.h>
#include <rankline/analysis/frames.h>

#define RL_MAX_COUNTERS 64U
#define RL_MAX_COUNTERS_BYTES 65536U

#define RL_BOM "\xef\xbb\xbf"

typedef enum {
    RL_COUNTER_NAME,
    RL_COUNTER_ADD,
    RL_COUNTER_SUBTRACT,
    RL_N_COUNTER_FIELDS
} RlCounterField;

typedef struct {
    char *name;
    GStrv add, subtract;              /* whole names or globs */
    char *text;                       /* its lines in the file, with the comments above them */
    guint lines[RL_N_COUNTER_FIELDS]; /* their numbers, from 1; 0 for one that it lacks */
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
 * if both changed one counter, or `text` or the file has a mistake, nothing is saved. A NULL `path`
 * means the user's own file. Returns the text now in the file, which the caller frees. */
char *rl_counter_rules_save(const char *path, const char *base, const char *text, GError **error);

/* Where the window keeps the user's counters. The caller frees it. */
char *rl_counter_rules_path(void);

/* A counter as a form shows it. Names of functions are separated by ";". */
typedef struct {
    const RlCounterRule *rule; /* borrowed: what it began as; may be NULL */
    char *fields[RL_N_COUNTER_FIELDS];
} RlCounterDraft;

/* An array of RlCounterDraft, one for each rule, which the caller unrefs; and one more for it. */
GPtrArray *rl_counter_drafts_new(const GPtrArray *rules);
RlCounterDraft *rl_counter_drafts_add(GPtrArray *drafts, const RlCounterRule *rule);

/* A sentence on what is wrong with a field of one of the drafts, or NULL. */
const char *rl_counter_draft_check(const GPtrArray *drafts, const RlCounterDraft *draft,
                                   RlCounterField field);

/* `text`, whose `rules` these are, with the drafts in their place. A rule with no draft loses its
 * lines, but no comment is lost. The caller frees the result. */
char *rl_counter_drafts_write(const GPtrArray *drafts, const char *text, const GPtrArray *rules);

/* The patterns in a field; the field with or without one of them; and the pattern that names a
 * function. The caller frees each. */
GStrv rl_counter_patterns_split(const char *text);
char *rl_counter_patterns_toggle(const char *text, const char *pattern, gboolean listed);
char *rl_counter_pattern(const char *function);

/* A counter's value: a whole number in full, any other to four digits. */
RlShortText rl_value_text(double value);

/* With no value in it, `lowest` is above `highest`. */
typedef struct {
    double lowest, highest;
} RlExtent;

#define RL_NO_EXTENT ((RlExtent){INFINITY, -INFINITY})

static inline RlExtent rl_extent_join(RlExtent a, RlExtent b)
{
    return (RlExtent){MIN(b.lowest, a.lowest), MAX(b.highest, a.highest)};
}

/* A segment tree over blocks of values, which gives the extent of any run of them. */
typedef struct RlExtentTree RlExtentTree;

/* Counted calls in their order. Each is a step up or down from 0. */
typedef struct {
    RlBitset ups;
    RlExtentTree *tree;
} RlSteps;

typedef struct {
    RlBitset counted; /* by ordinal; empty if nothing is */
    RlSteps steps;
} RlCounterTrack;

typedef struct {
    char *name;
    gint8 *signs; /* for each function */
    RlCounterTrack *tracks;
    RlSteps merged; /* by time, and within a tick as on Spread; empty if one track has them all */
    guint32 only_track; /* that one, or RL_NONE */
    gint64 calls;
    gboolean has_lane; /* a preset that only counts at the start and the end of a run has none */
    gboolean preset;   /* the user did not define it */
    gboolean balanced; /* its rule both adds and subtracts, so it is not meant to grow */
} RlCounter;

typedef struct {
    RlCapture *capture;
    GPtrArray *counters; /* RlCounter: those that count some call */
    GHashTable *trees;   /* RlExtentTree, by RlSeries */
    char *remark;        /* tells of the user's names that match no function; or NULL */
} RlCounters;

/* The caller unrefs the result. */
RlCounters *rl_counters_new(RlCapture *capture, const GPtrArray *rules, const RlProgress *progress,
                            GError **error);
RlCounters *rl_counters_ref(RlCounters *counters);
void rl_counters_unref(RlCounters *counters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlCounters, rl_counters_unref)

/* The steps of one track or (RL_NONE) of all. Borrowed. */
const RlSteps *rl_counter_steps(const RlCounter *counter, guint32 track);

/* The number of a track's steps before a record of `shown`: the counters' capture, or one filtered
 * from it. */
guint32 rl_counter_steps_before(const RlCounter *counter, const RlCapture *shown, guint32 track,
                                guint32 record);

/* The value after `count` steps, and the extent of those after `first` to `last`, inclusive. */
gint64 rl_steps_value(const RlSteps *steps, gsize count);
RlExtent rl_steps_extent(const RlSteps *steps, gsize first, gsize last);

/* The number of samples up to and at `ns`. */
gsize rl_series_samples_until(const RlSeries *series, gint64 ns);

/* The extent of the values after `first` to `last` samples, inclusive. With NULL `counters` it has
 * to read them all. */
RlExtent rl_series_samples_extent(const RlCounters *counters, const RlSeries *series, gsize first,
                                  gsize last);

/* The lowest and highest value over a range of `shown`, on one track or (RL_NONE) on all. The value
 * that the range begins with is among them, so they are equal if nothing changes. */
RlExtent rl_counter_extent(const RlCounter *counter, const RlCapture *shown, guint32 track,
                           const RlRange *range);
RlExtent rl_series_extent(const RlCounters *counters, const RlSeries *series, const RlRange *range);

/* For each counter a row of totals and then its balance by caller, largest first. Rows link to the
 * last counted call, in the subject's capture. Its caption is the remark. The caller unrefs it. */
RlTable *rl_counters_table(const RlCounters *counters, const RlSubject *subject,
                           const RlProgress *progress);
