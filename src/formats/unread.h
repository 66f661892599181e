/* Other tools' recordings that have no reader here. */
#pragma once

#include "formats/io/input.h"

/* What the file is and how to convert it (static), or NULL if it is none of those. */
const char *rl_explain_unread(const RlInput *input);
