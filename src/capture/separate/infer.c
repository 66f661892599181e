/* Runs the search over a mixed track, and keeps its choices once later steps have confirmed
 * them.
 *
 * On simulated captures of 25,000 to 75,000 calls, 500 seeds each, these shares of calls are on
 * their true stack: 99.97% beside a thread asleep in the driver, 99.89% beside a second context
 * that loads textures, 99.99% with up to 20 lost exits, and 99.77% with all three. The worst
 * seed has 96.9%. Of the other threads' calls, 91.6% to 97.9% are right, and up to 2.7% of
 * frames have a busy time that is off by over a tick. "test-threads -m thorough" logs each
 * seed's figures. */
#include "infer.h"

#include <math.h>
#include <rankline/capture/separate.h>

#include "beam.h"
#include "evidence.h"

/* A choice stays open for at least half so many steps. */
#define WINDOW 4096U
/* On real recordings, results went wrong where threads were at work side by side for more than
 * these shares of the records or of the time. */
#define CONTESTED_RECORDS 0.08
#define CONTESTED_TIME 0.25

typedef struct {
    guint32 first, ticks;
    guint32 anyones; /* its records, unless they call the API: that tells whose they are */
    RlChoice choices[RL_BEAM_WIDTH];
} Moment;

typedef struct {
    const RlMixedSteps *steps;
    RlBeam beam;
    guint32 *floors;
    Moment window[WINDOW];
    guint moments;
    RlArray *runs;
    guint64 ticks, contested_ticks, contested_records;
    gboolean failed, too_many;
} Search;

/* For each block of the stretch, the lowest depth from the block's end on. */
static void find_floors(const RlTrack *track, guint32 first, guint32 end, guint32 *floors)
{
    guint32 floor = rl_track_depth(track, end);
    for (guint32 block = (end - 1) / RL_BLOCK_RECORDS + 1; block-- > first / RL_BLOCK_RECORDS;) {
        const RlBlock *own = rl_track_block(track, block * RL_BLOCK_RECORDS);
        floors[block] = floor;
        if (floor > 0)
            floor = MIN(floor,
                        (guint32)((int)own->depth +
                                  rl_depth_delta(own->enters, MIN(RL_BLOCK_RECORDS,
                                                                  end - block * RL_BLOCK_RECORDS))
                                      .lowest));
    }
}

/* No more exits can have been lost than the calls that stay open, as recorded, from here on. */
static guint32 most_losses(const Search *search, guint32 record, guint32 end)
{
    const RlTrack *track = search->steps->track;
    const guint64 enters = rl_track_block(track, record)->enters >> record % RL_BLOCK_RECORDS;
    const guint left = MIN(RL_BLOCK_RECORDS - record % RL_BLOCK_RECORDS, end - record);
    return MIN(search->floors[record / RL_BLOCK_RECORDS],
               (guint32)((int)rl_track_depth(track, record) + rl_depth_delta(enters, left).lowest));
}

/* The reading that one came from, as it was after the first `count` moments. */
static guint trace_back(const Search *search, guint reading, guint count)
{
    for (guint i = search->moments; i > count; i--)
        reading = search->window[i - 1].choices[reading].earlier;
    return reading;
}

static void keep_choice(Search *search, const Moment *moment, RlChoice choice)
{
    RlArray *runs = search->runs;
    search->too_many |= choice.thread == RL_MAX_THREADS;
    search->ticks += moment->ticks;
    search->contested_ticks += choice.contested ? moment->ticks : 0;
    search->contested_records += choice.contested ? moment->anyones : 0;
    if (runs->length == 0 || RL_ITEMS(runs, RlRun)[runs->length - 1].track != choice.thread ||
        choice.losses > 0)
        search->failed |= !RL_APPEND(runs, RlRun, .first = moment->first, .track = choice.thread,
                                     .losses = choice.losses);
}

/* Keeps the first `count` moments of the best reading, and drops the readings that differ there. */
static void keep_moments(Search *search, guint count)
{
    guint best = trace_back(search, 0, count);
    for (guint reading = 1; reading < search->beam.count; reading++)
        if (trace_back(search, reading, count) != best)
            search->beam.readings[reading].cost = INFINITY;
    RlChoice chosen[WINDOW];
    for (guint i = count; i-- > 0; best = chosen[i].earlier)
        chosen[i] = search->window[i].choices[best];
    for (guint i = 0; i < count; i++)
        keep_choice(search, &search->window[i], chosen[i]);
    search->moments -= count;
    memmove(search->window, search->window + count, search->moments * sizeof(Moment));
}

/* FALSE if the search cannot go on. */
static gboolean read_stretch(Search *search, guint32 first, guint32 end, const RlProgress *progress)
{
    const RlTrack *track = search->steps->track;
    find_floors(track, first, end, search->floors);
    while (first < end) {
        const RlMixedStep step = rl_mixed_step_at(search->steps, first, end);
        Moment *moment = &search->window[search->moments++];
        *moment = (Moment){first, step.pause + step.span,
                           .anyones = step.roles & RL_ROLE_API ? 0 : step.end - first};
        search->failed |= !rl_beam_advance(&search->beam, &step, most_losses(search, first, end),
                                           moment->choices);
        search->too_many |= search->beam.count == 0;
        if (search->moments == WINDOW && !search->failed && !search->too_many) {
            keep_moments(search, WINDOW / 2);
            if (!rl_progress_step(progress, first, track->n_records))
                return FALSE;
        }
        if (search->failed || search->too_many)
            return FALSE;
        first = step.end;
    }
    keep_moments(search, search->moments);
    rl_reading_close(search->beam.readings);
    search->beam.count = 1;
    search->failed |= !RL_APPEND(search->runs, RlRun, .first = end, .track = RL_NONE);
    return !search->failed && !search->too_many;
}

static RlInference search_track(const RlMixedSteps *steps, const RlCallGraph *graph,
                                const RlFacts *facts, gboolean alone, RlArray *runs,
                                const RlProgress *progress, GError **error)
{
    const RlTrack *track = steps->track;
    g_autofree guint32 *floors = g_try_new(guint32, track->blocks.length);
    g_autofree Search *search = g_new0(Search, 1);
    search->steps = steps;
    search->floors = floors;
    search->runs = runs;
    search->beam.alone = alone;
    search->beam.count = search->beam.readings->count = 1;
    search->failed = !floors || !rl_setting_init(&search->beam.setting, graph,
                                                 rl_names_count(&facts->functions));
    runs->length = 0;
    gboolean going = !search->failed;
    for (guint32 first = 0, end; going && first < track->n_records;
         first = end + rl_track_depth(track, end)) {
        end = rl_track_stretch_end(track, first, facts->estimated);
        going = read_stretch(search, first, end, progress) &&
                rl_progress_step(progress, end, track->n_records);
    }
    rl_setting_clear(&search->beam.setting);
    if (!(search->failed ? rl_fail_memory(error) : rl_progress_check(progress, error)))
        return RL_INFERENCE_FAILED;
    if (search->too_many)
        return RL_INFERENCE_TOO_MANY;
    return (double)search->contested_records > CONTESTED_RECORDS * track->n_records ||
                   (double)search->contested_ticks > CONTESTED_TIME * (double)search->ticks
               ? RL_INFERENCE_UNSURE
               : RL_INFERENCE_SURE;
}

RlInference rl_infer_threads(const RlCapture *recorded, const RlRoleSet *roles, RlArray *runs,
                             const RlProgress *progress, GError **error)
{
    const RlFacts *facts = recorded->facts;
    g_auto(RlCallGraph) graph = {0};
    g_auto(RlMixedSteps) steps = {0};
    if (!rl_call_graph_init(&graph, rl_capture_track(recorded, 0), roles,
                            rl_names_count(&facts->functions), progress) ||
        !rl_mixed_steps_init(&steps, recorded, &graph, progress)) {
        rl_fail_memory(error);
        return RL_INFERENCE_FAILED;
    }
    /* Where lost exits explain everything, no further thread is supposed. */
    const RlInference alone = search_track(&steps, &graph, facts, TRUE, runs, progress, error);
    return alone == RL_INFERENCE_TOO_MANY
               ? search_track(&steps, &graph, facts, FALSE, runs, progress, error)
               : alone;
}
