/* The wrappers that time each function, and the ways in which a program comes by them.
 *
 * One name can stand for several functions: those of OpenGL ES 1 and 2, or a layer's and the
 * driver's beneath it. So each name has a few wrappers, and each wrapper one target. The first is
 * exported, for calls that are linked. The others are given out by dlsym() and eglGetProcAddress(),
 * and only for what those really found. */
#include "record.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define WRAPPERS 4U
#define LINKED 0U

#define PROCEDURE FUNCTION
#define LOOKUP FUNCTION

#define FUNCTION(result, name, parameters, arguments) NUMBER_##name,
enum {
#include "functions.h"
    N_FUNCTIONS
};
#undef FUNCTION
_Static_assert(N_FUNCTIONS <= RL_RECORD_LEAVE, "a record has too few bits for the functions");

#define FUNCTION(result, name, parameters, arguments) #name,
static const char *const names[] = {
#include "functions.h"
};
#undef FUNCTION

#define FUNCTION(result, name, parameters, arguments)                                              \
    static result name##_0 parameters;                                                             \
    static __typeof__(name##_0) name##_1, name##_2, name##_3;                                      \
    RL_EXPORT result name parameters __attribute__((alias(#name "_0")));
#include "functions.h"
#undef FUNCTION

#define FUNCTION(result, name, parameters, arguments) {name##_0, name##_1, name##_2, name##_3},
static void *const wrappers[][WRAPPERS] = {
#include "functions.h"
};
#undef FUNCTION
#undef PROCEDURE
#undef LOOKUP

static _Atomic(void *) targets[N_FUNCTIONS][WRAPPERS];

const char *rl_record_function(uint32_t number)
{
    return number < N_FUNCTIONS ? names[number] : NULL;
}

const char *rl_record_library(void)
{
    Dl_info info;
    return dladdr(names, &info) ? info.dli_fname : NULL;
}

static int compare_names(const void *name, const void *entry)
{
    return rl_symbol_compare(name, *(const char *const *)entry);
}

/* N_FUNCTIONS if there is no such function. */
static uint32_t number_of(const char *name)
{
    const char *const *entry =
        name ? bsearch(name, names, N_FUNCTIONS, sizeof *names, compare_names) : NULL;
    return entry ? (uint32_t)(entry - names) : N_FUNCTIONS;
}

/* Starts a call, and returns the function to call. */
__attribute__((noinline)) static void *enter(uint32_t number, uint32_t wrapper)
{
    void *target = atomic_load_explicit(&targets[number][wrapper], memory_order_relaxed);
    if (!target)
        targets[number][wrapper] = target = rl_symbol_find(names[number]);
    if (!target) {
        /* The loader would have ended the program in the same way. */
        fprintf(stderr, "symbol lookup error: undefined symbol: %s\n", names[number]);
        _exit(127);
    }
    rl_log_record(number);
    return target;
}

/* If every wrapper has another target, the function goes unrecorded rather than astray. */
__attribute__((noinline)) static void *wrap(uint32_t number, void *function)
{
    if (!function || number == N_FUNCTIONS)
        return function;
    for (uint32_t i = 0; i < WRAPPERS; i++) {
        void *target = NULL;
        if (function == wrappers[number][i] ||
            (i != LINKED &&
             (atomic_compare_exchange_strong(&targets[number][i], &target, function) ||
              target == function)))
            return wrappers[number][i];
    }
    /* A target whose library has been unloaded gives up its wrapper. */
    for (uint32_t i = LINKED + 1; i < WRAPPERS; i++) {
        void *target = targets[number][i];
        if (!dladdr(target, &(Dl_info){0}) &&
            atomic_compare_exchange_strong(&targets[number][i], &target, function))
            return wrappers[number][i];
    }
    rl_log_miss();
    return function;
}

#define WRAPPER(body, result, name, parameters, arguments, wrapper)                                \
    static result name##_##wrapper parameters                                                      \
    {                                                                                              \
        __typeof__(name##_0) *target = (__typeof__(target))enter(NUMBER_##name, wrapper);          \
        body(result, target arguments);                                                            \
    }
#define DEFINE(...)                                                                                \
    WRAPPER(__VA_ARGS__, 0) WRAPPER(__VA_ARGS__, 1) WRAPPER(__VA_ARGS__, 2) WRAPPER(__VA_ARGS__, 3)
#define RETURN_NOTHING(result, call)                                                               \
    call;                                                                                          \
    rl_log_record(RL_RECORD_LEAVE)
#define RETURN_VALUE(result, call)                                                                 \
    result value = call;                                                                           \
    rl_log_record(RL_RECORD_LEAVE);                                                                \
    return value
#define RETURN_WRAPPER(result, call) RETURN_VALUE(result, wrap(number_of(a0), call))
#define PROCEDURE(...) DEFINE(RETURN_NOTHING, __VA_ARGS__)
#define FUNCTION(...) DEFINE(RETURN_VALUE, __VA_ARGS__)
#define LOOKUP(...) DEFINE(RETURN_WRAPPER, __VA_ARGS__)
#include "functions.h"

__attribute__((always_inline)) static inline void *real_dlsym(void *handle, const char *name)
{
    static _Atomic(__typeof__(dlsym) *) real;
    if (!real)
        real = (__typeof__(dlsym) *)rl_symbol_find("dlsym");
    return real(handle, name);
}

/* What a search of the default scope would find without this library. That scope includes the
 * libraries of the plug-in that asks. */
__attribute__((noinline)) static void *find_hidden(void *handle, uint32_t number,
                                                   const void *caller)
{
    Dl_info info;
    void *plugin =
        handle == RTLD_DEFAULT && !real_dlsym(RTLD_NEXT, names[number]) && dladdr(caller, &info)
            ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
            : NULL;
    void *found = plugin ? real_dlsym(plugin, names[number]) : NULL;
    if (plugin)
        dlclose(plugin);
    /* A failure must come last, to leave its message for dlerror(). */
    return found && found != wrappers[number][LINKED] ? found
                                                      : real_dlsym(RTLD_NEXT, names[number]);
}

RL_EXPORT void *dlsym(void *restrict handle, const char *restrict name)
{
    /* A library that was just opened is most often entered by way of this. */
    rl_symbol_rebind();
    const uint32_t number = number_of(name);
    /* The real one knows its caller by the return address, so this must compile to a jump. */
    if (number == N_FUNCTIONS || (handle == RTLD_NEXT && rl_symbol_find(name)))
        return real_dlsym(handle, name);
    void *found = real_dlsym(handle, name);
    if (found == wrappers[number][LINKED])
        found = find_hidden(handle, number, __builtin_return_address(0));
    return wrap(number, found);
}

/* A driver that is loaded again may lie elsewhere. */
RL_EXPORT int dlclose(void *handle)
{
    const int result = ((__typeof__(dlclose) *)rl_symbol_find("dlclose"))(handle);
    for (uint32_t number = 0; number < N_FUNCTIONS; number++)
        targets[number][LINKED] = NULL;
    rl_symbol_forget();
    return result;
}

/* AddressSanitizer would otherwise refuse to run, because its library does not come first. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
RL_EXPORT const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
/* NOLINTEND(bugprone-reserved-identifier) */
