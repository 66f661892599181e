/* This capture against another. */
#include "export.h"
#include "file-dialog.h"
#include "table-view.h"

typedef struct {
    RlPanel panel;
    RlTableView *table;
    RlScene *other;
    RlComparison *comparison;
} Compare;

typedef struct {
    GFile *file;    /* to load, or else */
    RlScene *other; /* the one already loaded */
    gboolean other_is_after;
} Request;

typedef struct {
    RlScene *other;
    RlComparison *comparison;
} Result;

static void free_request(gpointer data)
{
    g_autofree Request *request = data;
    g_clear_object(&request->file);
    g_clear_pointer(&request->other, rl_scene_free);
}

static void free_result(gpointer data)
{
    g_autofree Result *result = data;
    g_clear_pointer(&result->other, rl_scene_free);
    g_clear_pointer(&result->comparison, rl_comparison_unref);
}

/* The other capture is hidden and cut into frames as this one is. */
static RlScene *prepare_other(const RlScene *scene, const Request *request,
                              const RlProgress *progress, GError **error)
{
    g_autoptr(RlCapture) capture =
        request->file ? rl_load_file(request->file, RL_LISTING_AUTO, progress, error)
                      : rl_capture_ref(request->other->source);
    g_autofree char *title =
        request->file ? rl_file_title(request->file) : g_strdup(request->other->title);
    g_auto(RlOptions) own = {0};
    rl_scene_describe(scene, FALSE, &own);
    /* A thread has another number and another id in each run. */
    const char *thread =
        own.track ? rl_capture_track(scene->capture, scene->filter.track)->name : NULL;
    const char *id = thread ? g_strrstr(thread, " (") : NULL;
    g_autofree char *track = id ? g_strndup(thread, (gsize)(id - thread)) : g_strdup(thread);
    const RlOptions shared = {.track = track,
                              .hide = own.hide,
                              .max_rank = own.max_rank,
                              .marker = own.marker,
                              .threads = own.threads,
                              .wait = own.wait};
    return capture ? rl_scene_new(capture, title, &shared, RL_WITH_FRAMES, progress, error) : NULL;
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
    return comparison ? g_memdup2(&(Result){g_steal_pointer(&other), comparison}, sizeof(Result))
                      : NULL;
}

static gboolean other_is_after(const Compare *self)
{
    return gtk_check_button_get_active(rl_panel_get(&self->panel, "swap"));
}

static void describe_sides(const Compare *self)
{
    const char *titles[] = {self->other->title, self->panel.state->scene->title};
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, _("Before: %s · After: %s"), titles[other_is_after(self)],
                    titles[!other_is_after(self)]);
    gtk_label_set_text(rl_panel_get(&self->panel, "sides"), text->str);
    for (RlNoticeKind kind = 0; kind < RL_N_NOTICES; kind++) {
        const RlNotice *notice = &self->other->source->facts->notices[kind];
        if (notice->count > 0 && kind != RL_NOTICE_NOT_SHOWN &&
            kind != RL_NOTICE_THREADS_INFERRED) {
            g_autofree char *message = rl_notice_message(kind, notice);
            g_autoptr(GError) warning =
                g_error_new(RL_ERROR, RL_ERROR_UNREADABLE, "%s: %s", self->other->title, message);
            rl_state_complain(self->panel.state, warning);
            return;
        }
    }
}

static void take_result(gpointer owner, gpointer data, const GError *error)
{
    Compare *self = owner;
    g_autofree Result *result = data;
    rl_defer((GDestroyNotify)rl_comparison_unref, g_steal_pointer(&self->comparison));
    if (result) {
        rl_defer((GDestroyNotify)rl_scene_free, self->other);
        self->other = result->other;
        self->comparison = result->comparison;
        describe_sides(self);
    }
    gtk_widget_set_sensitive(rl_panel_get(&self->panel, "export"), result != NULL);
    rl_table_view_take(self->table, result ? rl_table_ref(result->comparison->table) : NULL, error);
}

static const RlWorkType compare_work = {compare, take_result, free_request, free_result};

static void start(gpointer owner, GFile *file)
{
    Compare *self = owner;
    if (!file && !self->other) {
        rl_table_view_show(
            self->table, NULL,
            _("Choose an earlier capture to see which functions became slower or faster since."));
        return;
    }
    const Request request = {file ? g_object_ref(file) : NULL,
                             file ? NULL : rl_scene_copy(self->other), other_is_after(self)};
    rl_crew_start(self->panel.state->crew, &compare_work, self, self->panel.state->scene,
                  g_memdup2(&request, sizeof request));
}

static void refresh(Compare *self)
{
    start(self, NULL);
}

static void compare_with(GSimpleAction *action, GVariant *uri, gpointer self)
{
    g_autoptr(GFile) file = g_file_new_for_uri(g_variant_get_string(uri, NULL));
    start(self, file);
}

static void on_choose(Compare *self)
{
    rl_choose_files(self->panel.root, _("Compare With"), FALSE, start, self);
}

static void on_export(Compare *self)
{
    const RlScene *scenes[] = {self->other, self->panel.state->scene};
    const RlScene *after = scenes[!other_is_after(self)];
    rl_export_dialog_show(self->panel.state, self->panel.root,
                          &(RlPicture){.kind = RL_PICTURE_COMPARISON,
                                       .scene = after,
                                       .range = rl_scene_subject(after, NULL).range,
                                       .comparison = self->comparison,
                                       .before_title = scenes[other_is_after(self)]->title});
}

static void on_chosen(gpointer owner, const RlTable *table, guint row, gboolean activated)
{
    rl_state_find_function(((Compare *)owner)->panel.state,
                           rl_table_cell(table, row, RL_COMPARE_NAME).text);
}

static void update(gpointer self, guint changes)
{
    refresh(self);
}

static void forget(gpointer data)
{
    Compare *self = data;
    rl_crew_drop(self->panel.state->crew, &compare_work, self);
    take_result(self, NULL, NULL);
}

static void on_closing(Compare *self)
{
    rl_defer((GDestroyNotify)rl_scene_free, g_steal_pointer(&self->other));
}

void rl_compare_panel_new(RlState *state, GtkBox *box)
{
    static const RlPanelType type = {"compare", sizeof(Compare), RL_CHANGED_RANGE,
                                     FALSE,     update,          forget};
    static const GActionEntry actions[] = {RL_ACTION("compare-with", compare_with, "s")};
    Compare *self = rl_panel_new(&type, state, box);
    self->table =
        rl_table_view_new(state, GTK_BOX(self->panel.root), _("Changes"), on_chosen, self);
    g_action_map_add_action_entries(G_ACTION_MAP(state->actions), actions, G_N_ELEMENTS(actions),
                                    self);
    RL_CONNECT(self, rl_panel_get(&self->panel, "choose"), "clicked", on_choose);
    RL_CONNECT(self, rl_panel_get(&self->panel, "swap"), "toggled", refresh);
    RL_CONNECT(self, rl_panel_get(&self->panel, "export"), "clicked", on_export);
    RL_CONNECT(self, state, "closing", on_closing);
    rl_panel_start(&self->panel);
}
