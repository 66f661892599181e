/* Tells what a file is by its head: a format that is read, or something else. */
#pragma once

#include "reader.h"

/* NULL if no reader takes it. A file's name, which may be NULL, settles what its content leaves
 * open. */
const RlFormat *rl_recognise(const RlInput *input, const char *name);

/* What such a file is, and what to do. `name` may be NULL. The caller frees it. */
GError *rl_explain_other_file(const RlInput *input, const char *name);

gboolean rl_is_empty_database(const RlInput *input, const char *name);

/* What another tool's recording is and how to convert it (static), or NULL if it is none. */
const char *rl_explain_unread(const RlInput *input);

/* Sets `error` to why a file could not be opened. `in_folder`: the user named only its folder. */
void rl_explain_unopened(const GError *failure, const char *name, gboolean in_folder,
                         GError **error);
