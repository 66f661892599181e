#include <rankline/capture/roles.h>

enum {
    SWAP = RL_ROLE_SWAP | RL_ROLE_WAIT,
    WAIT = RL_ROLE_WAIT,
    SLEEP = RL_ROLE_WAIT | RL_ROLE_BLOCKS,
    IOCTL = RL_ROLE_BLOCKS,
    IDLE = RL_ROLE_IDLE,
};

/* A final star stands for any ending. */
static const struct {
    const char *name;
    guint8 roles;
} known[] = {
    {"eglSwapBuffers", SWAP},
    {"eglSwapBuffersWithDamage*", SWAP},
    {"eglSwapBuffersRegion*", SWAP},
    {"eglPostSubBufferNV", SWAP},
    {"veglSwapBuffers", SWAP},
    {"glXSwapBuffers", SWAP},
    {"glXSwapBuffersMscOML", SWAP},
    {"vkQueuePresentKHR", SWAP},
    /* Android's Vulkan loader leaves the prefix out. */
    {"QueuePresentKHR", SWAP},
    {"AcquireNextImage*", WAIT},
    {"WaitForFences", WAIT},
    {"WaitSemaphores*", WAIT},
    {"QueueWaitIdle", WAIT},
    {"DeviceWaitIdle", WAIT},
    {"dequeueBuffer", WAIT},
    {"waitForever", WAIT},
    {"glFinish", WAIT},
    {"glFinishFence*", WAIT},
    {"glClientWaitSync*", WAIT},
    {"eglWaitClient", WAIT},
    {"eglWaitGL", WAIT},
    {"eglWaitNative", WAIT},
    {"eglClientWaitSync*", WAIT},
    {"glXWait*", WAIT},
    {"glXDelayBeforeSwapNV", WAIT},
    {"vkWaitFor*", WAIT},
    {"vkWaitSemaphores*", WAIT},
    {"vkQueueWaitIdle", WAIT},
    {"vkDeviceWaitIdle", WAIT},
    {"vkAcquireNextImage*", WAIT},
    {"drmWaitVBlank", WAIT},
    {"screen_wait_vsync", WAIT},
    {"gcoOS_Wait*", SLEEP | IDLE},
    {"gcoOS_Delay", SLEEP},
    {"pthread_cond_wait", SLEEP | IDLE},
    {"pthread_cond_timedwait", SLEEP | IDLE},
    {"pthread_cond_clockwait", SLEEP | IDLE},
    {"pthread_barrier_wait", SLEEP | IDLE},
    {"pthread_join", SLEEP | IDLE},
    {"pthread_timedjoin*", SLEEP | IDLE},
    {"pthread_clockjoin_np", SLEEP | IDLE},
    {"cnd_wait", SLEEP | IDLE},
    {"cnd_timedwait", SLEEP | IDLE},
    {"thrd_join", SLEEP | IDLE},
    {"thrd_sleep", SLEEP},
    {"sem_wait", SLEEP | IDLE},
    {"sem_timedwait", SLEEP | IDLE},
    {"sem_clockwait", SLEEP | IDLE},
    {"poll", SLEEP | IDLE},
    {"ppoll", SLEEP | IDLE},
    {"select", SLEEP | IDLE},
    {"pselect", SLEEP | IDLE},
    {"epoll_wait", SLEEP | IDLE},
    {"epoll_pwait*", SLEEP | IDLE},
    {"sleep", SLEEP},
    {"usleep", SLEEP},
    {"nanosleep", SLEEP},
    {"clock_nanosleep", SLEEP},
    {"waitpid", SLEEP | IDLE},
    {"sigwait", SLEEP | IDLE},
    {"sigtimedwait", SLEEP | IDLE},
    {"MsgReceive*", SLEEP | IDLE},
    {"g_cond_wait*", SLEEP | IDLE},
    {"g_thread_join", SLEEP | IDLE},
    {"g_usleep", SLEEP},
    {"g_poll", SLEEP | IDLE},
    /* These can run the program's own code: a predicate, or a deferred task. */
    {"std::condition_variable::wait*", WAIT | IDLE},
    {"std::condition_variable_any::wait*", WAIT | IDLE},
    {"std::thread::join", WAIT | IDLE},
    {"std::jthread::join", WAIT | IDLE},
    {"std::this_thread::sleep_*", WAIT},
    /* uftrace's name for time off the processor. */
    {"linux:schedule*", WAIT | RL_ROLE_SCHEDULER},
    /* These seldom wait, but have waited if they are long. */
    {"pthread_mutex_lock", IDLE},
    {"pthread_rwlock_rdlock", IDLE},
    {"pthread_rwlock_wrlock", IDLE},
    {"g_mutex_lock", IDLE},
    {"std::mutex::lock", IDLE},
    {"std::__atomic_futex_unsigned_base::_M_futex_wait*", IDLE},
    {"gcoOS_DeviceControl", IOCTL},
    {"ioctl", IOCTL},
    {"drmIoctl", IOCTL},
    {"devctl", IOCTL},
};

static gboolean matches(const char *name, const char *pattern)
{
    for (; *pattern && *pattern == *name; pattern++) {
        name++;
        /* The C++ libraries put an inline namespace after std. */
        if (*pattern == ':' && pattern[1] != ':' && *name == '_' && strstr(name, "::"))
            name = strstr(name, "::") + 2;
    }
    /* Parameters, template arguments or a symbol's version may follow. */
    return *pattern == '*' || (!*pattern && strchr("(<@", *name));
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
           g_str_has_prefix(name, "__gthread_");
}

gboolean rl_name_is_plumbing(const char *name)
{
    if (is_of_library(name))
        return TRUE;
    if (!strchr(name, ':'))
        return FALSE;
    if (strstr(name, "::operator()") && (strstr(name, "$_") || strstr(name, "lambda")))
        return TRUE;
    /* A return type may come first. */
    g_autofree char *bare = strstr(name, " std::") ? rl_name_shorten(name, 1) : NULL;
    return bare && is_of_library(bare);
}

static guint8 roles_of(const char *name)
{
    static const char *const interfaces[] = {"gl", "egl", "vk", "vg", "cl"};
    guint8 roles = is_internal(name)           ? RL_ROLE_DRIVER
                   : rl_name_is_plumbing(name) ? RL_ROLE_PLUMBING
                                               : 0;
    for (gsize i = 0; i < G_N_ELEMENTS(interfaces); i++)
        if (*name == *interfaces[i] && g_str_has_prefix(name, interfaces[i]) &&
            g_ascii_isupper(name[strlen(interfaces[i])]))
            roles = RL_ROLE_API | RL_ROLE_DRIVER;
    for (gsize i = 0; i < G_N_ELEMENTS(known); i++)
        if (*name == *known[i].name && matches(name, known[i].name))
            return roles | known[i].roles;
    return roles;
}

static gboolean matches_any(const char *name, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (*name == **patterns && matches(name, *patterns))
            return TRUE;
    return FALSE;
}

/* Any program may have a function named schedule, so the kernel's is told by the names near it. */
static void mark_kernel_scheduler(const RlNames *names, guint8 *roles)
{
    static const char *const neighbours[] = {"finish_task_switch*", "rcu_note_context_switch",
                                             "schedule_timeout",    "do_nanosleep",
                                             "futex_wait_queue*",   "__x64_sys_*",
                                             "__arm64_sys_*",       "__se_sys_*",
                                             "__do_sys_*",          NULL};
    static const char *const scheduler[] = {
        "schedule",          "__schedule",          "schedule_idle",
        "schedule_timeout*", "schedule_hrtimeout*", "schedule_preempt_disabled",
        "io_schedule*",      "preempt_schedule*",   NULL};
    static const char *const idle[] = {"futex_wait*",   "do_wait",        "ep_poll",
                                       "do_sys_poll",   "do_select",      "do_sigtimedwait",
                                       "sigsuspend",    "do_idle",        "default_idle*",
                                       "arch_cpu_idle", "cpuidle_enter*", NULL};
    gboolean kernel = FALSE;
    for (guint32 number = 0; number < rl_names_count(names) && !kernel; number++)
        kernel = matches_any(rl_names_get(names, number), neighbours);
    for (guint32 number = 0; kernel && number < rl_names_count(names); number++) {
        if (matches_any(rl_names_get(names, number), scheduler))
            roles[number] |= RL_ROLE_WAIT | RL_ROLE_SCHEDULER;
        else if (matches_any(rl_names_get(names, number), idle))
            roles[number] |= RL_ROLE_WAIT | RL_ROLE_IDLE;
    }
}

guint8 *rl_names_roles(const RlNames *names)
{
    guint8 *roles = g_new0(guint8, rl_names_count(names) + 1);
    for (guint32 number = 0; number < rl_names_count(names); number++)
        roles[number] = roles_of(rl_names_get(names, number));
    mark_kernel_scheduler(names, roles);
    return roles;
}
