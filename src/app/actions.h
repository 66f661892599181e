#pragma once

#include "state.h"

/* Adds to the state's actions those that need no widget: zooming, stepping and hiding. */
void rl_actions_add_navigation(RlState *state);
void rl_actions_add_filters(RlState *state);

/* Shows a frame on the timeline. */
void rl_state_show_frame(RlState *state, guint32 index);

/* One entry of a GActionEntry table. */
#define RL_ACTION(action, callback, type)                                                          \
    {                                                                                              \
        .name = (action), .activate = (callback), .parameter_type = (type)                         \
    }
