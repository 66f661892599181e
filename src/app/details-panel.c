/* What is known of the selected call or range. */
#include <rankline/export/picture.h>

#include "panel.h"

#define MAX_STACK_LINES 30U
#define MAX_NAME_CHARACTERS 120

typedef struct {
    RlPanel panel;

} Details;

static void set_row(const Details *self, const char *id, const char *text)
{
    g_autofree char *title = g_strconcat(id, "_title", NULL);
    gtk_label_set_text(rl_panel_get(&self->panel, id), text);
    gtk_widget_set_visible(rl_panel_get(&self->panel, id), text != NULL);
    if (rl_panel_get(&self->panel, title))
        gtk_widget_set_visible(rl_panel_get(&self->panel, title), text != NULL);
}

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

static void show_call(const Details *self)
{
    RlState *state = self->panel.state;
    const RlScene *scene = state->scene;
    const RlCapture *capture = scene->capture;
    const RlCallRef call = scene->selected;
    const guint32 enter = rl_capture_call(capture, call)->enter;
    g_autofree char *place =
        !state->same_calls
            ? g_strdup("…")
            : g_strdup_printf(
                  _("%s of %s"),
                  rl_count_text(rl_search_count_before(state->same_calls, call.track, enter) + 1)
                      .text,
                  rl_count_text(state->same_calls->count).text);
    g_autofree char *stack = stack_markup(capture, call);
    g_autofree char *record = g_strdup_printf("@%u", rl_record_number(capture, call.track, enter));
    set_row(self, "name", rl_call_name(capture, call));
    set_row(
        self, "timestamp",
        rl_timestamp_text(rl_timestamp_of_call(capture, call, scene->time.since), scene->time.units)
            .text);
    set_row(self, "duration", rl_call_duration_text(capture, call).text);
    set_row(self, "self", rl_state_self_time(state, call).text);
    set_row(self, "rank", rl_count_text(call.rank).text);
    set_row(self, "record", record);
    set_row(self, "place", place);
    set_row(self, "track", rl_capture_track(capture, call.track)->name);
    set_row(self, "args", rl_call_args(capture, rl_call_record(capture, call)));
    set_row(self, "stack", stack ? "" : NULL);
    if (stack)
        gtk_label_set_markup(rl_panel_get(&self->panel, "stack"), stack);
}

static void update(gpointer data, guint changes)
{
    const Details *self = data;
    const RlScene *scene = self->panel.state->scene;
    const RlNote *note = rl_scene_selected_note(scene);
    g_autofree char *range = scene->has_range ? rl_caption_range(scene, &scene->range) : NULL;
    gtk_widget_set_visible(rl_panel_get(&self->panel, "hint"),
                           !scene->has_range && !rl_call_exists(scene->selected));
    gtk_widget_set_visible(rl_panel_get(&self->panel, "call"), rl_call_exists(scene->selected));
    set_row(self, "range", range);
    set_row(self, "note", note ? note->text : NULL);
    if (rl_call_exists(scene->selected))
        show_call(self);
}

static gboolean on_link(Details *self, const char *rank)
{
    RlState *state = self->panel.state;
    rl_state_select(state,
                    rl_call_ancestor(state->scene->capture, state->scene->selected,
                                     (guint32)g_ascii_strtoull(rank, NULL, 10)),
                    TRUE);
    return TRUE;
}

void rl_details_panel_new(RlState *state, GtkBox *box)
{
    static const RlPanelType type = {"details",
                                     sizeof(Details),
                                     RL_CHANGED_CALL | RL_CHANGED_RANGE | RL_CHANGED_NOTES |
                                         RL_CHANGED_SETTINGS | RL_CHANGED_SAME_CALLS |
                                         RL_CHANGED_SELF_TIMES,
                                     FALSE,
                                     update,
                                     NULL};
    Details *self = rl_panel_new(&type, state, box);
    /* A hyphen would read as part of the name. */
    PangoAttrList *no_hyphens = pango_attr_list_new();
    pango_attr_list_insert(no_hyphens, pango_attr_insert_hyphens_new(FALSE));
    for (const char *const *id = (const char *[]){"name", "stack", "args", NULL}; *id; id++)
        gtk_label_set_attributes(rl_panel_get(&self->panel, *id), no_hyphens);
    pango_attr_list_unref(no_hyphens);
    RL_CONNECT(self, rl_panel_get(&self->panel, "stack"), "activate-link", on_link);
    rl_panel_start(&self->panel);
}
