/* The .sym and .dbg files: what function lies at an address. A module is parsed when first used. */
#pragma once

#include "tasks.h"

typedef struct {
    guint64 address, size; /* with no size, it runs to the next */
    const char *name;      /* to the end of its line; NULL if this is no function */
    const char *specs[2];  /* from the .dbg file, for the entry and the exit; may be NULL */
    guint32 function;      /* RL_NONE until it is called */
} RlSymbol;

typedef struct RlSymbols RlSymbols;

/* Borrows both. `relative`: symbols count from their module's start. */
RlSymbols *rl_symbols_new(const RlUftrace *recording, RlBuilder *builder, gboolean relative);
void rl_symbols_free(RlSymbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlSymbols, rl_symbols_free)

/* The symbol at the address (borrowed), and then its module; or NULL. `session` may be NULL. */
RlSymbol *rl_symbols_find(RlSymbols *symbols, const RlSession *session, gint64 ns, guint64 address,
                          const RlMapping **mapping);

/* The builder's function for the address, which is named in hex if it has no symbol. */
guint32 rl_symbols_function(RlSymbols *symbols, const RlSession *session, gint64 ns,
                            guint64 address);

/* A C++ symbol in uftrace's short form, with no return type, parameters or template arguments:
 * "std::vector::push_back". Rust's are made readable, and any other is copied. The caller frees it.
 */
char *rl_uftrace_short_name(const char *symbol);
