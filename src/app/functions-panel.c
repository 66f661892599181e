/* The table of functions, and the closer look at the chosen one. */
#include <rankline/analysis/stats.h>

#include "table-view.h"

typedef struct {
    RlPanel panel;
    RlTableView *table, *detail_view;
    RlFunctionDetail *detail;
    guint32 function;
    gboolean async;
} Functions;

typedef struct {
    guint32 function;
    gboolean async;
} Choice;

static gpointer total_functions(const RlScene *scene, gconstpointer by_module,
                                const RlProgress *progress, GError **error)
{
    const RlSubject subject = rl_scene_subject(scene, NULL);
    return rl_stats_table(scene->capture, &subject.range, by_module != NULL, progress);
}

static const RlWorkType table_work = {total_functions, rl_table_view_take, NULL,
                                      (GDestroyNotify)rl_table_unref};

static gpointer look_closely(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                             GError **error)
{
    const RlSubject subject = rl_scene_subject(scene, NULL);
    const Choice *choice = input;
    return (choice->async ? rl_async_detail_new : rl_function_detail_new)(
        scene->capture, &subject.range, choice->function, progress, error);
}

static void show_detail(Functions *self)
{
    const guint which = gtk_drop_down_get_selected(rl_panel_get(&self->panel, "which"));
    RlTable *table = self->detail ? rl_table_ref(self->detail->tables[which]) : NULL;
    rl_table_view_show(self->detail_view, table,
                       table && table->n_rows == 0 ? _("There are none in this range.") : NULL);
    gtk_widget_set_visible(rl_panel_get(&self->panel, "detail_pane"), self->detail != NULL);
}

static void take_detail(gpointer owner, gpointer detail, const GError *error)
{
    Functions *self = owner;
    rl_defer((GDestroyNotify)rl_function_detail_free, self->detail);
    self->detail = detail;
    if (detail)
        gtk_label_set_text(rl_panel_get(&self->panel, "chosen"),
                           rl_capture_function(self->panel.state->scene->capture, self->function));
    if (error)
        rl_state_complain(self->panel.state, error);
    show_detail(self);
}

static const RlWorkType detail_work = {look_closely, take_detail, g_free,
                                       (GDestroyNotify)rl_function_detail_free};

static void refresh_detail(Functions *self)
{
    if (self->function != RL_NONE)
        rl_crew_start(self->panel.state->crew, &detail_work, self, self->panel.state->scene,
                      g_memdup2(&(Choice){self->function, self->async}, sizeof(Choice)));
}

static void on_chosen(gpointer owner, const RlTable *table, guint row, gboolean activated)
{
    Functions *self = owner;
    const guint32 function = rl_table_link(table, row).number;
    g_autofree char *name =
        g_strconcat(rl_table_cell(table, row, 0).text, function == RL_NONE ? "*" : "", NULL);
    if (activated) {
        rl_state_find_function(self->panel.state, name);
    } else if (function != RL_NONE) {
        self->function = function;
        self->async = rl_table_is_apart(table, row);
        refresh_detail(self);
    }
}

static void refresh_table(Functions *self)
{
    const gboolean by_module = gtk_check_button_get_active(rl_panel_get(&self->panel, "by_module"));
    rl_crew_start(self->panel.state->crew, &table_work, self->table, self->panel.state->scene,
                  GINT_TO_POINTER(by_module));
}

static void on_filter_changed(Functions *self, GtkEditable *entry)
{
    rl_table_view_filter(self->table, gtk_editable_get_text(entry));
}

static void update(gpointer self, guint changes)
{
    refresh_table(self);
    refresh_detail(self);
}

static void forget(gpointer data)
{
    Functions *self = data;
    rl_crew_drop(self->panel.state->crew, &table_work, self->table);
    rl_crew_drop(self->panel.state->crew, &detail_work, self);
    self->function = RL_NONE;
    take_detail(self, NULL, NULL);
}

void rl_functions_panel_new(RlState *state, GtkBox *box)
{
    static const RlPanelType type = {
        "functions", sizeof(Functions), RL_CHANGED_RANGE, FALSE, update, forget};
    Functions *self = rl_panel_new(&type, state, box);
    self->function = RL_NONE;
    self->table = rl_table_view_new(state, rl_panel_get(&self->panel, "table"), _("Functions"),
                                    on_chosen, self);
    self->detail_view = rl_table_view_new(state, rl_panel_get(&self->panel, "detail_pane"),
                                          _("The chosen function"), NULL, NULL);
    RL_CONNECT(self, rl_panel_get(&self->panel, "by_module"), "toggled", refresh_table);
    RL_CONNECT(self, rl_panel_get(&self->panel, "filter"), "search-changed", on_filter_changed);
    RL_CONNECT(self, rl_panel_get(&self->panel, "which"), "notify::selected", show_detail);
    rl_panel_start(&self->panel);
}
