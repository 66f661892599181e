/* What a function's name says about it. roles.c lists the names. */
#pragma once

#include <rankline/capture/names.h>

typedef enum {
    RL_ROLE_API = 1,         /* an entry point of GL, EGL, Vulkan, OpenVG or OpenCL */
    RL_ROLE_DRIVER = 2,      /* that, or a function inside Vivante's driver */
    RL_ROLE_SWAP = 4,        /* ends a frame */
    RL_ROLE_WAIT = 8,        /* its time is not work */
    RL_ROLE_BLOCKS = 16,     /* it goes to the kernel, and so never calls the API */
    RL_ROLE_PACES = 32,      /* a loop that calls it in every turn has frames */
    RL_ROLE_INPUT = 64,      /* when it is off the processor, it is waiting for input */
    RL_ROLE_PLUMBING = 128,  /* a lambda or the C++ library, whose name says little */
    RL_ROLE_IDLE_LOOP = 256, /* the kernel's, when a processor has nothing to run */
    RL_ROLE_EVENTS = 512,    /* like RL_ROLE_INPUT, but for the user, and so idle in a frame too */
    RL_ROLE_DEADLINE = 1024, /* it sleeps until a given time, as only a limiter does */
    RL_ROLE_SWITCH = 2048,   /* no function, but a tracer's name for a context switch */
    RL_ROLE_REQUEST = 4096,  /* it waits for a server to do what was asked of it */
    RL_ROLE_STRETCH = 8192,  /* no function, but whatever a thread ran between two kernel calls */
} RlRole;

typedef guint16 RlRoleSet;

/* Names that readers give to what is no function. They are data, so they are not translated. */
#define RL_GPU_QUEUED "(queued)"
#define RL_GPU_BEHIND "(behind other jobs)"
#define RL_CODE_OF "code of " /* a thread's name follows */
#define RL_WINDOWS_PRESENT "DxgKrnl Present"

/* What a thread's time goes on. */
typedef enum {
    RL_USE_WORK,
    RL_USE_BLOCKED, /* an ordinary call is off the processor, as for the disk */
    RL_USE_LOCK,
    RL_USE_DISPLAY, /* waiting for it, or for the GPU */
    RL_USE_SLEEP,   /* waiting for the clock */
    RL_USE_IDLE,    /* until an event or another thread wakes it */
    RL_USE_PREEMPTED,
    RL_N_USES
} RlUse;

/* Sets of those. */
#define RL_USES(name) (1U << RL_USE_##name)
#define RL_USES_OWN (RL_USES(WORK) | RL_USES(BLOCKED))
#define RL_USES_RESTING (RL_USES(SLEEP) | RL_USES(IDLE))
#define RL_USES_ALL ((1U << RL_N_USES) - 1)

/* Each array has an item for every function. */
typedef struct {
    RlRoleSet *flags;
    guint8 *uses;           /* RlUse */
    gboolean has_scheduler; /* the capture shows when a thread was off the processor */
} RlRoles;

RlRoles rl_roles_of(const RlNames *names);
void rl_roles_clear(RlRoles *roles);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlRoles, rl_roles_clear)

/* Whether it is no function, but time for which its caller was off the processor. */
static inline gboolean rl_is_scheduler(const RlRoles *roles, guint32 function)
{
    return roles->uses[function] == RL_USE_BLOCKED || roles->uses[function] == RL_USE_PREEMPTED;
}

/* What a function's own time goes on, within a caller whose time goes on `outer`. The outermost
 * wait decides, but pre-emption is always that. */
static inline RlUse rl_use_within(const RlRoles *roles, RlUse outer, guint32 function)
{
    const RlUse own = roles->uses[function];
    if (outer != RL_USE_WORK && own != RL_USE_PREEMPTED)
        return outer;
    /* Without the scheduler's events, all of a call that reads input has to pass for the wait. */
    return !roles->has_scheduler && roles->flags[function] & RL_ROLE_INPUT ? RL_USE_IDLE : own;
}

#define RL_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Whether it is one of some RL_NAMES(), in which a final star stands for any ending. */
gboolean rl_name_is_among(const char *name, const char *const *patterns);

/* Whether it is a lambda, in any compiler's spelling. */
gboolean rl_name_is_lambda(const char *name);

/* Whether a thread, or the outermost frame of a folded stack, is the kernel's idle task. */
gboolean rl_name_is_idle_task(const char *name);
