/* What both command-line programs do on standard error. */
#pragma once

#include <rankline/capture/capture.h>

/* Sets up the locale and signals. From then on a lack of memory, wherever it is met, ends the
 * program with a message and status 1. */
void rl_terminal_init(const char *program);

/* Static. It shows a percentage once work has gone on for a while, on a terminal only. */
const RlProgress *rl_terminal_progress(void);

/* Erases the progress line. */
void rl_terminal_clear(void);

/* `file` may be NULL. */
void rl_terminal_note(const char *message, const char *file);
void rl_terminal_print_notices(const RlCapture *capture, const char *file);

/* Prints the error, about `file` unless that is NULL, and returns the exit status for it. */
int rl_terminal_fail(const GError *error, const char *file);

/* Notes what the lines of a sampled profile's listing are, or refuses one with no time order. */
gboolean rl_terminal_may_list(const RlCapture *capture, GError **error);
