/* Fills and grows a map. Its hash has a random multiplier, so that no file can make keys
 * collide. */
#include <rankline/base/map.h>

#include <rankline/base/array.h>

#define FIRST_SLOTS 16U
/* A small table is kept sparse: a collision costs a mispredicted branch on the hottest path. */
#define SPARSE_SLOTS 16384U

void rl_map_init(RlMap *map)
{
    *map = (RlMap){.slots = g_new(RlMapSlot, FIRST_SLOTS),
                   .mask = FIRST_SLOTS - 1,
                   .shift = 64 - g_bit_storage(FIRST_SLOTS - 1),
                   .multiplier = rl_random_multiplier()};
    memset(map->slots, 0xff, FIRST_SLOTS * sizeof(RlMapSlot));
}

void rl_map_clear(RlMap *map)
{
    g_free(map->slots);
    *map = (RlMap){0};
}

static gboolean grow(RlMap *map)
{
    RlMap larger = *map;
    larger.mask = map->mask * 2 + 1;
    larger.shift--;
    larger.slots = rl_prefer_huge_pages(g_try_new(RlMapSlot, larger.mask + 1));
    if (!larger.slots)
        return FALSE;
    memset(larger.slots, 0xff, (larger.mask + 1) * sizeof(RlMapSlot));
    for (gsize i = 0; i <= map->mask; i++)
        if (map->slots[i].value != RL_NONE)
            *rl_map_slot(&larger, map->slots[i].key) = map->slots[i];
    g_free(map->slots);
    *map = larger;
    return TRUE;
}

gboolean rl_map_set(RlMap *map, guint64 key, guint32 value)
{
    if (!map->slots)
        rl_map_init(map);
    if (map->count * (map->mask < SPARSE_SLOTS ? 16 : 2) > map->mask && !grow(map))
        return FALSE;
    RlMapSlot *slot = rl_map_slot(map, key);
    map->count += slot->value == RL_NONE;
    *slot = (RlMapSlot){key, value};
    return TRUE;
}
