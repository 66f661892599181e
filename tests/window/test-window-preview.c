/* A file's beginning is shown while the rest is read. A FIFO holds back the rest for as long as a
 * test likes. */
#include <fcntl.h>
#include <rankline/view/store.h>
#include <sys/stat.h>
#include <unistd.h>

#include "state/state-tracks.h"
#include "widgets/widgets.h"
#include "window-driver.h"

#define BANNER "Only the beginning of the file is shown"
#define FRAMES 200

typedef struct {
    RlWindow *window;
    char *path;
    int pipe;
    GString *bytes;
    gsize sent;
} Feed;

static void send_until(Feed *feed, gsize end)
{
    while (feed->sent < end) {
        const gssize written = write(feed->pipe, feed->bytes->str + feed->sent, end - feed->sent);
        g_assert_cmpint(written, >, 0);
        feed->sent += (gsize)written;
    }
}

/* Takes `bytes`. The first `length` must fit in a pipe. */
static Feed begin(GString *bytes, gsize length, const RlOptions *options)
{
    Feed feed = {.path = test_path("pipe", NULL), .bytes = bytes};
    unlink(feed.path);
    g_assert_cmpint(mkfifo(feed.path, 0600), ==, 0);
    feed.pipe = open(feed.path, O_RDWR | O_CLOEXEC);
    send_until(&feed, length);
    RlDocument *document = rl_document_new(driver_settings, options);
    g_autoptr(GFile) file = g_file_new_for_path(feed.path);
    rl_document_open(document, file, NULL);
    feed.window = rl_window_new(GTK_APPLICATION(g_application_get_default()), document);
    WAIT_FOR(shows_text(feed.window, BANNER) && scene_of(feed.window)->heights.rows);
    return feed;
}

static void finish(Feed *feed)
{
    send_until(feed, feed->bytes->len);
    close(feed->pipe);
    driver_settle(feed->window);
}

static void end(Feed *feed)
{
    driver_close(feed->window);
    g_string_free(feed->bytes, TRUE);
    g_free(feed->path);
}

static void act(const Feed *feed, const char *detailed_action)
{
    g_assert_true(rl_activate_detailed(feed->window, detailed_action));
}

static void select_record(const Feed *feed, guint32 track, guint32 record)
{
    rl_state_select(state_of(feed->window),
                    rl_call_at_record(scene_of(feed->window)->data->capture, track, record), FALSE);
}

/* Ten frames to a tick, with a slow one near the end. Each test's is another, for the store. */
static GString *frames(void)
{
    g_autoptr(GString) script = g_string_new(NULL);
    g_string_printf(script, "%x@0 /@0", g_str_hash(g_test_get_path()));
    for (int frame = 0, ms = 0; frame < FRAMES; frame++) {
        const int start = ms;
        ms += frame == FRAMES - 5 ? 100 : frame % 10 == 9;
        g_string_append_printf(script, " draw@%d lock@%d /@%d /@%d eglSwapBuffers@%d /@%d", start,
                               start, start, ms, ms, ms);
    }
    return database_from(script->str);
}

static guint count_stored(void)
{
    rl_defer_finish();
    g_autofree char *path = g_build_filename(g_get_user_data_dir(), "rankline", "captures", NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    guint count = 0;
    while (folder && g_dir_read_name(folder))
        count++;
    return count;
}

static RlRecords visible_records(const Feed *feed, guint32 track)
{
    const RlScene *scene = scene_of(feed->window);
    return (RlRecords){rl_axis_record(&scene->axis, track, scene->from, 0),
                       rl_axis_record(&scene->axis, track, scene->to, 0)};
}

static void test_the_same_calls_stay(gconstpointer axis)
{
    Feed feed = begin(frames(), 5003, &(RlOptions){.frame = (char *)"worst"});
    RlState *state = state_of(feed.window);
    g_object_set(state, "axis", axis, "pattern", "draw", NULL);
    act(&feed, "view.hide::lock");
    WAIT_FOR(shows_text(feed.window, "Hidden: lock"));
    const RlScene *scene = scene_of(feed.window);
    rl_state_set_visible(state, rl_axis_position(&scene->axis, 0, 70) - 0.25,
                         rl_axis_position(&scene->axis, 0, 170) - 0.25);
    select_record(&feed, 0, 102);
    const RlRange range = rl_range_of_call(scene->data->capture, scene->selected);
    rl_state_select_range(state, &range);
    const RlRecords before = visible_records(&feed, 0);
    const guint32 selected = scene->view.call.enter;

    finish(&feed);
    scene = scene_of(feed.window);
    g_assert_cmpuint(scene->data->source->n_calls, ==, 1 + 3 * FRAMES);
    g_assert_cmpstr(rl_axis_words[scene->view.axis], ==, axis);
    g_assert_cmpuint(visible_records(&feed, 0).first, ==, before.first);
    g_assert_cmpuint(visible_records(&feed, 0).end, ==, before.end);
    g_assert_cmpuint(scene->view.call.enter, ==, selected);
    g_assert_cmpuint(scene->range.from.record, ==, range.from.record);
    g_assert_cmpuint(scene->range.to.record, ==, range.to.record);
    g_assert_true(has_selected(feed.window, "draw"));
    g_assert_cmpstr(scene->view.pattern, ==, "draw");
    g_assert_true(shows_text(feed.window, "Hidden: lock"));
    g_assert_false(shows_text(feed.window, "beginning"));
    end(&feed);
}

/* The rest adds an earlier start, a caller, a track that comes between, and the tracks' names. */
static GString *trace(gsize *beginning)
{
    static const char event[] =
        "{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"ts\":%d,\"dur\":%d,\"name\":\"%s\"},\n";
    GString *text = g_string_new("[");
    g_string_append_printf(text, event, 1, 1000, 5, g_test_get_path());
    for (int i = 0; i < 50; i++) {
        g_string_append_printf(text, event, 1, 1010 + 10 * i, 5, "poll");
        g_string_append_printf(text, event, 1, 1012 + 10 * i, 5, "overlap");
        g_string_append_printf(text, event, 3, 1010 + 10 * i, 5, "work");
    }
    *beginning = text->len + 20;
    g_string_append_printf(text, event, 3, 900, 9000, "main");
    g_string_append_printf(text, event, 1, 1013, 5, "third");
    g_string_append_printf(text, event, 2, 5000, 5, "late");
    return g_string_append(text, "{\"ph\":\"M\",\"pid\":1,\"tid\":3,\"name\":\"thread_name\","
                                 "\"args\":{\"name\":\"worker\"}}]");
}

static void test_tracks_are_renumbered(void)
{
    gsize length;
    GString *text = trace(&length);
    Feed feed = begin(text, length, NULL);
    RlState *state = state_of(feed.window);
    select_record(&feed, 2, 20);
    g_assert_true(has_selected(feed.window, "work"));
    rl_state_pin_track(state, 2, TRUE);
    rl_state_set_visible(state, 50000, 250000);
    act(&feed, "view.only-track");

    finish(&feed);
    const RlScene *scene = scene_of(feed.window);
    const RlCapture *capture = scene->data->capture;
    const guint32 track = scene->selected.track;
    g_assert_true(has_selected(feed.window, "work"));
    g_assert_cmpuint(track, !=, 2);
    assert_contains(rl_capture_track(capture, track)->name, "worker");
    g_assert_cmpuint(scene->selected.rank, ==, 1);
    g_assert_cmpuint(scene->selected.index, ==, 10);
    g_assert_cmpuint(scene->data->filter.track, ==, track);
    g_assert_true(scene->view.tracks[track].pinned);
    g_assert_false(scene->view.tracks[2].pinned);
    g_assert_cmpfloat(scene->from, ==, 150000);
    g_assert_cmpfloat(scene->to, ==, 350000);
    end(&feed);
}

static void test_threads_are_inferred(void)
{
    g_autofree char *path = write_simulated(
        "threads.database",
        (RlSimulation){
            .sleeper = TRUE, .loader = TRUE, .seed = 1, .calls = 50000, .tick_ns = RL_MS});
    g_autofree char *bytes = NULL;
    gsize length;
    g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    Feed feed = begin(g_string_new_len(bytes, (gssize)length), 1500, NULL);
    const RlScene *scene = scene_of(feed.window);
    g_assert_null(scene->data->source->facts->recorded);
    select_record(&feed, 0, 20);
    const guint32 number = scene->view.call.enter;

    finish(&feed);
    scene = scene_of(feed.window);
    g_assert_nonnull(scene->data->source->facts->recorded);
    const RlCallRecord call = scene->view.call;
    g_assert_cmpuint(rl_record_number(scene->data->source, call.track, call.enter), ==, number);
    g_assert_cmpuint(visible_records(&feed, call.track).end, >, call.enter);
    g_assert_cmpuint(visible_records(&feed, call.track).end, <, 200);
    end(&feed);
}

static void test_what_was_asked_for_applies_to_the_whole(void)
{
    Feed feed = begin(frames(), 5003, &(RlOptions){.frame = (char *)"worst"});
    finish(&feed);
    const guint32 first = visible_records(&feed, 0).first;
    g_assert_cmpuint(first, >, 6 * FRAMES / 2);
    end(&feed);

    /* That is now the stored view. */
    feed = begin(frames(), 5003, NULL);
    g_assert_cmpuint(visible_records(&feed, 0).first, ==, 0);
    finish(&feed);
    g_assert_cmpuint(visible_records(&feed, 0).first, ==, first);
    end(&feed);
}

static void assert_stored(const Feed *feed, const char *expected)
{
    rl_defer_finish();
    g_autoptr(RlCapture) capture = load_string(feed->bytes);
    g_auto(RlStored) stored = {0};
    g_assert_true(rl_store_load(capture, &stored, NULL));
    g_autofree char *command = rl_options_command(&stored.view, "f");
    g_assert_cmpstr(command + strlen("rankline f "), ==, expected);
}

static void end_storing(Feed *feed, const char *expected)
{
    driver_close(feed->window);
    assert_stored(feed, expected);
    g_string_free(feed->bytes, TRUE);
    g_free(feed->path);
}

static void test_an_untouched_file_ends_on_the_whole(void)
{
    Feed feed = begin(frames(), 5003, &(RlOptions){.axis = (char *)"time"});
    GtkWidget *timeline = find_widget(feed.window, "timeline");
    const int height = gtk_widget_get_height(timeline);
    finish(&feed);
    g_assert_cmpint(gtk_widget_get_height(timeline), ==, height);
    end_storing(&feed, "--axis time");
}

#define SETTINGS                                                                                   \
    "--max-rank 5 --wait draw --marker eglSwapBuffers --budget 5ms --axis time --highlight dr"

/* Begins a file that has a stored view, with `track` among it. */
static Feed begin_stored(const char *track)
{
    GString *bytes = frames();
    g_autoptr(RlCapture) capture = load_string(bytes);
    g_autoptr(GArray) notes = rl_notes_new();
    const RlOptions view = {.from = (char *)"2ms",
                            .track = (char *)track,
                            .hide = (char *[]){(char *)"lock", NULL},
                            .max_rank = (char *)"5",
                            .wait = (char *[]){(char *)"draw", NULL},
                            .marker = (char *)"eglSwapBuffers",
                            .budget = (char *)"5ms",
                            .axis = (char *)"time",
                            .highlight = (char *)"dr",
                            .select = (char *)"@2"};
    g_assert_true(rl_store_save(capture->facts->fingerprint, &view, notes, NULL));
    return begin(bytes, 5003, NULL);
}

static void test_zooming_keeps_what_is_stored(void)
{
    Feed feed = begin_stored(NULL);
    const RlScene *scene = scene_of(feed.window);
    rl_state_set_visible(state_of(feed.window), 0, scene->to / 2);
    finish(&feed);
    g_assert_cmpuint(visible_records(&feed, 0).end, <, 4 * FRAMES / 2);
    rl_state_set_visible(state_of(feed.window), 0, 3 * RL_MS);
    end_storing(&feed, "--to 3ms --hide lock " SETTINGS " --select @2");
}

static void test_hiding_adds_to_what_is_stored(void)
{
    Feed feed = begin_stored("no longer there");
    act(&feed, "view.hide::eglSwapBuffers");
    finish(&feed);
    end_storing(&feed, "--from 2ms --hide lock --hide eglSwapBuffers " SETTINGS " --select @2");
}

static void test_closing_early_keeps_what_is_stored(void)
{
    Feed feed = begin_stored(NULL);
    rl_state_set_visible(state_of(feed.window), 0, RL_MS);
    rl_task_group_cancel(rl_state_get_tasks(state_of(feed.window)));
    close(feed.pipe);
    end_storing(&feed, "--from 2ms --hide lock " SETTINGS " --select @2");
}

static void test_a_failure_keeps_what_is_stored(void)
{
    Feed feed = begin_stored(NULL);
    act(&feed, "view.hide::eglSwapBuffers");
    WAIT_FOR(shows_text(feed.window, "Hidden: eglSwapBuffers"));
    rl_task_group_cancel(rl_state_get_tasks(state_of(feed.window)));
    close(feed.pipe);
    unlink(feed.path);
    activate(feed.window, "win.reload");
    WAIT_FOR(shows_text(feed.window, "no such file"));
    assert_stored(&feed, "--from 2ms --hide lock " SETTINGS " --select @2");
    g_free(test_path("pipe", feed.bytes));
    activate(feed.window, "win.reload");
    end_storing(&feed, "--from 2ms --hide lock --hide eglSwapBuffers " SETTINGS " --select @2");
}

static void test_another_axis_is_no_zoom(gconstpointer axis)
{
    Feed feed = begin(frames(), 5003, NULL);
    g_object_set(state_of(feed.window), "axis", axis, NULL);
    act(&feed, "view.hide::eglSwapBuffers");
    WAIT_FOR(shows_text(feed.window, "Hidden: eglSwapBuffers"));
    finish(&feed);
    const RlScene *scene = scene_of(feed.window);
    g_assert_cmpfloat(scene->to - scene->from, ==, rl_axis_end(&scene->axis));
    end(&feed);
}

static void test_a_cancelled_file_does_not_mislead(void)
{
    const guint stored = count_stored();
    Feed feed = begin(frames(), 5003, NULL);
    g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(feed.window)), ==, "pipe (beginning only)");
    g_assert_cmpuint(rl_facts_count_notices(scene_of(feed.window)->data->capture->facts), ==, 0);
    WAIT_FOR(shows_text(feed.window, "Findings need the whole file"));
    select_record(&feed, 0, 2);
    act(&feed, "view.note");
    WAIT_FOR(shows_text(feed.window, "Notes can be made only once"));
    g_assert_false(shows_text(feed.window, "Note on"));
    WAIT_FOR(find_widget(feed.window, "cancel"));
    g_signal_emit_by_name(find_widget(feed.window, "cancel"), "clicked");
    WAIT_FOR(shows_text(feed.window, "The rest was not read."));
    close(feed.pipe);
    end(&feed);
    g_assert_cmpuint(count_stored(), ==, stored);
}

static void test_reloading_completes_it(void)
{
    Feed feed = begin(frames(), 5003, NULL);
    select_record(&feed, 0, 4 + 6);
    const guint32 selected = scene_of(feed.window)->view.call.enter;
    rl_task_group_cancel(rl_state_get_tasks(state_of(feed.window)));
    close(feed.pipe);
    unlink(feed.path);
    g_free(test_path("pipe", feed.bytes));
    activate(feed.window, "win.reload");
    g_assert_false(shows_text(feed.window, "beginning"));
    g_assert_cmpuint(scene_of(feed.window)->view.call.enter, ==, selected);
    g_assert_cmpuint(scene_of(feed.window)->data->source->n_calls, ==, 1 + 3 * FRAMES);
    end(&feed);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    for (const char *const *axis = rl_axis_words; *axis; axis++) {
        g_autofree char *path = g_strconcat("/preview/the-same-calls-stay/", *axis, NULL);
        g_test_add_data_func(path, *axis, test_the_same_calls_stay);
        g_autofree char *other = g_strconcat("/preview/another-axis-is-no-zoom/", *axis, NULL);
        g_test_add_data_func(other, *axis, test_another_axis_is_no_zoom);
    }
    g_test_add_func("/preview/tracks-are-renumbered", test_tracks_are_renumbered);
    g_test_add_func("/preview/threads-are-inferred", test_threads_are_inferred);
    g_test_add_func("/preview/what-was-asked-for-applies-to-the-whole",
                    test_what_was_asked_for_applies_to_the_whole);
    g_test_add_func("/preview/an-untouched-file-ends-on-the-whole",
                    test_an_untouched_file_ends_on_the_whole);
    g_test_add_func("/preview/zooming-keeps-what-is-stored", test_zooming_keeps_what_is_stored);
    g_test_add_func("/preview/hiding-adds-to-what-is-stored", test_hiding_adds_to_what_is_stored);
    g_test_add_func("/preview/closing-early-keeps-what-is-stored",
                    test_closing_early_keeps_what_is_stored);
    g_test_add_func("/preview/a-failure-keeps-what-is-stored", test_a_failure_keeps_what_is_stored);
    g_test_add_func("/preview/a-cancelled-file-does-not-mislead",
                    test_a_cancelled_file_does_not_mislead);
    g_test_add_func("/preview/reloading-completes-it", test_reloading_completes_it);
    return g_test_run();
}
