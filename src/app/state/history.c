/* Records a step, as options, at each jump or pause, and applies one to go back or forward. */
#include <rankline/view/occurrence.h>

#include "actions.h"

#define MOST_STEPS 200U
/* Zooming, panning and typing with no pause this long are one step. */
#define PAUSE_US (700 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    RlState *state;
    GSimpleAction *back, *forward; /* borrowed from the map, which owns this too */
    GArray *steps;                 /* RlOptions */
    guint current;
    gint64 moved_us;                /* when the current step last moved, or 0 if it was a jump */
    gboolean new_dataset;           /* since the last look */
    gboolean new_selection;         /* the same; not so while a range is being dragged */
    gboolean going;                 /* to the current step, whose dataset is still being made */
    gboolean partial;               /* the steps are in a file's beginning */
    gconstpointer source, counters; /* with the budget, what the steps' findings are numbered by */
    gint64 budget_ns;
    guint idle;
} RlHistory;

static RlOptions *current_step(const RlHistory *self)
{
    return &g_array_index(self->steps, RlOptions, self->current);
}

static RlOptions describe(const RlHistory *self)
{
    const RlScene *scene = rl_state_get_scene(self->state);
    RlOptions step = rl_state_describe(self->state, TRUE);
    step.finding = rl_scene_name_finding(scene, scene->finding);
    return step;
}

static gboolean is_jump(const RlOptions *a, const RlOptions *b)
{
    return g_strcmp0(a->select, b->select) != 0 || g_strcmp0(a->axis, b->axis) != 0 ||
           !rl_options_equal(a, b, RL_OPTIONS_DATASET);
}

static gboolean is_move(const RlOptions *a, const RlOptions *b)
{
    return g_strcmp0(a->from, b->from) != 0 || g_strcmp0(a->to, b->to) != 0 ||
           g_strcmp0(a->highlight, b->highlight) != 0 || g_strcmp0(a->at_least, b->at_least) != 0;
}

/* Takes `step`. */
static void replace_step(RlHistory *self, RlOptions step)
{
    rl_options_clear(current_step(self));
    *current_step(self) = step;
}

/* Takes `step`. */
static void add_step(RlHistory *self, RlOptions step)
{
    g_array_set_size(self->steps, self->current + 1);
    if (self->steps->len == MOST_STEPS)
        g_array_remove_index(self->steps, 0);
    g_array_append_val(self->steps, step);
    self->current = self->steps->len - 1;
}

static void enable_actions(const RlHistory *self)
{
    g_simple_action_set_enabled(self->back, self->current > 0);
    g_simple_action_set_enabled(self->forward, self->current + 1 < self->steps->len);
}

/* Text rounds a view, so the step becomes what is really shown. */
static void arrive(RlHistory *self)
{
    self->going = FALSE;
    rl_state_go(self->state, current_step(self));
    replace_step(self, describe(self));
}

static void record(RlHistory *self)
{
    RlOptions step = describe(self);
    if (!self->new_selection) {
        g_free(step.select);
        step.select = g_strdup(current_step(self)->select);
    }
    const gint64 now_us = g_get_monotonic_time();
    /* A new dataset may describe the same view with other options. That is no further step: one was
     * recorded when the user asked for the dataset. */
    const gboolean jump = !self->new_dataset && is_jump(&step, current_step(self));
    const gboolean move = !self->new_dataset && is_move(&step, current_step(self));
    const gboolean continued = self->moved_us > 0 && now_us - self->moved_us < PAUSE_US;
    if (jump || (move && !continued))
        add_step(self, step);
    else
        replace_step(self, step);
    if (jump || move)
        self->moved_us = jump ? 0 : now_us;
}

static void start_afresh(RlHistory *self)
{
    self->partial = rl_state_is_partial(self->state);
    self->going = FALSE;
    self->current = 0;
    self->moved_us = 0;
    g_array_set_size(self->steps, 1);
    replace_step(self, describe(self));
}

/* A step knows its finding only by number, which must not come to mean another. */
static void forget_renumbered_findings(RlHistory *self)
{
    const RlScene *scene = rl_state_get_scene(self->state);
    if (self->source == scene->data->source && self->counters == scene->counters &&
        self->budget_ns == scene->view.budget_ns)
        return;
    self->source = scene->data->source;
    self->counters = scene->counters;
    self->budget_ns = scene->view.budget_ns;
    for (guint i = 0; i < self->steps->len; i++)
        g_clear_pointer(&g_array_index(self->steps, RlOptions, i).finding, g_free);
}

/* One action changes several properties, so they are looked at together. */
static gboolean look(gpointer data)
{
    RlHistory *self = data;
    self->idle = 0;
    forget_renumbered_findings(self);
    /* The whole may number its tracks and records otherwise. */
    if (self->partial != rl_state_is_partial(self->state))
        start_afresh(self);
    self->going &=
        rl_options_equal(current_step(self), rl_state_get_wanted(self->state), RL_OPTIONS_DATASET);
    if (self->going && self->new_dataset)
        arrive(self);
    else if (!self->going)
        record(self);
    self->new_dataset = self->new_selection = FALSE;
    enable_actions(self);
    return G_SOURCE_REMOVE;
}

static void on_changed(RlHistory *self, const GParamSpec *spec)
{
    self->new_dataset |= g_str_equal(spec->name, "dataset");
    self->new_selection |= g_str_equal(spec->name, "call") || g_str_equal(spec->name, "range");
    if (!self->idle)
        self->idle = g_idle_add_full(G_PRIORITY_HIGH, look, self, NULL);
}

static void on_step(GSimpleAction *action, GVariant *unused, gpointer data)
{
    RlHistory *self = data;
    self->current = action == self->back ? self->current - 1 : self->current + 1;
    self->moved_us = 0;
    self->going = TRUE;
    if (rl_state_want_dataset(self->state, current_step(self)))
        arrive(self);
    enable_actions(self);
}

static void free_history(gpointer data)
{
    g_autofree RlHistory *self = data;
    g_signal_handlers_disconnect_by_data(self->state, self);
    g_clear_handle_id(&self->idle, g_source_remove);
    g_array_unref(self->steps);
    g_object_unref(self->state);
}

void rl_actions_add_history(GActionMap *map, RlState *state)
{
    static const GActionEntry entries[] = {RL_ACTION("back", on_step, NULL),
                                           RL_ACTION("forward", on_step, NULL)};
    RlHistory *self = g_new0(RlHistory, 1);
    g_object_set_data_full(G_OBJECT(map), "history", self, free_history);
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), self);
    self->state = g_object_ref(state);
    self->back = G_SIMPLE_ACTION(g_action_map_lookup_action(map, "back"));
    self->forward = G_SIMPLE_ACTION(g_action_map_lookup_action(map, "forward"));
    self->steps = g_array_new(FALSE, TRUE, sizeof(RlOptions));
    g_array_set_clear_func(self->steps, (GDestroyNotify)rl_options_clear);
    forget_renumbered_findings(self);
    start_afresh(self);
    enable_actions(self);
    g_signal_connect_swapped(state, "notify", G_CALLBACK(on_changed), self);
}
