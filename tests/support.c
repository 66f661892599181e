#include "support.h"

#include <glib/gstdio.h>
#include <locale.h>
#include <rankline/capture/walk.h>

const char *const test_names[N_NAMES] = {
    "glDraw",     "glClear",        "gcoOS_Allocate", "gcoOS_AllocateMemory",
    "gcoOS_Free", "eglSwapBuffers", "glFinish",       "<b>&\"x"};

static char *home;

static void remove_home(void)
{
    g_spawn_sync(NULL, (char **)(const char *[]){"rm", "-r", home, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                 NULL, NULL, NULL, NULL, NULL, NULL);
}

/* G_TEST_OPTION_ISOLATE_DIRS would leak, and would hide the system's MIME types and icons. */
void test_init(int *argc, char ***argv)
{
    home = g_dir_make_tmp("rankline-test-XXXXXX", NULL);
    g_assert_nonnull(home);
    g_assert_cmpint(atexit(remove_home), ==, 0);
    for (const char *const *name =
             (const char *[]){"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", NULL};
         *name; name++)
        g_setenv(*name, home, TRUE);
    g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    g_unsetenv("LANGUAGE");
    setlocale(LC_ALL, "");
    g_test_init(argc, argv, NULL);
}

typedef struct {
    void (*check)(GRand *random);
    guint seeds;
} Property;

static void run_property(gconstpointer data)
{
    const Property *property = data;
    /* A sanitizer makes each seed several times as slow, and the plain build runs them all. */
    const guint seeds = g_test_thorough()          ? property->seeds * 50
                        : g_getenv("RL_SANITIZED") ? (property->seeds + 3) / 4
                                                   : property->seeds;
    for (guint32 seed = 1; seed <= seeds; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        if (g_getenv("RL_SHOW_SEEDS"))
            g_test_message("seed %u", seed);
        property->check(random);
    }
}

void test_add_property(const char *path, void (*check)(GRand *random), guint seeds)
{
    g_test_add_data_func_full(path, g_memdup2(&(Property){check, seeds}, sizeof(Property)),
                              run_property, g_free);
}

static void put_number(Database *database, guint64 value, guint bytes)
{
    for (guint i = 0; i < bytes; i++)
        g_string_append_c(database->bytes,
                          (char)(value >> 8 * (database->big_endian ? bytes - 1 - i : i)));
}

void put_define(Database *database, const char *name, guint32 id, guint64 tick)
{
    g_string_append_len(g_string_append_c(database->bytes, 1), name, (gssize)strlen(name) + 1);
    put_number(database, id, 4);
    put_number(database, tick, 8);
}

void put_enter(Database *database, guint32 id, guint64 tick)
{
    g_string_append_c(database->bytes, 2);
    put_number(database, id, 4);
    put_number(database, tick, 8);
}

void put_leave(Database *database, guint64 tick)
{
    g_string_append_c(database->bytes, 3);
    put_number(database, tick, 8);
}

GString *database_from(const char *script)
{
    Database database = {g_string_new(NULL), FALSE};
    g_auto(GStrv) words = g_strsplit(script, " ", -1);
    g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **word = words; *word; word++) {
        char *at = strrchr(*word, '@');
        *at = '\0';
        const guint64 tick = (guint64)(T0 + g_ascii_strtoll(at + 1, NULL, 10) * RL_MS);
        if (g_str_equal(*word, "/"))
            put_leave(&database, tick);
        else if (g_hash_table_add(defined, *word))
            put_define(&database, *word, g_str_hash(*word), tick);
        else
            put_enter(&database, g_str_hash(*word), tick);
    }
    return database.bytes;
}

RlCapture *capture_from(const char *script)
{
    g_autoptr(GString) bytes = database_from(script);
    return load_string(bytes);
}

RlCapture *load_data(const void *data, gsize length, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, length);
    return rl_load_bytes(bytes, RL_LISTING_AUTO, NULL, error);
}

RlCapture *load_string(const GString *data)
{
    g_autoptr(GError) error = NULL;
    RlCapture *capture = load_data(data->str, data->len, &error);
    g_assert_no_error(error);
    return capture;
}

RlCapture *load_text(const char *text)
{
    g_autoptr(GString) data = g_string_new(text);
    return load_string(data);
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        g_assert_cmpstr(text, ==, part);
}

void assert_refused(const void *data, gsize length, const char *words)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(load_data(data, length, &error));
    assert_contains(error->message, words);
}

char *outline(const RlCapture *capture, gint64 unit)
{
    GString *text = g_string_new(NULL);
    const RlRange whole = rl_range_whole(capture);
    const gint64 start = capture->facts->start_ns;
    for (guint32 track = 0; track < capture->tracks->len; track++) {
        g_auto(RlWalk) walk;
        rl_walk_init(&walk, capture, track, &whole, NULL);
        g_string_append(text, text->len && walk.track->n_records ? " | " : "");
        for (RlStep step = rl_walk_start(&walk); rl_walk_next(&walk, &step);) {
            const RlCall *call =
                rl_capture_call(capture, rl_call_from_record(capture, rl_walk_call(&walk, &step)));
            const gboolean leaf = call->leave == call->enter + 1;
            if (step.enters)
                g_string_append_printf(text, "%s[%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT "]%s",
                                       rl_capture_function(capture, step.call->function),
                                       (step.ns - start) / unit,
                                       (rl_track_tick(walk.track, call->leave) - start) / unit,
                                       rl_call_is_unfinished(walk.track, call) ? "!" : "");
            g_string_append(text, leaf ? "" : step.enters ? "{" : "}");
        }
    }
    return g_string_free(text, FALSE);
}

void assert_outline(const RlCapture *capture, gint64 unit, const char *expected)
{
    g_autofree char *actual = outline(capture, unit);
    g_assert_cmpstr(actual, ==, expected);
}

void assert_same_calls(const RlCapture *a, const RlCapture *b)
{
    g_autofree char *expected = outline(b, 1);
    assert_outline(a, 1, expected);
    g_assert_cmpint(a->facts->start_ns, ==, b->facts->start_ns);
}

void assert_notices(const RlCapture *capture, const char *expected)
{
    g_autoptr(GString) actual = g_string_new(NULL);
    RL_FOR_EACH_NOTICE (kind, capture->facts)
        g_string_append_printf(actual, "%s%s=%" G_GUINT64_FORMAT, actual->len ? " " : "",
                               rl_notice_key(kind), capture->facts->notices[kind].count);
    g_assert_cmpstr(actual->str, ==, expected);
}

static void forget_folder(gpointer folder)
{
    g_clear_pointer((char **)folder, g_free);
}

char *test_path(const char *name, const GString *data)
{
    static char *folder;
    if (!folder) {
        folder = g_mkdtemp(g_build_filename(home, "files-XXXXXX", NULL));
        g_assert_nonnull(folder);
        g_test_queue_destroy(forget_folder, &folder);
    }
    char *path = g_build_filename(folder, name, NULL);
    /* With no flags, GLib 2.74 leaves the tail of a longer file that was there. */
    if (data)
        g_assert_true(g_file_set_contents_full(path, data->str, (gssize)data->len,
                                               G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
    return path;
}

RlOutput *open_output(void)
{
    g_autofree char *path = test_path("output", NULL);
    return rl_output_open(path, NULL, NULL);
}

GString *finish_output(RlOutput *output)
{
    g_autofree char *data = NULL;
    gsize length = 0;
    g_assert_true(rl_output_finish(output, NULL));
    g_assert_true(g_file_get_contents(output->path, &data, &length, NULL));
    g_assert_cmpint(g_remove(output->path), ==, 0);
    rl_output_free(output);
    return g_string_new_len(data, (gssize)length);
}

gboolean have_samples(void)
{
    const gboolean present =
        g_getenv("RL_SAMPLES") && g_file_test(g_getenv("RL_SAMPLES"), G_FILE_TEST_IS_DIR);
    if (!present)
        g_test_skip("There is no folder of samples");
    return present;
}

RlCapture *load_sample(const char *folder, const char *name, GError **error)
{
    g_autoptr(GFile) file = g_file_new_build_filename(g_getenv("RL_SAMPLES"), folder, name, NULL);
    return rl_load_file(file, RL_LISTING_AUTO, NULL, error);
}
