/* The state's life and its properties. */
#include "state-private.h"

G_DEFINE_FINAL_TYPE(RlState, rl_state, G_TYPE_OBJECT)

/* Those from AXIS on need a scene. */
typedef enum {
    MESSAGE = 1,
    PROBLEM,
    TIMESTAMPS,
    UNITS,
    AXIS,
    PATTERN,
    MARKER,
    WAITS,
    MAX_RANK,
    EVENT,
    AS_RECORDED,
    FIRST_WITHOUT_VALUE
} Property;

static RlTimeStyle *time_style(RlState *self)
{
    return self->scene ? &self->scene->view.time : &self->time;
}

/* The caller frees it. NULL stands for none. */
static char *text_of(RlState *self, Property id)
{
    const RlOptions *wanted = &self->wanted;
    switch (id) {
    case MESSAGE:
        return g_strdup(self->message);
    case PROBLEM:
        return g_strdup(self->problem);
    case TIMESTAMPS:
        return g_strdup(rl_since_words[time_style(self)->since]);
    case UNITS:
        return g_strdup(rl_units_words[time_style(self)->units]);
    case AXIS:
        return g_strdup(rl_axis_words[self->scene->view.axis]);
    case PATTERN:
        return g_strdup(self->scene->view.pattern);
    case MARKER:
        return g_strdup(wanted->marker);
    case WAITS:
        return wanted->wait ? g_strjoinv("; ", wanted->wait) : NULL;
    case MAX_RANK:
        return g_strdup(wanted->max_rank);
    default:
        return g_strdup(wanted->event ? wanted->event
                                      : self->scene->data->source->facts->sampling.event);
    }
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    RlState *self = RL_STATE(object);
    if (id == AS_RECORDED) {
        g_value_set_boolean(value, self->wanted.threads != NULL);
    } else if (id < AXIS || (id < AS_RECORDED && self->scene)) {
        char *text = text_of(self, (Property)id);
        /* Entries and actions cannot take NULL. */
        g_value_take_string(value, text || id < AXIS ? text : g_strdup(""));
    }
}

static int choice_of(const char *word, const char *const *words, guint old)
{
    const int choice = rl_parse_choice("", word, words, (int)old, NULL);
    return choice < 0 ? (int)old : choice;
}

/* NULL leaves either as it is. */
static void set_time_style(RlState *self, const char *since, const char *units)
{
    RlTimeStyle *time = time_style(self);
    *time = (RlTimeStyle){(RlSince)choice_of(since, rl_since_words, time->since),
                          (RlUnits)choice_of(units, rl_units_words, time->units)};
}

static void set_scene_property(RlState *self, Property id, const GValue *value)
{
    RlScene *scene = self->scene;
    switch (id) {
    case AXIS:
        rl_scene_set_axis(scene, (RlAxisKind)choice_of(g_value_get_string(value), rl_axis_words,
                                                       scene->view.axis));
        rl_state_notify(self, "visible");
        break;
    case PATTERN:
        rl_state_search(self, g_value_get_string(value), scene->view.at_least_ns);
        break;
    case MARKER:
    case MAX_RANK:
        rl_state_want(self, id == MARKER ? &self->wanted.marker : &self->wanted.max_rank,
                      g_value_get_string(value));
        break;
    case EVENT:
        rl_state_want_event(self, g_value_get_string(value));
        break;
    case WAITS:
        rl_state_want_waits(self, g_value_get_string(value));
        break;
    default:
        rl_state_want_recorded(self, g_value_get_boolean(value));
    }
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    RlState *self = RL_STATE(object);
    if (id == MESSAGE || id == PROBLEM) {
        char **text = id == MESSAGE ? &self->message : &self->problem;
        g_free(*text);
        *text = g_value_dup_string(value);
    } else if (id == TIMESTAMPS || id == UNITS) {
        const char *word = g_value_get_string(value);
        set_time_style(self, id == TIMESTAMPS ? word : NULL, id == UNITS ? word : NULL);
        g_settings_set_enum(self->settings, spec->name,
                            id == UNITS ? (int)time_style(self)->units
                                        : (int)time_style(self)->since);
    } else if (self->scene) {
        set_scene_property(self, (Property)id, value);
    }
}

static void finalize(GObject *object)
{
    RlState *self = RL_STATE(object);
    rl_task_group_close(self->root);
    rl_defer((GDestroyNotify)rl_scene_free, self->scene);
    rl_defer((GDestroyNotify)rl_search_unref, self->same_calls);
    g_hash_table_unref(self->self_times);
    rl_options_clear(&self->wanted);
    g_object_unref(self->exports);
    g_object_unref(self->tasks);
    g_object_unref(self->root);
    g_object_unref(self->settings);
    g_clear_object(&self->notebook);
    g_clear_object(&self->file);
    g_free(self->counters_path);
    g_free(self->message);
    g_free(self->problem);
    G_OBJECT_CLASS(rl_state_parent_class)->finalize(object);
}

static void rl_state_class_init(RlStateClass *class)
{
    static const char *const texts[] = {
        [MESSAGE] = "message", [PROBLEM] = "problem", [TIMESTAMPS] = "timestamps",
        [UNITS] = "units",     [AXIS] = "axis",       [PATTERN] = "pattern",
        [MARKER] = "marker",   [WAITS] = "waits",     [MAX_RANK] = "max-rank",
        [EVENT] = "event"};
    static const char *const parts[] = {"dataset",    "visible",    "scroll", "call",     "range",
                                        "at-least",   "search",     "notes",  "counters", "budget",
                                        "same-calls", "self-times", "wanted"};
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    object_class->finalize = finalize;
    for (guint id = MESSAGE; id < G_N_ELEMENTS(texts); id++)
        g_object_class_install_property(
            object_class, id, g_param_spec_string(texts[id], NULL, NULL, "", G_PARAM_READWRITE));
    g_object_class_install_property(
        object_class, AS_RECORDED,
        g_param_spec_boolean("as-recorded", NULL, NULL, FALSE, G_PARAM_READWRITE));
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
        g_object_class_install_property(
            object_class, FIRST_WITHOUT_VALUE + i,
            g_param_spec_pointer(parts[i], NULL, NULL, G_PARAM_READABLE));
}

static void rl_state_init(RlState *self)
{
    self->root = rl_task_group_new(NULL, NULL);
    self->tasks = rl_task_group_new(self->root, self);
    self->exports = rl_task_group_new(self->root, self);
    self->self_times = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    self->pointer = -1;
}

static void on_time_setting_changed(RlState *self, const char *key)
{
    g_autofree char *word = g_settings_get_string(self->settings, key);
    const gboolean is_units = g_str_equal(key, "units");
    set_time_style(self, is_units ? NULL : word, is_units ? word : NULL);
    rl_state_notify(self, key);
}

RlState *rl_state_new(GSettings *settings, const RlOptions *options)
{
    RlState *self = g_object_new(RL_TYPE_STATE, NULL);
    self->settings = g_object_ref(settings);
    g_signal_connect_object(settings, "changed::timestamps", G_CALLBACK(on_time_setting_changed),
                            self, G_CONNECT_SWAPPED);
    g_signal_connect_object(settings, "changed::units", G_CALLBACK(on_time_setting_changed), self,
                            G_CONNECT_SWAPPED);
    self->time = (RlTimeStyle){(RlSince)g_settings_get_enum(settings, "timestamps"),
                               (RlUnits)g_settings_get_enum(settings, "units")};
    if (options) {
        set_time_style(self, options->timestamps, options->units);
        self->counters_path = g_strdup(options->counters);
    }
    return self;
}

const RlScene *rl_state_get_scene(RlState *self)
{
    return self->scene;
}

GSettings *rl_state_get_settings(RlState *self)
{
    return self->settings;
}

RlNotebook *rl_state_get_notebook(RlState *self)
{
    return self->notebook;
}

GFile *rl_state_get_file(RlState *self)
{
    return self->file;
}

const char *rl_state_get_counters_path(RlState *self)
{
    return self->counters_path;
}

gboolean rl_state_is_partial(RlState *self)
{
    return self->partial;
}

RlTaskGroup *rl_state_get_tasks(RlState *self)
{
    return self->root;
}

RlTaskGroup *rl_state_get_exports(RlState *self)
{
    return self->exports;
}
