/* Finds the threads whose records stop before they did. A TID.dat has no length and no last
 * record, and a healthy one may end in open calls or never be written: an entry is stored only
 * once some call returns. So the evidence is what the kernel saw the thread do afterwards.
 *
 * A thread is busy if it goes on sleeping or running for long after its last record. Records are
 * taken to be missing if:
 * - the thread ended inside a call while its process went on, without pthread_exit or
 *   pthread_cancel;
 * - the program ended inside the main thread's calls without exit(), and that thread was busy or
 *   outlasted the others;
 * - a busy thread has no file; or
 * - a busy thread's last silence is far longer than its earlier ones, and holds much of its
 *   work.
 *
 * A thread that is stuck, busy, in one call looks cut too. A small loss is not noticed, nor is
 * one in a thread that mostly sleeps and keeps few records. Without context switches, a cut
 * between two records is not noticed, and any absent file counts as lost. With filters, only the
 * rules that a filter cannot explain apply. */
#include "records.h"

/* Being woken to die, or being cancelled, takes less than either. In a short recording less time
 * matters, so there a share of its length is enough. */
#define BUSY_NS (10 * RL_MS)
#define BUSY_SLEEPS 8
#define BUSY_SHARE 20
#define LEAST_BUSY_NS RL_MS
/* A library's event loop sleeps often and records nothing, so sleeps alone count only against a
 * thread that has made this many records. */
#define REGULAR_RECORDS 32U
/* A thread that the process's end interrupts is in some call. That call is too long to believe if
 * it outlasts all earlier silences by this factor, and holds this share of the thread's activity.
 */
#define GAP_FACTOR 2
#define TAIL_SHARE 10

typedef struct {
    gint64 last_record_ns, exec_ns;
    guint unfinished_threads;
    gboolean called_exit;
} Process;

typedef struct {
    const RlUftraceReading *reading;
    GHashTable *processes; /* pid to Process */
    gboolean cancels;      /* a thread may have been cancelled */
    gint64 last_ns;        /* of the whole recording */
} Evidence;

typedef struct {
    gint64 running_ns, sleeps;
} Activity;

static Activity activity_after(const RlSchedule *schedule, gint64 ns)
{
    Activity activity = {0};
    const RlSwitch *switches = schedule->switches.data;
    const gsize count = schedule->switches.length;
    for (gsize i = 0; i < count; i++) {
        const gint64 until = i + 1 < count ? switches[i + 1].ns : schedule->last_ns;
        if (switches[i].kind == RL_SWITCH_IN)
            activity.running_ns += MAX(until - MAX(switches[i].ns, ns), 0);
        activity.sleeps += switches[i].kind == RL_SWITCH_OUT && switches[i].ns > ns;
    }
    return activity;
}

static gboolean runs_long(const Evidence *evidence, Activity activity)
{
    const RlTasks *tasks = evidence->reading->tasks;
    const gint64 length = evidence->last_ns - rl_tasks_start(tasks, rl_tasks_root(tasks));
    return activity.running_ns >= CLAMP(length / BUSY_SHARE, LEAST_BUSY_NS, BUSY_NS);
}

static gboolean is_busy(const Evidence *evidence, Activity activity)
{
    return runs_long(evidence, activity) || activity.sleeps >= BUSY_SLEEPS;
}

static gboolean ends_in(const Evidence *evidence, const RlThreadFile *thread, const char *name)
{
    const RlEnding *ending = &thread->ending;
    return ending->last_ns > 0 && ending->last_function != RL_NONE &&
           g_str_equal(rl_capture_function(rl_builder_capture(evidence->reading->builder),
                                           ending->last_function),
                       name);
}

static Process *process_of(const Evidence *evidence, const RlThreadFile *thread)
{
    gpointer pid = GUINT_TO_POINTER(rl_tasks_process(evidence->reading->tasks, thread->tid));
    if (!g_hash_table_contains(evidence->processes, pid))
        g_hash_table_insert(evidence->processes, pid, g_new0(Process, 1));
    return g_hash_table_lookup(evidence->processes, pid);
}

static void gather(gpointer tid, gpointer value, gpointer data)
{
    Evidence *evidence = data;
    const RlThreadFile *thread = value;
    evidence->last_ns = MAX(evidence->last_ns, thread->schedule.last_ns);
    Process *process = process_of(evidence, thread);
    process->last_record_ns = MAX(process->last_record_ns, thread->ending.last_ns);
    process->exec_ns = MAX(process->exec_ns, thread->schedule.exec_ns);
    process->unfinished_threads += thread->ending.open_calls > 0;
    process->called_exit |= ends_in(evidence, thread, "exit");
}

/* Whether the last record says that no more need follow, or an untraced program took over. */
static gboolean took_leave(const Evidence *evidence, const RlThreadFile *thread)
{
    const gint64 first_call = rl_tasks_first_call(evidence->reading->tasks, thread->tid);
    if (thread->schedule.exec_ns > MAX(thread->ending.last_ns, first_call))
        return TRUE;
    if (first_call > thread->ending.last_ns)
        return FALSE;
    if (thread->ending.open_calls == 0)
        return ends_in(evidence, thread, "main");
    return ends_in(evidence, thread, "exit") || ends_in(evidence, thread, "pthread_exit") ||
           ends_in(evidence, thread, "thrd_exit");
}

/* Whether the process went on without it, so that neither an exit nor an exec struck it down. */
static gboolean ended_alone(const Evidence *evidence, const RlThreadFile *thread)
{
    const Process *process = process_of(evidence, thread);
    const gint64 end = thread->schedule.end_ns;
    return end > 0 && end < process->last_record_ns &&
           (process->exec_ns < end || process->exec_ns > end + RL_SECOND);
}

/* Whether it is the main thread of a program that exited, and nothing else explains how. */
static gboolean ended_program(const Evidence *evidence, const RlThreadFile *thread, gboolean busy)
{
    const Process *process = process_of(evidence, thread);
    const gboolean outlasted_the_rest = process->unfinished_threads == 1 &&
                                        process->last_record_ns > thread->ending.last_ns + BUSY_NS;
    return thread->tid == rl_tasks_root(evidence->reading->tasks) &&
           evidence->reading->info.exited && !process->called_exit && (busy || outlasted_the_rest);
}

static gboolean fell_silent(const Evidence *evidence, const RlThreadFile *thread, Activity tail)
{
    const Activity all = activity_after(&thread->schedule, 0);
    const gboolean regular = thread->size >= (guint64)REGULAR_RECORDS * RL_UFTRACE_RECORD_BYTES;
    return (regular || runs_long(evidence, tail)) &&
           (thread->schedule.last_ns - thread->ending.last_ns) / GAP_FACTOR >
               thread->ending.longest_gap_ns &&
           (tail.running_ns > all.running_ns / TAIL_SHARE || tail.sleeps > all.sleeps / TAIL_SHARE);
}

static Activity tail_of(const Evidence *evidence, const RlThreadFile *thread)
{
    const RlTasks *tasks = evidence->reading->tasks;
    return activity_after(&thread->schedule,
                          MAX(thread->ending.last_ns, rl_tasks_first_call(tasks, thread->tid)));
}

static gboolean lacks_records(const Evidence *evidence, const RlThreadFile *thread)
{
    const RlUftraceFilter filter = evidence->reading->info.filter;
    if (filter == RL_FILTER_PERIODS || took_leave(evidence, thread))
        return FALSE;
    const Activity tail = tail_of(evidence, thread);
    const gboolean busy = is_busy(evidence, tail);
    const gboolean absent = thread->size == 0;
    const gboolean owes_exit =
        absent ? filter < RL_FILTER_FUNCTIONS : thread->ending.open_calls > 0;
    if (owes_exit && ended_alone(evidence, thread))
        return filter == RL_FILTER_NONE ? busy || !evidence->cancels : busy && !evidence->cancels;
    if (absent)
        /* With no schedule, nothing speaks for a thread that is known to have made a call. */
        return filter == RL_FILTER_NONE &&
               (thread->schedule.last_ns
                    ? busy || thread->tid == rl_tasks_root(evidence->reading->tasks)
                    : rl_tasks_first_call(evidence->reading->tasks, thread->tid) > 0);
    if (owes_exit && filter == RL_FILTER_NONE && ended_program(evidence, thread, busy))
        return TRUE;
    return filter <= RL_FILTER_INNER && busy && fell_silent(evidence, thread, tail);
}

static void check_present(gpointer tid, gpointer value, gpointer data)
{
    const Evidence *evidence = data;
    const RlThreadFile *thread = value;
    RlBuilder *builder = evidence->reading->builder;
    /* uftrace makes the file when it has records for it. */
    if (thread->ending.cut || thread->ending.last_ns == 0)
        rl_uftrace_notice_thread(builder, RL_NOTICE_CUT_THREAD, thread->tid);
    else if (lacks_records(evidence, thread))
        rl_uftrace_notice_thread(builder, RL_NOTICE_SILENT_THREAD, thread->tid);
}

static void check_absent(gpointer tid, gpointer value, gpointer data)
{
    const Evidence *evidence = data;
    const RlThreadFile *thread = value;
    RlBuilder *builder = evidence->reading->builder;
    if (lacks_records(evidence, thread))
        rl_uftrace_notice_thread(builder, RL_NOTICE_MISSING_THREAD, thread->tid);
    else if (!took_leave(evidence, thread) && is_busy(evidence, tail_of(evidence, thread)))
        rl_uftrace_notice_thread(builder, RL_NOTICE_FILTERED_THREAD, thread->tid);
}

/* A filter may hide the call, and then it is enough that a module can make it. */
static gboolean may_cancel(const RlUftrace *recording, const RlUftraceReading *reading)
{
    if (reading->info.filter == RL_FILTER_NONE)
        return rl_names_find(&rl_builder_facts(reading->builder)->functions, "pthread_cancel") !=
               RL_NONE;
    GHashTableIter each;
    gpointer name;
    for (g_hash_table_iter_init(&each, recording->files);
         g_hash_table_iter_next(&each, &name, NULL);)
        if (strstr(rl_uftrace_text(recording, name), " P pthread_cancel\n"))
            return TRUE;
    return FALSE;
}

void rl_uftrace_check_endings(const RlUftrace *recording, const RlUftraceReading *reading)
{
    g_autoptr(GHashTable) processes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Evidence evidence = {reading, processes, may_cancel(recording, reading), 0};
    g_hash_table_foreach(recording->threads, gather, &evidence);
    g_hash_table_foreach(recording->threads, check_present, &evidence);
    g_hash_table_foreach(recording->absent, check_absent, &evidence);
}
