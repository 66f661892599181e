/* A beam search for the cheapest way to deal steps out to threads. */
#pragma once

#include "reading.h"

#define RL_BEAM_WIDTH 16U

/* How a reading took a step. */
typedef struct {
    guint8 earlier; /* the index of the reading that it came from */
    guint8 thread;
    guint8 losses; /* exits that the thread left out just before */
    guint8 contested;
} RlChoice;

typedef struct {
    RlSetting setting;
    RlReading readings[RL_BEAM_WIDTH]; /* the cheapest first */
    guint count;
    gboolean
        alone; /* there is one thread, and no contradiction is borne: the readings may run out */
} RlBeam;

/* Takes the readings through a step, and says how each of the new ones did. None loses more than
 * `most_losses` exits in all. FALSE when memory runs out. */
gboolean rl_beam_advance(RlBeam *beam, const RlMixedStep *step, guint32 most_losses,
                         RlChoice choices[RL_BEAM_WIDTH]);
