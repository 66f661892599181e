/* The key file that defines counters. GKeyFile gives no line numbers, so it is fed a line at a
 * time. */
#include <rankline/analysis/counters.h>

typedef struct {
    GPtrArray *rules;
    guint line;
    GString *unclaimed; /* comments and blank lines, which go with whatever follows */
} Parser;

/* What is counted until the user saves counters of their own: the usual pairs. */
static const struct {
    const char *name, *add, *subtract;
} presets[] = {
    {N_("Allocations"), "gcoOS_Allocate", "gcoOS_Free"},
    {N_("Mutexes held"), "gcoOS_AcquireMutex", "gcoOS_ReleaseMutex"},
    {N_("Driver surfaces"), "gcoSURF_Construct", "gcoSURF_Destroy"},
    {N_("Heap blocks"),
     "malloc;calloc;strdup;strndup;asprintf;vasprintf;__asprintf_chk;__vasprintf_chk;aligned_alloc;memalign;posix_memalign",
     "free"},
    {N_("C++ objects"), "operator new*", "operator delete*"},
    {N_("Textures"), "glGenTextures;glCreateTextures", "glDeleteTextures"},
    {N_("Buffers"), "glGenBuffers;glCreateBuffers", "glDeleteBuffers"},
    {N_("Framebuffers"), "glGenFramebuffers*;glCreateFramebuffers", "glDeleteFramebuffers*"},
    {N_("Renderbuffers"), "glGenRenderbuffers*;glCreateRenderbuffers", "glDeleteRenderbuffers*"},
    {N_("Vertex arrays"), "glGenVertexArrays*;glCreateVertexArrays", "glDeleteVertexArrays*"},
    {N_("Shaders"), "glCreateShader", "glDeleteShader"},
    {N_("Programs"), "glCreateProgram", "glDeleteProgram"},
    {N_("Queries and samplers"), "glGenQueries*;glGenSamplers",
     "glDeleteQueries*;glDeleteSamplers"},
    {N_("Sync objects"), "glFenceSync*;eglCreateSync*", "glDeleteSync*;eglDestroySync*"},
    {N_("EGL images"), "eglCreateImage*", "eglDestroyImage*"},
    {N_("EGL surfaces"), "eglCreate*Surface*", "eglDestroySurface"},
    {N_("EGL contexts"), "eglCreateContext", "eglDestroyContext"},
};

/* Its index, or -1. */
static int find_preset(const char *name)
{
    int index = (int)G_N_ELEMENTS(presets) - 1;
    while (index >= 0 && !g_str_equal(name, presets[index].name))
        index--;
    return index;
}

static gpointer write_presets(gpointer unused)
{
    GString *text = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(presets); i++)
        g_string_append_printf(text, "%s[%s]\nadd=%s\nsubtract=%s\n", i ? "\n" : "",
                               presets[i].name, presets[i].add, presets[i].subtract);
    return g_string_free(text, FALSE);
}

const char *rl_counter_presets(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, write_presets, NULL);
}

const char *rl_counter_title(const char *name)
{
    return find_preset(name) < 0 ? name : _(name);
}

static void free_rule(gpointer data)
{
    RlCounterRule *rule = data;
    g_free(rule->name);
    g_free(rule->text);
    g_strfreev(rule->add);
    g_strfreev(rule->subtract);
    g_free(rule);
}

static RlCounterRule *current_rule(const Parser *parser)
{
    return parser->rules->len ? parser->rules->pdata[parser->rules->len - 1] : NULL;
}

/* Each of these returns what is wrong, or NULL. */
static const char *end_rule(Parser *parser)
{
    const RlCounterRule *rule = current_rule(parser);
    if (!rule || rule->add || rule->subtract)
        return NULL;
    parser->line = rule->lines[RL_COUNTER_NAME];
    return _("this counter has no “add” or “subtract” line");
}

static const char *begin_rule(Parser *parser, const char *name)
{
    const char *problem = end_rule(parser);
    if (problem)
        return problem;
    if (parser->rules->len == RL_MAX_COUNTERS)
        return _("there are too many counters");
    for (guint i = 0; i < parser->rules->len; i++)
        if (g_str_equal(((const RlCounterRule *)parser->rules->pdata[i])->name, name))
            return _("another counter has this name");
    const RlCounterRule rule = {
        .name = rl_text_safe(name, strlen(name)), .text = g_strdup(""), .lines = {parser->line}};
    g_ptr_array_add(parser->rules, g_memdup2(&rule, sizeof rule));
    return NULL;
}

static const char *set_patterns(const Parser *parser, const char *key, const char *value)
{
    RlCounterRule *rule = current_rule(parser);
    if (!rule)
        return _("a counter begins with its name in square brackets");
    GStrv *patterns = g_ascii_strcasecmp(key, "add") == 0        ? &rule->add
                      : g_ascii_strcasecmp(key, "subtract") == 0 ? &rule->subtract
                                                                 : NULL;
    if (!patterns)
        return _("the only keys are “add” and “subtract”");
    if (*patterns)
        return _("this key is given twice; separate several names with “;”");
    if (strpbrk(value, ",#"))
        return _("separate names with “;”, and put comments on lines of their own");
    /* Many such files put quotes round a whole value. Round one name, double quotes are its own. */
    const char *closing = *value && strchr("\"'", *value) ? strchr(value + 1, *value) : NULL;
    if (closing && *value == '"' && closing > value + 1 &&
        !memchr(value, ';', (gsize)(closing - value)))
        closing = NULL;
    g_autofree char *names = closing && !closing[1 + strspn(closing + 1, " \t;")]
                                 ? g_strndup(value + 1, (gsize)(closing - value - 1))
                                 : g_strdup(value);
    if (!names[strspn(names, " \t;")])
        return _("no function is named");
    rule->lines[patterns == &rule->add ? RL_COUNTER_ADD : RL_COUNTER_SUBTRACT] = parser->line;
    *patterns = rl_counter_patterns_split(names);
    return NULL;
}

static const char *parse_line(Parser *parser, const char *line)
{
    static const char group[] = "\xc2\xa0";
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *text = g_strdup_printf("[%s]\n%s\n", group, line);
    if (!g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_KEEP_TRANSLATIONS, NULL))
        return _("expected “[Name]”, “add=…” or “subtract=…”");
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
    if (groups[1])
        return begin_rule(parser, groups[1]);
    g_autofree char *value = keys[0] ? g_key_file_get_value(file, group, keys[0], NULL) : NULL;
    return value ? set_patterns(parser, keys[0], value) : NULL;
}

static void claim_lines(const Parser *parser)
{
    RlCounterRule *rule = current_rule(parser);
    if (!rule)
        return;
    g_autofree char *before = rule->text;
    rule->text = g_strconcat(before, parser->unclaimed->str, NULL);
    g_string_truncate(parser->unclaimed, 0);
}

GPtrArray *rl_counter_rules_parse(const char *text, gssize length, GError **error)
{
    if (!g_utf8_validate(text, length, NULL)) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_INVALID,
                            _("The counters are not UTF-8 text. Save the file as UTF-8."));
        return NULL;
    }
    g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(free_rule);
    g_auto(GStrv) lines = g_regex_split_simple(
        "\r\n|\r|\n", text + (g_str_has_prefix(text, RL_BOM) ? strlen(RL_BOM) : 0), 0, 0);
    g_autoptr(GString) unclaimed = g_string_new(NULL);
    Parser parser = {.rules = rules, .unclaimed = unclaimed};
    const char *problem = NULL;
    while (!problem && lines[parser.line]) {
        const char *line = lines[parser.line++];
        problem = parse_line(&parser, line);
        g_string_append_printf(unclaimed, "%s\n", line);
        const char first = line[strspn(line, " \t")];
        if (first && first != '#')
            claim_lines(&parser);
    }
    claim_lines(&parser);
    for (guint i = 0; i < rules->len; i++)
        g_strstrip(((RlCounterRule *)rules->pdata[i])->text);
    if (!problem && !(problem = end_rule(&parser)))
        return g_steal_pointer(&rules);
    g_set_error(error, RL_ERROR, RL_ERROR_INVALID, _("Counters, line %u: %s."), parser.line,
                problem);
    return NULL;
}

gboolean rl_counter_rule_is_preset(const RlCounterRule *rule)
{
    const int index = find_preset(rule->name);
    if (index < 0 || !rule->add || !rule->subtract)
        return FALSE;
    g_autofree char *add = g_strjoinv(";", rule->add), *subtract = g_strjoinv(";", rule->subtract);
    return g_str_equal(add, presets[index].add) && g_str_equal(subtract, presets[index].subtract);
}

GString *rl_counter_rules_read(const char *path, GError **error)
{
    g_autofree char *users = rl_counter_rules_path();
    if (!path && !g_file_test(users, G_FILE_TEST_EXISTS))
        return g_string_new(rl_counter_presets());
    g_autoptr(GFile) file = g_file_new_for_path(path ? path : users);
    g_autoptr(GFileInputStream) stream = g_file_read(file, NULL, error);
    g_autofree char *text = g_malloc(RL_MAX_COUNTERS_BYTES + 1);
    gsize length;
    if (!stream ||
        !g_input_stream_read_all(G_INPUT_STREAM(stream), text, RL_MAX_COUNTERS_BYTES + 1, &length,
                                 NULL, error) ||
        (length > RL_MAX_COUNTERS_BYTES &&
         !rl_fail_limit(error, _("bytes in a counters file"), RL_MAX_COUNTERS_BYTES)))
        return NULL;
    return g_string_new_len(text, (gssize)length);
}

GPtrArray *rl_counter_rules_load(const char *path, GError **error)
{
    g_autoptr(GString) text = rl_counter_rules_read(path, error);
    return text ? rl_counter_rules_parse(text->str, (gssize)text->len, error) : NULL;
}

char *rl_counter_rules_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "rankline", "counters.ini", NULL);
}
