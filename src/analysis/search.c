/* Scans each track for the calls that match, and marks them in a bit set. */
#include <rankline/analysis/search.h>

static void clear_search(gpointer data)
{
    RlSearch *search = data;
    for (guint32 track = 0; track < search->capture->tracks->len; track++) {
        rl_bitset_clear(&search->tracks[track].enters);
        rl_bitset_clear(&search->tracks[track].inside);
        rl_bitset_clear(&search->tracks[track].calls);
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

char *rl_path_pattern(const char *const *path)
{
    GString *pattern = g_string_new(NULL);
    for (const char *const *name = path; *name; name++) {
        g_autoptr(GString) doubled = g_string_new(*name);
        g_string_replace(doubled, "\"", "\"\"", 0);
        g_string_append_printf(pattern, "%s\"%s\"",
                               name > path ? " > "
                               : name[1]   ? ""
                                           : "> ",
                               doubled->str);
    }
    return g_string_free(pattern, FALSE);
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " ");
}

GStrv rl_path_pattern_parse(const char *pattern)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GString) name = g_string_new(NULL);
    const char *at = skip_spaces(pattern ? pattern : "");
    gboolean is_path = *at == '>';
    for (at = skip_spaces(at + is_path); *at == '"'; at = skip_spaces(at + 1)) {
        g_string_truncate(name, 0);
        for (at++; *at && (*at != '"' || at[1] == '"'); at += *at == '"' ? 2 : 1)
            g_string_append_c(name, *at);
        if (!*at)
            return NULL;
        g_strv_builder_add(names, name->str);
        at = skip_spaces(at + 1);
        if (*at != '>')
            return !*at && is_path ? g_strv_builder_end(names) : NULL;
        is_path = TRUE;
    }
    return NULL;
}

/* Some functions at any rank, or else one path. */
typedef struct {
    const guint8 *functions;
    const guint32 *path;
    guint32 length;
} Wanted;

/* Bit i: record i of the block enters the path's last call. The first `open` calls of the path are
 * open, as far as the last enter tells. */
static guint64 match_path(const RlTrack *track, guint32 first, const Wanted *wanted, guint32 *open)
{
    const RlBlock *block = rl_track_block(track, first);
    guint32 ordinal = rl_track_ordinal(track, first), depth = block->depth;
    guint64 named = 0;
    for (guint64 bits = block->enters; bits; bits &= bits - 1, depth += 2, ordinal++) {
        const guint32 at = (guint32)__builtin_ctzll(bits), rank = depth - at;
        if (rank > *open || rank >= wanted->length)
            continue;
        *open = rank + (rl_track_function(track, ordinal) == wanted->path[rank]);
        named |= (guint64)(*open == wanted->length) << at;
    }
    return named;
}

typedef struct {
    RlTrackMatches *matches;
    const RlTrack *track;
    gint64 at_least_ns;
    guint32 *next;      /* for each rank, its next call's number in `matches->calls` */
    guint32 inside_end; /* where the latest outermost match leaves */
} Scan;

/* `named` has a bit for each record of the block that enters a wanted function. */
static void search_block(Scan *scan, guint32 first, guint64 named)
{
    const RlTrackMatches matches = *scan->matches;
    const RlBlock *block = rl_track_block(scan->track, first);
    const RlCall *calls = rl_track_call(scan->track, 0, 0);
    guint32 inside_end = scan->inside_end;
    gsize rank = block->depth;
    for (guint64 bits = block->enters; bits; bits &= bits - 1, rank += 2) {
        const guint32 at = (guint32)__builtin_ctzll(bits), number = scan->next[rank - at]++;
        guint64 match = named >> at & 1;
        if (G_UNLIKELY(scan->at_least_ns > 0) && match &&
            rl_call_duration(scan->track, &calls[number]) < scan->at_least_ns) {
            named ^= match << at;
            match = 0;
        }
        /* Which calls match is as good as random, so nothing branches on it. */
        const guint32 leave = calls[number & -(guint32)match].leave & -(guint32)match;
        inside_end = MAX(inside_end, leave);
        matches.calls.words[number / 64] |= match << number % 64;
        matches.inside.words[number / 64] |= (guint64)(first + at < inside_end) << number % 64;
    }
    matches.enters.words[first / 64] = named;
    scan->inside_end = inside_end;
}

static void search_track(RlTrackMatches *matches, const RlTrack *track, const Wanted *wanted,
                         gint64 at_least_ns, const RlProgress *progress)
{
    g_autofree guint32 *next = g_new0(guint32, track->n_ranks + 1);
    for (guint32 rank = 0; rank < track->n_ranks; rank++)
        next[rank] = rl_track_row_start(track, rank);
    Scan scan = {matches, track, at_least_ns, next, 0};
    guint32 open = 0;
    const gsize blocks = track->blocks.length;
    for (gsize block = 0; block < blocks && rl_progress_pace(progress, block, blocks); block++)
        search_block(&scan, (guint32)block * RL_BLOCK_RECORDS,
                     wanted->functions
                         ? rl_track_match_block(track, block, wanted->functions)
                         : match_path(track, (guint32)block * RL_BLOCK_RECORDS, wanted, &open));
    rl_bitset_seal(&matches->calls);
    rl_bitset_seal(&matches->enters);
}

static RlSearch *search_for(RlCapture *capture, const Wanted *wanted, gint64 at_least_ns,
                            const RlProgress *progress, GError **error)
{
    g_autoptr(RlSearch) search = g_atomic_rc_box_new0(RlSearch);
    search->capture = rl_capture_ref(capture);
    search->tracks = g_new0(RlTrackMatches, capture->tracks->len);
    for (guint32 i = 0; i < capture->tracks->len; i++) {
        const RlTrack *track = rl_capture_track(capture, i);
        RlTrackMatches *matches = &search->tracks[i];
        if (!rl_bitset_init(&matches->enters, track->n_records) ||
            !rl_bitset_init(&matches->inside, track->n_records / 2) ||
            !rl_bitset_init(&matches->calls, track->n_records / 2)) {
            rl_fail_memory(error);
            return NULL;
        }

        matches->before = search->count;
        search_track(matches, track, wanted, at_least_ns, progress);
        search->count += matches->calls.total;
    }
    return rl_progress_check(progress, error) ? g_steal_pointer(&search) : NULL;
}

RlSearch *rl_search_new(RlCapture *capture, const char *pattern, gint64 at_least_ns,
                        const RlProgress *progress, GError **error)
{
    g_auto(GStrv) names = rl_path_pattern_parse(pattern);
    if (names) {
        const guint32 length = g_strv_length(names);
        g_autofree guint32 *path = g_new(guint32, length);
        for (guint32 rank = 0; rank < length; rank++)
            path[rank] = rl_names_find(&capture->facts->functions, names[rank]);
        return search_for(capture, &(Wanted){NULL, path, length}, at_least_ns, progress, error);
    }
    g_autofree guint8 *wanted =
        rl_names_match(&capture->facts->functions, (const char *[]){pattern ? pattern : "", NULL},
                       RL_MATCH_SUBSTRING);
    return search_for(capture, &(Wanted){.functions = wanted}, at_least_ns, progress, error);
}

RlSearch *rl_search_new_for_function(RlCapture *capture, guint32 function,
                                     const RlProgress *progress, GError **error)
{
    g_autofree guint8 *wanted = g_new0(guint8, rl_names_count(&capture->facts->functions));
    wanted[function] = TRUE;
    return search_for(capture, &(Wanted){.functions = wanted}, 0, progress, error);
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
    const guint32 row = rl_track_row_start(rl_capture_track(search->capture, calls.first.track),
                                           calls.first.rank),
                  first = row + calls.first.index;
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
