/* The outline of the selected range, or else of the visible one: its painting, pointer and keys. */
#include <math.h>

#include "app/panels/export/export.h"
#include "app/panels/panels.h"
#include "app/widgets/canvas.h"
#include "app/widgets/shortcuts.h"
#include "outline-tree.h"

/* While the view moves, a task this young is left to finish, so that the rows keep up. */
#define PATIENCE_US 200000
#define ROWS_PER_NOTCH 3
#define REACH 3 /* pixels: how near a mark counts as on it */

struct _RlOutlinePanel {
    RlPanel panel;
    GtkWidget *area, *export;
    GtkScrollbar *vertical;
    GtkLabel *remark;
    RlCanvas canvas;
    RlOutlineTree tree;
    RlOutlineLayout layout; /* as last painted */
    gint64 started_us;
    gboolean stale; /* the running task's outline will be out of date */
};

G_DEFINE_FINAL_TYPE(RlOutlinePanel, rl_outline_panel, RL_TYPE_PANEL)

static GtkAdjustment *scroll_of(const RlOutlinePanel *self)
{
    return gtk_scrollbar_get_adjustment(self->vertical);
}

static guint top_row(const RlOutlinePanel *self)
{
    return (guint)round(gtk_adjustment_get_value(scroll_of(self)));
}

static guint cursor_row(const RlOutlinePanel *self)
{
    return rl_outline_tree_find(&self->tree, self->tree.cursor_key);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    RlOutlinePanel *self = data;
    if (!self->tree.outline)
        return;
    const RlOutlineView view = rl_outline_tree_view(&self->tree);
    RlPainter *painter = rl_canvas_begin(&self->canvas, self->area, view.outline->paths->capture);
    self->layout = rl_outline_layout(painter, &view, width);
    rl_paint_outline_view(painter, rl_panel_scene(self), &view, &self->layout, top_row(self),
                          height);
    rl_canvas_show(&self->canvas, cr);
}

/* The caller frees it. */
static char *describe_row(const RlOutlinePanel *self, const RlOutlineRow *row)
{
    g_auto(RlRowTexts) texts = rl_outline_row_texts(self->tree.outline->paths, row);
    const RlFacts *facts = self->tree.outline->paths->capture->facts;
    return g_strconcat(texts.name, "\n", texts.total.text, *texts.calls.text ? " · " : NULL,
                       rl_tally_text(facts, row->path.calls, row->path.total_ns).text, NULL);
}

static void redraw(RlOutlinePanel *self)
{
    const int fitting =
        (gtk_widget_get_height(self->area) - RL_OUTLINE_HEADER_HEIGHT) / RL_ROW_HEIGHT;
    const double page = MAX(fitting, 1), rows = MAX(rl_outline_tree_length(&self->tree), page);
    gtk_adjustment_configure(scroll_of(self), top_row(self), 0, rows, 1, page, page);
    gtk_widget_set_opacity(GTK_WIDGET(self->vertical), rows > page);
    const RlOutlineRow *row = rl_outline_tree_row(&self->tree, cursor_row(self));
    g_autofree char *description = row ? describe_row(self, row) : g_strdup("");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   description, -1);
    gtk_widget_queue_draw(self->area);
}

static void show_remark(const RlOutlinePanel *self, const char *remark)
{
    gtk_label_set_text(self->remark, remark);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->remark), remark);
}

static void show_rows(RlOutlinePanel *self)
{
    g_autofree char *key =
        self->tree.rows ? rl_outline_rows_key(self->tree.outline->paths, self->tree.rows) : NULL;
    show_remark(self, key);
    const gboolean has_rows = rl_outline_tree_length(&self->tree) > 0;
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "outline.copy", has_rows);
    gtk_widget_set_sensitive(self->export, has_rows);
    redraw(self);
}

static RlRange range_of(const RlScene *scene)
{
    return scene->view.has_range ? scene->range : rl_scene_visible(scene);
}

static gpointer build(const RlScene *scene, gconstpointer unused, const RlProgress *progress,
                      GError **error)
{
    const RlRange range = range_of(scene);
    return rl_outline_for_scene(scene, &range, progress, error);
}

static void refresh(RlOutlinePanel *self);

static void take_outline(gpointer owner, gpointer outline, const GError *error)
{
    RlOutlinePanel *self = owner;
    rl_outline_tree_take(&self->tree, outline);
    show_rows(self);
    /* Not a banner, which each step of a zoom would raise again. */
    if (error)
        show_remark(self, error->message);
    if (self->stale && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        self->started_us = 0;
        refresh(self);
    }
}

static const RlTaskType outline_task = {
    .run = build, .done = take_outline, .free_result = (GDestroyNotify)rl_outline_free};

static void refresh(RlOutlinePanel *self)
{
    const RlScene *scene = rl_panel_scene(self);
    self->stale = rl_task_group_is_running(self->panel.tasks, &outline_task) &&
                  g_get_monotonic_time() - self->started_us < PATIENCE_US;
    if (self->stale)
        return;
    self->started_us = g_get_monotonic_time();
    rl_task_group_start(self->panel.tasks, &outline_task, scene, NULL);
}

static void follow_view(RlOutlinePanel *self)
{
    if (!rl_panel_scene(self)->view.has_range)
        refresh(self);
}

/* Puts the cursor on a row, and selects its call between two shares of the marks, or its longest.
 */
static void choose_row(RlOutlinePanel *self, guint number, double from, double to)
{
    const RlOutlineRow *row = rl_outline_tree_row(&self->tree, number);
    if (!row)
        return;
    self->tree.cursor_key = row->path.key;
    gtk_adjustment_clamp_page(scroll_of(self), number, number + 1);
    redraw(self);
    /* Moving the view would change the rows under the pointer, unless they follow a selection. */
    if (row->path.kind == RL_PATH_FUNCTION)
        rl_state_select(self->panel.state,
                        rl_outline_find_call(self->tree.outline, row->index, from, to),
                        rl_panel_scene(self)->view.has_range);
}

static gboolean set_open(RlOutlinePanel *self, guint number, gboolean open)
{
    const gboolean changed = rl_outline_tree_set_open(&self->tree, number, open);
    show_rows(self);
    return changed;
}

static void toggle(RlOutlinePanel *self, guint number)
{
    if (!set_open(self, number, TRUE))
        set_open(self, number, FALSE);
}

/* A function's row zooms to its call. Any other opens or closes. */
static void activate_row(RlOutlinePanel *self, guint number, double from, double to)
{
    const RlOutlineRow *row = rl_outline_tree_row(&self->tree, number);
    if (!row || row->path.kind != RL_PATH_FUNCTION) {
        toggle(self, number);
        return;
    }
    const RlCallRef call = rl_outline_find_call(self->tree.outline, row->index, from, to);
    const RlRange range = rl_range_of_call(self->tree.outline->paths->capture, call);
    rl_state_select(self->panel.state, call, TRUE);
    rl_state_fit(self->panel.state, &range);
}

static guint row_under(const RlOutlinePanel *self, double y)
{
    return y < RL_OUTLINE_HEADER_HEIGHT
               ? RL_NONE
               : top_row(self) + (guint)((y - RL_OUTLINE_HEADER_HEIGHT) / RL_ROW_HEIGHT);
}

static void on_pressed(RlOutlinePanel *self, int presses, double x, double y)
{
    const guint number = row_under(self, y);
    const RlOutlineRow *row = rl_outline_tree_row(&self->tree, number);
    gtk_widget_grab_focus(self->area);
    if (!row)
        return;
    const double along = x - self->layout.marks_start,
                 width = MAX(self->layout.width - self->layout.marks_start, 1),
                 from = along < 0 ? 0 : (along - REACH) / width,
                 to = along < 0 ? 0 : (along + REACH) / width;
    if (rl_outline_row_opens(row, self->tree.shown) &&
        x < rl_outline_row_x(&self->layout, row) + RL_ROW_HEIGHT)
        toggle(self, number);
    else if (presses == 2)
        activate_row(self, number, from, to);
    else
        choose_row(self, number, from, to);
}

static gboolean on_wheel(RlOutlinePanel *self, double dx, double dy,
                         GtkEventControllerScroll *controller)
{
    const RlWheel wheel = rl_read_wheel(controller, dx, dy);
    if (!wheel.sideways)
        gtk_adjustment_set_value(scroll_of(self), gtk_adjustment_get_value(scroll_of(self)) +
                                                      ROWS_PER_NOTCH * wheel.notches);
    return TRUE;
}

static gboolean on_query_tooltip(RlOutlinePanel *self, int x, int y, gboolean keyboard,
                                 GtkTooltip *tooltip)
{
    const RlOutlineRow *row =
        rl_outline_tree_row(&self->tree, keyboard ? cursor_row(self) : row_under(self, y));
    if (!row || x > self->layout.names_end)
        return FALSE;
    g_autofree char *text = describe_row(self, row);
    gtk_tooltip_set_text(tooltip, text);
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){0, y - 4, self->layout.names_end, 8});
    return TRUE;
}

/* With no cursor, a step goes to the first row in view. */
static void step_cursor(RlOutlinePanel *self, gint64 rows)
{
    const guint cursor = cursor_row(self), length = rl_outline_tree_length(&self->tree);
    const gint64 wanted = cursor == RL_NONE && ABS(rows) == 1 ? top_row(self)
                          : cursor == RL_NONE                 ? top_row(self) + rows
                                                              : cursor + rows;
    if (length > 0)
        choose_row(self, (guint)CLAMP(wanted, 0, length - 1), 0, 0);
}

static void step_action(GtkWidget *widget, const char *action, GVariant *rows)
{
    step_cursor(RL_OUTLINE_PANEL(widget), g_variant_get_int32(rows));
}

static void page_action(GtkWidget *widget, const char *action, GVariant *direction)
{
    RlOutlinePanel *self = RL_OUTLINE_PANEL(widget);
    step_cursor(self, g_variant_get_int32(direction) *
                          (gint64)gtk_adjustment_get_page_size(scroll_of(self)));
}

static void open_action(GtkWidget *widget, const char *action, GVariant *open)
{
    RlOutlinePanel *self = RL_OUTLINE_PANEL(widget);
    const guint cursor = cursor_row(self);
    if (set_open(self, cursor, g_variant_get_boolean(open)))
        return;
    if (!g_variant_get_boolean(open))
        choose_row(self, rl_outline_tree_parent(&self->tree, cursor), 0, 0);
    else if (cursor == RL_NONE || rl_outline_tree_row(&self->tree, cursor)->open)
        step_cursor(self, 1);
}

static void activate_action(GtkWidget *widget, const char *action, GVariant *unused)
{
    RlOutlinePanel *self = RL_OUTLINE_PANEL(widget);
    activate_row(self, cursor_row(self), 0, 0);
}

static void copy_action(GtkWidget *widget, const char *action, GVariant *unused)
{
    const RlOutlinePanel *self = RL_OUTLINE_PANEL(widget);
    if (!self->tree.outline)
        return;
    g_autofree char *text = rl_outline_rows_text(self->tree.outline->paths, self->tree.rows);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
    rl_state_say(self->panel.state, _("Copied the outline as text."));
}

/* These have the timeline's names, so the same keys act here while the focus is here. */
static void picture_action(GtkWidget *widget, const char *action, GVariant *unused)
{
    const RlOutlinePanel *self = RL_OUTLINE_PANEL(widget);
    g_autoptr(RlScene) scene = rl_scene_copy(rl_panel_scene(self));
    /* A picture is of the selected range only while that is in view. */
    if (scene->view.has_range)
        rl_scene_fit(scene, &scene->range);
    rl_use_picture(self->panel.state, self->area, action,
                   (RlPicture){.kind = RL_PICTURE_OUTLINE, .scene = scene});
}

static void forget(RlOutlinePanel *self)
{
    rl_task_group_drop(self->panel.tasks, NULL);
    rl_outline_tree_take(&self->tree, NULL);
    rl_canvas_clear(&self->canvas);
    show_rows(self);
}

static void attach(RlPanel *panel, RlState *state)
{
    RlOutlinePanel *self = RL_OUTLINE_PANEL(panel);
    RL_CONNECT(self, state, "notify::dataset", forget);
    rl_follow(self, state, "range search axis", G_CALLBACK(refresh));
    rl_follow(self, state, "visible", G_CALLBACK(follow_view));
    rl_follow(self, state, "timestamps units", G_CALLBACK(redraw));
}

static void dispose(GObject *object)
{
    RlOutlinePanel *self = RL_OUTLINE_PANEL(object);
    G_OBJECT_CLASS(rl_outline_panel_parent_class)->dispose(object);
    rl_outline_tree_clear(&self->tree);
    rl_canvas_clear(&self->canvas);
}

/* The rows take the focus before the buttons above them. */
static gboolean focus(GtkWidget *widget, GtkDirectionType direction)
{
    GtkRoot *root = gtk_widget_get_root(widget);
    if (direction == GTK_DIR_TAB_FORWARD && root && !gtk_root_get_focus(root))
        return gtk_widget_grab_focus(RL_OUTLINE_PANEL(widget)->area);
    return GTK_WIDGET_CLASS(rl_outline_panel_parent_class)->focus(widget, direction);
}

static void rl_outline_panel_class_init(RlOutlinePanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    G_OBJECT_CLASS(class)->dispose = dispose;
    widget_class->focus = focus;
    gtk_widget_class_install_action(widget_class, "outline.step", "i", step_action);
    gtk_widget_class_install_action(widget_class, "outline.page", "i", page_action);
    gtk_widget_class_install_action(widget_class, "outline.open", "b", open_action);
    gtk_widget_class_install_action(widget_class, "outline.activate", NULL, activate_action);
    gtk_widget_class_install_action(widget_class, "outline.copy", NULL, copy_action);
    gtk_widget_class_install_action(widget_class, "view.export-picture", NULL, picture_action);
    gtk_widget_class_install_action(widget_class, "view.copy-picture", NULL, picture_action);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "outline.ui");
    gtk_widget_class_bind_template_child(widget_class, RlOutlinePanel, area);
    gtk_widget_class_bind_template_child(widget_class, RlOutlinePanel, vertical);
    gtk_widget_class_bind_template_child(widget_class, RlOutlinePanel, remark);
    gtk_widget_class_bind_template_child(widget_class, RlOutlinePanel, export);
    gtk_widget_class_bind_template_callback(widget_class, redraw);
    gtk_widget_class_bind_template_callback(widget_class, on_query_tooltip);
}

static void rl_outline_panel_init(RlOutlinePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw, self, NULL);
    RL_CONNECT(self, rl_add_controller(self->area, gtk_gesture_click_new()), "pressed", on_pressed);
    RL_CONNECT(self,
               rl_add_controller(self->area, gtk_event_controller_scroll_new(
                                                 GTK_EVENT_CONTROLLER_SCROLL_VERTICAL)),
               "scroll", on_wheel);
    RL_CONNECT(self->area, scroll_of(self), "value-changed", gtk_widget_queue_draw);
    rl_shortcuts_attach(self->area, RL_KEYS_OUTLINE);
    rl_shortcuts_attach(self->area, RL_KEYS_WINDOW);
    show_rows(self);
}
