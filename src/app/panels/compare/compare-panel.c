#include "compare-panel.h"

#include "app/panels/export-dialog.h"
#include "app/widgets/file-dialog.h"
#include "app/widgets/table-view.h"
#include "app/widgets/widgets.h"

typedef struct {
    RlCapture *capture;
    char *title;
    gboolean other_is_after;
} Request;

typedef struct {
    RlScene *other;
    RlComparison *comparison;
    gboolean other_is_after;
} Result;

struct _RlComparePanel {
    GtkBox parent;
    RlState *state;
    RlTaskGroup *tasks;
    RlTableView *table;
    GtkCheckButton *swap;
    GtkLabel *sides;
    GtkWidget *export;
    RlCapture *capture; /* the other, once it is loaded */
    char *title;
    Result *result;
};

G_DEFINE_FINAL_TYPE(RlComparePanel, rl_compare_panel, GTK_TYPE_BOX)

static void free_request(gpointer data)
{
    g_autofree Request *request = data;
    rl_capture_unref(request->capture);
    g_free(request->title);
}

static void free_result(gpointer data)
{
    g_autofree Result *result = data;
    rl_scene_free(result->other);
    rl_comparison_unref(result->comparison);
}

/* The other capture is hidden and cut into frames as this one is. */
static RlScene *prepare_other(const RlScene *scene, const Request *request,
                              const RlProgress *progress, GError **error)
{
    g_auto(RlOptions) options = {0};
    rl_dataset_describe(scene->data, &options);
    /* A thread has another number and another id in each run. */
    const char *thread =
        options.track ? rl_capture_track(scene->data->capture, scene->data->filter.track)->name
                      : NULL;
    const char *id = thread ? g_strrstr(thread, " (") : NULL;
    g_free(options.track);
    options.track = id ? g_strndup(thread, (gsize)(id - thread)) : g_strdup(thread);
    return rl_scene_new(request->capture, request->title, &options, RL_WITH_FRAMES, progress,
                        error);
}

static gpointer compare(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                        GError **error)
{
    const Request *request = input;
    g_autoptr(RlScene) other = prepare_other(scene, request, progress, error);
    if (!other)
        return NULL;
    const RlSubject subjects[] = {rl_scene_subject(other, NULL), rl_scene_subject(scene, NULL)};
    RlComparison *comparison = rl_comparison_new(
        &subjects[request->other_is_after], &subjects[!request->other_is_after], progress, error);
    return comparison
               ? g_memdup2(&(Result){g_steal_pointer(&other), comparison, request->other_is_after},
                           sizeof(Result))
               : NULL;
}

static void describe_sides(const RlComparePanel *self)
{
    const char *titles[] = {self->result->other->data->title,
                            rl_state_get_scene(self->state)->data->title};
    g_autofree char *text =
        g_strdup_printf(_("Before: %s · After: %s"), titles[self->result->other_is_after],
                        titles[!self->result->other_is_after]);
    gtk_label_set_text(self->sides, text);
}

static void take_result(gpointer owner, gpointer result, const GError *error)
{
    RlComparePanel *self = owner;
    rl_defer(free_result, self->result);
    self->result = result;
    if (result)
        describe_sides(self);
    gtk_widget_set_sensitive(self->export, result != NULL);
    rl_table_view_show(self->table, result ? rl_table_ref(self->result->comparison->table) : NULL,
                       error ? error->message : NULL);
}

static const RlTaskType compare_task = {
    .run = compare, .done = take_result, .free_input = free_request, .free_result = free_result};

static void refresh(RlComparePanel *self)
{
    if (!self->capture) {
        rl_table_view_show(
            self->table, NULL,
            _("Choose an earlier capture to see which functions became slower or faster since."));
        return;
    }
    const Request request = {rl_capture_ref(self->capture), g_strdup(self->title),
                             gtk_check_button_get_active(self->swap)};
    rl_task_group_start(self->tasks, &compare_task, rl_state_get_scene(self->state),
                        g_memdup2(&request, sizeof request));
}

/* Loading is a task of its own, so that nothing done to the view meanwhile drops it. */
static gpointer load(const RlScene *unused, gconstpointer input, const RlProgress *progress,
                     GError **error)
{
    GFile *file = (GFile *)input;
    g_autoptr(RlCapture) recorded = rl_load_file(file, RL_LISTING_AUTO, progress, error);
    RlCapture *capture =
        recorded ? rl_capture_with_threads(recorded, RL_THREADS_SEPARATE, progress, error) : NULL;
    return capture ? g_memdup2(&(Request){capture, rl_file_title(file), FALSE}, sizeof(Request))
                   : NULL;
}

static void warn_of_damage(const RlComparePanel *self)
{
    RL_FOR_EACH_NOTICE (kind, self->capture->facts) {
        const RlNotice *notice = &self->capture->facts->notices[kind];
        if (kind != RL_NOTICE_NOT_SHOWN && kind != RL_NOTICE_THREADS_INFERRED) {
            g_autofree char *message = rl_notice_message(kind, notice);
            g_autoptr(GError) warning =
                g_error_new(RL_ERROR, RL_ERROR_UNREADABLE, "%s: %s", self->title, message);
            rl_state_complain(self->state, warning);
        }
    }
}

static void take_capture(gpointer owner, gpointer result, const GError *error)
{
    RlComparePanel *self = owner;
    g_autofree Request *loaded = result;
    if (!loaded) {
        rl_state_complain(self->state, error);
        return;
    }
    rl_defer((GDestroyNotify)rl_capture_unref, self->capture);
    g_free(self->title);
    self->capture = loaded->capture;
    self->title = loaded->title;
    warn_of_damage(self);
    refresh(self);
}

static const RlTaskType load_task = {
    .run = load, .done = take_capture, .free_input = g_object_unref, .free_result = free_request};

void rl_compare_panel_open(RlComparePanel *self, GFile *file)
{
    rl_task_group_start(self->tasks, &load_task, NULL, g_object_ref(file));
}

static void on_choose(RlComparePanel *self)
{
    rl_choose_files(GTK_WIDGET(self), _("Compare With"), FALSE, (RlFileChosen)rl_compare_panel_open,
                    self);
}

static void on_export(RlComparePanel *self)
{
    const Result *result = self->result;
    const RlScene *scenes[] = {result->other, rl_state_get_scene(self->state)};
    const RlScene *after = scenes[!result->other_is_after];
    rl_export_dialog_show(
        self->state, GTK_WIDGET(self),
        &(RlPicture){.kind = RL_PICTURE_COMPARISON,
                     .scene = after,
                     .range = rl_scene_subject(after, NULL).range,
                     .comparison = result->comparison,
                     .before_title = scenes[result->other_is_after]->data->title});
}

static void on_row_chosen(RlComparePanel *self, guint row)
{
    g_autofree char *pattern = g_strdup_printf(
        "\"%s\"", rl_table_cell(rl_table_view_get_table(self->table), row, RL_COMPARE_NAME).text);
    rl_state_find(self->state, pattern);
}

static void forget(RlComparePanel *self)
{
    rl_task_group_drop(self->tasks, &compare_task);
    take_result(self, NULL, NULL);
}

static void dispose(GObject *object)
{
    RlComparePanel *self = RL_COMPARE_PANEL(object);
    gtk_widget_dispose_template(GTK_WIDGET(self), RL_TYPE_COMPARE_PANEL);
    G_OBJECT_CLASS(rl_compare_panel_parent_class)->dispose(object);
    g_clear_pointer(&self->tasks, rl_task_group_free);
    rl_defer(free_result, g_steal_pointer(&self->result));
    rl_defer((GDestroyNotify)rl_capture_unref, g_steal_pointer(&self->capture));
    g_clear_pointer(&self->title, g_free);
    g_clear_object(&self->state);
}

static void rl_compare_panel_class_init(RlComparePanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    g_type_ensure(RL_TYPE_TABLE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "compare.ui");
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, table);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, swap);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, sides);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, export);
    gtk_widget_class_bind_template_callback(widget_class, on_choose);
    gtk_widget_class_bind_template_callback(widget_class, refresh);
    gtk_widget_class_bind_template_callback(widget_class, on_export);
    gtk_widget_class_bind_template_callback(widget_class, on_row_chosen);
}

static void rl_compare_panel_init(RlComparePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *rl_compare_panel_new(RlState *state)
{
    RlComparePanel *self = g_object_new(RL_TYPE_COMPARE_PANEL, NULL);
    self->state = g_object_ref(state);
    self->tasks = rl_task_group_new(rl_state_get_tasks(state), self);
    RL_CONNECT(self, state, "notify::dataset", forget);
    rl_follow(self, state, "range", G_CALLBACK(refresh));
    return GTK_WIDGET(self);
}
