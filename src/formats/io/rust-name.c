/* Demangles Rust's symbols with libiberty, at a bounded cost. */
#include "rust-name.h"

#include <setjmp.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#define MAX_SYMBOL_BYTES 8192U
#define MAX_GROWTH 64U /* back-references let 200 bytes stand for gigabytes */
#define HASH_MARK "::h"
#define HASH_DIGITS 16U

typedef struct {
    GString *text;
    gsize limit;
    jmp_buf too_long; /* libiberty has no other way to be stopped */
} Printer;

static void print(const char *text, size_t length, void *data)
{
    Printer *printer = data;
    if (printer->text->len + length > printer->limit)
        longjmp(printer->too_long, 1);
    g_string_append_len(printer->text, text, (gssize)length);
}

static gboolean demangle(const char *symbol, GString *text)
{
    Printer printer = {.text = text, .limit = MAX_GROWTH * strlen(symbol)};
    if (setjmp(printer.too_long))
        return FALSE;
    return rust_demangle_callback(symbol, DMGL_NO_OPTS, print, &printer);
}

/* libiberty counts through the lifetimes of a for<…> even where it prints nothing, so the limit on
 * its output would not stop it. Three digits are thousands of them. */
static gboolean binds_countless_lifetimes(const char *symbol)
{
    for (const char *at = symbol + 1; (at = strchr(at, 'G')); at++) {
        gsize digits = 0;
        while ((at[-1] == 'F' || at[-1] == 'D') && g_ascii_isalnum(at[1 + digits]))
            digits++;
        if (digits >= 3 && at[1 + digits] == '_')
            return TRUE;
    }
    return FALSE;
}

/* A "<" after a name opens generic arguments. Any other opens a type, as in "<T as Trait>::f". */
static void drop_generic_arguments(GString *text)
{
    gsize kept = 0, depth = 0;
    char before = ' ';
    for (gsize i = 0; i < text->len; i++) {
        const char c = text->str[i];
        if (c == '<' && (depth > 0 || !strchr(" <([&", before))) {
            if (depth++ == 0 && before == ':' && kept >= 2)
                kept -= 2;
        } else if (depth == 0) {
            text->str[kept++] = c;
        } else if (c == '>' && before != '-') {
            depth--;
        }
        before = c;
    }
    g_string_truncate(text, kept);
}

static char *from_symbol(const char *name, gsize length)
{
    g_autofree char *symbol = g_strndup(name, length);
    const gboolean new_mangling = symbol[1] == 'R';
    g_autoptr(GString) text = g_string_new(NULL);
    if ((new_mangling && binds_countless_lifetimes(symbol)) || !demangle(symbol, text))
        return NULL;
    if (new_mangling)
        drop_generic_arguments(text);
    return text->len > 0 ? g_strdup(text->str) : NULL;
}

/* The length of the path before "::h" and the hash, or 0. Only a suffix of the compiler's, such as
 * ".llvm.123", may follow. */
static gsize find_hash(const char *name, gsize length)
{
    const char *end = name + length;
    const gsize hash_bytes = strlen(HASH_MARK) + HASH_DIGITS;
    for (const char *at = name; (at = memchr(at, ':', (gsize)(end - at))); at++) {
        if ((gsize)(end - at) < hash_bytes || memcmp(at, HASH_MARK, strlen(HASH_MARK)) != 0)
            continue;
        const char *after = at + strlen(HASH_MARK);
        while (after < end && g_ascii_isxdigit(*after))
            after++;
        if (after == at + hash_bytes && (after == end || *after == '.' || *after == ' '))
            return (gsize)(at - name);
    }
    return 0;
}

/* A C++ demangler only joins the components, so they are mangled again for Rust's. */
static char *from_path(const char *name, gsize length)
{
    g_autofree char *path = g_strndup(name, length);
    g_auto(GStrv) components = g_strsplit(path, "::", 0);
    g_autoptr(GString) symbol = g_string_new("_ZN");
    for (char **component = components; *component; component++)
        g_string_append_printf(symbol, "%zu%s", strlen(*component), *component);
    g_string_append(symbol, "17h0123456789abcdefE");
    char *readable = from_symbol(symbol->str, symbol->len);
    /* Some tools undo the escapes, and leave only the hash. */
    return readable ? readable : g_steal_pointer(&path);
}

char *rl_rust_name(const char *name, gsize length)
{
    if (length < 3 || length > MAX_SYMBOL_BYTES)
        return NULL;
    if (memcmp(name, "_ZN", 3) == 0 || (memcmp(name, "_R", 2) == 0 && g_ascii_isupper(name[2])))
        return from_symbol(name, length);
    const gsize path = find_hash(name, length);
    return path > 0 ? from_path(name, path) : NULL;
}
