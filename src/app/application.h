/* The viewer as a whole: its settings, its theme and its entry point. */
#pragma once

#include <gtk/gtk.h>

/* The caller unrefs each. */
GSettings *rl_settings_new(GError **error);
GtkApplication *rl_application_new(GSettings *settings);

/* Call it before any thread starts. */
void rl_application_prepare_environment(void);

/* Keeps GTK's dark preference in step with the desktop's, or with the user's choice. */
void rl_follow_theme(GSettings *settings);

/* The whole program. The benchmark runs it too. */
int rl_viewer_main(int argc, char **argv);
