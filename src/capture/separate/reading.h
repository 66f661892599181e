/* One way to have dealt the steps so far out to threads, and what the next step would cost it. */
#pragma once

#include <rankline/capture/path-tree.h>

#include "steps.h"

#define RL_MAX_THREADS 8U
/* A reading that needs the last of these has too many threads. */
#define RL_THREAD_SLOTS (RL_MAX_THREADS + 1)
/* Threads that never call the API cannot be told apart, so they count as one group after those. */
#define RL_WORKERS RL_THREAD_SLOTS

typedef struct {
    guint32 path;        /* its open calls; 0 outside any */
    guint32 last;        /* the last child of the innermost, or RL_NONE */
    guint32 since, time; /* in ticks: when the outermost began, and its last step */
    /* The rare children that one of its open calls has paid for, a bit for each, and that call. */
    guint32 paid, paid_path;
} RlThread;

typedef struct {
    guint64 hash; /* of the stacks; workers that change places leave it as it is */
    RlThread threads[RL_THREAD_SLOTS];
    guint count, current;
    guint callers; /* a bit for each thread that has called the API */
    guint32 losses;
    float cost;
} RlReading;

static inline gboolean rl_reading_is_caller(const RlReading *reading, guint thread)
{
    return (gboolean)(reading->callers >> thread & 1);
}

/* What all readings share. */
typedef struct {
    const RlCallGraph *graph;
    RlPathTree paths;
    const RlMixedStep *step;
    guint32 time; /* at which it begins */
    /* For each of its functions and each group: the cost of its being another group's habit. */
    float foreign[RL_STEP_FUNCTIONS][RL_WORKERS + 1];
    gboolean unheard_of[RL_STEP_FUNCTIONS]; /* it is no group's at all */
    guint32 (*habits)[RL_WORKERS + 1]; /* by function: its API calls and outermost calls so far */
    guint32 totals[RL_WORKERS + 1];    /* of all functions */
} RlSetting;

/* Borrows `graph`. FALSE when memory runs out. */
gboolean rl_setting_init(RlSetting *setting, const RlCallGraph *graph, guint32 functions);
void rl_setting_clear(RlSetting *setting);

/* Brings on the next step, and later ends it, learning from the best reading that took it. */
void rl_setting_begin_step(RlSetting *setting, const RlMixedStep *step);
void rl_setting_end_step(RlSetting *setting, const RlReading *best);

/* Whether the step cannot well lie beneath a path. */
gboolean rl_setting_contradicts(const RlSetting *setting, guint32 path);

/* The caller of a path's innermost call, if the step contradicts that call and so it may have lost
 * its exit; otherwise RL_NONE. */
guint32 rl_setting_lose_exit(const RlSetting *setting, guint32 path);

/* The cost of the step's time, whoever takes it. */
float rl_reading_pause_cost(const RlReading *reading, const RlSetting *setting);

/* The cost of the step's being that thread's, which may be a new one. */
float rl_reading_switch_cost(const RlReading *reading, const RlSetting *setting, guint thread);

/* The further cost of the thread's taking it beneath `path`. */
float rl_reading_step_cost(const RlReading *reading, const RlSetting *setting, guint thread,
                           guint32 path);

/* Takes the step, after the thread has lost so many exits. FALSE when memory runs out. */
gboolean rl_reading_take_step(RlReading *reading, RlSetting *setting, guint thread, guint losses);

/* The same for readings that can go on in the same ways. */
guint64 rl_reading_key(const RlReading *reading);

/* Whether a thread other than the last step's is at work in a call, and so might have made it. */
gboolean rl_reading_is_contested(const RlReading *reading, const RlSetting *setting);

/* Closes all calls. */
void rl_reading_close(RlReading *reading);
