/* The flame graph, worked out in the background as the range and the choices change. */
#include <rankline/render/timeline.h>

#include "app/panels/export/export.h"
#include "app/panels/panels.h"
#include "flame-area.h"

struct _RlFlamePanel {
    RlPanel panel;
    RlFlameArea *area;
    GtkDropDown *weight, *direction;
    GtkLabel *remark;
};

G_DEFINE_FINAL_TYPE(RlFlamePanel, rl_flame_panel, RL_TYPE_PANEL)

static gpointer build(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                      GError **error)
{
    const RlFlame *kind = input;
    const RlSubject subject = rl_scene_subject(scene, NULL);
    return rl_flame_new(scene->data->capture, &subject.range, kind->weight, kind->inverted,
                        progress, error);
}

static void take_flame(gpointer owner, gpointer flame, const GError *error)
{
    RlFlamePanel *self = owner;
    rl_flame_area_show(self->area, flame);
    rl_flame_area_set_dataset(self->area, flame ? rl_panel_scene(self)->data : NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "view.export-picture", flame != NULL);
    if (error)
        rl_state_complain(self->panel.state, error);
}

static gpointer match_names(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                            GError **error)
{
    return rl_flame_match(scene->data->capture, scene->view.pattern);
}

static void take_matches(gpointer owner, gpointer matches, const GError *error)
{
    rl_flame_area_set_matches(RL_FLAME_PANEL(owner)->area, matches);
}

static const RlTaskType flame_task = {.run = build,
                                      .done = take_flame,
                                      .free_input = g_free,
                                      .free_result = (GDestroyNotify)rl_flame_unref};
static const RlTaskType match_task = {
    .run = match_names, .done = take_matches, .free_result = g_free};

static void refresh(RlFlamePanel *self)
{
    const RlScene *scene = rl_panel_scene(self);
    const gboolean has_calls = rl_has(scene->data->capture->facts, RL_CALLS);
    gtk_widget_set_visible(GTK_WIDGET(self->weight), has_calls);
    const RlFlame kind = {.weight = has_calls ? (RlWeight)gtk_drop_down_get_selected(self->weight)
                                              : RL_WEIGHT_TIME,
                          .inverted = gtk_drop_down_get_selected(self->direction) == 1};
    gtk_label_set_text(self->remark, rl_has(scene->data->capture->facts, RL_TIME_ORDER)
                                         ? rl_stacks_remark(scene->data->capture)
                                         : rl_explain_positions(scene));
    rl_task_group_start(self->panel.tasks, &flame_task, scene, g_memdup2(&kind, sizeof kind));
}

static void refresh_matches(RlFlamePanel *self)
{
    rl_task_group_start(self->panel.tasks, &match_task, rl_panel_scene(self), NULL);
}

static void on_box_chosen(RlFlamePanel *self, guint node)
{
    const RlStacks *stacks = rl_flame_area_get_view(self->area).flame->stacks;
    rl_state_select(self->panel.state,
                    rl_call_from_record(stacks->capture, rl_stacks_node(stacks, node)->example),
                    TRUE);
}

static RlPicture picture_of(const RlFlamePanel *self)
{
    const RlScene *scene = rl_panel_scene(self);
    return (RlPicture){.kind = rl_has(scene->data->capture->facts, RL_TIME_ORDER)
                                   ? RL_PICTURE_FLAME
                                   : RL_PICTURE_TIMELINE,
                       .scene = scene,
                       .range = rl_scene_subject(scene, NULL).range,
                       .flame = rl_flame_area_get_view(self->area)};
}

static void fit_action(GtkWidget *widget, const char *action, GVariant *unused)
{
    rl_flame_area_fit(RL_FLAME_PANEL(widget)->area);
}

static void export_action(GtkWidget *widget, const char *action, GVariant *unused)
{
    const RlFlamePanel *self = RL_FLAME_PANEL(widget);
    const RlPicture picture = picture_of(self);
    if (picture.flame.flame)
        rl_use_picture(self->panel.state, widget, action, picture);
}

void rl_flame_panel_focus(RlFlamePanel *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->area));
}

static void forget(RlFlamePanel *self)
{
    rl_task_group_drop(self->panel.tasks, NULL);
    take_flame(self, NULL, NULL);
    take_matches(self, NULL, NULL);
}

static void attach(RlPanel *panel, RlState *state)
{
    RlFlamePanel *self = RL_FLAME_PANEL(panel);
    RL_CONNECT(self, state, "notify::dataset", forget);
    rl_follow(self, state, "range", G_CALLBACK(refresh));
    rl_follow(self, state, "pattern", G_CALLBACK(refresh_matches));
}

static void rl_flame_panel_class_init(RlFlamePanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    g_type_ensure(RL_TYPE_FLAME_AREA);
    gtk_widget_class_install_action(widget_class, "view.fit-all", NULL, fit_action);
    gtk_widget_class_install_action(widget_class, "view.export-picture", NULL, export_action);
    gtk_widget_class_install_action(widget_class, "view.copy-picture", NULL, export_action);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "flame.ui");
    gtk_widget_class_bind_template_child(widget_class, RlFlamePanel, area);
    gtk_widget_class_bind_template_child(widget_class, RlFlamePanel, weight);
    gtk_widget_class_bind_template_child(widget_class, RlFlamePanel, direction);
    gtk_widget_class_bind_template_child(widget_class, RlFlamePanel, remark);
    gtk_widget_class_bind_template_callback(widget_class, refresh);
    gtk_widget_class_bind_template_callback(widget_class, on_box_chosen);
}

static void rl_flame_panel_init(RlFlamePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
