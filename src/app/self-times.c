/* A self time costs a look at every child, so that of a call with very many is found in the
 * background and remembered. */
#include "state.h"

#define QUICK_CHILDREN 4000U

typedef struct {
    const RlCall *call;
    gint64 ns;
} SelfTime;

static gpointer find_self_time(const RlScene *scene, gconstpointer input,
                               const RlProgress *progress, GError **error)
{
    const RlCallRef *call = input;
    const SelfTime found = {rl_capture_call(scene->capture, *call),
                            rl_call_self_time(scene->capture, *call, progress)};
    return rl_progress_check(progress, error) ? g_memdup2(&found, sizeof found) : NULL;
}

/* Those who show self times then ask for the next one that is missing. */
static void take_self_time(gpointer owner, gpointer result, const GError *error)
{
    RlState *state = owner;
    if (!result)
        return;
    g_hash_table_insert(state->self_times, (gpointer)((SelfTime *)result)->call, result);
    rl_state_announce(state, RL_CHANGED_SELF_TIMES);
}

static const RlWorkType self_time_work = {find_self_time, take_self_time, g_free, g_free};

RlShortText rl_state_self_time(RlState *state, RlCallRef call)
{
    const RlCapture *capture = state->scene->capture;
    if (rl_call_children(capture, call).count <= QUICK_CHILDREN)
        return rl_measured_text(capture->facts, rl_call_self_time(capture, call, NULL));
    const SelfTime *known = g_hash_table_lookup(state->self_times, rl_capture_call(capture, call));
    if (!known && !rl_crew_is_doing(state->crew, &self_time_work))
        rl_crew_start(state->crew, &self_time_work, state, state->scene,
                      g_memdup2(&call, sizeof call));
    return known ? rl_measured_text(capture->facts, known->ns) : (RlShortText){"…"};
}

void rl_state_forget_self_times(RlState *state)
{
    rl_crew_drop(state->crew, &self_time_work, state);
    g_hash_table_remove_all(state->self_times);
}
