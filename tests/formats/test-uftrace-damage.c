/* What a uftrace recording loses must reach the gate, and a healthy one must get no such note. */
#include "uftrace-recording.h"

#define JOINS "+m [20 +w -w] o [80 .] i -m $"
#define WORKS "+w [20 +w o i -w] -w $"
#define WORKS_TO_THE_END "+w [31 +w o i -w] $"

static void check_notices(const char *expected)
{
    assert_prints("tar cf run.tar run", "");
    g_autoptr(RlCapture) folder = open_recording("run"), archive = open_recording("run.tar");
    assert_notices(folder, expected);
    assert_notices(archive, expected);
}

static void check_damage(const char *worker, const char *damage, const char *notices,
                         const char *file)
{
    g_test_message("%s", damage);
    record((Setup){0}, JOINS, worker);
    g_autofree char *script =
        g_strdup_printf("rm -rf whole && cp -r run whole && cd run && %s", damage);
    assert_prints(script, "");
    check_notices(notices);
    assert_fails("rankline-cli diff whole run --fail-above 5", 1, "too damaged to judge");
    assert_fails("rankline-cli diff run.tar whole --fail-above 5", 1, file);
}

static void test_a_threads_file(void)
{
    static const char *const workers[] = {WORKS, WORKS_TO_THE_END};
    for (gsize i = 0; i < G_N_ELEMENTS(workers); i++) {
        check_damage(workers[i], "rm 8.dat", "missing-thread=1", "8.dat");
        check_damage(workers[i], ": >8.dat", "cut-thread=1", "8.dat");
        check_damage(workers[i], "truncate -s 100 8.dat", "cut-thread=1", "8.dat");
        check_damage(workers[i], "truncate -s 528 8.dat", "silent-thread=1", "8.dat");
    }
    check_damage(WORKS, "truncate -s -16 8.dat", "silent-thread=1", "8.dat");
    check_damage(WORKS, "truncate -s 48 7.dat", "silent-thread=1", "7.dat");
    check_damage(WORKS, "truncate -s -16 7.dat", "silent-thread=1", "7.dat");
    check_damage("[30 +w o i -w] $", "truncate -s 512 8.dat", "silent-thread=1", "8.dat");
    check_damage(WORKS, "printf 'sixteen bad ones' | dd of=8.dat bs=16 seek=4 conv=notrunc",
                 "bad-record=1", "8.dat");
}

/* The program ends, after 12 ms, with its worker still running. */
static void test_a_short_run(void)
{
    static const char main_thread[] = "+m o [8 .] i -m $", worker[] = "+w [5 +w -w] . $";
    record((Setup){0}, main_thread, worker);
    assert_prints("truncate -s 48 run/8.dat", "");
    check_notices("silent-thread=1");
    record((Setup){0}, main_thread, ". o [6 .] i +w +w -w $");
    check_notices("");
    assert_prints("rm run/8.dat", "");
    check_notices("missing-thread=1");
}

static void test_other_files(void)
{
    check_damage(WORKS, "rm perf-cpu1.dat", "damaged-part=1", "perf-cpu");
    check_damage(WORKS, ": >perf-cpu1.dat", "damaged-part=1", "perf-cpu");
    check_damage(WORKS, "truncate -s 48 perf-cpu1.dat", "damaged-part=1", "perf-cpu");
    check_damage(WORKS, "truncate -s 50 perf-cpu1.dat", "damaged-part=1", "perf-cpu1.dat");
    check_damage(WORKS, "rm task.txt", "damaged-part=1", "task.txt");
    check_damage(WORKS, "sed -i '$d' task.txt", "damaged-part=1", "task.txt");
    check_damage(WORKS, "truncate -s 60 info", "damaged-part=1", "info");
    check_damage(WORKS, "rm p.sym", "no-symbol=2 damaged-part=1", "p.sym");
    check_damage(WORKS, "sed -i '3,$d' p.sym", "no-symbol=2 damaged-part=1", "p.sym");
    check_damage(WORKS, "rm sid-a.map", "no-symbol=2 damaged-part=1", "sid-a.map");
}

static void test_healthy_endings(void)
{
    static const char *const workers[] = {
        WORKS,
        WORKS_TO_THE_END,
        "(w o [124 .] i $",                    /* asleep in its first call */
        "+w [20 +w -w] (w o [83 .] i $",       /* asleep in a later one */
        "+w [15 +w -w] +w [50 .] -w [44 .] $", /* in a call no longer than an earlier one */
        "+w +w -w +q [20 .] $",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(workers); i++) {
        record((Setup){0}, JOINS, workers[i]);
        check_notices("");
    }
    /* In a library's event loop. */
    record((Setup){0}, JOINS, "+w +w -w o [200 .] i [7 o i] $");
    check_notices("");
    record((Setup){0}, "+m [20 +w -w] +c -c -m $", "+w +w -w o i $");
    check_notices("");
    record((Setup){0}, "+m [20 +w -w] +e [40 .] $", NULL);
    check_notices("");
    record((Setup){0}, "+m [20 +w -w] x [40 .] $", NULL);
    check_notices("");
    record((Setup){.status = 2}, "+m [20 +w -w] +w [50 .] -w (w [40 .] $", NULL);
    check_notices("");
}

static void test_filters_explain_silence(void)
{
    record((Setup){.options = "-aF work"}, JOINS, "(m [20 .] )m $");
    check_notices("filtered-thread=1");
    record((Setup){.options = "-t 1s"}, JOINS, "(m . )m $");
    check_notices("");
    record((Setup){.options = "-D 2"}, JOINS, "(m [20 .] )m $");
    check_notices("missing-thread=1");
    record((Setup){.options = "-P ."}, JOINS, "(m . )m $");
    check_notices("missing-thread=1");
}

static void test_lost_switches(void)
{
    record((Setup){0}, "+m o +w . . i -w o o i -m $", NULL);
    check_notices("lost-switches=2");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/uftrace-damage/thread", test_a_threads_file);
    g_test_add_func("/uftrace-damage/short-run", test_a_short_run);
    g_test_add_func("/uftrace-damage/other-files", test_other_files);
    g_test_add_func("/uftrace-damage/healthy", test_healthy_endings);
    g_test_add_func("/uftrace-damage/filters", test_filters_explain_silence);
    g_test_add_func("/uftrace-damage/lost-switches", test_lost_switches);
    return g_test_run();
}
