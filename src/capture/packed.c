/* A loop of a fixed length over items of a fixed width becomes vector instructions. */
#include <rankline/capture/packed.h>

#define GUINT8_TO_LE(number) (number)

#define PACK(bits, out, numbers, base)                                                             \
    for (gsize i = 0; i < RL_BLOCK_RECORDS; i++) {                                                 \
        const guint##bits number = (guint##bits)((guint64)(numbers)[i] - (guint64)(base));         \
        memcpy((out) + i * sizeof number, &(guint##bits){GUINT##bits##_TO_LE(number)},             \
               sizeof number);                                                                     \
    }

#define UNPACK(bits, in, numbers, base)                                                            \
    for (gsize i = 0; i < RL_BLOCK_RECORDS; i++) {                                                 \
        guint##bits number;                                                                        \
        memcpy(&number, (in) + i * sizeof number, sizeof number);                                  \
        (numbers)[i] = (__typeof__(*(numbers)))((guint64)(base) + GUINT##bits##_TO_LE(number));    \
    }

#define FOR_WIDTH(width, CONVERT, ...)                                                             \
    if ((width) <= 1)                                                                              \
        CONVERT(8, __VA_ARGS__)                                                                    \
    else if ((width) == 2)                                                                         \
        CONVERT(16, __VA_ARGS__)                                                                   \
    else if ((width) == 4)                                                                         \
        CONVERT(32, __VA_ARGS__)                                                                   \
    else                                                                                           \
        CONVERT(64, __VA_ARGS__)

void rl_pack_ticks(guint8 *restrict out, guint width, const gint64 *restrict ticks, gint64 base)
{
    FOR_WIDTH(width, PACK, out, ticks, base)
}

void rl_unpack_ticks(const guint8 *restrict in, guint width, gint64 *restrict ticks, gint64 base)
{
    FOR_WIDTH(width, UNPACK, in, ticks, base)
}

void rl_pack_functions(guint8 *restrict out, guint width, const guint32 *restrict functions)
{
    FOR_WIDTH(width, PACK, out, functions, 0)
}

void rl_unpack_functions(const guint8 *restrict in, guint width, guint32 *restrict functions)
{
    FOR_WIDTH(width, UNPACK, in, functions, 0)
}
