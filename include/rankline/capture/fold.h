/* Finds calls that repeat, alone or as a sequence, by name. */
#pragma once

#include <rankline/capture/capture.h>

/* `times` rounds of `period` calls. A call that does not repeat is one round of one. */
typedef struct {
    guint32 period, times;
} RlRepeat;

/* The repeat that covers most of `calls` from their first. */
RlRepeat rl_fold_first(const RlCapture *capture, RlSiblings calls);

/* Appends "28 × (a, b, c)", or "6 × a". */
void rl_fold_describe(GString *out, const RlCapture *capture, RlCallRef first, RlRepeat repeat);
