/* Remembers decoded track events by their bytes. */
#include "event-cache.h"

#define SLOT_BITS 9U
#define MAX_CACHED_BYTES 23U

typedef struct {
    const Pf__Event *event;
    guint8 length, bytes[MAX_CACHED_BYTES];
} Slot;

struct RlEventCache {
    RlArena *arena;
    Slot slots[1U << SLOT_BITS];
};

RlEventCache *rl_event_cache_new(RlArena *arena)
{
    RlEventCache *cache = g_new0(RlEventCache, 1);
    cache->arena = arena;
    return cache;
}

static Slot *find_slot(RlEventCache *cache, ProtobufCBinaryData bytes)
{
    guint32 hash = 0;
    for (gsize i = 0; i < bytes.len; i++)
        hash = hash * 33 + bytes.data[i];
    return &cache->slots[hash * 0x9e3779b1U >> (32 - SLOT_BITS)];
}

const Pf__Event *rl_event_cache_decode(RlEventCache *cache, ProtobufCBinaryData bytes)
{
    if (rl_arena_is_filled(cache->arena)) {
        rl_arena_reset(cache->arena);
        memset(cache->slots, 0, sizeof cache->slots);
    }
    Slot *slot = bytes.len > 0 && bytes.len <= MAX_CACHED_BYTES ? find_slot(cache, bytes) : NULL;
    if (slot && slot->length == bytes.len && memcmp(slot->bytes, bytes.data, bytes.len) == 0)
        return slot->event;
    const Pf__Event *event = pf__event__unpack(&cache->arena->allocator, bytes.len, bytes.data);
    if (slot) {
        slot->event = event;
        slot->length = (guint8)bytes.len;
        memcpy(slot->bytes, bytes.data, bytes.len);
    }
    return event;
}
