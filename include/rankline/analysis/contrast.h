/* How one profile differs from another, path by path, and which path is to blame: a frame against
 * typical ones, late frames against early ones, a call against the others, or a run against an
 * earlier run. With nothing to set against it, all of a profile's time is the difference. */
#pragma once

#include <math.h>
#include <rankline/analysis/profile.h>

/* The least share of a difference that is worth naming. */
#define RL_NAMED_SHARE 0.2
/* A path that is called in a smaller share of the units before is new. */
#define RL_RARE_SHARE 0.5

/* What a sentence means by "most" and "mostly". */
static inline gboolean rl_is_most(double part, double whole)
{
    return 2 * part > whole;
}

/* Whether two counts or times are far enough apart that both are worth giving. */
static inline gboolean rl_figures_differ(double a, double b)
{
    return fabs(a - b) > MAX(fabs(a), fabs(b)) / 4;
}

/* It borrows the profiles. Every node here is one of `after`. */
typedef struct {
    const RlProfile *after, *before; /* `before` may be NULL */
    gboolean nested;                 /* `after` is one of the units of `before`, and is taken out */
    guint32 *twins;                  /* for each node, the same path in `before`, or RL_NONE */
} RlContrast;

/* Paths of different captures are matched by name. The caller clears the result. */
RlContrast rl_contrast_of(const RlProfile *after, const RlProfile *before, gboolean nested);
void rl_contrast_clear(RlContrast *contrast);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlContrast, rl_contrast_clear)

/* One path on both sides, for each unit. */
typedef struct {
    double calls, usual_calls;
    double ns, usual_ns;
    double excess_ns; /* the difference; 0 if it is negative, or the clock alone could give it */
} RlChange;

/* In a set of uses, with all that the path calls. */
RlChange rl_contrast_change(const RlContrast *contrast, guint32 node, guint uses);

/* The same of each path's self time, with the time for which it was off the processor. That of node
 * 0 is the time between calls. The caller frees the array. */
RlChange *rl_contrast_self_changes(const RlContrast *contrast, guint uses);

typedef enum {
    RL_GREW_SLOWER, /* each call takes longer */
    RL_GREW_NEW,    /* most units before have no such call */
    RL_GREW_COUNT,  /* there are more calls */
} RlGrowth;

typedef struct {
    guint32 node;  /* 0 for the time between calls; RL_NONE if nothing exceeds the noise */
    guint32 inner; /* that, or the callee in which most of its excess is spent */
    RlGrowth growth;
    double ns; /* its excess */
} RlCulprit;

/* The path at or beneath `top` that accounts for the excess in a set of uses. */
RlCulprit rl_contrast_culprit(const RlContrast *contrast, guint32 top, guint uses);

/* Why some time was spent. */
typedef struct {
    RlCulprit culprit;
    RlUse use;
    /* If the culprit waited for another thread: that thread during the wait, and what it ran. */
    RlProfile other;
    RlCulprit holder;
    gboolean chained; /* it held up a third thread, which ended the wait */
    gboolean asked;   /* the culprit waited for a server's reply */
} RlCause;

/* Weighs the work, the waits and the pre-emption beneath `top`. Rest that no other thread accounts
 * for is no cause. Fills a zeroed `cause`, which the caller clears even after a failure. */
gboolean rl_contrast_cause(const RlContrast *contrast, guint32 top, RlCause *cause, GError **error);

/* Where all of the time is to be accounted for: makes rest the cause, if that dwarfs it. */
void rl_cause_admit_rest(RlCause *cause, const RlContrast *contrast, guint32 top);

static inline gboolean rl_cause_is_held(const RlCause *cause)
{
    return cause->other.stacks != NULL;
}

static inline gboolean rl_cause_is_rest(const RlCause *cause)
{
    return cause->use == RL_USE_IDLE && !rl_cause_is_held(cause);
}

/* The culprit's excess, less any time for which a thread that only seems to have held it up was
 * pre-empted. */
double rl_cause_size(const RlCause *cause);

/* The longest call of the path to blame, on whichever thread; or RL_NO_CALL_RECORD. */
RlCallRecord rl_cause_call(const RlContrast *contrast, const RlCause *cause);

/* The wait that this call held up, if it is another thread's; or RL_NO_CALL_RECORD. */
RlCallRecord rl_cause_waiter(const RlContrast *contrast, const RlCause *cause);
void rl_cause_clear(RlCause *cause);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlCause, rl_cause_clear)

/* The call that ended a wait which `holder` held up. Unless the trace says which, it is a guess: of
 * that and its callers, the one that ends with the wait, or else the innermost that goes on. */
RlCallRecord rl_wait_waker(const RlCapture *capture, RlCallRecord waiter, RlCallRecord holder);

/* The same for any call, which costs a pass over the other threads for its length. `waker` is
 * RL_NO_CALL_RECORD if it waits for no thread, or none can be told. */
gboolean rl_wait_find_waker(const RlProfiler *profiler, RlCallRecord waiter, RlCallRecord *waker,
                            GError **error);

/* A trend is judged by one value for each of so many equal stretches. */
#define RL_STRETCHES 8U

/* Whether the values rise step by step to the end, unlike one jump or a cache that fills. */
gboolean rl_keeps_rising(const double values[RL_STRETCHES]);
