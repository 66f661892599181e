/* Finds the durations in a slice of a listing, and writes them. */
#include "listing.h"

#define KNOWN_BITS 11U

/* Most lengths repeat, and putting one into words costs more than the rest of its line. */
typedef struct {
    guint64 key; /* 0 in a free place */
    guint8 length;
    char text[23];
} Known;

struct RlDurations {
    const RlFacts *facts;
    guint64 *keys; /* for each call; while it is open, its start */
    Known known[1U << KNOWN_BITS];
};

/* Lengths are below 2^63, so each has two keys, and none has 0. */
static guint64 key_of(const RlTrack *track, gint64 ns, guint32 leave)
{
    const gboolean unfinished = track->unfinished.length > 0 &&
                                leave >= RL_ITEMS(&track->unfinished, guint32)[0] &&
                                rl_call_is_unfinished(track, &(RlCall){.leave = leave});
    return ~((guint64)ns << 1 | (guint64)unfinished);
}

RlDurations *rl_durations_new(const RlCapture *capture, const RlWalk *walk)
{
    const RlTrack *track = walk->track;
    const RlRecords records = walk->records;
    const guint32 enclosing = rl_track_depth(track, records.first);
    guint64 *keys = g_new0(guint64, enclosing + rl_track_ordinal(track, records.end) -
                                        rl_track_ordinal(track, records.first) + 1);
    g_autofree guint32 *open = g_new0(guint32, track->n_ranks + 1);
    guint32 depth = 0, count = 0;
    for (; depth < enclosing; depth++) {
        open[depth] = count;
        keys[count++] = (guint64)rl_track_tick(track, walk->enclosing[depth]);
    }
    RlBatch batch = {0};
    for (guint32 record = records.first; record < records.end; record += batch.count) {
        rl_track_decode(track, record, records.end, &batch);
        for (guint i = 0; i < batch.count; i++) {
            if (batch.enters >> i & 1) {
                open[depth++] = count;
                keys[count++] = (guint64)batch.ticks[i];
            } else {
                guint64 *key = &keys[open[--depth]];
                *key = key_of(track, batch.ticks[i] - (gint64)*key, record + i);
            }
        }
    }
    /* Only the first slice lists the calls that are open at its start. */
    const guint32 listed_from = records.first == walk->whole.first ? 0 : enclosing;
    for (guint32 record = records.end; depth > 0 && open[depth - 1] >= listed_from; record++) {
        guint64 *key = &keys[open[--depth]];
        record = rl_track_find_leave(track, record - 1);
        *key = key_of(track, rl_track_tick(track, record) - (gint64)*key, record);
    }
    RlDurations *durations = g_new0(RlDurations, 1);
    durations->facts = capture->facts;
    durations->keys = keys;
    return durations;
}

void rl_durations_free(RlDurations *durations)
{
    g_free(durations->keys);
    g_free(durations);
}

G_NO_INLINE static char *write_new(const RlFacts *facts, guint64 key, Known *known, char *out)
{
    const RlShortText text = rl_call_length_text(facts, (gint64)(~key >> 1), (~key & 1) != 0);
    const gsize length = strlen(text.text);
    if (length <= sizeof known->text) {
        known->key = key;
        known->length = (guint8)length;
        memcpy(known->text, text.text, sizeof known->text);
    }
    return (char *)memcpy(out, text.text, sizeof text.text) + length;
}

char *rl_durations_write(RlDurations *durations, guint32 index, char *out)
{
    const guint64 key = durations->keys[index];
    Known *known = &durations->known[key * 0x9e3779b97f4a7c15U >> (64 - KNOWN_BITS)];
    if (known->key != key)
        return write_new(durations->facts, key, known, out);
    return (char *)memcpy(out, known->text, sizeof known->text) + known->length;
}
