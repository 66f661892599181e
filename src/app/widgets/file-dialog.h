/* Asking the user for files to open, or for a place to save. */
#pragma once

#include <gtk/gtk.h>

/* `file` is borrowed. */
typedef void (*RlFileChosen)(gpointer data, GFile *file);

/* Each asks in a dialog over the window of `widget`, and calls `chosen` for every file. It is not
 * called once that window has gone. */
void rl_choose_files(GtkWidget *widget, const char *title, gboolean several, RlFileChosen chosen,
                     gpointer data);

/* Takes `data`, and frees it with `free_data`. */
void rl_choose_destination(GtkWidget *widget, const char *suggested_name, RlFileChosen chosen,
                           gpointer data, GDestroyNotify free_data);

/* The GFiles, with only the first of those that are parts of one recording. The caller unrefs. */
GPtrArray *rl_distinct_captures(const GSList *files);
