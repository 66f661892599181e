/* Adds a range's calls up by function.
 *
 * The standard error of a self time is the tick times the square root of the number of times
 * that the clock advanced there. */
#include <rankline/analysis/stats.h>
#include <rankline/capture/walk.h>

typedef struct {
    const RlCapture *capture;
    const RlRange *range;
    const RlGrouping *grouping;
    RlProgress progress;
    guint32 track;
    guint slices;
    gint *claimed; /* atomic */
    RlTotaller *totaller;
} Worker;

static void count_slice(const Worker *worker, RlWalkSlice slice)
{
    const RlGrouping *grouping = worker->grouping;
    g_auto(RlWalk) walk;
    rl_walk_init_slice(&walk, worker->capture, worker->track, worker->range, slice, NULL);
    /* The next slice counts the calls that this one leaves open. */
    rl_totaller_restart(worker->totaller, walk.start_ns);
    while (rl_walk_refill(&walk)) {
        for (guint i = 0; grouping->groups && i < walk.batch.calls; i++)
            walk.batch.functions[i] = grouping->groups[walk.batch.functions[i]];
        rl_totaller_add(worker->totaller, &walk.batch);
    }
}

static gpointer claim_slices(gpointer data)
{
    const Worker *worker = data;
    for (guint number; (number = (guint)g_atomic_int_add(worker->claimed, 1)) < worker->slices &&
                       rl_progress_step(&worker->progress, number, worker->slices);)
        count_slice(worker, (RlWalkSlice){number, worker->slices});
    return NULL;
}

/* Whether the track was added up as it was read, and the range holds all of it. */
static gboolean is_added_up(const RlCapture *capture, guint32 number, const RlRange *range)
{
    const RlTrack *track = rl_capture_track(capture, number);
    const RlRecords records = rl_range_records(capture, range, number);
    return track->totaller && records.end - records.first == track->n_records &&
           range->from.ns <= rl_track_tick(track, 0) && range->to.ns >= track->last_ns;
}

RlTotals *rl_totals_compute(const RlCapture *capture, const RlRange *range,
                            const RlGrouping *grouping, const RlProgress *progress)
{
    const RlGrouping plain = {.names = &capture->facts->functions};
    grouping = grouping ? grouping : &plain;
    const guint32 count = rl_names_count(grouping->names);
    guint most_slices = 1;
    for (guint32 track = 0; track < capture->tracks->len; track++)
        most_slices = MAX(most_slices, rl_count_slices(capture, track, range));
    const guint threads = rl_count_threads(most_slices, rl_totaller_size(count));
    g_autofree Worker *workers = g_new(Worker, threads);
    RlTotals *totals = rl_prefer_huge_pages(g_new0(RlTotals, count + 1));
    gint claimed = 0;
    for (guint i = 0; i < threads; i++)
        workers[i] = (Worker){.capture = capture,
                              .range = range,
                              .grouping = grouping,
                              .progress = rl_progress_for_thread(progress, i),
                              .claimed = &claimed,
                              .totaller = rl_totaller_new(count)};
    for (guint32 track = 0; track < capture->tracks->len && rl_progress_check(progress, NULL);
         track++) {
        if (!rl_capture_track(capture, track)->async != !grouping->async)
            continue;
        if (!grouping->groups && is_added_up(capture, track, range)) {
            rl_totaller_merge(rl_capture_track(capture, track)->totaller, totals, count);
            continue;
        }
        const guint slices = rl_count_slices(capture, track, range);
        claimed = 0;
        for (guint i = 0; i < threads; i++) {
            workers[i].track = track;
            workers[i].slices = slices;
        }
        rl_run_parallel(claim_slices, workers, sizeof *workers, MIN(slices, threads));
    }

    for (guint i = 0; i < threads; i++) {
        rl_totaller_merge(workers[i].totaller, totals, count);
        rl_totaller_free(workers[i].totaller);
    }
    return totals;
}
