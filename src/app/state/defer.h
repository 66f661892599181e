/* Freeing gigabytes and writing a small file can each hold the main loop too long. */
#pragma once

#include <glib.h>

/* Runs `function(data)` on a background thread, in the order of these calls. NULL data is skipped.
 */
void rl_defer(GDestroyNotify function, gpointer data);

/* Waits for all that was deferred. */
void rl_defer_finish(void);
