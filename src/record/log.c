/* Puts the calling thread's records into the pool. It takes no lock, and never waits. */
#include "record.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Before 2.30, glibc has no gettid(). */
#ifdef __linux__
#include <sys/syscall.h>
#define gettid() syscall(SYS_gettid)
#endif

typedef struct {
    RlChunk *chunk;
    uint64_t *records;
    uint32_t room;
    bool lost;
} Thread;

static RlPool *pool;
static pthread_key_t thread_end;
static _Thread_local Thread self __attribute__((tls_model("initial-exec")));

uint64_t rl_record_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

/* The name is read again, since a thread is often named after it has started. */
static void close_chunk(void *unused)
{
    if (self.chunk) {
        pthread_getname_np(pthread_self(), self.chunk->name, RL_THREAD_NAME_BYTES);
        atomic_store(&self.chunk->closed, 1);
    }
    self = (Thread){.lost = self.lost};
}

static void forget_parent(void)
{
    self = (Thread){0};
}

static void open_pool(void)
{
    const char *name = getenv(RL_POOL_VARIABLE);
    const int memory = name ? shm_open(name, O_RDWR, 0) : -1;
    if (memory < 0)
        return;
    RlPool *mapped = mmap(NULL, sizeof *pool, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    close(memory);
    if (mapped == MAP_FAILED || pthread_key_create(&thread_end, close_chunk) != 0)
        return;
    pthread_atfork(NULL, NULL, forget_parent);
    pool = mapped;
    atomic_store(&pool->loaded, 1);
}

/* Another library's constructor may make a call before this one has run. */
__attribute__((constructor)) static void start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const int saved = errno;
    pthread_once(&once, open_pool);
    errno = saved;
}

__attribute__((destructor)) static void stop(void)
{
    close_chunk(NULL);
}

void rl_log_miss(void)
{
    start();
    if (pool)
        atomic_store(&pool->missed, 1);
}

static bool take_chunk(void)
{
    start();
    close_chunk(NULL);
    for (uint32_t tries = 0; pool && tries < RL_CHUNKS && !atomic_load(&pool->full); tries++) {
        const uint32_t turn = atomic_fetch_add(&pool->turn, 1);
        RlChunk *chunk = &pool->chunks[turn % RL_CHUNKS];
        if (!atomic_compare_exchange_strong(&chunk->process, &(unsigned){0}, (unsigned)getpid()))
            continue;
        chunk->last_process = chunk->process;
        chunk->turn = turn;
        chunk->thread = (uint32_t)gettid();
        chunk->after_loss = self.lost;
        pthread_getname_np(pthread_self(), chunk->name, RL_THREAD_NAME_BYTES);
        pthread_setspecific(thread_end, chunk);
        self = (Thread){chunk, pool->records[turn % RL_CHUNKS], RL_CHUNK_RECORDS, false};
        return true;
    }
    if (pool)
        atomic_store(&pool->full, 1);
    rl_log_miss();
    self.lost = true;
    return false;
}

void rl_log_record(uint32_t function)
{
    if (self.room == 0 && !take_chunk())
        return;
    *self.records++ = rl_record_now() << RL_FUNCTION_BITS | function;
    atomic_store_explicit(&self.chunk->count, RL_CHUNK_RECORDS - --self.room, memory_order_release);
}
