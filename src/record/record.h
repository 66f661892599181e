/* What the recorder's parts share. It uses nothing of the rest of Rankline, and only the C library.
 *
 * A library, preloaded into the program, puts each thread's records into chunks of shared memory.
 * A separate process writes them out. So the program never waits for a disk, and what it has
 * recorded outlives it. */
#pragma once

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef GETTEXT_PACKAGE
#include <libintl.h>
#define _(text) gettext(text) /* NOLINT(bugprone-reserved-identifier) */
#else
#define _(text) (text)
#endif

#define RL_EXPORT __attribute__((visibility("default")))

/* The environment variable that names the shared memory. */
#define RL_POOL_VARIABLE "RANKLINE_RECORD"

/* 32 MiB, or two million calls, can wait for a slow disk. */
#define RL_CHUNKS 512U
#define RL_CHUNK_RECORDS 8192U
#define RL_THREAD_NAME_BYTES 32

/* A record has a function's number in its low bits, and as much of the time as fits above them. */
#define RL_FUNCTION_BITS 12U
#define RL_RECORD_LEAVE ((1U << RL_FUNCTION_BITS) - 1)

/* A thread owns a chunk until it sets `closed`. Then the writer frees it, by clearing `process`. */
typedef struct {
    _Alignas(64) atomic_uint process;
    atomic_uint count;
    atomic_uint closed;
    atomic_uint last_process; /* stays when it is freed */
    uint32_t turn;            /* chunks are written in this order */
    uint32_t thread;
    uint32_t after_loss;
    char name[RL_THREAD_NAME_BYTES];
} RlChunk;

typedef struct {
    atomic_uint turn;
    atomic_uint full;          /* no chunk was free, and the writer has made no pass since */
    atomic_uint missed;        /* some call was not recorded */
    atomic_uint loaded;        /* the library got into some process */
    atomic_uint never_started; /* the program could not be run */
    RlChunk chunks[RL_CHUNKS];
    uint64_t records[RL_CHUNKS][RL_CHUNK_RECORDS];
} RlPool;

/* In the library. The first gives NULL for a number that is no function's. */
RL_EXPORT const char *rl_record_function(uint32_t number);
RL_EXPORT const char *rl_record_library(void);
RL_EXPORT uint64_t rl_record_now(void);

/* log.c. Only the first record of a chunk does more than read the clock and store it. */
void rl_log_record(uint32_t function);
void rl_log_miss(void);

/* symbols.c: as strcmp(). A sanitizer replaces that, and calls dlsym() before its own can work. */
int rl_symbol_compare(const char *a, const char *b);

/* symbols.c: the first such function in an object that was loaded after this library, or NULL. */
void *rl_symbol_find(const char *name);

/* symbols.c: undoes what this library's exports do to references that mean no function: a weak one
 * to a function that is absent, and one to a variable of the same name. It looks only at objects
 * that are new since it was last called, or since rl_symbol_forget(). */
void rl_symbol_rebind(void);
void rl_symbol_forget(void);

/* writer.c, in the command. */
typedef struct {
    const char *path;
    int file;
    uint64_t limit; /* of bytes, or 0 */
} RlOutput;

/* With a limit, the part before the last is in a file with this after its name. */
#define RL_EARLIER ".earlier"

/* Whether there is no such file, or it is empty or a recording. */
bool rl_may_replace(const char *path);

/* Writes what the pool gets, until the pipe `control` is closed. False if it had nothing. */
bool rl_write_recording(RlPool *pool, RlOutput output, int control);

/* Whether a process that has made a call is still running. */
bool rl_pool_is_in_use(RlPool *pool);

__attribute__((format(printf, 1, 2))) void rl_complain(const char *format, ...);
