/* Draws drifting lanterns with OpenGL ES in an X window, at 60 frames a second, and prints how many
 * it drew. Each variant makes one of the known mistakes:
 *   compile   a new kind of lantern has its shader compiled when it first appears
 *   readback  every frame is read back
 *   upload    now and then the sky is uploaded again, with its mipmaps
 *   update    the sky's texture is changed just after it is drawn with
 *   objects   the sky's texture is made and deleted in every frame
 *   draws     each lantern has a dozen sparks, and each spark is a draw
 *   programs  with fewer sparks, the program is changed for each
 *   state     or the texture's parameters are
 *   flushes   or each is flushed
 *   contexts  or the context is released after each
 *   queries   each lantern looks up its uniform, many times over
 * "example" has both compile and upload. */
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <X11/Xlib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    SIDE = 320,
    LANTERNS = 24,
    SKY = 256,
    LARGE_SKY = 2048,
    PERIOD_NS = 16666667,
    SECOND_NS = 1000000000
};

static const char *variant = "ok";
static uint32_t pixels[LARGE_SKY * LARGE_SKY];
static EGLDisplay display;
static EGLSurface surface;
static EGLContext context;

static bool is(const char *name)
{
    return !strcmp(variant, name);
}

static void add_shader(GLuint program, GLenum kind, const char *source)
{
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint make_program(int folds)
{
    char source[512];
    snprintf(
        source, sizeof source,
        "precision highp float; uniform sampler2D sky; varying vec2 at; void main() {"
        "vec4 c = texture2D(sky, at); for (int i = 0; i < %d; i++) c += sin(c.yzwx * float(i));"
        "gl_FragColor = c; }",
        folds);
    const GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER,
               "attribute vec2 corner; uniform vec3 place; varying vec2 at; void main() {"
               "at = corner; gl_Position = vec4(place.xy + place.z * corner, 0., 1.); }");
    add_shader(program, GL_FRAGMENT_SHADER, source);
    glBindAttribLocation(program, 0, "corner");
    glLinkProgram(program);
    return program;
}

static GLuint make_sky(int side)
{
    GLuint sky;
    glGenTextures(1, &sky);
    glBindTexture(GL_TEXTURE_2D, sky);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    return sky;
}

static void draw(GLint place, float x, float y, float size)
{
    glUniform3f(place, x, y, size);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw_spark(const GLuint programs[2], GLint place, int spark, float x, float y)
{
    if (is("programs") || is("draws"))
        glUseProgram(programs[~spark & 1]);
    for (int i = 0; is("state") && i < 12; i++)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S,
                        (spark + i) & 1 ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    draw(place, x, y - (float)spark / 50, 0.02F);
    if (is("flushes"))
        glFlush();
    if (is("contexts"))
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (is("contexts"))
        eglMakeCurrent(display, surface, surface, context);
}

static void draw_lantern(const GLuint programs[2], GLint place, int number, int frame)
{
    for (int i = 0; is("queries") && i < 1500; i++)
        place = glGetUniformLocation(programs[0], "place");
    const float x = (float)number * 2 / LANTERNS - 1,
                y = (float)((frame + number * 7) % 50) / 25 - 1;
    const bool sparkles = is("programs") || is("state") || is("flushes") || is("contexts");
    draw(place, x, y, 0.06F);
    for (int spark = 0; spark < (is("draws") ? 12 : sparkles ? 6 : 0); spark++)
        draw_spark(programs, place, spark, x, y);
}

static void draw_frame(const GLuint programs[2], GLint place, GLuint *sky, int frame)
{
    const bool example = is("example");
    if (is("objects") || ((is("upload") || example) && frame % 40 == 25)) {
        glDeleteTextures(1, sky);
        *sky = make_sky(is("objects") ? LARGE_SKY / 2 : LARGE_SKY);
    }
    glClear(GL_COLOR_BUFFER_BIT);
    draw(place, -1, -1, is("update") || is("readback") ? 2 : 0.5F);
    if (is("update"))
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (int number = 0; number < LANTERNS; number++)
        draw_lantern(programs, place, number, frame);
    if ((is("compile") || example) && frame == 45) {
        const GLuint rare = make_program(12);
        glUseProgram(rare);
        draw(glGetUniformLocation(rare, "place"), 0, 0, 0.06F);
        glUseProgram(programs[0]);
    }
    if (is("readback"))
        glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static bool open_window(void)
{
    Display *const x = XOpenDisplay(NULL);
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLConfig config = NULL;
    EGLint found = 0;
    if (!x || !eglInitialize(display = eglGetDisplay(x), NULL, NULL) ||
        !eglChooseConfig(display, wanted, &config, 1, &found))
        return false;
    const Window window = XCreateSimpleWindow(x, DefaultRootWindow(x), 0, 0, SIDE, SIDE, 0, 0, 0);
    XMapWindow(x, window);
    surface = eglCreateWindowSurface(display, config, window, NULL);
    context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    return eglMakeCurrent(display, surface, surface, context);
}

/* It sleeps before the swap, so that frames end evenly. A late frame is not made up for. */
static void keep_pace(struct timespec *due)
{
    struct timespec now;
    const int64_t next = due->tv_nsec + PERIOD_NS;
    *due = (struct timespec){due->tv_sec + next / SECOND_NS, next % SECOND_NS};
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (now.tv_sec > due->tv_sec || (now.tv_sec == due->tv_sec && now.tv_nsec > due->tv_nsec))
        *due = now;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, due, NULL);
}

int main(int argc, char **argv)
{
    static const float corners[] = {0, 0, 1, 0, 0, 1, 1, 1};
    variant = argc > 1 ? argv[1] : variant;
    if (!open_window())
        return 1;
    memset(pixels, 0x60, sizeof pixels);
    const GLuint programs[] = {make_program(6), make_program(1)};
    const GLint place = glGetUniformLocation(programs[0], "place");
    GLuint sky = make_sky(SKY);
    glUseProgram(programs[0]);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(0);
    struct timespec due = {0};
    const int frames = is("compile") || is("upload") || is("example") ? 120 : 30;
    for (int frame = 0; frame < frames; frame++) {
        draw_frame(programs, place, &sky, frame);
        keep_pace(&due);
        eglSwapBuffers(display, surface);
    }
    printf("%d\n", frames);
    return 0;
}
