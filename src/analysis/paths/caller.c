/* Finds the caller that says which code of the program a path means. */
#include <rankline/analysis/profile.h>

/* A path is told apart from so many others with its name, by one of so many callers. A recursion
 * has thousands of both. */
#define MOST_NAMESAKES 64U
#define COMPARED_CALLERS 8U

guint32 rl_profile_caller(const RlProfile *profile, guint32 node, RlRoleSet unwanted)
{
    guint32 caller = rl_profile_node(profile, node)->parent;
    while (caller != 0 &&
           (rl_profile_flags(profile, caller) & unwanted ||
            rl_profile_node(profile, caller)->function == rl_profile_node(profile, node)->function))
        caller = rl_profile_node(profile, caller)->parent;
    return caller;
}

/* The nearest caller in which `node` differs from `other`, a path with the same name; or 0. */
static guint32 find_difference(const RlProfile *profile, guint32 node, guint32 other)
{
    for (guint i = 0; i < COMPARED_CALLERS && node != 0 && other != 0; i++) {
        node = rl_profile_caller(profile, node, RL_ROLE_PLUMBING);
        other = rl_profile_caller(profile, other, RL_ROLE_PLUMBING);
        if (rl_profile_node(profile, node)->function != rl_profile_node(profile, other)->function)
            return node;
    }
    return 0;
}

/* The outermost of a path's callers, which in a driver's capture is the program's call; or 0. */
static guint32 find_entry(const RlProfile *profile, guint32 node)
{
    guint32 entry = 0;
    for (guint32 up = node; (up = rl_profile_caller(profile, up, RL_ROLE_PLUMBING)) != 0;)
        entry = up;
    return entry;
}

guint32 rl_profile_distinguishing_caller(const RlProfile *profile, guint32 node)
{
    gboolean calls = FALSE;
    guint32 outermost = RL_NONE;
    for (guint32 other = 1, namesakes = 0; other < rl_profile_count(profile); other++) {
        const RlStack *stack = rl_profile_node(profile, other);
        calls |= stack->parent == node && !rl_profile_is_scheduler(profile, other);
        if (other != node && stack->function == rl_profile_node(profile, node)->function &&
            namesakes++ < MOST_NAMESAKES) {
            const guint32 differs = find_difference(profile, node, other);
            outermost = differs ? MIN(outermost, differs) : outermost;
        }
    }
    /* A function that calls nothing may be a library's, as a driver's is. */
    guint32 caller = 0;
    if (!calls || rl_profile_flags(profile, node) & (RL_ROLE_DRIVER | RL_ROLE_PLUMBING)) {
        caller = rl_profile_caller(profile, node, RL_ROLE_DRIVER | RL_ROLE_PLUMBING);
        caller = caller ? caller : find_entry(profile, node);
    }
    return outermost != RL_NONE && (caller == 0 || outermost < caller) ? outermost : caller;
}
