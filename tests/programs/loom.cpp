// Previews a weaving pattern off screen with OpenGL ES, at 30 frames a second on purpose. It has
// no swap call: a frame ends in glFinish. It is healthy with "ok" and with "swatches" (a cache of
// 30 that fills and stays level). Faults:
//   sheen    for a while the shader loops far longer, so only the wait in glFinish grows
//   dye      a thread mixes dye while it holds the palette's mutex, which the frame needs
//   undo     each frame's undo step is never deleted
//   tension  every pick so far is relaxed again, so frames take ever longer
//   fringe   some frames tie 40 times as many knots
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <thread>
#define TRACED [[gnu::noipa]]
using namespace std::chrono_literals;

[[gnu::always_inline]] inline void twist(uint32_t turns)
{
    volatile uint32_t angle = 1;
    for (uint32_t i = 0; i < turns; i++)
        angle = angle * 13 % 32749 + i;
}

struct Palette {
    std::mutex mutex;
    TRACED void mixDye(bool locked)
    {
        const auto guard = locked ? std::unique_lock(mutex) : std::unique_lock<std::mutex>();
        twist(locked ? 36000000 : 1000000);
    }
    TRACED void pickColour()
    {
        const std::lock_guard guard(mutex);
    }
};

struct Cloth {
    uint64_t *swatches[30] = {};
    uint64_t *step = nullptr;
    TRACED static void relaxPicks(uint32_t picks)
    {
        twist(picks * 20000);
    }
    TRACED static void tieKnot()
    {
        twist(130000);
    }
    TRACED void keepSwatch(uint32_t pick)
    {
        delete swatches[pick % 30];
        swatches[pick % 30] = new uint64_t(pick);
    }
    TRACED void noteUndoStep(bool forget)
    {
        if (!forget)
            delete step;
        step = new uint64_t;
    }
    TRACED static void paint(float layers)
    {
        static const float corners[] = {-1, -1, 3, -1, -1, 3};
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
        glUniform1f(0, layers);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
};

TRACED static bool openCanvas()
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, 192, EGL_HEIGHT, 192, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint found = 0;
    if (!eglInitialize(display, nullptr, nullptr) ||
        !eglChooseConfig(display, wanted, &config, 1, &found))
        return false;
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context = eglCreateContext(display, config, nullptr, version);
    if (!eglMakeCurrent(display, surface, surface, context))
        return false;
    const char *const sources[] = {
        "attribute vec4 p; void main() { gl_Position = p; }",
        "precision highp float; uniform float n; void main() { float c = gl_FragCoord.y;"
        "for (float i = 0.; i < n; i++) c = cos(c * i); gl_FragColor = vec4(c); }"};
    const GLuint program = glCreateProgram();
    for (const int i : {0, 1}) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glEnableVertexAttribArray(0);
    return true;
}

int main(int argc, char **argv)
{
    const std::string_view fault = argc > 1 ? argv[1] : "ok";
    if (!openCanvas())
        return 1;
    Palette palette;
    Cloth cloth;
    std::thread dyer([&] {
        for (const auto pause : {700ms, 1100ms, 600ms, 900ms}) {
            std::this_thread::sleep_for(pause);
            palette.mixDye(fault == "dye");
        }
    });
    for (uint32_t pick = 0; pick < 130; pick++) {
        const auto due = std::chrono::steady_clock::now() + 33333us;
        palette.pickColour();
        Cloth::relaxPicks(fault == "tension" ? 20 + pick * 8 : 20);
        for (int knot = 0; knot < (fault == "fringe" && pick * pick % 53 == 10 ? 200 : 5); knot++)
            Cloth::tieKnot();
        if (fault == "swatches")
            cloth.keepSwatch(pick);
        cloth.noteUndoStep(fault == "undo");
        Cloth::paint(fault == "sheen" && pick >= 70 && pick < 98 ? 1600 : 3);
        glFinish();
        std::this_thread::sleep_until(due);
    }
    dyer.join();
}
