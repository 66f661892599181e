/* Back and Forward through what a window has shown: views, selections, searches and hiding. */
#pragma once

#include "state.h"

/* Adds the actions "back" and "forward". The history starts now, and lives as long as `map`. */
void rl_actions_add_history(GActionMap *map, RlState *state);
