#include "document.h"

#include <rankline/view/store.h>

#include "opening.h"

#define SAVE_DELAY_MS 1000
#define MAX_RECENT 10U

typedef struct {
    RlState *state;
    RlCapture *capture;
    RlOptions options;
    GStrv known_notes;
    GError *error;
} Saving;

static gboolean finish_saving(gpointer data)
{
    g_autofree Saving *saving = data;
    if (saving->error)
        rl_state_complain(saving->state, saving->error);
    g_clear_error(&saving->error);
    g_object_unref(saving->state);
    return G_SOURCE_REMOVE;
}

static void write_store(gpointer data)
{
    Saving *saving = data;
    rl_store_save(saving->capture, &saving->options, (const char *const *)saving->known_notes,
                  &saving->error);
    rl_capture_unref(saving->capture);
    rl_options_clear(&saving->options);
    g_strfreev(saving->known_notes);
    g_idle_add(finish_saving, saving);
}

static void save(RlDocument *document)
{
    const RlScene *scene = document->state->scene;
    g_clear_handle_id(&document->save_timer, g_source_remove);
    if (!scene || !document->storable)
        return;
    Saving *saving = g_new(Saving, 1);
    *saving = (Saving){.state = g_object_ref(document->state),
                       .capture = rl_capture_ref(scene->source),
                       .known_notes = document->known_notes};
    rl_scene_describe(scene, FALSE, &saving->options);
    document->known_notes = g_strdupv(saving->options.notes);
    rl_defer(write_store, saving);
}

static gboolean on_save_timer(gpointer document)
{
    ((RlDocument *)document)->save_timer = 0;
    save(document);
    return G_SOURCE_REMOVE;
}

static void on_state_changed(RlDocument *document, guint changes)
{
    const guint stored = RL_CHANGED_VIEW | RL_CHANGED_CALL | RL_CHANGED_RANGE | RL_CHANGED_SEARCH |
                         RL_CHANGED_FRAMES;
    if (changes == RL_CHANGED_NOTES)
        save(document);
    else if (changes & stored && !document->save_timer)
        document->save_timer = g_timeout_add(SAVE_DELAY_MS, on_save_timer, document);
}

RlDocument *rl_document_new(GSettings *settings)
{
    RlDocument *document = g_new0(RlDocument, 1);
    document->state = rl_state_new(settings);
    g_signal_connect_swapped(document->state, "changed", G_CALLBACK(on_state_changed), document);
    return document;
}

static void stop_watching(RlDocument *document)
{
    if (document->monitor)
        g_signal_handlers_disconnect_by_data(document->monitor, document);
    g_clear_object(&document->monitor);
}

void rl_document_free(RlDocument *document)
{
    save(document);
    stop_watching(document);
    rl_state_close(document->state);
    g_object_unref(document->state);
    g_clear_pointer(&document->bytes, g_bytes_unref);
    g_strfreev(document->known_notes);
    g_free(document->failure);
    g_free(document->title);
    g_free(document);
}

static void on_file_changed(RlDocument *document, GFile *file, GFile *other,
                            GFileMonitorEvent event)
{
    if (document->state->changed_on_disk ||
        (event != G_FILE_MONITOR_EVENT_CHANGED && event != G_FILE_MONITOR_EVENT_CREATED))
        return;
    document->state->changed_on_disk = TRUE;
    rl_state_announce(document->state, RL_CHANGED_DOCUMENT);
}

static void remember_recent(GSettings *settings, GFile *file)
{
    g_autofree char *uri = g_file_get_uri(file);
    if (g_str_has_prefix(uri, "file:///dev/") || g_str_has_prefix(uri, "file:///proc/"))
        return;
    g_auto(GStrv) old = g_settings_get_strv(settings, "recent");
    const char *uris[MAX_RECENT + 1] = {uri};
    for (guint i = 0, count = 1; old[i] && count < MAX_RECENT; i++)
        if (!g_str_equal(old[i], uri))
            uris[count++] = old[i];
    if (g_strcmp0(old[0], uri) != 0)
        g_settings_set_strv(settings, "recent", uris);
}

static void adopt(RlDocument *document, RlOpened *opened)
{
    RlState *state = document->state;
    save(document);
    stop_watching(document);
    g_strfreev(document->known_notes);
    g_free(document->title);
    document->title = g_strdup(opened->scene->title);
    document->known_notes = g_steal_pointer(&opened->known_notes);
    document->storable = opened->storable;
    document->state->changed_on_disk = FALSE;
    document->monitor = g_steal_pointer(&opened->monitor);
    if (document->monitor)
        g_signal_connect_swapped(document->monitor, "changed", G_CALLBACK(on_file_changed),
                                 document);
    g_set_object(&state->file, opened->file);
    if (state->file)
        remember_recent(state->settings, state->file);
    rl_state_set_scene(state, g_steal_pointer(&opened->scene));
    rl_state_complain(state, opened->problem);
    rl_opened_free(opened);
}

static void take_opened(gpointer owner, gpointer opened, const GError *error)
{
    RlDocument *document = owner;
    document->loading = FALSE;
    if (opened)
        adopt(document, opened);
    else if (document->state->scene)
        rl_state_complain(document->state, error);
    else if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        g_clear_pointer(&document->title, g_free);
    else
        document->failure = g_utf8_make_valid(error->message, -1);
    rl_state_announce(document->state, RL_CHANGED_DOCUMENT);
}

static gpointer open_in_background(const RlScene *previous, gconstpointer opening,
                                   const RlProgress *progress, GError **error)
{
    return rl_open(opening, previous, progress, error);
}

static const RlWorkType open_work = {open_in_background, take_opened,
                                     (GDestroyNotify)rl_opening_free,
                                     (GDestroyNotify)rl_opened_free};

static void start(RlDocument *document, RlOpening *opening)
{
    RlState *state = document->state;
    RlOptions *options = &opening->options;
    opening->file = state->file ? g_object_ref(state->file) : NULL;
    opening->bytes = document->bytes ? g_bytes_ref(document->bytes) : NULL;
    options->counters = g_strdup(document->state->counters_path);
    options->timestamps = options->timestamps
                              ? options->timestamps
                              : g_settings_get_string(state->settings, "timestamps");
    options->units =
        options->units ? options->units : g_settings_get_string(state->settings, "units");
    g_clear_pointer(&document->failure, g_free);
    document->loading = TRUE;
    rl_crew_start(state->crew, &open_work, document, state->scene, opening);
    rl_state_announce(state, RL_CHANGED_DOCUMENT);
}

void rl_document_open(RlDocument *document, GFile *file, GBytes *bytes, const RlOptions *options)
{
    RlOpening *opening = g_new0(RlOpening, 1);
    if (options) {
        rl_options_copy(&opening->options, options,
                        RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW | RL_OPTIONS_TIMES);
        g_free(document->state->counters_path);
        document->state->counters_path = g_strdup(options->counters);
    }
    g_set_object(&document->state->file, file);
    g_clear_pointer(&document->bytes, g_bytes_unref);
    document->bytes = bytes ? g_bytes_ref(bytes) : NULL;
    g_free(document->title);
    document->title = bytes ? g_strdup(_("pasted text")) : rl_file_title(file);
    start(document, opening);
}

void rl_document_reload(RlDocument *document, const char *listing)
{
    if (!rl_document_can_reload(document))
        return;
    RlOpening *opening = g_new0(RlOpening, 1);
    if (document->state->scene)
        rl_scene_describe(document->state->scene, FALSE, &opening->options);
    if (listing) {
        g_free(opening->options.listing);
        opening->options.listing = g_strdup(listing);
        /* The same times now mean other calls. */
        g_clear_pointer(&opening->options.from, g_free);
        g_clear_pointer(&opening->options.to, g_free);
    }
    start(document, opening);
}
