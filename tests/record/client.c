/* Is linked with the stand-in driver, and does what its arguments say, in turn. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "driver.h"

__attribute__((weak)) void glFlush(void);

static long calls = 10;

static void draw_frames(long count)
{
    for (long frame = 0; frame < count; frame++) {
        for (long i = 1; i < calls; i++)
            glGetError();
        eglSwapBuffers(NULL, NULL);
    }
}

static void check_calls(void)
{
    glClearColor(1, 2, 3, 4);
    glTexImage3D(1, 2, 3, 4, 5, 6, 7, 8, 9, "d");
    printf("sum %u\n", glClientWaitSync(NULL, 0, UINT64_C(5) << 32));
    eglSwapBuffers(NULL, NULL);
    printf("errno %d, weak %d\n", errno == EDOM, glFlush != NULL);
    /* The search begins after the library that asks, and so passes over its own function. */
    printf("next %d\n", driver_find_next("driver_find_next") != NULL);
    printf("default %d\n", ((uint32_t(*)(void))dlsym(RTLD_DEFAULT, "glGetError"))());
}

static void *run_thread(void *count)
{
    draw_frames(*(long *)count);
    pthread_setname_np(pthread_self(), "named-late");
    return NULL;
}

static void run_threads(long count)
{
    pthread_t thread;
    pthread_create(&thread, NULL, run_thread, &count);
    draw_frames(2 * count);
    pthread_join(thread, NULL);
}

static void run_child(long count)
{
    if (fork() == 0) {
        draw_frames(count);
        _exit(0);
    }
    wait(NULL);
}

static void on_signal(int number)
{
    _exit(40 + number);
}

/* It says that it is ready by making a file. */
static void await_signal(void)
{
    signal(SIGTERM, on_signal);
    fclose(fopen("ready", "w"));
    pause();
}

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void time_calls(long count)
{
    const double began = now_ns();
    for (long i = 0; i < count; i++)
        glGetError();
    printf("call %f\n", (now_ns() - began) / (double)count);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const char *sign = strchr(argv[i], '=');
        const long number = sign ? strtol(sign + 1, NULL, 10) : 0;
        const size_t length = strcspn(argv[i], "=");
#define IS(word) (length == strlen(word) && strncmp(argv[i], word, length) == 0)
        if (IS("calls"))
            calls = number;
        else if (IS("frames"))
            draw_frames(number);
        else if (IS("check"))
            check_calls();
        else if (IS("threads"))
            run_threads(number);
        else if (IS("fork"))
            run_child(number);
        else if (IS("await"))
            await_signal();
        else if (IS("time"))
            time_calls(number);
        else if (IS("raise"))
            raise((int)number);
        else if (IS("kill-group"))
            kill(0, SIGKILL);
        else if (IS("exit"))
            return (int)number;
    }
    return 0;
}
