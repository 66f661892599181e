/* The libFuzzer entry point. Each reader's target is built with its own FUZZED_FORMAT. */
#include "exercise.h"

#ifndef FUZZED_FORMAT
#define FUZZED_FORMAT NULL
#endif

int LLVMFuzzerTestOneInput(const guint8 *data, size_t length);

int LLVMFuzzerTestOneInput(const guint8 *data, size_t length)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    exercise(data, length, FUZZED_FORMAT);
    return 0;
}
