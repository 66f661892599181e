#include <rankline/column.h>

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_COLUMN_BYTES ((gsize)4 << 20)
#define SLOW_GROWTH_BYTES ((gsize)256 << 20)

static gssize bytes_held;

/* Linux grants more than it has and kills the process later, so ask for no more than exists. */
static gboolean machine_can_hold(gsize more)
{
    const guint64 wanted = (guint64)g_atomic_pointer_get(&bytes_held) + more;
    return wanted < SLOW_GROWTH_BYTES ||
           wanted / (guint64)sysconf(_SC_PAGESIZE) < (guint64)sysconf(_SC_PHYS_PAGES) / 10 * 9;
}

/* Page faults are a third of the time to load. The advice covers the allocation's whole mapping:
 * a mapping split in two could no longer grow in place. */
static void prefer_huge_pages(void *data)
{
#ifdef MADV_HUGEPAGE
    const gsize into_page = (guintptr)data % (gsize)sysconf(_SC_PAGESIZE);
    madvise((char *)data - into_page, malloc_usable_size(data) + into_page, MADV_HUGEPAGE);
#endif
}

gboolean rl_column_grow(RlColumn *column, gsize bytes)
{
    const gsize old = column->capacity;
    if (bytes <= old)
        return TRUE;
    const gsize capacity = MAX(bytes, old + (old < SLOW_GROWTH_BYTES ? old : old / 4));
    void *data = machine_can_hold(capacity - old) ? g_try_realloc(column->data, capacity) : NULL;
    if (!data)
        return FALSE;
    if (capacity >= HUGE_COLUMN_BYTES)
        prefer_huge_pages(data);
    g_atomic_pointer_add(&bytes_held, (gssize)(capacity - old));
    column->data = data;
    column->capacity = capacity;
    return TRUE;
}

void rl_column_clear(RlColumn *column)
{
    g_atomic_pointer_add(&bytes_held, -(gssize)column->capacity);
    g_free(column->data);
    *column = (RlColumn){0};
}

void rl_column_sort(RlColumn *column, gsize size, GCompareFunc compare)
{
    const char *items = column->data;
    for (gsize i = 1; i < column->length; i++) {
        if (compare(items + (i - 1) * size, items + i * size) > 0) {
            qsort(column->data, column->length, size, compare);
            return;
        }
    }
}

gsize rl_column_search(const RlColumn *column, gsize size, guint32 key)
{
    gsize low = 0, high = column->length;
    while (low < high) {
        const gsize middle = low + (high - low) / 2;
        if (RL_ITEMS(column, const guint32)[middle * (size / sizeof(guint32))] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
