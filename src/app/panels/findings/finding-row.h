/* One finding in the side pane's list. Once chosen, it offers to copy its picture and its text. */
#pragma once

#include <gtk/gtk.h>
#include <rankline/findings/findings.h>

#define RL_TYPE_FINDING_ROW (rl_finding_row_get_type())
G_DECLARE_FINAL_TYPE(RlFindingRow, rl_finding_row, RL, FINDING_ROW, GtkListBoxRow)

GtkWidget *rl_finding_row_new(const RlFinding *finding);
void rl_finding_row_set_chosen(RlFindingRow *self, gboolean chosen);
