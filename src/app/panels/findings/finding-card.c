/* Fills in a finding's card, steps through its occurrences, and copies it. */
#include "finding-card.h"

#include <rankline/render/overview.h>

#include "app/widgets/canvas.h"
#include "app/widgets/shortcuts.h"
#include "app/widgets/widgets.h"

struct _RlFindingCard {
    GtkListBoxRow parent;
    GtkLabel *title, *figure, *text, *advice, *path, *place;
    GtkWidget *chart, *steps, *copy_picture, *copy, *more, *footer;
    RlState *state;
    RlFinding *finding; /* at the occurrence that was last shown */
    RlPainter *painter;
    gboolean copying; /* the picture waits for the search that lights the finding's path */
};

G_DEFINE_FINAL_TYPE(RlFindingCard, rl_finding_card, GTK_TYPE_LIST_BOX_ROW)

static gboolean is_shown(const RlFindingCard *self)
{
    const RlFinding *shown = rl_state_get_scene(self->state)->finding;
    return shown && shown->number == self->finding->number;
}

void rl_finding_card_show(RlFindingCard *self)
{
    rl_state_show_finding(self->state, self->finding);
}

static void show_occurrence(const RlFindingCard *self, guint index)
{
    g_autoptr(RlFinding) finding = rl_finding_at(self->finding, index);
    rl_state_show_finding(self->state, finding);
}

/* The caller frees it. */
static char *place_text(const RlFinding *finding, guint index)
{
    const guint count = finding->occurrences->len;
    return g_strdup_printf(finding->n_occurrences > count ? _("%u of the worst %u") : _("%u of %u"),
                           index + 1, count);
}

static void follow(RlFindingCard *self)
{
    const gboolean shown = is_shown(self);
    RlFinding *finding = rl_state_get_scene(self->state)->finding;
    if (shown && finding != self->finding) {
        rl_finding_unref(self->finding);
        self->finding = rl_finding_ref(finding);
        gtk_widget_queue_draw(self->chart);
    }
    g_autofree char *place = place_text(self->finding, self->finding->occurrence);
    gtk_label_set_text(self->place, place);
    rl_set_class(self, "chosen", shown);
    rl_set_class(self->copy_picture, "suggested-action", shown);
}

static void draw_chart(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    RlFindingCard *self = data;
    const RlScene *scene = rl_state_get_scene(self->state);
    if (!self->painter)
        self->painter = rl_painter_new(scene->data->capture);
    rl_painter_begin(self->painter, cr, rl_widget_is_dark(GTK_WIDGET(area)));
    rl_paint_finding_chart(self->painter, scene, self->finding, self->finding->frame, width,
                           height);
}

static void on_chart_pressed(RlFindingCard *self, int presses, double x, double y,
                             GtkGesture *gesture)
{
    if (self->finding->occurrences->len < 2)
        return;
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    gtk_widget_grab_focus(GTK_WIDGET(self));
    show_occurrence(self, rl_finding_chart_hit(rl_state_get_scene(self->state), self->finding,
                                               gtk_widget_get_width(self->chart),
                                               gtk_widget_get_height(self->chart), x));
}

/* It goes round at the ends, so that a button with the focus never becomes insensitive. */
static void step(GtkWidget *widget, const char *action, GVariant *direction)
{
    const RlFindingCard *self = RL_FINDING_CARD(widget);
    const guint count = self->finding->occurrences->len;
    if (count > 1)
        show_occurrence(self, (self->finding->occurrence +
                               (g_variant_get_int32(direction) > 0 ? 1 : count - 1)) %
                                  count);
}

static void finish_copying(RlFindingCard *self)
{
    const RlScene *scene = rl_state_get_scene(self->state);
    self->copying &= is_shown(self);
    if (!self->copying || (rl_scene_has_query(scene) && !scene->search))
        return;
    self->copying = FALSE;
    gtk_widget_activate_action(GTK_WIDGET(self), "view.copy-picture", NULL);
}

static void copy_picture(GtkWidget *widget, const char *action, GVariant *unused)
{
    RlFindingCard *self = RL_FINDING_CARD(widget);
    rl_finding_card_show(self);
    self->copying = TRUE;
    finish_copying(self);
}

/* For a bug report: the sentence, the frames, the whole call path and the command that shows it. */
static void copy_text(GtkWidget *widget, const char *action, GVariant *unused)
{
    const RlFindingCard *self = RL_FINDING_CARD(widget);
    const RlScene *scene = rl_state_get_scene(self->state);
    const RlFinding *finding = self->finding;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s · %s\n%s", finding->title, finding->figure, finding->text);
    if (finding->advice)
        g_string_append_printf(text, "\n%s", finding->advice);
    g_autofree char *list = rl_frames_list_text(finding->frames),
                    *path = g_strjoinv(" > ", finding->path);
    if (finding->frames->len > 1)
        g_string_append_printf(g_string_append_c(text, '\n'), _("Frames: %s"), list);
    if (*path)
        g_string_append_printf(g_string_append_c(text, '\n'), _("Call path: %s"), path);
    g_auto(RlOptions) options = {0};
    rl_scene_describe_finding(scene, finding, &options);
    g_autofree char *command = rl_options_command(&options, scene->data->title);
    g_string_append_printf(text, "\n%s\n", command);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text->str);
    rl_state_say(self->state, _("Copied the finding."));
}

static void dispose(GObject *object)
{
    RlFindingCard *self = RL_FINDING_CARD(object);
    gtk_widget_dispose_template(GTK_WIDGET(object), RL_TYPE_FINDING_CARD);
    G_OBJECT_CLASS(rl_finding_card_parent_class)->dispose(object);
    g_clear_pointer(&self->painter, rl_painter_free);
    g_clear_pointer(&self->finding, rl_finding_unref);
    g_clear_object(&self->state);
}

static void rl_finding_card_class_init(RlFindingCardClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_install_action(widget_class, "finding.step", "i", step);
    gtk_widget_class_install_action(widget_class, "finding.copy-picture", NULL, copy_picture);
    gtk_widget_class_install_action(widget_class, "finding.copy-text", NULL, copy_text);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "finding.ui");
    gtk_widget_class_bind_template_child(widget_class, RlFindingCard, title);
    gtk_widget_class_bind_template_child(widget_class, RlFindingCard, figure);
    gtk_widget_class_bind_template_child(widget_class, RlFindingCard, text);
    gtk_widget_class_bind_template_child(widget_class, RlFindingCard, advice);
    gtk_widget_class_bind_template_child(widget_class, RlFindingCard, path);
    gtk_widget_class_bind_template_child(widget_class, RlFindingCard, chart);
    gtk_widget_class_bind_template_child(widget_class, RlFindingCard, copy_picture);
    gtk_widget_class_bind_template_child(widget_class, RlFindingCard, copy);
    gtk_widget_class_bind_template_child(widget_class, RlFindingCard, more);
    gtk_widget_class_bind_template_child(widget_class, RlFindingCard, footer);
    gtk_widget_class_bind_template_child(widget_class, RlFindingCard, steps);
    gtk_widget_class_bind_template_child(widget_class, RlFindingCard, place);
    gtk_widget_class_bind_template_callback(widget_class, on_chart_pressed);
}

static void rl_finding_card_init(RlFindingCard *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    rl_shortcuts_attach(GTK_WIDGET(self), RL_KEYS_FINDING);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->chart), draw_chart, self, NULL);
}

GtkWidget *rl_finding_card_new(RlState *state, RlFinding *finding)
{
    RlFindingCard *self = g_object_new(RL_TYPE_FINDING_CARD, NULL);
    self->state = g_object_ref(state);
    self->finding = rl_finding_ref(finding);
    g_autofree char *path = finding->fault ? rl_finding_short_path(finding) : NULL,
                    *whole_path = rl_finding_path_text(finding),
                    *widest = place_text(finding, finding->occurrences->len - 1),
                    *name = g_strjoin(", ", finding->title, finding->figure, NULL);
    gtk_label_set_text(self->title, finding->title);
    gtk_label_set_text(self->figure, finding->figure);
    gtk_label_set_text(self->text, finding->text);
    rl_show_text(self->advice, finding->advice);
    rl_show_text(self->path, path);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->path), whole_path);
    gtk_widget_set_visible(self->chart, finding->fault && rl_finding_has_chart(finding));
    gtk_widget_set_visible(self->copy, finding->fault);
    gtk_widget_set_visible(self->more, !finding->fault);
    gtk_widget_set_visible(self->footer, finding->fault || finding->occurrences->len > 1);
    gtk_widget_set_visible(self->steps, finding->occurrences->len > 1);
    gtk_label_set_width_chars(self->place, (int)g_utf8_strlen(widest, -1) - 1);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, finding->text, -1);
    gtk_widget_add_css_class(GTK_WIDGET(self), finding->fault ? "fault" : "compact");
    RL_CONNECT(self, state, "notify::finding", follow);
    RL_CONNECT(self, state, "notify::search", finish_copying);
    follow(self);
    return rl_activate_on_enter(GTK_WIDGET(self));
}
