/* An allocator for protobuf-c that cuts its pieces from large blocks. */
#include "arena.h"

/* Two bytes of a file can stand for a message a hundred times as large. */
#define MAX_BYTES ((gsize)128 << 20)
#define ALIGNMENT sizeof(guint64)

G_NO_INLINE static void *add_block(RlArena *arena, gsize size)
{
    const gsize capacity = MAX(size, RL_ARENA_BLOCK_BYTES);
    guint8 *block = g_try_malloc(capacity);
    arena->no_memory |= !block;
    if (!block)
        return NULL;
    /* The block that stays is the one with room left. */
    const gboolean replaces = size < RL_ARENA_BLOCK_BYTES / 2;
    arena->others = g_slist_prepend(arena->others, replaces ? arena->block : block);
    if (replaces) {
        arena->block = block;
        arena->used = size;
    }
    return block;
}

static void *allocate(void *data, size_t size)
{
    RlArena *arena = data;
    if (G_UNLIKELY(size > MAX_BYTES - arena->total)) {
        arena->too_large = TRUE;
        return NULL;
    }
    size = (size + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
    arena->total += size;
    if (G_UNLIKELY(size > RL_ARENA_BLOCK_BYTES - arena->used))
        return add_block(arena, size);
    arena->used += size;
    return arena->block + arena->used - size;
}

static void keep(void *data, void *pointer)
{
}

void rl_arena_init(RlArena *arena)
{
    *arena = (RlArena){{allocate, keep, arena}, .block = g_malloc(RL_ARENA_BLOCK_BYTES)};
}

void rl_arena_reset(RlArena *arena)
{
    g_slist_free_full(arena->others, g_free);
    *arena = (RlArena){arena->allocator, .block = arena->block};
}

void rl_arena_clear(RlArena *arena)
{
    rl_arena_reset(arena);
    g_free(arena->block);
}

gboolean rl_arena_check(const RlArena *arena, GError **error)
{
    if (arena->too_large)
        return rl_fail_limit(error, _("bytes in one decoded packet"), MAX_BYTES);
    return !arena->no_memory || rl_fail_memory(error);
}
