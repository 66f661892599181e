#include <rankline/analysis/counters.h>

typedef struct {
    gint64 added, subtracted;
    guint32 track, last_record;
} Tally;

static void clear_counters(gpointer data)
{
    RlCounters *counters = data;
    for (guint i = 0; i < counters->counters->len; i++) {
        RlCounter *counter = counters->counters->pdata[i];
        for (guint32 track = 0; track < counters->capture->tracks->len; track++) {
            rl_bitset_clear(&counter->ups[track]);
            rl_bitset_clear(&counter->downs[track]);
        }
        g_free(counter->ups);
        g_free(counter->downs);
        g_free(counter->signs);
        g_free(counter->name);
    }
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

/* Each track's extremes are added up, which bounds those of the sum. */
static void add_extremes(RlCounter *counter, const RlBitset *ups, const RlBitset *downs)
{
    gint64 value = 0, lowest = 0, highest = 0;
    for (gsize word = 0; word < ups->n_words; word++) {
        for (guint64 bits = ups->words[word] | downs->words[word]; bits; bits &= bits - 1) {
            value += ups->words[word] & bits & -bits ? 1 : -1;
            lowest = MIN(lowest, value);
            highest = MAX(highest, value);
        }
    }
    counter->lowest += lowest;
    counter->highest += highest;
    counter->calls += ups->total + downs->total;
}

static gboolean count_track(RlCounter *counter, const guint8 *counted, const RlTrack *track,
                            RlBitset *ups, RlBitset *downs, const RlProgress *progress)
{
    if (!rl_bitset_init(ups, track->n_records / 2) || !rl_bitset_init(downs, track->n_records / 2))
        return FALSE;
    for (gsize block = 0;
         block < track->blocks.length && rl_progress_pace(progress, block, track->blocks.length);
         block++) {
        for (guint64 bits = rl_track_match_block(track, block, counted); bits; bits &= bits - 1) {
            const guint32 ordinal = rl_track_ordinal(track, (guint32)(block * RL_BLOCK_RECORDS) +
                                                                (guint32)__builtin_ctzll(bits));
            rl_bitset_add(counter->signs[rl_track_function(track, ordinal)] > 0 ? ups : downs,
                          ordinal);
        }
    }
    rl_bitset_seal(ups);
    rl_bitset_seal(downs);
    add_extremes(counter, ups, downs);
    if (ups->total + downs->total == 0) {
        rl_bitset_clear(ups);
        rl_bitset_clear(downs);
    }
    return TRUE;
}

static gboolean count(RlCounter *counter, const RlCounterRule *rule, const RlCapture *capture,
                      const RlProgress *progress)
{
    const RlNames *names = &capture->facts->functions;
    g_autofree guint8 *adds = rl_names_match(names, (const char *const *)rule->add, RL_MATCH_WHOLE);
    g_autofree guint8 *subtracts =
        rl_names_match(names, (const char *const *)rule->subtract, RL_MATCH_WHOLE);
    *counter = (RlCounter){.name = g_strdup(rule->name),
                           .signs = g_new0(gint8, rl_names_count(names) + 1),
                           .ups = g_new0(RlBitset, capture->tracks->len),
                           .downs = g_new0(RlBitset, capture->tracks->len)};
    g_autofree guint8 *counted = g_new0(guint8, rl_names_count(names) + 1);
    gboolean any = FALSE;
    for (guint32 function = 0; function < rl_names_count(names); function++) {
        counter->signs[function] = (gint8)(adds[function] - subtracts[function]);
        any |= counted[function] = counter->signs[function] != 0;
    }
    for (guint32 track = 0; any && track < capture->tracks->len; track++)
        if (!count_track(counter, counted, rl_capture_track(capture, track), &counter->ups[track],
                         &counter->downs[track], progress))
            return FALSE;
    return TRUE;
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
    *counters = (RlCounters){rl_capture_ref(capture), g_ptr_array_new_with_free_func(g_free),
                             remark_on_unmatched(&capture->facts->functions, rules)};
    for (guint i = 0; i < rules->len; i++) {
        g_ptr_array_add(counters->counters, g_new(RlCounter, 1));
        if (!count(counters->counters->pdata[i], rules->pdata[i], capture, progress) &&
            !rl_fail_memory(error))
            return NULL;
    }
    return rl_progress_check(progress, error) ? g_steal_pointer(&counters) : NULL;
}

gint64 rl_counter_value(const RlCounter *counter, guint32 track, guint32 ordinal)
{
    if (!counter->ups[track].words)
        return 0;
    return (gint64)rl_bitset_count_below(&counter->ups[track], ordinal) -
           rl_bitset_count_below(&counter->downs[track], ordinal);
}

/* Tallies the calls that begin in `records` under their callers; `root` stands for rank 0. */
static void tally_track(const RlCounter *counter, const RlCapture *capture, guint32 number,
                        RlRecords records, Tally *tallies, guint32 root, const RlProgress *progress)
{
    const RlTrack *track = rl_capture_track(capture, number);
    for (guint32 rank = 0;
         rank < track->n_ranks && rl_progress_step(progress, rank, track->n_ranks); rank++) {
        const RlSiblings calls = rl_records_calls(capture, number, rank, records);
        const RlCall *parent =
            rank
                ? rl_track_call(track, rank - 1, rl_track_find_call(track, rank - 1, records.first))
                : NULL;
        const RlCall *call = rl_capture_call(capture, calls.first);
        for (const RlCall *end = call + calls.count; call < end; call++) {
            const gint8 sign = counter->signs[rl_row_function(track, rank, call)];
            if (sign == 0 || call->enter < records.first)
                continue;
            while (parent && parent->leave < call->enter)
                parent++;
            Tally *tally = &tallies[parent ? rl_row_function(track, rank - 1, parent) : root];
            *(sign > 0 ? &tally->added : &tally->subtracted) += 1;
            tally->last_record =
                tally->track == number ? MAX(tally->last_record, call->enter) : call->enter;
            tally->track = number;
        }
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
        if (counter->ups[track].words && is_shown(shown, track))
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
    return (RlLink){exists ? rl_call_at_record(shown, tally->track, record) : RL_NO_CALL, RL_NONE};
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
                       {.text = caller < root    ? text
                                : caller == root ? _("(rank 0)")
                                                 : _("(all callers)")},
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
