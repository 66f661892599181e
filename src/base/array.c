/* Grows arrays within the memory that there is, on huge pages where it can. */
#include <rankline/base/array.h>

#include <malloc.h>
#include <rankline/base/memory.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE_BYTES ((gsize)2 << 20)
#define RELEASE_BYTES (8 * HUGE_PAGE_BYTES)
#define SLOW_GROWTH_BYTES ((gsize)256 << 20)

static gssize bytes_held;

static guint64 count_held(void)
{
    return (gsize)g_atomic_pointer_get(&bytes_held);
}

/* Linux grants more than it has and kills the process later, so ask for no more than exists. */
static gboolean machine_can_hold(gsize more)
{
    const guint64 wanted = count_held() + more;
    /* Asking costs a system call, so small arrays share one. */
    if (wanted / HUGE_PAGE_BYTES == (wanted - more) / HUGE_PAGE_BYTES)
        return TRUE;
    return rl_memory_has_room(more) &&
           (wanted < SLOW_GROWTH_BYTES ||
            wanted / (guint64)sysconf(_SC_PAGESIZE) < (guint64)sysconf(_SC_PHYS_PAGES) / 10 * 9);
}

/* Small pages cost more faults, and a jump to any of them a walk of the page tables: with them,
 * loading and rendering takes 18% longer. The advice covers the allocation's whole mapping, since
 * one split in two could no longer grow in place. */
void *rl_prefer_huge_pages(void *data)
{
#ifdef MADV_HUGEPAGE
    const gsize into_page = (guintptr)data % (gsize)sysconf(_SC_PAGESIZE);
    if (malloc_usable_size(data) >= 2 * HUGE_PAGE_BYTES)
        madvise((char *)data - into_page, malloc_usable_size(data) + into_page, MADV_HUGEPAGE);
#endif
    return data;
}

static gsize growth(gsize capacity)
{
    const gsize ample = capacity < HUGE_PAGE_BYTES / 2 ? capacity
                        : capacity < SLOW_GROWTH_BYTES ? MAX(capacity, 8 * HUGE_PAGE_BYTES)
                                                       : capacity / 4;
    /* Room that is never filled counts against a budget too. */
    const guint64 budget = rl_memory_budget();
    return budget > 0 && count_held() + ample > budget / 8 ? capacity / 8 : ample;
}

gboolean rl_array_grow(RlArray *array, gsize bytes)
{
    const gsize old = array->capacity;
    if (bytes <= old)
        return TRUE;
    const gsize size = MAX(bytes, old + growth(old));
    void *data = machine_can_hold(size - old) ? g_try_realloc(array->data, size) : NULL;
    if (!data)
        return FALSE;
    g_atomic_pointer_add(&bytes_held, (gssize)(size - old));
    array->data = rl_prefer_huge_pages(data);
    array->capacity = size;
    return TRUE;
}

void rl_array_release(RlArray *array, gsize bytes)
{
    /* Unmapping gigabytes in one go stalls every other thread that touches new memory meanwhile. */
    for (gsize at = HUGE_PAGE_BYTES - (guintptr)array->data % HUGE_PAGE_BYTES;
         at + RELEASE_BYTES <= bytes; at += RELEASE_BYTES)
        madvise((char *)array->data + at, RELEASE_BYTES, MADV_DONTNEED);
}

void rl_array_clear(RlArray *array)
{
    rl_array_release(array, array->capacity);
    g_atomic_pointer_add(&bytes_held, -(gssize)array->capacity);
    g_free(array->data);
    *array = (RlArray){0};
}

void rl_array_free(RlArray *array)
{
    rl_array_clear(array);
    g_free(array);
}

void rl_array_sort(RlArray *array, gsize size, GCompareFunc compare)
{
    const char *items = array->data;
    for (gsize i = 1; i < array->length; i++) {
        if (compare(items + (i - 1) * size, items + i * size) > 0) {
            qsort(array->data, array->length, size, compare);
            return;
        }
    }
}

gsize rl_array_search(const RlArray *array, gsize size, guint32 key)
{
    gsize low = 0;
    RL_BISECT(low, array->length, i, RL_ITEMS(array, const guint32)[i * (size / sizeof key)] < key);
    return low;
}

gsize rl_array_search_time(const RlArray *array, gsize size, gint64 ns)
{
    gsize low = 0;
    RL_BISECT(low, array->length, i, RL_ITEMS(array, const gint64)[i * (size / sizeof ns)] < ns);
    return low;
}

int rl_compare_numbers(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

int rl_compare_times(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}
