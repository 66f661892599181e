/* Interned strings: each distinct name has one number, counted from 0. */
#pragma once

#include <rankline/base/array.h>
#include <rankline/base/map.h>

/* All zeros is an empty table. */
typedef struct {
    RlArray text;   /* the names, each ending in NUL */
    RlArray starts; /* gsize: where each name begins */
    RlMap by_hash;
} RlNames;

void rl_names_clear(RlNames *names);

/* The number of a name, which is copied and made safe to show if it is new. RL_NONE when memory
 * runs out. */
guint32 rl_names_add(RlNames *names, const char *bytes, gsize length);

/* The number of `name`, or RL_NONE. */
guint32 rl_names_find(const RlNames *names, const char *name);

static inline guint32 rl_names_count(const RlNames *names)
{
    return (guint32)names->starts.length;
}

/* Borrowed, until the next addition. */
static inline const char *rl_names_get(const RlNames *names, guint32 number)
{
    return RL_ITEMS(&names->text, const char) + RL_ITEMS(&names->starts, gsize)[number];
}

static inline gsize rl_names_length(const RlNames *names, guint32 number)
{
    const gsize *starts = names->starts.data;
    const gsize end = number + 1 < names->starts.length ? starts[number + 1] : names->text.length;
    return end - starts[number] - 1;
}

/* `multiplier` is odd, and best random. */
guint64 rl_hash_bytes(const char *bytes, gsize length, guint64 multiplier);

/* The length of the module that begins `name`: "gcoOS" of gcoOS_Free, "gl" of glClear; or 0. */
gsize rl_name_module_length(const char *name);

/* `name` without its module: a pointer into `name`. */
const char *rl_name_without_module(const char *name);

/* `name` made shorter by `steps`, or NULL when it has no more to lose; 0 steps leave it whole. A
 * C++ name first loses its return type, templates and parameters, then one outer scope at each
 * step, and always keeps its function. Other names have no steps. The caller frees the result. */
char *rl_name_shorten(const char *name, guint steps);

typedef enum {
    RL_MATCH_WHOLE,
    RL_MATCH_SUBSTRING, /* but a glob, or a name in double quotes, still matches whole */
} RlMatch;

/* One byte for each name: 1 where any of the NULL-terminated `patterns` matches. `*` and `?` make
 * a pattern a glob, unless it is in double quotes. Case is ignored, except that a whole name picks
 * only its exact spelling if there is one. The caller frees the result. */
guint8 *rl_names_match(const RlNames *names, const char *const *patterns, RlMatch match);

/* The pattern that matches only `name` under RL_MATCH_WHOLE: itself, or else in quotes. The caller
 * frees it. */
char *rl_name_pattern(const char *name);
