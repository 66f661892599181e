/* The one table of what known functions do: they end frames, wait, or stand for the scheduler. It
 * has the names of libraries and kernels, and none of a program's own. */
#include <rankline/capture/roles.h>

/* Each is a row's flags and use. */
#define SWAP RL_ROLE_SWAP | RL_ROLE_WAIT, RL_USE_DISPLAY
#define GPU RL_ROLE_WAIT | RL_ROLE_PACES, RL_USE_DISPLAY
#define POSTS RL_ROLE_PACES, RL_USE_WORK
#define SLEEP RL_ROLE_WAIT | RL_ROLE_BLOCKS | RL_ROLE_PACES, RL_USE_SLEEP
#define EVENT RL_ROLE_WAIT | RL_ROLE_BLOCKS | RL_ROLE_PACES, RL_USE_IDLE
#define THREAD RL_ROLE_WAIT | RL_ROLE_BLOCKS, RL_USE_IDLE
#define IDLE RL_ROLE_WAIT, RL_USE_IDLE
#define IDLE_LOOP RL_ROLE_WAIT | RL_ROLE_IDLE_LOOP, RL_USE_IDLE

typedef struct {
    RlRoleSet flags;
    guint8 use;
    const char *const *names; /* a final star stands for any ending */
} Row;

static const Row known[] = {
    /* Android's Vulkan loader leaves the prefix out. */
    {SWAP,
     RL_NAMES("eglSwapBuffers", "eglSwapBuffersWithDamage*", "eglSwapBuffersRegion*",
              "eglPostSubBufferNV", "veglSwapBuffers", "glXSwapBuffers", "glXSwapBuffersMscOML",
              "vkQueuePresentKHR", "QueuePresentKHR", "glfwSwapBuffers", "glutSwapBuffers",
              "SDL_GL_SwapWindow", "SDL_RenderPresent")},
    /* It marks only a moment. */
    {RL_ROLE_SWAP, RL_USE_WORK, RL_NAMES(RL_WINDOWS_PRESENT)},
    {RL_ROLE_WAIT, RL_USE_DISPLAY, RL_NAMES(RL_GPU_QUEUED, RL_GPU_BEHIND, "wait packet")},
    {GPU, RL_NAMES("glFinish", "glFinishFence*", "glClientWaitSync*", "eglWaitClient", "eglWaitGL",
                   "eglWaitNative", "eglClientWaitSync*", "glXWait*", "glXDelayBeforeSwapNV",
                   "vkWaitFor*", "vkWaitSemaphores*", "vkQueueWaitIdle", "vkDeviceWaitIdle",
                   "vkAcquireNextImage*", "WaitForFences", "WaitSemaphores*", "QueueWaitIdle",
                   "DeviceWaitIdle", "AcquireNextImage*", "dequeueBuffer", "waitForever",
                   "drmWaitVBlank", "screen_wait_vsync")},
    {POSTS, RL_NAMES("glFlush", "drmModePageFlip", "drmModeAtomicCommit", "screen_post_window",
                     "SDL_UpdateWindowSurface", "XPutImage", "XShmPutImage")},
    {SLEEP, RL_NAMES("sleep", "usleep", "nanosleep", "thrd_sleep", "g_usleep", "SDL_Delay",
                     "gcoOS_Delay")},
    {RL_ROLE_DEADLINE | SLEEP, RL_NAMES("clock_nanosleep")},
    {EVENT, RL_NAMES("poll", "ppoll", "__poll_chk", "select", "pselect", "epoll_wait",
                     "epoll_pwait*", "g_poll", "MsgReceive*", "sigwait", "sigtimedwait", "pause")},
    {THREAD, RL_NAMES("gcoOS_Wait*", "pthread_cond_wait", "pthread_cond_timedwait",
                      "pthread_cond_clockwait", "pthread_barrier_wait", "pthread_join",
                      "pthread_timedjoin*", "pthread_clockjoin_np", "cnd_wait", "cnd_timedwait",
                      "thrd_join", "sem_wait", "sem_timedwait", "sem_clockwait", "wait", "wait3",
                      "wait4", "waitid", "waitpid", "g_cond_wait*", "g_thread_join")},
    /* These can run the program's own code: a predicate, or a deferred task. */
    {IDLE, RL_NAMES("std::condition_variable::wait*", "std::condition_variable_any::wait*",
                    "std::thread::join", "std::jthread::join")},
    {RL_ROLE_WAIT | RL_ROLE_PACES, RL_USE_SLEEP, RL_NAMES("std::this_thread::sleep_for")},
    {RL_ROLE_WAIT | RL_ROLE_PACES | RL_ROLE_DEADLINE, RL_USE_SLEEP,
     RL_NAMES("std::this_thread::sleep_until")},
    /* These seldom wait, but have waited if they are long. */
    {0, RL_USE_LOCK,
     RL_NAMES("pthread_mutex_lock", "pthread_rwlock_rdlock", "pthread_rwlock_wrlock", "mtx_lock",
              "g_mutex_lock", "std::mutex::lock", "gcoOS_AcquireMutex")},
    {0, RL_USE_IDLE, RL_NAMES("std::__atomic_futex_unsigned_base::_M_futex_wait*")},
    /* These do not return: the time after them is another program's. */
    {0, RL_USE_IDLE, RL_NAMES("execl", "execle", "execlp", "execv", "execve", "execvp", "execvpe")},
    {RL_ROLE_INPUT, RL_USE_WORK,
     RL_NAMES("read", "__read_chk", "readv", "recv", "__recv_chk", "recvfrom", "recvmsg", "accept",
              "accept4", "fread", "fread_unlocked", "fgets", "fgets_unlocked", "__fgets_chk",
              "fgetc", "getc", "getchar", "__uflow", "getline", "getdelim", "__getdelim", "scanf",
              "__isoc99_scanf", "std::getline", "readline", "getch", "wgetch", "wget_wch",
              "mq_receive")},
    {RL_ROLE_EVENTS, RL_USE_WORK,
     RL_NAMES("g_main_context_iteration", "g_main_loop_run", "wl_display_dispatch",
              "glfwWaitEvents*")},
    {IDLE, RL_NAMES("XNextEvent", "xcb_wait_for_event", "SDL_WaitEvent*")},
    {RL_ROLE_BLOCKS, RL_USE_WORK, RL_NAMES("gcoOS_DeviceControl", "ioctl", "drmIoctl", "devctl")},
    /* uftrace's names for time off the processor. */
    {RL_ROLE_WAIT | RL_ROLE_SWITCH, RL_USE_PREEMPTED, RL_NAMES("linux:schedule (pre-empted)")},
    {RL_ROLE_WAIT | RL_ROLE_SWITCH, RL_USE_BLOCKED, RL_NAMES("linux:schedule*")},
    {RL_ROLE_STRETCH, RL_USE_WORK, RL_NAMES(RL_CODE_OF "*")},
    /* The states of a QNX thread. Any other, such as RECEIVE, lasts until there is work to do. */
    {RL_ROLE_WAIT | RL_ROLE_SWITCH, RL_USE_PREEMPTED, RL_NAMES("qnx:READY")},
    {RL_ROLE_WAIT, RL_USE_BLOCKED, RL_NAMES("qnx:WAIT*", "qnx:STACK")},
    {RL_ROLE_WAIT, RL_USE_LOCK, RL_NAMES("qnx:MUTEX")},
    {RL_ROLE_REQUEST | THREAD, RL_NAMES("qnx:REPLY*", "qnx:NET_*")},
    {THREAD, RL_NAMES("qnx:CONDVAR", "qnx:SEM", "qnx:JOIN")},
    {SLEEP, RL_NAMES("qnx:NANOSLEEP")},
    {IDLE_LOOP, RL_NAMES("qnx:idle*")},
    {EVENT, RL_NAMES("qnx:*")},
    {IDLE_LOOP, RL_NAMES("cpu_startup_entry", "cpu_idle_loop", "arch_cpu_idle", "cpu_do_idle",
                         "default_idle*", "cpuidle_enter*", "intel_idle*", "acpi_idle*",
                         "native_safe_halt", "pv_native_safe_halt")},
    {0},
};

/* Any program may have a function named schedule or do_idle, so these hold only in a capture that
 * has one of the kernel's unmistakable names too. */
static const Row in_kernel[] = {
    {RL_ROLE_WAIT, RL_USE_PREEMPTED, RL_NAMES("preempt_schedule*")},
    {RL_ROLE_WAIT, RL_USE_BLOCKED,
     RL_NAMES("schedule", "__schedule", "schedule_idle", "schedule_timeout*", "schedule_hrtimeout*",
              "schedule_preempt_disabled", "io_schedule*")},
    {IDLE, RL_NAMES("futex_wait*", "pipe_read", "n_tty_read", "do_wait", "ep_poll", "do_sys_poll",
                    "do_select", "do_sigtimedwait", "sigsuspend")},
    {IDLE_LOOP, RL_NAMES("do_idle", "cpu_idle")},
    {0},
};

static const Row kernel_evidence[] = {
    {0, 0,
     RL_NAMES("finish_task_switch*", "rcu_note_context_switch", "schedule_timeout", "do_nanosleep",
              "futex_wait_queue*", "cpu_startup_entry", "arch_cpu_idle", "__x64_sys_*",
              "__arm64_sys_*", "__se_sys_*", "__do_sys_*")},
    {0},
};

static gboolean matches(const char *name, const char *pattern)
{
    const char *const whole = pattern;
    for (; *pattern && *pattern == *name; pattern++) {
        name++;
        /* The C++ libraries put an inline namespace after std. */
        if (*pattern == ':' && pattern[1] != ':' && *name == '_' && strstr(name, "::"))
            name = strstr(name, "::") + 2;
    }
    if (*pattern)
        return *pattern == '*';
    /* A symbol's version may follow, and so may parameters or template arguments. But after a plain
     * word, as in select(Shape const&), those mark a C++ function of the program's own. */
    return strchr(whole[strspn(whole, "abcdefghijklmnopqrstuvwxyz")] ? "(<@" : "@", *name) != NULL;
}

gboolean rl_name_is_among(const char *name, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (*name == **patterns && matches(name, *patterns))
            return TRUE;
    return FALSE;
}

/* As gcoOS_Free, gcLinkShaders or _ModuleConstructor. */
static gboolean is_internal(const char *name)
{
    if (*name == '_')
        return g_ascii_isupper(name[1]) && g_ascii_islower(name[2]);
    return g_str_has_prefix(name, "gc") && (name[2] == 'o' || g_ascii_isupper(name[2]));
}

static gboolean is_of_library(const char *name)
{
    return g_str_has_prefix(name, "std::") || g_str_has_prefix(name, "__gnu_cxx::") ||
           g_str_has_prefix(name, "__gthread_") || g_str_has_prefix(name, "operator new") ||
           g_str_has_prefix(name, "operator delete");
}

gboolean rl_name_is_lambda(const char *name)
{
    /* The last two are what is left of one that was inlined into std::function or std::thread. */
    static const char *const marks[] = {"$_",      "{lambda",  "<lambda",       "'lambda",
                                        "lambda$", "{closure", "_block_invoke", "::_M_invoke",
                                        "::_M_run"};
    /* A function that merely takes a lambda has it among its templates or parameters. */
    g_autofree char *bare = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (!strstr(name, marks[i]))
            continue;
        bare = bare ? bare : rl_name_shorten(name, 1);
        if (!bare || strstr(bare, marks[i]))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_plumbing(const char *name)
{
    if (is_of_library(name) || (strpbrk(name, "${<'_") && rl_name_is_lambda(name)))
        return TRUE;
    /* A return type may come first. */
    g_autofree char *bare = strstr(name, " std::") ? rl_name_shorten(name, 1) : NULL;
    return bare && is_of_library(bare);
}

gboolean rl_name_is_idle_task(const char *name)
{
    return name && g_str_has_prefix(name, "swapper") && strchr(" /-", name[strlen("swapper")]);
}

/* The word for showing a frame in Vulkan and Direct3D, which programs take for their own. */
static gboolean says_present(const char *name)
{
    const char *scope = g_strrstr(name, "::"), *word = scope ? scope + 2 : name;
    return g_ascii_strncasecmp(word, "present", strlen("present")) == 0 &&
           !g_ascii_islower(word[strlen("present")]);
}

static RlRoleSet flags_by_spelling(const char *name)
{
    static const char *const interfaces[] = {"gl", "egl", "vk", "vg", "cl"};
    for (gsize i = 0; i < G_N_ELEMENTS(interfaces); i++)
        if (*name == *interfaces[i] && g_str_has_prefix(name, interfaces[i]) &&
            g_ascii_isupper(name[strlen(interfaces[i])]))
            return RL_ROLE_API | RL_ROLE_DRIVER;
    return is_internal(name)    ? RL_ROLE_DRIVER
           : is_plumbing(name)  ? RL_ROLE_PLUMBING
           : says_present(name) ? RL_ROLE_PACES
                                : 0;
}

/* The first row that has the name, or the empty one that ends the table. */
static const Row *find_row(const Row *rows, const char *name)
{
    while (rows->names && !rl_name_is_among(name, rows->names))
        rows++;
    return rows;
}

RlRoles rl_roles_of(const RlNames *names)
{
    const guint32 count = rl_names_count(names);
    RlRoles roles = {g_new0(RlRoleSet, count + 1), g_new0(guint8, count + 1), FALSE};
    gboolean kernel = FALSE;
    for (guint32 number = 0; number < count && !kernel; number++)
        kernel = find_row(kernel_evidence, rl_names_get(names, number))->names != NULL;
    for (guint32 number = 0; number < count; number++) {
        const char *name = rl_names_get(names, number);
        const Row *row = find_row(known, name);
        row = kernel && !row->names ? find_row(in_kernel, name) : row;
        roles.flags[number] = flags_by_spelling(name) | row->flags;
        roles.uses[number] = row->use;
        roles.has_scheduler |= rl_is_scheduler(&roles, number);
    }
    return roles;
}

void rl_roles_clear(RlRoles *roles)
{
    g_clear_pointer(&roles->flags, g_free);
    g_clear_pointer(&roles->uses, g_free);
}
