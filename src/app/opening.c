#include "opening.h"

#include <rankline/view/store.h>

#define ALL_OPTIONS (RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW | RL_OPTIONS_TIMES | RL_OPTIONS_COUNTERS)

void rl_opening_free(RlOpening *opening)
{
    g_clear_object(&opening->file);
    g_clear_pointer(&opening->bytes, g_bytes_unref);
    rl_options_clear(&opening->options);
    g_free(opening);
}

void rl_opened_free(RlOpened *opened)
{
    g_clear_pointer(&opened->scene, rl_scene_free);
    g_clear_object(&opened->file);
    g_clear_object(&opened->monitor);
    g_clear_error(&opened->problem);
    g_strfreev(opened->known_notes);
    g_free(opened);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlOpened, rl_opened_free)

static RlCapture *load(const RlOpening *opening, const RlOptions *options,
                       const RlProgress *progress, GError **error)
{
    RlListingMode listing;
    if (!rl_options_listing_mode(options, &listing, error))
        return NULL;
    return opening->bytes ? rl_load_bytes(opening->bytes, listing, progress, error)
                          : rl_load_file(opening->file, listing, progress, error);
}

/* The options that were given, or else the stored view; and the notes of both. */
static void choose_options(RlOptions *options, const RlOptions *given, const RlOptions *stored)
{
    rl_options_copy(options, given, ALL_OPTIONS);
    if (!rl_options_any(given, RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW))
        rl_options_copy(options, stored, RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW);
    g_autoptr(GStrvBuilder) notes = g_strv_builder_new();
    const GStrv lists[] = {stored->notes, given->notes};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char **note = lists[i]; note && *note; note++)
            g_strv_builder_add(notes, *note);
    g_strfreev(options->notes);
    options->notes = g_strv_builder_end(notes);
}

/* Options that do not fit the capture must not keep it from opening, so each try asks for less. */
static RlScene *make_scene(RlCapture *capture, const char *title, const RlOptions *options,
                           GStrv stored_notes, const RlProgress *progress, GError **problem)
{
    const RlOptions tries[] = {
        *options,
        {.hide = options->hide,
         .max_rank = options->max_rank,
         .listing = options->listing,
         .axis = options->axis,
         .highlight = options->highlight,
         .notes = options->notes,
         .timestamps = options->timestamps,
         .units = options->units},
        {.notes = stored_notes},
        {0},
    };
    RlScene *scene = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(tries) && !scene && rl_progress_check(progress, NULL); i++)
        scene = rl_scene_new(capture, title, &tries[i], RL_WITH_FRAMES | RL_WITH_ROWS, progress,
                             *problem ? NULL : problem);
    return scene;
}

static GStrv notes_shown(GStrv stored, const RlScene *scene)
{
    g_auto(RlOptions) shown = {0};
    rl_scene_describe(scene, FALSE, &shown);
    g_autoptr(GStrvBuilder) both = g_strv_builder_new();
    for (char **note = stored; note && *note; note++)
        if (g_strv_contains((const char *const *)shown.notes, *note))
            g_strv_builder_add(both, *note);
    return g_strv_builder_end(both);
}

static void add_counters(RlOpened *opened, const char *path, const RlProgress *progress)
{
    GError **problem = opened->problem ? NULL : &opened->problem;
    g_autoptr(GPtrArray) rules = rl_counter_rules_load(path, problem);
    if (rules)
        opened->scene->counters = rl_counters_new(opened->scene->source, rules, progress, problem);
}

RlOpened *rl_open(const RlOpening *opening, const RlScene *previous, const RlProgress *progress,
                  GError **error)
{
    g_autoptr(RlCapture) capture = load(opening, &opening->options, progress, error);
    if (!capture)
        return NULL;
    g_autoptr(RlOpened) opened = g_new0(RlOpened, 1);
    g_auto(RlOptions) stored = {0};
    g_auto(RlOptions) options = {0};
    RlOptions given = opening->options;
    /* A file that now holds another run has other calls under the same record numbers. */
    if (previous &&
        (previous->source->facts->start_ns != capture->facts->start_ns ||
         previous->source->n_calls > capture->n_calls) &&
        !g_str_equal(previous->source->facts->fingerprint, capture->facts->fingerprint)) {
        given.notes = NULL;
        given.select = NULL;
    }
    opened->storable = rl_store_load(capture, &stored, &opened->problem);
    choose_options(&options, &given, &stored);
    if (g_strcmp0(options.listing, given.listing) != 0 && (opening->file || opening->bytes)) {
        g_clear_pointer(&capture, rl_capture_unref);
        if (!(capture = load(opening, &options, progress, error)))
            return NULL;
    }

    opened->file = opening->file ? rl_file_resolve(opening->file) : NULL;
    g_autofree char *title =
        opening->bytes ? g_strdup(_("pasted text")) : rl_file_title(opened->file);
    opened->scene = make_scene(capture, title, &options, stored.notes, progress, &opened->problem);
    if (!rl_progress_check(progress, error))
        return NULL;
    if (!opened->scene) {
        g_propagate_error(error, g_steal_pointer(&opened->problem));
        return NULL;
    }
    add_counters(opened, options.counters, progress);
    opened->known_notes = notes_shown(stored.notes, opened->scene);
    opened->monitor =
        opened->file ? g_file_monitor_file(opened->file, G_FILE_MONITOR_NONE, NULL, NULL) : NULL;
    return g_steal_pointer(&opened);
}
