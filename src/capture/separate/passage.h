/* A stretch of a mixed track that is read in one go, and the threads' stacks along it. */
#pragma once

#include <rankline/capture/track.h>

#include "grammar.h"

/* What one record is taken to be. */
typedef struct {
    guint8 thread : 4;
    guint8 losses : 4; /* exits that the thread left out just before it */
} RlChoice;

typedef struct {
    guint32 count;      /* records that are loaded */
    guint32 wanted;     /* of those, to be read; the rest may decide how */
    guint32 *functions; /* or RL_LEAVE */
    guint32 *times;     /* in ticks of about a millisecond */
    RlChoice *choices;
    const RlTrack *track;
    guint32 first;         /* the number of the first in the track */
    const guint32 *floors; /* for each block: the lowest depth from its end to the next gap */
} RlPassage;

typedef struct {
    RlArray stacks[RL_MAX_THREADS]; /* guint32: contexts, the first outside any call */
    guint32 times[RL_MAX_THREADS];  /* of each one's last record */
    guint32 count, current, losses;
} RlThreads;

/* Each returns FALSE when memory runs out. Resetting closes all calls. */
gboolean rl_threads_reset(RlThreads *threads);
gboolean rl_threads_copy(RlThreads *threads, const RlThreads *from);
void rl_threads_clear(RlThreads *threads);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlThreads, rl_threads_clear)

/* Takes the threads through the choices from `first` to `end`, and counts each in the grammar
 * `times` times, which may be 0 or negative. */
void rl_passage_replay(const RlPassage *passage, guint32 first, guint32 end, RlThreads *threads,
                       RlGrammar *grammar, gint32 times);

/* Counts likewise what can be believed of the nesting as it was recorded. */
void rl_passage_count_recorded(const RlPassage *passage, RlGrammar *grammar, gint32 times);

/* Makes the choices, and takes the threads through them. Returns how many, which is at least
 * `wanted`; `searched` counts those that took a search. */
guint32 rl_passage_choose(const RlPassage *passage, RlThreads *threads, RlGrammar *grammar,
                          guint32 *searched);

/* The same from `first` until the doubt about the record at `doubtful` is settled. */
guint32 rl_passage_search(const RlPassage *passage, guint32 first, guint32 doubtful,
                          const RlThreads *threads, RlGrammar *grammar);
