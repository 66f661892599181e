/* A plug-in that is linked with the driver, for a program that is not. */
#include <dlfcn.h>
#include <stdio.h>

#include "driver.h"

void plugin_run(void);

void plugin_run(void)
{
    uint32_t (*const found)(void) = (uint32_t(*)(void))dlsym(RTLD_DEFAULT, "glGetError");
    printf("plug-in %u %u\n", glGetError(), found());
}
