/* Decodes track events. Most are a few bytes that recur all through a trace, such as "end", so
 * those are remembered. */
#pragma once

#include "arena.h"
#include "formats/perfetto/trace.pb-c.h"

typedef struct RlEventCache RlEventCache;

/* Borrows `arena`, and resets it now and then. Free the cache with g_free(). */
RlEventCache *rl_event_cache_new(RlArena *arena);

/* Borrowed until the next call. NULL if it is malformed, or if the arena refused. */
const Pf__Event *rl_event_cache_decode(RlEventCache *cache, ProtobufCBinaryData bytes);
