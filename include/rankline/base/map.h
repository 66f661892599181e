/* A hash table from 64-bit keys to 32-bit values. Unlike GHashTable it reports a lack of memory,
 * and a lookup is inlined: there is one for every call in a capture. */
#pragma once

#include <rankline/base/base.h>

typedef struct {
    guint64 key;
    guint32 value; /* RL_NONE in a free slot */
} RlMapSlot;

/* All zeros is an empty map. */
typedef struct {
    RlMapSlot *slots;
    gsize mask, count;
    guint shift;        /* leaves as many bits of a hash as the mask has */
    guint64 multiplier; /* random, so that no file can make its keys collide */
} RlMap;

/* For a hash that no file can make collide. */
static inline guint64 rl_random_multiplier(void)
{
    return (guint64)g_random_int() << 32 | g_random_int() | 1;
}

/* Gives a new map its slots and its multiplier now, and not with its first key. */
void rl_map_init(RlMap *map);

/* Leaves an empty map. */
void rl_map_clear(RlMap *map);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlMap, rl_map_clear)

/* Adds or replaces. FALSE when memory runs out. */
gboolean rl_map_set(RlMap *map, guint64 key, guint32 value);

/* The slot (borrowed) that holds `key`, or the free one where it would go. There must be slots. */
static inline RlMapSlot *rl_map_slot(const RlMap *map, guint64 key)
{
    gsize at = (gsize)(key * map->multiplier >> map->shift);
    while (map->slots[at].key != key && map->slots[at].value != RL_NONE)
        at = (at + 1) & map->mask;
    return &map->slots[at];
}

/* The value, or RL_NONE. */
static inline guint32 rl_map_get(const RlMap *map, guint64 key)
{
    return G_LIKELY(map->slots) ? rl_map_slot(map, key)->value : RL_NONE;
}
