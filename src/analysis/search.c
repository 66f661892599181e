#include <rankline/search.h>

static void clear_search(gpointer data)
{
    RlSearch *search = data;
    for (guint32 track = 0; track < search->capture->tracks->len; track++) {
        rl_bitset_clear(&search->tracks[track].enters);
        rl_bitset_clear(&search->tracks[track].inside);
        rl_bitset_clear(&search->tracks[track].calls);
        g_free(search->tracks[track].row_starts);
    }
    g_free(search->tracks);
    rl_capture_unref(search->capture);
}

RlSearch *rl_search_ref(RlSearch *search)
{
    return g_atomic_rc_box_acquire(search);
}

void rl_search_unref(RlSearch *search)
{
    g_atomic_rc_box_release_full(search, clear_search);
}

static void search_track(RlTrackMatches *matches, const RlTrack *track, const guint8 *wanted,
                         gint64 at_least_ns, const RlJob *job)
{
    guint32 number = 0;
    for (guint32 rank = 0; rank < track->n_ranks; rank++) {
        matches->row_starts[rank] = number;
        const RlCall *call = rl_track_call(track, rank, 0);
        for (const RlCall *end = call + rl_track_row(track, rank)->length; call < end;
             call++, number++) {
            if (number % (1U << 18) == 0 && !rl_job_step(job, number, track->n_records / 2))
                return;
            if (!wanted[rl_row_function(track, rank, call)] ||
                (at_least_ns > 0 && rl_call_duration(track, call) < at_least_ns))
                continue;
            rl_bitset_add(&matches->calls, number);
            rl_bitset_add(&matches->enters, call->enter);
            if (!rl_bitset_has(&matches->inside, call->enter))
                rl_bitset_add_range(&matches->inside, call->enter, call->leave);
        }
    }
    rl_bitset_seal(&matches->calls);
    rl_bitset_seal(&matches->enters);
}

static RlSearch *search_for(RlCapture *capture, const guint8 *wanted, gint64 at_least_ns,
                            const RlJob *job, GError **error)
{
    g_autoptr(RlSearch) search = g_atomic_rc_box_new0(RlSearch);
    search->capture = rl_capture_ref(capture);
    search->tracks = g_new0(RlTrackMatches, capture->tracks->len);
    for (guint32 i = 0; i < capture->tracks->len; i++) {
        const RlTrack *track = rl_capture_track(capture, i);
        RlTrackMatches *matches = &search->tracks[i];
        if (!rl_bitset_init(&matches->enters, track->n_records) ||
            !rl_bitset_init(&matches->inside, track->n_records) ||
            !rl_bitset_init(&matches->calls, track->n_records / 2)) {
            rl_fail_memory(error);
            return NULL;
        }
        matches->row_starts = g_new0(guint32, track->n_ranks + 1);
        matches->before = search->count;
        search_track(matches, track, wanted, at_least_ns, job);
        search->count += matches->calls.total;
    }
    return rl_job_check(job, error) ? g_steal_pointer(&search) : NULL;
}

RlSearch *rl_search_new(RlCapture *capture, const char *pattern, gint64 at_least_ns,
                        const RlJob *job, GError **error)
{
    g_autofree guint8 *wanted =
        rl_names_match(&capture->facts->functions, (const char *[]){pattern ? pattern : "", NULL},
                       RL_MATCH_SUBSTRING);
    return search_for(capture, wanted, at_least_ns, job, error);
}

RlSearch *rl_search_new_for_function(RlCapture *capture, guint32 function, const RlJob *job,
                                     GError **error)
{
    g_autofree guint8 *wanted = g_new0(guint8, rl_names_count(&capture->facts->functions));
    wanted[function] = TRUE;
    return search_for(capture, wanted, 0, job, error);
}

RlCallRef rl_search_nth(const RlSearch *search, guint32 n)
{
    guint32 track = 0;
    while (n - search->tracks[track].before >= search->tracks[track].enters.total)
        track++;
    const RlTrackMatches *matches = &search->tracks[track];
    return rl_call_at_record(search->capture, track,
                             rl_bitset_nth(&matches->enters, n - matches->before));
}

guint32 rl_search_count_before(const RlSearch *search, guint32 track, guint32 record)
{
    return search->tracks[track].before +
           rl_bitset_count_below(&search->tracks[track].enters, record);
}

RlCallRef rl_search_step(const RlSearch *search, guint32 track, guint32 record, gboolean forward)
{
    if (search->count == 0)
        return RL_NO_CALL;
    const guint32 before = rl_search_count_before(search, track, record);
    const guint32 here = (guint32)rl_bitset_has(&search->tracks[track].enters, record);
    return rl_search_nth(search,
                         (forward ? before + here : before + search->count - 1) % search->count);
}

guint32 rl_search_first_among(const RlSearch *search, RlSiblings calls)
{
    const RlTrackMatches *matches = &search->tracks[calls.first.track];
    const RlBitset *set = &matches->calls;
    const guint32 row = matches->row_starts[calls.first.rank], first = row + calls.first.index;
    const guint64 nearby = set->words[first / 64] >> first % 64;
    if (nearby)
        return (guint32)__builtin_ctzll(nearby) < calls.count
                   ? calls.first.index + (guint32)__builtin_ctzll(nearby)
                   : RL_NONE;
    const guint32 before = rl_bitset_count_below(set, first);
    return rl_bitset_count_below(set, first + calls.count) > before
               ? rl_bitset_nth_between(set, before, first, first + calls.count) - row
               : RL_NONE;
}
