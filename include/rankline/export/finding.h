/* What a range shows, in a sentence or two for people. The caller frees the result. */
#pragma once

#include <rankline/analysis/diagnosis.h>

/* How the range's frames keep the budget, and why the worst did not; or else its longest call: "The
 * second gcoOS_LoadLibrary took 505 ms." The subject's frames may be NULL. */
char *rl_range_finding(const RlSubject *subject, gint64 budget_ns, const RlProgress *progress,
                       GError **error);
