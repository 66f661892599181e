/* The changes to the state that take no work. */
#include "state-private.h"
#include "state-tracks.h"

void rl_state_notify(RlState *self, const char *property)
{
    g_object_notify(&self->parent, property);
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
    rl_scene_fit(self->scene, range);
    rl_state_notify(self, "visible");
}

void rl_state_show_frame(RlState *self, guint32 index)
{
    const RlDataset *data = self->scene->data;
    const RlRange range = rl_frames_range(data->frames, data->capture, index, index);
    rl_state_select(self, RL_NO_CALL, FALSE);
    rl_state_fit(self, &range);
    rl_state_select_range(self, &range);
    rl_state_reveal_track(self, data->frames->track);
}

void rl_state_reveal_track(RlState *self, guint32 track)
{
    rl_scene_seek(self->scene, track, 0);
    rl_state_notify(self, "scroll");
}

RlCallRef rl_state_take_sought(RlState *self)
{
    const RlCallRef row = self->scene->sought;
    self->scene->sought = RL_NO_CALL;
    return row;
}

void rl_state_set_scroll(RlState *self, double pixels)
{
    if (self->scene->view.scroll == pixels)
        return;
    self->scene->view.scroll = pixels;
    rl_state_notify(self, "scroll");
}

void rl_state_toggle_track(RlState *self, guint32 track)
{
    self->scene->view.collapsed[track] ^= 1;
    rl_state_notify(self, "visible");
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
    rl_state_notify(self, "range");
}

void rl_state_drag_range(RlState *self, const RlRange *range)
{
    rl_scene_select_range(self->scene, range);
    rl_state_notify(self, "visible");
}
