/* rankline-record, on programs that use a stand-in for the driver. */
#include "shell.h"

/* `record` writes `run`; `calls` and `notes` print what that holds. An emulator is a program of
 * this machine's, whose loader complains of the library that is meant for the emulated one. */
static const char prelude[] =
    "mkdir case$$ && cd case$$ || exit; here=$G_TEST_BUILDDIR/record;"
    "client=\"$RL_EMULATOR $here/client\"; record() { rankline-record -o run \"$@\"; };"
    "calls() { rankline-cli stats \"${1:-run}\" --csv 2>/dev/null | cut -d, -f1,2 | tail -n +2 | sort | xargs; };"
    "tracks() { rankline-cli info run --json 2>/dev/null | tr -d '\\n' | grep -o '\"calls\": [0-9]*, *\"async\"[^(]*' |"
    "    sed 's/\"calls\": \\([0-9]*\\).*\"name\": \"\\(.*\\) /\\2 \\1/; s/qemu-[^ ]*/client/' | sort | xargs; };"
    "notes() { rankline-cli info \"${1:-run}\" --json 2>/dev/null | grep -o '\"kind\": \"[a-z-]*' | cut -c10- | xargs; };"
    "ready() { until [ -e ready ]; do sleep 0.02; done; };";

static void assert_says(const char *script, const char *expected)
{
    g_autofree char *whole = g_strconcat(prelude, script, NULL);
    g_auto(Run) run = run_shell(whole);
    if (!g_str_equal(run.out, expected))
        g_printerr("%s", run.err);
    g_assert_cmpstr(run.out, ==, expected);
}

static void test_linked(void)
{
    assert_says(
        "$client check >plain; record $client check >out; cmp plain out; cat out; calls; notes",
        "sum 4471\nerrno 1, weak 0\nnext 0\ndefault 1\n"
        "eglSwapBuffers,1 glClearColor,1 glClientWaitSync,1 glGetError,1 glTexImage3D,1\n\n");
}

static void test_found_at_run_time(void)
{
    assert_says(
        "set -- $RL_EMULATOR $here/loader $here/libdriver.so $here/libother-driver.so $here/libplugin.so;"
        "\"$@\" >plain; record \"$@\" >out; cmp plain out; cat out; calls",
        "default glGetError: found 0, error 1\n"
        "self glGetError: found 0, error 1\n"
        "next glFlush: found 0, error 1\n"
        "driver glFlush: found 0, error 1\n"
        "driver glGetError: found 1, error 0\n"
        "makers 1 2, same 1\nextension 1, absent 1\nplug-in 1 1\nvariable 1, weak 0\n"
        "eglGetProcAddress,3 glGetError,4 glIsVertexArrayOES,2\n");
}

static void test_sanitized_program(void)
{
    if (g_file_test(g_test_get_filename(G_TEST_BUILT, "record", "sanitized-client", NULL),
                    G_FILE_TEST_EXISTS))
        assert_says("record $here/sanitized-client frames=1; calls",
                    "eglSwapBuffers,1 glGetError,9\n");
    else
        g_test_skip("The compiler has no AddressSanitizer");
}

static void test_threads(void)
{
    assert_says("record $client threads=5000; tracks; notes", "client 100000 named-late 50000\n\n");
}

static void test_other_processes(void)
{
    assert_says(
        "record sh -c \"$client frames=1 fork=2 frames=3; $client frames=5\"; tracks | grep -o ' [0-9][0-9]*' | sort | xargs",
        "20 40 50\n");
    if (!g_getenv("RL_EMULATED"))
        assert_says(
            "record sh -c \"(sleep 0.2; kill -WINCH \\$PPID; sleep 0.1; $client frames=2) & exit 3\"; echo $?; calls",
            "3\neglSwapBuffers,2 glGetError,18\n");
}

static void test_ends_as_the_program(void)
{
    assert_says(
        "echo in | record sh -c \"cat; echo out >&2; exec $client frames=1 exit=7\" 2>err; echo $?; grep -v ld.so err",
        "in\n7\nout\n");
    assert_says("ulimit -c 0; record $client frames=3 raise=11; echo $?; calls; notes",
                "139\neglSwapBuffers,3 glGetError,27\n\n");
    assert_says(
        "rankline-record -o run $client frames=1 await & ready; kill $!; wait $!; echo $?; calls",
        "55\neglSwapBuffers,1 glGetError,9\n");
    assert_says("record ./absent; echo $?; ls", "127\n");
}

/* The pipe stays open until the writer has finished. */
static void test_killed(void)
{
    assert_says("record $client frames=3000 raise=9; echo $?; calls",
                "137\neglSwapBuffers,3000 glGetError,27000\n");
    assert_says("setsid rankline-record -o run $client frames=3000 kill-group | cat; calls; notes",
                "eglSwapBuffers,3000 glGetError,27000\n\n");
    assert_says(
        "{ rankline-record -o run $client frames=3 await & ready; kill -9 $!; } | cat; calls",
        "eglSwapBuffers,3 glGetError,27\n");
}

static void test_full_disk(void)
{
    assert_says(
        "rankline-record -o /dev/full $client frames=300000 exit=5 2>err; echo $?; grep -c 'No space left.*goes on' err",
        "5\n1\n");
    /* The writer fails once the pipe's reader has gone. */
    assert_says("rankline-record -o /dev/stdout $client frames=100000 | head -c 100000 >run; notes",
                "unfinished-recording\n");
}

/* Nothing is read until the program has made more calls than the pool holds. */
static void test_slow_disk(void)
{
    assert_says(
        "{ rankline-record -o /dev/stdout $client frames=300000 await 2>err & ready; kill $!; wait; } | { ready; cat >run; }; notes; grep -c 'not recorded' err",
        "calls-missed\n1\n");
}

static void test_limit(void)
{
    assert_says("record -s 2M $client frames=100000 check >out; ls; notes; size=$(wc -c <run);"
                "[ $size -gt 800000 ] && [ $size -le 2097152 ] && calls | grep -o glTexImage3D",
                "out\nrun\nlast-part\nglTexImage3D\n");
    assert_says("record -s 2M $client frames=7000; calls; notes",
                "eglSwapBuffers,7000 glGetError,63000\n\n");
}

static void test_no_calls(void)
{
    assert_says("record $client 2>err; echo $?; ls; grep -c 'made no EGL or OpenGL ES call' err",
                "0\nerr\n1\n");
    assert_says("record $client frames=1; record $client; calls",
                "eglSwapBuffers,1 glGetError,9\n");
}

static void test_replaces_only_a_recording(void)
{
    assert_says("echo mine >run; record $client frames=1; echo $?; cat run", "125\nmine\n");
    assert_says("echo mine >run.earlier; record -s 1M $client frames=1; echo $?; cat run.earlier",
                "125\nmine\n");
    assert_says(
        "touch target; ln -s target run; record -s 1M $client frames=9000; readlink run; notes target",
        "target\nlast-part\n");
    assert_says(
        "rankline-record -o run -s 1M $client frames=9000 await & ready; until [ -e run.earlier ]; do sleep 0.02; done; sleep 0.2;"
        "record $client frames=1; echo $?; kill $!; wait",
        "125\n");
    assert_says("record $client frames=9; record $client frames=1; calls",
                "eglSwapBuffers,1 glGetError,9\n");
    assert_says(
        "rankline-record -o run $client await & ready; record $client frames=1; echo $?; kill $!; wait",
        "125\n");
}

static void test_as_copied(void)
{
    assert_says(
        "record $client threads=500; gzip -c run >a.gz; tar cf a.tar run; calls a.gz; calls a.tar;"
        "{ cat run; head -c 999 /dev/zero; } >padded; calls padded; notes padded;"
        "sed 's/$/\\r/' run >text; rankline-cli info text 2>&1 | grep -c 'text mode';"
        "{ head -c 5000 run; yes | head -c 512; tail -c +5513 run; } >spoilt; notes spoilt | grep -o garbage",
        "eglSwapBuffers,1500 glGetError,13500\neglSwapBuffers,1500 glGetError,13500\n"
        "eglSwapBuffers,1500 glGetError,13500\n\n1\ngarbage\n");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/record/linked", test_linked);
    g_test_add_func("/record/found-at-run-time", test_found_at_run_time);
    g_test_add_func("/record/sanitized-program", test_sanitized_program);
    g_test_add_func("/record/threads", test_threads);
    g_test_add_func("/record/other-processes", test_other_processes);
    g_test_add_func("/record/ends-as-the-program", test_ends_as_the_program);
    g_test_add_func("/record/killed", test_killed);
    g_test_add_func("/record/full-disk", test_full_disk);
    g_test_add_func("/record/slow-disk", test_slow_disk);
    g_test_add_func("/record/limit", test_limit);
    g_test_add_func("/record/no-calls", test_no_calls);
    g_test_add_func("/record/replaces-only-a-recording", test_replaces_only_a_recording);
    g_test_add_func("/record/as-copied", test_as_copied);
    return g_test_run();
}
