/* What a capture teaches about itself: in each context, what comes next and how soon. Costs are in
 * bits, so that the likeliest reading is the cheapest. */
#pragma once

#include <rankline/base/array.h>
#include <rankline/base/map.h>
#include <rankline/capture/batch.h>
#include <rankline/capture/roles.h>

#define RL_MAX_THREADS 8U

/* Pauses are counted in whole ticks of about a millisecond, and classed as 0, 1, 2-3, 4-7… */
#define RL_PAUSE_CLASSES 8U

/* An open function and its last child or, before the first, its caller. Contexts are numbered, and
 * the first RL_MAX_THREADS are those in which the threads begin. */
typedef struct {
    guint32 function, last;
    RlRoleSet roles;
    gboolean blocked; /* it is, or was called by, a function that blocks */
    gint32 leaves, losses;
    gint32 pauses[RL_PAUSE_CLASSES];

    guint32 priced;               /* the grammar's version when the rest was worked out */
    gboolean may_leave, may_rest; /* leaving is no surprise; a pause is likely */
    float leave_cost, loss_cost;
    float pause_cost[RL_PAUSE_CLASSES];  /* of a pause at least this long */
    float resume_cost[RL_PAUSE_CLASSES]; /* of its then being no longer */
} RlContext;

/* Entering a function from a context. */
typedef struct {
    guint32 from, function;
    guint32 caller, callee; /* the contexts that result */
    gint32 count;
    guint32 priced;
    gboolean usual;
    float cost;
} RlTransition;

typedef struct {
    const RlRoleSet *roles;
    guint32 functions;
    guint32 version;
    gboolean failed; /* memory ran out: the answers are then safe, and wrong */
    RlArray contexts, transitions;
    RlMap context_numbers, transition_numbers, counts;
} RlGrammar;

/* Borrows `roles`. */
void rl_grammar_init(RlGrammar *grammar, const RlRoleSet *roles, guint32 functions);
void rl_grammar_clear(RlGrammar *grammar);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlGrammar, rl_grammar_clear)

/* The slow halves of the two functions below. */
void rl_grammar_price(RlGrammar *grammar, RlContext *context);
RlTransition *rl_grammar_price_transition(RlGrammar *grammar, guint32 context, guint32 function);

/* Each result is borrowed until the next call. This one's costs may be out of date. */
static inline RlContext *rl_grammar_tally(const RlGrammar *grammar, guint32 number)
{
    return &RL_ITEMS(&grammar->contexts, RlContext)[number];
}

static inline const RlContext *rl_grammar_context(RlGrammar *grammar, guint32 number)
{
    RlContext *context = rl_grammar_tally(grammar, number);
    if (G_UNLIKELY(context->priced != grammar->version))
        rl_grammar_price(grammar, context);
    return context;
}

static inline RlTransition *rl_grammar_enter(RlGrammar *grammar, guint32 context, guint32 function)
{
    const guint32 number =
        rl_map_get(&grammar->transition_numbers, (guint64)context << 32 | function);
    RlTransition *all = grammar->transitions.data;
    return G_LIKELY(number != RL_NONE && all[number].priced == grammar->version)
               ? &all[number]
               : rl_grammar_price_transition(grammar, context, function);
}

/* Whether anything was learnt of a thread. */
gboolean rl_grammar_knows_thread(const RlGrammar *grammar, guint32 thread);

/* Whether what comes next is, on the whole, hard to tell from the context. */
gboolean rl_grammar_is_irregular(RlGrammar *grammar);

/* Makes the costs follow the counts in the contexts and transitions, which callers change. */
void rl_grammar_update(RlGrammar *grammar);

static inline guint rl_pause_class(guint32 ticks)
{
    return ticks == 0 ? 0 : MIN(32 - (guint)__builtin_clz(ticks), RL_PAUSE_CLASSES - 1);
}
