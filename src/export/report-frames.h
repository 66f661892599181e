/* The report's table of a finding's worst frames. */
#pragma once

#include <rankline/findings/findings.h>

/* Copies the finding's worst rows out of `all`, which is rl_frames_table() for the report's range.
 */
void rl_report_append_frames(RlOutput *output, RlFrames *all_frames, const RlTable *all,
                             const RlFinding *finding);
