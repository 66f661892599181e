/* A growing array that reports a lack of memory. GArray aborts instead. */
#pragma once

#include <rankline/base/base.h>
#include <rankline/base/bisect.h>

#define RL_CACHE_LINE_BYTES 64U

/* All zeros is an empty array. */
typedef struct {
    void *data;
    gsize length;   /* in items */
    gsize capacity; /* in bytes */
} RlArray;

/* Makes room for `bytes` in all. FALSE when memory runs out; the array is then unchanged. */
gboolean rl_array_grow(RlArray *array, gsize bytes);

/* Gives the memory of the first `bytes` back to the system. They must not be read again. */
void rl_array_release(RlArray *array, gsize bytes);

/* Frees the items and leaves an empty array. */
void rl_array_clear(RlArray *array);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlArray, rl_array_clear)

/* Frees an array that is itself on the heap. */
void rl_array_free(RlArray *array);

/* Appends `count` unset items and returns the first (borrowed), or NULL when memory runs out. */
static inline void *rl_array_extend(RlArray *array, gsize count, gsize size)
{
    if (sizeof(gsize) < sizeof(guint64) && ((guint64)array->length + count) * size >= G_MAXSSIZE)
        return NULL;
    const gsize bytes = (array->length + count) * size;
    if (G_UNLIKELY(bytes >= array->capacity) && !rl_array_grow(array, bytes + 1))
        return NULL;
    array->length += count;
    return (char *)array->data + (array->length - count) * size;
}

/* Each appends copies. FALSE when memory runs out. */
static inline gboolean rl_array_append_all(RlArray *array, const void *items, gsize count,
                                           gsize size)
{
    void *room = rl_array_extend(array, count, size);
    if (room && count > 0)
        memcpy(room, items, count * size);
    return room != NULL;
}

static inline gboolean rl_array_append(RlArray *array, const void *item, gsize size)
{
    return rl_array_append_all(array, item, 1, size);
}

/* Sorts, unless the items are in order already. */
void rl_array_sort(RlArray *array, gsize size, GCompareFunc compare);

/* Orders two guint32, the smaller first. */
int rl_compare_numbers(gconstpointer a, gconstpointer b);

/* The same for items that begin with a gint64, such as instants and samples. */
int rl_compare_times(gconstpointer a, gconstpointer b);

/* For items that begin with an ascending guint32: the index of the first that is >= `key`. */
gsize rl_array_search(const RlArray *array, gsize size, guint32 key);

/* The same for items that begin with a gint64. */
gsize rl_array_search_time(const RlArray *array, gsize size, gint64 ns);

/* For a new allocation that will be read at random. Returns `data`, which may be NULL. */
void *rl_prefer_huge_pages(void *data);

#define RL_ITEMS(array, Type) ((Type *)(array)->data)
#define RL_APPEND(array, Type, ...) rl_array_append(array, &(Type){__VA_ARGS__}, sizeof(Type))
