/* Follows each thread from CPU to CPU. Its track nests instrumented functions, then a kernel
 * call, then a state other than running. Where it runs in none of those, a call stands for its
 * code.
 *
 * A call that began before the trace has no name, so its rest counts as the thread's code. A
 * thread's waker is the one that was then in a kernel call which can end such a wait. */
#include "neutrino.h"

#include <rankline/capture/roles.h>

/* The kernel is process 1, and its first threads are the idle ones. */
#define KERNEL_PID 1U
/* An exit is matched with one of so many innermost functions. */
#define SEARCHED_RANKS 64U
#define RELEASED_STEPS (1U << 18)

typedef struct {
    RlQnxThreadId id;
    gboolean idle;
    guint32 code;        /* the function that stands for its code */
    guint32 call, state; /* the functions that are open as those, or RL_NONE */
    gboolean in_code, blocked;
    gint64 since_ns;             /* of its state */
    const char *const *ended_by; /* see calls_that_end() */
    guint32 cpu;                 /* where it ran last */
    guint32 server;              /* the process that its open kernel call has sent to, or 0 */
    guint32 replier;             /* the lane that has replied to that, or RL_NONE */
    guint32 losses;              /* that it has been started afresh for */
    RlArray stack;               /* guint64: the addresses of its open functions */
    RlMap by_address;            /* the capture's functions, as are the next */
    RlMap by_state;              /* by server << 32 | the state's name */
} Thread;

typedef struct {
    Thread *thread; /* the last to run on it; NULL if that is not known */
    RlLane *lane;
    guint32 interrupts; /* that are open, with their handlers */
    guint32 order;      /* the follower's, at its last step */
    gint64 ns;
} Cpu;

typedef struct {
    RlQnxTrace *trace;
    RlEvents *events;
    Thread *threads;
    Cpu *cpus;
    guint32 losses, ready; /* the latter is the name of that state */
    guint32 order; /* the number of the last edge. A loss is a range of these, so they rise with
                      time. */
    gint64 ns;
} Follower;

static void begin(Follower *self, RlLane *lane, guint32 function)
{
    rl_events_add_edge(self->events, lane, rl_edge(self->ns, function, FALSE, ++self->order));
}

static void end(Follower *self, RlLane *lane)
{
    rl_events_add_edge(self->events, lane, rl_edge(self->ns, RL_EDGE_UNNAMED, TRUE, ++self->order));
}

/* The caller frees it. */
static char *process_name(const Follower *self, guint32 pid)
{
    g_autofree char *id = g_strdup_printf("%u", pid);
    const char *name = g_hash_table_lookup(self->events->process_names, id);
    return name ? g_strdup(name) : g_steal_pointer(&id);
}

/* Takes `name`. With a `cache`, the function is kept there under `key`. */
static guint32 add_function(const Follower *self, char *name, RlMap *cache, guint64 key)
{
    const guint32 function = rl_builder_function(self->events->builder, name, strlen(name));
    rl_builder_need(self->events->builder, !cache || rl_map_set(cache, key, function));
    g_free(name);
    return function;
}

/* Each process has its own addresses. */
static guint32 function_at(const Follower *self, Thread *thread, guint64 address)
{
    const guint32 known = rl_map_get(&thread->by_address, address);
    if (known != RL_NONE)
        return known;
    g_autofree char *process = process_name(self, thread->id.pid);
    return add_function(self, g_strdup_printf("%s:0x%" G_GINT64_MODIFIER "x", process, address),
                        &thread->by_address, address);
}

/* Naming the server keeps a long wait for a keypress apart from a stall on the disk. */
static guint32 function_of_state(const Follower *self, Thread *thread, RlQnxKind kind, guint32 name)
{
    const guint32 pid = kind == RL_QNX_ASKS ? thread->server : 0;
    const guint64 key = (guint64)pid << 32 | name;
    const guint32 known = rl_map_get(&thread->by_state, key);
    if (known != RL_NONE)
        return known;
    g_autofree char *server = pid ? process_name(self, pid) : NULL;
    return add_function(
        self,
        g_strconcat(thread->idle ? "qnx:idle " : "qnx:", rl_names_get(&self->trace->texts, name),
                    pid ? " on " : NULL, server, NULL),
        &thread->by_state, key);
}

/* Paths of one name are added up over all threads, so the thread's name is part of this one. */
static guint32 function_of_code(const Follower *self, Thread *thread)
{
    if (thread->code != RL_NONE)
        return thread->code;
    const RlLane *lane = thread->id.lane;
    g_autofree char *process = process_name(self, thread->id.pid);
    char *name = thread->idle ? g_strdup("qnx:idle")
                              : g_strdup_printf(RL_CODE_OF "%s/%s", process,
                                                lane->thread_name ? lane->thread_name : lane->name);
    return thread->code = add_function(self, name, NULL, 0);
}

/* A loss has cut off all that was open. */
static Thread *refresh(const Follower *self, Thread *thread)
{
    if (thread && thread->losses != self->losses) {
        thread->losses = self->losses;
        thread->call = thread->state = thread->replier = RL_NONE;
        thread->in_code = thread->blocked = FALSE;
        thread->stack.length = thread->server = 0;
    }
    return thread;
}

static void end_state(Follower *self, Thread *thread)
{
    if (thread->state != RL_NONE)
        end(self, thread->id.lane);
    thread->state = RL_NONE;
    thread->blocked = FALSE;
}

static void end_code(Follower *self, Thread *thread)
{
    if (thread->in_code)
        end(self, thread->id.lane);
    thread->in_code = FALSE;
}

/* Ends all but the outermost `kept` functions. */
static void unwind(Follower *self, Thread *thread, gsize kept)
{
    end_state(self, thread);
    end_code(self, thread);
    if (thread->call != RL_NONE)
        end(self, thread->id.lane);
    thread->call = RL_NONE;
    thread->server = 0;
    for (; thread->stack.length > kept; thread->stack.length--)
        end(self, thread->id.lane);
}

static void run(Follower *self, Thread *thread)
{
    end_state(self, thread);
    if (!thread->in_code && thread->call == RL_NONE && thread->stack.length == 0) {
        begin(self, thread->id.lane, function_of_code(self, thread));
        thread->in_code = TRUE;
    }
}

/* NULL if that is not known, or the thread has gone elsewhere. */
static Thread *thread_on(const Follower *self, guint32 cpu)
{
    Thread *thread = refresh(self, self->cpus[cpu].thread);
    return thread && thread->cpu == cpu ? thread : NULL;
}

typedef struct {
    const char *state;
    const char *const *calls; /* as RL_NAMES() */
} Ending;

/* The kernel calls that can end each state. No waker is looked for in the others. */
static const Ending endings[] = {
    {"MUTEX", RL_NAMES("SYNC_MUTEX_UNLOCK", "SYNC_CONDVAR_WAIT")},
    {"CONDVAR", RL_NAMES("SYNC_CONDVAR_SIG*")},
    {"SEM", RL_NAMES("SYNC_SEM_POST")},
    {"REPLY", RL_NAMES("MSG_REPLY*", "MSG_ERROR")},
    {"RECEIVE", RL_NAMES("MSG_SEND*", "MSG_DELIVER_EVENT")},
    {"JOIN", RL_NAMES("THREAD_DESTROY")},
    {"SIG", RL_NAMES("SIGNAL_KILL*")},
};

/* NULL if there are none. */
static const char *const *calls_that_end(const char *state)
{
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_prefix(state, endings[i].state))
            return endings[i].calls;
    return NULL;
}

/* The lane of the thread on a CPU, if it is in a kernel call that can have woken `woken`. */
static guint32 waker_on(const Follower *self, guint32 cpu, const Thread *woken)
{
    const Thread *runner = thread_on(self, cpu);
    return runner && !runner->idle && runner->state == RL_NONE && runner->call != RL_NONE &&
                   self->cpus[cpu].interrupts == 0 &&
                   (!woken->server || woken->server == runner->id.pid) &&
                   rl_name_is_among(
                       rl_capture_function(rl_builder_capture(self->events->builder), runner->call),
                       woken->ended_by)
               ? runner->id.lane->number
               : RL_NONE;
}

/* A thread may start on an idle CPU, with no event on its waker's. Then another CPU's thread is the
 * waker, if it is the only one that can be. */
static guint32 find_waker(const Follower *self, guint32 cpu, const Thread *woken, gboolean runs)
{
    if (woken->replier != RL_NONE || !woken->ended_by)
        return woken->replier;
    guint32 waker = waker_on(self, cpu, woken);
    if (waker != RL_NONE || !runs)
        return waker;
    for (guint32 other = 0; other < self->trace->n_cpus; other++) {
        const guint32 candidate = waker_on(self, other, woken);
        if (candidate != RL_NONE && waker != RL_NONE)
            return RL_NONE;
        waker = MIN(waker, candidate);
    }
    return waker;
}

static void change_state(Follower *self, guint32 cpu, Thread *thread, RlQnxKind kind, guint32 name)
{
    const gboolean waits = kind != RL_QNX_RUNS && kind != RL_QNX_DIES;
    const guint32 state = waits ? function_of_state(self, thread, kind, name) : RL_NONE;
    if (waits && state == thread->state)
        return;
    if (thread->blocked)
        rl_events_add_wake(self->events,
                           (RlWake){self->ns, thread->since_ns, thread->id.lane->number,
                                    find_waker(self, cpu, thread, kind == RL_QNX_RUNS)});
    thread->replier = RL_NONE;
    if (kind == RL_QNX_RUNS) {
        run(self, thread);
    } else if (kind == RL_QNX_DIES) {
        unwind(self, thread, 0);
        thread->cpu = RL_NONE;
    } else {
        end_state(self, thread);
        thread->blocked = kind != RL_QNX_READY;
        if (thread->blocked || thread->idle)
            end_code(self, thread);
        begin(self, thread->id.lane, thread->state = state);
        thread->since_ns = self->ns;
        thread->ended_by = calls_that_end(rl_names_get(&self->trace->texts, name));
    }
}

static void follow_state(Follower *self, const RlQnxStep *step)
{
    Cpu *cpu = &self->cpus[step->cpu];
    Thread *thread = refresh(self, &self->threads[step->thread]),
           *last = thread_on(self, step->cpu);
    change_state(self, step->cpu, thread, step->kind, step->name);
    if (step->kind != RL_QNX_RUNS)
        return;
    /* Older kernels may not say that the last thread was pre-empted. */
    if (last && last != thread && last->state == RL_NONE)
        change_state(self, step->cpu, last, RL_QNX_READY, self->ready);
    cpu->thread = thread;
    thread->cpu = step->cpu;
}

/* What began before the trace has only its end, which is passed over. */
static void follow_call(Follower *self, Thread *thread, const RlQnxStep *step)
{
    gsize kept = thread->stack.length;
    for (gsize rank = kept; step->kind == RL_QNX_LEAVE && kept == thread->stack.length &&
                            rank > 0 && kept - rank < SEARCHED_RANKS;)
        if (RL_ITEMS(&thread->stack, guint64)[--rank] == step->number)
            kept = rank;
    /* The kernel may restart a call, which then enters twice. */
    const gboolean changes = step->kind == RL_QNX_CALL
                                 ? thread->call != step->name
                                 : step->kind == RL_QNX_ENTER || !thread->in_code;
    if (changes)
        unwind(self, thread, kept);
    if (changes && step->kind == RL_QNX_CALL) {
        begin(self, thread->id.lane, thread->call = step->name);
    } else if (step->kind == RL_QNX_ENTER) {
        begin(self, thread->id.lane, function_at(self, thread, step->number));
        rl_builder_need(self->events->builder, RL_APPEND(&thread->stack, guint64, step->number));
    }
    run(self, thread);
}

/* NULL once the builder has failed. */
static RlLane *lane_of_cpu(const Follower *self, guint32 number)
{
    Cpu *cpu = &self->cpus[number];
    g_autofree char *name = cpu->lane ? NULL : g_strdup_printf("CPU %u interrupts", number);
    if (name && (cpu->lane = rl_events_process_lane(self->events, RL_LANE_ASYNC, "", name)))
        cpu->lane->kernel = TRUE;
    return cpu->lane;
}

static void add_instant(const Follower *self, RlLane *lane, guint32 name)
{
    const RlNames *texts = &self->trace->texts;
    if (lane)
        rl_events_add_instant(self->events, lane, self->ns, rl_names_get(texts, name),
                              rl_names_length(texts, name));
}

/* The other CPUs still know what they run. */
static void follow_loss(Follower *self, const RlQnxStep *step)
{
    Cpu *cpu = &self->cpus[step->cpu];
    for (guint32 number = 0; number < self->trace->n_cpus; number++) {
        const Thread *thread = thread_on(self, number);
        if (number == step->cpu || !thread || thread->state != RL_NONE)
            self->cpus[number].thread = NULL;
        self->cpus[number].interrupts = 0;
    }
    rl_events_add_loss(self->events, (RlLoss){cpu->order, ++self->order, cpu->ns});
    rl_events_notice(self->events, RL_NOTICE_LOST_BUFFERS, step->line);
    self->losses++;
    for (guint32 number = 0; number < self->trace->n_cpus; number++)
        if (thread_on(self, number))
            run(self, thread_on(self, number));
}

static void follow(Follower *self, const RlQnxStep *step)
{
    Cpu *cpu = &self->cpus[step->cpu];
    Thread *thread = thread_on(self, step->cpu);
    switch ((RlQnxKind)step->kind) {
    case RL_QNX_CALL:
    case RL_QNX_ENTER:
        /* The thread runs, so no interrupt does, even if its exit was not recorded. */
        for (; cpu->interrupts > 0; cpu->interrupts--)
            end(self, cpu->lane);
        G_GNUC_FALLTHROUGH;
    case RL_QNX_RETURN:
    case RL_QNX_LEAVE:
        if (thread)
            follow_call(self, thread, step);
        break;
    case RL_QNX_INTERRUPT:
        if (lane_of_cpu(self, step->cpu)) {
            begin(self, cpu->lane, step->name);
            cpu->interrupts++;
        }
        break;
    case RL_QNX_INTERRUPT_END:
        if (cpu->interrupts > 0) {
            end(self, cpu->lane);
            cpu->interrupts--;
        }
        break;
    case RL_QNX_DELIVERY:
        add_instant(self, lane_of_cpu(self, step->cpu), step->name);
        break;
    case RL_QNX_USER_EVENT:
        add_instant(self, thread ? thread->id.lane : rl_events_instants_lane(self->events, ""),
                    step->name);
        break;
    case RL_QNX_SEND:
        if (thread)
            thread->server = (guint32)step->number;
        break;
    case RL_QNX_REPLY:
        if (thread && refresh(self, &self->threads[step->thread])->blocked)
            self->threads[step->thread].replier = thread->id.lane->number;
        break;
    case RL_QNX_LOSS:
        if (step->number || !self->trace->shared_numbering)
            follow_loss(self, step);
        break;
    default:
        follow_state(self, step);
    }
    cpu->order = self->order;
    cpu->ns = self->ns;
}

static int earliest_first(gconstpointer a, gconstpointer b)
{
    const RlQnxStep *x = a, *y = b;
    return x->cycles != y->cycles ? RL_COMPARE(x->cycles, y->cycles) : RL_COMPARE(x->line, y->line);
}

static gint64 to_ns(guint64 cycles, guint64 rate)
{
    const guint64 seconds = MIN(cycles / rate, RL_MAX_TICK / RL_SECOND - 1),
                  rest = seconds == cycles / rate ? cycles % rate : rate;
    return (gint64)(seconds * RL_SECOND + rest * RL_SECOND / rate);
}

static Thread new_thread(const RlQnxTrace *trace, RlQnxThreadId id)
{
    const char *name = id.lane->thread_name;
    const gboolean idle =
        id.pid == KERNEL_PID && (name ? g_str_has_prefix(name, "idle") : id.tid <= trace->n_cpus);
    if (idle && !name)
        rl_lane_name_thread(id.lane, "idle");
    id.lane->kernel = TRUE;
    return (Thread){.id = id, .idle = idle, .code = RL_NONE, .losses = RL_NONE};
}

void rl_qnx_follow_threads(RlQnxTrace *trace)
{
    RlBuilder *builder = trace->events.builder;
    g_autofree Thread *threads = g_new0(Thread, trace->threads.length + 1);
    g_autofree Cpu *cpus = g_new0(Cpu, trace->n_cpus);
    Follower self = {trace, &trace->events, threads, cpus,
                     .ready = rl_builder_name(builder, &trace->texts, "READY", strlen("READY"))};
    for (gsize i = 0; i < trace->threads.length; i++)
        threads[i] = new_thread(trace, RL_ITEMS(&trace->threads, RlQnxThreadId)[i]);
    rl_array_sort(&trace->steps, sizeof(RlQnxStep), earliest_first);
    const RlQnxStep *steps = trace->steps.data;
    const guint64 origin = steps[0].cycles;
    for (gsize i = 0; i < trace->steps.length && !rl_builder_error(builder); i++) {
        /* The lanes then grow into the memory that the steps leave. */
        if (i % RELEASED_STEPS == 0)
            rl_array_release(&trace->steps, i * sizeof *steps);
        self.ns = to_ns(steps[i].cycles - origin, trace->rate);
        follow(&self, &steps[i]);
        rl_events_pace(self.events, i);
    }
    trace->events.last_ns = self.ns;
    for (gsize i = 0; i < trace->threads.length; i++) {
        rl_array_clear(&threads[i].stack);
        rl_map_clear(&threads[i].by_address);
        rl_map_clear(&threads[i].by_state);
    }
}
