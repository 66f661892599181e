/* Works out a dataset from a capture and the options. */
#include <rankline/view/dataset.h>

#include <rankline/capture/sample-set.h>

#include "anchor.h"
#include "track-order.h"

static void clear_dataset(gpointer data)
{
    RlDataset *dataset = data;
    g_clear_pointer(&dataset->means, rl_path_means_free);
    g_clear_pointer(&dataset->frames, rl_frames_unref);
    g_clear_pointer(&dataset->capture, rl_capture_unref);
    g_clear_pointer(&dataset->source, rl_capture_unref);
    g_strfreev(dataset->filter.hide);
    g_strfreev(dataset->wait);
    g_free(dataset->order);
    g_free(dataset->idle);
    g_free(dataset->marker);
    g_free(dataset->title);
}

RlDataset *rl_dataset_ref(RlDataset *dataset)
{
    return g_atomic_rc_box_acquire(dataset);
}

void rl_dataset_unref(RlDataset *dataset)
{
    g_atomic_rc_box_release_full(dataset, clear_dataset);
}

/* Frames and the tracks' order are the source's, so hiding a function changes neither. */
static gboolean has_same_frames(const RlDataset *a, const RlDataset *b)
{
    return a->source == b->source && a->filter.track == b->filter.track &&
           g_strcmp0(a->marker, b->marker) == 0 &&
           (a->wait && b->wait
                ? g_strv_equal((const char *const *)a->wait, (const char *const *)b->wait)
                : a->wait == b->wait);
}

/* `old` may be NULL. */
static RlDataset *build(const RlDataset *old, RlCapture *source, const char *title,
                        const RlOptions *options, RlSceneParts parts, const RlProgress *progress,
                        GError **error)
{
    const int threads = rl_parse_choice("--threads", options->threads, rl_threads_words,
                                        RL_THREADS_SEPARATE, error);
    g_autoptr(RlDataset) data = g_atomic_rc_box_new(RlDataset);
    *data = (RlDataset){.title = g_strdup(title),
                        .filter = {g_strdupv(options->hide), RL_NONE, RL_NONE},
                        .threads = (RlThreadsMode)MAX(threads, 0),
                        .marker = g_strdup(options->marker),
                        .wait = g_strdupv(options->wait)};
    RlFilter *filter = &data->filter;
    g_autoptr(RlCapture) chosen = NULL;
    if (threads < 0 || !(chosen = rl_capture_with_event(source, options->event, progress, error)) ||
        !rl_options_listing_mode(options, &data->listing, error) ||
        !rl_parse_number("--max-rank", options->max_rank, &filter->max_rank, error) ||
        !(data->source = rl_capture_with_threads(chosen, data->threads, progress, error)) ||
        (options->track && !rl_parse_track(data->source, options->track, &filter->track, error)) ||
        !(data->capture = rl_filter_apply(filter, data->source, progress, error)))
        return NULL;
    if (parts & RL_WITH_ROWS) {
        rl_capture_fill_rows(data->source);
        rl_capture_fill_rows(data->capture);
        rl_spread_prepare(data->source);
        /* A time is looked up in the file as it was written. */
        if (data->source->facts->recorded)
            rl_spread_prepare(data->source->facts->recorded);
    }
    data->means = rl_path_means_new(data->capture);
    data->track = filter->track != RL_NONE ? filter->track : rl_capture_first_track(data->capture);
    if (old && old->frames && has_same_frames(old, data)) {
        const gsize count = data->source->tracks->len;
        data->frames = rl_frames_ref(old->frames);
        data->order = g_memdup2(old->order, count * sizeof *old->order);
        data->idle = g_memdup2(old->idle, count);
        data->busiest = old->busiest;
        return g_steal_pointer(&data);
    }
    /* The frames' roles also say which functions the user counts as waits. */
    if ((parts & RL_WITH_FRAMES || options->frame || options->wait) &&
        !(data->frames =
              rl_frames_new(data->source, &(RlFrameRules){data->marker, data->wait, filter->track},
                            progress, error)))
        return NULL;
    rl_dataset_order_tracks(data, parts & RL_WITH_FRAMES && !(parts & RL_IN_FILE_ORDER), progress);
    return rl_progress_check(progress, error) ? g_steal_pointer(&data) : NULL;
}

RlDataset *rl_dataset_new(RlCapture *source, const char *title, const RlOptions *options,
                          RlSceneParts parts, const RlProgress *progress, GError **error)
{
    return build(NULL, source, title, options, parts, progress, error);
}

RlDataset *rl_dataset_renew(const RlDataset *old, const RlOptions *options,
                            const RlProgress *progress, GError **error)
{
    return build(old, old->source, old->title, options, RL_WITH_FRAMES | RL_WITH_ROWS, progress,
                 error);
}

void rl_dataset_describe(const RlDataset *dataset, RlOptions *options)
{
    const RlFilter *filter = &dataset->filter;
    const RlSampling *sampling = &dataset->source->facts->sampling;
    g_auto(RlOptions) own = {
        .track = filter->track != RL_NONE ? g_strdup_printf("%u", filter->track + 1) : NULL,
        .max_rank = filter->max_rank != RL_NONE ? g_strdup_printf("%u", filter->max_rank) : NULL,
        .listing = dataset->listing != RL_LISTING_AUTO
                       ? g_strdup(rl_listing_words[dataset->listing])
                       : NULL,
        .threads = dataset->threads != RL_THREADS_SEPARATE
                       ? g_strdup(rl_threads_words[dataset->threads])
                       : NULL,
        .event = sampling->first ? g_strdup(sampling->event) : NULL,
        .marker = g_strdup(dataset->marker),
        .hide = g_strdupv(filter->hide),
        .wait = g_strdupv(dataset->wait)};
    rl_options_copy(options, &own, RL_OPTIONS_DATASET);
}
