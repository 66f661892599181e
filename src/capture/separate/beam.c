/* A beam search for the cheapest way to deal some records out to the threads. */
#include <math.h>

#include "passage.h"

#define BEAM 24U
#define MARGIN 15.0F
/* A lost exit or a further thread takes long to pay off, so no more than this is paid at once,
 * and the rest a little with each record. */
#define DEPOSIT 11.0F
#define INSTALMENT 0.25F
#define MOST_LOSSES 3U
#define NEW_THREAD_COST 28.0F
#define SWITCH_COST 2.0F
#define PREEMPTION_COST 7.0F
#define ALTERNATION_COST 3.0F
/* A search ends when the best reading has met no surprise for so long, and leads by so much. */
#define CALM_RECORDS 8U
#define CALM_LEAD 7.0F
#define LONGEST_SEARCH 4096U

/* Readings share what lies beneath their tops: a node of the search or, with this bit, so many
 * contexts of the stack that the search began with. */
#define BENEATH (1U << 31)

typedef struct {
    guint32 context, below;
} Node;

typedef struct {
    guint32 earlier;
    RlChoice choice;
} Step;

typedef struct {
    Node tops[RL_MAX_THREADS];
    guint32 times[RL_MAX_THREADS];
    guint64 hash; /* of the stacks, relative to those at the start */
    guint32 count, current, losses, calm, step;
    float cost, debt;
} Reading;

typedef struct {
    float cost, debt;
    guint8 reading;
    RlChoice choice;
} Candidate;

typedef struct {
    const RlPassage *passage;
    const RlThreads *threads;
    RlGrammar *grammar;
    RlArray nodes, steps;
    Reading *readings;
    guint n_readings, n_candidates;
    float limit; /* a candidate that costs more is hopeless */
    Candidate candidates[BEAM * RL_MAX_THREADS * (MOST_LOSSES + 1)];
} Search;

static gboolean is_outside(Node top)
{
    return top.below == BENEATH;
}

static Node pop(const Search *search, guint thread, Node top)
{
    if (!(top.below & BENEATH))
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): such a number came from a node */
        return RL_ITEMS(&search->nodes, Node)[top.below];
    return (Node){RL_ITEMS(&search->threads->stacks[thread], guint32)[(top.below ^ BENEATH) - 1],
                  top.below - 1};
}

/* No more exits can have been lost than the calls that stay open, as recorded, from here on. */
static guint32 most_losses(const RlPassage *passage, guint32 i)
{
    const guint32 record = passage->first + i;
    const guint64 enters =
        rl_track_block(passage->track, record)->enters >> record % RL_BLOCK_RECORDS;
    const guint left = MIN(RL_BLOCK_RECORDS - record % RL_BLOCK_RECORDS, passage->count - i);
    const guint32 floor = passage->floors[record / RL_BLOCK_RECORDS];
    return floor == 0 ? 0
                      : MIN(floor, (guint32)((int)rl_track_depth(passage->track, record) +
                                             rl_depth_delta(enters, left).lowest));
}

static void propose(Search *search, float cost, float debt, guint reading, guint thread,
                    guint losses)
{
    if (cost > search->limit)
        return;
    search->limit = MIN(search->limit, cost + MARGIN);
    search->candidates[search->n_candidates++] =
        (Candidate){cost, debt, (guint8)reading, {thread & 0xfU, losses & 0xfU}};
}

/* Threads change where one is about to pause, or in turns while both run. */
static float switch_cost(const Search *search, const Reading *reading, guint thread, guint32 time)
{
    if (thread == reading->current)
        return 0;
    if (reading->times[reading->current] != time)
        return SWITCH_COST;
    const float pausing =
        rl_grammar_context(search->grammar, reading->tops[reading->current].context)->pause_cost[1];
    const gboolean running =
        thread < reading->count && reading->times[thread] == time &&
        !rl_grammar_context(search->grammar, reading->tops[thread].context)->may_rest;
    return SWITCH_COST + MIN(pausing, running ? ALTERNATION_COST : PREEMPTION_COST);
}

static void propose_for_thread(Search *search, guint number, guint thread, guint32 i)
{
    RlGrammar *grammar = search->grammar;
    const Reading *reading = &search->readings[number];
    const guint32 function = search->passage->functions[i], time = search->passage->times[i];
    Node top = reading->tops[thread];
    if (function == RL_LEAVE && is_outside(top))
        return;
    const RlContext *context = rl_grammar_context(grammar, top.context);
    float debt = MAX(reading->debt - INSTALMENT, 0);
    float cost = reading->cost + reading->debt - debt + switch_cost(search, reading, thread, time);
    if (thread < reading->count) {
        cost += context->resume_cost[rl_pause_class(time - reading->times[thread])];
    } else if (!rl_grammar_knows_thread(grammar, thread)) {
        cost += DEPOSIT;
        debt += NEW_THREAD_COST - DEPOSIT;
    }
    if (function == RL_LEAVE) {
        propose(search, cost + context->leave_cost, debt, number, thread, 0);
        return;
    }
    for (guint losses = 0; cost <= search->limit; losses++) {
        propose(search, cost + rl_grammar_enter(grammar, top.context, function)->cost, debt, number,
                thread, losses);
        const float loss = rl_grammar_context(grammar, top.context)->loss_cost;
        cost += MIN(loss, DEPOSIT);
        debt += loss - MIN(loss, DEPOSIT);
        if (cost > search->limit || is_outside(top) || losses == MOST_LOSSES ||
            reading->losses + losses >= most_losses(search->passage, i))
            break;
        top = pop(search, thread, top);
    }
}

/* A thread pays for a pause as it grows, or a reading could leave one stuck for nothing. */
static void pass_time(Search *search, Reading *reading, guint32 before, guint32 now)
{
    for (guint thread = 0; thread < reading->count; thread++) {
        const float *costs =
            rl_grammar_context(search->grammar, reading->tops[thread].context)->pause_cost;
        reading->cost += costs[rl_pause_class(now - reading->times[thread])] -
                         costs[rl_pause_class(before - reading->times[thread])];
    }
}

static guint64 hash_of(guint thread, guint32 context)
{
    const guint64 mixed = ((guint64)context * RL_MAX_THREADS + thread + 1) * 0x9e3779b97f4a7c15U;
    return (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U;
}

static void follow(Search *search, Reading *reading, RlChoice choice, guint32 i)
{
    RlGrammar *grammar = search->grammar;
    const guint32 function = search->passage->functions[i];
    Node *top = &reading->tops[choice.thread];
    gboolean usual = choice.thread == reading->current && choice.losses == 0;
    if (function == RL_LEAVE)
        usual &= rl_grammar_context(grammar, top->context)->may_leave;
    for (guint left = choice.losses + (function == RL_LEAVE ? 1U : 0U); left > 0; left--) {
        reading->hash -= hash_of(choice.thread, top->context);
        *top = pop(search, choice.thread, *top);
    }
    if (function != RL_LEAVE) {
        const RlTransition *transition = rl_grammar_enter(grammar, top->context, function);
        usual &= transition->usual;
        reading->hash += hash_of(choice.thread, transition->caller) +
                         hash_of(choice.thread, transition->callee) -
                         hash_of(choice.thread, top->context);
        grammar->failed |= !RL_APPEND(&search->nodes, Node, transition->caller, top->below);
        *top = (Node){transition->callee, (guint32)search->nodes.length - 1};
    }
    grammar->failed |= !RL_APPEND(&search->steps, Step, reading->step, choice);
    reading->step = (guint32)search->steps.length - 1;
    reading->times[choice.thread] = search->passage->times[i];
    reading->count = MAX(reading->count, choice.thread + 1U);
    reading->current = choice.thread;
    reading->losses += choice.losses;
    reading->calm = usual ? reading->calm + 1 : 0;
}

static gboolean take_cheapest(Search *search, Candidate *cheapest)
{
    Candidate *best = search->candidates;
    for (guint i = 1; i < search->n_candidates; i++)
        best = search->candidates[i].cost < best->cost ? &search->candidates[i] : best;
    if (search->n_candidates == 0 || best->cost > search->limit)
        return FALSE;
    *cheapest = *best;
    *best = search->candidates[--search->n_candidates];
    return TRUE;
}

/* Fills `next` with the cheapest ways to take one more record, in order and each once. */
static void advance(Search *search, guint32 i, Reading *next)
{
    search->n_candidates = 0;
    search->limit = INFINITY;
    for (guint number = 0; number < search->n_readings; number++) {
        Reading *reading = &search->readings[number];
        if (reading->times[reading->current] != search->passage->times[i])
            pass_time(search, reading, reading->times[reading->current], search->passage->times[i]);
        propose_for_thread(search, number, reading->current, i);
        for (guint thread = 0; thread < MIN(reading->count + 1, RL_MAX_THREADS) &&
                               reading->cost + SWITCH_COST < search->limit;
             thread++)
            if (thread != reading->current)
                propose_for_thread(search, number, thread, i);
    }
    guint count = 0;
    for (Candidate candidate; count < BEAM && take_cheapest(search, &candidate);) {
        Reading *reading = &next[count];
        *reading = search->readings[candidate.reading];
        reading->cost = candidate.cost - (search->limit - MARGIN);
        reading->debt = candidate.debt;
        follow(search, reading, candidate.choice, i);
        const Reading *twin = next;
        while (twin->hash != reading->hash || twin->current != reading->current)
            twin++;
        count += twin == reading;
    }
    search->readings = next;
    search->n_readings = count;
}

static gboolean is_settled(const Search *search)
{
    const Reading *best = search->readings;
    gboolean settled = best->calm >= CALM_RECORDS && best->debt == 0;
    for (const Reading *other = best + 1; settled && other < best + search->n_readings; other++)
        settled = other->cost - best->cost >= CALM_LEAD && other->losses == best->losses &&
                  other->count == best->count;
    return settled;
}

/* When the file ends, its threads are likelier to be resting than halfway out of a call. */
static const Reading *best_at_end(Search *search, guint32 time)
{
    const Reading *best = search->readings;
    for (guint i = 0; i < search->n_readings; i++) {
        search->readings[i].cost += search->readings[i].debt;
        pass_time(search, &search->readings[i], time, time + 4);
        best = search->readings[i].cost < best->cost ? &search->readings[i] : best;
    }
    return best;
}

guint32 rl_passage_search(const RlPassage *passage, guint32 first, guint32 doubtful,
                          const RlThreads *threads, RlGrammar *grammar)
{
    Reading beams[2][BEAM];
    Search search = {passage, threads, grammar, .readings = beams[first % 2], .n_readings = 1};
    *search.readings =
        (Reading){.count = threads->count, .current = threads->current, .losses = threads->losses};
    for (guint thread = 0; thread < RL_MAX_THREADS; thread++) {
        const Node beyond = {0, BENEATH | (guint32)threads->stacks[thread].length};
        search.readings->tops[thread] = pop(&search, thread, beyond);
        search.readings->times[thread] = threads->times[thread];
    }
    guint32 end = first;
    for (; end < MIN(passage->count, first + LONGEST_SEARCH) && !grammar->failed &&
           (end <= doubtful + CALM_RECORDS || !is_settled(&search));
         end++)
        advance(&search, end, beams[(end + 1) % 2]);
    const Reading *best =
        end == passage->count ? best_at_end(&search, passage->times[end - 1]) : search.readings;
    for (guint32 i = end, step = best->step; i > first && !grammar->failed;
         step = RL_ITEMS(&search.steps, Step)[step].earlier)
        passage->choices[--i] = RL_ITEMS(&search.steps, Step)[step].choice;
    /* The last records may yet turn out to be another thread's, so the next search gets them too.
     */
    const guint32 kept = end - (end < passage->count && is_settled(&search) ? CALM_RECORDS : 0);
    rl_array_clear(&search.nodes);
    rl_array_clear(&search.steps);
    return MAX(kept, doubtful + 1);
}
