/* What is wrong with the capture, costliest first. A click shows a finding on the timeline. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_FINDINGS_PANEL (rl_findings_panel_get_type())
G_DECLARE_FINAL_TYPE(RlFindingsPanel, rl_findings_panel, RL, FINDINGS_PANEL, GtkBox)

GtkWidget *rl_findings_panel_new(RlState *state);

/* Whether the selection is the one that a finding made. */
gboolean rl_findings_panel_is_followed(RlFindingsPanel *self);
