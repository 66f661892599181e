/* The durations of the calls in one slice of a listing. A line is written when its call enters, so
 * they are found beforehand, which is several times faster than filling in the rows. */
#pragma once

#include <rankline/capture/walk.h>

typedef struct RlDurations RlDurations;

/* For the calls that `walk` enters; it is not moved. Borrows both. */
RlDurations *rl_durations_new(const RlCapture *capture, const RlWalk *walk);
void rl_durations_free(RlDurations *durations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlDurations, rl_durations_free)

/* Writes that of the walk's call number `index`, as rl_call_duration_text() does, and returns its
 * end. `out` needs room for an RlShortText. */
char *rl_durations_write(RlDurations *durations, guint32 index, char *out);
