/* Makes the names of Rust functions readable. */
#pragma once

#include <glib.h>

/* The path of a Rust function, without what tells its instances apart: "r::geo::twice". `name` is
 * a symbol in either mangling, or an old one as a C++ demangler leaves it, and needs no NUL.
 * Returns NULL, at little cost, for any other name. The caller frees the result. */
char *rl_rust_name(const char *name, gsize length);
