/* The few rows that say where a frame's or a call's time went, against the usual. They are read off
 * the contrast that found the cause, so they agree with its sentence. */
#pragma once

#include <rankline/analysis/contrast.h>

#define RL_BREAKDOWN_ROWS 10U

/* What is broken down, and against what. */
typedef enum {
    RL_OF_FRAME,         /* against a typical one */
    RL_OF_PHASE,         /* the mean of slow frames, against a typical one */
    RL_OF_TREND,         /* the frames at the run's end, against those at its start */
    RL_OF_CALL,          /* against the usual calls on its path */
    RL_OF_TYPICAL_FRAME, /* these three are against nothing */
    RL_OF_STRETCH,
    RL_OF_WORK,    /* of all threads, without their rest */
    RL_OF_COUNTER, /* no time, but the calls that acquire and release */
} RlBreakdownKind;

typedef enum {
    RL_ROW_PATH,      /* with all that it calls */
    RL_ROW_SELF,      /* a path without its callees */
    RL_ROW_WAIT,      /* a path that mostly waits */
    RL_ROW_ELSEWHERE, /* what another thread ran during the wait above it */
    RL_ROW_WAITS,     /* all other waiting */
    RL_ROW_BLOCKED,
    RL_ROW_PREEMPTED,
    RL_ROW_BETWEEN,
    RL_ROW_REST,
} RlRowKind;

typedef struct {
    RlRowKind kind;
    guint depth;        /* rows of depth 0 add up to the whole; any other is part of one above it */
    gboolean blamed;    /* the cause names it */
    gboolean skips;     /* its caller has no row, though a caller further out has */
    gboolean elsewhere; /* it ran on another thread, so it has nothing usual */
    guint32 node;       /* its path in the profile that it was read from, or 0 */
    guint32 function, caller;  /* either may be RL_NONE */
    guint32 track;             /* of RL_ROW_ELSEWHERE */
    RlChange change;           /* for each unit */
    gint64 acquired, released; /* in place of that, for a counter */
} RlBreakdownRow;

typedef struct {
    RlBreakdownKind kind;
    double units, usual_units; /* how many frames or calls each side is a mean of; 0 for none */
    guint32 function;          /* of RL_OF_CALL */
    guint count;
    RlBreakdownRow rows[RL_BREAKDOWN_ROWS];
} RlBreakdown;

/* Breaks down the path `top`: the call's node for RL_OF_CALL, and otherwise 0, the whole profile.
 * The culprit's rows count only the kinds of time in `uses`, to agree with the finding's sentence.
 * The caller frees the result with g_free(). */
RlBreakdown *rl_breakdown_new(RlBreakdownKind kind, const RlContrast *contrast,
                              const RlCause *cause, guint32 top, guint uses);

/* NULL gives NULL. */
static inline RlBreakdown *rl_breakdown_copy(const RlBreakdown *breakdown)
{
    return breakdown ? g_memdup2(breakdown, sizeof *breakdown) : NULL;
}

/* The callers of the functions that have `signs`, with the path `blamed` first. The caller frees
 * the result with g_free(). */
RlBreakdown *rl_breakdown_of_counter(const RlProfile *profile, const gint8 *signs, guint32 blamed);
