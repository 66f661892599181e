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
        {"[A]\n", "[A]\n", A, A, NULL},
        {A B, A B2, A "[B]\nadd=b3\n", NULL, "“B” was also changed"},
        {A B, A B2, A, NULL, "“B” was also changed"},
        {A B, A, A B2, NULL, "“B” was also changed"},
        {A, A B, A B2, NULL, "“B” was also changed"},
        {A, A "[B]\n", A2, NULL, "now have a mistake"},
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

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/counter-rules/merge", test_merge);
    g_test_add_func("/counter-rules/saves-at-once", test_saves_at_once);
    g_test_add_func("/counter-rules/link", test_link);
    g_test_add_func("/counter-rules/quotes", test_quotes);
    return g_test_run();
}
