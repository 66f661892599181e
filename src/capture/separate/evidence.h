/* Whether a track's nesting is one that a single, whole thread can have. */
#pragma once

#include <rankline/capture/capture.h>
#include <rankline/capture/roles.h>

typedef enum {
    RL_EVIDENCE_NONE,
    RL_EVIDENCE_HINT,  /* a call of the driver holds several frames, or a call holds itself oddly */
    RL_EVIDENCE_PROOF, /* the API is called from inside a function that only blocks */
} RlEvidence;

/* `roles` has RlRoles for each function. */
RlEvidence rl_find_mixing(const RlCapture *capture, guint32 number, const RlRoleSet *roles);

/* The end of the records from `first` on that the file held: those after it only close what was
 * open at a gap or at the end. */
guint32 rl_track_stretch_end(const RlTrack *track, guint32 first, gboolean listing);
