#include "terminal.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <rankline/base/output.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define QUIET_US 400000
#define INTERVAL_US 100000
#define SPARE_BYTES ((gsize)1 << 20)

static gint64 next_report;
static gboolean progress_shown;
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

static void prepare_for_lack_of_memory(const char *program)
{
    static char fault_stack[64 * 1024];
    g_autoptr(GError) error = NULL;
    rl_fail_memory(&error);
    g_autofree char *local = g_locale_from_utf8(error->message, -1, NULL, NULL, NULL);
    if (local)
        g_snprintf(memory_refusal, sizeof memory_refusal, "%s%s: %s\n",
                   isatty(STDERR_FILENO) ? "\r\033[K" : "", program, local);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return;
    /* Each further arena would set aside 64 MiB of what little there is. */
    mallopt(M_ARENA_MAX, 1);
    sigaltstack(&(stack_t){.ss_sp = fault_stack, .ss_size = sizeof fault_stack}, NULL);
    sigaction(
        SIGSEGV,
        &(struct sigaction){.sa_handler = on_fault, .sa_flags = (int)(SA_ONSTACK | SA_RESETHAND)},
        NULL);
}

void rl_terminal_init(const char *program)
{
    g_set_prgname(program);
    rl_init_locale();
    rl_output_handle_signals();
    prepare_for_lack_of_memory(program);
    next_report = g_get_monotonic_time() + QUIET_US;
}

static void show_progress(double fraction, gpointer data)
{
    const gint64 now = g_get_monotonic_time();
    if (now < next_report)
        return;
    next_report = now + INTERVAL_US;
    progress_shown = TRUE;
    if (fraction < 0)
        g_printerr("\r%s\033[K", _("Working…"));
    else
        g_printerr("\r%s %d%%\033[K", _("Working…"), (int)(fraction * 100));
}

const RlProgress *rl_terminal_progress(void)
{
    static const RlProgress progress = {.report = show_progress};
    return isatty(STDERR_FILENO) ? &progress : NULL;
}

void rl_terminal_clear(void)
{
    if (progress_shown)
        g_printerr("\r\033[K");
    progress_shown = FALSE;
}

/* A message can quote an argument or a file, so each of its lines is made safe. */
static void print_message(const char *file, const char *kind, const char *message)
{
    g_autofree char *whole =
        g_strconcat(g_get_prgname(), ": ", file ? file : "", file ? ": " : "", kind, message, NULL);
    g_auto(GStrv) lines = g_strsplit(whole, "\n", -1);
    rl_terminal_clear();
    for (char **line = lines; *line; line++) {
        g_autofree char *safe = rl_text_safe(*line, strlen(*line));
        g_printerr("%s\n", safe);
    }
}

void rl_terminal_note(const char *message, const char *file)
{
    print_message(file, _("note: "), message);
}

void rl_terminal_print_notices(const RlCapture *capture, const char *file)
{
    g_auto(GStrv) messages = rl_facts_notice_messages(capture->facts);
    for (char **message = messages; *message; message++)
        rl_terminal_note(*message, file);
}

int rl_terminal_fail(const GError *error, const char *file)
{
    print_message(file, "", error->message);
    return EXIT_FAILURE;
}
