/* Cuts a mixed track into the steps that are dealt out to threads. Near a wait or a contradiction
 * each record is a step. Elsewhere whole calls go together, and so keep their recorded nesting. */
#pragma once

#include <rankline/capture/capture.h>

#include "call-graph.h"

#define RL_STEP_FUNCTIONS 4U

typedef enum {
    RL_STEP_ENTERS,
    RL_STEP_LEAVES,
    RL_STEP_CALLS, /* whole ones, which follow one another without a pause */
} RlStepKind;

typedef struct {
    RlStepKind kind;
    guint32 first, end;  /* records */
    guint32 pause, span; /* in ticks: before it, and within it */
    gboolean doubtful;   /* it is near a wait or a contradiction */
    guint count;
    guint32 functions[RL_STEP_FUNCTIONS]; /* of its outermost calls, each once */
    guint32 last;                         /* of the last of those calls */
    RlRoleSet roles;                      /* of all those functions */
} RlMixedStep;

typedef struct {
    const RlTrack *track;
    const RlRoleSet *roles;
    gint64 tick_ns;    /* the clock's, or a millisecond if that is much finer */
    RlBitset doubtful; /* records */
} RlMixedSteps;

/* FALSE when memory runs out. */
gboolean rl_mixed_steps_init(RlMixedSteps *steps, const RlCapture *recorded,
                             const RlCallGraph *graph, const RlProgress *progress);
void rl_mixed_steps_clear(RlMixedSteps *steps);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlMixedSteps, rl_mixed_steps_clear)

/* The step that begins at the record `first`, and ends by `end`. */
RlMixedStep rl_mixed_step_at(const RlMixedSteps *steps, guint32 first, guint32 end);
