/* A counter's balance by caller. */
#include <rankline/analysis/counters.h>

#include <rankline/capture/enters.h>

typedef struct {
    gint64 added, subtracted;
    guint32 track, last_record;
} Tally;

/* Tallies the calls that begin in `records` under their callers; `root` stands for rank 0. */
static void tally_track(const RlCounter *counter, const RlCapture *capture, guint32 number,
                        RlRecords records, Tally *tallies, guint32 root, const RlProgress *progress)
{
    const RlTrack *track = rl_capture_track(capture, number);
    /* The caller of a call of each rank. */
    g_autofree guint32 *callers = g_new0(guint32, track->n_ranks + 1);
    g_autofree guint32 *enclosing = rl_track_find_enclosing(track, records.first);
    callers[0] = root;
    for (guint32 rank = 0; rank < rl_track_depth(track, records.first); rank++)
        callers[rank + 1] = rl_track_entered(track, enclosing[rank]);
    guint32 counted = 0;
    for (RlEnters call = rl_enters_start(track, records.first, records.end);
         rl_enters_next(&call);) {
        callers[call.rank + 1] = call.function;
        const gint8 sign = counter->signs[call.function];
        if (sign == 0)
            continue;
        Tally *tally = &tallies[callers[call.rank]];
        *(sign > 0 ? &tally->added : &tally->subtracted) += 1;
        tally->last_record = call.record;
        tally->track = number;
        if (!rl_progress_pace(progress, counted++, counter->tracks[number].counted.total))
            return;
    }
}

static gboolean is_shown(const RlCapture *shown, guint32 track)
{
    return !shown->source || rl_capture_count_tracks(shown->source) == 1 ||
           rl_capture_track(shown, track)->n_records > 0;
}

/* One tally for each function, one for rank 0, and one for them all. The caller frees them. */
static Tally *tally_callers(const RlCounter *counter, const RlCapture *capture,
                            const RlCapture *shown, const RlRange *range,
                            const RlProgress *progress)
{
    const guint32 root = rl_names_count(&capture->facts->functions);
    Tally *tallies = g_new0(Tally, root + 2), *all = &tallies[root + 1];
    for (guint32 track = 0; track < capture->tracks->len; track++)
        if (counter->tracks[track].counted.total > 0 && is_shown(shown, track))
            tally_track(counter, capture, track, rl_range_records(capture, range, track), tallies,
                        root, progress);
    for (const Tally *tally = tallies; tally < all; tally++)
        if (tally->added + tally->subtracted > 0)
            *all = (Tally){all->added + tally->added, all->subtracted + tally->subtracted,
                           tally->track, tally->last_record};
    return tallies;
}

static gint64 balance(const Tally *tally)
{
    return tally->added - tally->subtracted;
}

static int largest_balance_first(gconstpointer a, gconstpointer b, gpointer data)
{
    const Tally *tallies = data;
    return RL_COMPARE(balance(&tallies[*(const guint32 *)b]),
                      balance(&tallies[*(const guint32 *)a]));
}

static RlLink link_to_last_call(const RlCapture *shown, const Tally *tally)
{
    const guint32 record = rl_record_from_source(shown, tally->track, tally->last_record);
    const gboolean exists = tally->added + tally->subtracted > 0 &&
                            record < rl_capture_track(shown, tally->track)->n_records;
    return rl_link_to_record(exists ? (RlCallRecord){tally->track, record} : RL_NO_CALL_RECORD);
}

/* Growth is taken over whole frames: what start-up allocates is no leak. */
static void add_rows(RlTable *table, const char *name, Tally *tallies, const Tally *in_frames,
                     guint32 frames)
{
    const guint32 root = rl_names_count(&table->capture->facts->functions), all = root + 1;
    g_autoptr(GArray) callers = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 caller = 0; caller <= root; caller++)
        if (tallies[caller].added + tallies[caller].subtracted > 0)
            g_array_append_val(callers, caller);
    g_array_sort_with_data(callers, largest_balance_first, tallies);
    g_array_prepend_val(callers, all);
    for (guint i = 0; i < callers->len; i++) {
        const guint32 caller = g_array_index(callers, guint32, i);
        const Tally *tally = &tallies[caller];
        const char *text = caller < root    ? rl_capture_function(table->capture, caller)
                           : caller == root ? RL_RANK_ZERO
                                            : "";
        rl_table_add(
            table, link_to_last_call(table->capture, tally),
            (RlCell[]){{.text = name},
                       {.text = rl_counter_title(name)},
                       {.text = text},
                       {.text = caller == all ? _("(all callers)") : text},
                       {tally->added},
                       {tally->subtracted},
                       {balance(tally)},
                       {in_frames ? balance(&in_frames[caller]) * 1000 / frames : RL_NO_VALUE}});
    }
}

RlTable *rl_counters_table(const RlCounters *counters, const RlSubject *subject,
                           const RlProgress *progress)
{
    static const RlTableColumn columns[] = {
        {"counter", NULL, RL_KIND_TEXT, FALSE},
        {NULL, N_("Counter"), RL_KIND_TEXT, FALSE},
        {"caller", NULL, RL_KIND_TEXT, FALSE},
        {NULL, N_("Caller"), RL_KIND_TEXT, FALSE},
        {"added", N_("Added"), RL_KIND_COUNT, FALSE},
        {"subtracted", N_("Subtracted"), RL_KIND_COUNT, FALSE},
        {"balance", N_("Balance"), RL_KIND_COUNT, TRUE},
        {"growth_per_frame", N_("Growth per frame"), RL_KIND_RATE, FALSE}};
    const RlFrameSummary summary = rl_frames_summarise(subject);
    const guint32 frames = summary.end - summary.first;
    const RlRange range = rl_range_to_source(subject->capture, subject->range);
    const RlRange frames_range =
        frames ? rl_frames_range(subject->frames, counters->capture, summary.first, summary.end - 1)
               : range;
    RlTable *table = rl_table_new(columns, G_N_ELEMENTS(columns), subject->capture);
    table->caption = g_strdup(counters->remark);
    /* A leak shows in the balance and its growth, so what was added and subtracted gives way. */
    table->minor = 1U << 4 | 1U << 5;
    for (guint i = 0; i < counters->counters->len; i++) {
        const RlCounter *counter = counters->counters->pdata[i];
        g_autofree Tally *tallies =
            tally_callers(counter, counters->capture, subject->capture, &range, progress);
        g_autofree Tally *in_frames = frames
                                          ? tally_callers(counter, counters->capture,
                                                          subject->capture, &frames_range, progress)
                                          : NULL;
        add_rows(table, counter->name, tallies, in_frames, frames);
    }
    return table;
}
