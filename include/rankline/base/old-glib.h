/* What Rankline uses of GLib after 2.66, which is Debian 11's. All code but the window's is pinned
 * to 2.66, so it takes these with any GLib, and the compiler warns of whatever else is newer. */
#pragma once

#include <glib.h>
#include <stdlib.h>

void *rl_memdup(const void *bytes, gsize size);
void *rl_aligned_alloc(gsize count, gsize size, gsize alignment);
/* `find` is not empty. A `limit` of 0 means all. Returns how many were replaced. */
guint rl_string_replace(GString *text, const char *find, const char *replacement, guint limit);
void rl_strv_add(GPtrArray *strings, ...) G_GNUC_NULL_TERMINATED;
GStrv rl_strv_end(GPtrArray *strings);

#if GLIB_VERSION_MAX_ALLOWED < G_ENCODE_VERSION(2, 68)
#undef G_ALWAYS_INLINE
#undef G_NO_INLINE
#undef G_NORETURN
#define G_ALWAYS_INLINE __attribute__((always_inline))
#define G_NO_INLINE __attribute__((noinline))
#define G_NORETURN __attribute__((noreturn))

#define g_memdup2 rl_memdup
#define g_aligned_alloc rl_aligned_alloc
#define g_aligned_free free
#define g_string_replace rl_string_replace
#define g_pattern_spec_match_string g_pattern_match_string

#define GStrvBuilder GPtrArray
#define g_strv_builder_new() g_ptr_array_new_with_free_func(g_free)
#define g_strv_builder_add(builder, string) rl_strv_add(builder, string, NULL)
#define g_strv_builder_add_many rl_strv_add
#define g_strv_builder_end rl_strv_end
#endif
