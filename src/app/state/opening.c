/* Loads a file and makes its first dataset, off the main loop. */
#include "opening.h"

#define STORED_OPTIONS (RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW)

static void clear_opening(gpointer data)
{
    RlOpening *opening = data;
    g_clear_pointer(&opening->beginning, rl_beginning_free);
    g_clear_object(&opening->file);
    g_clear_pointer(&opening->bytes, g_bytes_unref);
    rl_options_clear(&opening->options);
}

void rl_opening_unref(gpointer opening)
{
    g_atomic_rc_box_release_full(opening, clear_opening);
}

static void clear_opened(gpointer data)
{
    RlOpened *opened = data;
    g_clear_pointer(&opened->dataset, rl_dataset_unref);
    g_clear_pointer(&opened->counters, rl_counters_unref);
    rl_options_clear(&opened->asked);
    rl_options_clear(&opened->options);
    rl_stored_clear(&opened->stored);
    g_clear_object(&opened->file);
    g_clear_object(&opened->monitor);
    g_ptr_array_unref(opened->problems);
}

void rl_opened_unref(gpointer opened)
{
    g_atomic_rc_box_release_full(opened, clear_opened);
}

static RlCapture *load(const RlOpening *opening, const RlOptions *options, RlBeginning *kept,
                       const RlProgress *progress, GError **error)
{
    RlListingMode listing;
    if (!rl_options_listing_mode(options, &listing, error))
        return NULL;
    return opening->bytes ? rl_load_bytes(opening->bytes, listing, progress, error)
                          : rl_load_file_keeping(opening->file, kept, listing, progress, error);
}

static void add_problem(const RlOpened *opened, GError **problem)
{
    if (*problem)
        g_ptr_array_add(opened->problems, g_steal_pointer(problem));
}

/* The options that name something in the capture, as bits. */
enum {
    TRACK = 1,
    MARKER = 2,
    EVENT = 4,
    ALL_NAMED = TRACK | MARKER | EVENT
};

/* It borrows from `options`. */
static RlOptions leave_out(const RlOptions *options, guint named)
{
    RlOptions rest = *options;
    rest.track = named & TRACK ? NULL : rest.track;
    rest.marker = named & MARKER ? NULL : rest.marker;
    rest.event = named & EVENT ? NULL : rest.event;
    return rest;
}

/* An option that does not fit the capture must neither keep it from opening nor take the others
 * with it, since what is shown is stored. */
static gboolean make_dataset(RlOpened *opened, RlCapture *capture, const char *title,
                             const RlProgress *progress, GError **error)
{
    const RlOptions *options = &opened->options;
    const guint given = (options->track ? TRACK : 0U) | (options->marker ? MARKER : 0U) |
                        (options->event ? EVENT : 0U);
    g_autoptr(GError) problem = NULL;
    for (guint named = 0;
         named <= ALL_NAMED + 1 && !opened->dataset && rl_progress_check(progress, NULL); named++) {
        const RlOptions rest = named <= ALL_NAMED ? leave_out(options, named)
                                                  : (RlOptions){.listing = options->listing};
        if (named > ALL_NAMED || (named & given) == named)
            opened->dataset = rl_dataset_new(capture, title, &rest, RL_WITH_FRAMES | RL_WITH_ROWS,
                                             progress, problem ? NULL : &problem);
    }
    if (!rl_progress_check(progress, error))
        return FALSE;
    if (opened->dataset)
        add_problem(opened, &problem);
    else
        g_propagate_error(error, g_steal_pointer(&problem));
    return opened->dataset != NULL;
}

static gboolean analyse(RlOpened *opened, RlCapture *capture, const char *title,
                        const RlProgress *progress, GError **error)
{
    g_autoptr(GError) problem = NULL;
    if (!make_dataset(opened, capture, title, progress, error))
        return FALSE;
    opened->counters =
        rl_counters_load(opened->dataset->source, opened->options.counters, progress, &problem);
    add_problem(opened, &problem);
    return TRUE;
}

gpointer rl_opened_remake(const RlScene *unused, gconstpointer input, const RlProgress *progress,
                          GError **error)
{
    RlOpened *opened = (RlOpened *)input;
    g_autoptr(RlDataset) old = g_steal_pointer(&opened->dataset);
    g_clear_pointer(&opened->counters, rl_counters_unref);
    return analyse(opened, old->source, old->title, progress, error)
               ? g_atomic_rc_box_acquire(opened)
               : NULL;
}

static RlOpened *new_opened(const RlOpening *opening)
{
    RlOpened *opened = g_atomic_rc_box_new0(RlOpened);
    opened->problems = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    opened->file = opening->file ? rl_file_resolve(opening->file) : NULL;
    rl_options_copy(&opened->options, &opening->options,
                    STORED_OPTIONS | RL_OPTIONS_TIMES | RL_OPTIONS_COUNTERS);
    return opened;
}

gpointer rl_open_beginning(const RlScene *unused, gconstpointer input, const RlProgress *progress,
                           GError **error)
{
    const RlOpening *opening = input;
    g_autoptr(RlOpened) opened = new_opened(opening);
    RlListingMode listing;
    if (!rl_options_listing_mode(&opened->options, &listing, NULL))
        return NULL;
    g_autoptr(RlCapture) capture =
        rl_load_beginning(opened->file, opening->beginning, listing, progress);
    /* Every picture and every comparison bears the title. */
    g_autofree char *name = rl_file_title(opened->file);
    g_autofree char *title = g_strdup_printf(_("%s (beginning only)"), name);
    return capture && analyse(opened, capture, title, progress, NULL) ? g_steal_pointer(&opened)
                                                                      : NULL;
}

gpointer rl_open(const RlScene *unused, gconstpointer input, const RlProgress *progress,
                 GError **error)
{
    const RlOpening *opening = input;
    const RlOptions *given = &opening->options;
    g_autoptr(RlCapture) capture = load(opening, given, opening->beginning, progress, error);
    if (!capture)
        return NULL;
    g_autoptr(GError) problem = NULL;
    g_autoptr(RlOpened) opened = new_opened(opening);
    if (rl_store_load(capture, &opened->stored, &problem) && opened->stored.damage)
        g_set_error_literal(&problem, RL_ERROR, RL_ERROR_INVALID, opened->stored.damage);
    add_problem(opened, &problem);
    if (!opening->again && !rl_options_any(given, STORED_OPTIONS))
        rl_options_copy(&opened->options, &opened->stored.view, STORED_OPTIONS);
    if (g_strcmp0(opened->options.listing, given->listing) != 0) {
        RlCapture *reread = opening->file || opening->bytes
                                ? load(opening, &opened->options, NULL, progress, NULL)
                                : NULL;
        if (reread) {
            rl_capture_unref(capture);
            capture = reread;
        } else {
            g_clear_pointer(&opened->options.listing, g_free);
        }
    }
    rl_options_copy(&opened->asked, &opened->options, STORED_OPTIONS);

    g_autofree char *title =
        opening->bytes ? g_strdup(_("pasted text")) : rl_file_title(opened->file);
    if (!analyse(opened, capture, title, progress, error))
        return NULL;
    opened->monitor = opened->file ? rl_file_watch(opened->file) : NULL;
    return g_steal_pointer(&opened);
}
