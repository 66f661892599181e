/* Tries every byte as the stream's continuation, and keeps the output that all the trials share.
 * Each trial also has a history of its own, so that a half-read match never agrees by chance: the
 * length must be exact, since it is part of the fingerprint. */
#include "inflate.h"

#include <string.h>

void rl_inflate_drain(struct inflate_state *state)
{
    g_autofree struct inflate_state *trial = g_new(struct inflate_state, 1);
    guint32 sure = state->block_state == ISAL_BLOCK_CODED ? RL_HELD_BACK_BYTES : 0;
    for (int next = 0; next <= G_MAXUINT8 && sure > 0; next++) {
        guint8 in[8], got[RL_HELD_BACK_BYTES];
        *trial = *state;
        memset(trial->tmp_out_buffer, next, sizeof trial->tmp_out_buffer);
        trial->next_in = memset(in, next, sizeof in);
        trial->avail_in = sizeof in;
        trial->next_out = next == 0 ? state->next_out : got;
        trial->avail_out = RL_HELD_BACK_BYTES;
        isal_inflate(trial);
        sure = MIN(sure, RL_HELD_BACK_BYTES - trial->avail_out);
        while (next > 0 && memcmp(state->next_out, got, sure) != 0)
            sure--;
    }
    state->next_out += sure;
    state->avail_out -= sure;
}
