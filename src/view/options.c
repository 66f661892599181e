#include <rankline/view/options.h>

#include <stddef.h>

typedef struct {
    const char *name;
    gsize offset;
    guint set; /* RlOptionSets */
    GOptionArg type;
    const char *argument, *help;
} Option;

#define ONE(name, member, set)                                                                     \
    name, offsetof(RlOptions, member), RL_OPTIONS_##set, G_OPTION_ARG_STRING
#define MANY(name, member, set)                                                                    \
    name, offsetof(RlOptions, member), RL_OPTIONS_##set, G_OPTION_ARG_STRING_ARRAY

/* The names are also the keys of stored views. */
static const Option table[] = {
    {ONE("from", from, SCOPE), "T",
     N_("Begin at a time since the start (1.5s, 250ms) or at a record (@N)")},
    {ONE("to", to, SCOPE), "T", N_("End at a time or before a record")},
    {ONE("frame", frame, SCOPE), "N|worst", N_("Look at one frame")},
    {ONE("track", track, SCOPE | RL_OPTIONS_DATASET), "NAME",
     N_("Look at one track, by name or number")},
    {MANY("hide", hide, SCOPE | RL_OPTIONS_DATASET), "PATTERN",
     N_("Hide a function, by whole name or glob; may be repeated")},
    {ONE("max-rank", max_rank, SCOPE | RL_OPTIONS_DATASET), "N",
     N_("Hide calls deeper than this rank")},
    {ONE("listing", listing, SCOPE | RL_OPTIONS_DATASET), "MODE",
     N_("Read a listing’s timestamps as absolute, previous or multilevel")},
    {ONE("threads", threads, SCOPE | RL_OPTIONS_DATASET), "separate|recorded",
     N_("Tell apart the threads of a profile.database or a listing, or show it as written")},
    {ONE("event", event, SCOPE | RL_OPTIONS_DATASET), "NAME",
     N_("The event to show, where perf sampled several")},
    {MANY("wait", wait, SCOPE | RL_OPTIONS_DATASET), "PATTERN",
     N_("Count one more function as waiting; may be repeated")},
    {ONE("marker", marker, SCOPE | RL_OPTIONS_DATASET), "NAME",
     N_("The function that ends a frame, or “none”")},
    {ONE("budget", budget, SCOPE), "T",
     N_("The time that a frame may take (a sixtieth of a second)")},
    {ONE("axis", axis, VIEW), "AXIS", N_("The timeline’s axis: spread, time or order")},
    {ONE("highlight", highlight, VIEW), "PATTERN",
     N_("Light the calls that match a substring, a glob or a \"whole name\"")},
    {ONE("at-least", at_least, VIEW), "T", N_("Light only calls at least this long")},
    {ONE("select", select, VIEW), "@N", N_("Select a call, or a range (T..T)")},
    {ONE("finding", finding, VIEW), "N",
     N_("Show the finding with this number, and give a picture its sentence")},
    {MANY("note", notes, VIEW), "@N=TEXT",
     N_("Put a note on a call, or on a range (T..T=TEXT); may be repeated")},
    {ONE("scroll", scroll, VIEW), "PX", N_("Scroll the ranks down by this many pixels")},
    {MANY("collapse", collapse, VIEW), "NAME", N_("Collapse a track; may be repeated")},
    {MANY("expand", expand, VIEW), "NAME", N_("Show all ranks of a track; may be repeated")},
    {MANY("pin", pin, VIEW), "NAME", N_("Keep a track at the top; may be repeated")},
    {ONE("track-order", track_order, VIEW), "LIST", N_("Put these tracks first, such as 4,1-2")},
    {ONE("track-filter", track_filter, VIEW), "TEXT",
     N_("Draw only the tracks with this in their name")},
    {ONE("timestamps", timestamps, TIMES), "MODE",
     N_("Timestamps: absolute, start, previous or multilevel")},
    {ONE("units", units, TIMES), "UNITS", N_("Units: ns, human or plain")},
    {"counters", offsetof(RlOptions, counters), RL_OPTIONS_COUNTERS, G_OPTION_ARG_FILENAME,
     "KEYFILE", N_("Read the counters from this file")},
};

static const Option *const table_end = table + G_N_ELEMENTS(table);

static gboolean is_list(const Option *option)
{
    return option->type == G_OPTION_ARG_STRING_ARRAY;
}

/* The option's values as a NULL-terminated list, borrowed from `options` and `single`. */
static const char *const *values_of(const RlOptions *options, const Option *option,
                                    const char *single[2])
{
    const void *member = (const char *)options + option->offset;
    single[0] = is_list(option) ? NULL : *(const char *const *)member;
    single[1] = NULL;
    return is_list(option) && *(const GStrv *)member ? *(const char *const *const *)member : single;
}

static void set_values(RlOptions *options, const Option *option, const char *const *values)
{
    void *member = (char *)options + option->offset;
    if (!is_list(option)) {
        g_free(*(char **)member);
        *(char **)member = values ? g_strdup(values[0]) : NULL;
        return;
    }
    GStrv copy = values && values[0] ? g_strdupv((GStrv)values) : NULL;
    g_strfreev(*(GStrv *)member);
    *(GStrv *)member = copy;
}

void rl_options_clear(RlOptions *options)
{
    for (const Option *option = table; option < table_end; option++)
        set_values(options, option, NULL);
}

void rl_options_add_entries(RlOptions *options, GOptionContext *context, RlOptionSets sets)
{
    for (const Option *option = table; option < table_end; option++) {
        const GOptionEntry entries[] = {{option->name, 0, 0, option->type,
                                         (char *)options + option->offset, option->help,
                                         option->argument},
                                        {0}};
        if (option->set & sets)
            g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    }
}

void rl_options_copy(RlOptions *options, const RlOptions *from, RlOptionSets sets)
{
    const char *single[2];
    for (const Option *option = table; option < table_end; option++)
        if (option->set & sets)
            set_values(options, option, values_of(from, option, single));
}

static void merge_list(RlOptions *options, const Option *option, const char *const *before,
                       const char *const *after)
{
    const char *single[2];
    const char *const *own = values_of(options, option, single);
    g_autoptr(GPtrArray) merged = g_ptr_array_new();
    for (const char *const *value = own; *value; value++)
        if (g_strv_contains(after, *value) || !g_strv_contains(before, *value))
            g_ptr_array_add(merged, (gpointer)*value);
    for (const char *const *value = after; *value; value++)
        if (!g_strv_contains(own, *value) && !g_strv_contains(before, *value))
            g_ptr_array_add(merged, (gpointer)*value);
    g_ptr_array_add(merged, NULL);
    set_values(options, option, (const char *const *)merged->pdata);
}

void rl_options_merge(RlOptions *options, const RlOptions *before, const RlOptions *after,
                      RlOptionSets sets)
{
    const char *first[2], *second[2];
    for (const Option *option = table; option < table_end; option++) {
        const char *const *was = values_of(before, option, first);
        const char *const *is = values_of(after, option, second);
        if (!(option->set & sets) || g_strv_equal(was, is))
            continue;
        if (is_list(option))
            merge_list(options, option, was, is);
        else
            set_values(options, option, is);
    }
}

gboolean rl_options_any(const RlOptions *options, RlOptionSets sets)
{
    return !rl_options_equal(options, &(RlOptions){0}, sets);
}

gboolean rl_options_equal(const RlOptions *a, const RlOptions *b, RlOptionSets sets)
{
    const char *first[2], *second[2];
    for (const Option *option = table; option < table_end; option++)
        if (option->set & sets &&
            !g_strv_equal(values_of(a, option, first), values_of(b, option, second)))
            return FALSE;
    return TRUE;
}

gboolean rl_options_has_key(const char *key)
{
    for (const Option *option = table; option < table_end; option++)
        if (g_str_equal(option->name, key))
            return TRUE;
    return FALSE;
}

gboolean rl_options_listing_mode(const RlOptions *options, RlListingMode *mode, GError **error)
{
    const int choice =
        rl_parse_choice("--listing", options->listing, rl_listing_words, RL_LISTING_AUTO, error);
    *mode = (RlListingMode)MAX(choice, 0);
    return choice >= 0;
}

char *rl_options_command(const RlOptions *options, const char *file)
{
    GString *command = g_string_new(*file == '-' && file[1] ? "rankline ./" : "rankline ");
    rl_text_append_shell(command, file);
    const char *single[2];
    for (const Option *option = table; option < table_end; option++) {
        for (const char *const *value = values_of(options, option, single); *value; value++) {
            g_string_append_printf(command, " --%s ", option->name);
            rl_text_append_shell(command, *value);
        }
    }
    return g_string_free(command, FALSE);
}

void rl_options_read(RlOptions *options, GKeyFile *file, const char *group)
{
    for (const Option *option = table; option < table_end; option++) {
        g_auto(GStrv) values = g_key_file_get_string_list(file, group, option->name, NULL, NULL);
        set_values(options, option, (const char *const *)values);
    }
}

void rl_options_write(const RlOptions *options, GKeyFile *file, const char *group)
{
    const char *single[2];
    for (const Option *option = table; option < table_end; option++) {
        const char *const *values = values_of(options, option, single);
        const guint count = g_strv_length((GStrv)values);
        if (count > 0)
            g_key_file_set_string_list(file, group, option->name, values, count);
        else
            g_key_file_remove_key(file, group, option->name, NULL);
    }
}
