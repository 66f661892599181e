/* libiberty parses the symbol, but prints only single words of it: back-references let a symbol of
 * 200 bytes stand for gigabytes of template arguments. */
#include "symbols.h"

#include "formats/io/rust-name.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#define MAX_SYMBOL_BYTES 8192U /* the parser recurses */
#define MAX_COMPONENTS 256U

typedef struct demangle_component Component;

static void append_printed(const char *text, size_t length, void *name)
{
    g_string_append_len(name, text, (gssize)length);
}

static gboolean append_word(GString *name, Component *word)
{
    const gsize start = name->len;
    if (!cplus_demangle_print_callback(DMGL_NO_OPTS, word, append_printed, name))
        return FALSE;
    /* An abbreviation such as Ss brings its own template arguments. */
    if (word->type == DEMANGLE_COMPONENT_SUB_STD)
        g_string_truncate(name, start + strcspn(name->str + start, "<"));
    return TRUE;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_COMPONENTS deep */
static gboolean append(GString *name, Component *part, guint *budget)
{
    if (!part || *budget == 0)
        return FALSE;
    --*budget;
    switch ((int)part->type) {
    case DEMANGLE_COMPONENT_NAME:
    case DEMANGLE_COMPONENT_SUB_STD:
    case DEMANGLE_COMPONENT_OPERATOR:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
        return append_word(name, part);
    case DEMANGLE_COMPONENT_QUAL_NAME:
    case DEMANGLE_COMPONENT_LOCAL_NAME:
        return append(name, part->u.s_binary.left, budget) &&
               append(g_string_append(name, "::"), part->u.s_binary.right, budget);
    case DEMANGLE_COMPONENT_CTOR:
        return append(name, part->u.s_ctor.name, budget);
    case DEMANGLE_COMPONENT_DTOR:
        return append(g_string_append_c(name, '~'), part->u.s_dtor.name, budget);
    case DEMANGLE_COMPONENT_LAMBDA:
        g_string_append_printf(name, "$_%d", part->u.s_unary_num.num);
        return TRUE;
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
        return append(name, part->u.s_unary_num.sub, budget);
    case DEMANGLE_COMPONENT_CAST:
    case DEMANGLE_COMPONENT_CONVERSION:
        g_string_append(name, "operator(cast)");
        return TRUE;
    case DEMANGLE_COMPONENT_UNARY: /* a literal's operator, and its suffix */
        return append(g_string_append(name, "operator\"\""), part->u.s_binary.right, budget);
    case DEMANGLE_COMPONENT_TLS_INIT:
        return append(g_string_append(name, "TLS_init::"), part->u.s_binary.left, budget);
    case DEMANGLE_COMPONENT_TLS_WRAPPER:
        return append(g_string_append(name, "TLS_wrap::"), part->u.s_binary.left, budget);
    case DEMANGLE_COMPONENT_TYPED_NAME:
    case DEMANGLE_COMPONENT_TEMPLATE:
    case DEMANGLE_COMPONENT_TAGGED_NAME:
    case DEMANGLE_COMPONENT_CONST_THIS:
    case DEMANGLE_COMPONENT_VOLATILE_THIS:
    case DEMANGLE_COMPONENT_RESTRICT_THIS:
    case DEMANGLE_COMPONENT_REFERENCE_THIS:
    case DEMANGLE_COMPONENT_RVALUE_REFERENCE_THIS:
    case DEMANGLE_COMPONENT_THUNK:
    case DEMANGLE_COMPONENT_VIRTUAL_THUNK:
    case DEMANGLE_COMPONENT_COVARIANT_THUNK:
    case DEMANGLE_COMPONENT_TRANSACTION_CLONE:
        return append(name, part->u.s_binary.left, budget);
    default:
        return FALSE;
    }
}

/* At a conversion operator's template arguments the parser may go back and try again, so nested
 * ones double its work. */
static gboolean is_safe_to_parse(const char *symbol)
{
    guint conversions = 0;
    for (const char *at = symbol; (at = strstr(at, "cv")); at++)
        conversions += at[2] != '\0' && (g_ascii_isupper(at[2]) || g_ascii_isdigit(at[2]));
    return conversions <= 12 && strlen(symbol) <= MAX_SYMBOL_BYTES;
}

char *rl_uftrace_short_name(const char *symbol)
{
    static const char initializer[] = "_GLOBAL__sub_I_";
    char *rust = rl_rust_name(symbol, strlen(symbol));
    if (rust)
        return rust;
    const gsize kept = g_str_has_prefix(symbol, initializer) ? strlen(initializer) : 0;
    if (!g_str_has_prefix(symbol + kept, "_Z") || !is_safe_to_parse(symbol))
        return g_strdup(symbol);
    void *memory = NULL;
    Component *tree = cplus_demangle_v3_components(symbol + kept, DMGL_NO_OPTS, &memory);
    GString *name = g_string_new_len(symbol, (gssize)kept);
    guint budget = MAX_COMPONENTS;
    if (!append(name, tree, &budget))
        g_string_assign(name, symbol);
    free(memory);
    return g_string_free(name, FALSE);
}
