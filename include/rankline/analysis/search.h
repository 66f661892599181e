/* The calls that match a search, indexed so that drawing and stepping cost next to nothing. */
#pragma once

#include <rankline/capture/range.h>

typedef struct {
    RlBitset enters; /* by record: where a match begins */
    RlBitset calls;  /* by rank, then index */
    RlBitset inside; /* likewise: the matches and all within them */

    guint32 before; /* matches in earlier tracks */
} RlTrackMatches;

typedef struct {
    RlCapture *capture;
    RlTrackMatches *tracks;
    guint32 count;
} RlSearch;

/* The pattern for the calls on one path from rank 0: "a" > "b", or > "a" for a single name. A quote
 * within a name is doubled. The caller frees it. */
char *rl_path_pattern(const char *const *path);

/* The names of such a pattern, which the caller frees; or NULL for any other. */
GStrv rl_path_pattern_parse(const char *pattern);

/* `pattern` is a substring, a glob, a whole name in double quotes or a path; NULL or "" matches
 * any. The caller unrefs the result, which holds a reference to `capture`. */
RlSearch *rl_search_new(RlCapture *capture, const char *pattern, gint64 at_least_ns,
                        const RlProgress *progress, GError **error);
RlSearch *rl_search_new_for_function(RlCapture *capture, guint32 function,
                                     const RlProgress *progress, GError **error);
RlSearch *rl_search_ref(RlSearch *search);
void rl_search_unref(RlSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlSearch, rl_search_unref)

/* Matches are numbered from 0, by track and then in listing order. */
RlCallRef rl_search_nth(const RlSearch *search, guint32 n);
guint32 rl_search_count_before(const RlSearch *search, guint32 track, guint32 record);

/* The next match after `record`, or the last before it, going round at the ends; or RL_NO_CALL. */
RlCallRef rl_search_step(const RlSearch *search, guint32 track, guint32 record, gboolean forward);

/* The index of the first match among `calls`, or RL_NONE. */
guint32 rl_search_first_among(const RlSearch *search, RlSiblings calls);
