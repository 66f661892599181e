/* Empirical Bayes: all kinds together show how widely rates vary in this program, and each is then
 * judged against that. One fixed pull toward the mean cannot suit both a driver, whose steps differ
 * a thousandfold, and a program whose steps are all alike. */
#include "catch-rates.h"

#include <math.h>

/* The rates that are tried: every other level. */
#define GRID_STEP 2U
#define GRID (RL_RATE_LEVELS / GRID_STEP)
#define ROUNDS 20U
/* The first guess is a bell about the common rate, this many levels wide. It keeps this much
 * weight against the kinds, which keeps a small capture near even. */
#define GUESS_LEVELS 3.0
#define GUESS_WEIGHT 30.0

/* The kinds that have the same counts. */
typedef struct {
    guint64 steps, caught;
    double weight; /* a kind that is drawn more often counts for more */
    float likelihood[GRID];
    guint8 level;
} Group;

static guint hash_group(gconstpointer data)
{
    const Group *group = data;
    return (guint)(group->steps + group->caught * 1000003);
}

static gboolean equal_groups(gconstpointer a, gconstpointer b)
{
    const Group *one = a, *other = b;
    return one->steps == other->steps && one->caught == other->caught;
}

typedef struct {
    double rate[GRID], log_caught[GRID], log_missed[GRID];
} Grid;

static void lay_out_grid(Grid *grid)
{
    for (guint i = 0; i < GRID; i++) {
        grid->rate[i] =
            exp2(((double)i * GRID_STEP - (RL_RATE_LEVELS - 1)) / RL_LEVELS_PER_DOUBLING);
        grid->log_caught[i] = log(grid->rate[i]);
        grid->log_missed[i] = log1p(-grid->rate[i]);
    }
}

static double level_of(double rate)
{
    return RL_RATE_LEVELS - 1 + RL_LEVELS_PER_DOUBLING * log2(rate);
}

static void find_likelihood(Group *group, const Grid *grid)
{
    double logs[GRID], most = -INFINITY;
    for (guint i = 0; i < GRID; i++) {
        logs[i] = (double)group->caught * grid->log_caught[i] +
                  (double)(group->steps - group->caught) * grid->log_missed[i];
        most = MAX(most, logs[i]);
    }
    for (guint i = 0; i < GRID; i++)
        group->likelihood[i] = (float)exp(logs[i] - most);
}

/* The groups are in the order of their first kinds. `of_kind` gets each one's. */
static GPtrArray *group_kinds(const RlTally *tallies, gsize count, const Grid *grid,
                              Group **of_kind)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) known = g_hash_table_new(hash_group, equal_groups);
    Group key = {0};
    for (gsize kind = 0; kind < count; kind++) {
        key.steps = tallies[kind].steps;
        key.caught = tallies[kind].caught;
        Group *group = g_hash_table_lookup(known, &key);
        if (!group) {
            group = g_memdup2(&key, sizeof key);
            find_likelihood(group, grid);
            g_hash_table_add(known, group);
            g_ptr_array_add(groups, group);
        }
        group->weight += sqrt((double)key.steps);
        of_kind[kind] = group;
    }
    return groups;
}

static void guess_prior(const RlTally *tallies, gsize count, double *prior)
{
    RlTally all = {0};
    for (gsize kind = 0; kind < count; kind++)
        rl_tally_add(&all, &tallies[kind]);
    const double common = level_of((double)MAX(all.caught, 1) / (double)MAX(all.steps, 1));
    double sum = 0;
    /* Cauchy's bell, whose tails let a kind that is far from the rest be believed. */
    for (guint i = 0; i < GRID; i++)
        sum += prior[i] = 1 / (1 + pow((i * GRID_STEP - common) / GUESS_LEVELS, 2));
    for (guint i = 0; i < GRID; i++)
        prior[i] *= GUESS_WEIGHT / sum;
}

/* Gives the group the level of its expected rate under `prior`, and adds its weight to `next`. */
static void judge_group(Group *group, const Grid *grid, const double *prior, double *next)
{
    double sum = 0, rate = 0;
    for (guint i = 0; i < GRID; i++) {
        sum += prior[i] * group->likelihood[i];
        rate += prior[i] * group->likelihood[i] * grid->rate[i];
    }
    group->level = (guint8)lround(level_of(rate / sum));
    const double share = group->weight / sum;
    for (guint i = 0; i < GRID; i++)
        next[i] += share * prior[i] * group->likelihood[i];
}

guint8 *rl_estimate_rates(const RlTally *tallies, gsize count)
{
    Grid grid;
    lay_out_grid(&grid);
    g_autofree Group **of_kind = g_new(Group *, count);
    g_autoptr(GPtrArray) groups = group_kinds(tallies, count, &grid, of_kind);
    double guess[GRID], prior[GRID], next[GRID];
    guess_prior(tallies, count, guess);
    memcpy(next, guess, sizeof next);
    for (guint pass = 0; pass < ROUNDS; pass++) {
        memcpy(prior, next, sizeof prior);
        memcpy(next, guess, sizeof next);
        for (guint i = 0; i < groups->len; i++)
            judge_group(g_ptr_array_index(groups, i), &grid, prior, next);
    }
    guint8 *levels = g_new(guint8, count);
    for (gsize kind = 0; kind < count; kind++)
        levels[kind] = of_kind[kind]->level;
    return levels;
}
