/* Turns a failed allocation of GLib's, which would abort, into the usual refusal. */
#include "out-of-memory.h"

#include <rankline/base/memory.h>
#include <rankline/base/output.h>
#include <unistd.h>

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

void rl_handle_out_of_memory(const char *program)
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
