/* The table of frames, and why the chosen one was slow. */
#include "table-view.h"

typedef struct {
    RlPanel panel;
    RlTableView *table, *explanation;
    GtkEditable *marker, *budget;
} Frames;

static gpointer list_frames(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                            GError **error)
{
    const RlSubject subject = rl_scene_subject(scene, NULL);
    return rl_frames_table(&subject, scene->budget_ns);
}

static gpointer explain_frame(const RlScene *scene, gconstpointer index, const RlProgress *progress,
                              GError **error)
{
    const RlSubject subject = rl_scene_subject(scene, NULL);
    return rl_frames_explain(&subject, GPOINTER_TO_UINT(index), progress, error);
}

static const RlWorkType table_work = {list_frames, rl_table_view_take, NULL,
                                      (GDestroyNotify)rl_table_unref};
static const RlWorkType explain_work = {explain_frame, rl_table_view_take, NULL,
                                        (GDestroyNotify)rl_table_unref};

static void on_chosen(gpointer owner, const RlTable *table, guint row, gboolean activated)
{
    Frames *self = owner;
    RlState *state = self->panel.state;
    const guint32 index = rl_table_link(table, row).number;
    rl_state_show_frame(state, index);
    gtk_widget_set_visible(rl_panel_get(&self->panel, "explanation"), TRUE);
    rl_crew_start(state->crew, &explain_work, self->explanation, state->scene,
                  GUINT_TO_POINTER(index));
}

static void on_worst(Frames *self)
{
    const RlSubject subject = rl_scene_subject(self->panel.state->scene, NULL);
    rl_table_view_choose(self->table, rl_frames_summarise(&subject).worst);
}

static void on_marker_entered(Frames *self)
{
    gtk_widget_activate_action(self->panel.root, "view.marker", "s",
                               gtk_editable_get_text(self->marker));
}

static void on_waits_entered(Frames *self, GtkEditable *entry)
{
    gtk_widget_activate_action(self->panel.root, "view.wait", "s", gtk_editable_get_text(entry));
}

static void on_budget_entered(Frames *self)
{
    RlState *state = self->panel.state;
    const char *text = gtk_editable_get_text(self->budget);
    g_autoptr(GError) error = NULL;
    double ns = 0;
    if (*text && !rl_time_parse(text, &ns, &error)) {
        rl_state_complain(state, error);
        return;
    }
    state->scene->budget_ns = ns >= 1 ? (gint64)MIN(ns, (double)RL_HOUR) : RL_DEFAULT_BUDGET_NS;
    rl_state_announce(state, RL_CHANGED_FRAMES);
}

static void update(gpointer data, guint changes)
{
    Frames *self = data;
    const RlScene *scene = self->panel.state->scene;
    gtk_editable_set_text(self->marker, scene->marker ? scene->marker : "");
    gtk_editable_set_text(self->budget, rl_duration_text((double)scene->budget_ns).text);
    gtk_widget_set_sensitive(rl_panel_get(&self->panel, "worst"),
                             rl_frames_count(scene->frames) > 0);
    rl_crew_start(self->panel.state->crew, &table_work, self->table, scene, NULL);
}

static void forget(gpointer data)
{
    Frames *self = data;
    rl_crew_drop(self->panel.state->crew, &table_work, self->table);
    rl_crew_drop(self->panel.state->crew, &explain_work, self->explanation);
    gtk_widget_set_visible(rl_panel_get(&self->panel, "explanation"), FALSE);
}

void rl_frames_panel_new(RlState *state, GtkBox *box)
{
    static const RlPanelType type = {"frames", sizeof(Frames), RL_CHANGED_RANGE | RL_CHANGED_FRAMES,
                                     FALSE,    update,         forget};
    Frames *self = rl_panel_new(&type, state, box);
    self->marker = rl_panel_get(&self->panel, "marker");
    self->budget = rl_panel_get(&self->panel, "budget");
    self->table =
        rl_table_view_new(state, rl_panel_get(&self->panel, "table"), _("Frames"), on_chosen, self);
    self->explanation = rl_table_view_new(state, rl_panel_get(&self->panel, "explanation"),
                                          _("Why the frame was slow"), NULL, NULL);
    RL_CONNECT(self, rl_panel_get(&self->panel, "worst"), "clicked", on_worst);
    RL_CONNECT(self, self->marker, "activate", on_marker_entered);
    RL_CONNECT(self, rl_panel_get(&self->panel, "waits"), "activate", on_waits_entered);
    RL_CONNECT(self, self->budget, "activate", on_budget_entered);
    rl_panel_start(&self->panel);
}
