/* Chooses the tracks and ranks that hold a scene's evidence, within a number of rows. */
#include "render/timeline-private.h"

/* A rank below the evidence counts as this many above it. */
#define CALLEE_DISTANCE 3U

/* With no call to point at, the frames' track, the busiest, or any that has calls in view. */
static guint32 fallback_track(const RlScene *scene)
{
    const RlDataset *data = scene->data;
    if (rl_dataset_has_frames(data) && rl_ranks_in_view(scene, data->frames->track) > 0)
        return data->frames->track;
    guint32 found = RL_NONE;
    for (guint i = 0; i < scene->shown->len; i++) {
        const guint32 track = g_array_index(scene->shown, guint32, i);
        if ((found == RL_NONE || track == data->busiest) && rl_ranks_in_view(scene, track) > 0)
            found = track;
    }
    return found;
}

static void add_row(RlEvidence *evidence, guint32 track, guint32 rank)
{
    guint i = 0;
    while (i < evidence->count && evidence->tracks[i].track != track)
        i++;
    evidence->count = MAX(evidence->count, i + 1);
    evidence->tracks[i].track = track;
    evidence->tracks[i].own = rl_span_with(evidence->tracks[i].own, rank);
}

static void add_calls(RlEvidence *evidence, const RlScene *scene, const RlCallRef *calls,
                      guint count)
{
    for (guint i = 0; i < count; i++)
        if (calls[i].rank < rl_ranks_in_view(scene, calls[i].track))
            add_row(evidence, calls[i].track, calls[i].rank);
}

RlEvidence rl_evidence_find(const RlScene *scene)
{
    RlCallRef calls[RL_MAX_EVIDENCE];
    RlEvidence evidence = {0};
    const guint count = rl_scene_evidence(scene, calls);
    /* A GPU's job is shown beside a thread, never in its place. */
    const guint own = count - (scene->leading && scene->leading->gpu_job.track != RL_NONE);
    add_calls(&evidence, scene, calls, own);
    const guint32 track = evidence.count == 0 ? fallback_track(scene) : RL_NONE;
    if (track != RL_NONE)
        add_row(&evidence, track,
                MAX(rl_first_telling_rank(scene, track), rl_wrapper_ranks(scene, track)));
    add_calls(&evidence, scene, calls + own, count - own);
    return evidence;
}

/* Drops the row that is furthest from any evidence. FALSE if only the evidence's own are left. */
static gboolean drop_row(RlEvidence *evidence)
{
    RlRankSpan *furthest = NULL;
    guint32 distance = 0;
    gboolean is_caller = FALSE;
    for (guint i = 0; i < evidence->count; i++) {
        RlEvidenceTrack *track = &evidence->tracks[i];
        const guint32 callers = track->own.first - track->rows.first,
                      callees = track->rows.count - track->own.count - callers;
        const guint32 down = CALLEE_DISTANCE * callees;
        if (MAX(callers, down) > distance) {
            distance = MAX(callers, down);
            is_caller = callers > down;
            furthest = &track->rows;
        }
    }
    if (furthest)
        *furthest = (RlRankSpan){furthest->first + (is_caller ? 1 : 0), furthest->count - 1};
    return furthest != NULL;
}

void rl_evidence_fit(RlEvidence *evidence, const RlLayout *layout, guint32 most)
{
    const RlScene *scene = layout->scene;
    guint32 total = 0;
    for (guint i = 0; i < evidence->count; i++) {
        RlEvidenceTrack *track = &evidence->tracks[i];
        const guint32 top = track->own.first, bottom = top + track->own.count - 1;
        const guint32 wrappers = rl_wrapper_ranks(scene, track->track);
        const guint32 first = CLAMP(wrappers, top - MIN(top, most), top);
        const guint32 end =
            rl_readable_ranks(layout, track->track, bottom,
                              MIN(rl_ranks_in_view(scene, track->track), bottom + most + 1));
        track->rows = (RlRankSpan){first, end - first};
        total += end - first;
    }
    while (total > most && drop_row(evidence))
        total--;
}
