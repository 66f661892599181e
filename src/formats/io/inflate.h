/* The end of a deflate stream that is cut short. */
#pragma once

#include <glib.h>
#include <isa-l/igzip_lib.h>

#define RL_HELD_BACK_BYTES 2U

/* ISA-L decodes up to three symbols at a time, and so may hold back the last two whole ones. This
 * writes them out, once the input has ended. It needs RL_HELD_BACK_BYTES of room, and can be called
 * only once. */
void rl_inflate_drain(struct inflate_state *state);
