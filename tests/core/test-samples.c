/* Checks the sample captures and public traces in $RL_SAMPLES, and is skipped without them. */
#include <rankline/analysis/stats.h>

#include "shell.h"

static GStrv lines_of(const char *name)
{
    g_autofree char *path = g_build_filename(g_getenv("RL_SAMPLES"), name, NULL);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return g_strsplit(g_strchomp(text), "\n", -1);
}

static void test_manual(void)
{
    if (!have_samples())
        return;
    assert_prints(
        "cp $RL_SAMPLES/captures/manual.database 1400x700_profile.database;"
        "vivante_profile_parser -rmht -f ./1400x700_profile.database | cmp - $RL_SAMPLES/captures/manual.txt",
        "");
    assert_prints(
        "rankline-cli stats $RL_SAMPLES/captures/manual.txt --function gcoOS_LoadLibrary --show slowest --json",
        "\"duration_ns\": 505000000");
}

static void test_as_copied(void)
{
    static const struct {
        const char *name;
        guint calls;
        const char *outcome;
    } files[] = {{"clean.database", 2327, ""},
                 {"big-endian.database", 2327, ""},
                 {"zero-padded.database", 2327, "padding=13670"},
                 {"cut-short.database", 1336, "cut-short=1"},
                 {"bad-sector.database", 2302, "garbage=1"},
                 {"no-names.database", 1576, "unnamed=23 surplus-exit=2"},
                 {"serial-console.txt", 400, ""},
                 {"text-mode.database", 0, "text mode"},
                 {"empty.database", 0, "killed"}};
    for (gsize i = 0; i < G_N_ELEMENTS(files) && have_samples(); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(RlCapture) capture = load_sample("captures/as-copied", files[i].name, &error);
        g_assert_cmpuint(capture ? capture->n_calls : 0, ==, files[i].calls);
        if (capture)
            assert_notices(capture, files[i].outcome);
        else
            assert_contains(error->message, files[i].outcome);
    }
    if (have_samples())
        assert_prints(
            "cd $RL_SAMPLES/captures/as-copied; cmp <(rankline-cli list serial-console.txt) <(rankline-cli list clean.database | head -400)",
            "");
}

/* uftrace cuts its figures off after three decimals. */
static void assert_reported(gint64 ns, const char *number, const char *unit)
{
    g_autofree char *text = g_strconcat(number, unit, NULL);
    double reported;
    g_assert_true(rl_time_parse(text, &reported, NULL));
    g_assert_cmpint(ns - ns % (g_str_equal(unit, "ms") ? RL_US : 1), ==, (gint64)reported);
}

static void test_agrees_with_uftrace(void)
{
    if (!have_samples())
        return;
    g_autoptr(RlCapture) capture = load_sample("captures", "es2gears.database", NULL);
    const RlRange whole = rl_range_whole(capture);
    g_autofree RlTotals *totals = rl_totals_compute(capture, &whole, NULL, NULL);
    g_auto(GStrv) lines = lines_of("captures/es2gears.uftrace-report.txt");
    g_assert_cmpuint(g_strv_length(lines) - 2, ==, rl_names_count(&capture->facts->functions));
    for (char **line = lines + 2; *line; line++) {
        g_auto(GStrv) fields =
            g_regex_split_simple("^ *(\\S+) (\\S+) +(\\S+) (\\S+) +(\\d+) +", *line, 0, 0);
        const RlTotals *function = &totals[rl_names_find(&capture->facts->functions, fields[6])];
        assert_reported(function->total_ns, fields[1], fields[2]);
        assert_reported(function->self_ns, fields[3], fields[4]);
        g_assert_cmpint(function->calls, ==, g_ascii_strtoll(fields[5], NULL, 10));
    }
}

static void test_gles_answers(void)
{
    if (!have_samples())
        return;
    assert_prints(
        "ln -s $RL_SAMPLES/captures/gles-1ms.database g; rankline-cli frames g --csv | sort -t, -k3 -nr | sed -n '1,2p' | cut -d, -f1,3",
        "17,67000000\n29,50000000\n");
    assert_prints("rankline-cli frames g --explain 17 --csv | sed -n 2p", "glLinkProgram");
    assert_prints("rankline-cli frames g --explain 29 --csv | sed -n 2p", "glTexImage2D");
    assert_prints("rankline-cli counters g --csv | cut -d, -f2,5", "\"\",18\n\"(rank 0)\",17\n");
    assert_prints(
        "rankline-cli diff g $RL_SAMPLES/captures/gles-1ms-slower.database --csv | sed -n 2p",
        "gcoSTREAM_Upload");
    assert_prints(
        "rankline-cli frames $RL_SAMPLES/captures/es2gears-1ms.database --json | grep -c index",
        "188");
}

static void test_public_traces(void)
{
    g_auto(GStrv) lines = have_samples() ? lines_of("public-traces/SOURCES.tsv") : NULL;
    for (guint i = 1; lines && lines[i]; i++) {
        g_auto(GStrv) fields = g_strsplit(lines[i], "\t", -1);
        g_autoptr(GError) error = NULL;
        g_autoptr(RlCapture) capture = load_sample("public-traces", fields[0], &error);
        guint calls = 0, threads = 0;
        for (guint32 number = 0; capture && number < capture->tracks->len; number++) {
            const RlTrack *track = rl_capture_track(capture, number);
            calls += track->async ? 0 : track->n_records / 2;
            threads +=
                !track->async && track->n_records > 0 && !g_str_has_suffix(track->name, " #2");
        }
        g_autofree char *found =
            g_strdup_printf("%u synchronous calls on %u threads", calls, threads);
        g_assert_true(g_str_has_prefix(fields[5] + (*fields[5] == '"'), found));
        if (!capture)
            assert_contains(error->message, "nothing to show");
    }
}

static void test_threads(void)
{
    if (!have_samples())
        return;
    assert_prints(
        "ln -s $RL_SAMPLES/captures/threads t; for name in alone sleeper three lost-exit; do "
        "rankline-cli frames t/$name.database.xz --explain 17 --csv >$name.why; rankline-cli frames t/$name.database.xz --csv >$name.frames;"
        "rankline-cli info t/$name.database.xz --json | grep -Eo '\"calls\": [0-9]+, |kind\": \"[a-z-]+' | tr -d '\\n' >$name.info; done 2>&-;"
        "paste alone.info sleeper.info lost-exit.info",
        "\"calls\": 30416, \t\"calls\": 30416, \"calls\": 282, kind\": \"threads-inferred\t\"calls\": 30416, kind\": \"lost-exit\n");
    /* No more than five calls are amiss on any track. */
    assert_prints(
        "awk -F '[:,]' '{ print NF, ($2 - 30415) ^ 2 <= 25, ($4 - 282) ^ 2 <= 25, ($6 - 50) ^ 2 <= 25 }' three.info",
        "8 1 1 1\n");
    assert_prints(
        "cmp alone.why sleeper.why && cmp alone.frames sleeper.frames && cmp alone.frames lost-exit.frames && sed -n 2p three.why",
        "glLinkProgram");
}

/* Each count of calls on a stack is right as far as the true count goes. */
static void test_real_threads(void)
{
    if (!have_samples())
        return;
    assert_prints(
        "for name in two seven; do p=$RL_SAMPLES/captures/threads/mesa-$name; rankline-cli export $p.database.xz -o out.folded --weight calls 2>&-;"
        "tr -d '\",:' <$p.stacks.json | awk 'NR == FNR { left[$1] = $2; all += $2; next } { sub(/^thread [0-9] .inferred.;/, \"\");"
        "n = $2 < left[$1] ? $2 : left[$1]; left[$1] -= n; right += n } END { printf \"%d \", 100 * right / all }' - out.folded; done",
        "99 98 ");
    /* Its first draw takes under 0.4 s. Left waiting in a worker's place, it took 3.3 s. */
    assert_prints(
        "rankline-cli stats $RL_SAMPLES/captures/threads/mesa-seven.database.xz --csv 2>&- | awk -F, '/glDrawArrays/ { print $3 < 1e9 }'",
        "1\n");
}

static void test_gate(void)
{
    if (have_samples())
        assert_prints(
            "for p in phase scenes hitch scattered; do rankline-cli diff $RL_SAMPLES/captures/diff/$p-before.database.xz "
            "$RL_SAMPLES/captures/diff/$p-after.database.xz --fail-above 5 >out 2>&1; printf $?; done",
            "2222");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/samples/manual", test_manual);
    g_test_add_func("/samples/as-copied", test_as_copied);
    g_test_add_func("/samples/agrees-with-uftrace", test_agrees_with_uftrace);
    g_test_add_func("/samples/gles-answers", test_gles_answers);
    g_test_add_func("/samples/public-traces", test_public_traces);
    g_test_add_func("/samples/threads", test_threads);
    g_test_add_func("/samples/real-threads", test_real_threads);
    g_test_add_func("/samples/gate", test_gate);
    return g_test_run();
}
