/* Prints progress, notes and failures on standard error. */
#include "terminal.h"

#include <rankline/base/memory.h>
#include <rankline/base/output.h>
#include <rankline/capture/measure.h>
#include <unistd.h>

#define QUIET_US 400000
#define INTERVAL_US 100000

static gint64 next_report;
static gboolean progress_shown;

/* Worded beforehand, as there will be no memory to do it with. */
static char memory_refusal[256];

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

/* GLib logs a failed allocation, always in English, and then aborts. */
static void on_message(const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
    if (level & G_LOG_LEVEL_ERROR && strstr(message, "failed to allocate"))
        refuse_for_memory();
    g_log_default_handler(domain, level, message, data);
}

/* Turns a failed allocation of GLib's, which would abort, into the usual refusal. */
static void handle_out_of_memory(const char *program)
{
    g_autoptr(GError) error = NULL;
    rl_fail_memory(&error);
    g_autofree char *local = g_locale_from_utf8(error->message, -1, NULL, NULL, NULL);
    g_snprintf(memory_refusal, sizeof memory_refusal, "%s%s: %s\n",
               isatty(STDERR_FILENO) ? "\r\033[K" : "", program, local ? local : error->message);
    g_log_set_default_handler(on_message, NULL);
    rl_memory_obey_limits(FALSE);
    rl_memory_set_refusal(refuse_for_memory);
}

void rl_terminal_init(const char *program)
{
    g_set_prgname(program);
    rl_init_locale();
    rl_output_handle_signals();
    handle_out_of_memory(program);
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

gboolean rl_terminal_may_list(const RlCapture *capture, GError **error)
{
    if (!rl_require(capture->facts, RL_TIME_ORDER, "list", error))
        return FALSE;
    if (!rl_has(capture->facts, RL_CALLS))
        rl_terminal_note(
            _("This is a sampled profile: a line is not a call, but the start of a run of samples in that function."),
            NULL);
    return TRUE;
}
