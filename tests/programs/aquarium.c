/* Draws a fish tank with OpenGL ES in an X window, at 50 frames a second. Faults:
 *   murky    for a while the water's shader loops far longer, so only the swap's wait grows
 *   shoal    now and then a frame draws 30 times as many fish
 *   mirror   the reflection's framebuffer is never deleted
 *   startup  the caustics are baked in too much detail before the first frame */
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <X11/Xlib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

#define TRACED __attribute__((noinline)) static

enum {
    SIDE = 160,
    FRAMES = 120,
    PERIOD_NS = 20000000,
    SECOND_NS = 1000000000
};
enum {
    CORNER,
    STEPS
};

static volatile uint32_t light;

TRACED void add_shader(GLuint program, GLenum kind, const char *source)
{
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

TRACED void prepare_scene(void)
{
    const GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER,
               "attribute vec2 corner; attribute float steps; varying float n;"
               "void main() { n = steps; gl_Position = vec4(corner, 0., 1.); }");
    add_shader(program, GL_FRAGMENT_SHADER,
               "precision highp float; varying float n; void main() { float c = gl_FragCoord.x;"
               "for (float i = 0.; i < n; i++) c = sin(c + i); gl_FragColor = vec4(c); }");
    glBindAttribLocation(program, CORNER, "corner");
    glBindAttribLocation(program, STEPS, "steps");
    glLinkProgram(program);
    glUseProgram(program);
    glEnableVertexAttribArray(CORNER);
}

TRACED void bake_caustics(uint32_t rays)
{
    for (uint32_t i = 0; i < rays; i++)
        light = light * 31 % 65521 + i;
}

TRACED void draw_water(float steps)
{
    static const float corners[] = {-1, -1, 3, -1, -1, 3};
    glVertexAttribPointer(CORNER, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glVertexAttrib1f(STEPS, steps);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

TRACED void draw_fish(int fish)
{
    static const float corners[] = {0, 0, 0.02F, 0, 0, 0.02F};
    for (uint32_t joint = 0; joint < 100000; joint++)
        light = light * 31 % 65521 + (uint32_t)fish;
    glVertexAttribPointer(CORNER, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

TRACED void draw_reflection(bool forget)
{
    GLuint target = 0;
    glGenFramebuffers(1, &target);
    if (!forget)
        glDeleteFramebuffers(1, &target);
}

TRACED void keep_pace(struct timespec *due)
{
    const int64_t next = due->tv_nsec + PERIOD_NS;
    const struct timespec until = {due->tv_sec + next / SECOND_NS, next % SECOND_NS};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    clock_gettime(CLOCK_MONOTONIC, due);
}

int main(int argc, char **argv)
{
    const char *const fault = argc > 1 ? argv[1] : "ok";
    const bool murky = !strcmp(fault, "murky"), shoal = !strcmp(fault, "shoal");
    const bool mirror = !strcmp(fault, "mirror");
    Display *const x = XOpenDisplay(NULL);
    if (!x)
        return 1;
    const Window window = XCreateSimpleWindow(x, DefaultRootWindow(x), 0, 0, SIDE, SIDE, 0, 0, 0);
    XMapWindow(x, window);
    EGLDisplay display = eglGetDisplay(x);
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLConfig config = NULL;
    EGLint found = 0;
    if (!eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, wanted, &config, 1, &found))
        return 1;
    EGLSurface surface = eglCreateWindowSurface(display, config, window, NULL);
    if (!eglMakeCurrent(display, surface, surface,
                        eglCreateContext(display, config, NULL, version)))
        return 1;
    prepare_scene();
    bake_caustics(strcmp(fault, "startup") != 0 ? 500000 : 600000000);
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    for (int frame = 0; frame <= FRAMES; frame++) {
        draw_water(murky && frame >= 50 && frame < 80 ? 1500 : 2);
        const bool crowded = shoal && (frame == 23 || frame == 41 || frame == 86 || frame == 97);
        for (int fish = 0; fish < (crowded ? 120 : 4); fish++)
            draw_fish(fish);
        draw_reflection(mirror);
        eglSwapBuffers(display, surface);
        keep_pace(&due);
    }
    return !eglTerminate(display);
}
