/* Usage: painters THREADS [FRAME]. The main thread draws frames off screen with OpenGL ES. Each
 * further thread starts in that frame, makes its own context, and uploads textures at its own pace.
 */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define SIDE 256
#define FRAMES 100
#define MOST_THREADS 100

static EGLDisplay display;
static EGLConfig config;
static atomic_int finished, uploaders;

static EGLSurface open_canvas(void)
{
    const EGLint size[] = {EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, version));
    return surface;
}

static void *upload(void *unused)
{
    static const unsigned char pixels[SIDE * SIDE * 4];
    const unsigned pause_us = 23000 + 7000 * (unsigned)(uploaders++ % 5);
    open_canvas();
    while (!finished) {
        GLuint texture;
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        glFinish();
        glDeleteTextures(1, &texture);
        usleep(pause_us);
    }
    return unused;
}

static void use_program(void)
{
    const char *const sources[] = {
        "attribute vec4 p; void main() { gl_Position = p; }",
        "precision highp float; uniform vec4 c; void main() { gl_FragColor = sin(c * gl_FragCoord); }"};
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glEnableVertexAttribArray(0);
}

int main(int argc, char **argv)
{
    static const float corners[] = {-1, -1, 3, -1, -1, 3};
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_NONE};
    const int threads = argc > 1 ? atoi(argv[1]) : 1, join_at = argc > 2 ? atoi(argv[2]) : 10;
    pthread_t others[MOST_THREADS];
    EGLint found = 0;
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (threads > MOST_THREADS || !eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, wanted, &config, 1, &found))
        return 1;
    EGLSurface surface = open_canvas();
    use_program();
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 1; frame == join_at && i < threads; i++)
            pthread_create(&others[i], NULL, upload, NULL);
        glClear(GL_COLOR_BUFFER_BIT);
        for (int layer = 0; layer < 6; layer++) {
            glUniform4f(0, (float)frame, (float)layer, 1, 1);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        eglSwapBuffers(display, surface);
        glFinish();
        usleep(12000);
    }
    finished = 1;
    for (int i = 1; i < threads; i++)
        pthread_join(others[i], NULL);
    return 0;
}
