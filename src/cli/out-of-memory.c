#include "out-of-memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <rankline/base/memory.h>
#include <rankline/base/output.h>
#include <rankline/base/parallel.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define SPARE_BYTES ((gsize)1 << 20)

/* Worded beforehand, as there will be no memory to do it with. This serves until main() begins. */
static char memory_refusal[256] = "There is not enough memory to start.\n";

G_NORETURN static void refuse_for_memory(void)
{
    static gint refusing;
    while (!g_atomic_int_compare_and_exchange(&refusing, FALSE, TRUE))
        pause();
    rl_output_remove_half_written();
    G_GNUC_UNUSED const gssize written =
        write(STDERR_FILENO, memory_refusal, strlen(memory_refusal));
    _exit(EXIT_FAILURE);
}

#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT(bugprone-reserved-identifier) */
#endif

/* Out of memory, GLib aborts, and the libraries that draw crash, hang or leave the text out. So
 * these stand in for the C library's functions throughout the process, and never return a failure.
 * A sanitizer has its own. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) &&                             \
    !__has_feature(address_sanitizer)
/* NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static inline void *granted(void *memory)
{
    if (G_UNLIKELY(!memory))
        refuse_for_memory();
    return memory;
}

void *malloc(size_t size)
{
    return granted(__libc_malloc(size));
}

void *calloc(size_t count, size_t size)
{
    return granted(__libc_calloc(count, size));
}

void *realloc(void *old, size_t size)
{
    return size > 0 ? granted(__libc_realloc(old, size)) : __libc_realloc(old, size);
}

int posix_memalign(void **memory, size_t alignment, size_t size)
{
    *memory = granted(__libc_memalign(alignment, size));
    return 0;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*work)(void *),
                   void *data)
{
    int (*create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
    *(void **)&create = dlsym(RTLD_NEXT, "pthread_create");
    const int failure = create(thread, attributes, work, data);
    /* There was no room for its stack. A limit on processes leaves EAGAIN here instead. */
    if (failure != 0 && errno == ENOMEM)
        refuse_for_memory();
    return failure;
}
/* NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
#endif

/* The main thread's stack is the one thing that grows without asking. */
static void on_fault(int signal_number)
{
    if (mmap(NULL, SPARE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
        refuse_for_memory();
    rl_output_remove_half_written();
    raise(signal_number);
}

void rl_handle_out_of_memory(const char *program)
{
    static char fault_stack[64 * 1024];
    g_autoptr(GError) error = NULL;
    rl_fail_memory(&error);
    g_autofree char *local = g_locale_from_utf8(error->message, -1, NULL, NULL, NULL);
    if (local)
        g_snprintf(memory_refusal, sizeof memory_refusal, "%s%s: %s\n",
                   isatty(STDERR_FILENO) ? "\r\033[K" : "", program, local);
    rl_memory_obey_cgroup(FALSE);
    rl_memory_set_refusal(refuse_for_memory);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return;
    /* Each further arena would set aside 64 MiB of what little there is. */
    mallopt(M_ARENA_MAX, 1);
    /* And each further thread 8 MiB for its stack. */
    rl_set_cores(MIN(g_get_num_processors(), 2));
    sigaltstack(&(stack_t){.ss_sp = fault_stack, .ss_size = sizeof fault_stack}, NULL);
    sigaction(
        SIGSEGV,
        &(struct sigaction){.sa_handler = on_fault, .sa_flags = (int)(SA_ONSTACK | SA_RESETHAND)},
        NULL);
}
