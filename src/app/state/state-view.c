/* The changes to the state that take no work. */
#include <rankline/render/timeline.h>

#include "state-private.h"
#include "state-tracks.h"

void rl_state_notify(RlState *self, const char *properties)
{
    g_auto(GStrv) names = g_strsplit(properties, " ", -1);
    for (char **name = names; *name; name++)
        g_object_notify(&self->parent, *name);
}

void rl_state_say(RlState *self, const char *message)
{
    g_object_set(self, "message", message, NULL);
}

void rl_state_complain(RlState *self, const GError *error)
{
    g_autofree char *text = g_utf8_make_valid(error->message, -1);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        rl_state_say(self, _("Cancelled."));
    else if (!self->problem || !strstr(self->problem, text)) {
        g_autofree char *all = g_strjoin("\n", text, self->problem, NULL);
        g_object_set(self, "problem", all, NULL);
    }
}

void rl_state_set_visible(RlState *self, double from, double to)
{
    rl_scene_set_view(self->scene, from, to);
    rl_state_notify(self, "visible");
}

void rl_state_zoom(RlState *self, double fraction, double factor)
{
    rl_scene_zoom(self->scene, fraction, factor);
    rl_state_notify(self, "visible");
}

void rl_state_fit(RlState *self, const RlRange *range)
{
    RlScene *scene = self->scene;
    RlRange selection;
    rl_scene_fit(scene, range);
    scene->heights.stale = TRUE;
    if (!scene->view.has_range && rl_scene_selection(scene, &selection) &&
        selection.from.at == range->from.at && selection.to.at == range->to.at)
        rl_scene_seek(scene, scene->selected.track, scene->selected.rank);
    rl_state_notify(self, "visible");
}

void rl_state_show_frame(RlState *self, guint32 index)
{
    const RlDataset *data = self->scene->data;
    const RlRange range = rl_frames_range(data->frames, data->capture, index, index);
    rl_state_select(self, RL_NO_CALL, FALSE);
    rl_state_fit(self, &range);
    rl_state_select_range(self, &range);
    rl_scene_seek(self->scene, data->frames->track, 0);
    rl_state_notify(self, "scroll");
}

void rl_state_approach(RlState *self, RlCallRef call)
{
    rl_scene_approach(self->scene, call);
    rl_state_select(self, call, FALSE);
    rl_state_notify(self, "visible");
}

void rl_state_settle_heights(RlState *self, int width, int height, double pointer_y)
{
    rl_heights_settle(self->scene, width, height, pointer_y);
}

void rl_state_finish_jump(RlState *self, int width, int height)
{
    RlScene *scene = self->scene;
    const RlCallRef row = scene->sought;
    const RlRankSpan *rows = scene->heights.rows;
    if (scene->heights.stale || !rows || row.rank - rows[row.track].first >= rows[row.track].count)
        rl_heights_settle(scene, width, height, -1);
    const RlLayout layout = rl_layout_for_window(scene, width, height);
    scene->view.scroll = rl_layout_scroll_to(&layout, row.track, row.rank);
    scene->sought = RL_NO_CALL;
}

void rl_state_forget_lanes(RlState *self)
{
    g_clear_pointer(&self->scene->heights.quiet, g_hash_table_unref);
    self->scene->heights.stale = TRUE;
}

void rl_state_set_scroll(RlState *self, double pixels)
{
    if (self->scene->view.scroll == pixels)
        return;
    self->scene->view.scroll = pixels;
    rl_state_notify(self, "scroll");
}

void rl_state_set_budget(RlState *self, gint64 ns)
{
    self->scene->view.budget_ns = ns;
    rl_state_renew_findings(self);
    rl_state_notify(self, "findings finding budget");
}

/* A title that rows have scrolled under would leave the view when they go. */
static void keep_title(RlScene *scene, guint32 track)
{
    scene->view.scroll = MIN(scene->view.scroll, rl_layout_scroll_limit(scene, track));
}

void rl_state_toggle_track(RlState *self, guint32 track)
{
    RlScene *scene = self->scene;
    /* A track with no title could not be opened again. */
    if (!rl_capture_track(scene->data->capture, track)->name)
        return;
    rl_scene_collapse_track(scene, track, !scene->view.collapsed[track]);
    keep_title(scene, track);
    rl_state_notify(self, "visible");
}

void rl_state_expand_track(RlState *self, guint32 track, gboolean expanded)
{
    rl_scene_expand_track(self->scene, track, expanded);
    keep_title(self->scene, track);
    if (!expanded && self->scene->visited == track)
        self->scene->visited = RL_NONE;
    rl_state_notify(self, "visible");
}

/* After the tracks have changed places, the old heights say nothing of what should stay put. */
static void lay_out_anew(RlState *self)
{
    g_clear_pointer(&self->scene->heights.rows, g_free);
    rl_state_notify(self, "visible");
}

void rl_state_pin_track(RlState *self, guint32 track, gboolean pinned)
{
    rl_scene_pin_track(self->scene, track, pinned);
    lay_out_anew(self);
}

void rl_state_move_track(RlState *self, guint32 track, guint32 other)
{
    rl_scene_move_track(self->scene, track, other);
    /* A finding would hold its tracks at the top. */
    rl_state_forget_finding(self);
    self->scene->sought = (RlCallRef){track, 0, 0};
    lay_out_anew(self);
}

void rl_state_filter_tracks(RlState *self, const char *text)
{
    rl_scene_filter_tracks(self->scene, text);
    self->scene->view.scroll = 0;
    lay_out_anew(self);
}

void rl_state_open_idle_tracks(RlState *self, gboolean open)
{
    rl_scene_open_idle_tracks(self->scene, open);
    rl_state_notify(self, "visible");
}

void rl_state_reset_tracks(RlState *self)
{
    rl_scene_reset_tracks(self->scene);
    lay_out_anew(self);
}

void rl_state_set_pointer(RlState *self, double fraction)
{
    self->pointer = fraction;
}

double rl_state_get_pointer(RlState *self)
{
    return self->pointer;
}

void rl_state_select_range(RlState *self, const RlRange *range)
{
    if (!range && !self->scene->view.has_range)
        return;
    rl_scene_select_range(self->scene, range);
    rl_state_forget_finding(self);
    rl_state_notify(self, "range");
}

void rl_state_drag_range(RlState *self, const RlRange *range)
{
    rl_scene_select_range(self->scene, range);
    rl_state_notify(self, "visible");
}
