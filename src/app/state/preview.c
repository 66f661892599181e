/* Reads a file's beginning on a second worker, and carries its view over to the whole.
 *
 * The beginning is read as a cut file, with no notices and no fingerprint, so nothing is stored
 * for it. What the user changed meanwhile is laid over the stored view or the given options.
 * After a failure or Cancel, the beginning stays. */
#include "preview.h"

#include "carry.h"

#define POLL_MS 20U
/* A beginning is shown after the first wait, or after the second if the end seems near. */
#define SHORT_WAIT_US (60 * G_TIME_SPAN_MILLISECOND)
#define LONG_WAIT_US (180 * G_TIME_SPAN_MILLISECOND)

struct RlPreview {
    RlState *state;
    RlTaskGroup *loading, *tasks;
    void (*shown)(gpointer owner);
    gpointer owner;
    RlOpening *opening; /* NULL unless its beginning is yet to be shown */
    gsize tried;        /* the length that last held no calls, or G_MAXSIZE */
    gint64 since_us;
    guint timer;
    RlOptions untouched; /* the view as it was first shown */
};

RlPreview *rl_preview_new(RlState *state, RlTaskGroup *loading, void (*shown)(gpointer owner),
                          gpointer owner)
{
    RlPreview *self = g_new(RlPreview, 1);
    *self = (RlPreview){.state = state, .loading = loading, .shown = shown, .owner = owner};
    self->tasks = rl_task_group_new(rl_state_get_tasks(state), self);
    return self;
}

void rl_preview_stop(RlPreview *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    g_clear_pointer(&self->opening, rl_opening_unref);
    rl_task_group_drop(self->tasks, NULL);
}

void rl_preview_free(RlPreview *self)
{
    rl_preview_stop(self);
    rl_task_group_free(self->tasks);
    rl_options_clear(&self->untouched);
    g_free(self);
}

void rl_preview_follow(RlPreview *self, RlOpening *opening)
{
    rl_preview_stop(self);
    opening->beginning = rl_beginning_new();
    self->opening = g_atomic_rc_box_acquire(opening);
    self->tried = G_MAXSIZE;
}

/* The part of a view that means the same in the beginning and in the whole, as places and track
 * numbers do not. It borrows from `view`. */
static RlOptions settings_of(const RlOptions *view)
{
    return (RlOptions){.axis = view->axis,
                       .highlight = view->highlight,
                       .at_least = view->at_least,
                       .budget = view->budget,
                       .track_filter = view->track_filter};
}

static void take_beginning(gpointer owner, gpointer result, const GError *error)
{
    RlPreview *self = owner;
    g_autoptr(RlOpened) opened = result;
    if (!opened)
        return;
    const RlOptions view = settings_of(&opened->options);
    g_autoptr(RlNotebook) empty = rl_notebook_new();
    rl_state_show(
        self->state,
        &(RlContent){opened->dataset, opened->counters, empty, opened->file, .partial = TRUE},
        &view, NULL);
    rl_options_clear(&self->untouched);
    self->untouched = rl_state_describe(self->state, FALSE);
    rl_preview_stop(self);
    self->shown(self->owner);
}

static const RlTaskType beginning_task = {.run = rl_open_beginning,
                                          .done = take_beginning,
                                          .free_input = rl_opening_unref,
                                          .free_result = rl_opened_unref};

static gboolean is_due(const RlPreview *self)
{
    const gint64 waited_us = g_get_monotonic_time() - self->since_us;
    gint64 age_us = 0;
    double done = 0;
    rl_task_group_get_progress(self->loading, &age_us, &done);
    const gboolean ends_in_time =
        done > 0 && (double)waited_us + (double)age_us * (1 - done) / done < (double)LONG_WAIT_US;
    return waited_us >= SHORT_WAIT_US && !ends_in_time;
}

/* A slow pipe may have given no call yet, so it is tried again when there is more. */
static gboolean try_beginning(gpointer data)
{
    RlPreview *self = data;
    const gsize length = rl_beginning_length(self->opening->beginning);
    if (length != self->tried && is_due(self) && !rl_task_group_is_running(self->tasks, NULL)) {
        self->tried = length;
        rl_task_group_start(self->tasks, &beginning_task, NULL,
                            g_atomic_rc_box_acquire(self->opening));
    }
    return G_SOURCE_CONTINUE;
}

void rl_preview_wait(RlPreview *self)
{
    if (!self->opening || self->timer)
        return;
    self->since_us = g_get_monotonic_time();
    self->timer = g_timeout_add(POLL_MS, try_beginning, self);
}

/* The number in the whole of the track that has this number in the beginning, or NULL. */
static char *carry_track_number(const RlCapture *part, const char *text, const RlCapture *whole)
{
    guint64 number = 0;
    if (!text || !g_ascii_string_to_unsigned(text, 10, 1, part->tracks->len, &number, NULL))
        return NULL;
    const guint32 track = rl_carry_track(part, (guint32)number - 1, whole);
    return track != RL_NONE ? g_strdup_printf("%u", track + 1) : NULL;
}

gboolean rl_preview_choose_dataset(RlPreview *self, RlOpened *whole)
{
    const RlOptions *edited = rl_state_get_wanted(self->state);
    g_auto(RlOptions) wanted = {0};
    rl_options_copy(&wanted, &whole->asked, RL_OPTIONS_DATASET);
    rl_options_merge(&wanted, &self->untouched, edited, RL_OPTIONS_DATASET);
    if (g_strcmp0(edited->track, self->untouched.track) != 0) {
        g_free(wanted.track);
        wanted.track = carry_track_number(rl_state_get_scene(self->state)->data->source,
                                          edited->track, whole->dataset->source);
    }
    g_free(wanted.listing);
    wanted.listing = g_strdup(whole->asked.listing);
    const gboolean made = rl_options_equal(&wanted, &whole->options, RL_OPTIONS_DATASET);
    rl_options_copy(&whole->options, &wanted, RL_OPTIONS_DATASET);
    return made;
}

static void merge_settings(RlOptions *view, const RlOptions *untouched, const RlOptions *now)
{
    const RlOptions before = settings_of(untouched), after = settings_of(now);
    rl_options_merge(view, &before, &after, RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW);
}

static RlOptions arrangement_of(const RlOptions *view)
{
    return (RlOptions){.collapse = view->collapse,
                       .expand = view->expand,
                       .pin = view->pin,
                       .track_order = view->track_order};
}

RlCarried rl_preview_choose_view(RlPreview *self, RlOpened *whole)
{
    const RlScene *part = rl_state_get_scene(self->state);
    RlOptions *view = &whole->options;
    g_auto(RlOptions) now = rl_state_describe(self->state, FALSE);
    merge_settings(view, &self->untouched, &now);
    const RlOptions before = arrangement_of(&self->untouched), after = arrangement_of(&now);
    const RlCarried carried = {.place = now.select || part->from > 0 ||
                                        part->to < rl_axis_end(&part->axis),
                               .arrangement = !rl_options_equal(&before, &after, RL_OPTIONS_VIEW)};
    if (!carried.place)
        return carried;
    if (!view->axis)
        view->axis = g_strdup(now.axis);
    if (now.select)
        g_clear_pointer(&view->select, g_free);
    char **places[] = {&view->from, &view->to, &view->frame, &view->scroll, &view->finding};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        g_clear_pointer(places[i], g_free);
    return carried;
}
