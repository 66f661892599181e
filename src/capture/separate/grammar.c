/* Counts what follows what in a capture, and prices each step by those counts. */
#include "grammar.h"

#include <math.h>
#include <rankline/capture/roles.h>

/* Taken off each count. What was seen once may be an earlier reading's mistake, and must not vouch
 * for itself. */
#define DISCOUNT 0.95
#define MOST_COST 20.0F
#define MOST_ROOT_COST 14.0F
#define FOREIGN_COST 5.0F
#define USUAL_COST 11.0F
#define REGULAR_COST 2.0 /* of a mean call */
#define LOSS_COST 22.0F
#define BLOCKED_CHILD_COST 4.0F
#define IMPOSSIBLE_COST 40.0F

/* In a context's `last`: this is the caller, as there is no child yet. */
#define CALLER (1U << 23)

/* A count's key is a level, what is given, and what came next; or, in place of that, ALL for the
 * total and KINDS for the number of different ones. Functions take 22 bits, and threads a few more.
 */
typedef enum {
    BY_CONTEXT,
    BY_FUNCTION,
    BY_LAST,
    BY_NOTHING,
    N_LEVELS
} Level;

#define LEAVE 0xffffffU
#define ALL 0xfffffeU
#define KINDS 0xfffffdU

static guint64 key_for(Level level, guint32 given, guint32 next)
{
    return (guint64)level << 56 | (guint64)given << 24 | (next & LEAVE);
}

static gint32 count_of(const RlGrammar *grammar, Level level, guint32 given, guint32 next)
{
    const guint32 count = rl_map_get(&grammar->counts, key_for(level, given, next));
    return count == RL_NONE ? 0 : (gint32)count;
}

static gint32 add(RlGrammar *grammar, Level level, guint32 given, guint32 next, gint32 times)
{
    const gint32 count = count_of(grammar, level, given, next) + times;
    grammar->failed |= !rl_map_set(&grammar->counts, key_for(level, given, next), (guint32)count);
    return count;
}

static void find_givens(const RlGrammar *grammar, guint32 number, guint32 givens[N_LEVELS])
{
    const RlContext *context = rl_grammar_tally(grammar, number);
    givens[BY_CONTEXT] = number;
    givens[BY_FUNCTION] = context->function;
    givens[BY_LAST] = context->last & CALLER ? CALLER | context->function : context->last;
    givens[BY_NOTHING] = 0;
}

static RlRoleSet roles_of(const RlGrammar *grammar, guint32 function)
{
    return function < grammar->functions ? grammar->roles[function] : 0;
}

static guint32 find_context(RlGrammar *grammar, guint32 function, guint32 last)
{
    const guint64 key = (guint64)function << 32 | last;
    guint32 number = rl_map_get(&grammar->context_numbers, key);
    if (number != RL_NONE)
        return number;
    number = (guint32)grammar->contexts.length;
    const guint roles =
        roles_of(grammar, function) | (last & CALLER ? roles_of(grammar, last ^ CALLER) : 0);
    grammar->failed |= !RL_APPEND(&grammar->contexts, RlContext, .function = function, .last = last,
                                  .roles = roles_of(grammar, function),
                                  .blocked = (roles & RL_ROLE_BLOCKS) != 0) ||
                       !rl_map_set(&grammar->context_numbers, key, number);
    return grammar->failed ? 0 : number;
}

void rl_grammar_init(RlGrammar *grammar, const RlRoleSet *roles, guint32 functions)
{
    *grammar = (RlGrammar){.roles = roles, .functions = functions, .version = 1};
    for (guint32 thread = 0; thread < RL_MAX_THREADS; thread++)
        find_context(grammar, functions + thread, CALLER | functions);
    /* The first transition stands in for any that there is no memory for. */
    grammar->failed |= !RL_APPEND(&grammar->transitions, RlTransition, .usual = TRUE);
}

void rl_grammar_clear(RlGrammar *grammar)
{
    rl_array_clear(&grammar->contexts);
    rl_array_clear(&grammar->transitions);
    rl_map_clear(&grammar->context_numbers);
    rl_map_clear(&grammar->transition_numbers);
    rl_map_clear(&grammar->counts);
}

gboolean rl_grammar_knows_thread(const RlGrammar *grammar, guint32 thread)
{
    return count_of(grammar, BY_FUNCTION, grammar->functions + thread, ALL) > 1;
}

/* Each level keeps what its counts support, and hands the rest of the chance to a vaguer one. */
static float cost_of(const RlGrammar *grammar, guint32 context, guint32 next)
{
    guint32 givens[N_LEVELS];
    find_givens(grammar, context, givens);
    double chance = next == RL_LEAVE ? 0.5 : 0.5 / grammar->functions;
    for (int level = N_LEVELS; level-- > 0;) {
        const double count = count_of(grammar, (Level)level, givens[level], next);
        const double rest = DISCOUNT * count_of(grammar, (Level)level, givens[level], KINDS) + 1;
        chance = (MAX(count - DISCOUNT, 0) + rest * chance) /
                 (count_of(grammar, (Level)level, givens[level], ALL) + 1);
    }
    return MIN((float)-log2(chance), MOST_COST);
}

static void price_pauses(const RlGrammar *grammar, RlContext *context)
{
    const gboolean idle = context->function >= grammar->functions;
    const gboolean sleeps =
        context->roles & RL_ROLE_WAIT || (context->blocked && context->last & CALLER &&
                                          roles_of(grammar, context->last ^ CALLER) & RL_ROLE_WAIT);
    double longer = 0;
    for (guint i = 0; i < RL_PAUSE_CLASSES; i++)
        longer += context->pauses[i];
    for (guint i = 0; i < RL_PAUSE_CLASSES; i++) {
        /* With nothing learnt, a wait is likely to go on, and other calls to be short. */
        const double expected = i + 1 == RL_PAUSE_CLASSES  ? 0
                                : sleeps                   ? 0.8
                                : i > 0                    ? 0.6
                                : idle || context->blocked ? 0.4
                                                           : 0.1;
        const double goes_on = (longer - context->pauses[i] + 2 * expected) / (longer + 2);
        context->resume_cost[i] = (float)-log2(1 - goes_on);
        if (i + 1 < RL_PAUSE_CLASSES)
            context->pause_cost[i + 1] = context->pause_cost[i] - (float)log2(goes_on);
        longer -= context->pauses[i];
    }
}

void rl_grammar_price(RlGrammar *grammar, RlContext *context)
{
    const guint32 number = (guint32)(context - rl_grammar_tally(grammar, 0));
    const double cases = count_of(grammar, BY_CONTEXT, number, ALL) + context->losses;
    price_pauses(grammar, context);
    context->leave_cost = cost_of(grammar, number, RL_LEAVE);
    context->loss_cost =
        context->losses > 2 ? 4 - (float)log2((context->losses - 2) / cases) : LOSS_COST;
    context->may_leave = context->leaves > 1 && context->leave_cost < USUAL_COST;
    context->may_rest = context->pause_cost[2] < 2;
    context->priced = grammar->version;
}

static RlTransition *find_transition(RlGrammar *grammar, guint32 context, guint32 function)
{
    const guint64 key = (guint64)context << 32 | function;
    guint32 number = rl_map_get(&grammar->transition_numbers, key);
    if (number == RL_NONE) {
        const guint32 open = rl_grammar_tally(grammar, context)->function;
        const guint32 caller = find_context(grammar, open, function);
        const guint32 callee =
            find_context(grammar, function, CALLER | MIN(open, grammar->functions));
        number = (guint32)grammar->transitions.length;
        grammar->failed |= !RL_APPEND(&grammar->transitions, RlTransition, .from = context,
                                      .function = function, .caller = caller, .callee = callee) ||
                           !rl_map_set(&grammar->transition_numbers, key, number);
    }
    return &RL_ITEMS(&grammar->transitions, RlTransition)[grammar->failed ? 0 : number];
}

/* Whether another thread begins with this function far more often. Without a cost for that, a
 * thread's work could move to any track that is idle. */
static gboolean belongs_elsewhere(const RlGrammar *grammar, guint32 caller, guint32 function)
{
    const gint32 own =
        caller < grammar->functions ? 0 : count_of(grammar, BY_FUNCTION, caller, function);
    for (guint32 thread = 0; thread < RL_MAX_THREADS; thread++)
        if (count_of(grammar, BY_FUNCTION, grammar->functions + thread, function) > 2 * own + 1)
            return TRUE;
    return FALSE;
}

/* Whether a further thread begins with this function nearly as often. A thread that wakes at the
 * same point of each frame could otherwise pass for part of the call that it interrupts. */
static gboolean is_borrowed(const RlGrammar *grammar, guint32 caller, guint32 function)
{
    const gint32 own = count_of(grammar, BY_FUNCTION, caller, function);
    for (guint32 root = grammar->functions + 1; root < grammar->functions + RL_MAX_THREADS; root++)
        if (count_of(grammar, BY_FUNCTION, root, function) > own / 8 + 1)
            return TRUE;
    return FALSE;
}

RlTransition *rl_grammar_price_transition(RlGrammar *grammar, guint32 context, guint32 function)
{
    RlTransition *transition = find_transition(grammar, context, function);
    if (grammar->failed)
        return transition;
    const RlContext *from = rl_grammar_tally(grammar, context);
    const gboolean api = (grammar->roles[function] & RL_ROLE_API) != 0;
    const gboolean known = count_of(grammar, BY_FUNCTION, from->function, function) > 1;
    transition->cost = api && from->blocked ? IMPOSSIBLE_COST : cost_of(grammar, context, function);
    /* One long call is no proof that a function calls the API: it may never have been left. */
    const gboolean proven = known && count_of(grammar, BY_FUNCTION, from->function, RL_LEAVE) > 2;
    if (!proven && api && from->roles & RL_ROLE_DRIVER)
        transition->cost +=
            belongs_elsewhere(grammar, from->function, function) ? 3 * FOREIGN_COST : FOREIGN_COST;
    if (!known && from->blocked && !(grammar->roles[function] & RL_ROLE_BLOCKS))
        transition->cost += BLOCKED_CHILD_COST;
    if (from->function >= grammar->functions)
        transition->cost =
            MIN(transition->cost, MOST_ROOT_COST) +
            (api && belongs_elsewhere(grammar, from->function, function) ? FOREIGN_COST : 0);
    else if (!(grammar->roles[function] & (RL_ROLE_API | RL_ROLE_BLOCKS)) &&
             is_borrowed(grammar, from->function, function))
        transition->cost += FOREIGN_COST;
    transition->usual = transition->count > 1 && transition->cost < USUAL_COST;
    transition->priced = grammar->version;
    return transition;
}

gboolean rl_grammar_is_irregular(RlGrammar *grammar)
{
    double calls = 0, cost = 0;
    for (gsize i = 0; i < grammar->transitions.length; i++) {
        const RlTransition *transition = &RL_ITEMS(&grammar->transitions, RlTransition)[i];
        calls += transition->count;
        cost +=
            transition->count * (double)cost_of(grammar, transition->from, transition->function);
    }
    return cost > REGULAR_COST * calls;
}

static void add_cases(RlGrammar *grammar, guint32 context, guint32 next, gint32 cases)
{
    guint32 givens[N_LEVELS];
    find_givens(grammar, context, givens);
    for (Level level = 0; cases > 0 && level < N_LEVELS; level++) {
        const gboolean is_new = add(grammar, level, givens[level], next, cases) == cases;
        add(grammar, level, givens[level], ALL, cases);
        add(grammar, level, givens[level], KINDS, is_new);
    }
}

void rl_grammar_update(RlGrammar *grammar)
{
    rl_map_clear(&grammar->counts);
    for (guint32 i = 0; i < grammar->contexts.length; i++)
        add_cases(grammar, i, RL_LEAVE, rl_grammar_tally(grammar, i)->leaves);
    for (gsize i = 0; i < grammar->transitions.length; i++) {
        const RlTransition *transition = &RL_ITEMS(&grammar->transitions, RlTransition)[i];
        add_cases(grammar, transition->from, transition->function, transition->count);
    }
    grammar->version++;
}
