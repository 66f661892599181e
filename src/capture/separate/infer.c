/* Infers a mixed track's threads, passage by passage. */
#include "infer.h"

#include <rankline/capture/separate.h>

#include "evidence.h"
#include "passage.h"

#define PASSAGE_RECORDS (1U << 16)
#define LOOK_AHEAD 4096U
#define FIRST_ROUNDS 3U
/* A passage is learnt from if this much more of it took a search than of the last such. */
#define NOVELTY (PASSAGE_RECORDS / 32)

typedef struct {
    const RlFacts *facts;
    RlGrammar grammar;
    RlThreads threads, before, scratch; /* `before` the passage */
    RlPassage passage;
    RlChoice *learnt; /* the choices that the grammar has counted */
    guint32 usual_search;
    RlArray *runs;
} Inference;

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

static void load_passage(Inference *inference, guint32 first, guint32 end)
{
    const RlFacts *facts = inference->facts;
    RlPassage *passage = &inference->passage;
    const gint64 unit = facts->tick_ns > RL_MS / 2 ? facts->tick_ns : RL_MS;
    passage->first = first;
    passage->wanted = MIN(end - first, PASSAGE_RECORDS);
    passage->count = MIN(end - first, PASSAGE_RECORDS + LOOK_AHEAD);
    gint64 next_ns = G_MININT64, time = 0;
    RlBatch batch;
    for (guint32 done = 0; done < passage->count; done += batch.count) {
        rl_track_decode(passage->track, first + done, first + passage->count, &batch);
        for (guint i = 0, call = 0; i < batch.count; i++) {
            if (batch.ticks[i] >= next_ns) {
                time = (batch.ticks[i] - facts->start_ns + unit / 2) / unit;
                next_ns = rl_add_time(facts->start_ns + time * unit, unit / 2);
            }
            const guint32 enters = batch.enters >> i & 1;
            passage->times[done + i] = (guint32)time;
            passage->functions[done + i] = batch.functions[call] | (enters - 1);
            call += enters;
        }
    }
    /* All that a listing tells of an exit is that it came before the next call. */
    for (guint32 i = passage->count - 1; facts->estimated && i-- > 0;)
        if (passage->functions[i] == RL_LEAVE)
            passage->times[i] = passage->times[i + 1];
}

static void count_choices(Inference *inference, RlChoice *choices, guint32 count, gint32 times)
{
    RlPassage passage = inference->passage;
    passage.choices = choices;
    inference->grammar.failed |= !rl_threads_copy(&inference->scratch, &inference->before);
    rl_passage_replay(&passage, 0, count, &inference->scratch, &inference->grammar, times);
}

static guint32 choose_again(Inference *inference, guint32 *searched)
{
    rl_grammar_update(&inference->grammar);
    inference->grammar.failed |= !rl_threads_copy(&inference->threads, &inference->before);
    return rl_passage_choose(&inference->passage, &inference->threads, &inference->grammar,
                             searched);
}

/* Reads the passage by what its recorded nesting teaches, then by what that reading does, and so
 * on. The grammar keeps the last lesson. */
static guint32 learn_passage(Inference *inference, guint rounds)
{
    RlPassage *passage = &inference->passage;
    rl_passage_count_recorded(passage, &inference->grammar, 1);
    guint32 count = choose_again(inference, &inference->usual_search);
    rl_passage_count_recorded(passage, &inference->grammar, -1);
    for (guint round = 0; round < rounds; round++) {
        const guint32 counted = count;
        memcpy(inference->learnt, passage->choices, counted * sizeof(RlChoice));
        count_choices(inference, inference->learnt, counted, 1);
        count = choose_again(inference, &inference->usual_search);
        if (round + 1 == rounds || (count == counted && memcmp(inference->learnt, passage->choices,
                                                               count * sizeof(RlChoice)) == 0))
            break;
        count_choices(inference, inference->learnt, counted, -1);
    }
    return count;
}

static guint32 read_passage(Inference *inference)
{
    inference->grammar.failed |= !rl_threads_copy(&inference->before, &inference->threads);
    if (inference->runs->length == 0)
        return learn_passage(inference, FIRST_ROUNDS);
    guint32 searched;
    const guint32 count =
        rl_passage_choose(&inference->passage, &inference->threads, &inference->grammar, &searched);
    const gboolean novel = searched > inference->usual_search + NOVELTY ||
                           inference->threads.count > inference->before.count;
    return novel ? learn_passage(inference, 1) : count;
}

static void add_runs(Inference *inference, guint32 count)
{
    const RlPassage *passage = &inference->passage;
    RlArray *runs = inference->runs;
    guint32 thread = runs->length ? RL_ITEMS(runs, RlRun)[runs->length - 1].track : RL_NONE;
    for (guint32 i = 0; i < count; i++) {
        const RlChoice choice = passage->choices[i];
        if (G_UNLIKELY(choice.thread != thread || choice.losses > 0))
            inference->grammar.failed |=
                !RL_APPEND(runs, RlRun, .first = passage->first + i,
                           .track = thread = choice.thread, .losses = choice.losses);
    }
}

gboolean rl_infer_threads(const RlCapture *recorded, const RlRoleSet *roles, gboolean proven,
                          RlArray *runs, const RlProgress *progress, GError **error)
{
    const RlTrack *track = rl_capture_track(recorded, 0);
    const guint32 room = PASSAGE_RECORDS + LOOK_AHEAD;
    g_autofree guint32 *functions = g_new(guint32, room);
    g_autofree guint32 *times = g_new(guint32, room);
    g_autofree RlChoice *choices = g_new0(RlChoice, (gsize)2 * room);
    g_autofree guint32 *floors = g_try_new(guint32, track->blocks.length);
    Inference inference = {.facts = recorded->facts,
                           .passage = {.functions = functions,
                                       .times = times,
                                       .choices = choices,
                                       .track = track,
                                       .floors = floors},
                           .learnt = choices + room,
                           .runs = runs};
    RlGrammar *grammar = &inference.grammar;
    rl_grammar_init(grammar, roles, rl_names_count(&recorded->facts->functions));
    grammar->failed |= !floors;
    gboolean irregular = FALSE;
    for (guint32 first = 0, end; first < track->n_records && !grammar->failed && !irregular;
         first = end + rl_track_depth(track, end)) {
        end = rl_track_stretch_end(track, first, recorded->facts->estimated);
        grammar->failed |= !rl_threads_reset(&inference.threads);
        find_floors(track, first, end, floors);
        for (guint32 count; first < end && !grammar->failed && !irregular &&
                            rl_progress_step(progress, first, track->n_records);
             first += count) {
            load_passage(&inference, first, end);
            count = read_passage(&inference);
            irregular = !proven && runs->length == 0 && rl_grammar_is_irregular(grammar);
            add_runs(&inference, count);
        }
        grammar->failed |= !RL_APPEND(runs, RlRun, .first = end, .track = RL_NONE);
    }
    if (irregular)
        rl_array_clear(runs);
    const gboolean failed = grammar->failed;
    rl_threads_clear(&inference.threads);
    rl_threads_clear(&inference.before);
    rl_threads_clear(&inference.scratch);
    rl_grammar_clear(grammar);
    return failed ? rl_fail_memory(error) : rl_progress_check(progress, error);
}
