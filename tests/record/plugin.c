/* A plug-in that is linked with the driver, for a program that is not. */
#include <dlfcn.h>
#include <stdio.h>

#include "driver.h"

void plugin_run(void);

/* Hand-written loaders keep a function's address under the function's own name. */
uint8_t (*glIsVertexArrayOES)(uint32_t array);
/* The driver lacks this one. */
__attribute__((weak)) void glFlush(void);

void plugin_run(void)
{
    uint32_t (*const found)(void) = (uint32_t(*)(void))dlsym(RTLD_DEFAULT, "glGetError");
    printf("plug-in %u %u\n", glGetError(), found());
    glIsVertexArrayOES = (uint8_t(*)(uint32_t))eglGetProcAddress("glIsVertexArrayOES");
    printf("variable %d, weak %d\n", glIsVertexArrayOES(7), glFlush != NULL);
}
