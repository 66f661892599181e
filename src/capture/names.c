/* Interns names by their hash, and tells their modules. */
#include <rankline/capture/names.h>

#include <rankline/base/text.h>

void rl_names_clear(RlNames *names)
{
    rl_array_clear(&names->text);
    rl_array_clear(&names->starts);
    rl_map_clear(&names->by_hash);
}

guint64 rl_hash_bytes(const char *bytes, gsize length, guint64 multiplier)
{
    guint64 hash = length, word = 0;
    for (gsize i = 0; i + 8 < length; i += 8) {
        memcpy(&word, bytes + i, 8);
        hash = (hash ^ word) * multiplier;
        hash ^= hash >> 29;
    }
    if (length >= 8)
        memcpy(&word, bytes + length - 8, 8);
    else
        for (gsize i = 0; i < length; i++)
            word = word << 8 | (guint8)bytes[i];
    return hash * multiplier + word;
}

/* Leaves in `key` where the name is, or would go: names with one hash take successive keys. */
static guint32 find(const RlNames *names, const char *bytes, gsize length, guint64 *key)
{
    for (*key = rl_hash_bytes(bytes, length, names->by_hash.multiplier);; ++*key) {
        const guint32 number = rl_map_get(&names->by_hash, *key);
        if (number == RL_NONE || (rl_names_length(names, number) == length &&
                                  memcmp(rl_names_get(names, number), bytes, length) == 0))
            return number;
    }
}

guint32 rl_names_add(RlNames *names, const char *bytes, gsize length)
{
    if (G_UNLIKELY(!names->by_hash.slots))
        rl_map_init(&names->by_hash);
    guint64 key;
    guint32 number = find(names, bytes, length, &key);
    g_autofree char *safe = NULL;
    if (number == RL_NONE && !rl_text_is_plain(bytes, length)) {
        bytes = safe = rl_text_safe(bytes, length);
        length = strlen(safe);
        number = find(names, bytes, length, &key);
    }
    if (number != RL_NONE)
        return number;

    number = rl_names_count(names);
    const gsize start = names->text.length;
    char *copy = rl_array_extend(&names->text, length + 1, 1);
    if (!copy || !rl_array_append(&names->starts, &start, sizeof start)) {
        names->text.length = start;
        return RL_NONE;
    }
    memcpy(copy, bytes, length);
    copy[length] = '\0';
    return rl_map_set(&names->by_hash, key, number) ? number : RL_NONE;
}

guint32 rl_names_find(const RlNames *names, const char *name)
{
    guint64 key;
    return find(names, name, strlen(name), &key);
}

gsize rl_name_module_length(const char *name)
{
    const gsize word = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS);
    if (!g_ascii_isalpha(*name))
        return 0;
    if ((name[word] == '_' && name[word + 1]) ||
        (name[word] == ':' && name[word + 1] == ':' && name[word + 2]))
        return word;
    const gsize lower = strspn(name, G_CSET_a_2_z G_CSET_DIGITS);
    return lower < word ? lower : 0;
}

const char *rl_name_without_module(const char *name)
{
    const gsize module = rl_name_module_length(name);
    return name + module + (module == 0 ? 0 : name[module] == ':' ? 2 : name[module] == '_');
}

static char *fold_case(const char *text)
{
    return g_str_is_ascii(text) ? g_ascii_strdown(text, -1) : g_utf8_casefold(text, -1);
}

static gboolean is_quoted(const char *pattern)
{
    const gsize length = strlen(pattern);
    return length > 2 && pattern[0] == '"' && pattern[length - 1] == '"';
}

/* Marks the names that `pattern` matches. */
static void mark(const RlNames *names, const char *pattern, RlMatch match, guint8 *matches)
{
    const gboolean quoted = is_quoted(pattern);
    g_autofree char *text = quoted ? g_utf8_make_valid(pattern + 1, (gssize)strlen(pattern) - 2)
                                   : g_utf8_make_valid(pattern, -1);
    const gboolean one_name = quoted || (match == RL_MATCH_WHOLE && !strpbrk(text, "*?"));
    const guint32 exact = one_name ? rl_names_find(names, text) : RL_NONE;
    if (exact != RL_NONE) {
        matches[exact] = 1;
        return;
    }
    g_autofree char *folded = fold_case(text);
    const char *edge = strpbrk(folded, "*?") ? "" : "*";
    g_autofree char *whole = g_strconcat(edge, folded, edge, NULL);
    g_autoptr(GPatternSpec) glob = g_pattern_spec_new(whole);
    /* Folding a name is slow, and most differ from the pattern in its first letters. */
    const char *start = one_name ? folded : whole;
    gsize plain = 0;
    while (g_ascii_isalnum(start[plain]))
        plain++;
    for (guint32 number = 0; number < rl_names_count(names); number++) {
        if (g_ascii_strncasecmp(rl_names_get(names, number), start, plain) != 0)
            continue;
        g_autofree char *name = fold_case(rl_names_get(names, number));
        if (one_name ? g_str_equal(name, folded) : g_pattern_spec_match_string(glob, name))
            matches[number] = 1;
    }
}

guint8 *rl_names_match(const RlNames *names, const char *const *patterns, RlMatch match)
{
    guint8 *matches = g_new0(guint8, rl_names_count(names) + 1);
    for (; patterns && *patterns; patterns++)
        mark(names, *patterns, match, matches);
    return matches;
}

char *rl_name_pattern(const char *name)
{
    const gboolean plain = !strpbrk(name, "*?") && !is_quoted(name);
    return plain ? g_strdup(name) : g_strconcat("\"", name, "\"", NULL);
}
