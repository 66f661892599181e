/* The report's section on slow frames, grouped by cause. */
#pragma once

#include <rankline/export/finding.h>

gboolean rl_report_append_frames(RlOutput *output, const RlSubject *subject, gint64 budget_ns,
                                 const RlProgress *progress, GError **error);
