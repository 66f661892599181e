/* The Compare page: this capture against another, as a table or a flame graph. */
#include "app/panels/export/export.h"
#include "app/panels/flame/flame-area.h"
#include "app/panels/panels.h"
#include "app/widgets/file-dialog.h"
#include "app/widgets/shortcuts.h"
#include "compare-work.h"
#include "other-window.h"
#include "sides-area.h"

#define EXPLAINED_ROWS 250U

struct _RlComparePanel {
    RlPanel panel;
    GtkWidget *bar, *line, *graph, *later;
    GtkLabel *before, *after, *headline, *pace, *elsewhere;
    GtkDropDown *form;
    GtkStack *stack;
    RlTableView *table;
    RlFlameArea *flame;
    RlSidesArea *sides;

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

static void take_sides(gpointer owner, gpointer sides, const GError *error)
{
    const RlComparePanel *self = owner;
    if (sides)
        rl_sides_area_show(self->sides, sides);
    else
        rl_state_say(self->panel.state, error->message);
}

static const RlTaskType draw_task = {.run = rl_compare_draw,
                                     .done = take_sides,
                                     .free_input = rl_compare_drawing_free,
                                     .free_result = (GDestroyNotify)rl_sides_unref};

static void start_drawing(RlComparePanel *self, guint32 item)
{
    const RlCompareDrawing drawing = {rl_comparison_ref(self->result->comparison),
                                      rl_sides_ref(self->result->sides), item};
    rl_task_group_start(self->panel.tasks, &draw_task, NULL, g_memdup2(&drawing, sizeof drawing));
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

/* Shows the whole table, and selects the first row that was folded. */
static void unfold(RlComparePanel *self)
{
    const RlComparison *comparison = self->result->comparison;
    guint row = 0;
    while (!rl_comparison_is_noise(comparison, row))
        row++;
    rl_table_view_show(self->table, rl_table_ref(comparison->table), "");
    rl_table_view_select(self->table, rl_table_link(comparison->table, row).number);
    start_drawing(self, rl_table_link(comparison->table, row).number);
}

static void on_row_chosen(RlComparePanel *self, guint row, gboolean activated)
{
    const guint32 item = rl_table_link(rl_table_view_get_table(self->table), row).number;
    if (item == RL_NONE) {
        unfold(self);
        return;
    }
    go_to(self, item, activated);
    if (!activated)
        start_drawing(self, item);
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

static char *describe_pace(const RlComparison *comparison)
{
    return g_strdup_printf(_("Frame time %s → %s · late frames %s → %s"),
                           rl_comparison_time_text(comparison, "", comparison->length_ns[0]).text,
                           rl_comparison_time_text(comparison, "", comparison->length_ns[1]).text,
                           rl_count_text(comparison->late_frames[0]).text,
                           rl_count_text(comparison->late_frames[1]).text);
}

/* The tooltips have all the figures, and how they were compared. */
static void show_verdict(RlComparePanel *self, const RlCompareResult *result)
{
    const RlComparison *comparison = result->comparison;
    g_auto(RlHeadline) headline = rl_headline_of(comparison, &result->sides->hitches);
    g_autofree char *pace = comparison->per_frame ? describe_pace(comparison) : NULL,
                    *whole = rl_table_describe(comparison->table, EXPLAINED_ROWS);
    gtk_label_set_text(self->headline, headline.title);
    gtk_widget_set_css_classes(
        GTK_WIDGET(self->headline),
        (const char *[]){"heading", headline.regressed ? "worse" : NULL, NULL});
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->headline), whole);
    gtk_label_set_text(self->pace, pace ? pace : comparison->method);
}

static void take_result(gpointer owner, gpointer taken, const GError *error)
{
    RlComparePanel *self = owner;
    const RlCompareResult *result = taken;
    rl_task_group_drop(self->panel.tasks, &jump_task);
    rl_task_group_drop(self->panel.tasks, &draw_task);
    rl_defer(rl_compare_result_free, self->result);
    self->result = taken;
    offer_other(self, RL_NONE);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "view.copy-picture", result != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "view.export-picture", result != NULL);
    if (!self->loaded)
        return;
    if (result)
        show_verdict(self, result);
    else
        gtk_label_set_text(self->pace, "");
    name_sides(self, result ? result->request : self->loaded);
    const gboolean as_flame = result && result->flame;
    rl_flame_area_show(self->flame, as_flame ? rl_flame_ref(result->flame) : NULL);
    rl_table_view_show(self->table, result && !as_flame ? rl_table_ref(result->folded) : NULL,
                       error ? error->message : "");
    rl_sides_area_show(self->sides, result && !as_flame ? rl_sides_ref(result->sides) : NULL);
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
    const RlScene *after = result->request->side ? result->other : rl_panel_scene(self);
    RlSides *shown = rl_sides_area_get_sides(self->sides);
    const RlPicture picture = {.kind = RL_PICTURE_COMPARISON,
                               .scene = after,
                               .range = rl_scene_subject(after, NULL).range,
                               .flame = rl_flame_area_get_view(self->flame),
                               .comparison = result->comparison,
                               .sides = shown ? shown : result->sides};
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
    g_type_ensure(RL_TYPE_SIDES_AREA);
    gtk_widget_class_install_action(widget_class, "view.export-picture", NULL, export_action);
    gtk_widget_class_install_action(widget_class, "view.copy-picture", NULL, export_action);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "compare.ui");
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, bar);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, line);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, graph);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, later);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, before);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, after);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, headline);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, pace);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, elsewhere);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, form);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, stack);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, table);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, flame);
    gtk_widget_class_bind_template_child(widget_class, RlComparePanel, sides);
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
