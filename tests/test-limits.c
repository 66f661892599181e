/* The command-line programs under a limit on memory. */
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
    if (g_getenv("RL_SANITIZED")) {
        g_test_skip("AddressSanitizer cannot run under a limit on address space");
        return;
    }
    write_many_functions();
    g_autofree char *script = g_strconcat(sweep, "gzip -k many; sweep ", command, NULL);
    assert_prints(script, "swept");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_data_func("/limits/stats", "rankline-cli stats many.gz", test_sweep);
    g_test_add_data_func("/limits/render", "rankline-cli render many -o result.png", test_sweep);
    g_test_add_data_func("/limits/export", "rankline-cli export many -o result.folded", test_sweep);
    g_test_add_data_func("/limits/drop-in", "vivante_profile_parser -f many", test_sweep);
    return g_test_run();
}
