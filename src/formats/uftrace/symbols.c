/* Parses a module's symbols, and searches them by address. */
#include "symbols.h"

struct RlSymbols {
    const RlUftrace *recording;
    RlBuilder *builder;
    gboolean relative;
    GHashTable *by_file;    /* a .sym file's name to its RlArray of RlSymbol, by address */
    GHashTable *by_mapping; /* RlMapping to one of those */
};

RlSymbols *rl_symbols_new(const RlUftrace *recording, RlBuilder *builder, gboolean relative)
{
    RlSymbols *symbols = g_new(RlSymbols, 1);
    *symbols = (RlSymbols){
        recording, builder, relative,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)rl_array_free),
        g_hash_table_new(NULL, NULL)};
    return symbols;
}

void rl_symbols_free(RlSymbols *symbols)
{
    g_hash_table_unref(symbols->by_file);
    g_hash_table_unref(symbols->by_mapping);
    g_free(symbols);
}

/* "ADDRESS [SIZE] TYPE NAME". `end` is where the line ends in the file. */
static gboolean parse_symbol(const GString *line, const char *end, RlSymbol *symbol)
{
    char *at;
    *symbol = (RlSymbol){.address = g_ascii_strtoull(line->str, &at, 16), .function = RL_NONE};
    if (at == line->str || at[0] != ' ' || !at[1])
        return FALSE;
    if (at[2] != ' ')
        symbol->size = g_ascii_strtoull(at, &at, 16);
    if (at[0] != ' ' || !at[1] || at[2] != ' ')
        return FALSE;
    if (strchr("TtWwP", at[1]) && at[3])
        symbol->name = end - strlen(at + 3);
    return TRUE;
}

/* At one address, the file's first function comes last, which is where a search lands. */
static gint compare_symbols(gconstpointer a, gconstpointer b)
{
    const RlSymbol *first = a, *second = b;
    if (first->address != second->address)
        return RL_COMPARE(first->address, second->address);
    if (!first->name || !second->name)
        return !second->name - !first->name;
    return RL_COMPARE(second->name, first->name);
}

static RlSymbol *search(const RlArray *table, guint64 address)
{
    RlSymbol *items = table->data;
    gsize count = 0;
    RL_BISECT(count, table->length, i, items[i].address <= address);
    RlSymbol *symbol = count ? &items[count - 1] : NULL;
    if (!symbol || !symbol->name)
        return NULL;
    /* The last has no known end: the file may be cut, or the address another library's. */
    const gboolean inside =
        symbol->size ? address - symbol->address < symbol->size : count < table->length;
    return inside ? symbol : NULL;
}

static void read_debug_file(const char *text, const RlArray *table)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (RlSymbol *symbol = NULL; rl_uftrace_next_line(&text, line);) {
        if (g_str_has_prefix(line->str, "F: "))
            symbol = search(table, g_ascii_strtoull(line->str + 3, NULL, 16));
        else if (symbol &&
                 (g_str_has_prefix(line->str, "A: @") || g_str_has_prefix(line->str, "R: @")))
            symbol->specs[*line->str == 'R'] = text - line->len + strlen("A: @");
    }
}

static RlArray *read_table(RlSymbols *symbols, const char *file)
{
    RlArray *table = g_hash_table_lookup(symbols->by_file, file);
    if (table)
        return table;
    table = g_new0(RlArray, 1);
    g_hash_table_insert(symbols->by_file, g_strdup(file), table);
    const char *text = rl_uftrace_text(symbols->recording, file);
    g_autoptr(GString) line = g_string_new(NULL);
    for (RlSymbol symbol; !rl_builder_error(symbols->builder) && rl_uftrace_next_line(&text, line);)
        if (parse_symbol(line, text, &symbol))
            rl_builder_need(symbols->builder, rl_array_append(table, &symbol, sizeof symbol));
    rl_array_sort(table, sizeof(RlSymbol), compare_symbols);
    g_autofree char *debug = g_strdup_printf("%.*sdbg", (int)strlen(file) - 3, file);
    read_debug_file(rl_uftrace_text(symbols->recording, debug), table);
    return table;
}

/* How well a .sym file's heading suits the module: below 0 if it is surely another's. */
static int suitability(const RlSymbols *symbols, const char *file, const RlMapping *mapping)
{
    g_autofree char *head = g_strndup(rl_uftrace_text(symbols->recording, file), 8192);
    g_autofree char *path = rl_uftrace_value(head, "# path name: ");
    g_autofree char *build_id = rl_uftrace_value(head, "# build-id: ");
    if (build_id && mapping->build_id)
        return g_str_equal(build_id, mapping->build_id) ? 2 : -1;
    return g_strcmp0(path, mapping->path) == 0;
}

/* Of modules with one base name, all but the first have four digits added to it. */
static char *choose_file(const RlSymbols *symbols, const RlMapping *mapping)
{
    const char *base = rl_mapping_name(mapping);
    g_autofree char *plain = g_strconcat(base, ".sym", NULL);
    const int fit = suitability(symbols, plain, mapping);
    const char *other = NULL;
    GHashTableIter each;
    gpointer file;
    for (g_hash_table_iter_init(&each, symbols->recording->files);
         fit <= 0 && g_hash_table_iter_next(&each, &file, NULL);)
        if (g_str_has_prefix(file, base) &&
            g_pattern_match_simple("-????.sym", (char *)file + strlen(base)) &&
            suitability(symbols, file, mapping) > 0 && (!other || strcmp(file, other) < 0))
            other = file;
    return g_strdup(other ? other : fit >= 0 ? plain : "/.sym");
}

static RlSymbol *find_in(RlSymbols *symbols, const RlMapping *mapping, guint64 address)
{
    RlArray *table = g_hash_table_lookup(symbols->by_mapping, mapping);
    if (!table) {
        g_autofree char *file = choose_file(symbols, mapping);
        table = read_table(symbols, file);
        g_hash_table_insert(symbols->by_mapping, (gpointer)mapping, table);
    }
    return search(table, address - (symbols->relative || !mapping->end ? mapping->start : 0));
}

RlSymbol *rl_symbols_find(RlSymbols *symbols, const RlSession *session, gint64 ns, guint64 address,
                          const RlMapping **mapping)
{
    if (!session)
        return NULL;
    if ((*mapping = rl_session_mapping(session, address)))
        return find_in(symbols, *mapping, address);
    /* Unloading is not recorded, and libraries reuse a base, so the newest comes first. */
    for (guint i = rl_session_count_loaded(session, ns); i-- > 0;) {
        *mapping = &g_array_index(session->loaded, RlMapping, i);
        RlSymbol *symbol =
            address >= (*mapping)->start ? find_in(symbols, *mapping, address) : NULL;
        if (symbol)
            return symbol;
    }
    return NULL;
}

static guint32 name_by_address(RlBuilder *builder, guint64 address)
{
    g_autofree char *name = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", address);
    if (rl_names_find(&rl_builder_facts(builder)->functions, name) == RL_NONE)
        rl_notice_count(rl_builder_notice(builder, RL_NOTICE_NO_SYMBOL), RL_AT_NOWHERE, 0);
    return rl_builder_function(builder, name, strlen(name));
}

guint32 rl_symbols_function(RlSymbols *symbols, const RlSession *session, gint64 ns,
                            guint64 address)
{
    const RlMapping *mapping;
    RlSymbol *symbol = rl_symbols_find(symbols, session, ns, address, &mapping);
    if (!symbol)
        return name_by_address(symbols->builder, address);
    if (symbol->function == RL_NONE) {
        g_autofree char *mangled = g_strndup(symbol->name, strcspn(symbol->name, "\r\n"));
        g_autofree char *name = rl_uftrace_short_name(mangled);
        /* One monstrous template must not cost the whole recording. */
        symbol->function =
            rl_builder_function(symbols->builder, name, MIN(strlen(name), RL_MAX_NAME_BYTES));
    }
    return symbol->function;
}
