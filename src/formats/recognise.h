/* Tells what a file is by its head: a format that is read, or something else. */
#pragma once

#include "reader.h"

/* NULL if no reader takes it. */
const RlFormat *rl_recognise(const RlInput *input);

/* The same, but a file's name, which may be NULL, settles what its content leaves open. */
const RlFormat *rl_recognise_named(const RlInput *input, const char *name);

/* What such a file is, and what to do. `name` may be NULL. The caller frees it. */
GError *rl_explain_other_file(const RlInput *input, const char *name);

gboolean rl_is_empty_database(const RlInput *input, const char *name);
