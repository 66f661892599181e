/* Lists the tracks that are shown, and collapses, pins and moves them. */
#include "arrangement-private.h"

static guint32 count_tracks(const RlScene *scene)
{
    return scene->data->source->tracks->len;
}

static gboolean is_shown(const RlScene *scene, guint32 track)
{
    const RlTrack *calls = rl_capture_track(scene->data->capture, track);
    const RlTrackView *view = &scene->view.tracks[track];
    return calls->n_records + calls->instants.length > 0 &&
           (view->pinned || !view->filtered_out || track == scene->visited);
}

void rl_scene_list_tracks(RlScene *scene)
{
    g_clear_pointer(&scene->shown, g_array_unref);
    scene->shown = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (int pinned = TRUE; pinned >= FALSE; pinned--) {
        for (guint32 i = 0; i < count_tracks(scene); i++) {
            const guint32 track = scene->view.order[i];
            if (scene->view.tracks[track].pinned == pinned && is_shown(scene, track))
                g_array_append_val(scene->shown, track);
        }
    }
    scene->heights.stale = TRUE;
}

void rl_scene_reset_tracks(RlScene *scene)
{
    for (guint32 track = 0; track < count_tracks(scene); track++) {
        scene->view.collapsed[track] = FALSE;
        scene->view.tracks[track] = (RlTrackView){0};
        scene->view.order[track] = track;
    }
    rl_scene_filter_tracks(scene, NULL);
}

gboolean rl_scene_is_arranged(const RlScene *scene)
{
    const RlView *view = &scene->view;
    for (guint32 track = 0; track < count_tracks(scene); track++)
        if (view->collapsed[track] || view->tracks[track].pinned || view->tracks[track].expanded ||
            view->order[track] != track)
            return TRUE;
    return view->track_filter != NULL;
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
    return place_shown(scene, track) < scene->shown->len ? track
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
    if (!is_shown(scene, track))
        visit(scene, track);
}

void rl_scene_seek(RlScene *scene, guint32 track, guint32 rank)
{
    rl_scene_seek_nearby(scene, track, rank);
    if (scene->visited != track)
        visit(scene, track);
}
