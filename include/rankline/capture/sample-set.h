/* The samples of a profile, as a reader gathers them, and the flame chart that is made of one
 * event's. Whatever takes a builder fails through it. */
#pragma once

#include <rankline/capture/builder.h>

#define RL_MAX_EVENTS 4096U
#define RL_MAX_SAMPLES 500000000U
#define RL_MAX_SAMPLED_STACKS 10000000U

/* The stack with no frames. */
#define RL_EMPTY_STACK 0U
/* The time of a sample that has none. */
#define RL_UNTIMED G_MININT64

typedef struct {
    gint64 ns;
    gint64 period; /* its weight, above 0 */
    guint32 thread, stack;
} RlStackSample;

typedef enum {
    RL_PERIOD_EVENTS,
    RL_PERIOD_NS,
    RL_PERIOD_SAMPLES, /* one entry stands for that many samples */
} RlPeriodUnit;

/* A better name for a symbol, which the caller frees, or NULL. */
typedef char *(*RlRename)(const char *name, gsize length);

/* `rename` is asked once for each name. */
RlSampleSet *rl_sample_set_new(RlRename rename);
void rl_sample_set_free(RlSampleSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlSampleSet, rl_sample_set_free)

/* The number of the function with this name, which is copied. */
guint32 rl_sample_set_function(RlSampleSet *set, RlBuilder *builder, const char *name,
                               gsize length);

gboolean rl_sample_set_has_function(const RlSampleSet *set, const char *name);

/* The stack in which the innermost frame of `callers` calls `function`. */
guint32 rl_sample_set_stack(RlSampleSet *set, RlBuilder *builder, guint32 callers,
                            guint32 function);

/* Marks that the innermost frame of a stack that has callers is inlined into the next. */
void rl_sample_set_mark_inlined(RlSampleSet *set, guint32 stack);

/* Events are numbered from 0 as they are first met. The name may be empty. */
guint32 rl_sample_set_event(RlSampleSet *set, RlBuilder *builder, const char *name, gsize length,
                            RlPeriodUnit unit);

/* Threads are numbered from 0 as they are added. Takes `name`, which may be NULL. */
void rl_sample_set_add_thread(RlSampleSet *set, char *name);

void rl_sample_set_add(RlSampleSet *set, RlBuilder *builder, guint32 event, RlStackSample sample);

/* Counts an event of RL_PERIOD_SAMPLES in so many `parts` of a sample, both its periods so far and
 * those to come. Call it at most once. */
void rl_sample_set_divide(RlSampleSet *set, RlBuilder *builder, guint32 event, gint64 parts);

/* Feeds the builder a track for each thread of the default event: a clock, else cycles, else the
 * one with the most samples. Takes the set. */
void rl_sample_set_build(RlSampleSet *set, RlBuilder *builder, const RlProgress *progress);

/* The events that can be chosen, or none if the file has only one. The caller frees them. */
GStrv rl_capture_events(const RlCapture *capture);

/* The same file's capture of another event, by its name with or without modifiers; of the default
 * one for NULL. `capture` must not be filtered. The caller unrefs the result. */
RlCapture *rl_capture_with_event(RlCapture *capture, const char *event, const RlProgress *progress,
                                 GError **error);
