/* g_file_replace() would not do: it writes a new or linked file in place, and leaves half of it. */
#include <rankline/base/output.h>

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <rankline/base/text.h>
#include <signal.h>
#include <unistd.h>

#define MAX_LINKS 40U

/* The window can be writing several files at once. Each slot is atomic. */
static char *half_written[64];

static void replace_half_written(char *old, char *new)
{
    for (gsize i = 0; i < G_N_ELEMENTS(half_written); i++)
        if (g_atomic_pointer_compare_and_exchange(&half_written[i], old, new))
            return;
}

static gboolean report(const char *path, int failure, GError **error)
{
    g_autofree char *name =
        path ? rl_text_safe(path, strlen(path)) : g_strdup(_("standard output"));
    g_set_error(error, G_IO_ERROR, (int)g_io_error_from_errno(failure), _("Cannot write %s: %s."),
                name, g_strerror(failure));
    return FALSE;
}

static gboolean is_file(const char *path, const GStatBuf *file)
{
    GStatBuf found;
    return g_stat(path, &found) == 0 && found.st_dev == file->st_dev &&
           found.st_ino == file->st_ino;
}

static gboolean holds_file(const char *path, const GStatBuf *file)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        if (is_file(child, file))
            return TRUE;
    }
    return FALSE;
}

gboolean rl_output_spares(const char *path, GFile *input, GError **error)
{
    const char *input_path = input ? g_file_peek_path(input) : "/dev/stdin";
    GStatBuf target;
    if (!input_path || g_stat(path, &target) != 0 || !S_ISREG(target.st_mode))
        return TRUE;
    if (holds_file(input_path, &target))
        return rl_fail_invalid(
            error,
            _("That file is in the recording’s folder, where Rankline overwrites nothing. Choose another name."));
    if (!is_file(input_path, &target))
        return TRUE;
    return rl_fail_invalid(
        error,
        _("That file is the capture itself, which Rankline never overwrites. Choose another name."));
}

static void open_temporary(RlOutput *output, const GStatBuf *old)
{
    g_autofree char *folder = g_path_get_dirname(output->path);
    g_autofree char *temporary = g_build_filename(folder, ".rankline-XXXXXX", NULL);
    /* The name is filled in where it lies, so a signal finds it from the moment the file exists. */
    replace_half_written(NULL, temporary);
    output->fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, old ? 0600 : 0666);
    if (output->fd < 0) {
        output->failure = errno;
        replace_half_written(temporary, NULL);
        return;
    }
    if (old)
        fchmod(output->fd, old->st_mode & 0777);
    output->temporary = g_steal_pointer(&temporary);
}

/* Follows the path's links, even to a file that is yet to be, so that none is replaced. TRUE if
 * they lead to an entry of /proc/PID/fd, as /dev/stdout does. That is then opened: its file belongs
 * to whoever set up the descriptor. TRUE, too, if they never end. */
static gboolean follow_links(RlOutput *output)
{
    g_autofree char *own = realpath("/proc/self", NULL);
    g_autofree char *link = g_strdup(output->path);
    for (guint i = 0; i < MAX_LINKS; i++) {
        g_autofree char *parent = g_path_get_dirname(link);
        g_autofree char *folder = realpath(parent, NULL);
        g_autofree char *name = g_path_get_basename(link);
        guint64 number;
        if (own && folder && g_pattern_match_simple("/proc/*/fd", folder) &&
            g_ascii_string_to_unsigned(name, 10, 0, G_MAXINT, &number, NULL)) {
            output->fd = g_str_has_prefix(folder, own) && folder[strlen(own)] == '/'
                             ? fcntl((int)number, F_DUPFD_CLOEXEC, 0)
                             : g_open(link, O_WRONLY | O_APPEND | O_CLOEXEC, 0);
            output->failure = output->fd < 0 ? errno : 0;
            return TRUE;
        }
        g_autofree char *target = folder ? g_file_read_link(link, NULL) : NULL;
        if (!target) {
            g_free(output->path);
            output->path = g_steal_pointer(&link);
            return FALSE;
        }
        g_free(link);
        link =
            g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
    }
    output->failure = ELOOP;
    return TRUE;
}

static void open_file(RlOutput *output)
{
    GStatBuf old;
    const gboolean exists = g_stat(output->path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        output->fd = g_open(output->path, O_WRONLY | O_CLOEXEC, 0);
        output->failure = output->fd < 0 ? errno : 0;
    } else if (exists && g_access(output->path, W_OK) != 0) {
        output->failure = errno;
    } else {
        open_temporary(output, exists ? &old : NULL);
    }
}

RlOutput *rl_output_open(const char *path, GFile *input, GError **error)
{
    g_autoptr(RlOutput) output = g_new(RlOutput, 1);
    *output = (RlOutput){
        .buffer = g_string_new(NULL), .fd = path ? -1 : STDOUT_FILENO, .path = g_strdup(path)};
    if (!path)
        return g_steal_pointer(&output);
    if (!rl_output_spares(path, input, error))
        return NULL;
    if (!follow_links(output))
        open_file(output);
    return output->failure == 0 || report(path, output->failure, error) ? g_steal_pointer(&output)
                                                                        : NULL;
}

void rl_output_free(RlOutput *output)
{
    if (output->path && output->fd >= 0)
        close(output->fd);
    if (output->temporary)
        g_unlink(output->temporary);
    replace_half_written(output->temporary, NULL);
    g_string_free(output->buffer, TRUE);
    g_free(output->temporary);
    g_free(output->path);
    g_free(output);
}

void rl_output_write(RlOutput *output, GString *text)
{
    for (gsize done = 0; done < text->len && output->failure == 0;) {
        const gssize written = write(output->fd, text->str + done, text->len - done);
        if (written >= 0)
            done += (gsize)written;
        else if (errno != EINTR)
            output->failure = errno;
    }
    g_string_truncate(text, 0);
}

static int close_file(RlOutput *output)
{
    const int status = close(output->fd);
    output->fd = -1;
    return status;
}

gboolean rl_output_finish(RlOutput *output, GError **error)
{
    rl_output_write(output, output->buffer);
    if (output->temporary && output->failure == 0) {
        /* Without the sync, a power cut could lose both the old file and the new. */
        const gboolean replacing = g_file_test(output->path, G_FILE_TEST_EXISTS);
        if ((replacing && g_fsync(output->fd) != 0) || close_file(output) != 0 ||
            g_rename(output->temporary, output->path) != 0)
            output->failure = errno;
    }
    return output->failure == 0 || output->failure == EPIPE ||
           report(output->path, output->failure, error);
}

void rl_output_remove_half_written(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(half_written); i++) {
        const char *path = g_atomic_pointer_get(&half_written[i]);
        if (path)
            unlink(path);
    }
}

/* SA_RESETHAND would not do: a terminal that closes sends two signals, and the second would end the
 * process through another thread before the file was gone. */
static void on_interrupt(int signal_number)
{
    rl_output_remove_half_written();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void rl_output_handle_signals(void)
{
    const struct sigaction ignore = {.sa_handler = SIG_IGN};
    const struct sigaction clean_up = {.sa_handler = on_interrupt};
    static const int endings[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                  SIGXCPU, SIGABRT, SIGTRAP, SIGSEGV};
    sigaction(SIGPIPE, &ignore, NULL);
    sigaction(SIGXFSZ, &ignore, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        /* What nohup ignores, or a sanitizer handles, stays so. */
        struct sigaction old;
        if (sigaction(endings[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(endings[i], &clean_up, NULL);
    }
    atexit(rl_output_remove_half_written);
}
