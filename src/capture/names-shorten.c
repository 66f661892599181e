/* Takes demangled C++ names apart, to shorten them from the least telling part. One pass copies a
 * name without its return type, templates and parameters, and gives up at anything that C++ would
 * not write, since the brackets of other languages hold what matters. With a pass for each form,
 * drawing 10,000 long names takes seven times as long. */
#include <rankline/capture/names.h>

#define RUST_HASH_DIGITS 16U

static gboolean is_word(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (guint8)c >= 0x80;
}

/* Past "operator" and its sign, whose brackets pair with nothing; or `at`, if none begins there. */
static const char *skip_operator(const char *name, const char *at)
{
    if (*at != 'o' || !g_str_has_prefix(at, "operator") || (at > name && is_word(at[-1])) ||
        is_word(at[8]))
        return at;
    static const char *const signs[] = {"()", "[]", "<=>", "<<=", ">>=", "->*", "<<",
                                        ">>", "<=", ">=",  "->",  "<",   ">"};
    at += strlen("operator");
    for (gsize i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strncmp(at, signs[i], strlen(signs[i])) == 0)
            return at + strlen(signs[i]);
    return at + strspn(at, "+-*/%^&|~!=,\"");
}

/* Past the bracket that closes the one at `at`. NULL if none does. */
static const char *skip_brackets(const char *name, const char *at)
{
    /* Within round brackets, < and > may be comparisons. */
    gsize round = 0, other = 0;
    while (*at) {
        const char *after = *at == 'o' ? skip_operator(name, at) : at;
        if (after > at) {
            at = after;
            continue;
        }
        if (*at == '(')
            round++;
        else if (*at == ')' && round > 0)
            round--;
        else if (round == 0 && (*at == '<' || *at == '[' || *at == '{'))
            other++;
        else if (round == 0 && other > 0 && (*at == '>' || *at == ']' || *at == '}'))
            other--;
        at++;
        if (round + other == 0)
            return at;
    }
    return NULL;
}

static const char *skip_qualifiers(const char *at)
{
    static const char *const words[] = {" const", " volatile", " noexcept", " &&", " &"};
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        if (strncmp(at, words[i], strlen(words[i])) == 0)
            at += strlen(words[i]);
    return at;
}

/* A bracket that names a scope: "(anonymous namespace)", or "{lambda(int)#1}" less its "(int)". */
static void append_unnamed(GString *out, const char *name, const char *at, const char *end)
{
    const char *open = g_str_has_prefix(at + 1, "lambda(") ? strchr(at + 1, '(') : NULL;
    const char *close = open ? skip_brackets(name, open) : NULL;
    if (close && close < end) {
        g_string_append_len(out, at, open - at);
        at = close;
    }
    g_string_append_len(out, at, end - at);
}

typedef struct {
    GString *text;        /* with no return type, templates or parameters */
    GArray *scopes;       /* gsize: where each scope begins in it, and last the function */
    gboolean in_operator; /* the rest names an operator, and may hold spaces and scopes */
    gboolean foreign;     /* it has had a sign that C++ has only in a suffix, such as ".part.0" */
} Bare;

static gsize last_scope(const Bare *bare)
{
    return g_array_index(bare->scopes, gsize, bare->scopes->len - 1);
}

/* Whether a bracket after a word holds parameters, a template's arguments or an ABI tag. */
static gboolean is_droppable(const char *at, const char *end)
{
    /* Python's "f(file.py:3)" */
    const char *colon = memrchr(at, ':', (gsize)(end - at));
    if (*at == '(')
        return !colon || !g_ascii_isdigit(colon[1]);
    return *at == '<' || g_str_has_prefix(at, "[abi:");
}

/* Returns where to go on, or NULL if the brackets are not those of C++. */
static const char *take_brackets(Bare *bare, const char *name, const char *at)
{
    const char *end = skip_brackets(name, at);
    if (!end || bare->foreign)
        return NULL;
    if (bare->text->len == last_scope(bare) ||
        (bare->in_operator && at[0] == '[' && at[1] == ']')) {
        append_unnamed(bare->text, name, at, end);
    } else if (!is_droppable(at, end)) {
        return NULL;
    } else if (*at == '(') {
        bare->in_operator = FALSE;
        end = skip_qualifiers(end);
    }
    /* No word follows a bracket directly, as one does in the JVM's "find(II)V". */
    return !*end || strchr(" (<[*&@", *end) || g_str_has_prefix(end, "::") ? end : NULL;
}

/* FALSE if `name` does not read as C++: a trace's "Parse HTML (main)" has nothing to lose. */
static gboolean strip(Bare *bare, const char *name)
{
    gboolean spaced = FALSE, called = FALSE;
    for (const char *at = name; *at;) {
        const char *after = skip_operator(name, at);
        if (after > at) {
            g_string_append_len(bare->text, at, after - at);
            bare->in_operator = after[0] == ' ' && after[1] != '<';
            at = after + (after[0] == ' ' && after[1] == '<');
        } else if (strchr("(<[{", *at)) {
            called |= *at == '(' && bare->text->len > last_scope(bare);
            if (!(at = take_brackets(bare, name, at)))
                return FALSE;
        } else if (at[0] == ':' && at[1] == ':' && at[2] && !bare->in_operator) {
            g_string_append(bare->text, "::");
            g_array_append_val(bare->scopes, bare->text->len);
            at += 2;
        } else if (called && strncmp(at, " [clone ", strlen(" [clone ")) == 0) {
            break;
        } else if (*at == ' ' && !bare->in_operator) {
            /* What came before was a return type. */
            g_string_truncate(bare->text, 0);
            g_array_set_size(bare->scopes, 1);
            spaced = TRUE;
            called = FALSE;
            at++;
        } else {
            bare->foreign |= !is_word(*at) && !strchr("~*&'-", *at) && !bare->in_operator;
            g_string_append_c(bare->text, *at++);
        }
    }
    return bare->text->len > 0 && (called || !spaced);
}

/* A lambda in any compiler's spelling, or what Rust puts after a function: its generic arguments,
 * or a hash. */
static gboolean is_nameless(const char *scope)
{
    return g_str_has_prefix(scope, "$_") || (*scope && strchr("{<'", *scope)) ||
           (*scope == 'h' && strspn(scope + 1, "0123456789abcdef") == RUST_HASH_DIGITS);
}

/* Such a scope is known by the function before it, and a lambda's operator() says nothing. */
static void join_nameless(Bare *bare)
{
    GArray *scopes = bare->scopes;
    if (scopes->len > 1 && g_str_equal(bare->text->str + last_scope(bare), "operator()") &&
        is_nameless(bare->text->str + g_array_index(scopes, gsize, scopes->len - 2))) {
        g_string_truncate(bare->text, last_scope(bare) - 2);
        g_array_set_size(scopes, scopes->len - 1);
    }
    while (scopes->len > 1 && is_nameless(bare->text->str + last_scope(bare)))
        g_array_set_size(scopes, scopes->len - 1);
}

char *rl_name_shorten(const char *name, guint steps)
{
    if (steps == 0)
        return g_strdup(name);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) scopes = g_array_new(FALSE, TRUE, sizeof(gsize));
    Bare bare = {text, g_array_set_size(scopes, 1), FALSE, FALSE};
    if (!strip(&bare, name))
        return NULL;
    join_nameless(&bare);
    const guint dropped = steps - !g_str_equal(text->str, name);
    return dropped < scopes->len ? g_strdup(text->str + g_array_index(scopes, gsize, dropped))
                                 : NULL;
}
