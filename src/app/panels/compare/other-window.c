#include "other-window.h"

void rl_other_window_forget(RlOtherWindow *other)
{
    g_clear_weak_pointer(&other->window);
    g_clear_weak_pointer(&other->document);
}

/* The window reads the file for itself, so the call goes to it as text. */
static void describe_call(const RlScene *scene, RlCallRef call, RlOptions *options)
{
    g_autoptr(RlScene) copy = rl_scene_copy(scene);
    rl_scene_select(copy, call);
    rl_scene_reveal(copy, call);
    rl_scene_describe(copy, FALSE, options);
}

gboolean rl_other_window_select(RlOtherWindow *other, const RlScene *scene, RlCallRef call)
{
    if (!other->window || !other->document || !gtk_widget_get_visible(GTK_WIDGET(other->window)))
        return FALSE;
    RlState *state = rl_document_get_state(other->document);
    const RlScene *shown = rl_state_get_scene(state);
    if (!shown || shown->data->source->n_calls != scene->data->source->n_calls)
        return FALSE;
    g_auto(RlOptions) options = {0};
    describe_call(scene, call, &options);
    g_autoptr(RlScene) found = rl_scene_new_whole(shown->data);
    if (!rl_scene_apply(found, &(RlOptions){.select = options.select}, NULL) ||
        !rl_call_exists(found->selected))
        return FALSE;
    rl_state_select(state, found->selected, TRUE);
    return TRUE;
}

void rl_other_window_open(RlOtherWindow *other, GtkWidget *widget, GSettings *settings, GFile *file,
                          const RlScene *scene, RlCallRef call)
{
    g_auto(RlOptions) options = {0};
    describe_call(scene, call, &options);
    RlDocument *document = rl_document_new(settings, &options);
    rl_document_open(document, file, NULL);
    GtkWindow *window = NULL;
    g_signal_emit_by_name(gtk_widget_get_root(widget), "show-document", document, &window);
    g_set_weak_pointer(&other->document, document);
    g_set_weak_pointer(&other->window, window);
}
