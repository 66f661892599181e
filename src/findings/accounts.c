/* Finds the paths that a counter grows by. A capture has no addresses, and what one path adds
 * another may subtract, so the amounts have to tell what is left over.
 *
 * What one path subtracts is set against the path that adds the nearest amount. If the amounts
 * do not pair up, the likeliest path is named as such. */
#include "accounts.h"

/* Pairing costs the square of the number of accounts. */
#define MAX_PAIRED 256U
/* Some objects are alive at either end, so two amounts pair up to one part in so many. */
#define PAIRING_PARTS 50
/* A second leak is named if it has one part in so many of the growth. */
#define LEAK_PARTS 10

void rl_accounts_update(GArray *accounts, const RlStacks *stacks, const RlCounter *counter)
{
    g_array_set_size(accounts, (guint)rl_stacks_count(stacks));
    RlAccount *all = &g_array_index(accounts, RlAccount, 0);
    for (guint32 node = 0; node < accounts->len; node++) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        all[node] = (RlAccount){node, 0, 0, all[node].balance, all[node].rises};
        const gint64 sign = node ? counter->signs[stack->function] : 0;
        if (sign == 0)
            continue;
        RlAccount *account = &all[stack->parent];
        account->balance += sign * stack->calls;
        if (sign > 0 && stack->calls > rl_stacks_node(stacks, account->adder)->calls)
            account->adder = node;
    }
    for (guint32 node = 0; node < accounts->len; node++)
        all[node].rises += all[node].balance > all[node].last_balance;
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(ABS(((const RlAccount *)b)->balance), ABS(((const RlAccount *)a)->balance));
}

/* How much two callers look like a pair, as glGenBuffers and glDeleteBuffers do: by the callers
 * that they share, and then by the ends of their names. */
static gsize kinship(const RlStacks *stacks, guint32 a, guint32 b)
{
    if (a == 0 || b == 0)
        return 0;
    const char *first = rl_capture_function(stacks->capture, rl_stacks_node(stacks, a)->function),
               *second = rl_capture_function(stacks->capture, rl_stacks_node(stacks, b)->function);
    const gsize length = strlen(first), other = strlen(second), most = MIN(length, other);
    gsize prefix = 0, suffix = 0, depth = 0;
    while (prefix < most && first[prefix] == second[prefix])
        prefix++;
    while (suffix < most && first[length - 1 - suffix] == second[other - 1 - suffix])
        suffix++;
    while (a != b)
        *(a > b ? &a : &b) = rl_stacks_node(stacks, MAX(a, b))->parent;
    for (; a != 0; a = rl_stacks_node(stacks, a)->parent)
        depth++;
    return depth * 2 * RL_MAX_NAME_BYTES + prefix + suffix;
}

/* The account that adds nearest to `amount`, and is most akin to `caller`; or NULL. */
static RlAccount *nearest(const RlStacks *stacks, GArray *accounts, gint64 amount, guint32 caller)
{
    RlAccount *best = NULL;
    for (guint i = 0; i < accounts->len; i++) {
        RlAccount *account = &g_array_index(accounts, RlAccount, i);
        if (account->balance <= 0)
            continue;
        const int order =
            best ? RL_COMPARE(ABS(account->balance - amount), ABS(best->balance - amount)) : -1;
        if (order < 0 || (order == 0 && kinship(stacks, account->caller, caller) >
                                            kinship(stacks, best->caller, caller)))
            best = account;
    }
    return best;
}

static gboolean nearly(gint64 a, gint64 b)
{
    return ABS(a - b) <= b / PAIRING_PARTS;
}

/* Sets what each path subtracts against the paths that add about as much. */
static void settle(const RlStacks *stacks, GArray *accounts, gboolean pairs_only)
{
    for (guint i = 0; i < accounts->len; i++) {
        RlAccount *debtor = &g_array_index(accounts, RlAccount, i);
        while (debtor->balance < 0) {
            RlAccount *other = nearest(stacks, accounts, -debtor->balance, debtor->caller);
            if (!other || (pairs_only && !nearly(other->balance, -debtor->balance)))
                break;
            const gint64 amount = MIN(other->balance, -debtor->balance);
            other->balance -= amount;
            debtor->balance += amount;
        }
    }
}

static gboolean is_settled(const GArray *accounts)
{
    for (guint i = 0; i < accounts->len; i++)
        if (g_array_index(accounts, RlAccount, i).balance < 0)
            return FALSE;
    return TRUE;
}

GArray *rl_accounts_settle(const GArray *all, const RlStacks *stacks, gboolean *guessed)
{
    GArray *accounts = g_array_new(FALSE, FALSE, sizeof(RlAccount));
    gint64 growth = 0;
    for (guint i = 0; i < all->len; i++) {
        const RlAccount *account = &g_array_index(all, RlAccount, i);
        if (account->balance < 0 || (account->balance > 0 && account->rises >= RL_FEWEST_RISES)) {
            g_array_append_val(accounts, *account);
            growth += account->balance;
        }
    }
    g_array_sort(accounts, largest_first);
    const gboolean cut = accounts->len > MAX_PAIRED;
    g_array_set_size(accounts, MIN(accounts->len, MAX_PAIRED));
    settle(stacks, accounts, TRUE);
    *guessed = cut || !is_settled(accounts);
    if (*guessed) {
        const RlAccount *likeliest = nearest(stacks, accounts, growth, 0);
        if (!likeliest || !nearly(likeliest->balance, growth)) {
            settle(stacks, accounts, FALSE);
            likeliest = nearest(stacks, accounts, G_MAXINT64, 0);
        }
        g_array_index(accounts, RlAccount, 0) = likeliest ? *likeliest : (RlAccount){0};
        return g_array_set_size(accounts, 1);
    }
    g_array_sort(accounts, largest_first);
    guint count = MIN(accounts->len, 1);
    while (count < accounts->len &&
           g_array_index(accounts, RlAccount, count).balance >= growth / LEAK_PARTS)
        count++;
    return g_array_set_size(accounts, count);
}
