/* Lists the tracks that are shown, and collapses, pins and moves them. */
#include "arrangement-private.h"

/* The call that ended a wait is evidence only if it is at most so many ranks above the finding's
 * call. Otherwise the ranks between them would take too many rows. */
#define NEAR_RANKS 5U

static guint32 count_tracks(const RlScene *scene)
{
    return scene->data->source->tracks->len;
}

/* The track's place in the list, or `count` if it is not there. */
static guint32 find(const guint32 *tracks, guint32 count, guint32 track)
{
    guint32 at = 0;
    while (at < count && tracks[at] != track)
        at++;
    return at;
}

static guint32 place_shown(const RlScene *scene, guint32 track)
{
    return find((const guint32 *)(const void *)scene->shown->data, scene->shown->len, track);
}

/* How many of the listed tracks a window has a title for. */
static guint32 count_open(const RlScene *scene)
{
    return scene->shown->len - (scene->view.idle_open ? 0 : scene->n_idle);
}

guint rl_scene_evidence(const RlScene *scene, RlCallRef calls[RL_MAX_EVIDENCE])
{
    const RlCapture *capture = scene->data->capture;
    const RlFinding *finding = scene->leading;
    const RlCallRef culprit = finding ? rl_call_from_record(capture, finding->call) : RL_NO_CALL,
                    waker = scene->wake_up.waker;
    const gboolean far = waker.track == culprit.track && culprit.rank > waker.rank + NEAR_RANKS;
    const RlCallRef all[RL_MAX_EVIDENCE] = {
        finding ? rl_call_from_record(capture, finding->waiter) : RL_NO_CALL,
        culprit,
        scene->wake_up.waiter,
        far ? RL_NO_CALL : waker,
        scene->selected,
        finding ? rl_call_from_record(capture, finding->gpu_job) : RL_NO_CALL};
    guint count = 0;
    for (guint i = 0; i < RL_MAX_EVIDENCE; i++)
        if (rl_call_exists(all[i]))
            calls[count++] = all[i];
    return count;
}

static gboolean is_pointed_at(const RlScene *scene, guint32 track)
{
    return track == scene->visited || track == scene->wake_up.waiter.track ||
           track == scene->wake_up.waker.track;
}

static gboolean passes_filter(const RlScene *scene, guint32 track)
{
    const RlTrack *calls = rl_capture_track(scene->data->capture, track);
    const RlTrackView *view = &scene->view.tracks[track];
    return calls->n_records + calls->instants.length > 0 &&
           (view->pinned || !view->filtered_out || is_pointed_at(scene, track));
}

/* The finding's tracks lead, so that they are seen together. Returns how many there are. */
static guint32 list_evidence(RlScene *scene)
{
    const RlFinding *finding = scene->leading;
    if (!finding)
        return 0;
    const gboolean on_gpu = finding->gpu_job.track != RL_NONE;
    const guint32 first = scene->shown->len,
                  tracks[] = {finding->waiter.track, finding->call.track, scene->leading_waker,
                              on_gpu ? scene->data->frames->track : RL_NONE,
                              finding->gpu_job.track};
    for (gsize i = 0; i < G_N_ELEMENTS(tracks); i++)
        if (tracks[i] != RL_NONE && place_shown(scene, tracks[i]) == scene->shown->len)
            g_array_append_val(scene->shown, tracks[i]);
    return scene->shown->len - first;
}

/* Only the idle tracks at the end of the list share a row, so the user's order always holds. One
 * that is asked for goes before that row, unless the row is open. */
static void gather_idle(RlScene *scene, guint32 leading)
{
    guint32 *shown = (guint32 *)(void *)scene->shown->data;
    const guint32 end = scene->shown->len;
    guint32 first = end;
    while (first > leading && !scene->view.track_filter && scene->data->idle[shown[first - 1]])
        first--;
    for (guint32 i = first; i < end && !scene->view.idle_open; i++) {
        const guint32 track = shown[i];
        if (!is_pointed_at(scene, track) && track != scene->selected.track &&
            !scene->view.tracks[track].expanded)
            continue;
        memmove(shown + first + 1, shown + first, (i - first) * sizeof *shown);
        shown[first++] = track;
    }
    scene->n_idle = first > 0 && end - first > 1 ? end - first : 0;
}

void rl_scene_list_tracks(RlScene *scene)
{
    const RlView *view = &scene->view;
    g_clear_pointer(&scene->shown, g_array_unref);
    GArray *shown = scene->shown = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = 0; i < count_tracks(scene); i++)
        if (view->tracks[view->order[i]].pinned && passes_filter(scene, view->order[i]))
            g_array_append_val(shown, view->order[i]);
    const guint32 pinned = shown->len, evidence = list_evidence(scene);
    for (guint32 i = 0; i < count_tracks(scene); i++) {
        const guint32 track = view->order[i];
        if (!view->tracks[track].pinned && passes_filter(scene, track) &&
            (evidence == 0 ||
             find(&g_array_index(shown, guint32, pinned), evidence, track) == evidence))
            g_array_append_val(shown, track);
    }
    gather_idle(scene, pinned + evidence);
    scene->heights.stale = TRUE;
}

void rl_scene_open_idle_tracks(RlScene *scene, gboolean open)
{
    scene->view.idle_open = open;
    rl_scene_list_tracks(scene);
}

void rl_scene_reset_tracks(RlScene *scene)
{
    for (guint32 track = 0; track < count_tracks(scene); track++) {
        scene->view.collapsed[track] = FALSE;
        scene->view.tracks[track] = (RlTrackView){0};
        scene->view.order[track] = scene->data->order[track];
    }
    scene->view.idle_open = FALSE;
    if (!scene->finding)
        g_clear_pointer(&scene->leading, rl_finding_unref);
    rl_scene_filter_tracks(scene, NULL);
}

gboolean rl_scene_is_reordered(const RlScene *scene)
{
    return memcmp(scene->view.order, scene->data->order, count_tracks(scene) * sizeof(guint32)) !=
           0;
}

gboolean rl_scene_is_arranged(const RlScene *scene)
{
    const RlView *view = &scene->view;
    for (guint32 track = 0; track < count_tracks(scene); track++)
        if (view->collapsed[track] || view->tracks[track].pinned || view->tracks[track].expanded)
            return TRUE;
    return view->track_filter || rl_scene_is_reordered(scene);
}

void rl_scene_collapse_track(RlScene *scene, guint32 track, gboolean collapsed)
{
    scene->view.collapsed[track] = collapsed != FALSE;
    scene->heights.stale = TRUE;
}

void rl_scene_expand_track(RlScene *scene, guint32 track, gboolean expanded)
{
    scene->view.tracks[track].expanded = expanded != FALSE;
    rl_scene_collapse_track(scene, track, FALSE);
}

void rl_scene_pin_track(RlScene *scene, guint32 track, gboolean pinned)
{
    scene->view.tracks[track].pinned = pinned != FALSE;
    rl_scene_list_tracks(scene);
}

void rl_scene_move_track(RlScene *scene, guint32 track, guint32 other)
{
    if (track == other)
        return;
    guint32 *order = scene->view.order;
    const guint32 others = count_tracks(scene) - 1, from = find(order, others, track);
    memmove(order + from, order + from + 1, (others - from) * sizeof *order);
    const guint32 to =
        find(order, others, other) + (place_shown(scene, track) < place_shown(scene, other));
    memmove(order + to + 1, order + to, (others - to) * sizeof *order);
    order[to] = track;
    /* A finding would hold its tracks at the top. */
    g_clear_pointer(&scene->leading, rl_finding_unref);
    rl_scene_pin_track(scene, track, scene->view.tracks[other].pinned);
}

/* A command that was copied in one language must show the same tracks in another. */
static gboolean is_named_with(const RlTrack *track, const char *folded)
{
    g_autofree char *title = rl_track_title(track);
    g_autofree char *both = g_strjoin("\n", track->name, title, NULL);
    g_autofree char *text = g_utf8_casefold(both, -1);
    return strstr(text, folded) != NULL;
}

void rl_scene_filter_tracks(RlScene *scene, const char *text)
{
    char *filter = text && *text ? g_strdup(text) : NULL;
    g_autofree char *folded = filter ? g_strstrip(g_utf8_casefold(filter, -1)) : NULL;
    g_free(scene->view.track_filter);
    scene->view.track_filter = filter;
    for (guint32 track = 0; track < count_tracks(scene); track++) {
        const RlTrack *calls = rl_capture_track(scene->data->source, track);
        scene->view.tracks[track].filtered_out =
            folded && calls->name && !is_named_with(calls, folded);
    }
    scene->visited = RL_NONE;
    rl_scene_list_tracks(scene);
}

guint32 rl_scene_next_track(const RlScene *scene, guint32 track, int direction)
{
    const guint32 at = place_shown(scene, track);
    const guint32 next = at < scene->shown->len ? at + (guint32)direction : 0;
    return next < scene->shown->len ? g_array_index(scene->shown, guint32, next) : RL_NONE;
}

guint32 rl_scene_current_track(const RlScene *scene)
{
    const guint32 track = rl_call_exists(scene->selected) ? scene->selected.track : scene->visited;
    return place_shown(scene, track) < count_open(scene) ? track
                                                         : rl_scene_next_track(scene, RL_NONE, 1);
}

static void visit(RlScene *scene, guint32 track)
{
    scene->visited = track;
    rl_scene_list_tracks(scene);
}

void rl_scene_seek_nearby(RlScene *scene, guint32 track, guint32 rank)
{
    scene->sought = (RlCallRef){track, rank, 0};
    if (scene->view.collapsed[track])
        rl_scene_collapse_track(scene, track, FALSE);
    const guint32 place = place_shown(scene, track);
    if (place == scene->shown->len)
        visit(scene, track);
    else if (place >= count_open(scene))
        rl_scene_open_idle_tracks(scene, TRUE);
}

void rl_scene_seek_evidence(RlScene *scene)
{
    RlCallRef calls[RL_MAX_EVIDENCE];
    const guint count = rl_scene_evidence(scene, calls);
    for (guint i = 0; i < count; i++)
        rl_scene_collapse_track(scene, calls[i].track, FALSE);
    g_clear_pointer(&scene->heights.rows, g_free);
    scene->view.scroll = 0;
    /* A counter's lane is at the very top. */
    scene->sought = count > 0 && !scene->finding->counter ? calls[count - 1] : RL_NO_CALL;
}

void rl_scene_seek(RlScene *scene, guint32 track, guint32 rank)
{
    if (!scene->finding && scene->leading)
        rl_scene_set_finding(scene, NULL);
    if (scene->visited != track)
        visit(scene, track);
    rl_scene_seek_nearby(scene, track, rank);
}
