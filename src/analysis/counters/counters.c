/* Counts each counter's calls as steps up and down, indexed for the extent of any stretch.
 *
 * Threads are summed in order of time. The clock cannot order two threads' calls within one
 * tick, so there they are taken as Spread draws them, and a peak that lasts under a tick is an
 * estimate. */
#include <rankline/analysis/counters.h>

#include <rankline/capture/measure.h>

#include "extent-tree.h"

RlShortText rl_value_text(double value)
{
    RlShortText text = {"–"};
    if (value == floor(value) && fabs(value) < 1e15)
        return rl_count_text((gint64)value);
    if (!isnan(value))
        g_snprintf(text.text, sizeof text.text, "%.4g", value);
    return text;
}

gint64 rl_steps_value(const RlSteps *steps, gsize count)
{
    return count ? 2 * (gint64)rl_bitset_count_below(&steps->ups, (guint32)count) - (gint64)count
                 : 0;
}

/* Value n is the one after step n. */
static RlExtent scan_steps(gconstpointer data, gsize first, gsize end)
{
    const RlSteps *steps = data;
    gint64 value = rl_steps_value(steps, first), lowest = G_MAXINT64, highest = G_MININT64;
    for (gsize step = first; step < end; step++) {
        value += 2 * rl_bitset_has(&steps->ups, (guint32)step) - 1;
        lowest = MIN(lowest, value);
        highest = MAX(highest, value);
    }
    return (RlExtent){(double)lowest, (double)highest};
}

RlExtent rl_steps_extent(const RlSteps *steps, gsize first, gsize last)
{
    const double start = (double)rl_steps_value(steps, first);
    return rl_extent_join((RlExtent){start, start},
                          rl_extent_tree_search(steps->tree, scan_steps, steps, first, last));
}

static gboolean seal_steps(RlSteps *steps, gsize count)
{
    rl_bitset_seal(&steps->ups);
    steps->tree = rl_extent_tree_new(scan_steps, steps, count);
    return steps->tree != NULL;
}

static void clear_steps(RlSteps *steps)
{
    rl_bitset_clear(&steps->ups);
    g_free(steps->tree);
}

static RlExtent scan_samples(gconstpointer data, gsize first, gsize end)
{
    const RlSample *samples = data;
    RlExtent extent = RL_NO_EXTENT;
    for (gsize i = first; i < end; i++)
        extent = rl_extent_join(extent, (RlExtent){samples[i].value, samples[i].value});
    return extent;
}

gsize rl_series_samples_until(const RlSeries *series, gint64 ns)
{
    return rl_array_search_time(&series->samples, sizeof(RlSample), ns + 1);
}

RlExtent rl_series_samples_extent(const RlCounters *counters, const RlSeries *series, gsize first,
                                  gsize last)
{
    return rl_extent_tree_search(counters ? g_hash_table_lookup(counters->trees, series) : NULL,
                                 scan_samples, series->samples.data, MAX(first, 1) - 1, last);
}

RlExtent rl_series_extent(const RlCounters *counters, const RlSeries *series, const RlRange *range)
{
    return rl_series_samples_extent(counters, series,
                                    rl_series_samples_until(series, range->from.ns - 1),
                                    rl_series_samples_until(series, range->to.ns));
}

const RlSteps *rl_counter_steps(const RlCounter *counter, guint32 track)
{
    track = track == RL_NONE ? counter->only_track : track;
    return track == RL_NONE ? &counter->merged : &counter->tracks[track].steps;
}

guint32 rl_counter_steps_before(const RlCounter *counter, const RlCapture *shown, guint32 track,
                                guint32 record)
{
    const RlBitset *counted = &counter->tracks[track].counted;
    const RlTrack *source = rl_capture_track(shown->source ? shown->source : shown, track);
    return counted->total == 0
               ? 0
               : rl_bitset_count_below(
                     counted, rl_track_ordinal(source, rl_record_to_source(shown, track, record)));
}

RlExtent rl_counter_extent(const RlCounter *counter, const RlCapture *shown, guint32 track,
                           const RlRange *range)
{
    const RlCapture *source = shown->source ? shown->source : shown;
    const RlRange in_source = rl_range_to_source(shown, *range);
    gsize first = 0, last = 0;
    for (guint32 number = 0; number < source->tracks->len; number++) {
        if (track != RL_NONE && track != number)
            continue;
        const RlRecords records = rl_range_records(source, &in_source, number);
        first += rl_counter_steps_before(counter, source, number, records.first);
        last += rl_counter_steps_before(counter, source, number, records.end);
    }
    return rl_steps_extent(rl_counter_steps(counter, track), first, last);
}

static void free_counter(RlCounter *counter, guint32 tracks)
{
    for (guint32 track = 0; track < tracks; track++) {
        rl_bitset_clear(&counter->tracks[track].counted);
        clear_steps(&counter->tracks[track].steps);
    }
    clear_steps(&counter->merged);
    g_free(counter->tracks);
    g_free(counter->signs);
    g_free(counter->name);
    g_free(counter);
}

static void clear_counters(gpointer data)
{
    RlCounters *counters = data;
    for (guint i = 0; i < counters->counters->len; i++)
        free_counter(counters->counters->pdata[i], counters->capture->tracks->len);
    g_hash_table_unref(counters->trees);
    g_ptr_array_unref(counters->counters);
    rl_capture_unref(counters->capture);
    g_free(counters->remark);
}

RlCounters *rl_counters_ref(RlCounters *counters)
{
    return g_atomic_rc_box_acquire(counters);
}

void rl_counters_unref(RlCounters *counters)
{
    g_atomic_rc_box_release_full(counters, clear_counters);
}

static gboolean count_track(RlCounter *counter, const RlCapture *capture, guint32 number,
                            const guint8 *counted, const RlProgress *progress)
{
    const RlTrack *track = rl_capture_track(capture, number);
    RlCounterTrack *own = &counter->tracks[number];
    const guint32 calls = track->n_records / 2;
    guint32 ordinal = rl_track_find_function(track, 0, calls, counted), step = 0;
    if (ordinal == calls)
        return TRUE;
    if (!rl_bitset_init(&own->counted, calls) || !rl_bitset_init(&own->steps.ups, calls))
        return FALSE;
    do {
        rl_bitset_add(&own->counted, ordinal);
        if (counter->signs[rl_track_function(track, ordinal)] > 0)
            rl_bitset_add(&own->steps.ups, step);
        ordinal = rl_track_find_function(track, ordinal + 1, calls, counted);
    } while (rl_progress_pace(progress, step++, calls) && ordinal < calls);
    rl_bitset_seal(&own->counted);
    /* The words past the last step are never touched, and so take no memory. */
    own->steps.ups.n_words = step / 64 + 1;
    counter->only_track = counter->calls == 0 ? number : RL_NONE;
    counter->calls += step;
    return seal_steps(&own->steps, step);
}

/* Goes through one track's counted calls. */
typedef struct {
    const RlCapture *capture;
    const guint8 *counted; /* for each function */
    guint32 track, record, step;
    gsize next_block;
    guint64 bits; /* what is left of the block before that */
    gint64 ns;
    double at; /* the Spread position; negative until a tie needs it */
} Cursor;

static gboolean advance(Cursor *cursor)
{
    const RlTrack *track = rl_capture_track(cursor->capture, cursor->track);
    while (!cursor->bits) {
        if (cursor->next_block == track->blocks.length)
            return FALSE;
        cursor->bits = rl_track_match_block(track, cursor->next_block++, cursor->counted);
    }
    cursor->record = (guint32)((cursor->next_block - 1) * RL_BLOCK_RECORDS) +
                     (guint32)__builtin_ctzll(cursor->bits);
    cursor->bits &= cursor->bits - 1;
    cursor->ns = rl_track_tick(track, cursor->record);
    cursor->at = -1;
    return TRUE;
}

static double spread_position(Cursor *cursor)
{
    if (cursor->at < 0)
        cursor->at = rl_spread_position(cursor->capture, cursor->track, cursor->record);
    return cursor->at;
}

static gboolean is_earlier(Cursor *a, Cursor *b)
{
    if (a->ns != b->ns)
        return a->ns < b->ns;
    return spread_position(a) != spread_position(b) ? a->at < b->at : a->track < b->track;
}

static void sift_down(Cursor **heap, guint count, guint parent)
{
    for (guint child = 2 * parent + 1; child < count; parent = child, child = 2 * child + 1) {
        child += child + 1 < count && is_earlier(heap[child + 1], heap[child]);
        if (!is_earlier(heap[child], heap[parent]))
            return;
        Cursor *later = heap[parent];
        heap[parent] = heap[child];
        heap[child] = later;
    }
}

/* The tracks' own extremes would only bound those of their sum: one thread may free what another
 * allocates. */
static gboolean merge_tracks(RlCounter *counter, Cursor start, const RlProgress *progress)
{
    const guint32 tracks = start.capture->tracks->len;
    if (counter->calls >= G_MAXUINT32 ||
        !rl_bitset_init(&counter->merged.ups, (guint32)counter->calls))
        return FALSE;
    g_autofree Cursor *cursors = g_new(Cursor, tracks);
    g_autofree Cursor **heap = g_new(Cursor *, tracks);
    guint count = 0;
    for (; start.track < tracks; start.track++) {
        cursors[count] = start;
        heap[count] = &cursors[count];
        if (counter->tracks[start.track].counted.total > 0 && advance(heap[count]))
            count++;
    }
    for (guint parent = count / 2; parent-- > 0;)
        sift_down(heap, count, parent);
    for (guint32 step = 0; count > 0 && rl_progress_pace(progress, step, (guint64)counter->calls);
         step++) {
        if (rl_bitset_has(&counter->tracks[heap[0]->track].steps.ups, heap[0]->step++))
            rl_bitset_add(&counter->merged.ups, step);
        if (!advance(heap[0]))
            heap[0] = heap[--count];
        sift_down(heap, count, 0);
    }
    return seal_steps(&counter->merged, (gsize)counter->calls);
}

static gboolean count(RlCounter *counter, const RlCounterRule *rule, const RlCapture *capture,
                      const RlProgress *progress)
{
    const RlNames *names = &capture->facts->functions;
    g_autofree guint8 *adds = rl_names_match(names, (const char *const *)rule->add, RL_MATCH_WHOLE);
    g_autofree guint8 *subtracts =
        rl_names_match(names, (const char *const *)rule->subtract, RL_MATCH_WHOLE);
    *counter = (RlCounter){.name = g_strdup(rule->name),
                           .balanced = rule->add && rule->subtract,
                           .signs = g_new0(gint8, rl_names_count(names) + 1),
                           .tracks = g_new0(RlCounterTrack, capture->tracks->len)};
    g_autofree guint8 *counted = g_new0(guint8, rl_names_count(names) + 1);
    gboolean any = FALSE;
    for (guint32 function = 0; function < rl_names_count(names); function++) {
        counter->signs[function] = (gint8)(adds[function] - subtracts[function]);
        any |= counted[function] = counter->signs[function] != 0;
    }
    for (guint32 track = 0; any && track < capture->tracks->len; track++)
        if (!count_track(counter, capture, track, counted, progress))
            return FALSE;
    return counter->only_track != RL_NONE || !rl_progress_check(progress, NULL) ||
           merge_tracks(counter, (Cursor){.capture = capture, .counted = counted}, progress);
}

/* In the middle half of some track's calls. */
static gboolean counts_in_mid_run(const RlCounter *counter, const RlCapture *capture)
{
    for (guint32 track = 0; track < capture->tracks->len; track++) {
        const RlBitset *counted = &counter->tracks[track].counted;
        const guint32 calls = rl_capture_track(capture, track)->n_records / 2;
        if (counted->total > 0 && rl_bitset_count_below(counted, calls - calls / 4) >
                                      rl_bitset_count_below(counted, calls / 4))
            return TRUE;
    }
    return FALSE;
}

static void list_unmatched(GString *list, const RlNames *names, const char *counter,
                           char *const *patterns)
{
    for (; patterns && *patterns; patterns++) {
        g_autofree guint8 *matches =
            rl_names_match(names, (const char *[]){*patterns, NULL}, RL_MATCH_WHOLE);
        g_autofree char *safe = rl_text_safe(*patterns, strlen(*patterns));
        if (*safe && !memchr(matches, 1, rl_names_count(names)))
            g_string_append_printf(list, "%s%s [%s]", list->len ? ", " : "", safe, counter);
    }
}

static char *remark_on_unmatched(const RlNames *names, const GPtrArray *rules)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < rules->len; i++) {
        const RlCounterRule *rule = rules->pdata[i];
        if (!rl_counter_rule_is_preset(rule)) {
            list_unmatched(list, names, rule->name, rule->add);
            list_unmatched(list, names, rule->name, rule->subtract);
        }
    }
    if (list->len == 0)
        return NULL;
    return g_strdup_printf(
        _("These names match no function in the capture, and count nothing: %s. Check the spelling, and separate names with “;”."),
        list->str);
}

RlCounters *rl_counters_new(RlCapture *capture, const GPtrArray *rules, const RlProgress *progress,
                            GError **error)
{
    g_autoptr(RlCounters) counters = g_atomic_rc_box_new(RlCounters);
    const gboolean has_calls = rl_has(capture->facts, RL_CALLS);
    *counters = (RlCounters){
        rl_capture_ref(capture), g_ptr_array_new(), g_hash_table_new_full(NULL, NULL, NULL, g_free),
        has_calls ? remark_on_unmatched(&capture->facts->functions, rules) : NULL};
    for (guint i = 0; has_calls && i < rules->len; i++) {
        RlCounter *counter = g_new(RlCounter, 1);
        const gboolean counted = count(counter, rules->pdata[i], capture, progress);
        counter->preset = rl_counter_rule_is_preset(rules->pdata[i]);
        counter->has_lane = counted && (!counter->preset || counts_in_mid_run(counter, capture));
        if (counted && counter->calls > 0)
            g_ptr_array_add(counters->counters, counter);
        else
            free_counter(counter, capture->tracks->len);
        if (!counted && !rl_fail_memory(error))
            return NULL;
    }
    for (guint i = 0; i < capture->facts->series->len; i++) {
        RlSeries *series = capture->facts->series->pdata[i];
        RlExtentTree *tree =
            rl_extent_tree_new(scan_samples, series->samples.data, series->samples.length);
        if (!tree && !rl_fail_memory(error))
            return NULL;
        g_hash_table_insert(counters->trees, series, tree);
    }
    return rl_progress_check(progress, error) ? g_steal_pointer(&counters) : NULL;
}
