/* Follows the link of a table's chosen row. */
#include "table-links.h"

static void on_row_chosen(RlTableView *view, guint row, gboolean activated, RlState *state)
{
    const RlCallRef call = rl_table_link(rl_table_view_get_table(view), row).call;
    if (!rl_call_exists(call))
        return;
    const RlRange range = rl_range_of_call(rl_state_get_scene(state)->data->capture, call);
    rl_state_select(state, call, TRUE);
    if (activated)
        rl_state_fit(state, &range);
}

void rl_table_view_lead_to_calls(RlTableView *view, RlState *state)
{
    g_signal_connect_object(view, "row-chosen", G_CALLBACK(on_row_chosen), state, 0);
}
