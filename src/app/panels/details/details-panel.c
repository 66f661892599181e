/* What is known of the selected call or range. */
#include <rankline/capture/separate.h>
#include <rankline/export/picture.h>
#include <rankline/findings/findings.h>

#include "app/panels/panels.h"

#define MAX_STACK_LINES 30U
#define MAX_NAME_CHARACTERS 120

struct _RlDetailsPanel {
    RlPanel panel;
    GtkWidget *frame, *call;
    GtkLabel *frame_title, *frame_finding;
    GtkLabel *range, *note, *name, *duration, *share, *self_time, *timestamp, *rank, *place,
        *record, *track, *stack, *args;
    guint32 linked_rank;
    guint selector; /* the idle source that selects the caller at that rank */
};

G_DEFINE_FINAL_TYPE(RlDetailsPanel, rl_details_panel, RL_TYPE_PANEL)

/* The callers, innermost first, each a link to its rank. */
static char *stack_markup(const RlCapture *capture, RlCallRef call)
{
    GString *markup = g_string_new(NULL);
    for (guint32 rank = call.rank; rank-- > 0;) {
        if (call.rank - rank == MAX_STACK_LINES && rank > 0) {
            g_string_append(markup, "\n…");
            rank = 0;
        }
        const char *name = rl_call_name(capture, rl_call_ancestor(capture, call, rank));
        g_autofree char *start =
            g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), MAX_NAME_CHARACTERS));
        g_autofree char *line = g_markup_printf_escaped("%s%u <a href=\"%u\">%s</a>",
                                                        markup->len ? "\n" : "", rank, rank, start);
        g_string_append(markup, line);
    }
    return g_string_free(markup, markup->len == 0);
}

/* A row's title follows its value's visibility. */
static void show_call(const RlDetailsPanel *self)
{
    RlState *state = self->panel.state;
    const RlScene *scene = rl_state_get_scene(state);
    const RlSearch *same = rl_state_get_same_calls(state);
    const RlCapture *capture = scene->data->capture;
    const RlCallRef call = scene->selected;
    const guint32 enter = rl_capture_call(capture, call)->enter;
    g_autofree char *place =
        !same ? g_strdup("…")
              : g_strdup_printf(
                    _("%s of %s"),
                    rl_count_text(rl_search_count_before(same, call.track, enter) + 1).text,
                    rl_count_text(same->count).text);
    g_autofree char *duration = rl_call_describe_duration(capture, call);
    g_autofree char *stack = stack_markup(capture, call);
    g_autofree char *record = g_strdup_printf("@%u", rl_record_number(capture, call.track, enter));
    rl_show_text(self->name, rl_call_name(capture, call));
    const RlFacts *facts = capture->facts;
    const gboolean has_calls = rl_has(facts, RL_CALLS);
    const RlRange whole = rl_range_whole(capture);
    g_autofree char *share =
        has_calls
            ? NULL
            : g_strdup_printf("%s (%s)",
                              rl_total_text(facts, rl_siblings_span(capture, (RlSiblings){call, 1}),
                                            rl_measure_whole(capture, &whole))
                                  .text,
                              rl_call_duration_text(capture, call).text);
    rl_show_text(self->timestamp,
                 !rl_has(facts, RL_TIME_ORDER)
                     ? NULL
                     : rl_moment_text(capture->facts,
                                      rl_timestamp_of_call(capture, call, scene->view.time.since),
                                      scene->view.time.units)
                           .text);
    rl_show_text(self->duration, has_calls ? duration : NULL);
    rl_show_text(self->share, share);
    rl_show_text(self->self_time, rl_state_get_self_time(state, call).text);
    rl_show_text(self->rank, rl_count_text(call.rank).text);
    rl_show_text(self->record, has_calls ? record : NULL);
    rl_show_text(self->place, has_calls ? place : NULL);
    g_autofree char *track_title = rl_track_title(rl_capture_track(capture, call.track));
    rl_show_text(self->track, track_title);
    g_autofree char *args = rl_call_args(capture, rl_call_record(capture, call));
    rl_show_text(self->args, args);
    rl_show_text(self->stack, stack ? "" : NULL);
    if (stack)
        gtk_label_set_markup(self->stack, stack);
}

static void update(RlDetailsPanel *self)
{
    const RlScene *scene = rl_panel_scene(self);
    const RlNote *note = rl_scene_selected_note(scene);
    g_autofree char *range = scene->view.has_range ? rl_caption_range(scene, &scene->range) : NULL;
    gtk_widget_set_visible(self->call, rl_call_exists(scene->selected));
    rl_show_text(self->range, range);
    rl_show_text(self->note, note ? note->text : NULL);
    if (rl_call_exists(scene->selected))
        show_call(self);
}

static gpointer explain_frame(const RlScene *scene, gconstpointer unused,
                              const RlProgress *progress, GError **error)
{
    const RlSubject subject = rl_scene_subject(scene, NULL);
    g_autoptr(RlFinding) finding = rl_finding_of_frame(&subject, rl_scene_selected_frame(scene),
                                                       scene->view.budget_ns, progress, error);
    return finding ? g_strdup(finding->text) : NULL;
}

static void take_explanation(gpointer owner, gpointer result, const GError *error)
{
    g_autofree char *text = result;
    gtk_label_set_text(RL_DETAILS_PANEL(owner)->frame_finding, text ? text : error->message);
}

static const RlTaskType explain_task = {
    .run = explain_frame, .done = take_explanation, .free_result = g_free};

static void update_frame(RlDetailsPanel *self)
{
    const RlScene *scene = rl_panel_scene(self);
    const guint32 index = rl_scene_selected_frame(scene);
    rl_task_group_drop(self->panel.tasks, NULL);
    gtk_widget_set_visible(self->frame, index != RL_NONE);
    if (index == RL_NONE)
        return;
    g_autofree char *title = g_strdup_printf(_("Frame %s"), rl_count_text(index + 1).text);
    gtk_label_set_text(self->frame_title, title);
    gtk_label_set_text(self->frame_finding, "…");
    rl_task_group_start(self->panel.tasks, &explain_task, scene, NULL);
}

static void select_caller(gpointer data)
{
    RlDetailsPanel *self = data;
    const RlScene *scene = rl_panel_scene(self);
    self->selector = 0;
    if (scene && rl_call_exists(scene->selected) && self->linked_rank < scene->selected.rank)
        rl_state_select(self->panel.state,
                        rl_call_ancestor(scene->data->capture, scene->selected, self->linked_rank),
                        TRUE);
}

/* Selecting rewrites the label, which frees the link and the gesture that GTK is still using. */
static gboolean on_link(RlDetailsPanel *self, const char *rank)
{
    self->linked_rank = (guint32)g_ascii_strtoull(rank, NULL, 10);
    if (!self->selector)
        self->selector = g_idle_add_once(select_caller, self);
    return TRUE;
}

static void dispose(GObject *object)
{
    g_clear_handle_id(&RL_DETAILS_PANEL(object)->selector, g_source_remove);
    G_OBJECT_CLASS(rl_details_panel_parent_class)->dispose(object);
}

static void attach(RlPanel *panel, RlState *state)
{
    RlDetailsPanel *self = RL_DETAILS_PANEL(panel);
    rl_follow(self, state, "range budget", G_CALLBACK(update_frame));
    rl_follow(self, state, "call range notes timestamps units same-calls self-times",
              G_CALLBACK(update));
}

static void rl_details_panel_class_init(RlDetailsPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    class->parent_class.attach = attach;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "details.ui");
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, frame);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, frame_title);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, frame_finding);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, call);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, range);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, note);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, name);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, duration);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, share);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, self_time);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, timestamp);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, rank);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, place);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, record);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, track);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, stack);
    gtk_widget_class_bind_template_child(widget_class, RlDetailsPanel, args);
    gtk_widget_class_bind_template_callback(widget_class, on_link);
}

static void rl_details_panel_init(RlDetailsPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
