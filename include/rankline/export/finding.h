/* What a frame or a range shows, in a sentence or two for people. The caller frees each result. */
#pragma once

#include <rankline/analysis/frames.h>

/* "67 ms, four times a typical frame. glLinkProgram took 51 ms, and typical frames do not call it."
 * An ordinary frame says so, and where its time goes. The subject's range plays no part. */
char *rl_frame_finding(const RlSubject *subject, guint32 index, gint64 budget_ns,
                       const RlProgress *progress, GError **error);

/* How the range's frames keep the budget, and why the worst did not; or else its longest call: "The
 * second gcoOS_LoadLibrary took 505 ms." The subject's frames may be NULL. */
char *rl_range_finding(const RlSubject *subject, gint64 budget_ns, const RlProgress *progress,
                       GError **error);
