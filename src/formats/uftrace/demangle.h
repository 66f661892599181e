/* C++ symbols, named as uftrace names them. */
#pragma once

#include <glib.h>

/* A C++ symbol in uftrace's short form, with no return type, parameters or template arguments:
 * "std::vector::push_back". Any other symbol is copied. The caller frees it. */
char *rl_uftrace_short_name(const char *symbol);
