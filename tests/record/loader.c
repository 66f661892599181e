/* Finds its functions only at run time, and prints what it sees. Usage: loader DRIVER OTHER PLUGIN
 */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

typedef uint32_t (*GetError)(void);

static void look_for(const char *where, void *handle, const char *name)
{
    const int found = dlsym(handle, name) != NULL;
    printf("%s %s: found %d, error %d\n", where, name, found, dlerror() != NULL);
}

int main(int argc, char **argv)
{
    void *self = dlopen(NULL, RTLD_LAZY), *driver = dlopen(argv[1], RTLD_LAZY),
         *other = dlopen(argv[2], RTLD_LAZY);
    look_for("default", RTLD_DEFAULT, "glGetError");
    look_for("self", self, "glGetError");
    look_for("next", RTLD_NEXT, "glFlush");
    look_for("driver", driver, "glFlush");
    look_for("driver", driver, "glGetError");
    const GetError first = (GetError)dlsym(driver, "glGetError"),
                   second = (GetError)dlsym(other, "glGetError");
    printf("makers %u %u, same %d\n", first(), second(), first == dlsym(driver, "glGetError"));

    void *(*const get)(const char *) = (void *(*)(const char *))dlsym(driver, "eglGetProcAddress");
    printf("extension %d, absent %d\n", ((uint8_t(*)(uint32_t))get("glIsVertexArrayOES"))(7),
           get("glFlush") == NULL);
    dlclose(other);
    ((void (*)(void))dlsym(dlopen(argv[3], RTLD_LAZY), "plugin_run"))();
    return 0;
}
