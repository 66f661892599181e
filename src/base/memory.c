/* Reads the control groups' limits, and turns the tightest into RLIMIT_DATA and a budget.
 *
 * The window's arrays stop an eighth short of the limit, which leaves room for GTK. The
 * libraries that draw cannot report a lack of memory, so a picture first checks that 24 MiB are
 * free. */
#include <rankline/base/memory.h>

#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <rankline/base/parallel.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define MIB ((guint64)1 << 20)
#define BYTES_PER_THREAD (64 * MIB)
#define MIN_RESERVE (24 * MIB)
/* glibc's own choice when `ulimit -s` gives it none. */
#define STACK_BYTES (2 * MIB)

typedef struct {
    const char *mount, *limit_file;
    const char *private_key, *shared_key; /* in memory.stat: what cannot be dropped to make room */
} Hierarchy;

static const Hierarchy version_1 = {"sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss",
                                    "total_shmem"};
static const Hierarchy version_2 = {"sys/fs/cgroup", "memory.max", "anon", "shmem"};

static guint64 budget;
static RlRefusal refusal;

/* Empty if it cannot be read. */
static GStrv read_lines(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    return g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", -1);
}

static guint64 statistic(GStrv lines, const char *key)
{
    for (; *lines; lines++)
        if (g_str_has_prefix(*lines, key) && (*lines)[strlen(key)] == ' ')
            return g_ascii_strtoull(*lines + strlen(key), NULL, 10);
    return 0;
}

static guint64 room_in_group(const Hierarchy *hierarchy, const char *folder)
{
    g_auto(GStrv) setting = read_lines(folder, hierarchy->limit_file);
    guint64 limit;
    /* No limit is "max" in version 2, and nearly 2^63 in version 1. */
    if (!setting[0] || !g_ascii_string_to_unsigned(setting[0], 10, 0, G_MAXINT64 / 2, &limit, NULL))
        return G_MAXUINT64;
    g_auto(GStrv) lines = read_lines(folder, "memory.stat");
    const guint64 used =
        statistic(lines, hierarchy->private_key) + statistic(lines, hierarchy->shared_key);
    return limit - MIN(used, limit);
}

/* Every ancestor's limit binds. A container may also have its own group mounted as the top one,
 * while `group` is still the host's name for it. */
static guint64 room_in_ancestors(const Hierarchy *hierarchy, const char *root, char *group)
{
    guint64 room = G_MAXUINT64;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *folder = g_build_filename(root, hierarchy->mount, group, NULL);
        const guint64 here = room_in_group(hierarchy, folder);
        room = MIN(room, here);
    }
    return room;
}

guint64 rl_cgroup_room(const char *root)
{
    guint64 room = G_MAXUINT64;
    g_auto(GStrv) lines = read_lines(root, "proc/self/cgroup");
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) < 3 || (*fields[1] && !strstr(fields[1], "memory")))
            continue;
        const guint64 here =
            room_in_ancestors(*fields[1] ? &version_1 : &version_2, root, fields[2]);
        room = MIN(room, here);
    }
    return room;
}

/* What RLIMIT_DATA counts, and the main stack. It allocates nothing. */
static guint64 bytes_allocated(void)
{
    char text[256] = "";
    const int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    G_GNUC_UNUSED const gssize length = read(fd, text, sizeof text - 1);
    close(fd);
    char *at = text;
    guint64 pages = 0;
    for (guint field = 0; field < 6; field++)
        pages = g_ascii_strtoull(at, &at, 10);
    return pages * (guint64)sysconf(_SC_PAGESIZE);
}

/* A thread's whole stack counts against the limit, though little of it is ever touched. */
static void economise_on_threads(guint64 room)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
    if (room / BYTES_PER_THREAD < g_get_num_processors())
        rl_set_cores((guint)MIN(MAX(room / BYTES_PER_THREAD, 2), g_get_num_processors()));
}

void rl_memory_obey_limits(gboolean keep_reserve)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        /* Each further arena would set aside 64 MiB of what little there is. */
        mallopt(M_ARENA_MAX, 1);
        economise_on_threads(limit.rlim_cur);
    }
    /* The tests have files that stand in for the kernel's. */
    const char *root = g_getenv("RL_CGROUP_ROOT");
    const guint64 room = rl_cgroup_room(root ? root : "/");
    /* The rest is for code, page tables and files on their way to the disk. */
    const guint64 ceiling = MAX(room / 10 * 9, 1);
    /* Unlike RLIMIT_AS, this leaves out libraries, and what malloc has only set aside. */
    if (room >= G_MAXSIZE || getrlimit(RLIMIT_DATA, &limit) != 0)
        return;
    /* A sanitizer has mapped terabytes by now. */
    if (bytes_allocated() > MAX(ceiling, 1024 * MIB))
        return;
    economise_on_threads(room);
    const guint64 reserve = keep_reserve ? MAX(ceiling / 8, MIN_RESERVE) : 0;
    budget = ceiling - MIN(reserve, ceiling / 2);
    limit.rlim_cur = MIN(limit.rlim_cur, ceiling);
    setrlimit(RLIMIT_DATA, &limit);
}

guint64 rl_memory_budget(void)
{
    return budget;
}

gboolean rl_memory_has_room(gsize more)
{
    return budget == 0 || bytes_allocated() + more <= budget;
}

gboolean rl_memory_can_spare(gsize bytes)
{
    void *trial = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

void rl_memory_set_refusal(RlRefusal function)
{
    refusal = function;
}

RlRefusal rl_memory_get_refusal(void)
{
    return budget > 0 ? refusal : NULL;
}
