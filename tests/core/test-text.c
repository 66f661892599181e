#include "support.h"

static void test_units(void)
{
    g_assert_cmpstr(rl_timestamp_text(0, RL_UNITS_HUMAN).text, ==, "0n");
    g_assert_cmpstr(rl_timestamp_text(RL_MS, RL_UNITS_HUMAN).text, ==, "1m0u0n");
    g_assert_cmpstr(rl_timestamp_text(1005 * RL_MS, RL_UNITS_HUMAN).text, ==, "0:0:1 5m0u0n");
    g_assert_cmpstr(rl_timestamp_text(RL_HOUR + 61 * RL_SECOND + 7, RL_UNITS_HUMAN).text, ==,
                    "1:1:1 0m0u7n");
    g_assert_cmpstr(rl_timestamp_text(1250 * RL_US, RL_UNITS_PLAIN).text, ==, "1.25 ms");
    g_assert_cmpstr(rl_timestamp_text(T0 + 1, RL_UNITS_PLAIN).text, ==, "5000.000000001 s");
    g_assert_cmpstr(rl_duration_text(999847).text, ==, "1 ms");
    g_assert_cmpstr(rl_duration_text(161e9).text, ==, "2 min 41 s");
    g_assert_cmpstr(rl_count_text(-10000621).text, ==, "-10,000,621");
}

static void check_timestamps_read_back(GRand *random)
{
    const gint64 ns = (gint64)(((guint64)g_rand_int(random) << 32 | g_rand_int(random)) >>
                               (3 + pick(random, 60)));
    g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, ns);
    g_assert_cmpstr(rl_timestamp_text(ns, RL_UNITS_NS).text, ==, digits);
    for (RlUnits units = RL_UNITS_NS; units <= RL_UNITS_HUMAN; units++) {
        const RlShortText text = rl_timestamp_text(ns, units);
        gint64 parsed;
        g_assert_true(rl_timestamp_parse(text.text, strlen(text.text), &parsed));
        g_assert_cmpint(parsed, ==, ns);
    }
}

static void test_longest_rounded_time(void)
{
    g_assert_cmpint(rl_round_ns(1e30), ==, RL_MAX_TICK);
    g_assert_cmpint(rl_round_ns(-1e30), ==, -RL_MAX_TICK);
}

static void test_typed_times(void)
{
    static const struct {
        const char *text;
        double ns;
    } good[] = {{"1.5s", 1.5e9}, {"1,5 s", 1.5e9},  {"250ms", 25e7}, {"40us", 4e4},
                {"40 мкс", 4e4}, {"18m0u0n", 18e6}, {"0", 0},        {"0.3s", 3e8}};
    static const char *const bad[] = {"", "5", "1.2.3s", "ms", "-1s", "1 parsec"};
    double ns;
    for (gsize i = 0; i < G_N_ELEMENTS(good); i++) {
        g_assert_true(rl_time_parse(good[i].text, &ns, NULL));
        g_assert_cmpfloat(ns, ==, good[i].ns);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(rl_time_parse(bad[i], &ns, NULL));
}

static void check_digits(GRand *random)
{
    guint64 power = 1;
    for (guint zeros = pick(random, 20); zeros > 0; zeros--)
        power *= 10;
    const guint64 values[] = {power - 1, power,
                              ((guint64)g_rand_int(random) << 32 | g_rand_int(random)) >>
                                  pick(random, 64)};
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++) {
        char digits[RL_DECIMAL_BYTES + 1];
        g_autofree char *expected = g_strdup_printf("%" G_GUINT64_FORMAT, values[i]);
        *rl_write_decimal(digits, values[i]) = '\0';
        g_assert_cmpstr(digits, ==, expected);
    }
}

static void test_every_group_of_digits(void)
{
    for (int group = 0; group < 1000; group++) {
        for (int scale = 1; scale <= 1000000; scale *= 1000) {
            g_autofree char *number = g_strdup_printf("%d.%09d", group + 1, group * scale);
            int length = (int)strlen(number);
            while (number[length - 1] == '0')
                length--;
            g_autofree char *expected =
                g_strdup_printf("%.*s s", length - (number[length - 1] == '.'), number);
            const gint64 ns = (group + 1) * RL_SECOND + (gint64)group * scale;
            g_assert_cmpstr(rl_timestamp_text(ns, RL_UNITS_PLAIN).text, ==, expected);
        }
    }
}

static void test_decimals(void)
{
    static const struct {
        const char *text;
        gint64 thousandths;
    } good[] = {{"12", 12000},
                {"0.25", 250},
                {"1.0004", 1000},
                {"1.0005", 1001},
                {"-2.5", -2500},
                {"1.5e3", 1500000},
                {"25E-3", 25},
                {"1e-9", 0},
                {"7.", 7000},
                {"1700000000000000.123", 1700000000000000123},
                {"1700000000000000.1235999", 1700000000000000124},
                {"0.000000000000000000000001e24", 1000}};
    static const char *const bad[] = {
        "", "-", "x", "1x", "1e", "1e400", "9999999999999999", "99999999999999999999999"};
    gint64 value;
    for (gsize i = 0; i < G_N_ELEMENTS(good); i++) {
        g_assert_true(rl_parse_decimal(good[i].text, strlen(good[i].text), 3, &value));
        g_assert_cmpint(value, ==, good[i].thousandths);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(rl_parse_decimal(bad[i], strlen(bad[i]), 3, &value));
}

static void test_safe_names(void)
{
    g_autoptr(RlCapture) capture = capture_from("a\033[2J\xff@0 /@0 имя\xe2\x80\x8f@0 /@1");
    assert_outline(capture, RL_MS, "a\\x1b[2J\\xff[0,0]имя\\xe2\\x80\\x8f[0,1]");
}

static void assert_matches(const char *pattern, RlMatch match, const char *expected)
{
    g_autoptr(RlCapture) capture =
        capture_from("gcoOS_Allocate@0 gcoOS_AllocateMemory@0 glClear@0 Имя@0");
    g_autofree guint8 *matches =
        rl_names_match(&capture->facts->functions, (const char *[]){pattern, NULL}, match);
    for (guint i = 0; expected[i]; i++)
        g_assert_cmpint(matches[i], ==, expected[i] - '0');
}

static void test_patterns(void)
{
    assert_matches("ALLOCATE", RL_MATCH_SUBSTRING, "1100");
    assert_matches("\"gcoos_allocate\"", RL_MATCH_SUBSTRING, "1000");
    assert_matches("g*r", RL_MATCH_SUBSTRING, "0010");
    assert_matches("имя", RL_MATCH_SUBSTRING, "0001");
    assert_matches("gcoOS_Allocate", RL_MATCH_WHOLE, "1000");
    assert_matches("gcoOS_*", RL_MATCH_WHOLE, "1100");
}

static void test_literal_patterns(void)
{
    g_autoptr(RlCapture) capture =
        capture_from("operator*@0 operator+@0 Free@0 free@0 \"free\"@0 a?@0 ab@0");
    const RlNames *names = &capture->facts->functions;
    for (guint32 i = 0; i < rl_names_count(names); i++) {
        g_autofree char *pattern = rl_name_pattern(rl_names_get(names, i));
        g_autofree guint8 *matches =
            rl_names_match(names, (const char *[]){pattern, NULL}, RL_MATCH_WHOLE);
        for (guint32 j = 0; j < rl_names_count(names); j++)
            g_assert_cmpint(matches[j], ==, i == j);
    }
    static const char *const cases[][2] = {{"\"OPERATOR*\"", "1000000"},
                                           {"operator*", "1100000"},
                                           {"\"Free\"", "0010000"},
                                           {"\"FREE\"", "0011000"},
                                           {"\"a*\"", "0000000"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree guint8 *matches =
            rl_names_match(names, (const char *[]){cases[i][0], NULL}, RL_MATCH_SUBSTRING);
        for (guint32 j = 0; j < rl_names_count(names); j++)
            g_assert_cmpint(matches[j], ==, cases[i][1][j] - '0');
    }
    g_autofree char *plain = rl_name_pattern("glClear");
    g_assert_cmpstr(plain, ==, "glClear");
}

static void test_notice_messages(void)
{
    g_autoptr(RlCapture) capture = capture_from("a@0 /@1");
    g_auto(GStrv) none = rl_facts_notice_messages(capture->facts);
    g_assert_null(none[0]);
    capture->facts->notices[RL_N_NOTICES - 1].count = 2;
    capture->facts->notices[RL_NOTICE_CUT_SHORT].count = 1;
    g_auto(GStrv) messages = rl_facts_notice_messages(capture->facts);
    g_assert_cmpuint(g_strv_length(messages), ==, 2);
    assert_contains(messages[0], "end of the file: 1.");
    assert_contains(messages[1], ": 2.");
}

static void test_modules(void)
{
    g_assert_cmpuint(rl_name_module_length("gcoHARDWARE_Commit"), ==, 11);
    g_assert_cmpstr(rl_name_without_module("eglSwapBuffers"), ==, "SwapBuffers");
    g_assert_cmpstr(rl_name_without_module("std::sort"), ==, "sort");
    g_assert_cmpstr(rl_name_without_module("_ModuleConstructor"), ==, "_ModuleConstructor");
    g_assert_cmpstr(rl_name_without_module("malloc"), ==, "malloc");
}

static void test_shortened_names(void)
{
    /* Each name, then its steps. */
    static const char *const cases[][6] = {
        {"gcoOS_Free"},
        {"operator new"},
        {"Parse HTML (main)"},
        {"a < b"},
        {"broken<int::f("},
        {"(unknown)"},
        {"std::vector::end", "vector::end", "end"},
        {"fib(int)", "fib"},
        {"operator delete[](void*)", "operator delete[]"},
        {"std::pair<int, a::b> ns::Map<int, std::less<int> >::find<(1>2)>(int const&) const",
         "ns::Map::find", "Map::find", "find"},
        {"(anonymous namespace)::Pool::~Pool()", "(anonymous namespace)::Pool::~Pool",
         "Pool::~Pool", "~Pool"},
        {"void (anonymous namespace)::run<int>() [clone .isra.0]", "(anonymous namespace)::run",
         "run"},
        {"std::ostream& std::operator<< <char>(std::ostream&, char)", "std::operator<<",
         "operator<<"},
        {"Less<int>::operator()(int, int) const", "Less::operator()", "operator()"},
        {"Ptr<A>::operator->() const &", "Ptr::operator->", "operator->"},
        {"Path::operator std::string() const", "Path::operator std::string",
         "operator std::string"},
        {"Pool::name[abi:cxx11]()", "Pool::name", "name"},
        {"Pool::run(int) const::{lambda(int)#1}::operator()(int) const", "Pool::run::{lambda#1}",
         "run::{lambda#1}"},
        {"main::$_0::operator()", "main::$_0"},
        {"std::vector<int>& Pool::items() const", "Pool::items", "items"},
        {"non-virtual thunk to Pool::run()", "Pool::run", "run"},
        {"Pool::run.part.0", "run.part.0"},
        {"Pool::run(int)@plt", "Pool::run@plt", "run@plt"},
        {"units::operator\"\" _km(long double)", "units::operator\"\" _km", "operator\"\" _km"},
        /* Rust's paths read as C++. What ends one need not be its function. */
        {"app::parse::h0123456789abcdef", "parse::h0123456789abcdef"},
        {"app::main::{closure#0}", "main::{closure#0}"},
        {"app::main::{{closure}}", "main::{{closure}}"},
        {"mem::drop::<u8>", "drop::<u8>"},
        {"<fn(u8) as app::Job>::run", "run"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        for (guint steps = 0; steps < G_N_ELEMENTS(*cases); steps++) {
            g_autofree char *shorter = rl_name_shorten(cases[i][0], steps);
            g_assert_cmpstr(shorter, ==, cases[i][steps]);
        }
}

static void test_names_of_other_languages(void)
{
    static const char *const names[] = {
        "find(II)V",
        "Index::find(I)[B",
        "java/util/Arrays.sort([Ljava/lang/Object;)V",
        "java.util.HashMap.get(java.lang.Object)",
        "void android.os.Looper.loop()",
        "java.lang.String.<init>",
        "-[NSView drawRect:]",
        "+[NSObject(Tracing) load]",
        "__29-[Loader start]_block_invoke",
        "net/http.(*Server).Serve",
        "slices.Sort[...]",
        "f (file.py:3)",
        "f(file.py:3)",
        "file.py:3(f)",
        "outer.<locals>.inner",
        "py::<module>:/app/main.py",
        "LazyCompile:*render /app/view.js:12(anonymous)",
        "System.Linq!Enumerable.Where<T>(Func<T>)",
        "do_syscall_64_[k]",
        "[libfoo.so (deleted)]",
        "Task[12]",
        "GET /users/{id}",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *shorter = rl_name_shorten(names[i], 1);
        if (shorter) {
            g_test_message("%s became %s", names[i], shorter);
            g_test_fail();
        }
    }
}

static RlFacts clock_of(gint64 tick_ns)
{
    return (RlFacts){.tick_ns = tick_ns, .end_ns = 10 * RL_SECOND, .coarse = tick_ns > RL_US};
}

static void test_earned_digits(void)
{
    static const struct {
        gint64 tick_ns, ns;
        const char *moment, *length;
    } cases[] = {
        {999847, 999847, "1 ms", "1 ms"},
        {999847, 110983017, "111 ms", "111 ms"},
        {999847, -16997399, "-17 ms", "-17 ms"},
        {999847, 16666667, "17 ms", "16.7 ms"},
        {999847, 5025122038677, "5025.122 s", "1 h 23 min"},
        {999847, 343000, "300 µs", "340 µs"},
        {9998470, 69989290, "70 ms", "70 ms"},
        {30518, 91554, "90 µs", "90 µs"},
        {RL_US, 1234567000, "1.234567 s", "1.23 s"},
        {RL_US, 2345, "2 µs", "2.3 µs"},
        {1, 1234567891, "1.234567891 s", "1.23 s"},
        {1, 12449, "12.449 µs", "12.4 µs"},
        {1, 987, "987 ns", "987 ns"},
        {0, 0, "0 ns", "0 ns"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        const RlFacts facts = clock_of(cases[i].tick_ns);
        const RlShortText moment = rl_moment_text(&facts, cases[i].ns, RL_UNITS_PLAIN),
                          length = rl_length_text(&facts, "", (double)cases[i].ns);
        g_assert_cmpstr(moment.text, ==, cases[i].moment);
        g_assert_cmpstr(length.text, ==, cases[i].length);
    }
    const RlFacts coarse = clock_of(999847), one_call = {.tick_ns = 16700000, .end_ns = 16700000};
    const RlShortText exact = rl_moment_text(&coarse, 999847, RL_UNITS_HUMAN),
                      whole = rl_measured_text(&one_call, 16700000);
    g_assert_cmpstr(exact.text, ==, "999u847n");
    g_assert_cmpstr(whole.text, ==, "16.7 ms");
}

static void test_digits_of_means(void)
{
    static const struct {
        double tick_ns, ticks, count;
        const char *text;
    } cases[] = {
        {999847, 98, 1, "98 ms"},      {999847, 35, 8, "4.4 ms"},       {999847, 1, 35, "30 µs"},
        {999847, 314, 10000, "31 µs"}, {999847, 31416, 1e6, "31.4 µs"}, {1000, 7, 3, "2.3 µs"},
        {1000, 2346, 1000, "2.35 µs"}, {1, 23456, 10, "2.35 µs"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        const RlFacts facts = clock_of((gint64)cases[i].tick_ns);
        const RlShortText mean = rl_mean_text(
            &facts, "", cases[i].tick_ns * cases[i].ticks / cases[i].count, cases[i].count);
        g_assert_cmpstr(mean.text, ==, cases[i].text);
    }
}

static void test_measure_error(void)
{
    const RlFacts clock = clock_of(RL_MS), stopped = clock_of(0);
    g_assert_cmpfloat(rl_measure_error(&clock, 100 * RL_MS, 4, 0), ==, 2 * RL_MS);
    g_assert_cmpfloat(rl_measure_error(&clock, 9 * RL_MS, 5000, 0), ==, 3 * RL_MS);
    g_assert_cmpfloat(rl_measure_error(&clock, 0, 5000, 0), ==, RL_MS);
    g_assert_cmpfloat(rl_measure_error(&stopped, 0, 5000, 0), ==, 0);
    const RlFacts profile = {.sampling = {.samples = 100, .total = 1000, .sample_width = 10}};
    g_assert_cmpfloat_with_epsilon(rl_measure_error(&profile, 200, 1, 1000), 40, 1e-9);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/text/units", test_units);
    g_test_add_func("/text/earned-digits", test_earned_digits);
    g_test_add_func("/text/digits-of-means", test_digits_of_means);
    g_test_add_func("/text/names-of-other-languages", test_names_of_other_languages);
    g_test_add_func("/text/measure-error", test_measure_error);
    test_add_property("/text/timestamps-read-back", check_timestamps_read_back, 2000);
    g_test_add_func("/text/longest-rounded-time", test_longest_rounded_time);
    g_test_add_func("/text/typed-times", test_typed_times);
    test_add_property("/text/digits", check_digits, 2000);
    g_test_add_func("/text/decimals", test_decimals);
    g_test_add_func("/text/digit-groups", test_every_group_of_digits);
    g_test_add_func("/text/safe-names", test_safe_names);
    g_test_add_func("/text/patterns", test_patterns);
    g_test_add_func("/text/literal-patterns", test_literal_patterns);
    g_test_add_func("/text/notice-messages", test_notice_messages);
    g_test_add_func("/text/modules", test_modules);
    g_test_add_func("/text/shortened-names", test_shortened_names);
    return g_test_run();
}
