#include "support.h"

#include <rankline/analysis/counters.h>
#include <unistd.h>

#define A "# Ours\n[A]\nadd=a\n"
#define A2 "# Ours\n[A]\nadd=a2\n"
#define B "[B]\n# Why\nadd=b\n"
#define B2 "[B]\n# Why\nadd=b2\n"
#define C "[C]\nsubtract=c\n"

static void assert_file(const char *path, const char *expected)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_cmpstr(text, ==, expected);
}

static void test_merge(void)
{
    static const struct {
        const char *base, *theirs, *ours, *merged, *refusal;
    } cases[] = {
        {A B, A B, B "\n\n" A, B "\n\n" A, NULL},
        {A B, A2 B, A B2, A2 "\n" B2, NULL},
        {A, A B, A C, A "\n" C "\n" B, NULL},
        {A B, B, A B2, B2, NULL},
        {A B, A B2, B, B2, NULL},
        {A B, A2 B C, A2 B, A2 "\n" B "\n" C, NULL},
        {A, A B, "# None\n", B "\n# None\n", NULL},
        {"[A]\n", "[A]\n", A, NULL, "file has a mistake"},
        {"", "# Theirs\n", A, A "\n# Theirs\n", NULL},
        {A B, A B2, A "[B]\nadd=b3\n", NULL, "“B” was also changed"},
        {A B, A B2, A, NULL, "“B” was also changed"},
        {A B, A, A B2, NULL, "“B” was also changed"},
        {A, A B, A B2, NULL, "“B” was also changed"},
        {A, A "[B]\n", A2, NULL, "file has a mistake"},
        {A, A, A "[B]\n", NULL, "line 4"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) theirs = g_string_new(cases[i].theirs);
        g_autofree char *path = test_path("merged.ini", theirs);
        g_autoptr(GError) error = NULL;
        g_autofree char *saved = rl_counter_rules_save(path, cases[i].base, cases[i].ours, &error);
        g_assert_cmpstr(saved, ==, cases[i].merged);
        assert_file(path, saved ? saved : cases[i].theirs);
        if (!saved)
            assert_contains(error->message, cases[i].refusal);
    }
}

static gpointer add_counter(gpointer name)
{
    g_autofree char *text = g_strdup_printf("%s[%s]\nadd=x\n", rl_counter_presets(), (char *)name);
    return rl_counter_rules_save(NULL, rl_counter_presets(), text, NULL);
}

static void test_saves_at_once(void)
{
    char names[][2] = {"a", "b", "c", "d", "e", "f"};
    GThread *threads[G_N_ELEMENTS(names)];
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        threads[i] = g_thread_new(NULL, add_counter, names[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        g_free(g_thread_join(threads[i]));
    g_autoptr(GPtrArray) rules = rl_counter_rules_load(NULL, NULL);
    g_autoptr(GPtrArray) presets = rl_counter_rules_parse(rl_counter_presets(), -1, NULL);
    g_assert_cmpuint(rules->len, ==, presets->len + G_N_ELEMENTS(names));
}

static void test_link(void)
{
    g_autofree char *link = test_path("link.ini", NULL), *target = test_path("target.ini", NULL);
    g_assert_cmpint(symlink("target.ini", link), ==, 0);
    /* At first the link leads nowhere. */
    const char *const texts[] = {"", A, B};
    for (gsize i = 1; i < G_N_ELEMENTS(texts); i++) {
        g_free(rl_counter_rules_save(link, texts[i - 1], texts[i], NULL));
        g_assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
        assert_file(target, texts[i]);
    }
}

static void test_quotes(void)
{
    static const char *const cases[][2] = {{"\"operator*\"", "\"operator*\""},
                                           {"\"a*\"; \"b\"", "\"a*\"|\"b\""},
                                           {"\"a*;b\"", "a*|b"},
                                           {"'a*'", "a*"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat("[A]\nadd=", cases[i][0], NULL);
        g_autoptr(GPtrArray) rules = rl_counter_rules_parse(text, -1, NULL);
        g_autofree char *patterns = g_strjoinv("|", ((RlCounterRule *)rules->pdata[0])->add);
        g_assert_cmpstr(patterns, ==, cases[i][1]);
    }
}

static void set_field(RlCounterDraft *draft, RlCounterField field, const char *text)
{
    g_free(draft->fields[field]);
    draft->fields[field] = g_strdup(text);
}

static void test_drafts_keep_the_rest(void)
{
    static const struct {
        const char *text;
        RlCounterField field;
        const char *value; /* of the first counter; NULL removes it */
        const char *written;
    } cases[] = {
        {"#x\r\n [A]\r\n ADD = 'a;b'\r\n\r\n#y", RL_COUNTER_ADD, "a; b",
         "#x\r\n [A]\r\n ADD = 'a;b'\r\n\r\n#y"},
        {RL_BOM "[A]\r\n#x\r\nadd = a\r\n", RL_COUNTER_NAME, " Z ",
         RL_BOM "[Z]\r\n#x\r\nadd = a\r\n"},
        {A B, RL_COUNTER_ADD, "x ;; y*;", "# Ours\n[A]\nadd=x;y*\n" B},
        {A B, RL_COUNTER_SUBTRACT, "s", A "subtract=s\n" B},
        {"[A]\nadd=a", RL_COUNTER_SUBTRACT, "s", "[A]\nadd=a\nsubtract=s\n"},
        {"[A]\nadd=a\n#x\nsubtract=s\n", RL_COUNTER_ADD, "", "[A]\n#x\nsubtract=s\n"},
        {A B, RL_COUNTER_NAME, NULL, "# Ours\n" B},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) rules = rl_counter_rules_parse(cases[i].text, -1, NULL);
        g_autoptr(GPtrArray) drafts = rl_counter_drafts_new(rules);
        if (cases[i].value)
            set_field(drafts->pdata[0], cases[i].field, cases[i].value);
        else
            g_ptr_array_remove_index(drafts, 0);
        g_autofree char *written = rl_counter_drafts_write(drafts, cases[i].text, rules);
        g_assert_cmpstr(written, ==, cases[i].written);
    }
}

static void test_draft_mistakes(void)
{
    static const struct {
        RlCounterField field;
        const char *value, *mistake;
    } cases[] = {
        {RL_COUNTER_NAME, " ", "Give the counter a name"},
        {RL_COUNTER_NAME, "B ", "Another counter"},
        {RL_COUNTER_NAME, "a[1]", "square brackets"},
        {RL_COUNTER_ADD, " ; ", "Choose a function"},
        {RL_COUNTER_ADD, "a\n[C]", "line breaks"},
        {RL_COUNTER_SUBTRACT, "a, b", "Separate names"},
    };
    g_autoptr(GPtrArray) rules = rl_counter_rules_parse(A B, -1, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) drafts = rl_counter_drafts_new(rules);
        g_assert_null(rl_counter_draft_check(drafts, drafts->pdata[0], cases[i].field));
        set_field(drafts->pdata[0], cases[i].field, cases[i].value);
        assert_contains(rl_counter_draft_check(drafts, drafts->pdata[0], cases[i].field),
                        cases[i].mistake);
    }
}

/* A name chosen in the form is counted, whatever it holds that a file cannot. */
static void test_any_name_can_be_chosen(void)
{
    static const char *const functions[] = {
        "operator*", "map<int, char*>::at", "{lambda()#1}", "a;b", "'a'", "plain"};
    RlNames names = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(functions); i++)
        rl_names_add(&names, functions[i], strlen(functions[i]));
    g_autoptr(GPtrArray) rules = rl_counter_rules_parse(A, -1, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(functions); i++) {
        g_autoptr(GPtrArray) drafts = rl_counter_drafts_new(rules);
        RlCounterDraft *draft = rl_counter_drafts_add(drafts, NULL);
        g_autofree char *pattern = rl_counter_pattern(functions[i]);
        set_field(draft, RL_COUNTER_NAME, "New");
        set_field(draft, RL_COUNTER_ADD, pattern);
        g_autofree char *text = rl_counter_drafts_write(drafts, A, rules);
        g_assert_true(g_str_has_prefix(text, A "\n[New]\n"));
        g_autoptr(GPtrArray) saved = rl_counter_rules_parse(text, -1, NULL);
        g_autofree guint8 *matches = rl_names_match(
            &names, (const char *const *)((RlCounterRule *)saved->pdata[1])->add, RL_MATCH_WHOLE);
        for (gsize other = 0; other < G_N_ELEMENTS(functions); other++)
            g_assert_cmpint(matches[other], ==, other == i);
    }
    rl_names_clear(&names);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/counter-rules/merge", test_merge);
    g_test_add_func("/counter-rules/saves-at-once", test_saves_at_once);
    g_test_add_func("/counter-rules/link", test_link);
    g_test_add_func("/counter-rules/quotes", test_quotes);
    g_test_add_func("/counter-rules/drafts-keep-the-rest", test_drafts_keep_the_rest);
    g_test_add_func("/counter-rules/draft-mistakes", test_draft_mistakes);
    g_test_add_func("/counter-rules/any-name-can-be-chosen", test_any_name_can_be_chosen);
    return g_test_run();
}
