/* Turns the dialog's choices into a picture, and previews it. */
#include <rankline/export/page.h>

#include "app/widgets/canvas.h"
#include "app/widgets/file-dialog.h"
#include "app/widgets/widgets.h"
#include "export.h"

static const struct {
    const char *id;
    RlPictureParts part;
} switches[] = {{"part-finding", RL_PART_FINDING},
                {"part-frames", RL_PART_FRAMES},
                {"part-timeline", RL_PART_TIMELINE},
                {"part-counters", RL_PART_COUNTERS | RL_PART_NOTABLE_COUNTERS},
                {"part-table", RL_PART_TABLE},
                {"part-outline", RL_PART_OUTLINE},
                {"part-legend", RL_PART_LEGEND}};

struct _RlExportDialog {
    GtkWindow parent;
    RlState *state;
    RlTaskGroup *tasks; /* NULL until the controls are set */
    RlExport *original;
    GtkPicture *preview;
    GtkEditable *title;
    GtkSpinButton *width;
    GtkDropDown *range, *theme, *format;
    GtkCheckButton *dense;
    GtkWidget *parts;
    RlPictureParts turned_on, turned_off; /* by the user; the other parts follow the range */
    gboolean showing_parts;
};

G_DECLARE_FINAL_TYPE(RlExportDialog, rl_export_dialog, RL, EXPORT_DIALOG, GtkWindow)
G_DEFINE_FINAL_TYPE(RlExportDialog, rl_export_dialog, GTK_TYPE_WINDOW)

/* The picture as the controls now describe it. The caller frees it. */
static RlExport *chosen(const RlExportDialog *self)
{
    RlExport export = *self->original;
    g_autoptr(RlScene) scene = rl_scene_copy(export.picture.scene);
    RlRange selection;
    if (gtk_drop_down_get_selected(self->range) == 1 && rl_scene_selection(scene, &selection))
        rl_scene_fit(scene, &selection);
    export.picture.scene = scene;
    export.picture.title = gtk_editable_get_text(self->title);
    export.picture.width = gtk_spin_button_get_value_as_int(self->width);
    export.picture.dark = gtk_drop_down_get_selected(self->theme) == 1;
    export.picture.scale = gtk_check_button_get_active(self->dense) ? 2 : 1;
    if (self->turned_on || self->turned_off)
        export.picture.parts =
            (rl_page_default_parts(&export.picture) | self->turned_on) & ~self->turned_off;
    export.format = (RlExportFormat)gtk_drop_down_get_selected(self->format);
    return rl_export_copy(&export);
}

static void take_preview(gpointer owner, gpointer result, const GError *error)
{
    g_autoptr(GdkPaintable) texture = result;
    gtk_picture_set_paintable(RL_EXPORT_DIALOG(owner)->preview, texture);
}

static const RlTaskType preview_task = {.run = rl_export_render,
                                        .done = take_preview,
                                        .free_input = (GDestroyNotify)rl_export_free,
                                        .free_result = g_object_unref};

static GtkCheckButton *switch_at(RlExportDialog *self, gsize i)
{
    return GTK_CHECK_BUTTON(gtk_widget_get_template_child(
        GTK_WIDGET(self), rl_export_dialog_get_type(), switches[i].id));
}

/* The last part cannot be turned off. */
static void show_parts(RlExportDialog *self, const RlPicture *picture)
{
    const RlPictureParts parts = picture->parts ? picture->parts : rl_page_default_parts(picture),
                         possible = rl_page_possible_parts(picture);
    self->showing_parts = TRUE;
    for (gsize i = 0; i < G_N_ELEMENTS(switches); i++) {
        gtk_check_button_set_active(switch_at(self, i), (parts & switches[i].part) != 0);
        gtk_widget_set_sensitive(GTK_WIDGET(switch_at(self, i)),
                                 possible & switches[i].part && parts & ~switches[i].part);
    }
    self->showing_parts = FALSE;
}

static void refresh(RlExportDialog *self)
{
    if (!self->tasks)
        return;
    RlExport *export = chosen(self);
    show_parts(self, &export->picture);
    gtk_widget_set_sensitive(GTK_WIDGET(self->dense), export->format == RL_EXPORT_PNG);
    rl_task_group_start(self->tasks, &preview_task, NULL, export);
}

static void on_part_toggled(RlExportDialog *self, GtkCheckButton *button)
{
    if (self->showing_parts)
        return;
    const gboolean on = gtk_check_button_get_active(button);
    for (gsize i = 0; i < G_N_ELEMENTS(switches); i++) {
        if (switch_at(self, i) != button)
            continue;
        *(on ? &self->turned_on : &self->turned_off) |= switches[i].part;
        *(on ? &self->turned_off : &self->turned_on) &= ~switches[i].part;
    }
    refresh(self);
}

static void on_copy(RlExportDialog *self)
{
    g_autoptr(RlExport) export = chosen(self);
    rl_copy_picture(self->state, &export->picture);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void on_destination(gpointer data, GFile *file)
{
    RlExportDialog *self = data;
    g_autoptr(RlExport) export = chosen(self);
    rl_export_start(self->state, export, file);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void on_save(RlExportDialog *self)
{
    g_autoptr(RlExport) export = chosen(self);
    g_autofree char *name = rl_export_suggest_name(export);
    rl_choose_destination(GTK_WIDGET(self), name, on_destination, self, NULL);
}

static void dispose(GObject *object)
{
    RlExportDialog *self = RL_EXPORT_DIALOG(object);
    g_clear_pointer(&self->tasks, rl_task_group_free);
    rl_defer((GDestroyNotify)rl_export_free, g_steal_pointer(&self->original));
    g_clear_object(&self->state);
    gtk_widget_dispose_template(GTK_WIDGET(self), rl_export_dialog_get_type());
    G_OBJECT_CLASS(rl_export_dialog_parent_class)->dispose(object);
}

static void rl_export_dialog_class_init(RlExportDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "export.ui");
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, preview);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, title);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, width);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, range);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, theme);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, format);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, dense);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, parts);
    for (gsize i = 0; i < G_N_ELEMENTS(switches); i++)
        gtk_widget_class_bind_template_child_full(widget_class, switches[i].id, FALSE, 0);
    gtk_widget_class_bind_template_callback(widget_class, refresh);
    gtk_widget_class_bind_template_callback(widget_class, on_part_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_copy);
    gtk_widget_class_bind_template_callback(widget_class, on_save);
}

static void rl_export_dialog_init(RlExportDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_spin_button_set_range(self->width, RL_PICTURE_MIN_WIDTH, RL_PICTURE_MAX_WIDTH);
    rl_close_on_escape(GTK_WINDOW(self));
}

static void show_dialog(RlState *state, GtkWidget *widget, const RlPicture *picture)
{
    RlRange selection;
    RlExportDialog *self = g_object_new(rl_export_dialog_get_type(), "transient-for",
                                        gtk_widget_get_root(widget), NULL);
    self->state = g_object_ref(state);
    self->original = rl_export_copy(&(RlExport){.picture = *picture});
    gtk_spin_button_set_value(self->width, picture->width);
    gtk_check_button_set_active(self->dense, picture->scale > 1);
    gtk_widget_set_visible(self->parts, rl_picture_has_parts(picture));
    const gboolean ordered = rl_has(picture->scene->data->capture->facts, RL_TIME_ORDER);
    for (gsize i = 0; !ordered && i < G_N_ELEMENTS(switches); i++)
        if (switches[i].part == RL_PART_TIMELINE)
            gtk_check_button_set_label(switch_at(self, i), _("Flame Graph"));
    gtk_drop_down_set_selected(self->theme, (guint)picture->dark);
    gtk_widget_set_sensitive(GTK_WIDGET(self->range),
                             ordered && picture->kind == RL_PICTURE_TIMELINE &&
                                 rl_scene_selection(picture->scene, &selection));
    self->tasks = rl_task_group_new(rl_state_get_tasks(state), self);
    refresh(self);
    gtk_window_present(GTK_WINDOW(self));
}

void rl_use_picture(RlState *state, GtkWidget *widget, const char *action, RlPicture picture)
{
    picture.width = RL_PICTURE_TRACKER_WIDTH;
    picture.scale = MIN(gtk_widget_get_scale_factor(widget), 2);
    picture.dark = rl_widget_is_dark(widget);
    if (g_str_has_suffix(action, "copy-picture"))
        rl_copy_picture(state, &picture);
    else
        show_dialog(state, widget, &picture);
}
