/* A library to preload that records a program as a profiling driver would: its OpenGL ES calls, and
 * the locks, waits and allocations beneath them under Vivante's names. All threads write into one
 * profile.database on a 1 ms clock. profile.threads has a byte for each record: its true thread. */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

#define MOST_RECORDS 20000000U
#define MS 1000000U

typedef struct {
    const char *name;
    void *real;
    int written;
} Function;

static struct {
    Function *function; /* NULL for an exit */
    uint64_t ns;
    unsigned char thread;
} records[MOST_RECORDS];
static atomic_uint n_records, n_threads;

static void record(Function *function)
{
    static _Thread_local __attribute__((tls_model("initial-exec"))) unsigned thread;
    struct timespec now;
    thread = thread ? thread : ++n_threads;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const unsigned i = n_records++;
    if (i < MOST_RECORDS) {
        records[i].function = function;
        records[i].ns = ((uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / MS) * MS;
        records[i].thread = (unsigned char)(thread - 1);
    }
}

__attribute__((destructor)) static void write_files(void)
{
    const unsigned made = n_records, count = made < MOST_RECORDS ? made : MOST_RECORDS;
    FILE *database = fopen("profile.database", "wb"), *threads = fopen("profile.threads", "wb");
    for (unsigned i = 0; i < count; i++) {
        Function *function = records[i].function;
        if (!function)
            fputc(3, database);
        else if (function->written++)
            fputc(2, database);
        else
            fprintf(database, "\1%s%c", function->name, 0);
        if (function)
            fwrite(&(uint32_t){(uint32_t)(uintptr_t)function}, sizeof(uint32_t), 1, database);
        fwrite(&records[i].ns, sizeof(uint64_t), 1, database);
        fputc(records[i].thread, threads);
    }
    fclose(database);
    fclose(threads);
}

/* On x86-64 and arm64 this passes on the arguments of any function that is wrapped here. */
#define PARAMETERS                                                                                 \
    long a, long b, long c, long d, long e, long f, long g, long h, long i, double w, double x,    \
        double y, double z
#define WRAP_AS(symbol, title)                                                                     \
    long wrap_##symbol(PARAMETERS) __asm__(#symbol);                                               \
    long wrap_##symbol(PARAMETERS)                                                                 \
    {                                                                                              \
        static Function function = {.name = (title)};                                              \
        function.real = function.real ? function.real : dlsym(RTLD_NEXT, #symbol);                 \
        record(&function);                                                                         \
        const long result =                                                                        \
            ((long (*)(PARAMETERS))function.real)(a, b, c, d, e, f, g, h, i, w, x, y, z);          \
        record(NULL);                                                                              \
        return result;                                                                             \
    }
#define WRAP(symbol) WRAP_AS(symbol, #symbol)

/* clang-format off */
WRAP_AS(malloc, "gcoOS_Allocate") WRAP_AS(calloc, "gcoOS_Allocate") WRAP_AS(free, "gcoOS_Free")
WRAP_AS(pthread_mutex_lock, "gcoOS_AcquireMutex") WRAP_AS(pthread_mutex_unlock, "gcoOS_ReleaseMutex")
WRAP_AS(pthread_cond_wait, "gcoOS_WaitSignal") WRAP_AS(pthread_barrier_wait, "gcoOS_WaitBarrier")
WRAP_AS(pthread_cond_signal, "gcoOS_Signal") WRAP_AS(pthread_cond_broadcast, "gcoOS_Signal")
WRAP_AS(poll, "gcoOS_DeviceControl") WRAP_AS(usleep, "gcoOS_Delay")
WRAP_AS(xcb_wait_for_reply, "gcoOS_GetDisplayInfo") WRAP_AS(xcb_flush, "gcoOS_FlushDisplay")
WRAP(eglGetDisplay) WRAP(eglGetPlatformDisplay) WRAP(glCreateProgram) WRAP(glAttachShader)
WRAP(eglInitialize) WRAP(eglChooseConfig) WRAP(eglCreateContext) WRAP(eglCreateWindowSurface)
WRAP(eglCreatePbufferSurface) WRAP(eglMakeCurrent) WRAP(eglSwapBuffers) WRAP(eglTerminate)
WRAP(glCreateShader) WRAP(glShaderSource) WRAP(glCompileShader) WRAP(glLinkProgram) WRAP(glUseProgram)
WRAP(glGenTextures) WRAP(glBindTexture) WRAP(glTexImage2D) WRAP(glDeleteTextures) WRAP(glBindBuffer)
WRAP(glBufferData) WRAP(glVertexAttribPointer) WRAP(glUniform1f) WRAP(glUniform4f) WRAP(glUniform4fv)
WRAP(glUniformMatrix4fv) WRAP(glClear) WRAP(glDrawArrays) WRAP(glReadPixels) WRAP(glFinish)
    /* clang-format on */
