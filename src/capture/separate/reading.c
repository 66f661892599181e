/* The costs of a reading, in bits. Nearly all are paid once, where something changes. A cost that
 * came with every call would in the end pay for any change of thread, however unlikely. */
#include "reading.h"

#include <math.h>

/* Changing thread: from one that waits; between two that both run, or from one that is done; after
 * a pause in a call; from one that is between two calls; and from the middle of a call. */
#define WAKING_COST 1.0F
#define TURN_COST 3.0F
#define PAUSE_COST 5.0F
#define INTERRUPTION_COST 7.0F
#define PREEMPTION_COST 9.0F
/* A wait seldom ends as soon as it has begun. */
#define NO_WAIT_COST 2.0F
/* Where there are two threads, more are likely. */
#define SECOND_THREAD_COST 12.0F
#define NEW_THREAD_COST 5.0F
#define NEW_CALLER_COST 10.0F
#define MOST_FOREIGN_COST 6.0F
/* A function is a group's habit from so many calls, or from one in so many of all its calls. Every
 * thread that makes a context calls the same few once. */
#define HABIT_CALLS 3U
#define HABIT_PARTS 32U
/* For each tick that a thread spends silent in a call, or a reading could leave it there for good.
 */
#define STALLED_COST 0.5F
#define MOST_STALLED_TICKS 8U
/* Likewise for each step that calls the API, while a call of it has outlasted a frame. */
#define OVERTAKEN_COST 1.0F
#define USUAL_API_TICKS 20U
/* For each record outside any call, while another thread is in a call that could hold it. */
#define OUTSIDE_COST 0.1F
/* For the first call of a function outside any other. */
#define UNHEARD_OF_COST 3.0F

/* A node of the tree of paths. */
typedef struct {
    guint32 function, parent, outermost;
} Path;

gboolean rl_setting_init(RlSetting *setting, const RlCallGraph *graph, guint32 functions)
{
    *setting =
        (RlSetting){graph, .habits = g_try_malloc0_n(functions + 1, sizeof *setting->habits)};
    return setting->habits &&
           rl_path_tree_add(&setting->paths, &(Path){RL_NONE, RL_NONE, RL_NONE}, sizeof(Path));
}

void rl_setting_clear(RlSetting *setting)
{
    rl_path_tree_clear(&setting->paths);
    g_clear_pointer(&setting->habits, g_free);
}

static const Path *top_of(const RlSetting *setting, guint32 path)
{
    return &RL_ITEMS(&setting->paths.nodes, Path)[path];
}

static RlRoleSet roles_at(const RlSetting *setting, guint32 path)
{
    return path ? setting->graph->roles[top_of(setting, path)->function] : 0;
}

static gboolean is_working(const RlSetting *setting, guint32 path)
{
    return path && !(roles_at(setting, path) & (RL_ROLE_WAIT | RL_ROLE_BLOCKS));
}

/* A driver's wait may go to the kernel through one more call. */
static gboolean is_waiting(const RlSetting *setting, guint32 path)
{
    const RlRoleSet roles = roles_at(setting, path);
    const Path *top = top_of(setting, path);
    return rl_only_waits(roles)
               ? !setting->graph->delegates[top->function]
               : roles & RL_ROLE_BLOCKS && rl_only_waits(roles_at(setting, top->parent));
}

static float child_cost(const RlSetting *setting, guint32 path, guint32 function)
{
    return rl_call_graph_child_cost(setting->graph, top_of(setting, path)->function, function);
}

static guint group_of(const RlReading *reading, guint thread)
{
    return rl_reading_is_caller(reading, thread) ? thread : RL_WORKERS;
}

void rl_setting_begin_step(RlSetting *setting, const RlMixedStep *step)
{
    setting->step = step;
    setting->time += step->pause;
    for (guint i = 0; i < step->count; i++) {
        const guint32 *habits = setting->habits[step->functions[i]];
        float all = 0;
        for (guint group = 0; group <= RL_WORKERS; group++)
            all +=
                habits[group] >= HABIT_CALLS || habits[group] > setting->totals[group] / HABIT_PARTS
                    ? (float)habits[group]
                    : 0;
        setting->unheard_of[i] =
            memcmp(habits, (guint32[RL_WORKERS + 1]){0}, sizeof *setting->habits) == 0;
        /* A group with half of a function's calls pays nothing. The fraction stands for none. */
        for (guint group = 0; group <= RL_WORKERS; group++) {
            const float odds = all / 2 / ((float)habits[group] + 0.1F);
            setting->foreign[i][group] = odds > 1 ? MIN(log2f(odds), MOST_FOREIGN_COST) : 0;
        }
    }
}

void rl_setting_end_step(RlSetting *setting, const RlReading *best)
{
    const RlMixedStep *step = setting->step;
    const guint32 path = best->threads[best->current].path;
    const gboolean outermost =
        (step->kind == RL_STEP_ENTERS ? top_of(setting, path)->parent : path) == 0;
    for (guint i = 0; i < step->count; i++)
        if (outermost || setting->graph->roles[step->functions[i]] & RL_ROLE_API) {
            setting->habits[step->functions[i]][group_of(best, best->current)]++;
            setting->totals[group_of(best, best->current)]++;
        }
    setting->time += step->span;
}

static float worst_child_cost(const RlSetting *setting, guint32 path)
{
    float cost = 0;
    for (guint i = 0; path && i < setting->step->count; i++)
        cost = MAX(cost, child_cost(setting, path, setting->step->functions[i]));
    return cost;
}

gboolean rl_setting_contradicts(const RlSetting *setting, guint32 path)
{
    return worst_child_cost(setting, path) > RL_RARE_COST;
}

guint32 rl_setting_lose_exit(const RlSetting *setting, guint32 path)
{
    const guint32 parent = top_of(setting, path)->parent;
    /* Lost exits of an outermost wait would explain away any number of sleeping threads. */
    if (parent == 0 && rl_only_waits(roles_at(setting, path)))
        return RL_NONE;
    /* Nothing is rare outside a call, so only a contradiction ends the outermost. */
    const float least = parent && setting->step->doubtful ? RL_RARE_COST / 2 : RL_RARE_COST;
    return worst_child_cost(setting, path) > least ? parent : RL_NONE;
}

static float price_change(const RlReading *reading, const RlSetting *setting, guint thread)
{
    const guint32 from = reading->threads[reading->current].path, pause = setting->step->pause;
    const RlThread *to = &reading->threads[thread];
    if (is_waiting(setting, from))
        return WAKING_COST;
    if (!from)
        return pause > 0 || is_working(setting, to->path) ? TURN_COST : INTERRUPTION_COST;
    /* Any call can catch one tick. */
    if (pause > (is_working(setting, from) ? 1U : 0U))
        return PAUSE_COST;
    const gboolean both_run = pause == 0 && thread < reading->count &&
                              setting->time - to->time <= 1 && !is_waiting(setting, to->path);
    return both_run ? TURN_COST : PREEMPTION_COST;
}

/* A wait explains a thread's silence, unless its caller seldom waits: it may be a worker's. */
static gboolean may_be_silent(const RlSetting *setting, guint32 path)
{
    const RlRoleSet roles = roles_at(setting, path);
    if (!is_waiting(setting, path))
        return !path || (roles & RL_ROLE_WAIT && !rl_only_waits(roles));
    const Path *wait = top_of(setting, rl_only_waits(roles) ? path : top_of(setting, path)->parent);
    return !wait->parent || child_cost(setting, wait->parent, wait->function) < RL_RARE_COST;
}

float rl_reading_pause_cost(const RlReading *reading, const RlSetting *setting)
{
    const guint32 ticks = MIN(setting->step->pause + setting->step->span, MOST_STALLED_TICKS);
    float cost = 0;
    const gboolean calls_api = (setting->step->roles & RL_ROLE_API) != 0;
    for (guint thread = 0; (ticks > 0 || calls_api) && thread < reading->count; thread++) {
        const RlThread *own = &reading->threads[thread];
        if (thread != reading->current && !may_be_silent(setting, own->path))
            cost += STALLED_COST * (float)ticks;
        if (calls_api && own->path && setting->time - own->since > USUAL_API_TICKS &&
            setting->graph->roles[top_of(setting, own->path)->outermost] & RL_ROLE_API)
            cost += OVERTAKEN_COST;
    }
    return cost;
}

float rl_reading_switch_cost(const RlReading *reading, const RlSetting *setting, guint thread)
{
    const RlThread *own = &reading->threads[thread];
    if (thread != reading->current)
        return price_change(reading, setting, thread) + (thread < reading->count ? 0
                                                         : thread == 1 ? SECOND_THREAD_COST
                                                                       : NEW_THREAD_COST);
    return setting->step->kind == RL_STEP_LEAVES && setting->step->pause == 0 &&
                   own->last == RL_NONE && is_waiting(setting, own->path)
               ? NO_WAIT_COST
               : 0;
}

static guint32 bit_for(guint32 function)
{
    return 1U << function % 32;
}

/* A call that takes a rare branch may make the same rare child thousands of times. */
static gboolean is_paid_once(const RlSetting *setting, guint32 path, guint32 function)
{
    const RlRoleSet roles = setting->graph->roles[function];
    return !(roles & RL_ROLE_API) && !rl_only_waits(roles) &&
           !rl_call_graph_is_leaf(setting->graph, top_of(setting, path)->function);
}

static float price_children(const RlThread *thread, const RlSetting *setting, guint32 path)
{
    const guint32 paid = path == thread->paid_path ? thread->paid : 0;
    float cost = 0;
    for (guint i = 0; i < setting->step->count; i++) {
        const guint32 function = setting->step->functions[i];
        if (!(paid & bit_for(function)) || !is_paid_once(setting, path, function))
            cost += child_cost(setting, path, function);
    }
    return cost;
}

/* The first path that another thread is working in, or 0. */
static guint32 find_other_work(const RlReading *reading, const RlSetting *setting, guint thread)
{
    for (guint other = 0; other < reading->count; other++)
        if (other != thread && is_working(setting, reading->threads[other].path))
            return reading->threads[other].path;
    return 0;
}

/* Anything fits outside a call, so that must not be a way to escape the cost of being rare. */
static float price_outside(const RlReading *reading, const RlSetting *setting, guint thread)
{
    const RlMixedStep *step = setting->step;
    const guint32 other = find_other_work(reading, setting, thread);
    float cost = other ? OUTSIDE_COST * (float)(step->end - step->first) : 0;
    for (guint i = 0; i < step->count; i++) {
        if (thread != reading->current || rl_only_waits(setting->graph->roles[step->functions[i]]))
            cost += setting->foreign[i][group_of(reading, thread)] * 2 / 3;
        if (setting->unheard_of[i] && reading->count > 1 &&
            !rl_only_waits(setting->graph->roles[step->functions[i]]))
            cost += UNHEARD_OF_COST;
        if (other && !step->doubtful)
            cost += 2 * child_cost(setting, other, step->functions[i]);
    }
    return cost;
}

static float price_api(const RlReading *reading, const RlSetting *setting, guint thread)
{
    if (!rl_reading_is_caller(reading, thread))
        return reading->callers ? NEW_CALLER_COST : 0;
    float cost = 0;
    for (guint i = 0; i < setting->step->count; i++)
        if (setting->graph->roles[setting->step->functions[i]] & RL_ROLE_API)
            cost += setting->foreign[i][thread];
    return cost;
}

float rl_reading_step_cost(const RlReading *reading, const RlSetting *setting, guint thread,
                           guint32 path)
{
    const RlThread *own = &reading->threads[thread];
    if (setting->step->kind == RL_STEP_LEAVES)
        return path ? rl_call_graph_end_cost(setting->graph, top_of(setting, path)->function,
                                             own->last)
                    : INFINITY;
    const gboolean api = (setting->step->roles & RL_ROLE_API) != 0;
    return (api ? price_api(reading, setting, thread) : 0) +
           (path  ? price_children(own, setting, path)
            : api ? 0
                  : price_outside(reading, setting, thread));
}

static guint64 hash_of(const RlReading *reading, guint thread)
{
    const RlThread *own = &reading->threads[thread];
    const guint64 state = (guint64)own->path << 32 | (own->path ? own->last << 4 : 0) |
                          (rl_reading_is_caller(reading, thread) ? thread + 1 : 0);
    const guint64 mixed = state * 0x9e3779b97f4a7c15U;
    return (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U;
}

static void leave(RlThread *thread, const RlSetting *setting)
{
    thread->paid = thread->path == thread->paid_path ? 0 : thread->paid;
    thread->last = top_of(setting, thread->path)->function;
    thread->path = top_of(setting, thread->path)->parent;
}

static gboolean enter(RlThread *thread, RlSetting *setting, guint32 function)
{
    const Path key = {function, thread->path,
                      thread->path ? top_of(setting, thread->path)->outermost : function};
    thread->last = RL_NONE;
    thread->since = thread->path ? thread->since : setting->time;
    thread->path = rl_path_tree_find(&setting->paths, sizeof key, key.parent, function);
    if (thread->path != RL_NONE)
        return TRUE;
    thread->path = (guint32)setting->paths.nodes.length;
    return rl_path_tree_add(&setting->paths, &key, sizeof key);
}

static void note_payments(RlThread *thread, const RlSetting *setting)
{
    for (guint i = 0; thread->path && i < setting->step->count; i++) {
        const guint32 function = setting->step->functions[i];
        if (child_cost(setting, thread->path, function) > 0 &&
            is_paid_once(setting, thread->path, function)) {
            thread->paid =
                (thread->path == thread->paid_path ? thread->paid : 0) | bit_for(function);
            thread->paid_path = thread->path;
        }
    }
}

gboolean rl_reading_take_step(RlReading *reading, RlSetting *setting, guint thread, guint losses)
{
    const RlMixedStep *step = setting->step;
    RlThread *own = &reading->threads[thread];
    reading->hash -= hash_of(reading, thread);
    for (guint left = losses + (step->kind == RL_STEP_LEAVES ? 1U : 0U); left > 0; left--)
        leave(own, setting);
    note_payments(own, setting);
    if (step->kind == RL_STEP_CALLS)
        own->last = step->last;
    if (step->kind == RL_STEP_ENTERS && !enter(own, setting, step->last))
        return FALSE;
    own->time = setting->time + step->span;
    reading->callers |= step->roles & RL_ROLE_API ? 1U << thread : 0;
    reading->hash += hash_of(reading, thread);
    reading->count = MAX(reading->count, thread + 1);
    reading->current = thread;
    reading->losses += losses;
    return TRUE;
}

guint64 rl_reading_key(const RlReading *reading)
{
    return reading->hash + 2 * hash_of(reading, reading->current);
}

/* A worker that is stopped in one leaf has made none of the calls that follow. */
static gboolean is_lone_leaf(const RlSetting *setting, guint32 path)
{
    const Path *top = top_of(setting, path);
    return top->parent == 0 && !(roles_at(setting, path) & RL_ROLE_API) &&
           rl_call_graph_is_leaf(setting->graph, top->function);
}

/* A thread's own main function is called once, so nothing is known of what it calls. */
static gboolean is_in_program(const RlSetting *setting, guint32 path)
{
    const guint32 outermost = top_of(setting, path)->outermost;
    return path && !(setting->graph->roles[outermost] & (RL_ROLE_DRIVER | RL_ROLE_BLOCKS)) &&
           setting->graph->calls[outermost] <= RL_MAX_THREADS;
}

gboolean rl_reading_is_contested(const RlReading *reading, const RlSetting *setting)
{
    for (guint other = 0; other < reading->count; other++) {
        const guint32 path = reading->threads[other].path;
        if ((reading->count > 1 && is_in_program(setting, path)) ||
            (other != reading->current && is_working(setting, path) &&
             !is_lone_leaf(setting, path)))
            return TRUE;
    }
    return FALSE;
}

void rl_reading_close(RlReading *reading)
{
    *reading = (RlReading){
        .count = reading->count, .current = reading->current, .callers = reading->callers};
    for (guint thread = 0; thread < reading->count; thread++)
        reading->hash += hash_of(reading, thread);
}
