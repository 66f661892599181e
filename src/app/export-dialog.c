/* The dialog that previews a picture and saves or copies it. */
#include "export.h"
#include "file-dialog.h"

typedef struct {
    RlState *state;
    GtkBuilder *builder;
    GtkWindow *window;
    RlExport *original;
} Dialog;

static gpointer get(const Dialog *self, const char *id)
{
    return gtk_builder_get_object(self->builder, id);
}

/* The picture as the controls now describe it. The caller frees it. */
static RlExport *chosen(const Dialog *self)
{
    RlExport export = *self->original;
    g_autoptr(RlScene) scene = rl_scene_copy(export.picture.scene);
    RlRange selection;
    if (gtk_drop_down_get_selected(get(self, "range")) == 1 &&
        rl_scene_selection(scene, &selection))
        rl_scene_fit(scene, &selection);
    export.picture.scene = scene;
    export.picture.title = gtk_editable_get_text(get(self, "title"));
    export.picture.width = gtk_spin_button_get_value_as_int(get(self, "width"));
    export.picture.dark = gtk_drop_down_get_selected(get(self, "theme")) == 1;
    export.format = (RlExportFormat)gtk_drop_down_get_selected(get(self, "format"));
    return rl_export_copy(&export);
}

static void take_preview(gpointer self, gpointer result, const GError *error)
{
    g_autoptr(GdkPaintable) texture = result;
    gtk_picture_set_paintable(get(self, "preview"), texture);
}

static const RlWorkType preview_work = {rl_export_render, take_preview,
                                        (GDestroyNotify)rl_export_free, g_object_unref};

static void refresh(Dialog *self)
{
    if (self->state->crew)
        rl_crew_start(self->state->crew, &preview_work, self, NULL, chosen(self));
}

static void on_copy(Dialog *self)
{
    RlExport *export = chosen(self);
    rl_copy_picture(self->state, GTK_WIDGET(self->window), &export->picture);
    rl_export_free(export);
    gtk_window_destroy(self->window);
}

static void on_destination(gpointer data, GFile *file)
{
    Dialog *self = data;
    RlExport *export = chosen(self);
    rl_export_start(self->state, export, file);
    rl_export_free(export);
    gtk_window_destroy(self->window);
}

static void on_save(Dialog *self)
{
    RlExport *export = chosen(self);
    g_autofree char *name = rl_export_suggest_name(export);
    rl_export_free(export);
    rl_choose_destination(GTK_WIDGET(self->window), name, on_destination, self, NULL);
}

static void on_unrealize(Dialog *self)
{
    if (self->state->crew)
        rl_crew_drop(self->state->crew, &preview_work, self);
    g_autoptr(GSList) objects = gtk_builder_get_objects(self->builder);
    for (const GSList *object = objects; object; object = object->next)
        g_signal_handlers_disconnect_by_data(object->data, self);
    rl_defer((GDestroyNotify)rl_export_free, self->original);
    g_object_unref(self->builder);
    g_object_unref(self->state);
    g_free(self);
}

void rl_export_dialog_show(RlState *state, GtkWidget *widget, const RlPicture *picture)
{
    RlExport export = {.picture = *picture};
    RlRange selection;
    rl_picture_match_screen(&export.picture, widget);
    Dialog *self = g_new(Dialog, 1);
    *self = (Dialog){g_object_ref(state), rl_load_ui("export"), NULL, rl_export_copy(&export)};
    self->window = get(self, "root");
    gtk_window_set_transient_for(self->window, GTK_WINDOW(gtk_widget_get_root(widget)));
    gtk_spin_button_set_range(get(self, "width"), RL_PICTURE_MIN_WIDTH, RL_PICTURE_MAX_WIDTH);
    gtk_spin_button_set_value(get(self, "width"), RL_PICTURE_DEFAULT_WIDTH);
    gtk_drop_down_set_selected(get(self, "theme"), (guint) export.picture.dark);
    gtk_widget_set_sensitive(get(self, "range"),
                             picture->kind == RL_PICTURE_TIMELINE &&
                                 rl_scene_selection(picture->scene, &selection));
    g_signal_connect_swapped(get(self, "title"), "changed", G_CALLBACK(refresh), self);
    g_signal_connect_swapped(get(self, "width"), "value-changed", G_CALLBACK(refresh), self);
    g_signal_connect_swapped(get(self, "range"), "notify::selected", G_CALLBACK(refresh), self);
    g_signal_connect_swapped(get(self, "theme"), "notify::selected", G_CALLBACK(refresh), self);
    g_signal_connect_swapped(get(self, "copy"), "clicked", G_CALLBACK(on_copy), self);
    g_signal_connect_swapped(get(self, "save"), "clicked", G_CALLBACK(on_save), self);
    g_signal_connect_swapped(self->window, "unrealize", G_CALLBACK(on_unrealize), self);
    rl_close_on_escape(self->window);
    refresh(self);
    gtk_window_present(self->window);
}
