/* Replays a passage on the threads' stacks, and chooses how to read it. */
#include "passage.h"

#include <rankline/capture/roles.h>

/* A change of thread shows only some records later, so a search begins this far back. */
#define LOOK_BACK 16U
#define USUAL_PAUSE_COST 9.0F
#define USUAL_TICK_COST 13.0F /* any call can catch one tick */
#define SLEEPS (RL_ROLE_WAIT | RL_ROLE_BLOCKS)

gboolean rl_threads_reset(RlThreads *threads)
{
    gboolean allocated = TRUE;
    threads->count = MAX(threads->count, 1);
    threads->losses = 0;
    for (guint32 thread = 0; thread < RL_MAX_THREADS; thread++) {
        threads->stacks[thread].length = 0;
        allocated &= RL_APPEND(&threads->stacks[thread], guint32, thread);
    }
    return allocated;
}

gboolean rl_threads_copy(RlThreads *threads, const RlThreads *from)
{
    for (guint thread = 0; thread < RL_MAX_THREADS; thread++) {
        const RlArray *stack = &from->stacks[thread];
        threads->stacks[thread].length = 0;
        void *copy = rl_array_extend(&threads->stacks[thread], stack->length, sizeof(guint32));
        if (!copy)
            return FALSE;
        memcpy(copy, stack->data, stack->length * sizeof(guint32));
        threads->times[thread] = from->times[thread];
    }
    threads->count = from->count;
    threads->current = from->current;
    threads->losses = from->losses;
    return TRUE;
}

void rl_threads_clear(RlThreads *threads)
{
    for (guint thread = 0; thread < RL_MAX_THREADS; thread++)
        rl_array_clear(&threads->stacks[thread]);
}

static inline guint32 *top_of(const RlArray *stack)
{
    return &RL_ITEMS(stack, guint32)[stack->length - 1];
}

static inline void push(RlArray *stack, const RlTransition *transition, RlGrammar *grammar)
{
    *top_of(stack) = transition->caller;
    grammar->failed |= !RL_APPEND(stack, guint32, transition->callee);
}

void rl_passage_replay(const RlPassage *passage, guint32 first, guint32 end, RlThreads *threads,
                       RlGrammar *grammar, gint32 times)
{
    for (guint32 i = first; i < end && !grammar->failed; i++) {
        const RlChoice choice = passage->choices[i];
        RlArray *stack = &threads->stacks[choice.thread];
        const guint32 pause = passage->times[i] - threads->times[choice.thread];
        if (choice.thread < threads->count)
            rl_grammar_tally(grammar, *top_of(stack))->pauses[rl_pause_class(pause)] += times;
        threads->count = MAX(threads->count, choice.thread + 1U);
        threads->current = choice.thread;
        threads->times[choice.thread] = passage->times[i];
        threads->losses += choice.losses;
        for (guint loss = 0; loss < choice.losses; loss++, stack->length--)
            rl_grammar_tally(grammar, *top_of(stack))->losses += times;
        if (passage->functions[i] == RL_LEAVE) {
            rl_grammar_tally(grammar, *top_of(stack))->leaves += times;
            stack->length--;
        } else {
            RlTransition *transition =
                rl_grammar_enter(grammar, *top_of(stack), passage->functions[i]);
            transition->count += times;
            push(stack, transition, grammar);
        }
    }
}

/* For each record: whether it enters a call that seems to call the API, and is the driver's or the
 * program's outermost. */
static guint8 *find_suspects(const RlPassage *passage, const RlRoleSet *roles)
{
    guint8 *suspects = g_new0(guint8, passage->wanted + 1);
    g_autofree guint32 *open = g_new(guint32, passage->wanted + 1);
    for (guint32 i = 0, depth = 0; i < passage->wanted; i++) {
        if (passage->functions[i] == RL_LEAVE) {
            depth -= depth > 0;
            continue;
        }
        if (depth > 0 && roles[passage->functions[i]] & RL_ROLE_API &&
            (depth == 1 ||
             roles[passage->functions[open[depth - 1]]] & (RL_ROLE_DRIVER | RL_ROLE_BLOCKS)))
            suspects[open[depth - 1]] = TRUE;
        open[depth++] = i;
    }
    return suspects;
}

/* A suspect's children are taken for the first thread's outermost calls. What follows a pause or a
 * wait in an open call is not counted, since that is when other threads run. */
void rl_passage_count_recorded(const RlPassage *passage, RlGrammar *grammar, gint32 times)
{
    g_autofree guint8 *suspects = find_suspects(passage, grammar->roles);
    g_autofree guint32 *stack = g_new(guint32, passage->wanted + 1);
    guint32 outside = 0, root = RL_NONE, depth = 0, paused = 0;
    stack[0] = RL_NONE;
    for (guint32 i = 0; i < passage->wanted; i++) {
        const guint32 pause = i > 0 ? passage->times[i] - passage->times[i - 1] : 0;
        const gboolean is_outside = stack[depth] == RL_NONE;
        guint32 *context = is_outside ? &outside : &stack[depth];
        paused = pause > 1 ? depth : MIN(paused, depth);
        const gint32 cases = is_outside || depth > paused ? times : 0;
        rl_grammar_tally(grammar, *context)->pauses[rl_pause_class(pause)] += cases;
        if (passage->functions[i] == RL_LEAVE) {
            rl_grammar_tally(grammar, *context)->leaves += is_outside ? 0 : cases;
            depth -= depth > 0;
            if (depth == 0 && root != RL_NONE)
                outside = root;
            root = depth == 0 ? RL_NONE : root;
        } else {
            RlTransition *transition = rl_grammar_enter(grammar, *context, passage->functions[i]);
            transition->count += cases;
            *context = transition->caller;
            paused = (grammar->roles[passage->functions[i]] & SLEEPS) == SLEEPS ? depth : paused;
            stack[++depth] = suspects[i] ? RL_NONE : transition->callee;
            /* A program's main() is then the outside. */
            if (depth == 1 && suspects[i] &&
                !(grammar->roles[passage->functions[i]] & (RL_ROLE_DRIVER | RL_ROLE_BLOCKS))) {
                root = outside;
                outside = transition->callee;
            }
        }
    }
}

/* Gives records to the current thread until one is a surprise, and returns that one's index. The
 * last few are then taken back, and `first` is moved to them. */
static guint32 follow_thread(const RlPassage *passage, guint32 *first, RlThreads *threads,
                             RlGrammar *grammar)
{
    RlArray *stack = &threads->stacks[threads->current];
    guint32 replaced[LOOK_BACK], time = threads->times[threads->current], i = *first;
    for (; i < passage->wanted && !grammar->failed; i++) {
        const guint32 top = replaced[i % LOOK_BACK] = *top_of(stack),
                      function = passage->functions[i];
        if (G_UNLIKELY(passage->times[i] != time)) {
            const RlContext *context = rl_grammar_context(grammar, top);
            const guint class = rl_pause_class(passage->times[i] - time);
            if (context->pause_cost[class] + context->resume_cost[class] >
                (class == 1 ? USUAL_TICK_COST : USUAL_PAUSE_COST))
                break;
            time = passage->times[i];
        }
        if (function == RL_LEAVE) {
            if (!rl_grammar_context(grammar, top)->may_leave)
                break;
            stack->length--;
        } else {
            const RlTransition *transition = rl_grammar_enter(grammar, top, function);
            if (!transition->usual)
                break;
            push(stack, transition, grammar);
        }
    }
    const guint32 surprise = i;
    while (surprise < passage->wanted && i > *first && surprise - i < LOOK_BACK - 1 &&
           !grammar->failed) {
        i--;
        stack->length = passage->functions[i] == RL_LEAVE ? stack->length + 1 : stack->length - 1;
        *top_of(stack) = replaced[i % LOOK_BACK];
    }
    if (i > *first)
        threads->times[threads->current] = passage->times[i - 1];
    for (; *first < i; ++*first)
        passage->choices[*first] = (RlChoice){threads->current & 0xfU, 0};
    return surprise;
}

guint32 rl_passage_choose(const RlPassage *passage, RlThreads *threads, RlGrammar *grammar,
                          guint32 *searched)
{
    guint32 done = 0;
    *searched = 0;
    while (done < passage->wanted && !grammar->failed) {
        const guint32 surprise = follow_thread(passage, &done, threads, grammar);
        if (surprise == passage->wanted)
            break;
        const guint32 end = rl_passage_search(passage, done, surprise, threads, grammar);
        rl_passage_replay(passage, done, end, threads, grammar, 0);
        *searched += end - done;
        done = end;
    }
    return done;
}
