/* What a function's name says about it. docs/analyses.md lists the names. */
#pragma once

#include <rankline/capture/names.h>

typedef enum {
    RL_ROLE_API = 1,        /* an entry point of GL, EGL, Vulkan, OpenVG or OpenCL */
    RL_ROLE_DRIVER = 2,     /* that, or a function inside Vivante's driver */
    RL_ROLE_SWAP = 4,       /* ends a frame */
    RL_ROLE_WAIT = 8,       /* its time is not work */
    RL_ROLE_BLOCKS = 16,    /* it goes to the kernel, and so never calls the API */
    RL_ROLE_IDLE = 32,      /* it lasts until another thread or an event ends it */
    RL_ROLE_SCHEDULER = 64, /* no function: its caller was off the processor */
    RL_ROLE_PLUMBING = 128, /* see below */
} RlRoles;

/* A function of the C++ library, or a lambda: its name says little of what the program did. */
gboolean rl_name_is_plumbing(const char *name);

/* One byte of RlRoles for each name. The caller frees it. */
guint8 *rl_names_roles(const RlNames *names);
