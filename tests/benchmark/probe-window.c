/* Runs the real viewer, drives it, and prints "name value" for what it measures. With RL_DRIVE
 * unset it quits at the first picture, which may be of the file's beginning; with RL_WHOLE set, at
 * that of the whole file. Times are seconds; "shown" and "whole" are on the monotonic clock. */
#include <math.h>
#include <rankline/render/timeline.h>

#include "application.h"
#include "widgets/widgets.h"
#include "window.h"

#define WIDTH 1920
#define HEIGHT 1080
#define ZOOMS 60

/* Each is given time to finish before the next. */
static const char *const tour[] = {
    "view.move::child",
    "view.move::child",
    "view.step-match(1)",
    "view.step-same(1)",
    "view.fit",
    "win.page(0)",
    "tree.expand(2)",
    "win.units::human",
    "win.flat",
    "win.flat",
    "win.page(1)",
    "view.select-range",
    "view.deselect",
    "win.page(2)",
    "win.page(3)",
    "view.step-frame(1)",
    "win.page(4)",
    "win.page(5)",
    "win.page(6)",
    "win.page(0)",
    "view.hide::gcoOS_*",
    "view.show-all",
    "view.copy-picture",
    "view.findings",
    "view.step-slow-frame(1)",
    "view.back",
    "view.forward",
    "view.step-track(1)",
    "view.toggle-track",
    "view.toggle-track",
    "view.fit-all",
    "win.side-pane",
    "win.side-pane",
    "win.lower-pane",
    "win.lower-pane",
    "view.copy-command",
    "win.reload",
};

static struct {
    RlWindow *window;
    gboolean shown;
    guint step;
    const char *doing, *slowest;
    gint64 woke_us, longest_us, frame_began_us;
    GArray *draws, *frames;
    RlPainter *painter;
    cairo_t *cr;
} probe;

static gint timed_poll(GPollFD *fds, guint count, gint timeout)
{
    const gint64 held = g_get_monotonic_time() - probe.woke_us;
    if (g_getenv("RL_VERBOSE") && held > 20000)
        g_printerr("%s held %" G_GINT64_FORMAT " ms from %f\n", probe.doing, held / 1000,
                   (double)probe.woke_us / G_USEC_PER_SEC);
    if (held > probe.longest_us) {
        probe.longest_us = held;
        probe.slowest = probe.doing;
    }
    const gint ready = g_poll(fds, count, timeout);
    probe.woke_us = g_get_monotonic_time();
    return ready;
}

static int compare_times(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

static void print_percentile(const char *name, GArray *times)
{
    /* Folded stacks have no timeline to move. */
    if (times->len == 0)
        return;
    g_array_sort(times, compare_times);
    const gint64 us = g_array_index(times, gint64, (times->len * 99 + 99) / 100 - 1);
    g_print("%s %f\n", name, (double)us / G_USEC_PER_SEC);
}

/* The window's own timeline is only part of its height, so the same view is also painted whole. */
static void sweep(RlState *state, guint step)
{
    const RlScene *scene = rl_state_get_scene(state);
    if (step % ZOOMS == 0)
        g_object_set(state, "axis", rl_axis_words[step / ZOOMS], NULL);
    const double end = rl_axis_end(&scene->axis),
                 width = end / pow((double)scene->data->capture->n_calls / 4,
                                   (double)(step % ZOOMS) / ZOOMS);
    const double from = (end - width) * fmod(step * 0.618, 1);
    rl_state_set_visible(state, from, from + width);
    /* With the window's own heights, most of the taller picture would be empty. */
    const gint64 copied = g_get_monotonic_time();
    RlScene *tall = rl_scene_copy(scene);
    rl_heights_settle(tall, WIDTH, HEIGHT, -1);
    const gint64 began = g_get_monotonic_time();
    const RlLayout layout = rl_layout_for_window(tall, WIDTH, HEIGHT);
    rl_painter_begin(probe.painter, probe.cr, FALSE);
    rl_paint_timeline(probe.painter, &layout);
    const gint64 took = g_get_monotonic_time() - began;
    rl_scene_free(tall);
    probe.woke_us += g_get_monotonic_time() - copied;
    g_array_append_val(probe.draws, took);
    if (g_getenv("RL_VERBOSE") && took > 8000)
        g_printerr("draw %u took %" G_GINT64_FORMAT "\n", step, took);
}

static gboolean drive(gpointer unused)
{
    RlState *state = rl_document_get_state(rl_window_document(probe.window));
    gint64 age;
    double fraction;
    if (rl_task_group_get_progress(rl_state_get_tasks(state), &age, &fraction))
        return G_SOURCE_CONTINUE;
    const guint step = probe.step++, sweeps = 3 * ZOOMS, pause = 6;
    if (step < sweeps) {
        probe.doing = "zoom";
        sweep(state, step);
    } else if (step == sweeps) {
        print_percentile("draw", probe.draws);
        print_percentile("frame", probe.frames);
    } else if ((step - sweeps) / pause > G_N_ELEMENTS(tour)) {
        g_print("held %f\nslowest %s\n", (double)probe.longest_us / G_USEC_PER_SEC, probe.slowest);
        gtk_window_destroy(GTK_WINDOW(probe.window));
        return G_SOURCE_REMOVE;
    } else if ((step - sweeps) % pause == 0) {
        probe.doing = tour[(step - sweeps) / pause - 1];
        /* The tree's own actions are found from inside its page. */
        GtkWidget *focus = gtk_root_get_focus(GTK_ROOT(probe.window));
        rl_activate_detailed(
            focus && g_str_has_prefix(probe.doing, "tree.") ? focus : GTK_WIDGET(probe.window),
            probe.doing);
    }
    return G_SOURCE_CONTINUE;
}

static gboolean begin_driving(gpointer unused)
{
    RlState *state = rl_document_get_state(rl_window_document(probe.window));
    g_array_set_size(probe.frames, 0);
    probe.painter = rl_painter_new(rl_state_get_scene(state)->data->capture);
    probe.cr = cairo_create(cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT));
    cairo_paint(probe.cr);
    probe.woke_us = g_get_monotonic_time();
    g_timeout_add_full(G_PRIORITY_LOW, 20, drive, NULL, NULL);
    return G_SOURCE_REMOVE;
}

static gboolean before_paint(GSignalInvocationHint *hint, guint count, const GValue *values,
                             gpointer unused)
{
    probe.frame_began_us = g_get_monotonic_time();
    return TRUE;
}

static gboolean after_paint(GSignalInvocationHint *hint, guint count, const GValue *values,
                            gpointer unused)
{
    const gint64 now = g_get_monotonic_time();
    g_array_append_vals(probe.frames, &(gint64){now - probe.frame_began_us}, 1);
    RlWindow *window = probe.window ? NULL
                                    : RL_WINDOW(gtk_application_get_active_window(
                                          GTK_APPLICATION(g_application_get_default())));
    if (!window)
        return TRUE;
    RlDocument *document = rl_window_document(window);
    const gboolean loading = rl_document_is_loading(document);
    if (loading && !rl_state_get_scene(rl_document_get_state(document)))
        return TRUE;
    if (!probe.shown)
        g_print("shown %f\n", (double)now / G_USEC_PER_SEC);
    probe.shown = TRUE;
    if (loading && (g_getenv("RL_DRIVE") || g_getenv("RL_WHOLE")))
        return TRUE;
    probe.window = window;
    if (!loading)
        g_print("whole %f\n", (double)now / G_USEC_PER_SEC);
    if (!g_getenv("RL_DRIVE"))
        exit(EXIT_SUCCESS);
    probe.doing = "start";
    probe.woke_us = now;
    g_main_context_set_poll_func(NULL, timed_poll);
    gtk_window_set_default_size(GTK_WINDOW(window), WIDTH, HEIGHT);
    g_timeout_add(1000, begin_driving, NULL);
    return TRUE;
}

int main(int argc, char **argv)
{
    probe.draws = g_array_new(FALSE, FALSE, sizeof(gint64));
    probe.frames = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_type_class_ref(GDK_TYPE_FRAME_CLOCK);
    g_signal_add_emission_hook(g_signal_lookup("before-paint", GDK_TYPE_FRAME_CLOCK), 0,
                               before_paint, NULL, NULL);
    g_signal_add_emission_hook(g_signal_lookup("after-paint", GDK_TYPE_FRAME_CLOCK), 0, after_paint,
                               NULL, NULL);
    return rl_viewer_main(argc, argv);
}
