/* Parses a module's symbols, and searches them by address. */
#include "symbols.h"

#define VARIANT "-????.sym"
#define LOWEST_MAPPED 4096U
#define MAX_BASES 64U /* of unloaded libraries, between an address and its own library's base */

/* Python's functions are numbered from 1, in a module that no map has. */
static const RlMapping python = {.path = "python.fake"};

struct RlSymbols {
    const RlUftrace *recording;
    RlBuilder *builder;
    gboolean relative;
    GHashTable *by_file;    /* a .sym file's name to its RlArray of RlSymbol, by address */
    GHashTable *by_mapping; /* RlMapping to one of those */
    GHashTable *variants;   /* a module's base name to a GPtrArray of its files like VARIANT */
    GHashTable *chosen;     /* a module's path and build id to the name of its file */
    GHashTable *damaged;    /* the names of the files that have been reported */
};

static GHashTable *index_variants(const RlUftrace *recording)
{
    GHashTable *variants =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    GHashTableIter each;
    gpointer file;
    for (g_hash_table_iter_init(&each, recording->files);
         g_hash_table_iter_next(&each, &file, NULL);) {
        if (!g_pattern_match_simple("*" VARIANT, file))
            continue;
        g_autofree char *base = g_strndup(file, strlen(file) - strlen(VARIANT));
        if (!g_hash_table_contains(variants, base))
            g_hash_table_insert(variants, g_strdup(base), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(variants, base), file);
    }
    return variants;
}

RlSymbols *rl_symbols_new(const RlUftrace *recording, RlBuilder *builder, gboolean relative)
{
    RlSymbols *symbols = g_new(RlSymbols, 1);
    *symbols = (RlSymbols){
        recording,
        builder,
        relative,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)rl_array_free),
        g_hash_table_new(NULL, NULL),
        index_variants(recording),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return symbols;
}

void rl_symbols_free(RlSymbols *symbols)
{
    g_hash_table_unref(symbols->by_file);
    g_hash_table_unref(symbols->by_mapping);
    g_hash_table_unref(symbols->variants);
    g_hash_table_unref(symbols->chosen);
    g_hash_table_unref(symbols->damaged);
    g_free(symbols);
}

static void report_damage(RlSymbols *symbols, const char *file)
{
    if (g_hash_table_add(symbols->damaged, g_strdup(file)))
        rl_uftrace_notice(symbols->builder, RL_NOTICE_DAMAGED_PART, file);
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
    static const char heading[] = "# symbols: ";
    const guint64 promised =
        g_str_has_prefix(text, heading) ? g_ascii_strtoull(text + strlen(heading), NULL, 10) : 0;
    const gboolean cut_in_line = *text && !g_str_has_suffix(text, "\n");
    g_autoptr(GString) line = g_string_new(NULL);
    for (RlSymbol symbol; !rl_builder_error(symbols->builder) && rl_uftrace_next_line(&text, line);)
        if (parse_symbol(line, text, &symbol))
            rl_builder_need(symbols->builder, rl_array_append(table, &symbol, sizeof symbol));
    if (cut_in_line || table->length < promised)
        report_damage(symbols, file);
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
    const GPtrArray *variants = fit <= 0 ? g_hash_table_lookup(symbols->variants, base) : NULL;
    for (guint i = 0; variants && i < variants->len; i++) {
        const char *file = variants->pdata[i];
        if (suitability(symbols, file, mapping) > 0 && (!other || strcmp(file, other) < 0))
            other = file;
    }
    if (!other && fit < 0)
        return g_strconcat(base, "-*.sym", NULL);
    return g_strdup(other ? other : plain);
}

/* Many sessions have the same modules, so each is chosen for once. */
static const char *file_of(RlSymbols *symbols, const RlMapping *mapping)
{
    g_autofree char *key = g_strconcat(mapping->path, "\n", mapping->build_id, NULL);
    char *file = g_hash_table_lookup(symbols->chosen, key);
    if (!file) {
        file = choose_file(symbols, mapping);
        g_hash_table_insert(symbols->chosen, g_steal_pointer(&key), file);
    }
    return file;
}

static RlArray *table_of(RlSymbols *symbols, const RlMapping *mapping)
{
    RlArray *table = g_hash_table_lookup(symbols->by_mapping, mapping);
    if (!table) {
        table = read_table(symbols, file_of(symbols, mapping));
        g_hash_table_insert(symbols->by_mapping, (gpointer)mapping, table);
    }
    return table;
}

static RlSymbol *find_in(RlSymbols *symbols, const RlMapping *mapping, guint64 address)
{
    return search(table_of(symbols, mapping),
                  address - (symbols->relative || !mapping->end ? mapping->start : 0));
}

/* Unloading is not recorded, and libraries reuse addresses, so the newest that has a symbol there
 * wins. If none has, `*mapping` is the nearest below. */
static RlSymbol *find_loaded(RlSymbols *symbols, const RlSession *session, gint64 ns,
                             guint64 address, const RlMapping **mapping)
{
    RlSymbol *found = NULL;
    guint below = rl_session_count_loaded(session, address, G_MAXINT64);
    for (guint tried = 0; below > 0 && tried < MAX_BASES; tried++) {
        const guint64 base = g_array_index(session->loaded, RlMapping, below - 1).start;
        const guint by_now = rl_session_count_loaded(session, base, ns);
        below = rl_session_count_loaded(session, base, -1);
        if (by_now == below)
            continue;
        const RlMapping *library = &g_array_index(session->loaded, RlMapping, by_now - 1);
        RlSymbol *symbol =
            !found || library->ns > (*mapping)->ns ? find_in(symbols, library, address) : NULL;
        if (symbol || !*mapping) {
            found = symbol;
            *mapping = library;
        }
    }
    return found;
}

RlSymbol *rl_symbols_find(RlSymbols *symbols, const RlSession *session, gint64 ns, guint64 address,
                          const RlMapping **mapping)
{
    *mapping = session ? rl_session_mapping(session, address) : NULL;
    if (!*mapping && address <= table_of(symbols, &python)->length)
        *mapping = &python;
    if (*mapping)
        return find_in(symbols, *mapping, address);
    RlSymbol *symbol = NULL;
    for (guint i = 0; session && !symbol && i < RL_UFTRACE_MAX_ANCESTORS; i++) {
        symbol = find_loaded(symbols, session, ns, address, mapping);
        ns = session->fork_ns;
        session = session->parent;
    }
    return symbol;
}

/* Reports the file, if any, for want of which an address has no symbol. Even a stripped module has
 * some symbols. */
static void blame_file(RlSymbols *symbols, const RlSession *session, const RlMapping *mapping,
                       guint64 address)
{
    if (mapping && table_of(symbols, mapping)->length == 0)
        report_damage(symbols, file_of(symbols, mapping));
    else if (!mapping && session && !session->program)
        report_damage(symbols, "task.txt");
    else if (!mapping && session && !session->map_is_whole)
        report_damage(symbols, session->map_file);
    else if (!mapping && address < LOWEST_MAPPED)
        report_damage(symbols, "python.fake.sym");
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
    if (!symbol) {
        blame_file(symbols, session, mapping, address);
        return name_by_address(symbols->builder, address);
    }
    if (symbol->function == RL_NONE) {
        g_autofree char *mangled = g_strndup(symbol->name, strcspn(symbol->name, "\r\n"));
        g_autofree char *name = rl_uftrace_short_name(mangled);
        /* One monstrous template must not cost the whole recording. */
        symbol->function =
            rl_builder_function(symbols->builder, name, MIN(strlen(name), RL_MAX_NAME_BYTES));
    }
    return symbol->function;
}
