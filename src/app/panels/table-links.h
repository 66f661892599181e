/* Connects a table's rows to the calls that they stand for. */
#pragma once

#include "app/state/state.h"
#include "app/widgets/table-view.h"

/* Makes each row of a table of the state's capture lead to its call. */
void rl_table_view_lead_to_calls(RlTableView *view, RlState *state);
