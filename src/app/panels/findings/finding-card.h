/* One finding in the side pane: a full card for a fault, and a compact one for any other.
 * Activating it shows the finding. Its size never changes, so that nothing moves under the pointer.
 */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_FINDING_CARD (rl_finding_card_get_type())
G_DECLARE_FINAL_TYPE(RlFindingCard, rl_finding_card, RL, FINDING_CARD, GtkListBoxRow)

/* It holds a reference to both. The finding must be of the state's present dataset. */
GtkWidget *rl_finding_card_new(RlState *state, RlFinding *finding);

/* Shows the occurrence that the card is at. */
void rl_finding_card_show(RlFindingCard *self);
