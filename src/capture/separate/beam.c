/* Proposes each way for each reading to take a step, and keeps the cheapest. */
#include "beam.h"

/* A reading that costs this much more than the best is hopeless. A further thread that calls the
 * API must fit within it. */
#define MARGIN 36.0F
#define LOSS_COST 13.0F
#define MOST_LOSSES 3U /* in a row */
/* Some turn out to be the same reading. */
#define MOST_CANDIDATES (2 * RL_BEAM_WIDTH)

typedef struct {
    float cost;
    RlChoice choice;
} Candidate;

typedef struct {
    const RlBeam *beam;
    guint32 most_losses;
    float limit;
    guint count;
    Candidate candidates[MOST_CANDIDATES]; /* the cheapest first */
} Proposals;

static void propose(Proposals *proposals, Candidate candidate)
{
    Candidate *all = proposals->candidates;
    proposals->count = MIN(proposals->count + 1, MOST_CANDIDATES);
    guint i = proposals->count - 1;
    for (; i > 0 && all[i - 1].cost > candidate.cost; i--)
        all[i] = all[i - 1];
    all[i] = candidate;
    proposals->limit = all->cost + MARGIN;
    if (proposals->count == MOST_CANDIDATES)
        proposals->limit = MIN(proposals->limit, all[MOST_CANDIDATES - 1].cost);
}

static void propose_thread(Proposals *proposals, guint number, guint thread)
{
    const RlSetting *setting = &proposals->beam->setting;
    const RlReading *reading = &proposals->beam->readings[number];
    float base = reading->cost + rl_reading_switch_cost(reading, setting, thread);
    RlChoice choice = {(guint8)number, (guint8)thread, 0, FALSE};
    for (guint32 path = reading->threads[thread].path; path != RL_NONE && base < proposals->limit;
         path = rl_setting_lose_exit(setting, path), base += LOSS_COST) {
        const float cost = base + rl_reading_step_cost(reading, setting, thread, path);
        if (cost < proposals->limit &&
            !(proposals->beam->alone && rl_setting_contradicts(setting, path)))
            propose(proposals, (Candidate){cost, choice});
        if (++choice.losses > MOST_LOSSES ||
            reading->losses + choice.losses > proposals->most_losses)
            break;
    }
}

/* Idle workers are all alike, so one is tried; a new thread only if there is none. */
static void propose_others(Proposals *proposals, guint number)
{
    const RlReading *reading = &proposals->beam->readings[number];
    gboolean tried_idle = FALSE;
    for (guint thread = 0;
         thread < MIN(reading->count + 1, RL_THREAD_SLOTS) && reading->cost < proposals->limit;
         thread++) {
        const gboolean idle =
            !reading->threads[thread].path && !rl_reading_is_caller(reading, thread);
        if (thread == reading->current || (idle && tried_idle))
            continue;
        tried_idle |= idle;
        propose_thread(proposals, number, thread);
    }
}

gboolean rl_beam_advance(RlBeam *beam, const RlMixedStep *step, guint32 most_losses,
                         RlChoice choices[RL_BEAM_WIDTH])
{
    Proposals proposals = {beam, most_losses, .limit = G_MAXFLOAT};
    rl_setting_begin_step(&beam->setting, step);
    for (guint number = 0; number < beam->count; number++) {
        beam->readings[number].cost +=
            rl_reading_pause_cost(&beam->readings[number], &beam->setting);
        propose_thread(&proposals, number, beam->readings[number].current);
    }
    for (guint number = 0; !beam->alone && number < beam->count; number++)
        propose_others(&proposals, number);
    RlReading next[RL_BEAM_WIDTH];
    guint64 keys[RL_BEAM_WIDTH];
    guint count = 0;
    for (guint i = 0; count < RL_BEAM_WIDTH && i < proposals.count &&
                      proposals.candidates[i].cost <= proposals.limit;
         i++) {
        const Candidate candidate = proposals.candidates[i];
        RlReading *reading = &next[count];
        *reading = beam->readings[candidate.choice.earlier];
        reading->cost = candidate.cost - proposals.candidates->cost;
        if (!rl_reading_take_step(reading, &beam->setting, candidate.choice.thread,
                                  candidate.choice.losses))
            return FALSE;
        choices[count] = candidate.choice;
        choices[count].contested = (guint8)rl_reading_is_contested(reading, &beam->setting);
        keys[count] = rl_reading_key(reading);
        guint twin = 0;
        while (keys[twin] != keys[count])
            twin++;
        count += twin == count;
    }
    memcpy(beam->readings, next, count * sizeof *next);
    beam->count = count;
    if (count > 0)
        rl_setting_end_step(&beam->setting, beam->readings);
    return TRUE;
}
