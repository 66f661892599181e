/* What the stand-in driver has. */
#pragma once

#include <stdint.h>

void glClearColor(float red, float green, float blue, float alpha);
void glTexImage3D(uint32_t a, int32_t b, int32_t c, int32_t d, int32_t e, int32_t f, int32_t g,
                  uint32_t h, uint32_t i, const void *pixels);
uint32_t glClientWaitSync(void *sync, uint32_t flags, uint64_t timeout);
uint32_t glGetError(void);
uint32_t eglSwapBuffers(void *display, void *surface);
void *eglGetProcAddress(const char *name);
void *driver_find_next(const char *name);
