/* Runs the real programs from a shell, in the test's own folder and with no display. */
#pragma once

#include "support.h"

typedef struct {
    char *out, *err;
    int status;
} Run;

void run_clear(Run *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

/* TRUE, with the test marked as skipped, where the programs cannot be given a limit on memory. */
gboolean skip_without_memory_limits(void);

Run run_shell(const char *script);
void assert_prints(const char *script, const char *expected);
void assert_fails(const char *script, int status, const char *message);
