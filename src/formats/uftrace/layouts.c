/* Works out from uftrace's argument specifications how long a record's payload is. */
#include "layouts.h"

/* What is past these is ignored, and its payloads are skipped by search. */
#define MAX_RULES 2048
#define MAX_ITEMS 128

#define STRING G_MAXUINT

typedef struct {
    char *pattern;
    gboolean exact;
    GRegex *regex;
    char *items;
} Rule;

typedef struct {
    guint key; /* tells argN, fpargN and retval apart */
    guint bytes;
    gboolean exact;
} Item;

struct RlLayouts {
    guint word;
    gboolean big_endian, glob;
    /* Each is for entries, then for exits. */
    GArray *given[2], *automatic[2]; /* Rule */
    GHashTable *known[2];            /* RlSymbol to a GArray of Item */
};

static void clear_rule(gpointer data)
{
    Rule *rule = data;
    g_free(rule->pattern);
    g_free(rule->items);
    g_clear_pointer(&rule->regex, g_regex_unref);
}

static GArray *read_rules(const RlLayouts *layouts, const char *info, const char *key)
{
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    g_array_set_clear_func(rules, clear_rule);
    g_autofree char *line = rl_uftrace_value(info, key);
    g_auto(GStrv) specs = g_strsplit(line ? line : "", ";", MAX_RULES);
    for (char **spec = specs; *spec; spec++) {
        char *items = strchr(*spec, '@');
        if (!items)
            continue;
        *items = '\0';
        Rule rule = {.pattern = rl_uftrace_short_name(*spec),
                     .exact = !strpbrk(*spec, ".?*+-^$|()[]{}"),
                     .items = g_strdup(items + 1)};
        if (!rule.exact && !layouts->glob)
            rule.regex = g_regex_new(rule.pattern, G_REGEX_RAW, 0, NULL);
        g_array_append_val(rules, rule);
    }
    return rules;
}

RlLayouts *rl_layouts_new(const char *info, guint word, gboolean big_endian)
{
    RlLayouts *layouts = g_new0(RlLayouts, 1);
    g_autofree char *type = rl_uftrace_value(info, "pattern_type:");
    layouts->word = word;
    layouts->big_endian = big_endian;
    layouts->glob = g_strcmp0(type, "glob") == 0;
    for (guint exit = 0; exit < 2; exit++) {
        layouts->given[exit] = read_rules(layouts, info, exit ? "retspec:" : "argspec:");
        layouts->automatic[exit] = read_rules(layouts, info, exit ? "retauto:" : "argauto:");
        layouts->known[exit] =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    }
    return layouts;
}

void rl_layouts_free(RlLayouts *layouts)
{
    for (guint exit = 0; exit < 2; exit++) {
        g_array_unref(layouts->given[exit]);
        g_array_unref(layouts->automatic[exit]);
        g_hash_table_unref(layouts->known[exit]);
    }
    g_free(layouts);
}

/* `format` is what follows the slash, if anything does. */
static guint bytes_of(const char *format, guint otherwise)
{
    if (*format == 's' || *format == 'S')
        return STRING;
    const char *digits = format + (g_ascii_isalpha(*format) != 0);
    const guint number = (guint)MIN(g_ascii_strtoull(digits, NULL, 10), G_MAXUINT16);
    if (*format == 't')
        return number;
    if (number > 0)
        return number / 8;
    return *format == 'c' ? 1 : *format == 'f' ? 8 : otherwise;
}

/* FALSE if the word is no item, and so names a module. */
static gboolean parse_item(const RlLayouts *layouts, const char *word, Item *item)
{
    const gboolean floating = g_str_has_prefix(word, "fparg");
    const char *number = floating                        ? word + strlen("fparg")
                         : g_str_has_prefix(word, "arg") ? word + strlen("arg")
                                                         : "";
    if (g_ascii_isdigit(*number))
        item->key = 2 * (guint)g_ascii_strtoull(number, NULL, 10) + (floating ? 2 : 1);
    else if (!g_str_has_prefix(word, "retval"))
        return FALSE;
    const char *slash = strchr(word, '/');
    item->bytes = bytes_of(slash ? slash + 1 : "", floating ? 8 : layouts->word);
    return TRUE;
}

static void add_item(GArray *items, Item item)
{
    for (guint i = 0; i < items->len; i++) {
        Item *earlier = &g_array_index(items, Item, i);
        if (earlier->key == item.key) {
            if (item.exact || !earlier->exact)
                *earlier = item;
            return;
        }
    }
    if (items->len < MAX_ITEMS)
        g_array_append_val(items, item);
}

static void add_items(const RlLayouts *layouts, GArray *items, const char *list, gboolean exact,
                      const char *module)
{
    g_autofree char *line = g_strndup(list, strcspn(list, "\r\n"));
    g_auto(GStrv) words = g_strsplit(line, ",", MAX_ITEMS);
    for (char **word = words; *word; word++)
        if (!parse_item(layouts, *word, &(Item){0}) && !g_str_has_prefix(module, *word))
            return;
    for (char **word = words; *word; word++) {
        Item item = {.exact = exact};
        if (parse_item(layouts, *word, &item))
            add_item(items, item);
    }
}

static void apply_rules(const RlLayouts *layouts, GArray *items, const GArray *rules,
                        const char *name, const char *module)
{
    for (guint i = 0; i < rules->len; i++) {
        const Rule *rule = &g_array_index(rules, Rule, i);
        if (rule->regex                     ? g_regex_match(rule->regex, name, 0, NULL)
            : layouts->glob && !rule->exact ? g_pattern_match_simple(rule->pattern, name)
                                            : g_str_equal(rule->pattern, name))
            add_items(layouts, items, rule->items, rule->exact, module);
    }
}

gsize rl_layouts_measure(RlLayouts *layouts, const RlSymbol *symbol, const char *name,
                         const char *module, gboolean exit, const RlInput *input)
{
    GArray *items = g_hash_table_lookup(layouts->known[exit], symbol);
    if (!items) {
        items = g_array_new(FALSE, FALSE, sizeof(Item));
        g_hash_table_insert(layouts->known[exit], (gpointer)symbol, items);
        apply_rules(layouts, items, layouts->given[exit], name, module);
        if (items->len == 0 && symbol->specs[exit])
            add_items(layouts, items, symbol->specs[exit], TRUE, module);
        if (items->len == 0)
            apply_rules(layouts, items, layouts->automatic[exit], name, module);
    }
    gsize size = 0;
    for (guint i = 0; i < items->len; i++) {
        gsize bytes = g_array_index(items, Item, i).bytes;
        if (bytes == STRING)
            bytes = 2 + (size + 2 <= rl_input_length(input)
                             ? rl_uftrace_u16(input->at + size, layouts->big_endian)
                             : 0);
        size += (bytes + 3) / 4 * 4;
    }
    return (size + 7) / 8 * 8;
}
