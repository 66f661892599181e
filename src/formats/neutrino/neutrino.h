/* traceprinter's text is read in two stages. The first boils its lines down to steps. The second
 * follows the threads through those in order of time, since each CPU may have buffers of its own
 * and a thread's name may come after its first event. */
#pragma once

#include "formats/events/events.h"

#define RL_QNX_MAX_CPUS 1024U
#define RL_QNX_MAX_STEPS 500000000U
/* Longer names of threads and processes, and longer user events, are cut. */
#define RL_QNX_MAX_NAME_BYTES 256U

typedef enum {
    RL_QNX_RUNS, /* `thread` enters the state that `name` names, as in the next four */
    RL_QNX_READY,
    RL_QNX_ASKS, /* it is blocked on a server */
    RL_QNX_BLOCKS,
    RL_QNX_DIES,
    RL_QNX_CALL, /* of the kernel; `name` is the capture's function */
    RL_QNX_RETURN,
    RL_QNX_ENTER, /* the function at `number` */
    RL_QNX_LEAVE,
    RL_QNX_INTERRUPT, /* or its handler; `name` is the capture's function */
    RL_QNX_INTERRUPT_END,
    RL_QNX_DELIVERY, /* of an interrupt to its thread; an instant, as is the next */
    RL_QNX_USER_EVENT,
    RL_QNX_SEND,  /* to the process `number` */
    RL_QNX_REPLY, /* to `thread` */
    RL_QNX_LOSS,  /* since the CPU's last step; `number` is 0 if shared numbering explains it */
} RlQnxKind;

typedef struct {
    guint64 cycles;
    union {
        guint64 number;
        struct {
            guint32 thread, name; /* in the trace's `threads` and `texts` */
        };
    };
    guint32 line;
    guint16 cpu;
    guint8 kind;
} RlQnxStep;

typedef struct {
    RlLane *lane;
    guint32 pid, tid;
} RlQnxThreadId;

typedef struct {
    RlEvents events;
    RlArray steps;   /* RlQnxStep */
    RlArray threads; /* RlQnxThreadId */
    RlNames texts;
    guint64 rate; /* cycles a second */
    guint32 n_cpus;
    gboolean shared_numbering; /* the CPUs number their buffers in one sequence */
} RlQnxTrace;

/* Turns the steps, of which there must be some, into the calls, instants and wakes of `events`. */
void rl_qnx_follow_threads(RlQnxTrace *trace);
