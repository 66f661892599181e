/* rankline-record: runs a program with the library preloaded and a writer beside it, passes its
 * signals on, and ends as it does. */
#include "record.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

/* As env(1) has them. */
#define EXIT_RECORDER 125
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define LEAST_LIMIT (UINT64_C(1) << 20)
/* What the program leaves running has this long to make its first call. A daemon never does. */
#define GRACE_NS UINT64_C(3000000000)
#define CHECK_NS 20000000L

void rl_complain(const char *format, ...)
{
    fputs("rankline-record: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments); /* NOLINT(clang-analyzer-valist.Uninitialized) */
    fputc('\n', stderr);
    va_end(arguments);
}

static void require(bool done, const char *what)
{
    if (!done) {
        rl_complain("%s: %s", what, strerror(errno));
        exit(EXIT_RECORDER);
    }
}

_Noreturn static void show_usage(FILE *stream, int status)
{
    fputs(_("Usage: rankline-record [-o OUT] [-s SIZE] PROGRAM [ARGUMENT…]\n"
            "Times the EGL and OpenGL ES calls of a program, and of those that it starts.\n\n"
            "  -o OUT   The capture to write (gl_profile.database)\n"
            "  -s SIZE  Keep only the last part, of at most this size, such as 200M or 2G\n"),
          stream);
    exit(status);
}

static RlOutput read_options(int argc, char **argv)
{
    RlOutput output = {.path = "gl_profile.database"};
    if (argc > 1 && strcmp(argv[1], "--help") == 0)
        show_usage(stdout, EXIT_SUCCESS);
    for (int option; (option = getopt(argc, argv, "+o:s:")) != -1;) {
        char *unit;
        if (option == 'o') {
            output.path = optarg;
        } else if (option == 's') {
            output.limit = strtoull(optarg, &unit, 10);
            const int shift = !strcmp(unit, "G") ? 30 : !strcmp(unit, "M") ? 20 : *unit ? -1 : 0;
            if (shift < 0 || output.limit > UINT64_MAX >> 30 ||
                (output.limit <<= shift) < LEAST_LIMIT)
                show_usage(stderr, EXIT_RECORDER);
        } else {
            show_usage(stderr, EXIT_RECORDER);
        }
    }
    if (optind == argc)
        show_usage(stderr, EXIT_RECORDER);
    return output;
}

static void require_unused(bool unused, const char *path)
{
    if (!unused) {
        rl_complain(_("%s is there already, and is no recording. Name another file with -o."),
                    path);
        exit(EXIT_RECORDER);
    }
}

/* Returns whether the file is new. Only an earlier recording is ever replaced. */
static bool open_output(RlOutput *output)
{
    struct stat old;
    const bool is_new = stat(output->path, &old) != 0, is_file = is_new || S_ISREG(old.st_mode);
    require_unused(is_new || (is_file ? rl_may_replace(output->path) : output->limit == 0),
                   output->path);
    if (output->limit > 0) {
        /* The file will be renamed, and a link to it must stay one. */
        static char target[PATH_MAX], earlier[PATH_MAX + sizeof RL_EARLIER];
        output->path = realpath(output->path, target) ? target : output->path;
        snprintf(earlier, sizeof earlier, "%s" RL_EARLIER, output->path);
        require_unused(rl_may_replace(earlier), earlier);
    }
    output->file = open(output->path, (is_file ? O_RDWR : O_WRONLY) | O_CREAT | O_CLOEXEC, 0666);
    require(output->file >= 0, output->path);
    if (is_file && lockf(output->file, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES)) {
        rl_complain(_("%s is being recorded now. Name another file with -o."), output->path);
        exit(EXIT_RECORDER);
    }
    return is_new;
}

/* The memory is reserved now, since a lack of it later would kill the program. */
static RlPool *make_pool(const char *name)
{
    const int memory = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    require(memory >= 0, _("Shared memory"));
    const bool reserved = ftruncate(memory, sizeof(RlPool)) == 0 &&
                          (errno = posix_fallocate(memory, 0, sizeof(RlPool))) != ENOSPC;
    RlPool *pool = reserved
                       ? mmap(NULL, sizeof *pool, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0)
                       : MAP_FAILED;
    if (pool == MAP_FAILED)
        shm_unlink(name);
    require(pool != MAP_FAILED, _("Shared memory"));
    close(memory);
    return pool;
}

static void prepend(const char *variable, const char *item)
{
    const char *old = getenv(variable);
    char *value = malloc(strlen(item) + (old ? strlen(old) : 0) + 2);
    require(value != NULL, variable);
    sprintf(value, old && *old ? "%s:%s" : "%s", item, old);
    setenv(variable, value, 1);
    free(value);
}

/* LD_PRELOAD takes no path with a space, but the search path does. */
static void preload(void)
{
    char *path = realpath(rl_record_library(), NULL), *name = path;
    require(path != NULL, "librankline-record.so");
    if (strchr(path, ' ')) {
        name = strrchr(path, '/');
        *name++ = '\0';
        prepend("LD_LIBRARY_PATH", path);
    }
    prepend("LD_PRELOAD", name);
    free(path);
}

_Noreturn static void become_program(char **command, RlPool *pool)
{
#ifdef __linux__
    /* SIGKILL is the one signal that cannot be passed on. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    preload();
    execvp(command[0], command);
    const int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    rl_complain("%s: %s", command[0], strerror(errno));
    pool->never_started = 1;
    _exit(status);
}

/* Waits for the program, and then for what it started. Returns its status as wait() gives it. The
 * terminal signals the whole group, so only a process's signals are passed on. */
static int supervise(pid_t program, const sigset_t *signals, RlPool *pool)
{
    int status = 0, other;
    for (uint64_t ended = 0;;) {
        pid_t child;
        while ((child = waitpid(-1, &other, WNOHANG)) > 0) {
            status = child == program ? other : status;
            ended = child == program ? rl_record_now() : ended;
        }
        if (ended && !rl_pool_is_in_use(pool) && (child < 0 || rl_record_now() - ended > GRACE_NS))
            return status;
        siginfo_t info;
        if (sigtimedwait(signals, &info, &(struct timespec){.tv_nsec = CHECK_NS}) <= 0 ||
            info.si_signo == SIGCHLD)
            continue;
        const int number = info.si_signo;
        if (ended &&
            (number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT))
            return status;
        if (!ended && ((info.si_code <= 0 && info.si_pid != program) || number == SIGHUP))
            kill(program, number);
    }
}

/* It has a session of its own and no parent here, so that it outlives any signal to the program's
 * group. It closes the pipe `done` when the file is whole. */
static void start_writer(RlPool *pool, const char *name, RlOutput output, bool is_new, int ends[2])
{
    int control[2], done[2];
    require(pipe(control) == 0 && pipe(done) == 0, "pipe");
    const pid_t between = fork();
    require(between >= 0, "fork");
    if (between == 0) {
        require(setsid() >= 0, "setsid");
        if (fork() != 0)
            _exit(EXIT_SUCCESS);
        close(control[1]);
        const bool recorded = rl_write_recording(pool, output, control[0]);
        shm_unlink(name);
        if (!recorded && is_new)
            unlink(output.path);
        _exit(write(done[1], &recorded, 1) != 1);
    }
    waitpid(between, NULL, 0);
    close(control[0]);
    close(done[1]);
    fcntl(ends[0] = done[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1] = control[1], F_SETFD, FD_CLOEXEC);
}

static void explain_silence(RlPool *pool, const char *program, const char *path)
{
    if (pool->loaded)
        rl_complain(
            _("%s made no EGL or OpenGL ES call, so %s was not written. It may have stopped early, draw with Vulkan or in software, or leave the drawing to a program that was running already or that it starts with another environment or user."),
            program, path);
    else
        rl_complain(
            _("The recorder could not be loaded into %s, so %s was not written. The program is probably linked statically, set-user-ID, or built for another architecture."),
            program, path);
}

static int end_like(int status)
{
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, WTERMSIG(status));
    /* A core file of this process would replace the program's. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(WTERMSIG(status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &own, NULL);
    raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}

int main(int argc, char **argv)
{
#ifdef GETTEXT_PACKAGE
    setlocale(LC_ALL, "");
    bindtextdomain(GETTEXT_PACKAGE, RL_DATADIR "/locale");
    textdomain(GETTEXT_PACKAGE);
#endif
    RlOutput output = read_options(argc, argv);
    const bool is_new = open_output(&output);
    /* Ctrl+Z stops this process together with the program. */
    sigset_t signals, inherited;
    sigfillset(&signals);
    sigdelset(&signals, SIGTSTP);
    sigdelset(&signals, SIGTTIN);
    sigdelset(&signals, SIGTTOU);
    sigprocmask(SIG_BLOCK, &signals, &inherited);
    void (*const on_child)(int) = signal(SIGCHLD, SIG_DFL);
    char name[64];
    snprintf(name, sizeof name, "/rankline-%ld-%llu", (long)getpid(),
             (unsigned long long)rl_record_now());
    RlPool *pool = make_pool(name);
    int writer[2];
    start_writer(pool, name, output, is_new, writer);
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
    const pid_t program = fork();
    require(program >= 0, "fork");
    if (program == 0) {
        setenv(RL_POOL_VARIABLE, name, 1);
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &inherited, NULL);
        become_program(argv + optind, pool);
    }
    const int status = supervise(program, &signals, pool);
    bool recorded = true;
    close(writer[1]);
    if (read(writer[0], &recorded, 1) != 1)
        rl_complain(_("%s was left unfinished: its writer was killed."), output.path);
    else if (!recorded && !pool->never_started)
        explain_silence(pool, argv[optind], output.path);
    return end_like(status);
}
