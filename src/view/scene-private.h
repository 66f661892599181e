#pragma once

#include <rankline/view/scene.h>

/* A scene of the whole capture, with nothing hidden, searched or selected. */
RlScene *rl_scene_new_plain(RlCapture *source, const char *title);

/* Adds a copy of `note` in place of any other on the same thing; a blank one only removes. */
void rl_scene_put_note(RlScene *scene, RlNote note);
