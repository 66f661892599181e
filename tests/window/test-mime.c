/* The desktop offers the viewer for the files that it reads, and for those that it writes. */
#include "panels/export/export.h"
#include "shell.h"

static gboolean is_offered(const char *name, const char *head)
{
    g_autofree char *path =
        g_test_build_filename(G_TEST_DIST, "..", "data", RL_APP_ID ".desktop.in", NULL);
    g_autoptr(GKeyFile) launcher = g_key_file_new();
    g_assert_true(g_key_file_load_from_file(launcher, path, G_KEY_FILE_NONE, NULL));
    g_auto(GStrv) types =
        g_key_file_get_string_list(launcher, "Desktop Entry", "MimeType", NULL, NULL);
    g_autofree char *type =
        g_content_type_guess(name, (const guchar *)head, head ? strlen(head) : 0, NULL);
    return g_strv_contains((const char *const *)types, type);
}

static void assert_suggestions_are_offered(const char *title)
{
    static const RlExportFormat formats[] = {RL_EXPORT_DATABASE, RL_EXPORT_JSON, RL_EXPORT_FOLDED};
    g_autofree char *own_title = g_strdup(title);
    RlDataset data = {.title = own_title};
    const RlScene scene = {.data = &data};
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *name =
            rl_export_suggest_name(&(RlExport){.picture.scene = &scene, .format = formats[i]});
        if (!is_offered(name, NULL))
            g_error("The viewer is not offered for %s", name);
    }
}

static void test_offered_names(void)
{
    assert_prints(
        "mime=$XDG_DATA_HOME/mime; mkdir -p $mime/packages;"
        "cp \"$G_TEST_SRCDIR\"/../data/*.mime.xml $mime/packages; update-mime-database $mime && echo installed",
        "installed");
    for (const char *const *name = (const char *[]){"profile.database", "1400x700_profile.database",
                                                    "a.pftrace", "a.perfetto-trace", "Merged.etl",
                                                    "a.folded", "a.collapsed", "trace.json", NULL};
         *name; name++) {
        g_assert_true(is_offered(*name, NULL));
        assert_suggestions_are_offered(*name);
    }
    g_assert_true(is_offered("run", "\4RLS1\n"));
    g_assert_false(is_offered("package.json", NULL));
    g_assert_false(is_offered("music.database", NULL));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/mime/offered-names", test_offered_names);
    return g_test_run();
}
