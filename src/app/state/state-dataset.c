/* Making another dataset in the background, and moving the view onto it when it arrives.
 *
 * Hiding and the like change the wanted options, so edits add up. The view is anchored in the
 * source, so whatever it is by then applies to the new dataset. */
#include "state-private.h"
#include "state-tracks.h"

#define LISTED_NOTES 3U
#define DATASET_PROPERTIES "marker waits max-rank as-recorded event"

/* Returns those that cannot be placed. A file's notes are anchored in its default event. */
static GArray *show_notes(const RlState *self)
{
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(RlNote));
    return rl_scene_set_notes(self->scene, self->scene->data->source->facts->sampling.first
                                               ? none
                                               : rl_notebook_get_notes(self->notebook));
}

static void place_notes(RlState *self)
{
    g_array_unref(show_notes(self));
    rl_state_notify(self, "notes");
}

static void report_unplaced(RlState *self, const GArray *notes)
{
    g_autoptr(GString) texts = g_string_new(NULL);
    for (guint i = 0; i < MIN(notes->len, LISTED_NOTES); i++)
        g_string_append_printf(g_string_append(texts, i ? ", " : ""), _("“%s”"),
                               g_array_index(notes, RlNote, i).text);
    g_autoptr(GError) error = g_error_new(
        RL_ERROR, RL_ERROR_INVALID,
        ngettext(
            "%u note is kept but not shown, because its call is not where it was: %s%s",
            "%u notes are kept but not shown, because their calls are not where they were: %s%s",
            notes->len),
        notes->len, texts->str, notes->len > LISTED_NOTES ? ", …" : "");
    rl_state_complain(self, error);
}

/* Takes `scene`. */
static void set_scene(RlState *self, RlScene *scene)
{
    RlScene *old = self->scene;
    self->scene = scene;
    rl_state_renew_searches(self);
    rl_state_renew_findings(self);
    if (!old || old->data->source != scene->data->source) {
        g_autoptr(GArray) unplaced = show_notes(self);
        if (unplaced->len > 0)
            report_unplaced(self, unplaced);
    }
    /* The dataset is first, so that no widget mixes the new one's calls with the old one's. */
    rl_state_notify(self,
                    "dataset findings finding axis visible scroll call range pattern at-least "
                    "search notes counters budget summary has-calls " DATASET_PROPERTIES);
    rl_defer((GDestroyNotify)rl_scene_free, old);
}

static gpointer count(const RlScene *scene, gconstpointer path, const RlProgress *progress,
                      GError **error)
{
    return rl_counters_load(scene->data->source, path, progress, error);
}

static void take_counters(gpointer owner, gpointer counters, const GError *error)
{
    RlState *self = owner;
    if (!counters) {
        rl_state_complain(self, error);
        return;
    }
    rl_defer((GDestroyNotify)rl_counters_unref, self->scene->counters);
    self->scene->counters = counters;
    rl_state_renew_findings(self);
    rl_state_notify(self, "findings finding counters");
}

static const RlTaskType count_task = {.run = count,
                                      .done = take_counters,
                                      .free_input = g_free,
                                      .free_result = (GDestroyNotify)rl_counters_unref};

void rl_state_recount(RlState *self)
{
    rl_task_group_start(self->tasks, &count_task, self->scene, g_strdup(self->counters_path));
}

static gpointer rebuild(const RlScene *scene, gconstpointer options, const RlProgress *progress,
                        GError **error)
{
    return rl_dataset_renew(scene->data, options, progress, error);
}

/* With the threads told apart otherwise, only the file's own numbers still mean the same.
 * With another event's samples, only names do. */
static RlScene *move_to_other_tracks(const RlScene *old, RlDataset *dataset)
{
    RlScene *scene = rl_scene_new_whole(dataset);
    g_auto(RlOptions) view = {0};
    if (!rl_has(dataset->source->facts, RL_CALLS))
        view.highlight = g_strdup(old->view.pattern);
    else
        rl_scene_describe(old, TRUE, &view);
    rl_scene_apply(scene, &view, NULL);
    rl_scene_reset_tracks(scene);
    return scene;
}

static void take_dataset(gpointer owner, gpointer result, const GError *error)
{
    RlState *self = owner;
    g_autoptr(RlDataset) dataset = result;
    if (!dataset) {
        rl_dataset_describe(self->scene->data, &self->wanted);
        rl_state_notify(self, DATASET_PROPERTIES " wanted");
        rl_state_complain(self, error);
    } else if (dataset->source == self->scene->data->source) {
        set_scene(self, rl_scene_with_dataset(self->scene, dataset));
    } else {
        set_scene(self, move_to_other_tracks(self->scene, dataset));
        rl_state_recount(self);
    }
}

RlOptions *rl_state_copy_wanted(const RlOptions *wanted)
{
    RlOptions *copy = g_new0(RlOptions, 1);
    rl_options_copy(copy, wanted, RL_OPTIONS_DATASET);
    return copy;
}

void rl_state_free_wanted(gpointer wanted)
{
    rl_options_clear(wanted);
    g_free(wanted);
}

static const RlTaskType rebuild_task = {.run = rebuild,
                                        .done = take_dataset,
                                        .free_input = rl_state_free_wanted,
                                        .free_result = (GDestroyNotify)rl_dataset_unref};

static void catch_up(RlState *self)
{
    rl_state_notify(self, "wanted");
    g_auto(RlOptions) shown = {0};
    rl_dataset_describe(self->scene->data, &shown);
    rl_task_group_drop(self->tasks, &rebuild_task);
    if (!rl_options_equal(&shown, &self->wanted, RL_OPTIONS_DATASET))
        rl_task_group_start(self->tasks, &rebuild_task, self->scene,
                            rl_state_copy_wanted(&self->wanted));
}

const RlOptions *rl_state_get_wanted(RlState *self)
{
    return &self->wanted;
}

RlOptions rl_state_describe(RlState *self, gboolean by_record)
{
    RlOptions options = {0};
    rl_scene_describe(self->scene, by_record, &options);
    rl_options_copy(&options, &self->wanted, RL_OPTIONS_DATASET);
    return options;
}

static void replace(char **option, const char *value)
{
    char *copy = value && *value ? g_strdup(value) : NULL;
    g_free(*option);
    *option = copy;
}

void rl_state_want(RlState *self, char **option, const char *value)
{
    replace(option, value);
    catch_up(self);
}

static void add_pattern(GStrv *patterns, const char *pattern)
{
    const guint count = *patterns ? g_strv_length(*patterns) : 0;
    if (!*pattern || (count > 0 && g_strv_contains((const char *const *)*patterns, pattern)))
        return;
    *patterns = g_renew(char *, *patterns, count + 2);
    (*patterns)[count] = g_strdup(pattern);
    (*patterns)[count + 1] = NULL;
}

void rl_state_hide(RlState *self, const char *pattern)
{
    add_pattern(&self->wanted.hide, pattern);
    catch_up(self);
}

void rl_state_add_wait(RlState *self, const char *pattern)
{
    add_pattern(&self->wanted.wait, pattern);
    catch_up(self);
    rl_state_notify(self, "waits");
}

void rl_state_want_waits(RlState *self, const char *names)
{
    g_auto(GStrv) patterns = g_strsplit(names ? names : "", ";", -1);
    g_clear_pointer(&self->wanted.wait, g_strfreev);
    for (char **pattern = patterns; *pattern; pattern++)
        add_pattern(&self->wanted.wait, g_strstrip(*pattern));
    catch_up(self);
}

void rl_state_want_recorded(RlState *self, gboolean recorded)
{
    replace(&self->wanted.track, NULL);
    rl_state_want(self, &self->wanted.threads,
                  recorded ? rl_threads_words[RL_THREADS_RECORDED] : NULL);
}

void rl_state_want_event(RlState *self, const char *event)
{
    const RlCapture *source = self->scene->data->source, *first = source->facts->sampling.first;
    const gboolean usual = g_strcmp0(event, (first ? first : source)->facts->sampling.event) == 0;
    replace(&self->wanted.track, NULL);
    rl_state_want(self, &self->wanted.event, usual ? NULL : event);
}

void rl_state_show_only_track(RlState *self, guint32 track)
{
    g_autofree char *number = g_strdup_printf("%u", track + 1);
    rl_state_want(self, &self->wanted.track, number);
}

void rl_state_show_all(RlState *self)
{
    g_clear_pointer(&self->wanted.hide, g_strfreev);
    replace(&self->wanted.max_rank, NULL);
    rl_state_want(self, &self->wanted.track, NULL);
    rl_state_notify(self, "max-rank");
}

gboolean rl_state_want_dataset(RlState *self, const RlOptions *options)
{
    rl_options_copy(&self->wanted, options, RL_OPTIONS_DATASET);
    g_auto(RlOptions) shown = {0};
    rl_dataset_describe(self->scene->data, &shown);
    replace(&self->wanted.listing, shown.listing);
    catch_up(self);
    return !rl_task_group_is_running(self->tasks, &rebuild_task);
}

gboolean rl_state_show(RlState *self, const RlContent *content, const RlOptions *view,
                       GError **error)
{
    RlScene *scene = rl_scene_new_whole(content->dataset);
    const gboolean fits = rl_scene_apply(scene, view, error);
    rl_state_ask_finding(self, view->finding);
    rl_carry_view(self->scene, scene, content->carried);
    scene->view.time = self->scene ? self->scene->view.time : self->time;
    scene->counters = content->counters ? rl_counters_ref(content->counters) : NULL;
    if (self->notebook)
        g_signal_handlers_disconnect_by_func(self->notebook, place_notes, self);
    g_set_object(&self->notebook, content->notebook);
    g_signal_connect_object(self->notebook, "changed", G_CALLBACK(place_notes), self,
                            G_CONNECT_SWAPPED);
    g_set_object(&self->file, content->file);

    /* Edits made while the file was read are still wanted, if its tracks allow. */
    RlOptions shown = {0};
    rl_dataset_describe(content->dataset, &shown);
    if (!self->scene || self->partial)
        rl_options_copy(&self->wanted, &shown, RL_OPTIONS_DATASET);
    else if (self->scene->data->source->tracks->len != content->dataset->source->tracks->len)
        replace(&self->wanted.track, shown.track);
    replace(&self->wanted.listing, shown.listing);
    rl_options_clear(&shown);
    const gboolean recounting = rl_task_group_is_running(self->tasks, &count_task);
    self->partial = content->partial;
    set_scene(self, scene);
    catch_up(self);
    if (recounting)
        rl_state_recount(self);
    return fits;
}
