/* task.txt and the address maps: which module a thread had at an address, and when. */
#pragma once

#include "parts.h"

#define RL_UFTRACE_MAX_ANCESTORS 1024U

typedef struct {
    gint64 ns;          /* when dlopen loaded it */
    guint64 start, end; /* a library from dlopen has no end */
    const char *path, *build_id;
} RlMapping;

/* The base name, borrowed. */
static inline const char *rl_mapping_name(const RlMapping *mapping)
{
    const char *slash = strrchr(mapping->path, '/');
    return slash ? slash + 1 : mapping->path;
}

/* One program image in one process. */
typedef struct RlSession {
    const char *program;
    GArray *mapped;     /* RlMapping, by address */
    GArray *loaded;     /* RlMapping, by base and then by time */
    GArray *load_times; /* gint64, in order */
    const char *map_file;
    gboolean map_is_whole;
    const struct RlSession *parent; /* whose libraries it inherited at `fork_ns`; may be NULL */
    gint64 fork_ns;
} RlSession;

typedef struct RlTasks RlTasks;

RlTasks *rl_tasks_new(const RlUftrace *recording, RlBuilder *builder);
void rl_tasks_free(RlTasks *tasks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTasks, rl_tasks_free)

/* The thread's session at `ns` (borrowed), or NULL. Neither it nor its libraries change before
 * `until`. */
const RlSession *rl_tasks_session(const RlTasks *tasks, guint32 tid, gint64 ns, gint64 *until);

/* When the thread began, and its process's id; or 0. */
gint64 rl_tasks_start(const RlTasks *tasks, guint32 tid);
guint32 rl_tasks_process(const RlTasks *tasks, guint32 tid);

/* When uftrace last saw the thread make a first call, which it does again after exec; or 0. */
gint64 rl_tasks_first_call(const RlTasks *tasks, guint32 tid);

gboolean rl_tasks_is_forked(const RlTasks *tasks, guint32 tid);

/* The process that uftrace started, or 0. */
guint32 rl_tasks_root(const RlTasks *tasks);

/* How many of `session->loaded` have a lower base, or have this one and were loaded by `ns`. */
guint rl_session_count_loaded(const RlSession *session, guint64 base, gint64 ns);

/* The module of the map that holds the address (borrowed), or NULL. */
const RlMapping *rl_session_mapping(const RlSession *session, guint64 address);
