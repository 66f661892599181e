/* Random keys and clicks in real windows, which never wait for work to end. RL_MONKEY_SECONDS and
 * RL_MONKEY_SEED choose another run, and --verbose lists what is done. A seed fixes the choices,
 * but not how far the work has got when each one lands. */
#include <gdk/x11/gdkx.h>

#include "panels/export/export.h"
#include "window-driver.h"

#define DEFAULT_SECONDS 12
#define MAX_WINDOWS 3
#define DEAF_INPUTS 500
#define ONE_OF(monkey, array) (array)[pick((monkey)->random, G_N_ELEMENTS(array))]

typedef struct {
    GRand *random;
    char *captures[6];
    RlWindow *window;  /* borrowed for one step: the newest of ours */
    GtkWindow *target; /* likewise: the window or dialog that takes input */
    guint inputs, changes;
    guint inputs_at_change;
} Monkey;

/* Its widgets can go while xdotool starts, so that may fail. */
G_GNUC_PRINTF(2, 3) static void send_input(Monkey *monkey, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *rest = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *command = g_strconcat("xdotool ", rest, NULL);
    g_auto(GStrv) words = NULL;
    g_test_message("%s", command);
    g_assert_true(g_shell_parse_argv(command, NULL, &words, NULL));
    g_autoptr(GSubprocess) process =
        g_subprocess_newv((const char *const *)words,
                          G_SUBPROCESS_FLAGS_STDERR_SILENCE | G_SUBPROCESS_FLAGS_INHERIT_FDS, NULL);
    g_assert_nonnull(process);
    while (g_subprocess_get_identifier(process))
        driver_spin();
    g_assert_true(g_subprocess_wait(process, NULL, NULL));
    monkey->inputs += (guint)g_subprocess_get_successful(process);
}

static gulong x_window(gpointer widget)
{
    return gdk_x11_surface_get_xid(gtk_native_get_surface(gtk_widget_get_native(widget)));
}

static gboolean dismiss(gpointer dialog)
{
    if (gtk_widget_get_mapped(dialog))
        gtk_dialog_response(dialog, GTK_RESPONSE_CANCEL);
    return G_SOURCE_REMOVE;
}

static gboolean swallow_presses(GtkEventController *controller, GdkEvent *event)
{
    const GdkEventType type = gdk_event_get_event_type(event);
    return type == GDK_KEY_PRESS || type == GDK_BUTTON_PRESS;
}

static gboolean ignore_link(void)
{
    return TRUE;
}

static void count_change(Monkey *monkey)
{
    monkey->changes++;
    monkey->inputs_at_change = monkey->inputs;
}

/* The ways out of the test's folder: a file dialog takes no input, and a link leads nowhere. */
static gboolean on_any_map(GSignalInvocationHint *hint, guint count, const GValue *values,
                           gpointer monkey)
{
    GtkWidget *widget = g_value_get_object(values);
    if (GTK_IS_FILE_CHOOSER_DIALOG(widget)) {
        GtkEventController *shield = gtk_event_controller_legacy_new();
        gtk_event_controller_set_propagation_phase(shield, GTK_PHASE_CAPTURE);
        g_signal_connect(shield, "event", G_CALLBACK(swallow_presses), NULL);
        gtk_widget_add_controller(widget, shield);
        g_timeout_add_full(G_PRIORITY_DEFAULT, 100, dismiss, g_object_ref(widget), g_object_unref);
    } else if (GTK_IS_ABOUT_DIALOG(widget)) {
        g_signal_connect(widget, "activate-link", G_CALLBACK(ignore_link), NULL);
    } else if (RL_IS_WINDOW(widget)) {
        g_signal_connect_swapped(state_of(RL_WINDOW(widget)), "notify::call",
                                 G_CALLBACK(count_change), monkey);
    }
    return TRUE;
}

/* Two warnings are GTK's own, and it carries on. It miscounts presses when its title bar or a popup
 * takes over a drag, and it ignores a key that scrolls a list which is not laid out yet. */
static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, gsize count,
                                  gpointer unused)
{
    for (gsize i = 0; i < count; i++)
        if (g_str_equal(fields[i].key, "MESSAGE") &&
            (strstr(fields[i].value, "Broken accounting of active state") ||
             strstr(fields[i].value, "failed to scroll to given position")))
            return G_LOG_WRITER_HANDLED;
    return g_log_writer_default(level, fields, count, NULL);
}

static gboolean is_control(GtkWidget *widget)
{
    static const char *const nodes[] = {"button", "checkbutton", "modelbutton", "text", "textview",
                                        "tab",    "scrollbar",   "separator",   NULL};
    return g_strv_contains(nodes, gtk_widget_get_css_name(widget));
}

static gboolean is_canvas(GtkWidget *widget)
{
    return GTK_IS_DRAWING_AREA(widget) || GTK_IS_LIST_VIEW(widget) || GTK_IS_LIST_BOX(widget);
}

static gboolean is_menu(GtkWidget *widget)
{
    return GTK_IS_POPOVER(widget);
}

static gboolean is_cancel(GtkWidget *widget)
{
    return g_strcmp0(gtk_buildable_get_buildable_id(GTK_BUILDABLE(widget)), "cancel") == 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the window's widgets */
static void collect(GtkWidget *widget, gboolean (*test)(GtkWidget *), GPtrArray *found)
{
    if (!gtk_widget_get_mapped(widget))
        return;
    if (test(widget))
        g_ptr_array_add(found, widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        collect(child, test, found);
}

static GtkWidget *any_widget(const Monkey *monkey, gpointer root, gboolean (*test)(GtkWidget *))
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    collect(root, test, found);
    return found->len > 0 ? found->pdata[pick(monkey->random, found->len)] : NULL;
}

/* Moves to any point of `widget`, or of the window if that is NULL, and then does `input`. */
static void send_at(Monkey *monkey, GtkWidget *widget, const char *input)
{
    widget = widget ? widget : GTK_WIDGET(monkey->target);
    GtkNative *native = gtk_widget_get_native(widget);
    double left, top, x = g_rand_double(monkey->random) * gtk_widget_get_width(widget),
                      y = g_rand_double(monkey->random) * gtk_widget_get_height(widget);
    /* Most calls are near the top. */
    if (GTK_IS_DRAWING_AREA(widget) && g_rand_boolean(monkey->random))
        y /= 2;
    gtk_native_get_surface_transform(native, &left, &top);
    gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), x, y, &x, &y);
    send_input(monkey, "mousemove --window %lu %d %d %s", x_window(widget), MAX((int)(left + x), 0),
               MAX((int)(top + y), 0), input);
}

static void press_keys(Monkey *monkey)
{
    static const char *const keys[] = {"w w w",      "s",
                                       "a",          "d",
                                       "f",          "0",
                                       "1",          "2",
                                       "3",          "Page_Up",
                                       "Page_Down",  "bracketleft",
                                       "braceleft",  "bracketright",
                                       "braceright", "F6",
                                       "F6 Down",    "Up",
                                       "Down",       "Left",
                                       "Right",      "ctrl+Up",
                                       "ctrl+Down",  "c",
                                       "comma",      "period",
                                       "r",          "Escape",
                                       "ctrl+f",     "Return",
                                       "F3",         "shift+F3",
                                       "h",          "F6 Down h",
                                       "shift+h",    "m",
                                       "Menu",       "shift+Right",
                                       "shift+Down", "ctrl+c",
                                       "ctrl+a",     "End",
                                       "Home",       "Tab",
                                       "shift+Tab",  "space",
                                       "BackSpace",  "F5",
                                       "alt+Left",   "alt+Left",
                                       "alt+Right",  "alt+0 Return",
                                       "F9 F9",      "ctrl+F9",
                                       "n",          "Delete",
                                       "ctrl+z",     "t",
                                       "shift+t"};
    const char *first = ONE_OF(monkey, keys), *second = ONE_OF(monkey, keys);
    send_input(monkey, "key --delay 2 %s %s", first, second);
}

static void press_rare_key(Monkey *monkey)
{
    static const char *const keys[] = {"ctrl+e", "ctrl+e", "ctrl+shift+c", "ctrl+shift+l",
                                       "ctrl+v", "ctrl+o", "F1",           "F5"};
    send_input(monkey, "key %s", ONE_OF(monkey, keys));
}

static void switch_page(Monkey *monkey)
{
    send_input(monkey, "key alt+%u", 1 + pick(monkey->random, 7));
}

static void type_text(Monkey *monkey)
{
    static const char *const starts[] = {"", "key ctrl+a", "key ctrl+f", "key F6 Down m"};
    static const char *const texts[] = {"gl",  "gco*", "glClear", "*",    "2",   "0",
                                        "5ms", "[x",   "<b>&",    "1e99", "\"a", "a;b"};
    const char *start = ONE_OF(monkey, starts), *text = ONE_OF(monkey, texts);
    send_input(monkey, "%s type --delay 2 '%s'", start, text);
    if (pick(monkey->random, 4))
        send_input(monkey, "key Return");
}

static void click_control(Monkey *monkey)
{
    send_at(monkey, any_widget(monkey, monkey->target, is_control), "click --delay 0 1");
}

static void click_cancel(Monkey *monkey)
{
    send_at(monkey, any_widget(monkey, monkey->target, is_cancel), "click --delay 0 1");
}

static void click_canvas(Monkey *monkey)
{
    static const char *const clicks[] = {"click --delay 0 1",
                                         "click --delay 0 1",
                                         "click --delay 0 3",
                                         "click --delay 0 3",
                                         "click --repeat 2 --delay 5 1",
                                         "click --repeat 6 --delay 2 4",
                                         "click --repeat 3 --delay 2 5",
                                         "keydown shift click --delay 0 5 keyup shift"};
    GtkWidget *widget = any_widget(monkey, monkey->target, is_canvas);
    send_at(monkey, widget, ONE_OF(monkey, clicks));
}

/* Some drags have a key pressed in their middle. None starts on the title bar, and one on the
 * window's edge is undone, as GTK cannot place a menu that points off the screen. */
static void drag(Monkey *monkey)
{
    static const char *const meanwhile[] = {"", "", "", "key h", "key 3", "key F5", "key alt+3"};
    const int dx = g_rand_int_range(monkey->random, -150, 150),
              dy = g_rand_int_range(monkey->random, -40, 40);
    const gboolean shift = pick(monkey->random, 3) == 0;
    g_autofree char *input =
        g_strdup_printf("%s mousedown 1 %s mousemove_relative -- %d %d sleep 0.02 %s "
                        "mousemove_relative -- %d %d mouseup 1 sleep 0.01 windowmove %lu 0 0",
                        shift ? "keydown shift" : "", shift ? "keyup shift" : "", dx, dy,
                        ONE_OF(monkey, meanwhile), dx, dy, x_window(monkey->target));
    GtkWidget *content = gtk_window_get_child(monkey->target);
    GtkWidget *widget =
        any_widget(monkey, content, pick(monkey->random, 5) ? is_canvas : is_control);
    if (widget)
        send_at(monkey, widget, input);
}

static void resize(Monkey *monkey)
{
    const guint width = 1024 + pick(monkey->random, 600), height = 600 + pick(monkey->random, 400);
    send_input(monkey, "windowsize %lu %u %u", x_window(monkey->window), width, height);
}

static void compare(Monkey *monkey)
{
    g_autofree char *uri = g_filename_to_uri(ONE_OF(monkey, monkey->captures), NULL, NULL);
    g_test_message("compare with %s", uri);
    gtk_widget_activate_action(GTK_WIDGET(monkey->window), "view.compare-with", "s", uri);
}

/* As if a file dialog had been answered. */
static void export(Monkey *monkey)
{
    g_autofree char *path = test_path("export.json", NULL);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    const RlScene *scene = scene_of(monkey->window);
    g_test_message("export");
    if (scene)
        rl_export_start(state_of(monkey->window),
                        &(RlExport){.picture = {.scene = scene, .range = rl_scene_visible(scene)},
                                    .format = RL_EXPORT_JSON},
                        file);
}

static void open_capture(Monkey *monkey)
{
    g_autoptr(GFile) file = g_file_new_for_path(ONE_OF(monkey, monkey->captures));
    g_test_message("open %s", g_file_peek_path(file));
    RlDocument *document = rl_document_new(driver_settings, NULL);
    rl_document_open(document, file, NULL);
    rl_window_new(GTK_APPLICATION(g_application_get_default()), document);
}

static void close_window(Monkey *monkey)
{
    send_input(monkey, "key ctrl+%c", pick(monkey->random, 5) ? 'w' : 'q');
}

static void act(Monkey *monkey)
{
    static const struct {
        void (*run)(Monkey *monkey);
        guint weight;
    } actions[] = {{press_keys, 50},  {click_canvas, 40}, {click_control, 40}, {drag, 20},
                   {switch_page, 16}, {type_text, 14},    {click_cancel, 5},   {press_rare_key, 5},
                   {compare, 3},      {resize, 3},        {export, 1},         {open_capture, 2},
                   {close_window, 2}};
    guint total = 0, i = 0;
    for (gsize k = 0; k < G_N_ELEMENTS(actions); k++)
        total += actions[k].weight;
    for (guint lot = pick(monkey->random, total); lot >= actions[i].weight; i++)
        lot -= actions[i].weight;
    actions[i].run(monkey);
}

static void check_scene(const RlScene *scene)
{
    g_assert_cmpfloat(scene->from, >=, 0);
    g_assert_cmpfloat(scene->from, <, scene->to);
    g_assert_cmpfloat(scene->view.scroll, >=, 0);
    if (rl_call_exists(scene->selected))
        g_assert_cmpuint(scene->selected.index, <,
                         rl_track_row(rl_capture_track(scene->data->capture, scene->selected.track),
                                      scene->selected.rank)
                             ->length);
}

/* Checks each of our windows, and finds the newest. Returns how many there are. */
static guint survey(Monkey *monkey)
{
    GListModel *windows = gtk_window_get_toplevels();
    guint count = 0;
    monkey->target = newest_window();
    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
        if (gtk_window_get_modal(window) && gtk_widget_get_visible(GTK_WIDGET(window)))
            monkey->target = window;
        if (!RL_IS_WINDOW(window))
            continue;
        monkey->window = RL_WINDOW(window);
        count++;
        if (scene_of(monkey->window))
            check_scene(scene_of(monkey->window));
    }
    return count;
}

static void close_target(const Monkey *monkey)
{
    g_test_message("close a %s", G_OBJECT_TYPE_NAME(monkey->target));
    /* With no window manager GTK moves windows itself, and a drag must end before its window. */
    g_autoptr(GtkWindow) target = g_object_ref(monkey->target);
    gdk_display_sync(gdk_display_get_default());
    for (guint i = 0; i < 100 && g_main_context_pending(NULL); i++)
        driver_spin();
    gtk_window_close(target);
}

static void step(Monkey *monkey)
{
    const guint windows = survey(monkey);
    if (windows == 0) {
        open_capture(monkey);
        return;
    }
    if (monkey->inputs - monkey->inputs_at_change > DEAF_INPUTS)
        g_error("the window no longer takes input");
    GtkWidget *menu = any_widget(monkey, monkey->target, is_menu);
    const gboolean in_dialog = !RL_IS_WINDOW(monkey->target);
    const gboolean blank = !in_dialog && !scene_of(monkey->window) &&
                           !rl_document_is_loading(rl_window_document(monkey->window));
    if (menu && pick(monkey->random, 4))
        send_at(monkey, any_widget(monkey, menu, is_control), "click --delay 0 1");
    else if (windows > MAX_WINDOWS || ((in_dialog || blank) && pick(monkey->random, 6) == 0))
        close_target(monkey);
    else if (!menu && !gtk_window_is_active(monkey->target) && pick(monkey->random, 3))
        /* There is no window manager to do this. */
        send_input(monkey, "windowraise %lu windowfocus %lu", x_window(monkey->target),
                   x_window(monkey->target));
    else
        act(monkey);
}

static char *write_trace(const RlSimulation *simulation)
{
    g_autoptr(RlCapture) capture = rl_simulate_threads(simulation, NULL);
    const RlRange whole = rl_range_whole(capture);
    RlOutput *output = open_output();
    rl_write_chrome(output, capture, &whole, FALSE, NULL);
    g_autoptr(GString) bytes = finish_output(output);
    return test_path("tracks.json", bytes);
}

/* More tracks than the window has room for. */
static char *write_crowd(void)
{
    g_autoptr(GString) json = g_string_new("[");
    for (int i = 0; i < 3000; i++)
        g_string_append_printf(
            json,
            "%s{\"ph\":\"X\",\"name\":\"ns::Job<int>::step%d()\",\"pid\":1,\"tid\":%d,\"ts\":%d,\"dur\":%d}",
            i ? "," : "", i % 17, i / 10, i + 40 * (i % 10 / 5), 30 - 5 * (i % 5));
    return test_path("crowd.json", g_string_append(json, "]"));
}

static char *write_samples(void)
{
    g_autoptr(GString) script = g_string_new(NULL);
    for (int i = 0; i < 3000; i++)
        g_string_append_printf(script,
                               "demo %d 1.%06d: 250000 cpu-clock:u:\n\t10 leaf%d+0x1 (/demo)\n"
                               "\t20 work%d+0x1 (/demo)\n\t30 main+0x1 (/demo)\n\n",
                               100 + i % 3, i * 250, i / 7 % 11, i / 90 % 4);
    return test_path("samples.txt", script);
}

static guint32 number_from(const char *variable, guint32 otherwise)
{
    guint64 number = otherwise;
    if (g_getenv(variable))
        g_assert_true(
            g_ascii_string_to_unsigned(g_getenv(variable), 10, 0, G_MAXUINT32, &number, NULL));
    return (guint32)number;
}

static void test_monkey(void)
{
    const RlSimulation threads = {
        .seed = 2, .calls = 30000, .tick_ns = RL_MS, .sleeper = TRUE, .loader = TRUE};
    g_autoptr(GRand) random = g_rand_new_with_seed(number_from("RL_MONKEY_SEED", 1));
    Monkey monkey = {
        .random = random,
        .captures = {
            write_simulated("one", (RlSimulation){.seed = 1, .calls = 20000, .tick_ns = RL_MS}),
            write_simulated("threads", threads), write_trace(&threads), write_crowd(),
            write_samples(),
            write_simulated("large",
                            (RlSimulation){.seed = 3, .calls = 1500000, .tick_ns = RL_MS})}};
    /* GTK leaks a little when a transition is cut short. */
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
    g_type_class_unref(g_type_class_ref(GTK_TYPE_WIDGET));
    g_signal_add_emission_hook(g_signal_lookup("map", GTK_TYPE_WIDGET), 0, on_any_map, &monkey,
                               NULL);

    const gint64 end = g_get_monotonic_time() +
                       number_from("RL_MONKEY_SECONDS", DEFAULT_SECONDS) * (gint64)G_USEC_PER_SEC;
    /* On a slow machine it goes on until it has done something. */
    while (g_get_monotonic_time() < end || monkey.inputs < 50) {
        step(&monkey);
        driver_spin();
    }
    g_test_message("%u inputs, %u changes of state", monkey.inputs, monkey.changes);
    g_assert_cmpuint(monkey.changes, >, 0);

    while (newest_window())
        gtk_window_destroy(newest_window());
    /* Dropped tasks end in their own time, and must not be taken for leaks. */
    driver_close(driver_open(NULL));
    for (gsize i = 0; i < G_N_ELEMENTS(monkey.captures); i++)
        g_free(monkey.captures[i]);
}

int main(int argc, char **argv)
{
    g_log_set_writer_func(write_log, NULL, NULL);
    driver_init(&argc, &argv);
    g_test_add_func("/monkey/survives", test_monkey);
    return g_test_run();
}
