/* Parses a command's options, opens its files and prints its tables. */
#include "command.h"

#define WIDTH_NOT_GIVEN G_MININT

static void add_shared_entries(RlCommand *command, GOptionContext *context, guint takes)
{
    const struct {
        guint flag;
        GOptionEntry entry;
    } shared[] = {
        {RL_TAKES_JSON, {"json", 0, 0, G_OPTION_ARG_NONE, &command->json, N_("Print JSON"), NULL}},
        {RL_TAKES_CSV, {"csv", 0, 0, G_OPTION_ARG_NONE, &command->csv, N_("Print CSV"), NULL}},
        {RL_TAKES_PICTURE,
         {"output", 'o', 0, G_OPTION_ARG_FILENAME, &command->output,
          N_("The file to write; - is standard output"), "OUT"}},
        {RL_TAKES_PICTURE,
         {"format", 0, 0, G_OPTION_ARG_STRING, &command->format,
          N_("The format, if the file’s extension does not give it"), "EXT"}},
        {RL_TAKES_PICTURE,
         {"width", 0, 0, G_OPTION_ARG_INT, &command->width,
          N_("The picture’s width (1400; 900 in a report)"), "PX"}},
        {RL_TAKES_PICTURE,
         {"title", 0, 0, G_OPTION_ARG_STRING, &command->title, N_("The picture’s title"), "TEXT"}},
        {RL_TAKES_PICTURE,
         {"theme", 0, 0, G_OPTION_ARG_STRING, &command->theme, N_("The picture’s colours"),
          "light|dark"}},
        {RL_TAKES_WEIGHT,
         {"weight", 0, 0, G_OPTION_ARG_STRING, &command->weight,
          N_("What the width of a stack counts"), "time|calls"}},
        {RL_OPTIONS_SCOPE,
         {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &command->files, NULL, NULL}},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(shared); i++)
        if (shared[i].flag & takes)
            g_option_context_add_main_entries(context, (GOptionEntry[]){shared[i].entry, {0}},
                                              GETTEXT_PACKAGE);
}

gboolean rl_command_parse(RlCommand *command, const GOptionEntry *entries, guint takes,
                          GError **error)
{
    g_autofree char *usage = g_strjoin(" ", command->name, command->arguments, NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_option_context_set_summary(context, _(command->summary));
    if (entries)
        g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    takes |= RL_OPTIONS_SCOPE;
    add_shared_entries(command, context, takes);
    rl_options_add_entries(&command->options, context, (RlOptionSets)takes);
    command->width = WIDTH_NOT_GIVEN;
    if (!g_option_context_parse_strv(context, &command->argv, error))
        return FALSE;
    if (command->json && command->csv)
        return rl_fail_invalid(error, _("Give either --json or --csv."));
    if (command->files && g_strv_length(command->files) == (takes & RL_TAKES_TWO_FILES ? 2 : 1))
        return TRUE;
    return rl_fail_invalid(error, _("Usage: rankline-cli %s [OPTION…]"), usage);
}

static gboolean is_time(const char *anchor)
{
    return anchor && !strchr(anchor, '@');
}

/* Refuses the options that mean nothing for this kind of file. */
static gboolean check_options(const RlCommand *command, const RlFacts *facts, GError **error)
{
    const RlOptions *options = &command->options;
    const struct {
        const char *option;
        gboolean given;
        RlCapability needs;
    } checks[] = {
        {"--marker", options->marker != NULL, RL_CALLS},
        {"--budget", options->budget != NULL, RL_CALLS},
        {"--wait", options->wait != NULL, RL_CALLS},
        {"--counters", options->counters != NULL, RL_CALLS},
        {"--weight calls", g_strcmp0(command->weight, rl_weight_words[RL_WEIGHT_CALLS]) == 0,
         RL_CALLS},
        {"--from", is_time(options->from), RL_TIME_ORDER},
        {"--to", is_time(options->to), RL_TIME_ORDER},
        {"--select", is_time(options->select), RL_TIME_ORDER},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(checks); i++)
        if (checks[i].given && !rl_require(facts, checks[i].needs, checks[i].option, error))
            return FALSE;
    return TRUE;
}

gboolean rl_command_needs_calls(const RlScene *scene, const char *what, GError **error)
{
    return rl_require(scene->data->source->facts, RL_CALLS, what, error);
}

RlScene *rl_command_open(RlCommand *command, guint n, RlSceneParts parts, GError **error)
{
    RlListingMode listing;
    if (!rl_options_listing_mode(&command->options, &listing, error))
        return NULL;
    g_clear_object(&command->input);
    command->input = rl_file_for_argument(command->files[n]);
    command->culprit = command->files[n];
    g_autoptr(RlCapture) capture =
        rl_load_file(command->input, listing, rl_terminal_progress(), error);
    if (!capture)
        return NULL;
    command->culprit = NULL;
    if (!check_options(command, capture->facts, error))
        return NULL;
    g_autoptr(GFile) resolved = command->input ? rl_file_resolve(command->input) : NULL;
    g_autofree char *title = rl_file_title(resolved);
    RlScene *scene =
        rl_scene_new(capture, title, &command->options, parts, rl_terminal_progress(), error);
    rl_terminal_print_notices(scene ? scene->data->source : capture, command->files[n]);
    if (scene && scene->counters && scene->counters->remark)
        rl_terminal_note(scene->counters->remark, NULL);
    return scene;
}

RlOutput *rl_command_output(void)
{
    rl_terminal_clear();
    return rl_output_open(NULL, NULL, NULL);
}

gboolean rl_command_print(const RlCommand *command, const RlTable *table, GError **error)
{
    g_autoptr(RlOutput) output = rl_command_output();
    rl_table_write(table, output,
                   command->json  ? RL_TABLE_JSON
                   : command->csv ? RL_TABLE_CSV
                                  : RL_TABLE_TEXT,
                   G_MAXUINT);
    return rl_output_finish(output, error);
}

gboolean rl_command_prepare_export(const RlCommand *command, RlExportFormat first,
                                   RlExportFormat last, RlExport *export, GError **error)
{
    int format, dark, weight;
    if (!command->output)
        return rl_fail_invalid(error, _("Name the file to write with -o."));
    const int width = command->width != WIDTH_NOT_GIVEN ? command->width
                      : last == RL_EXPORT_HTML          ? RL_PICTURE_TRACKER_WIDTH
                                                        : RL_PICTURE_DEFAULT_WIDTH;
    if (width < RL_PICTURE_MIN_WIDTH || width > RL_PICTURE_MAX_WIDTH)
        return rl_fail_invalid(error, _("--width must be from %d to %d."), RL_PICTURE_MIN_WIDTH,
                               RL_PICTURE_MAX_WIDTH);
    if ((format = rl_export_format_for(command->format ? command->format : command->output, first,
                                       last, error)) < 0 ||
        (dark = rl_parse_choice("--theme", command->theme, (const char *[]){"light", "dark", NULL},
                                FALSE, error)) < 0 ||
        (weight = rl_parse_choice("--weight", command->weight, rl_weight_words, RL_WEIGHT_TIME,
                                  error)) < 0)
        return FALSE;
    *export = (RlExport){.format = (RlExportFormat)format,
                         .picture = {.title = command->title, .width = width, .dark = dark},
                         .weight = (RlWeight)weight};
    return TRUE;
}

gboolean rl_command_export(const RlCommand *command, RlExport *export, const RlScene *scene,
                           GError **error)
{
    export->picture.scene = scene;
    export->picture.range = rl_scene_subject(scene, &scene->asked).range;
    export->input = command->input;
    return rl_export(export, g_str_equal(command->output, "-") ? NULL : command->output,
                     rl_terminal_progress(), error);
}

void rl_command_clear(RlCommand *command)
{
    rl_options_clear(&command->options);
    g_strfreev(command->argv);
    g_strfreev(command->files);
    g_free(command->output);
    g_free(command->format);
    g_free(command->title);
    g_free(command->theme);
    g_free(command->weight);
    g_clear_object(&command->input);
}
