/* Runs the fuzzers' seeds, and every input with which they ever found a fault. */
#include "fuzz/exercise.h"
#include "support.h"

static void test_input(gconstpointer path)
{
    g_autofree char *data = NULL;
    gsize length = 0;
    g_assert_true(g_file_get_contents(path, &data, &length, NULL));
    /* A finding passes by tripping no assertion or sanitizer; a seed must also be a capture. */
    const gboolean read = exercise((const guint8 *)data, length, NULL);
    g_assert_true(read || strstr(path, "/findings/"));
}

static void add_folder(const char *name)
{
    g_autofree char *folder = g_test_build_filename(G_TEST_DIST, "fuzz", name, NULL);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    g_assert_true(files || g_str_equal(name, "findings"));
    for (const char *file; files && (file = g_dir_read_name(files));) {
        g_autofree char *test = g_strjoin("/", "/fuzz", name, file, NULL);
        g_test_add_data_func_full(test, g_build_filename(folder, file, NULL), test_input, g_free);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    add_folder("seeds");
    add_folder("findings");
    return g_test_run();
}
