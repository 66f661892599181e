#include "terminal.h"

#include <rankline/output.h>
#include <unistd.h>

#define QUIET_US 400000
#define INTERVAL_US 100000

static gint64 next_report;
static gboolean progress_shown;

void rl_terminal_init(const char *program)
{
    g_set_prgname(program);
    rl_init_locale();
    rl_output_handle_signals();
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

const RlJob *rl_terminal_job(void)
{
    static const RlJob job = {.progress = show_progress};
    return isatty(STDERR_FILENO) ? &job : NULL;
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

void rl_terminal_print_notices(const RlCapture *capture, const char *file)
{
    for (RlNoticeKind kind = 0; kind < RL_N_NOTICES; kind++) {
        if (capture->facts->notices[kind].count > 0) {
            g_autofree char *message = rl_notice_message(kind, &capture->facts->notices[kind]);
            print_message(file, _("note: "), message);
        }
    }
}

int rl_terminal_fail(const GError *error, const char *file)
{
    print_message(file, "", error->message);
    return EXIT_FAILURE;
}
