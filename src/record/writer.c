/* Empties the pool into a file: a profile.database, with marks that say whose records follow. The
 * format is in docs/files.md.
 *
 * With a limit on size, a file that reaches half of it is set aside, in place of the one before. At
 * the end the two are joined. Each is a capture by itself, in case the power fails first. */
#include "record.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define POLL_MS 5
#define MARK "\4RL"
#define START MARK "S1\n"

enum {
    TYPE_DEFINE = 1,
    TYPE_ENTER,
    TYPE_LEAVE
};

static RlOutput output;
static char earlier_path[PATH_MAX];
static bool has_earlier, failed;
static uint64_t file_bytes;
static bool named[RL_RECORD_LEAVE];
static uint32_t written[RL_CHUNKS];
static ptrdiff_t current; /* the number of the chunk whose records came last, or -1 */
/* Room for a chunk's records, and every function's name. */
static char buffer[RL_CHUNK_RECORDS * 64], *at = buffer;

bool rl_may_replace(const char *path)
{
    char head[sizeof MARK] = "";
    const int file = open(path, O_RDONLY);
    if (file < 0)
        return errno == ENOENT;
    const bool may = read(file, head, strlen(MARK)) == 0 || strcmp(head, MARK) == 0;
    close(file);
    return may;
}

static void put(const void *bytes, size_t length)
{
    at = (char *)memcpy(at, bytes, length) + length;
}

static void fail(void)
{
    if (!failed)
        rl_complain(_("%s: %s. The recording ends here, and the program goes on."), output.path,
                    strerror(errno));
    failed = true;
}

static bool write_all(int file, const char *bytes, size_t length)
{
    for (ssize_t done = 0; length > 0 && done >= 0; bytes += done, length -= (size_t)done)
        if ((done = write(file, bytes, length)) < 0)
            return false;
    return true;
}

static void flush(void)
{
    if (!failed && !write_all(output.file, buffer, (size_t)(at - buffer)))
        fail();
    file_bytes += (uint64_t)(at - buffer);
    at = buffer;
}

/* An earlier recording is emptied only now that there is something to take its place. */
static void start_file(void)
{
    if (ftruncate(output.file, 0) != 0 && errno != EINVAL)
        fail();
    put(START, strlen(START));
    put(&(uint32_t){1}, sizeof(uint32_t));
    if (has_earlier)
        put(MARK "L", 4);
    memset(named, 0, sizeof named);
    current = -1;
}

static void set_aside(void)
{
    close(output.file);
    if (rename(output.path, earlier_path) != 0 ||
        (output.file = open(output.path, O_RDWR | O_CREAT | O_EXCL, 0666)) < 0)
        fail();
    /* Where files cannot be locked, a second recorder goes unnoticed. */
    (void)!lockf(output.file, F_TLOCK, 0);
    has_earlier = true;
    file_bytes = 0;
}

static void join_files(void)
{
    const int earlier = open(earlier_path, O_WRONLY | O_APPEND);
    const off_t length = lseek(earlier, 0, SEEK_END);
    ssize_t got = lseek(output.file, 0, SEEK_SET);
    while (got >= 0 && (got = read(output.file, buffer, sizeof buffer)) > 0)
        got = write_all(earlier, buffer, (size_t)got) ? got : -1;
    if (got < 0 || rename(earlier_path, output.path) != 0) {
        rl_complain(_("%s: %s. It holds the part of the recording before %s."), earlier_path,
                    strerror(errno), output.path);
        if (ftruncate(earlier, length) != 0)
            fail();
    }
    close(earlier);
}

static void put_record(uint64_t record, uint64_t now)
{
    const uint32_t function = record & RL_RECORD_LEAVE;
    /* The time's high bits are those that put it just before now. */
    const uint64_t ns =
        now - (((now << RL_FUNCTION_BITS) - (record - function)) >> RL_FUNCTION_BITS);
    const char *name =
        function == RL_RECORD_LEAVE || named[function] ? NULL : rl_record_function(function);
    *at++ = (char)(function == RL_RECORD_LEAVE ? TYPE_LEAVE : name ? TYPE_DEFINE : TYPE_ENTER);
    if (name) {
        put(name, strlen(name) + 1);
        named[function] = true;
    }
    if (function != RL_RECORD_LEAVE)
        put(&function, sizeof function);
    put(&ns, sizeof ns);
}

static void write_chunk(RlPool *pool, ptrdiff_t number, uint32_t end)
{
    const RlChunk *chunk = &pool->chunks[number];
    const uint32_t first = written[number];
    if (output.limit > 0 && !failed && file_bytes + sizeof buffer / 4 > output.limit / 2)
        set_aside();
    if (file_bytes == 0 && !failed)
        start_file();
    if (number != current || first == 0 || chunk->closed) {
        put(MARK "T", 4);
        put(&(uint32_t){chunk->process}, sizeof(uint32_t));
        put(&chunk->thread, sizeof chunk->thread);
        put(chunk->name, sizeof chunk->name);
    }
    current = number;
    if (first == 0 && chunk->after_loss)
        put(MARK "G", 4);
    const uint64_t now = rl_record_now();
    for (uint32_t i = first; i < end; i++)
        put_record(pool->records[number][i], now);
    flush();
}

static bool is_running(uint32_t process)
{
    return (pid_t)process > 0 && (kill((pid_t)process, 0) == 0 || errno != ESRCH);
}

bool rl_pool_is_in_use(RlPool *pool)
{
    bool used = false;
    for (uint32_t i = 0; i < RL_CHUNKS; i++)
        used |= is_running(pool->chunks[i].last_process);
    return used;
}

static int compare_turns(const void *a, const void *b)
{
    return (int32_t)((*(RlChunk *const *)a)->turn - (*(RlChunk *const *)b)->turn) > 0 ? 1 : -1;
}

/* A chunk that is taken during the pass waits for the next, or it could overtake the end of its
 * thread's last one. */
static void drain(RlPool *pool)
{
    const uint32_t turn = pool->turn;
    RlChunk *taken[RL_CHUNKS];
    size_t count = 0;
    for (RlChunk *chunk = pool->chunks; chunk < pool->chunks + RL_CHUNKS; chunk++)
        if (chunk->count > 0 && (int32_t)(turn - chunk->turn) > 0)
            taken[count++] = chunk;
    qsort(taken, count, sizeof *taken, compare_turns);
    for (size_t i = 0; i < count; i++) {
        RlChunk *chunk = taken[i];
        const ptrdiff_t number = chunk - pool->chunks;
        /* A process that was killed has not closed its chunks. That matters once few are left. */
        const bool done = chunk->closed || (count > RL_CHUNKS / 2 && !is_running(chunk->process));
        const uint32_t end = chunk->count;
        if ((done || end > written[number]) && end <= RL_CHUNK_RECORDS && !failed)
            write_chunk(pool, number, end);
        written[number] = done ? 0 : end;
        if (done) {
            chunk->count = chunk->closed = 0;
            chunk->process = 0;
        }
    }
    pool->full = 0;
}

bool rl_write_recording(RlPool *pool, RlOutput given, int control)
{
    output = given;
    snprintf(earlier_path, sizeof earlier_path, "%s" RL_EARLIER, output.path);
    while (poll(&(struct pollfd){.fd = control, .events = POLLIN}, 1, POLL_MS) <= 0)
        drain(pool);
    /* If the command was killed, the program is only now following it. */
    poll(NULL, 0, POLL_MS);
    drain(pool);
    if (file_bytes == 0 && !failed)
        return false;
    if (pool->missed) {
        rl_complain("%s",
                    _("Some calls were not recorded, probably because the disk was too slow."));
        put(MARK "M", 4);
    }
    put(MARK "E", 4);
    flush();
    if (has_earlier)
        join_files();
    if (close(output.file) != 0)
        fail();
    return true;
}
