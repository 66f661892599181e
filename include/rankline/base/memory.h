/* A container's limit on memory. Linux enforces it by killing, so allocations must fail before. */
#pragma once

#include <rankline/base/base.h>

/* The bytes that this process's control groups, of either version, leave free for it; G_MAXUINT64
 * if they set no limit. `root` is the folder that holds proc/ and sys/. */
guint64 rl_cgroup_room(const char *root);

/* Makes allocations fail short of that, and uses less address space under `ulimit -v`. Call it in
 * main(), before there are threads. A program that must live on after a refusal asks to
 * `keep_reserve` for the allocations that cannot fail. */
void rl_memory_obey_limits(gboolean keep_reserve);

/* What captures and their indexes may take in all, if a control group limits it; otherwise 0. */
guint64 rl_memory_budget(void);

/* Whether `more` bytes fit in the budget, beside all that the process has allocated. */
gboolean rl_memory_has_room(gsize more);

/* Whether the system would grant that much now. Ask before calling a library that cannot report a
 * lack of memory. */
gboolean rl_memory_can_spare(gsize bytes);

/* A function that refuses by ending the process. A program that has one need not set memory aside
 * for work that cannot fail and may never be done, which would count against the budget. The getter
 * gives NULL if there is no budget. */
typedef void (*RlRefusal)(void);
void rl_memory_set_refusal(RlRefusal function);
RlRefusal rl_memory_get_refusal(void);
