/* Many binary searches of one array at once, so that their cache misses overlap. */
#pragma once

#include <rankline/base/base.h>

#define RL_SEEK_GROUP 64U

typedef gint64 (*RlKeyAt)(const void *items, guint32 index);

/* For each key, the first of items `low` to `high` that is not below it. */
G_ALWAYS_INLINE static inline void rl_seek_between(const void *items, RlKeyAt key_at, guint32 low,
                                                   guint32 high, const gint64 *keys, guint count,
                                                   guint32 *indices)
{
    for (guint i = 0; i < count; i++)
        indices[i] = low;
    for (guint32 length = high - low; length > 0; length /= 2) {
        const guint32 half = length / 2, skip = length - half;
        for (guint i = 0; i < count; i++)
            indices[i] += skip & -(guint32)(key_at(items, indices[i] + half) < keys[i]);
    }
}

/* The last key of each group is found first. The others then lie between two of those. */
G_ALWAYS_INLINE static inline void rl_seek_ascending(const void *items, RlKeyAt key_at,
                                                     guint32 length, const gint64 *keys,
                                                     guint count, guint32 *indices)
{
    guint32 low = 0;
    for (guint start = 0; start < count; start += RL_SEEK_GROUP * RL_SEEK_GROUP) {
        const guint taken = MIN(count - start, RL_SEEK_GROUP * RL_SEEK_GROUP),
                    groups = (taken + RL_SEEK_GROUP - 1) / RL_SEEK_GROUP;
        gint64 bounds[RL_SEEK_GROUP + 1] = {keys[start]};
        guint32 found[RL_SEEK_GROUP + 1];
        for (guint group = 0; group < groups; group++)
            bounds[group + 1] = keys[start + MIN((group + 1) * RL_SEEK_GROUP, taken) - 1];
        rl_seek_between(items, key_at, low, length, bounds, groups + 1, found);
        for (guint group = 0, at = start; group < groups; group++, at += RL_SEEK_GROUP)
            rl_seek_between(items, key_at, found[group], found[group + 1], keys + at,
                            MIN(RL_SEEK_GROUP, count - at), indices + at);
        low = found[groups];
    }
}
