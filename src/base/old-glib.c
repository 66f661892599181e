/* Stand-ins for the functions that GLib 2.66 lacks. */
#include <rankline/base/old-glib.h>

#include <string.h>

void *rl_memdup(const void *bytes, gsize size)
{
    return bytes && size > 0 ? memcpy(g_malloc(size), bytes, size) : NULL;
}

void *rl_aligned_alloc(gsize count, gsize size, gsize alignment)
{
    gsize bytes;
    void *memory = NULL;
    /* A size that overflows is asked for as the largest, and fails as any other that is too big. */
    if (posix_memalign(&memory, alignment,
                       g_size_checked_mul(&bytes, count, size) ? bytes : G_MAXSSIZE) != 0)
        g_error("failed to allocate %" G_GSIZE_FORMAT " items", count);
    return memory;
}

guint rl_string_replace(GString *text, const char *find, const char *replacement, guint limit)
{
    g_auto(GStrv) parts = g_strsplit(text->str, find, limit > 0 ? (gint)limit + 1 : -1);
    g_autofree char *joined = g_strjoinv(replacement, parts);
    g_string_assign(text, joined);
    return parts[0] ? g_strv_length(parts) - 1 : 0;
}

void rl_strv_add(GPtrArray *strings, ...)
{
    va_list arguments;
    va_start(arguments, strings);
    for (const char *string; (string = va_arg(arguments, const char *));)
        g_ptr_array_add(strings, g_strdup(string));
    va_end(arguments);
}

GStrv rl_strv_end(GPtrArray *strings)
{
    g_ptr_array_add(strings, NULL);
    return (GStrv)g_ptr_array_steal(strings, NULL);
}
