/* Drives a real window with xdotool's keys and pointer, and waits for what should follow. */
#pragma once

#include <rankline/render/timeline.h>

#include "simulate.h"
#include "support.h"
#include "window.h"

extern GSettings *driver_settings;

void driver_init(int *argc, char ***argv);

/* Opens a window, with no file if `path` is NULL, and waits until it has settled. */
RlWindow *driver_open(const char *path);
void driver_close(RlWindow *window);

/* Runs the main loop until no work is left. */
void driver_settle(RlWindow *window);

G_GNUC_PRINTF(2, 3) void xdotool(RlWindow *window, const char *format, ...);

/* Moves the pointer to a point of a widget. */
void point_at(RlWindow *window, GtkWidget *widget, double x, double y);

void click_on(RlWindow *window, GtkWidget *widget);

void activate(RlWindow *window, const char *detailed_action);

/* A widget (borrowed) under `root` by its id in a .ui file; only one that is on screen. */
gpointer find_widget(gpointer root, const char *id);

/* Whether any text on screen under `root` holds `part`. */
gboolean shows_text(gpointer root, const char *part);

/* The most recently opened window (borrowed). */
GtkWindow *newest_window(void);

/* Fails, after a minute, only if the condition never comes true. */
#define WAIT_FOR(condition)                                                                        \
    for (const gint64 deadline = g_get_monotonic_time() + 60 * (gint64)G_USEC_PER_SEC;             \
         !(condition); driver_spin())                                                              \
    g_assert_cmpint(g_get_monotonic_time(), <, deadline)

void driver_spin(void);

/* Writes a simulated capture in the test's folder. The caller frees the path. */
char *write_simulated(const char *name, RlSimulation simulation);
RlWindow *open_gles(guint32 seed);

/* Opens a window as `rankline PATH` with these options does. */
RlWindow *driver_open_with(const char *path, const RlOptions *options);

RlState *state_of(RlWindow *window);
const RlScene *scene_of(RlWindow *window);
gboolean has_selected(RlWindow *window, const char *name);
double span_of(RlWindow *window);
void point_at_rank(RlWindow *window, double share, guint32 rank);

/* Gives a window the keyboard. */
void driver_focus(RlWindow *window);
