/* Judges from its records whether some bytes are a profile.database, and how it was written.
 *
 * The byte order is the one that makes the median of the first ticks smaller. */
#include "database.h"

#include <rankline/base/text.h>

#include "formats/io/input.h"

#define SEARCHED_BYTES 65536
#define RUN_RECORDS 8U
#define SAMPLED_TICKS 4096U

gssize rl_record_size(const guint8 *at, const guint8 *end)
{
    if (at == end)
        return RL_RECORD_CUT;
    gssize size = *at == RL_TYPE_LEAVE ? RL_LEAVE_BYTES : RL_ENTER_BYTES;
    if (*at == RL_TYPE_DEFINE) {
        const gsize room = MIN((gsize)(end - at - 1), RL_MAX_NAME_BYTES + 1);
        const guint8 *name_end = memchr(at + 1, '\0', room);
        if (!name_end && room > RL_MAX_NAME_BYTES)
            return rl_text_is_plain((const char *)at + 1, room) ? RL_RECORD_NAME_TOO_LONG
                                                                : RL_RECORD_INVALID;
        if (!name_end)
            return RL_RECORD_CUT;
        if (name_end == at + 1)
            return RL_RECORD_INVALID;
        size += name_end - at;
    } else if (*at != RL_TYPE_ENTER && *at != RL_TYPE_LEAVE) {
        return RL_RECORD_INVALID;
    }
    return size <= end - at ? size : RL_RECORD_CUT;
}

/* In a search, a name may not hold a byte that could begin a record. That keeps garbage out of
 * names, and it keeps the search linear, as no two candidates then scan the same bytes. */
static gssize candidate_size(const guint8 *at, const guint8 *end)
{
    if (at < end && *at == RL_TYPE_DEFINE) {
        const guint8 *name = at + 1;
        while (name < end && (gsize)(name - at) <= RL_MAX_NAME_BYTES && *name > RL_TYPE_LEAVE)
            name++;
        if (name == end || *name != '\0')
            return RL_RECORD_INVALID;
    }
    return rl_record_size(at, end);
}

gboolean rl_records_follow(const guint8 *at, const guint8 *end, guint count, gboolean swapped,
                           guint64 tick)
{
    for (guint i = 0; i < count; i++) {
        const gssize size = candidate_size(at, end);
        if (size <= 0 || !rl_ticks_are_near(rl_record_tick(at + size, swapped), tick))
            return FALSE;
        at += size;
    }
    return TRUE;
}

/* Where the records that begin at `at` stop, or first reach `limit`. */
static const guint8 *skip_records(const guint8 *at, const guint8 *limit, const guint8 *end)
{
    for (gssize size; at < limit && (size = rl_record_size(at, end)) > 0;)
        at += size;
    return at;
}

static gboolean begins_run(const guint8 *at, const guint8 *end)
{
    const gssize size = candidate_size(at, end);
    for (gboolean swapped = FALSE; size > 0 && swapped <= TRUE; swapped++) {
        /* Tables of small numbers in other binary files also chain, but begin at no boot time. */
        const guint64 tick = rl_record_tick(at + size, swapped);
        if (tick > 0 && tick < (guint64)1 << 56 &&
            rl_records_follow(at, end, RUN_RECORDS, swapped, tick))
            return TRUE;
    }
    return FALSE;
}

static const guint8 *find_first_run(const guint8 *start, const guint8 *end, gboolean whole)
{
    const guint8 *stop = skip_records(start, end, end);
    const gssize next = rl_record_size(stop, end);
    if (next == RL_RECORD_NAME_TOO_LONG ||
        (stop > start && (next == RL_RECORD_CUT || (whole && rl_is_all_padding(stop, end)))))
        return start;
    for (const guint8 *at = start; at < end && at - start < SEARCHED_BYTES; at++)
        if (begins_run(at, end))
            return at;
    return NULL;
}

static int compare_ticks(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(*(const guint64 *)a, *(const guint64 *)b);
}

/* The median of the first ticks when read in that byte order, and their sum to break a tie. */
static guint64 median_tick(const guint8 *at, const guint8 *end, gboolean swapped, double *sum)
{
    guint64 ticks[SAMPLED_TICKS];
    guint count = 0;
    for (gssize size; count < SAMPLED_TICKS && (size = rl_record_size(at, end)) > 0; count++) {
        at += size;
        ticks[count] = rl_record_tick(at, swapped);
        *sum += (double)ticks[count];
    }
    qsort(ticks, count, sizeof *ticks, compare_ticks);
    return count > 0 ? ticks[count / 2] : 0;
}

gboolean rl_database_examine(const guint8 *at, const guint8 *end, gboolean whole,
                             RlDatabaseHead *head)
{
    const guint8 *run = find_first_run(at, end, whole);
    if (!run)
        return FALSE;
    double native_sum = 0, swapped_sum = 0;
    const guint64 native = median_tick(run, end, FALSE, &native_sum);
    const guint64 swapped = median_tick(run, end, TRUE, &swapped_sum);
    head->swapped = swapped < native || (swapped == native && swapped_sum < native_sum);
    head->tick = MIN(native, swapped);
    head->starts_with_garbage = skip_records(at, run, end) != run &&
                                !rl_records_follow(at, end, 1, head->swapped, head->tick);
    return TRUE;
}

gboolean rl_database_is_text_mode(const guint8 *at, const guint8 *damage, const guint8 *end,
                                  gboolean whole)
{
    enum {
        CONFIRMING_BYTES = 8 * RL_ENTER_BYTES
    };
    const guint8 *limit = damage + MIN(end - damage, (gssize)2 * RL_RECORD_MAX_BYTES);
    g_autofree guint8 *mended = g_malloc((gsize)(limit - at) + 1);
    guint8 *out = mended;
    const guint8 *mended_damage = NULL;
    gboolean dropped = FALSE;
    for (const guint8 *in = at; in < limit; in++) {
        if (in == damage)
            mended_damage = out;
        if (*in == '\n' && (in == at || in[-1] != '\r') && in <= damage)
            return FALSE;
        if (*in == '\r' && in + 1 < limit && in[1] == '\n')
            dropped |= in <= damage + RL_ENTER_BYTES;
        else
            *out++ = *in;
    }
    const guint8 *stop = skip_records(mended, out, out);
    return dropped && mended_damage &&
           (stop - mended_damage >= CONFIRMING_BYTES || (whole && limit == end && stop == out));
}
