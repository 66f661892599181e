#include "shell.h"

#define SIMULATED "rankline-simulate big.database && "

static void write_sample(void)
{
    g_autoptr(GString) bytes = database_from("a@0 b@1 c@3 /@3 /@4 d@6 /@7 /@8 e@1010 /@1011");
    g_free(test_path("profile.database", bytes));
}

static void test_drop_in(void)
{
    write_sample();
    g_auto(Run) run = run_shell("vivante_profile_parser -rmht");
    g_assert_cmpstr(run.out, ==,
                    "Profile DB reading (file: \"profile.database\"):\n"
                    "                   0n:    a()\n"
                    "               1m0u0n:    |-- b()\n"
                    "               2m0u0n:    |   |-- c()\n"
                    "               5m0u0n:    |-- d()\n"
                    "        0:0:1 10m0u0n:    e()\n");
    g_assert_cmpstr(run.err, ==, "");
    assert_prints("vivante_profile_parser", "\n        5000006000000:    d()\n");
    assert_prints("cp profile.database $'\\xe9'; vivante_profile_parser -f $'\\xe9'",
                  "(file: \"\xe9\")");
    assert_prints("cp profile.database $'\\xe9\\b'; vivante_profile_parser -f $'\\xe9\\b'",
                  "(file: \"\\xe9\\x08\")");
    assert_prints("vivante_profile_parser -m", "\n        5000006000000:    d()\n");
    assert_prints("vivante_profile_parser -h", "\n       1:23:20 6m0u0n:    d()\n");
    assert_prints("vivante_profile_parser -rtf ./profile.database",
                  "\n              3000000:    |-- d()\n");
    assert_prints("vivante_profile_parser -mt -f./profile.database",
                  "\n              5000000:    |-- d()\n");
    assert_fails("vivante_profile_parser -x", 1, "Usage");
    assert_fails("vivante_profile_parser profile.database", 1, "-f");
    assert_fails("vivante_profile_parser -f absent", 1, "absent: There is no such file");
}

static void test_findings(void)
{
    assert_prints(SIMULATED "rankline-cli findings big.database",
                  "Found: 2 slow frames, 1 leak. It runs at 57 frames a second.\n");
    assert_prints(
        "rankline-cli findings big.database --json --hide 'a b' --budget 20ms",
        "\"path\": [\"glLinkProgram\"], \"frames\": [23], \"options\": [\"--frame\", \"23\", \"--hide\", \"a b\", \"--budget\", \"20ms\", \"--select\", \"@");
    /* A counter that only adds is meant to grow. */
    assert_prints(
        "printf '[Clears]\\nadd=glClear\\n' >c.ini; rankline-cli findings big.database --counters c.ini --budget 1s",
        "Leaks were not checked");
    assert_prints(
        "rankline-cli findings big.database | sed -n 's/^  rankline //p' | while read -r view; do eval \"rankline-cli render $view -o p.png\" && printf drawn,; done",
        "drawn,drawn,drawn,drawn,drawn,");
}

static void test_help_and_version(void)
{
    assert_prints("vivante_profile_parser --help", "-f FILE");
    assert_prints("vivante_profile_parser --version", RL_VERSION);
    assert_prints("rankline-cli --version", RL_VERSION);
    assert_prints(
        "for c in info list stats frames counters diff render export; do rankline-cli $c --help; done | grep -c -- --max-rank",
        "8");
    assert_fails("rankline-cli nonsense", 1, "Usage");
    assert_fails("rankline-cli info", 1, "Usage");
}

static void test_closed_pipe_and_full_disk(void)
{
    g_auto(Run) run = run_shell(
        SIMULATED
        "vivante_profile_parser -f big.database | head -1 && rankline-cli list big.database | head -1");
    g_assert_cmpint(run.status, ==, 0);
    g_assert_cmpstr(run.err, ==, "");
    assert_fails("vivante_profile_parser -f big.database >/dev/full", 1, "No space left");
    assert_fails("rankline-cli info big.database >/dev/full", 1, "No space left");
}

static void test_sources(void)
{
    write_sample();
    assert_prints("gzip <profile.database | rankline-cli info - --json", "\"calls\": 5,");
    assert_prints("rankline-cli info <(cat profile.database) --json", "\"tick_ns\": 1000000,");
    assert_prints("rankline-cli info . --json", "\"duration_ns\": 1011000000,");
    assert_prints("rankline-cli info file://$PWD/profile.database --json", "\"ranks\": 3,");
    assert_prints(
        "name=$(printf 'x:\\357\\362'); cp profile.database $name; LC_ALL=C rankline-cli render $name -o $name.svg --title Отчёт && ls | wc -l",
        "3");
    assert_fails("head -c 60 profile.database | rankline-cli list - ", 0,
                 "note: Records cut short");
}

static void test_scope_options(void)
{
    write_sample();
    assert_prints("rankline-cli list . --from 5ms --to '1,005 s' --hide a | tr -s ' '",
                  " 6 ms: d()\n");
    assert_prints("rankline-cli stats . --from @1 --to @5 --max-rank 1 --csv --sort name",
                  "\"a\",1,5000000,2000000,");
    assert_prints("rankline-cli frames . --marker '?' --json", "\"duration_ns\": 1003000000");
    assert_fails("rankline-cli list . --from 5", 1, "is not a time");
    assert_fails("rankline-cli list . --from 5s", 1, "past the end");
    assert_fails("rankline-cli list . --from @99", 1, "no record @99");
    assert_fails("rankline-cli list . --from 2ms --to 1ms", 1, "later");
    assert_fails("rankline-cli frames .", 1, "No frames");
    assert_fails("rankline-cli stats . --sort size", 1, "Choose one of: name, calls, total, self");
}

static void test_answers(void)
{
    assert_prints(SIMULATED "rankline-cli frames big.database --explain worst --json | sed -n 2p",
                  "glLinkProgram");
    assert_prints(
        "rankline-cli stats big.database --function gcoOS_Free --show callers --csv | sed -n 2p",
        "gcoSTREAM_Upload");
    assert_prints(
        "printf '[Clears]\\nadd=glClear\\n' >c.ini; rankline-cli counters big.database --counters c.ini --frame 3 --json",
        "\"balance\": 1, \"growth_per_frame\": 1}");
    assert_fails(
        "printf '[A]\\nad=x\\n' >c.ini; rankline-cli counters big.database --counters c.ini", 1,
        "line 2");
    assert_fails(
        "rankline-simulate --seed 2 --slower gcoSTREAM_Upload slow && rankline-cli diff big.database slow --fail-above 10",
        2, "");
    assert_prints(
        "rankline-cli diff big.database slow --fail-above 900 -o bars.png && head -c 4 bars.png",
        "PNG");
    assert_prints(
        "rankline-simulate --seed 2 same && rankline-cli diff big.database same --fail-above 50",
        "per frame");
}

static void test_exports(void)
{
    write_sample();
    assert_prints("rankline-cli export . -o - --format folded",
                  "a 4000000\na;b 3000000\na;d 1000000\ne 1000000\n");
    assert_prints(
        "rankline-cli export . -o t.json && rankline-cli export t.json -o t.database && cmp <(rankline-cli list .) <(rankline-cli list t.database)",
        "");
    assert_prints(
        "rankline-cli export $PWD/profile.database -o r.html && ! grep -F \"$PWD\" r.html && cat r.html",
        "<pre>rankline profile.database --axis");
    assert_prints("rankline-cli render . --view flame --bottom-up -o f.pdf && head -c 4 f.pdf",
                  "%PDF");
    assert_prints(
        "for o in '' '--view outline --width 900' '--parts finding,outline --width 401'; do rankline-cli render . $o -o p.png && od -An -j16 -N4 -tu4 --endian=big p.png; done | xargs",
        "1400 900 401\n");
    assert_fails("rankline-cli render . --parts outline,ruler -o p.png", 1, "counters");
    assert_fails("rankline-cli render . --view flame --parts legend -o p.png", 1, "--parts");
    assert_fails("rankline-cli render . -o x.bmp", 1, ".png, .svg, .pdf");
}

static void test_exports_do_no_harm(void)
{
    assert_fails(
        SIMULATED
        "ln -s big.database link.database; rankline-cli export big.database -o link.database",
        1, "never overwrites");
    assert_fails("rankline-cli export - -o big.database <big.database", 1, "never overwrites");
    assert_fails("echo old >out.json; ulimit -f 50; rankline-cli export big.database -o out.json",
                 1, "File too large");
    assert_fails("ulimit -f 50; rankline-cli export big.database -o new.json", 1, "File too large");
    assert_prints("cat out.json; ls -A", "old\nbig.database\nlink.database\nout.json\n");
}

static void test_descriptors_are_not_replaced(void)
{
    write_sample();
    assert_prints(
        "put() { rankline-cli export . --format folded --max-rank 0 -o \"$1\"; }; ln -s /dev/stdout link;"
        "echo old >log; put /dev/stdout >>log; put /dev/stderr 2>>log; put /dev/fd/7 7>>log;"
        "put /proc/self/fd/1 >>log; put link >>log; { put /proc/$$/fd/8; } 8>>log; sort log | uniq -c | tr -s ' '",
        " 6 a 8000000\n 6 e 1000000\n 1 old\n");
    assert_prints(
        "{ echo first; rankline-cli export . --format folded --max-rank 0 -o /dev/stdout; echo last; } >log; cat log",
        "first\na 8000000\ne 1000000\nlast\n");
    assert_fails("rankline-cli export . --format json -o /dev/stdout >>profile.database", 1,
                 "never overwrites");
}

static void test_refusals_follow_the_name(void)
{
    assert_fails(": >profile.database; rankline-cli info .", 1, "before the driver");
    assert_fails("echo x >x; tar cf a.tar x profile.database; rankline-cli info a.tar", 1,
                 "before the driver");
    g_auto(Run) run = run_shell(
        ": >a.json; echo '[ ]' >b.json; tar cf c.tar x x; for f in a.json b.json c.tar d.json; do rankline-cli info $f; done");
    assert_contains(run.err, "a.json: The file is empty.");
    assert_contains(run.err, "d.json: There is no such file.");
    g_assert_null(strstr(run.err, "b.json: This is not a capture"));
    g_assert_null(strstr(run.err, "driver"));
}

static void test_counter_names(void)
{
    write_sample();
    g_auto(Run) run = run_shell(
        "printf '[N]\\nadd=\"a;b;typo\"\\nsubtract=\"e\"\\n' >c.ini; rankline-cli counters . --counters c.ini --json");
    assert_contains(run.out, "\"added\": 2, \"subtracted\": 1,");
    assert_contains(run.err, "count nothing: typo [N].");
    g_auto(Run) presets = run_shell("rankline-cli counters .");
    g_assert_cmpstr(presets.err, ==, "");
}

static void test_async_spans_are_apart(void)
{
    g_autoptr(GString) trace = g_string_new(
        "[{\"ph\":\"X\",\"name\":\"work\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":5},"
        "{\"ph\":\"b\",\"name\":\"fetch\",\"cat\":\"n\",\"id\":1,\"pid\":1,\"ts\":1},"
        "{\"ph\":\"e\",\"name\":\"fetch\",\"cat\":\"n\",\"id\":1,\"pid\":1,\"ts\":901},"
        "{\"ph\":\"b\",\"name\":\"work\",\"cat\":\"n\",\"id\":2,\"pid\":1,\"ts\":910},"
        "{\"ph\":\"e\",\"name\":\"work\",\"cat\":\"n\",\"id\":2,\"pid\":1,\"ts\":980}]");
    g_free(test_path("t.json", trace));
    assert_prints("rankline-cli stats t.json --sort total --csv | cut -d, -f1-4,9",
                  "async\r\n\"work\",1,5000,5000,false\r\n\"fetch\",1,900000,,true\r\n"
                  "\"work\",1,70000,,true\r\n");
    assert_prints("rankline-cli stats t.json | grep ^fetch", "async\n");
    assert_prints("rankline-cli export t.json -o - --format html", "Async spans come last");
    assert_prints("rankline-cli stats t.json --function work --csv", ",1,5000\r\n");
    assert_prints("rankline-cli stats t.json --function work --async --csv", ",1,70000\r\n");
    assert_prints("rankline-cli stats t.json --function fetch", "These are async spans");
    assert_prints("echo [$(rankline-cli export t.json -o - --format folded)]", "[work 5000]");
    assert_prints("rankline-cli export t.json --track 2 -o - --format folded", "fetch 900000\n");
    assert_prints(
        "rankline-cli list t.json --durations | rankline-cli stats - --csv | cut -d, -f1-4,9",
        "\"work\",1,5000,5000,false\r\n\"fetch\",1,900000,,true\r\n");
}

static void test_a_bomb_is_refused(void)
{
    if (skip_without_memory_limits())
        return;
    assert_fails(
        "rankline-simulate --shape flat --calls 200000 --tick 100000000000000 | gzip >one.gz;"
        "ulimit -v 500000; while cat one.gz; do :; done | rankline-cli info -; exit ${PIPESTATUS[1]}",
        1, "not enough memory");
}

/* Under an emulator, localedef is the host's. */
#if G_BYTE_ORDER == G_BIG_ENDIAN
#define BYTE_ORDER_OPTION "--big-endian"
#else
#define BYTE_ORDER_OPTION "--little-endian"
#endif

static void test_machine_formats_ignore_the_locale(void)
{
    assert_prints(
        SIMULATED
        "head -c 500003 big.database >cut; all() { for c in info stats frames counters; do rankline-cli $c cut --json; done;"
        "rankline-cli diff cut big.database --csv; vivante_profile_parser -rht -f cut; };"
        "export LOCPATH=$PWD; localedef " BYTE_ORDER_OPTION
        " -i ru_RU -f UTF-8 ./ru_RU.UTF-8 && cmp <(all) <(LC_ALL=ru_RU.UTF-8 all) && LC_ALL=ru_RU.UTF-8 rankline-cli stats cut",
        "Вызовы");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/commands/drop-in", test_drop_in);
    g_test_add_func("/commands/findings", test_findings);
    g_test_add_func("/commands/help-and-version", test_help_and_version);
    g_test_add_func("/commands/closed-pipe-and-full-disk", test_closed_pipe_and_full_disk);
    g_test_add_func("/commands/sources", test_sources);
    g_test_add_func("/commands/scope-options", test_scope_options);
    g_test_add_func("/commands/answers", test_answers);
    g_test_add_func("/commands/exports", test_exports);
    g_test_add_func("/commands/exports-do-no-harm", test_exports_do_no_harm);
    g_test_add_func("/commands/descriptors-are-not-replaced", test_descriptors_are_not_replaced);
    g_test_add_func("/commands/refusals-follow-the-name", test_refusals_follow_the_name);
    g_test_add_func("/commands/counter-names", test_counter_names);
    g_test_add_func("/commands/async-spans-are-apart", test_async_spans_are_apart);
    g_test_add_func("/commands/a-bomb-is-refused", test_a_bomb_is_refused);
    g_test_add_func("/commands/machine-formats-ignore-the-locale",
                    test_machine_formats_ignore_the_locale);
    return g_test_run();
}
