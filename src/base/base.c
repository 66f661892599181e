/* Common errors, progress, installed paths and the locale. */
#include <rankline/base/base.h>

#include <locale.h>
#include <rankline/base/digits.h>

GQuark rl_error_quark(void)
{
    return g_quark_from_static_string("rl-error");
}

gboolean rl_fail_memory(GError **error)
{
    g_set_error_literal(error, RL_ERROR, RL_ERROR_LIMIT,
                        _("There is not enough memory for this capture."));
    return FALSE;
}

gboolean rl_fail_limit(GError **error, const char *what, guint64 limit)
{
    g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, _("Too many %s: Rankline’s limit is %s."), what,
                rl_count_text((gint64)limit).text);
    return FALSE;
}

gboolean rl_fail_invalid(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(RL_ERROR, RL_ERROR_INVALID, format, arguments));
    va_end(arguments);
    return FALSE;
}

gboolean rl_progress_step(const RlProgress *progress, guint64 done, guint64 total)
{
    if (progress && progress->report)
        progress->report(total ? MIN(1.0, (double)done / (double)total) : -1, progress->data);
    return rl_progress_check(progress, NULL);
}

gboolean rl_progress_check(const RlProgress *progress, GError **error)
{
    return !progress || !g_cancellable_set_error_if_cancelled(progress->cancellable, error);
}

char *rl_installed_path(const char *relative)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = program ? g_path_get_dirname(program) : g_strdup(RL_BINDIR);
    /* In a build folder the programs lie beside what would be installed under share/. */
    g_autofree char *stamp = g_build_filename(folder, "build.ninja", NULL);
    if (g_file_test(stamp, G_FILE_TEST_EXISTS))
        return g_build_filename(folder, g_str_equal(relative, "locale") ? "po" : "data", NULL);
    if (g_str_equal(folder, RL_BINDIR))
        return g_build_filename(RL_DATADIR, relative, NULL);
    return g_build_filename(folder, "..", "share", relative, NULL);
}

void rl_init_locale(void)
{
    g_autofree char *translations = rl_installed_path("locale");
    setlocale(LC_ALL, "");
    /* With no locale set, GLib would refuse any argument that is not ASCII. */
    if (g_strcmp0(setlocale(LC_CTYPE, NULL), "C") == 0)
        setlocale(LC_CTYPE, "C.UTF-8");
    bindtextdomain(GETTEXT_PACKAGE, translations);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}
