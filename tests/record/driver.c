/* A stand-in for a driver. Built again with another MAKER, it stands for a second one. */
#include "driver.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

static int64_t sum;

void glClearColor(float red, float green, float blue, float alpha)
{
    sum += (int64_t)(red + 10 * green + 100 * blue + 1000 * alpha);
}

/* Its last arguments go on the stack. */
void glTexImage3D(uint32_t a, int32_t b, int32_t c, int32_t d, int32_t e, int32_t f, int32_t g,
                  uint32_t h, uint32_t i, const void *pixels)
{
    sum += (int64_t)a + b + c + d + e + f + g + h + i + *(const char *)pixels;
}

uint32_t glClientWaitSync(void *sync, uint32_t flags, uint64_t timeout)
{
    return (uint32_t)(timeout >> 32) + (uint32_t)sum;
}

uint32_t glGetError(void)
{
    return MAKER;
}

uint32_t eglSwapBuffers(void *display, void *surface)
{
    errno = EDOM;
    return 1;
}

static uint8_t is_vertex_array(uint32_t array)
{
    return array == 7;
}

void *eglGetProcAddress(const char *name)
{
    return strcmp(name, "glIsVertexArrayOES") == 0 ? (void *)is_vertex_array : NULL;
}

/* As a library does that wraps the C library's functions. */
void *driver_find_next(const char *name)
{
    void *volatile found = dlsym(RTLD_NEXT, name);
    return found;
}
