/* Counters as a form holds them, and writing them back into their file. Only the lines that were
 * changed are written, so comments, spacing and line ends stay as they were. */
#include <rankline/analysis/counters.h>

#define SEPARATOR "; "

static void free_draft(gpointer data)
{
    RlCounterDraft *draft = data;
    for (RlCounterField field = 0; field < RL_N_COUNTER_FIELDS; field++)
        g_free(draft->fields[field]);
    g_free(draft);
}

GStrv rl_counter_patterns_split(const char *text)
{
    GStrv patterns = g_strsplit(text, ";", -1);
    char **kept = patterns;
    for (char **pattern = patterns; *pattern; pattern++)
        if (*g_strstrip(*pattern))
            *kept++ = *pattern;
        else
            g_free(*pattern);
    *kept = NULL;
    return patterns;
}

char *rl_counter_pattern(const char *function)
{
    /* A file cannot hold these in a name, but a glob can stand for them. */
    return strpbrk(function, ",;#\"'") ? g_strdelimit(g_strdup(function), ",;#\"'*", '?')
                                       : rl_name_pattern(function);
}

char *rl_counter_patterns_toggle(const char *text, const char *pattern, gboolean listed)
{
    g_auto(GStrv) patterns = rl_counter_patterns_split(text);
    GString *out = g_string_new(NULL);
    for (char **other = patterns; *other; other++)
        if (!g_str_equal(*other, pattern))
            g_string_append_printf(out, "%s%s", out->len ? SEPARATOR : "", *other);
    if (listed)
        g_string_append_printf(out, "%s%s", out->len ? SEPARATOR : "", pattern);
    return g_string_free(out, FALSE);
}

/* What a form first shows in a field. The caller frees it. */
static char *shown_text(const RlCounterRule *rule, RlCounterField field)
{
    if (field == RL_COUNTER_NAME)
        return g_strdup(rl_counter_title(rule->name));
    GStrv patterns = field == RL_COUNTER_ADD ? rule->add : rule->subtract;
    return patterns ? g_strjoinv(SEPARATOR, patterns) : g_strdup("");
}

GPtrArray *rl_counter_drafts_new(const GPtrArray *rules)
{
    GPtrArray *drafts = g_ptr_array_new_with_free_func(free_draft);
    for (guint i = 0; i < rules->len; i++)
        rl_counter_drafts_add(drafts, rules->pdata[i]);
    return drafts;
}

RlCounterDraft *rl_counter_drafts_add(GPtrArray *drafts, const RlCounterRule *rule)
{
    RlCounterDraft *draft = g_new(RlCounterDraft, 1);
    draft->rule = rule;
    for (RlCounterField field = 0; field < RL_N_COUNTER_FIELDS; field++)
        draft->fields[field] = rule ? shown_text(rule, field) : g_strdup("");
    g_ptr_array_add(drafts, draft);
    return draft;
}

static gboolean is_changed(const RlCounterDraft *draft, RlCounterField field)
{
    g_autofree char *shown = draft->rule ? shown_text(draft->rule, field) : NULL;
    return g_strcmp0(shown, draft->fields[field]) != 0;
}

/* A field as the file has it. The caller frees it. */
static char *value_of(const RlCounterDraft *draft, RlCounterField field)
{
    if (field == RL_COUNTER_NAME)
        return is_changed(draft, field) ? g_strstrip(g_strdup(draft->fields[field]))
                                        : g_strdup(draft->rule->name);
    g_auto(GStrv) patterns = rl_counter_patterns_split(draft->fields[field]);
    return g_strjoinv(";", patterns);
}

const char *rl_counter_draft_check(const GPtrArray *drafts, const RlCounterDraft *draft,
                                   RlCounterField field)
{
    g_autofree char *value = value_of(draft, field);
    if (is_changed(draft, field) && g_regex_match_simple("[[:cntrl:]]", value, 0, 0))
        return _("This cannot hold tabs or line breaks.");
    if (field != RL_COUNTER_NAME) {
        g_autofree char *subtract = value_of(draft, RL_COUNTER_SUBTRACT);
        if (field == RL_COUNTER_ADD && !*value && !*subtract)
            return _("Choose a function below, or type its name.");
        return strpbrk(value, ",#")
                   ? _("Separate names with “;”. For a “,” or “#” within a name, write “?”.")
                   : NULL;
    }
    if (!*value)
        return _("Give the counter a name.");
    if (strpbrk(value, "[]"))
        return _("A name cannot hold square brackets.");
    for (guint i = 0; is_changed(draft, field) && i < drafts->len; i++) {
        g_autofree char *other = value_of(drafts->pdata[i], field);
        if (drafts->pdata[i] != draft &&
            g_str_equal(rl_counter_title(other), rl_counter_title(value)))
            return _("Another counter has this name.");
    }
    return NULL;
}

/* A field that names no function has no line. */
static void append_field(GString *out, const RlCounterDraft *draft, RlCounterField field,
                         const char *line_end)
{
    static const char *const openings[] = {"[", "add=", "subtract="};
    g_autofree char *value = value_of(draft, field);
    if (!*value)
        return;
    if (out->len > 0 && !strchr("\r\n", out->str[out->len - 1]) && !g_str_equal(out->str, RL_BOM))
        g_string_append(out, line_end);
    g_string_append_printf(out, "%s%s%s%s", openings[field], value,
                           field == RL_COUNTER_NAME ? "]" : "", line_end);
}

/* The rule and the field that a line of the file holds, or NULL. */
static const RlCounterRule *rule_at(const GPtrArray *rules, guint line, RlCounterField *field)
{
    for (guint i = 0; i < rules->len; i++)
        for (*field = 0; *field < RL_N_COUNTER_FIELDS; ++*field)
            if (((const RlCounterRule *)rules->pdata[i])->lines[*field] == line)
                return rules->pdata[i];
    return NULL;
}

static const RlCounterDraft *draft_of(const GPtrArray *drafts, const RlCounterRule *rule)
{
    for (guint i = 0; i < drafts->len; i++)
        if (((const RlCounterDraft *)drafts->pdata[i])->rule == rule)
            return drafts->pdata[i];
    return NULL;
}

static gboolean is_last_line(const RlCounterRule *rule, guint line)
{
    return line == MAX(rule->lines[RL_COUNTER_ADD], rule->lines[RL_COUNTER_SUBTRACT]);
}

char *rl_counter_drafts_write(const GPtrArray *drafts, const char *text, const GPtrArray *rules)
{
    const char *line_end = strstr(text, "\r\n") ? "\r\n" : "\n";
    GString *out = g_string_new(g_str_has_prefix(text, RL_BOM) ? RL_BOM : "");
    text += out->len;
    for (guint line = 1; *text; line++) {
        gsize length = strcspn(text, "\r\n");
        length += g_str_has_prefix(text + length, "\r\n") ? 2 : text[length] != '\0';
        RlCounterField field = RL_COUNTER_NAME;
        const RlCounterRule *rule = rule_at(rules, line, &field);
        const RlCounterDraft *draft = rule ? draft_of(drafts, rule) : NULL;
        if (draft && is_changed(draft, field))
            append_field(out, draft, field, line_end);
        else if (draft || !rule)
            g_string_append_len(out, text, (gssize)length);
        for (field = 0; draft && is_last_line(rule, line) && field < RL_N_COUNTER_FIELDS; field++)
            if (!rule->lines[field])
                append_field(out, draft, field, line_end);
        text += length;
    }
    for (guint i = 0; i < drafts->len; i++) {
        const RlCounterDraft *draft = drafts->pdata[i];
        if (g_ptr_array_find((GPtrArray *)rules, draft->rule, NULL))
            continue;
        g_string_append(out, out->len > 0 ? line_end : "");
        for (RlCounterField field = 0; field < RL_N_COUNTER_FIELDS; field++)
            append_field(out, draft, field, line_end);
    }
    return g_string_free(out, FALSE);
}
