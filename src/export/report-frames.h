/* The report's table of a finding's worst frames. */
#pragma once

#include <rankline/findings/findings.h>

/* `all` is the table of the subject's frames. */
void rl_report_append_frames(RlOutput *output, RlFrames *all_frames, const RlTable *all,
                             const RlFinding *finding);
