/* Loads, watches and reloads a window's file, and stores its view. */
#include "document.h"

#include "preview.h"

#define SAVE_DELAY_MS 1000
#define MAX_RECENT 10U

struct _RlDocument {
    GObject parent;
    RlState *state;
    RlTaskGroup *tasks;
    RlPreview *preview;
    RlOptions given;
    GFile *file;
    GBytes *bytes; /* pasted text, in place of a file */
    RlDocumentStatus status;
    gboolean presented, closed;
    GFileMonitor *monitor;
    GPtrArray *notebooks; /* of each run that the file has held, as any may have notes to save */
    guint save_timer;
};

G_DEFINE_FINAL_TYPE(RlDocument, rl_document, G_TYPE_OBJECT)

/* Takes `title`. */
static void set_title(RlDocument *self, char *title)
{
    g_free(self->status.title);
    self->status.title = title;
}

static gboolean has_whole(RlDocument *self)
{
    return rl_state_get_scene(self->state) && !rl_state_is_partial(self->state);
}

static void save_view(RlDocument *self)
{
    g_clear_handle_id(&self->save_timer, g_source_remove);
    if (!has_whole(self))
        return;
    g_auto(RlOptions) view = rl_state_describe(self->state, FALSE);
    rl_notebook_save(rl_state_get_notebook(self->state), &view);
}

static gboolean on_save_timer(gpointer data)
{
    RlDocument *self = data;
    self->save_timer = 0;
    save_view(self);
    return G_SOURCE_REMOVE;
}

static void on_view_changed(RlDocument *self, const GParamSpec *property)
{
    static const char *const stored[] = {"visible", "scroll", "call", "range",
                                         "pattern", "budget", NULL};
    if (g_strv_contains(stored, property->name) && !self->save_timer && !self->closed)
        self->save_timer = g_timeout_add(SAVE_DELAY_MS, on_save_timer, self);
}

static void on_file_changed(RlDocument *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
    if (event != G_FILE_MONITOR_EVENT_CHANGED && event != G_FILE_MONITOR_EVENT_CREATED)
        return;
    self->status.changed_on_disk = TRUE;
    g_signal_emit_by_name(self, "changed");
}

static void watch(RlDocument *self, GFileMonitor *monitor)
{
    if (self->monitor)
        g_signal_handlers_disconnect_by_data(self->monitor, self);
    if (g_set_object(&self->monitor, monitor) && monitor)
        g_signal_connect_swapped(monitor, "changed", G_CALLBACK(on_file_changed), self);
    self->status.changed_on_disk = FALSE;
}

static void remember_recent(GSettings *settings, GFile *file)
{
    g_autofree char *uri = g_file_get_uri(file);
    if (g_str_has_prefix(uri, "file:///dev/") || g_str_has_prefix(uri, "file:///proc/"))
        return;
    g_auto(GStrv) old = g_settings_get_strv(settings, "recent");
    const char *uris[MAX_RECENT + 1] = {uri};
    for (guint i = 0, count = 1; old[i] && count < MAX_RECENT; i++)
        if (!g_str_equal(old[i], uri))
            uris[count++] = old[i];
    if (g_strcmp0(old[0], uri) != 0)
        g_settings_set_strv(settings, "recent", uris);
}

/* Another run has other calls under the same numbers, so it gets notes of its own. */
static RlNotebook *choose_notebook(RlDocument *self, const RlCapture *capture)
{
    for (guint i = self->notebooks->len; i-- > 0;)
        if (rl_capture_continues(capture, rl_notebook_get_fingerprint(self->notebooks->pdata[i])))
            return self->notebooks->pdata[i];
    RlNotebook *notebook = rl_notebook_new();
    g_signal_connect_object(notebook, "failed", G_CALLBACK(rl_state_complain), self->state,
                            G_CONNECT_SWAPPED);
    g_ptr_array_add(self->notebooks, notebook);
    return notebook;
}

static void offer_given_notes(const RlOpened *opened, RlNotebook *notebook)
{
    for (char **written = opened->options.notes; written && *written; written++) {
        g_auto(RlNote) note = {0};
        GError *problem = NULL;
        if (rl_note_parse(*written, &note, &problem) &&
            rl_note_place(&note, opened->dataset, &problem))
            rl_notebook_offer(notebook, &note, opened->dataset);
        else
            g_ptr_array_add(opened->problems, problem);
    }
}

/* The view as it is now, whatever the user did while the file was read. */
static void keep_view(RlDocument *self, RlOpened *opened, gboolean same_run)
{
    const RlScene *old = rl_state_get_scene(self->state);
    RlOptions *view = &opened->options;
    rl_options_clear(view);
    rl_scene_describe(old, FALSE, view);
    g_clear_pointer(&view->notes, g_strfreev);
    if (!same_run)
        g_clear_pointer(&view->select, g_free);
    if (!same_run && old->notes->len > 0)
        g_ptr_array_add(
            opened->problems,
            g_error_new_literal(
                RL_ERROR, RL_ERROR_INVALID,
                _("The file now holds another run. The notes on the earlier one are kept, and are shown whenever that is opened.")));
    /* The same times now mean other calls. */
    if (old->data->listing != opened->dataset->listing) {
        g_clear_pointer(&view->from, g_free);
        g_clear_pointer(&view->to, g_free);
    }
}

static void adopt(RlDocument *self, RlOpened *opened)
{
    const gboolean again = has_whole(self);
    RlNotebook *notebook = choose_notebook(self, opened->dataset->source);
    save_view(self);
    if (again)
        keep_view(self, opened, notebook == rl_state_get_notebook(self->state));
    rl_notebook_take_stored(notebook, &opened->stored, opened->dataset);
    offer_given_notes(opened, notebook);
    const RlCarried carried = rl_state_is_partial(self->state)
                                  ? rl_preview_choose_view(self->preview, opened)
                                  : (RlCarried){0};
    watch(self, opened->monitor);
    if (opened->file)
        remember_recent(rl_state_get_settings(self->state), opened->file);
    set_title(self, g_strdup(opened->dataset->title));

    GError *misfit = NULL;
    g_object_set(self->state, "problem", NULL, NULL);
    if (!rl_state_show(self->state,
                       &(RlContent){opened->dataset, opened->counters, notebook, opened->file,
                                    .carried = carried},
                       &opened->options, again ? NULL : &misfit) &&
        misfit)
        g_ptr_array_add(opened->problems, misfit);
    for (guint i = 0; i < opened->problems->len; i++)
        rl_state_complain(self->state, opened->problems->pdata[i]);
}

static void take_opened(gpointer owner, gpointer result, const GError *error);

static const RlTaskType remake_task = {.run = rl_opened_remake,
                                       .done = take_opened,
                                       .free_input = rl_opened_unref,
                                       .free_result = rl_opened_unref};

static void take_opened(gpointer owner, gpointer result, const GError *error)
{
    RlDocument *self = owner;
    rl_preview_stop(self->preview);
    /* What was hidden in the beginning must not show for a moment. */
    if (result && rl_state_is_partial(self->state) &&
        !rl_preview_choose_dataset(self->preview, result)) {
        rl_task_group_start(self->tasks, &remake_task, NULL, result);
        return;
    }
    g_autoptr(RlOpened) opened = result;
    if (opened)
        adopt(self, opened);
    else if (rl_state_get_scene(self->state))
        rl_state_complain(self->state, error);
    else if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        set_title(self, NULL);
    else
        self->status.failure = g_utf8_make_valid(error->message, -1);
    self->status.loading = FALSE;
    g_signal_emit_by_name(self, "changed");
}

static const RlTaskType open_task = {.run = rl_open,
                                     .done = take_opened,
                                     .free_input = rl_opening_unref,
                                     .free_result = rl_opened_unref};

static void start(RlDocument *self, const char *listing)
{
    RlOpening *opening = g_atomic_rc_box_new0(RlOpening);
    opening->again = has_whole(self);
    g_set_object(&opening->file, self->file);
    opening->bytes = self->bytes ? g_bytes_ref(self->bytes) : NULL;
    rl_options_copy(&opening->options,
                    opening->again ? rl_state_get_wanted(self->state) : &self->given,
                    RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW | RL_OPTIONS_TIMES);
    opening->options.counters = g_strdup(rl_state_get_counters_path(self->state));
    if (listing) {
        g_free(opening->options.listing);
        opening->options.listing = g_strdup(listing);
    }
    for (guint i = 0; i < self->notebooks->len; i++)
        rl_notebook_begin_reading(self->notebooks->pdata[i]);
    if (!rl_state_get_scene(self->state) && !self->bytes)
        rl_preview_follow(self->preview, opening);
    if (self->presented)
        rl_preview_wait(self->preview);
    rl_task_group_drop(self->tasks, &remake_task);
    rl_task_group_start(self->tasks, &open_task, NULL, opening);
    self->status.loading = TRUE;
    g_clear_pointer(&self->status.failure, g_free);
    g_signal_emit_by_name(self, "changed");
}

void rl_document_open(RlDocument *self, GFile *file, GBytes *bytes)
{
    /* The options were meant for the file that could not be opened. */
    if (self->file || self->bytes)
        rl_options_clear(&self->given);
    g_set_object(&self->file, file);
    g_clear_pointer(&self->bytes, g_bytes_unref);
    self->bytes = bytes ? g_bytes_ref(bytes) : NULL;
    set_title(self, bytes ? g_strdup(_("pasted text")) : rl_file_title(file));
    start(self, NULL);
}

void rl_document_present(RlDocument *self)
{
    self->presented = TRUE;
    rl_preview_wait(self->preview);
}

gboolean rl_document_can_reload(RlDocument *self)
{
    return self->status.title && (self->file || self->bytes);
}

void rl_document_reload(RlDocument *self, const char *listing)
{
    if (rl_document_can_reload(self))
        start(self, listing);
}

gboolean rl_document_flush(RlDocument *self, GError **error)
{
    gboolean saved = TRUE;
    for (guint i = 0; i < self->notebooks->len; i++)
        saved &= rl_notebook_flush(self->notebooks->pdata[i], saved ? error : NULL);
    return saved;
}

void rl_document_close(RlDocument *self)
{
    if (self->closed)
        return;
    self->closed = TRUE;
    save_view(self);
    watch(self, NULL);
    rl_preview_stop(self->preview);
    rl_task_group_close(rl_state_get_tasks(self->state));
}

RlState *rl_document_get_state(RlDocument *self)
{
    return self->state;
}

gboolean rl_document_is_loading(RlDocument *self)
{
    return self->status.loading;
}

const RlDocumentStatus *rl_document_get_status(RlDocument *self)
{
    return &self->status;
}

static void finalize(GObject *object)
{
    RlDocument *self = RL_DOCUMENT(object);
    rl_document_close(self);
    rl_preview_free(self->preview);
    rl_task_group_free(self->tasks);
    g_object_unref(self->state);
    g_ptr_array_unref(self->notebooks);
    rl_options_clear(&self->given);
    g_clear_object(&self->file);
    g_clear_pointer(&self->bytes, g_bytes_unref);
    g_free(self->status.failure);
    g_free(self->status.title);
    G_OBJECT_CLASS(rl_document_parent_class)->finalize(object);
}

static void rl_document_class_init(RlDocumentClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("changed", RL_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
}

static void rl_document_init(RlDocument *self)
{
    self->notebooks = g_ptr_array_new_with_free_func(g_object_unref);
}

static void on_beginning_shown(gpointer data)
{
    RlDocument *self = data;
    set_title(self, g_strdup(rl_state_get_scene(self->state)->data->title));
    g_signal_emit_by_name(self, "changed");
}

RlDocument *rl_document_new(GSettings *settings, const RlOptions *options)
{
    RlDocument *self = g_object_new(RL_TYPE_DOCUMENT, NULL);
    self->state = rl_state_new(settings, options);
    self->tasks = rl_task_group_new(rl_state_get_tasks(self->state), self);
    self->preview = rl_preview_new(self->state, self->tasks, on_beginning_shown, self);
    if (options)
        rl_options_copy(&self->given, options,
                        RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW | RL_OPTIONS_TIMES);
    g_signal_connect_object(self->state, "notify", G_CALLBACK(on_view_changed), self,
                            G_CONNECT_SWAPPED);
    return self;
}
