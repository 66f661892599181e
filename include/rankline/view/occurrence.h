/* Which of a finding's occurrences a view means, when options have named the finding. */
#pragma once

#include <rankline/view/scene.h>

/* The finding at the occurrence whose call is selected, or else at the one that has most of the
 * range that was asked for, or else as it is. The caller unrefs the result. */
RlFinding *rl_scene_pick_occurrence(const RlScene *scene, RlFinding *finding);

/* Whether the options left it to the finding to say where to look: they point at nothing, and ask
 * for no range but its own frame. */
gboolean rl_scene_lacks_evidence(const RlScene *scene, const RlFinding *finding);

/* The value of --finding that names a finding, or NULL for none. The caller frees it. */
char *rl_scene_name_finding(const RlScene *scene, const RlFinding *finding);
