/* Looks through a track for nesting that one thread could not have made.
 *
 * It is proof if a function that only blocks holds a call of the API. It is a hint if such a
 * function holds itself; or, where API calls seldom nest, if one call of the driver holds two
 * swaps or an API call never ends and holds many more of itself. On a hint, the inferred threads
 * are kept only if they are sure and some exit closes another call than it did. With neither,
 * the track stays as it is. */
#include "evidence.h"

#include <rankline/capture/roles.h>

#define CHECKED_SWAPS 64U
/* The API nests often if more than one of so many calls holds another. Fewer calls cannot show
 * that. */
#define NESTING_PARTS 16U
#define LEAST_HINTING_CALLS 32U
#define MOST_HINTING_CALLS 4096U
#define LEAST_REPEATS 16U
/* A function that repeats at all does so within this many. */
#define SEARCHED_RECORDS (1U << 16)
/* A program reaches the driver within so many. */
#define SEARCHED_RANKS 256U

guint32 rl_track_stretch_end(const RlTrack *track, guint32 first, gboolean listing)
{
    const gsize next = rl_array_search(&track->unfinished, sizeof(guint32), first);
    if (next < track->unfinished.length)
        return RL_ITEMS(&track->unfinished, guint32)[next];
    guint32 end = track->n_records;
    while (listing && end > first && rl_track_depth(track, end - 1) > rl_track_depth(track, end))
        end--;
    return end;
}

/* The roles of a block's calls together. Every capture pays for this, so it is inlined for the
 * usual widths. */
G_ALWAYS_INLINE static inline guint roles_between(const RlTrack *track, const RlRoleSet *roles,
                                                  guint32 ordinal, guint32 end, guint width)
{
    guint all = 0;
#pragma GCC unroll 8
    for (; ordinal < end; ordinal++)
        all |= roles[rl_packed_number(track->functions.data, width, ordinal)];
    return all;
}

typedef struct {
    const RlTrack *track;
    const RlRoleSet *roles;
    guint32 blocked_at;          /* the rank of the outermost open call that blocks, or RL_NONE */
    guint32 blocked_in;          /* its function */
    guint32 swap, previous_swap; /* where the last two enter */
    guint32 next_check;
    RlEvidence evidence;
    gboolean blocks_in_itself;
} Scan;

/* A program's main loop may be spelt like a function of the driver, but it is called only once. */
static gboolean is_of_driver(const Scan *scan, guint32 enter)
{
    const RlTrack *track = scan->track;
    const guint32 function = rl_track_entered(track, enter), own = rl_track_ordinal(track, enter);
    const guint32 reach = SEARCHED_RECORDS / 2, end = MIN(track->n_records / 2, own + reach);
    if (scan->roles[function] & RL_ROLE_API)
        return TRUE;
    for (guint32 ordinal = own - MIN(own, reach);
         scan->roles[function] & RL_ROLE_DRIVER && ordinal < end; ordinal++)
        if (ordinal != own && rl_track_function(track, ordinal) == function)
            return TRUE;
    return FALSE;
}

/* Where the outermost call of the driver that is open before `record` enters, or RL_NONE. */
static guint32 find_driver_call(const Scan *scan, guint32 record)
{
    g_autofree guint32 *open = rl_track_find_enclosing(scan->track, record);
    for (guint32 rank = 0; rank < MIN(rl_track_depth(scan->track, record), SEARCHED_RANKS); rank++)
        if (is_of_driver(scan, open[rank]))
            return open[rank];
    return RL_NONE;
}

static void check_swaps(Scan *scan)
{
    if (find_driver_call(scan, scan->swap) < scan->previous_swap)
        scan->evidence = MAX(scan->evidence, RL_EVIDENCE_HINT);
    scan->next_check = scan->swap + scan->track->n_records / CHECKED_SWAPS;
}

static void scan_block(Scan *scan, guint32 first, guint32 ordinal)
{
    const RlBlock *block = rl_track_block(scan->track, first);
    guint32 twice = block->depth;
    for (guint64 bits = block->enters; bits; bits &= bits - 1, twice += 2) {
        const guint32 at = (guint32)__builtin_ctzll(bits), rank = twice - at;
        const guint32 function = rl_track_function(scan->track, ordinal++);
        const guint role = scan->roles[function];
        if (scan->blocked_at == RL_NONE || rank <= scan->blocked_at) {
            scan->blocked_at = role & RL_ROLE_BLOCKS ? rank : RL_NONE;
            scan->blocked_in = function;
        } else if (role & RL_ROLE_API) {
            scan->evidence = RL_EVIDENCE_PROOF;
        } else {
            scan->blocks_in_itself |= function == scan->blocked_in;
        }
        if (role & RL_ROLE_SWAP && role & RL_ROLE_API) {
            scan->previous_swap = scan->swap;
            scan->swap = first + at;
            if (scan->swap >= scan->next_check)
                check_swaps(scan);
        }
    }
}

/* Without frames, a lost exit shows as an API call that never ends and keeps calling itself. */
static gboolean holds_itself(const Scan *scan, guint32 end)
{
    const RlTrack *track = scan->track;
    const guint32 enter = find_driver_call(scan, end);
    guint32 repeats = 0;
    if (enter == RL_NONE || !(scan->roles[rl_track_entered(track, enter)] & RL_ROLE_API))
        return FALSE;
    const guint32 function = rl_track_entered(track, enter), deepest = rl_track_depth(track, end);
    for (guint32 record = enter + 1; record < MIN(end, enter + SEARCHED_RECORDS); record++)
        repeats += rl_track_depth(track, record + 1) > rl_track_depth(track, record) &&
                   rl_track_depth(track, record) <= deepest &&
                   rl_track_entered(track, record) == function;
    return repeats >= LEAST_REPEATS;
}

/* A hint means nothing where calls of the API often hold others, and yet end. */
static gboolean api_often_nests(const Scan *scan)
{
    const RlTrack *track = scan->track;
    /* By rank: for an open call of the API, how many of those there had been, with itself. */
    g_autofree guint32 *numbers = g_new0(guint32, track->n_ranks + 1);
    const guint32 end = rl_track_real_end(track);
    guint32 calls = 0, holders = 0;
    for (guint32 record = 0; record < end && calls < MOST_HINTING_CALLS; record++) {
        const guint32 before = rl_track_depth(track, record),
                      after = rl_track_depth(track, record + 1);
        if (after > before)
            numbers[before] =
                scan->roles[rl_track_entered(track, record)] & RL_ROLE_API ? ++calls : 0;
        else
            holders += numbers[after] > 0 && numbers[after] < calls;
    }
    return holders > calls / NESTING_PARTS || calls < LEAST_HINTING_CALLS;
}

RlEvidence rl_find_mixing(const RlCapture *capture, guint32 number, const RlRoleSet *roles)
{
    const RlTrack *track = rl_capture_track(capture, number);
    Scan scan = {track, roles, .blocked_at = RL_NONE};
    guint known = 0;
    for (guint32 function = 0; function < rl_names_count(&capture->facts->functions); function++)
        known |= roles[function];
    if (!(known & (RL_ROLE_API | RL_ROLE_BLOCKS)))
        return RL_EVIDENCE_NONE;
    for (guint32 first = 0, ordinal = 0, end;
         known & (RL_ROLE_BLOCKS | RL_ROLE_SWAP) && first < track->n_records &&
         scan.evidence != RL_EVIDENCE_PROOF;
         first += RL_BLOCK_RECORDS, ordinal = end) {
        end = ordinal + rl_count_bits(rl_track_block(track, first)->enters);
        const guint all = track->function_width == 1 ? roles_between(track, roles, ordinal, end, 1)
                          : track->function_width == 2
                              ? roles_between(track, roles, ordinal, end, 2)
                              : roles_between(track, roles, ordinal, end, 4);
        if (scan.blocked_at != RL_NONE || all & (RL_ROLE_BLOCKS | RL_ROLE_SWAP))
            scan_block(&scan, first, ordinal);
    }
    if (scan.blocks_in_itself)
        return MAX(scan.evidence, RL_EVIDENCE_HINT);
    if (scan.evidence == RL_EVIDENCE_PROOF || !(known & RL_ROLE_API))
        return scan.evidence;
    check_swaps(&scan);
    const gboolean hinted =
        scan.evidence == RL_EVIDENCE_HINT ||
        (!capture->facts->estimated && holds_itself(&scan, rl_track_real_end(track)));
    return hinted && !api_often_nests(&scan) ? RL_EVIDENCE_HINT : RL_EVIDENCE_NONE;
}
