/* Paints a sonar's waterfall in software and shows it with its own present(), at 25 frames a
 * second on purpose. Faults:
 *   archive  every twentieth frame compresses the survey at the highest level
 *   echoes   old echoes are never dropped, so matching them takes ever longer
 *   shallows for one stretch the filter runs with far more taps
 *   smooth   every frame blurs the picture so often that it misses its 40 ms */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <time.h>
#include <zlib.h>

#define TRACED __attribute__((noinline)) static

enum {
    WIDTH = 512,
    HEIGHT = 256,
    FRAMES = 110,
    PERIOD_NS = 40000000,
    SECOND_NS = 1000000000
};

static uint8_t ping[WIDTH * 16];
static uint8_t picture[WIDTH * HEIGHT];
static uint8_t survey[WIDTH * HEIGHT * 2];
static volatile uint32_t shown;

TRACED void sample_ping(int frame)
{
    static uint32_t noise = 1;
    uint8_t *const row = survey + (size_t)frame % 32 * sizeof ping;
    for (size_t i = 0; i < sizeof ping; i++) {
        noise = noise * 1664525 + 1013904223;
        row[i] = ping[i] = (uint8_t)(noise >> 30);
    }
}

TRACED void filter_ping(size_t taps)
{
    for (size_t i = 0; i < sizeof ping; i++) {
        uint32_t sum = 0;
        for (size_t tap = 0; tap < taps; tap++)
            sum = sum * 7 / 9 + ping[(i + tap) % sizeof ping];
        picture[i] = (uint8_t)sum;
    }
}

TRACED void match_echoes(uint32_t echoes)
{
    uint32_t nearest = 0;
    for (uint32_t echo = 0; echo < echoes; echo++)
        for (size_t i = 0; i < sizeof ping; i++)
            nearest = (nearest + ping[i] + echo) % 8191;
    shown = nearest;
}

TRACED void blur_waterfall(int passes)
{
    for (int pass = 0; pass < passes; pass++)
        for (size_t i = 1; i < sizeof picture; i++)
            picture[i] = (uint8_t)((picture[i - 1] * 2 + picture[i]) / 3);
}

TRACED void archive_survey(void)
{
    static uint8_t packed[sizeof survey];
    uLongf size = sizeof packed;
    if (compress2(packed, &size, survey, sizeof survey / 2, Z_BEST_COMPRESSION) == Z_OK)
        shown = (uint32_t)size;
}

/* Waits as a display would, but starts afresh after a late frame. */
TRACED void present(void)
{
    static struct timespec last;
    shown = (uint32_t)crc32(0, picture, sizeof picture);
    const int64_t next = last.tv_nsec + PERIOD_NS;
    const struct timespec until = {last.tv_sec + next / SECOND_NS, next % SECOND_NS};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    clock_gettime(CLOCK_MONOTONIC, &last);
}

int main(int argc, char **argv)
{
    const char *const fault = argc > 1 ? argv[1] : "ok";
    const bool archive = !strcmp(fault, "archive"), echoes = !strcmp(fault, "echoes");
    const bool shallows = !strcmp(fault, "shallows"), smooth = !strcmp(fault, "smooth");
    for (int frame = 0; frame <= FRAMES; frame++) {
        sample_ping(frame);
        filter_ping(shallows && frame >= 60 && frame < 85 ? 6000 : 96);
        match_echoes(echoes ? 30 + 28 * (uint32_t)frame : 30);
        blur_waterfall(smooth ? 280 : 4);
        if (archive && frame % 20 == 19)
            archive_survey();
        present();
    }
    return 0;
}
