/* A counter's balance for each calling path. */
#pragma once

#include <rankline/analysis/counters.h>

/* A path that adds in fewer stretches than this loads something, and does not keep growing. */
#define RL_FEWEST_RISES 3

/* What one caller's path adds, less what it subtracts. */
typedef struct {
    guint32 caller;
    guint32 adder; /* its busiest callee that adds */
    gint64 balance, last_balance;
    guint rises;
} RlAccount;

/* Brings an RlAccount for each node up to date, after a stretch has been added to the stacks. */
void rl_accounts_update(GArray *accounts, const RlStacks *stacks, const RlCounter *counter);

/* The accounts that are left over, largest first. If the rest do not pair up,
 * there is only the likeliest, which `guessed` says. The caller unrefs the array. */
GArray *rl_accounts_settle(const GArray *all, const RlStacks *stacks, gboolean *guessed);
