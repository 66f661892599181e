/* The findings command, as text and as JSON. */
#include "command.h"

static void append_strings(GString *out, const char *key, char *const *strings)
{
    g_string_append_printf(out, ", \"%s\": [", key);
    for (char *const *string = strings; *string; string++)
        rl_text_append_json(g_string_append(out, string > strings ? ", " : ""), *string);
    g_string_append_c(out, ']');
}

/* The caller frees them. */
static GStrv list_arguments(const RlOptions *options)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    rl_options_write(options, file, "view");
    g_auto(GStrv) keys = g_key_file_get_keys(file, "view", NULL, NULL);
    for (char **key = keys; key && *key; key++) {
        g_autofree char *option = g_strconcat("--", *key, NULL);
        g_auto(GStrv) values = g_key_file_get_string_list(file, "view", *key, NULL, NULL);
        for (char **value = values; value && *value; value++)
            g_strv_builder_add_many(arguments, option, *value, NULL);
    }
    return g_strv_builder_end(arguments);
}

static void append_json(GString *out, const RlFinding *finding, const RlOptions *options)
{
    g_string_append_printf(out, "{\"kind\": \"%s\", \"fault\": %s, \"title\": ", finding->kind,
                           finding->fault ? "true" : "false");
    rl_text_append_json(out, finding->title);
    rl_text_append_json(g_string_append(out, ", \"text\": "), finding->text);
    g_string_append(out, finding->advice ? ", \"advice\": " : ", \"advice\": null");
    if (finding->advice)
        rl_text_append_json(out, finding->advice);
    g_string_append_printf(out, ", \"cost_ns\": %" G_GINT64_FORMAT, finding->cost_ns);
    append_strings(out, "path", finding->path);
    g_string_append(out, ", \"frames\": [");
    for (guint i = 0; i < finding->frames->len; i++)
        g_string_append_printf(out, "%s%u", i ? ", " : "",
                               g_array_index(finding->frames, guint32, i) + 1);
    g_auto(GStrv) arguments = list_arguments(options);
    append_strings(g_string_append_c(out, ']'), "options", arguments);
    g_string_append_c(out, '}');
}

static void append_text(GString *out, const RlFinding *finding, const RlOptions *options,
                        const char *file)
{
    g_autofree char *path = rl_finding_path_text(finding);
    g_autofree char *command = rl_options_command(options, file);
    g_string_append_printf(out, "\n%s %s · %s\n  %s", finding->fault ? "!" : "·", finding->title,
                           finding->figure, finding->text);
    if (finding->advice)
        g_string_append_printf(out, "\n  %s", finding->advice);
    if (path)
        g_string_append_printf(g_string_append(out, "\n  "), _("Call path: %s"), path);
    g_string_append_printf(out, "\n  %s\n", command);
}

gboolean rl_command_findings(RlCommand *command, GError **error)
{
    g_autoptr(RlScene) scene =
        rl_command_parse(command, NULL, RL_TAKES_JSON | RL_OPTIONS_COUNTERS, error)
            ? rl_command_open(command, 0, RL_WITH_FRAMES | RL_WITH_COUNTERS | RL_IN_FILE_ORDER,
                              error)
            : NULL;
    g_autoptr(RlFindings) found =
        scene ? rl_scene_findings(scene, &scene->asked, rl_terminal_progress(), error) : NULL;
    if (!found)
        return FALSE;
    const GPtrArray *findings = found->all;
    g_autoptr(RlOutput) output = rl_command_output();
    GString *out = output->buffer;
    g_string_append(out, command->json ? "[" : found->verdict);
    for (guint i = 0; i < findings->len; i++) {
        g_auto(RlOptions) options = {0};
        rl_scene_describe_finding(scene, findings->pdata[i], &options);
        rl_options_copy(&options, &command->options, RL_OPTIONS_COUNTERS);
        if (command->json)
            append_json(g_string_append(out, i ? ",\n  " : "\n  "), findings->pdata[i], &options);
        else
            append_text(g_string_append(out, i ? "" : "\n"), findings->pdata[i], &options,
                        command->files[0]);
    }
    g_string_append(out, command->json ? "\n]\n" : findings->len ? "" : "\n");
    return rl_output_finish(output, error);
}
