/* Deals a mixed track's records out to threads. */
#pragma once

#include <rankline/capture/capture.h>
#include <rankline/capture/roles.h>

/* Fills `runs` with an RlRun for each change of thread, lost exit and gap. Their tracks are
 * numbered in order of appearance, and their `record` is not set. Unless the mixing is `proven`,
 * they are left empty if the calls are too irregular to judge by. */
gboolean rl_infer_threads(const RlCapture *recorded, const RlRoleSet *roles, gboolean proven,
                          RlArray *runs, const RlProgress *progress, GError **error);
