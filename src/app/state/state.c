/* The state's life and its properties. */
#include <rankline/capture/measure.h>

#include "state-private.h"

G_DEFINE_FINAL_TYPE(RlState, rl_state, G_TYPE_OBJECT)

/* Those from AXIS on need a scene, and those from DATASET on can only be read. */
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
    DATASET,
    SUMMARY,
    HAS_CALLS,
    VISIBLE,
    SCROLL,
    CALL,
    RANGE,
    AT_LEAST,
    SEARCH,
    SAME_CALLS,
    SELF_TIMES,
    NOTES,
    COUNTERS,
    FINDINGS,
    FINDING,
    BUDGET,
    WANTED,
    N_PROPERTIES
} Property;

static RlRange *copy_range(const RlRange *range)
{
    return g_memdup2(range, sizeof *range);
}

static RlCallRef *copy_call(const RlCallRef *call)
{
    return g_memdup2(call, sizeof *call);
}

#define BOXED(Type, copy, free)                                                                    \
    g_boxed_type_register_static(#Type, (GBoxedCopyFunc)(copy), (GBoxedFreeFunc)(free))

static RlTimeStyle *time_style(RlState *self)
{
    return self->scene ? &self->scene->view.time : &self->time;
}

/* Entries and actions cannot take NULL. */
static void set_text(GValue *value, const char *text)
{
    g_value_set_string(value, text ? text : "");
}

static char *summarise(const RlDataset *data)
{
    const guint32 frames = data->frames ? rl_frames_count(data->frames) : 0;
    g_autofree char *capture = rl_capture_summary(data->capture);
    return frames == 0 ? g_steal_pointer(&capture)
                       : g_strdup_printf(ngettext("%s frame · %s", "%s frames · %s", frames),
                                         rl_count_text(frames).text, capture);
}

static void get_scene_property(const RlState *self, Property id, GValue *value)
{
    const RlScene *scene = self->scene;
    const RlOptions *wanted = &self->wanted;
    switch (id) {
    case AXIS:
        set_text(value, rl_axis_words[scene->view.axis]);
        break;
    case PATTERN:
        set_text(value, scene->view.pattern);
        break;
    case MARKER:
        set_text(value, wanted->marker);
        break;
    case WAITS:
        g_value_take_string(value, wanted->wait ? g_strjoinv("; ", wanted->wait) : g_strdup(""));
        break;
    case MAX_RANK:
        set_text(value, wanted->max_rank);
        break;
    case EVENT:
        set_text(value, wanted->event ? wanted->event : scene->data->source->facts->sampling.event);
        break;
    case AS_RECORDED:
        g_value_set_boolean(value, wanted->threads != NULL);
        break;
    case DATASET:
        g_value_set_boxed(value, scene->data);
        break;
    case SUMMARY:
        g_value_take_string(value, summarise(scene->data));
        break;
    case HAS_CALLS:
        g_value_set_boolean(value, rl_has(scene->data->capture->facts, RL_CALLS));
        break;
    case VISIBLE:
        g_value_set_boxed(value, &scene->view.visible);
        break;
    case SCROLL:
        g_value_set_double(value, scene->view.scroll);
        break;
    case CALL:
        g_value_set_boxed(value, rl_call_exists(scene->selected) ? &scene->selected : NULL);
        break;
    case RANGE:
        g_value_set_boxed(value, scene->view.has_range ? &scene->range : NULL);
        break;
    case AT_LEAST:
        g_value_set_int64(value, scene->view.at_least_ns);
        break;
    case SEARCH:
        g_value_set_boxed(value, scene->search);
        break;
    case SAME_CALLS:
        g_value_set_boxed(value, self->same_calls);
        break;
    case SELF_TIMES:
        g_value_set_boxed(value, self->self_times);
        break;
    case NOTES:
        g_value_set_boxed(value, scene->notes);
        break;
    case FINDINGS:
        g_value_set_boxed(value, self->findings ? self->findings->all : NULL);
        break;
    case FINDING:
        g_value_set_boxed(value, scene->finding);
        break;
    case COUNTERS:
        g_value_set_boxed(value, scene->counters);
        break;
    case BUDGET:
        g_value_set_int64(value, scene->view.budget_ns);
        break;
    default:
        g_value_set_boxed(value, wanted);
    }
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    RlState *self = RL_STATE(object);
    if (id == MESSAGE || id == PROBLEM)
        g_value_set_string(value, id == MESSAGE ? self->message : self->problem);
    else if (id == TIMESTAMPS)
        set_text(value, rl_since_words[time_style(self)->since]);
    else if (id == UNITS)
        set_text(value, rl_units_words[time_style(self)->units]);
    else if (self->scene)
        get_scene_property(self, (Property)id, value);
    else if (G_VALUE_HOLDS_STRING(value))
        set_text(value, NULL);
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
    g_clear_pointer(&self->findings, rl_findings_free);
    g_free(self->findings_problem);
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

static GParamSpec *text_spec(const char *name)
{
    return g_param_spec_string(name, NULL, NULL, "", G_PARAM_READWRITE);
}

static GParamSpec *length_spec(const char *name)
{
    return g_param_spec_int64(name, NULL, NULL, 0, G_MAXINT64, 0, G_PARAM_READABLE);
}

static GParamSpec *boxed_spec(const char *name, GType type)
{
    return g_param_spec_boxed(name, NULL, NULL, type, G_PARAM_READABLE);
}

static void rl_state_class_init(RlStateClass *class)
{
    const GType range = BOXED(RlRange, copy_range, g_free),
                search = BOXED(RlSearch, rl_search_ref, rl_search_unref);
    GParamSpec *specs[N_PROPERTIES] = {
        [MESSAGE] = text_spec("message"),
        [PROBLEM] = text_spec("problem"),
        [TIMESTAMPS] = text_spec("timestamps"),
        [UNITS] = text_spec("units"),
        [AXIS] = text_spec("axis"),
        [PATTERN] = text_spec("pattern"),
        [MARKER] = text_spec("marker"),
        [WAITS] = text_spec("waits"),
        [MAX_RANK] = text_spec("max-rank"),
        [EVENT] = text_spec("event"),
        [AS_RECORDED] = g_param_spec_boolean("as-recorded", NULL, NULL, FALSE, G_PARAM_READWRITE),
        [DATASET] = boxed_spec("dataset", BOXED(RlDataset, rl_dataset_ref, rl_dataset_unref)),
        [SUMMARY] = g_param_spec_string("summary", NULL, NULL, "", G_PARAM_READABLE),
        [HAS_CALLS] = g_param_spec_boolean("has-calls", NULL, NULL, FALSE, G_PARAM_READABLE),
        [VISIBLE] = boxed_spec("visible", range),
        [SCROLL] = g_param_spec_double("scroll", NULL, NULL, -G_MAXDOUBLE, G_MAXDOUBLE, 0,
                                       G_PARAM_READABLE),
        [CALL] = boxed_spec("call", BOXED(RlCallRef, copy_call, g_free)),
        [RANGE] = boxed_spec("range", range),
        [AT_LEAST] = length_spec("at-least"),
        [SEARCH] = boxed_spec("search", search),
        [SAME_CALLS] = boxed_spec("same-calls", search),
        [SELF_TIMES] = boxed_spec("self-times", G_TYPE_HASH_TABLE),
        [NOTES] = boxed_spec("notes", G_TYPE_ARRAY),
        [COUNTERS] = boxed_spec("counters", BOXED(RlCounters, rl_counters_ref, rl_counters_unref)),
        [FINDINGS] = boxed_spec("findings", G_TYPE_PTR_ARRAY),
        [FINDING] = boxed_spec("finding", BOXED(RlFinding, rl_finding_ref, rl_finding_unref)),
        [BUDGET] = length_spec("budget"),
        [WANTED] =
            boxed_spec("wanted", BOXED(RlOptions, rl_state_copy_wanted, rl_state_free_wanted))};
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    object_class->finalize = finalize;
    for (guint id = MESSAGE; id < N_PROPERTIES; id++)
        g_object_class_install_property(object_class, id, specs[id]);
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
