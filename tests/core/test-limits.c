/* The command-line programs at the limits of memory and of 32 bits, and when they are stopped. */
#include <rankline/base/memory.h>
#include <sys/resource.h>

#include "shell.h"

/* Raises the limit from the least at which the program can be loaded until the command succeeds.
 * Each run before that must be a clean refusal, and the success must be the unlimited result. */
static const char sweep[] =
    "sweep() {"
    "  local limit=4000 refusals=0 status;"
    "  \"$@\" >out && cat out result.* >whole 2>/dev/null; rm -f result.*;"
    "  until (ulimit -v $limit; exec $1 --version) >/dev/null 2>&1; do ((limit += 1000)); done 2>/dev/null;"
    "  for ((;; limit += 1500, refusals++)); do"
    "    (ulimit -v $limit; exec \"$@\") >out 2>err & wait $!; status=$?;"
    "    if [ $status = 0 ]; then break; fi;"
    "    if [ $status != 1 ] || ! grep -q 'not enough memory' err || ls -A | grep -E '^(.rankline|result)'; then"
    "      echo \"$* under $limit: status $status\" | cat - err >&2; exit 1;"
    "    fi;"
    "  done;"
    "  cat out result.* 2>/dev/null | cmp - whole; [ ${PIPESTATUS[1]} = 0 ] && [ $refusals -gt 0 ] && echo swept;"
    "};";

static void write_many_functions(void)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    Database database = {bytes, FALSE};
    for (guint32 i = 0; i < 30000; i++) {
        g_autofree char *name = g_strdup_printf("function%u", i);
        put_define(&database, name, i + 1, (guint64)(T0 + (gint64)i * 2000));
        put_leave(&database, (guint64)(T0 + (gint64)i * 2000 + 1000 + i % 7));
    }
    g_free(test_path("many", bytes));
}

static void test_sweep(gconstpointer command)
{
    if (skip_without_memory_limits())
        return;
    write_many_functions();
    g_autofree char *script = g_strconcat(sweep, "gzip -k many; sweep ", command, NULL);
    assert_prints(script, "swept");
}

#define PUT "put() { mkdir -p \"${1%/*}\"; printf \"$2\" >\"$1\"; };"

static void assert_room(const char *files, guint64 expected)
{
    g_autofree char *root = test_path("", NULL);
    g_autofree char *script = g_strconcat(PUT, files, "; echo put", NULL);
    assert_prints(script, "put");
    g_assert_cmpuint(rl_cgroup_room(root), ==, expected);
}

static void test_cgroup_version_1(void)
{
    assert_room(":", G_MAXUINT64);
    assert_room("put proc/self/cgroup '5:cpu:/other\n4:memory:/docker/a:b\n0::/\n';"
                "put sys/fs/cgroup/memory/other/memory.limit_in_bytes '5\n';"
                "put sys/fs/cgroup/memory/memory.limit_in_bytes '9223372036854771712\n'",
                G_MAXUINT64);
    assert_room("put sys/fs/cgroup/memory/memory.limit_in_bytes '8000000000\n'", 8000000000);
    assert_room(
        "cd sys/fs/cgroup/memory; put docker/a:b/memory.limit_in_bytes '9000\n';"
        "put docker/a:b/memory.stat 'rss 1\ntotal_cache 5000\ntotal_rss_huge 7\ntotal_rss 300\ntotal_shmem 20\n'",
        8680);
}

static void test_cgroup_version_2(void)
{
    assert_room(
        "put proc/self/cgroup '0::/pod/job\n'; put sys/fs/cgroup/pod/job/memory.max 'max\n'",
        G_MAXUINT64);
    assert_room("put sys/fs/cgroup/pod/job/memory.max '7000\n'", 7000);
    assert_room("cd sys/fs/cgroup; put pod/memory.max '9000\n';"
                "put pod/memory.stat 'anon 3000\nfile 5000\nshmem 20\nanon_thp 7\n'",
                5980);
    assert_room("put sys/fs/cgroup/pod/memory.stat 'anon 9001\n'", 0);
}

#define CONTAINER_KIB 65536
#define IN_CONTAINER                                                                               \
    PUT "put proc/self/cgroup '0::/\n'; export RL_CGROUP_ROOT=$PWD;"                               \
        "put sys/fs/cgroup/memory.max $((" G_STRINGIFY(CONTAINER_KIB) " * 1024));"

/* The files that stand in for the kernel's kill nobody, so the peak is compared with the limit. */
static void test_container(void)
{
    if (skip_without_memory_limits())
        return;
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
        g_test_trap_assert_passed();
        return;
    }
    assert_fails(
        IN_CONTAINER
        "rankline-simulate --shape flat --calls 200000 --tick 1000000000000 >one;"
        "for i in {1..100}; do cat one || break; done | rankline-cli render - -o result.png",
        1, "not enough memory");
    /* Names are in tables of GLib's, and not only in arrays of ours. */
    assert_fails(IN_CONTAINER "seq -f 'a;f%.0f 1' 3000000 | rankline-cli stats -", 1,
                 "not enough memory");
    assert_prints(
        IN_CONTAINER
        "rankline-simulate --calls 1000000 >fits; rankline-cli render fits -o result.png && ls -A",
        "result.png");
    /* Only a picture needs the rows, which would not fit. */
    assert_prints(IN_CONTAINER "for i in {1..6}; do cat fits; done | rankline-cli stats -",
                  "eglSwapBuffers");
    struct rusage usage;
    g_assert_cmpint(getrusage(RUSAGE_CHILDREN, &usage), ==, 0);
    g_assert_cmpint(usage.ru_maxrss, <, CONTAINER_KIB);
}

/* The first member is a hole, which takes no room on the disk. */
static void test_offsets_past_32_bits(void)
{
    assert_prints(
        "rankline-simulate --calls 5000 >profile.database; truncate -s 4100M hole;"
        "{ tar c hole 2>/dev/null; true; } | head -c 512 >all.tar; truncate -s +4100M all.tar;"
        "tar c profile.database >>all.tar; rankline-cli stats profile.database --csv >expected;"
        "rankline-cli stats all.tar --csv | cmp - expected &&"
        "rankline-cli export profile.database --format folded -o hole && grep -c eglSwap hole >/dev/null && echo read",
        "read");
}

/* As soon as its temporary file is there; and twice, as a terminal that closes does. */
#define SIGNAL_AN_EXPORT                                                                              \
    "set -m; ulimit -c 0; mkdir -p out; [ -e big ] || rankline-simulate --calls 1000000 >big;"        \
    "send() {"                                                                                        \
    "  env --default-signal $2 rankline-cli export big -o out/result.json >/dev/null & local pid=$!;" \
    "  until compgen -G 'out/.rankline-*' >/dev/null; do kill -0 $pid || exit 1; done;"               \
    "  kill -$1 $pid; kill -$1 $pid; wait $pid; echo \"status $? [$(ls -A out)]\";"                   \
    "};"

static void test_signals(void)
{
    assert_prints(SIGNAL_AN_EXPORT "send HUP", "status 129 []");
    assert_prints(SIGNAL_AN_EXPORT "send TERM", "status 143 []");
    assert_prints(SIGNAL_AN_EXPORT "send QUIT", "status 131 []");
    assert_prints(SIGNAL_AN_EXPORT "send HUP nohup", "status 0 [result.json]");
}

static void test_all_half_written_files_go(void)
{
    g_autofree char *first_path = test_path("first", NULL);
    g_autofree char *second_path = test_path("second", NULL);
    g_autoptr(RlOutput) first = rl_output_open(first_path, NULL, NULL);
    g_autoptr(RlOutput) second = rl_output_open(second_path, NULL, NULL);
    g_assert_true(first && second);
    assert_prints("ls -A | wc -l", "2");
    rl_output_remove_half_written();
    assert_prints("ls -A | wc -l", "0");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_data_func("/limits/stats", "rankline-cli stats many.gz", test_sweep);
    g_test_add_data_func("/limits/render", "rankline-cli render many -o result.png", test_sweep);
    g_test_add_data_func("/limits/export", "rankline-cli export many -o result.folded", test_sweep);
    g_test_add_data_func("/limits/drop-in", "vivante_profile_parser -f many", test_sweep);
    g_test_add_func("/limits/cgroup-version-1", test_cgroup_version_1);
    g_test_add_func("/limits/cgroup-version-2", test_cgroup_version_2);
    g_test_add_func("/limits/container", test_container);
    g_test_add_func("/limits/offsets-past-32-bits", test_offsets_past_32_bits);
    g_test_add_func("/limits/signals", test_signals);
    g_test_add_func("/limits/all-half-written-files-go", test_all_half_written_files_go);
    return g_test_run();
}
