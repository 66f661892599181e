/* The table of formats, which are tried in turn on a file's head. */
#include "recognise.h"

/* A Perfetto trace can hold any text, so it is tried before the text formats. The database has no
 * magic number, so it is tried last. */
static const RlFormat *const formats[] = {
    &rl_format_recording, &rl_format_etl,     &rl_format_perfetto,       &rl_format_chrome,
    &rl_format_neutrino,  &rl_format_listing, &rl_format_function_graph, &rl_format_perf_script,
    &rl_format_ftrace,    &rl_format_folded,  &rl_format_database,
};

const RlFormat *rl_recognise(const RlInput *input, const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i]->recognise(input))
            return formats[i];
    return name && strstr(name, ".folded") && rl_folded_fits(input) ? &rl_format_folded : NULL;
}

/* Whether it holds at most the brackets of a JSON trace. */
static gboolean is_blank(const RlInput *input)
{
    const guint8 *at = input->at;
    while (at < input->end && (g_ascii_isspace(*at) || (*at && strchr("[]{}\x1a", *at))))
        at++;
    return at == input->end && input->ended;
}

/* Whether advice about the driver suits a file of this name, which may be NULL. */
static gboolean name_suggests_database(const char *name)
{
    return name && strstr(name, ".database");
}

gboolean rl_is_empty_database(const RlInput *input, const char *name)
{
    return rl_input_length(input) == 0 && name_suggests_database(name);
}

GError *rl_explain_other_file(const RlInput *input, const char *name)
{
    if (rl_is_empty_database(input, name))
        return g_error_new_literal(
            RL_ERROR, RL_ERROR_UNREADABLE,
            _("The file is empty. The program was probably killed before the driver wrote out its buffer, which it does only when that is nearly full and at shutdown. Let the program exit normally, then copy the file again."));
    if (is_blank(input))
        return g_error_new_literal(
            RL_ERROR, RL_ERROR_UNREADABLE,
            _("The file is empty. The program that writes it recorded nothing or was killed first, or the copy failed."));
    const char *unread = rl_explain_unread(input);
    if (unread)
        return g_error_new_literal(RL_ERROR, RL_ERROR_UNKNOWN_FORMAT, unread);
    g_autofree char *type =
        g_content_type_guess(NULL, input->at, MIN(rl_input_length(input), 4096), NULL);
    g_autofree char *description = g_content_type_get_description(type);
    const gboolean zeros =
        *input->at == 0 && memcmp(input->at, input->at + 1, rl_input_length(input) - 1) == 0;
    const char *seems = zeros                             ? _("nothing but zero bytes")
                        : g_content_type_is_unknown(type) ? _("binary data")
                                                          : description;
    return g_error_new(
        RL_ERROR, RL_ERROR_UNKNOWN_FORMAT,
        _("This is not a capture; it seems to be: %s. Rankline reads profile.database, listings of vivante_profile_parser, recordings of rankline-record, uftrace.data, Perfetto and Chrome traces, ftrace and function_graph text, the output of perf script and of traceprinter, Windows event traces (.etl) and folded stacks, plain or in gzip, xz, zstd, bzip2, tar or zip."),
        seems);
}

void rl_explain_unopened(const GError *failure, const char *name, gboolean in_folder,
                         GError **error)
{
    g_autofree char *safe = rl_text_safe(failure->message, strlen(failure->message));
    const char *message = safe;
    if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
        message =
            in_folder ? _("The folder holds no profile.database and no uftrace.data.")
            : name_suggests_database(name)
                ? _("There is no such file. The driver writes profile.database into the program’s working directory.")
                : _("There is no such file.");
    else if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED))
        message = _(
            "You have no permission to read the file. A capture made as root may need “chmod a+r”.");
    g_set_error_literal(error, failure->domain, failure->code, message);
}
