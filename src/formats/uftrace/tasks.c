/* Parses a recording's tasks, sessions and address maps. */
#include "tasks.h"

#define MAX_LINES 1000000U

typedef struct {
    gint64 ns;
    RlSession *session;
} Image;

/* A thread, which is also a process if its tid is its pid. */
typedef struct {
    guint32 pid, parent;
    gint64 start_ns;
    gint64 first_call_ns; /* from its last TASK line, or 0 */
    GArray *images;       /* Image, by time */
} Task;

struct RlTasks {
    GHashTable *tasks;    /* tid to Task */
    GHashTable *sessions; /* sid to RlSession */
    GPtrArray *all;       /* owns those, and the sessions of forked children */
    GStringChunk *strings;
    guint32 root;
    RlSession *only; /* the one map, which serves a thread that task.txt lacks */
};

static void free_task(gpointer data)
{
    g_autofree Task *task = data;
    g_array_unref(task->images);
}

static void free_session(gpointer data)
{
    g_autofree RlSession *session = data;
    g_array_unref(session->mapped);
    g_array_unref(session->loaded);
    g_array_unref(session->load_times);
}

static gint compare_starts(gconstpointer a, gconstpointer b)
{
    const RlMapping *first = a, *second = b;
    return first->start != second->start ? RL_COMPARE(first->start, second->start)
                                         : RL_COMPARE(first->ns, second->ns);
}

static void read_map(RlTasks *tasks, const char *text, GArray *mapped)
{
    g_autoptr(GString) line = g_string_new(NULL);
    while (mapped->len < MAX_LINES && rl_uftrace_next_line(&text, line)) {
        char *at;
        RlMapping mapping = {.start = g_ascii_strtoull(line->str, &at, 16)};
        char *path = strchr(at, '/'), *build_id = path ? strstr(path, " build-id:") : NULL;
        if (*at != '-' || !path)
            continue;
        mapping.end = g_ascii_strtoull(at + 1, NULL, 16);
        if (build_id) {
            *build_id = '\0';
            mapping.build_id =
                g_string_chunk_insert_const(tasks->strings, build_id + strlen(" build-id:"));
        }
        mapping.path = g_string_chunk_insert_const(tasks->strings, path);
        RlMapping *last = mapped->len ? &g_array_index(mapped, RlMapping, mapped->len - 1) : NULL;
        if (last && last->path == mapping.path)
            last->end = mapping.end;
        else
            g_array_append_val(mapped, mapping);
    }
    g_array_sort(mapped, compare_starts);
}

static RlSession *get_session(RlTasks *tasks, const RlUftrace *recording, const char *sid)
{
    RlSession *session = g_hash_table_lookup(tasks->sessions, sid);
    if (session)
        return session;
    session = g_new0(RlSession, 1);
    session->mapped = g_array_new(FALSE, FALSE, sizeof(RlMapping));
    session->loaded = g_array_new(FALSE, FALSE, sizeof(RlMapping));
    g_autofree char *name = g_strdup_printf("sid-%s.map", sid);
    const char *map = rl_uftrace_text(recording, name);
    session->load_times = g_array_new(FALSE, FALSE, sizeof(gint64));
    session->map_file = g_string_chunk_insert(tasks->strings, name);
    /* The stack lies above every module. */
    session->map_is_whole = strstr(map, "[stack]") != NULL;
    read_map(tasks, map, session->mapped);
    g_hash_table_insert(tasks->sessions, g_strdup(sid), session);
    g_ptr_array_add(tasks->all, session);
    return session;
}

static Task *find_task(const RlTasks *tasks, guint32 tid)
{
    return g_hash_table_lookup(tasks->tasks, GUINT_TO_POINTER(tid));
}

static Task *get_task(RlTasks *tasks, guint32 tid, gint64 ns)
{
    Task *task = find_task(tasks, tid);
    if (!task) {
        task = g_new(Task, 1);
        *task =
            (Task){.pid = tid, .start_ns = ns, .images = g_array_new(FALSE, FALSE, sizeof(Image))};
        g_hash_table_insert(tasks->tasks, GUINT_TO_POINTER(tid), task);
    }
    return task;
}

static RlSession *find_session(const RlTasks *tasks, guint32 tid, gint64 ns, gint64 *until)
{
    const Task *task = find_task(tasks, tid);
    for (guint i = 0; i < RL_UFTRACE_MAX_ANCESTORS && task && (task = find_task(tasks, task->pid));
         i++) {
        GArray *images = task->images;
        guint count = 0;
        RL_BISECT(count, images->len, n, g_array_index(images, Image, n).ns <= ns);
        if (i == 0 && count < images->len)
            *until = g_array_index(images, Image, count).ns;
        if (count > 0 || (images->len > 0 && !task->parent))
            return g_array_index(images, Image, MAX(count, 1) - 1).session;
        ns = task->start_ns;
        task = find_task(tasks, task->parent);
    }
    return tasks->only;
}

/* uftrace files a child's libraries under its parent's session, though after a fork each process
 * may load another at one address. So the child gets a session of its own. */
static void add_fork(RlTasks *tasks, guint32 pid, guint32 parent_pid, gint64 ns)
{
    gint64 until;
    const RlSession *parent = find_session(tasks, parent_pid, ns, &until);
    Task *task = get_task(tasks, pid, ns);
    task->parent = parent_pid;
    if (!parent)
        return;
    RlSession *session = g_memdup2(parent, sizeof *parent);
    g_array_ref(session->mapped);
    session->loaded = g_array_new(FALSE, FALSE, sizeof(RlMapping));
    session->load_times = g_array_new(FALSE, FALSE, sizeof(gint64));
    if (parent->loaded->len > 0) {
        session->parent = parent;
        session->fork_ns = ns;
    }
    g_ptr_array_add(tasks->all, session);
    g_array_append_vals(task->images, &(Image){ns, session}, 1);
}

static const char *field(const char *line, const char *key)
{
    const char *found = strstr(line, key);
    return found ? found + strlen(key) : "";
}

static guint32 id_field(const char *line, const char *key)
{
    return (guint32)g_ascii_strtoull(field(line, key), NULL, 10);
}

/* A quoted path ends the line, and nothing in it is escaped. */
static const char *path_field(RlTasks *tasks, const char *line, const char *key)
{
    const char *path = field(line, key);
    return g_string_chunk_insert_len(tasks->strings, path,
                                     (gssize)strlen(path) - g_str_has_suffix(path, "\""));
}

static gint64 time_field(const char *line)
{
    char *end;
    const guint64 seconds = g_ascii_strtoull(field(line, " timestamp="), &end, 10);
    const guint64 ns = *end == '.' ? g_ascii_strtoull(end + 1, NULL, 10) : 0;
    return (gint64)MIN(seconds * RL_SECOND + ns, (guint64)RL_MAX_TICK);
}

static void read_line(RlTasks *tasks, const RlUftrace *recording, const char *line)
{
    const gint64 ns = time_field(line);
    const guint32 pid = id_field(line, " pid=");
    g_autofree char *sid = g_strndup(field(line, " sid="), strcspn(field(line, " sid="), " "));
    if (g_str_has_prefix(line, "SESS ")) {
        RlSession *session = get_session(tasks, recording, sid);
        tasks->root = tasks->root ? tasks->root : pid;
        session->program = path_field(tasks, line, " exename=\"");
        g_array_append_vals(get_task(tasks, pid, ns)->images, &(Image){ns, session}, 1);
    } else if (g_str_has_prefix(line, "TASK ")) {
        Task *task = get_task(tasks, id_field(line, " tid="), ns);
        task->pid = pid;
        task->first_call_ns = MAX(task->first_call_ns, ns);
    } else if (g_str_has_prefix(line, "FORK ")) {
        add_fork(tasks, pid, id_field(line, " ppid="), ns);
    } else if (g_str_has_prefix(line, "DLOP ")) {
        const RlMapping library = {.start = g_ascii_strtoull(field(line, " base="), NULL, 16),
                                   .ns = ns,
                                   .path = path_field(tasks, line, " libname=\"")};
        gint64 until;
        RlSession *session = find_session(tasks, id_field(line, " tid="), ns, &until);
        RlSession *named = get_session(tasks, recording, sid);
        if (!session || session->mapped != named->mapped)
            session = named;
        g_array_append_val(session->loaded, library);
        g_array_append_val(session->load_times, ns);
    }
}

static void find_only_session(RlTasks *tasks, const RlUftrace *recording)
{
    GHashTableIter each;
    gpointer name;
    for (g_hash_table_iter_init(&each, recording->files);
         g_hash_table_iter_next(&each, &name, NULL);)
        if (g_pattern_match_simple("sid-*.map", name)) {
            g_autofree char *sid =
                g_strndup((char *)name + strlen("sid-"), strlen(name) - strlen("sid-.map"));
            tasks->only = get_session(tasks, recording, sid);
        }
    if (g_hash_table_size(tasks->sessions) > 1)
        tasks->only = NULL;
}

/* Whether task.txt ends with a whole line, and knows each thread that has a file. */
static gboolean is_whole(const RlTasks *tasks, const RlUftrace *recording)
{
    GHashTableIter each;
    gpointer tid;
    for (g_hash_table_iter_init(&each, recording->threads);
         g_hash_table_iter_next(&each, &tid, NULL);)
        if (!g_hash_table_contains(tasks->tasks, tid))
            return FALSE;
    return g_str_has_suffix(rl_uftrace_text(recording, "task.txt"), "\n");
}

RlTasks *rl_tasks_new(const RlUftrace *recording, RlBuilder *builder)
{
    RlTasks *tasks = g_new0(RlTasks, 1);
    tasks->tasks = g_hash_table_new_full(NULL, NULL, NULL, free_task);
    tasks->sessions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    tasks->all = g_ptr_array_new_with_free_func(free_session);
    tasks->strings = g_string_chunk_new(4096);
    const char *text = rl_uftrace_text(recording, "task.txt");
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint count = 0; !rl_builder_error(builder) && rl_uftrace_next_line(&text, line); count++)
        if (count == MAX_LINES)
            rl_builder_refuse(builder, _("lines in task.txt"), MAX_LINES);
        else
            read_line(tasks, recording, line->str);
    find_only_session(tasks, recording);
    if (!is_whole(tasks, recording))
        rl_uftrace_notice(builder, RL_NOTICE_DAMAGED_PART, "task.txt");

    GHashTableIter each;
    gpointer tid, value;
    for (g_hash_table_iter_init(&each, tasks->tasks);
         g_hash_table_iter_next(&each, &tid, &value);) {
        const Task *task = value;
        g_array_sort(task->images, rl_compare_times);
        if (task->first_call_ns || task->parent)
            rl_uftrace_expect_thread(recording, GPOINTER_TO_UINT(tid));
    }
    for (guint i = 0; i < tasks->all->len; i++) {
        const RlSession *session = tasks->all->pdata[i];
        g_array_sort(session->loaded, compare_starts);
        g_array_sort(session->load_times, rl_compare_times);
    }
    return tasks;
}

void rl_tasks_free(RlTasks *tasks)
{
    g_hash_table_unref(tasks->tasks);
    g_hash_table_unref(tasks->sessions);
    g_ptr_array_unref(tasks->all);
    g_string_chunk_free(tasks->strings);
    g_free(tasks);
}

guint rl_session_count_loaded(const RlSession *session, guint64 base, gint64 ns)
{
    const RlMapping limit = {.ns = ns, .start = base};
    guint count = 0;
    RL_BISECT(count, session->loaded->len, i,
              compare_starts(&g_array_index(session->loaded, RlMapping, i), &limit) <= 0);
    return count;
}

const RlMapping *rl_session_mapping(const RlSession *session, guint64 address)
{
    guint count = 0;
    RL_BISECT(count, session->mapped->len, i,
              g_array_index(session->mapped, RlMapping, i).start <= address);
    const RlMapping *last = count ? &g_array_index(session->mapped, RlMapping, count - 1) : NULL;
    return last && address < last->end ? last : NULL;
}

const RlSession *rl_tasks_session(const RlTasks *tasks, guint32 tid, gint64 ns, gint64 *until)
{
    *until = G_MAXINT64;
    const RlSession *session = find_session(tasks, tid, ns, until);
    if (!session)
        return NULL;
    GArray *times = session->load_times;
    guint loaded = 0;
    RL_BISECT(loaded, times->len, i, g_array_index(times, gint64, i) <= ns);
    if (loaded < times->len)
        *until = MIN(*until, g_array_index(times, gint64, loaded));
    return session;
}

gint64 rl_tasks_start(const RlTasks *tasks, guint32 tid)
{
    const Task *task = find_task(tasks, tid);
    return task ? task->start_ns : 0;
}

gint64 rl_tasks_first_call(const RlTasks *tasks, guint32 tid)
{
    const Task *task = find_task(tasks, tid);
    return task ? task->first_call_ns : 0;
}

gboolean rl_tasks_is_forked(const RlTasks *tasks, guint32 tid)
{
    const Task *task = find_task(tasks, tid);
    return task && task->parent;
}

guint32 rl_tasks_root(const RlTasks *tasks)
{
    return tasks->root;
}

guint32 rl_tasks_process(const RlTasks *tasks, guint32 tid)
{
    const Task *task = find_task(tasks, tid);
    return task ? task->pid : 0;
}
