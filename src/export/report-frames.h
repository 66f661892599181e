/* The part of the report on slow frames. */
#pragma once

#include <rankline/findings/findings.h>

gboolean rl_report_append_frames(RlOutput *output, const RlSubject *subject,
                                 const RlFindings *findings, gint64 budget_ns,
                                 const RlProgress *progress, GError **error);
