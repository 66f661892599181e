/* The Compare page: this capture against another, as a table or a flame graph. */
#include "app/panels/export/export.h"
#include "app/panels/flame/flame-area.h"
#include "app/panels/panels.h"
#include "app/widgets/file-dialog.h"
#include "app/widgets/shortcuts.h"
#include "compare-work.h"
#include "other-window.h"

#define EXPLAINED_ROWS 250U

struct _RlComparePanel {
    RlPanel panel;
    GtkWidget *bar, *line, *graph, *later;
    GtkLabel *before, *after, *pace, *verdict, *elsewhere;
    GtkDropDown *form;
    GtkStack *stack;
    RlTableView *table;
    RlFlameArea *flame;

    guint side;               /* that the next file to be chosen takes */
    RlCompareRequest *loaded; /* NULL until there is another capture */
    RlCompareResult *result;
    guint32 chosen; /* the item that the link leads to */
    RlOtherWindow other;
};

G_DEFINE_FINAL_TYPE(RlComparePanel, rl_compare_panel, RL_TYPE_PANEL)

/* Going to a call */

static void offer_other(RlComparePanel *self, guint32 item)
{
    g_autofree char *link =
        g_markup_printf_escaped("<a href=\"other\">%s</a>", _("Show in the other capture"));
    self->chosen = item;
    gtk_label_set_markup(self->elsewhere, item == RL_NONE ? "" : link);
}

static void take_call(gpointer owner, gpointer found, const GError *error)
{
    RlComparePanel *self = owner;
    const RlCompareJump *jump = found;
    if (!jump) {
        rl_state_say(self->panel.state, error->message);
        return;
    }
    const RlCompareResult *result = self->result;
    if (jump->side != result->request->side) {
        rl_state_select(self->panel.state, jump->call, TRUE);
    } else if (rl_other_window_select(&self->other, result->other, jump->call)) {
        if (jump->insist)
            gtk_window_present(self->other.window);
    } else if (jump->insist) {
        rl_other_window_open(&self->other, GTK_WIDGET(self),
                             rl_state_get_settings(self->panel.state), result->request->file,
                             result->other, jump->call);
    }
    rl_defer(rl_compare_jump_free, found);
}

static const RlTaskType jump_task = {.run = rl_compare_find_call,
                                     .done = take_call,
                                     .free_input = rl_compare_jump_free,
                                     .free_result = rl_compare_jump_free};

/* What has not changed is shown in this window. */
static guint side_to_show(const RlCompareResult *result, guint32 item)
{
    return rl_comparison_slow_side(result->comparison, item, !result->request->side);
}

static void start_jump(RlComparePanel *self, guint32 item, gboolean insist)
{
    const RlCompareJump jump = {rl_comparison_ref(self->result->comparison), item,
                                side_to_show(self->result, item), insist, RL_NO_CALL};
    rl_task_group_start(self->panel.tasks, &jump_task, NULL, g_memdup2(&jump, sizeof jump));
}

/* Stepping through the rows must not open windows, so that takes `insist`. */
static void go_to(RlComparePanel *self, guint32 item, gboolean insist)
{
    const RlCompareResult *result = self->result;
    const gboolean elsewhere = side_to_show(result, item) == result->request->side;
    offer_other(self, elsewhere ? item : RL_NONE);
    if (elsewhere) {
        g_autofree char *message = g_strdup_printf(
            rl_comparison_has_times(result->comparison) ? _("%s takes longer in %s.")
                                                        : _("%s has a larger share in %s."),
            rl_comparison_item(result->comparison, item)->name, result->request->title);
        rl_state_say(self->panel.state, message);
    }
    start_jump(self, item, insist);
}

static void on_row_chosen(RlComparePanel *self, guint row, gboolean activated)
{
    go_to(self, rl_table_link(rl_table_view_get_table(self->table), row).number, activated);
}

static void on_box_chosen(RlComparePanel *self, guint node, gboolean activated)
{
    go_to(self, node - 1, activated);
}

static gboolean on_link(RlComparePanel *self)
{
    if (self->chosen != RL_NONE)
        start_jump(self, self->chosen, TRUE);
    return TRUE;
}

/* Comparing */

/* An extension that both have would only crowd out what tells them apart. */
static void name_side(GtkLabel *label, const char *format, const char *title, const char *other,
                      gboolean shown_here)
{
    const char *dot = strrchr(title, '.');
    g_autofree char *name = dot && dot > title && g_str_has_suffix(other, dot)
                                ? g_strndup(title, (gsize)(dot - title))
                                : g_strdup(title);
    g_autofree char *text = g_strdup_printf(format, name);
    g_autofree char *markup = g_markup_printf_escaped(shown_here ? "<b>%s</b>" : "%s", text);
    gtk_label_set_markup(label, markup);
}

/* The one that this window shows is in bold. The tooltips tell apart files of one name. */
static void name_sides(RlComparePanel *self, const RlCompareRequest *request)
{
    const char *titles[2];
    GFile *files[2];
    titles[request->side] = request->title;
    titles[!request->side] = rl_panel_scene(self)->data->title;
    files[request->side] = request->file;
    files[!request->side] = rl_state_get_file(self->panel.state);
    for (guint i = 0; i < 2; i++) {
        GtkLabel *label = i ? self->after : self->before;
        g_autofree char *path = files[i] ? g_file_get_parse_name(files[i]) : NULL;
        name_side(label, i ? _("After: %s") : _("Before: %s"), titles[i], titles[!i],
                  i != request->side);
        gtk_widget_set_tooltip_text(GTK_WIDGET(label), path);
    }
}

static void take_result(gpointer owner, gpointer taken, const GError *error)
{
    RlComparePanel *self = owner;
    const RlCompareResult *result = taken;
    rl_task_group_drop(self->panel.tasks, &jump_task);
    rl_defer(rl_compare_result_free, self->result);
    self->result = taken;
    offer_other(self, RL_NONE);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "view.copy-picture", result != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "view.export-picture", result != NULL);
    if (!self->loaded)
        return;
    g_autofree char *verdict =
        result ? g_strjoin(" ", result->comparison->verdict, result->comparison->method, NULL)
               : NULL;
    gtk_label_set_text(self->verdict, verdict);
    rl_show_text(self->pace, result ? result->comparison->pace : NULL);
    g_autofree char *whole =
        result ? rl_table_describe(result->comparison->table, EXPLAINED_ROWS) : NULL;
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->verdict), whole);
    name_sides(self, result ? result->request : self->loaded);
    const gboolean as_flame = result && result->flame;
    rl_flame_area_show(self->flame, as_flame ? rl_flame_ref(result->flame) : NULL);
    rl_table_view_show(self->table,
                       result && !as_flame ? rl_table_ref(result->comparison->table) : NULL,
                       error ? error->message : "");
    gtk_stack_set_visible_child(self->stack, as_flame ? self->graph : GTK_WIDGET(self->table));
    gtk_widget_set_visible(self->bar, TRUE);
    gtk_widget_set_visible(self->line, result != NULL);
}

static const RlTaskType compare_task = {.run = rl_compare_run,
                                        .done = take_result,
                                        .free_input = rl_compare_request_free,
                                        .free_result = rl_compare_result_free};

static void refresh(RlComparePanel *self)
{
    if (!self->loaded)
        return;
    self->loaded->form = (RlCompareForm)gtk_drop_down_get_selected(self->form);
    rl_task_group_start(self->panel.tasks, &compare_task, rl_panel_scene(self),
                        rl_compare_request_copy(self->loaded));
}

static void on_swap(RlComparePanel *self)
{
    self->side = self->loaded->side = !self->loaded->side;
    refresh(self);
}

static void forget(RlComparePanel *self)
{
    rl_task_group_drop(self->panel.tasks, &compare_task);
    take_result(self, NULL, NULL);
}

/* Choosing the other capture */

static void warn_of_damage(const RlComparePanel *self)
{
    RL_FOR_EACH_NOTICE (kind, self->loaded->capture->facts) {
        const RlNotice *notice = &self->loaded->capture->facts->notices[kind];
        if (kind != RL_NOTICE_NOT_SHOWN && kind != RL_NOTICE_THREADS_INFERRED) {
            g_autofree char *message = rl_notice_message(kind, notice);
            g_autoptr(GError) warning =
                g_error_new(RL_ERROR, RL_ERROR_UNREADABLE, "%s: %s", self->loaded->title, message);
            rl_state_complain(self->panel.state, warning);
        }
    }
}

static void take_capture(gpointer owner, gpointer loaded, const GError *error)
{
    RlComparePanel *self = owner;
    if (!loaded) {
        rl_state_complain(self->panel.state, error);
        return;
    }
    rl_defer(rl_compare_request_free, self->loaded);
    rl_other_window_forget(&self->other);
    self->loaded = loaded;
    warn_of_damage(self);
    forget(self);
    refresh(self);
}

/* Loading is a task of its own, so that nothing done to the view meanwhile drops it. */
static const RlTaskType load_task = {.run = rl_compare_load,
                                     .done = take_capture,
                                     .free_input = rl_compare_request_free,
                                     .free_result = rl_compare_request_free};

void rl_compare_panel_open(RlComparePanel *self, GFile *file)
{
    rl_task_group_start(
        self->panel.tasks, &load_task, NULL,
        rl_compare_request_copy(&(RlCompareRequest){.file = file, .side = self->side}));
}

static void on_choose(RlComparePanel *self)
{
    rl_choose_files(GTK_WIDGET(self),
                    self->side ? _("Choose the Later Capture") : _("Choose the Earlier Capture"),
                    FALSE, (RlFileChosen)rl_compare_panel_open, self);
}

/* No file says reliably when it was recorded, and a guess could turn a gain into a regression. */
static void on_choose_earlier(RlComparePanel *self)
{
    self->side = 0;
    on_choose(self);
}

static void on_choose_later(RlComparePanel *self)
{
    self->side = 1;
    on_choose(self);
}

/* At first the side is that of the nearer button. Later a file takes the other capture's place. */
gboolean rl_compare_panel_drop(RlComparePanel *self, const GSList *dropped, double x)
{
    g_autoptr(GPtrArray) files = rl_distinct_captures(dropped);
    if (files->len != 1) {
        rl_state_say(self->panel.state, _("Drop one capture to compare with."));
        return FALSE;
    }
    graphene_rect_t later;
    if (!self->loaded && gtk_widget_compute_bounds(
                             self->later, GTK_WIDGET(gtk_widget_get_root(self->later)), &later))
        self->side = x >= later.origin.x;
    rl_compare_panel_open(self, files->pdata[0]);
    return TRUE;
}

static void export_action(GtkWidget *widget, const char *action, GVariant *unused)
{
    const RlComparePanel *self = RL_COMPARE_PANEL(widget);
    const RlCompareResult *result = self->result;
    const RlScene *scenes[2];
    scenes[result->request->side] = result->other;
    scenes[!result->request->side] = rl_panel_scene(self);
    const RlPicture picture = {.kind = RL_PICTURE_COMPARISON,
                               .scene = scenes[1],
                               .range = rl_scene_subject(scenes[1], NULL).range,
                               .flame = rl_flame_area_get_view(self->flame),
                               .comparison = result->comparison,
                               .before_title = scenes[0]->data->title};
    rl_use_picture(self->panel.state, widget, action, picture);
}

static void attach(RlPanel *panel, RlState *state)
{
    RlComparePanel *self = RL_COMPARE_PANEL(panel);
    forget(self);
    RL_CONNECT(self, state, "notify::dataset", forget);
    rl_follow(self, state, "range", G_CALLBACK(refresh));
}

static void dispose(GObject *object)
{
    RlComparePanel *self = RL_COMPARE_PANEL(object);
    G_OBJECT_CLASS(rl_compare_panel_parent_class)->dispose(object);
    rl_other_window_forget(&self->other);
    rl_defer(rl_compare_result_free, g_steal_pointer(&self->result));
    rl_defer(rl_compare_request_free, g_steal_pointer(&self->loaded));
}

static void rl_compare_panel_class_init(RlComparePanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    G_OBJECT_CLASS(class)->dispose = dispose;
    g_type_ensure(RL_TYPE_FLAME_AREA);
    gtk_widget_class_install_action(widget_class, "view.export-picture", NULL, export_action);
    gtk_widget_class_install_action(widget_class, "view.copy-picture", NULL, export_action);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "compare.ui");
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, bar);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, line);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, graph);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, later);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, before);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, after);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, pace);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, verdict);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, elsewhere);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, form);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, stack);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, table);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, flame);
    gtk_widget_class_bind_template_callback(widget_class, on_choose);
    gtk_widget_class_bind_template_callback(widget_class, on_choose_earlier);
    gtk_widget_class_bind_template_callback(widget_class, on_choose_later);
    gtk_widget_class_bind_template_callback(widget_class, on_swap);
    gtk_widget_class_bind_template_callback(widget_class, refresh);
    gtk_widget_class_bind_template_callback(widget_class, on_row_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_box_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_link);
}

static void rl_compare_panel_init(RlComparePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    /* So that the keys for a picture mean this page's while the focus is here. */
    rl_shortcuts_attach(GTK_WIDGET(self), RL_KEYS_WINDOW);
}
