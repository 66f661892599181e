/* Memory for decoded messages, which is all given back at once. protobuf-c allocates for every
 * message and string, and malloc() would take as long as the decoding. */
#pragma once

#include <protobuf-c/protobuf-c.h>
#include <rankline/base/base.h>

#define RL_ARENA_BLOCK_BYTES ((gsize)256 * 1024)

typedef struct {
    ProtobufCAllocator allocator;
    guint8 *block;
    gsize used;     /* of the block */
    gsize total;    /* asked for since the last reset */
    GSList *others; /* further blocks */
    gboolean too_large, no_memory;
} RlArena;

/* The arena must not move afterwards. */
void rl_arena_init(RlArena *arena);
void rl_arena_reset(RlArena *arena);
void rl_arena_clear(RlArena *arena);

/* Whether so little of its block is left that it is time to reset it. */
static inline gboolean rl_arena_is_filled(const RlArena *arena)
{
    return arena->total > RL_ARENA_BLOCK_BYTES / 4 * 3;
}

/* FALSE, with the reason, if the arena has refused memory since it was reset. */
gboolean rl_arena_check(const RlArena *arena, GError **error);
