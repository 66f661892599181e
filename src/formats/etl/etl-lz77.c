/* Unpacks the plain LZ77 of Microsoft's MS-XCA specification, in which buffers are compressed. */
#include "etl.h"

#define SHORTEST_MATCH 3U

typedef struct {
    const guint8 *at, *end;
    const guint8 *shared; /* a byte whose high half is left for the next long match, or NULL */
    gboolean cut;
} Packed;

static inline guint32 take(Packed *in, gsize size)
{
    if ((gsize)(in->end - in->at) < size) {
        in->cut = TRUE;
        return 0;
    }
    in->at += size;
    return (guint32)rl_etl_number(in->at - size, size);
}

static guint32 take_half_byte(Packed *in)
{
    const guint8 *shared = in->shared;
    in->shared = shared ? NULL : in->at;
    return shared ? *shared >> 4 : take(in, 1) & 15;
}

/* A match's length beyond the shortest. Each field that is full is followed by a wider one. */
static guint32 take_length(Packed *in, guint32 match)
{
    if ((match & 7) < 7)
        return match & 7;
    const guint32 half = take_half_byte(in);
    if (half < 15)
        return 7 + half;
    const guint32 byte = take(in, 1);
    if (byte < 255)
        return 7 + 15 + byte;
    const guint32 whole = take(in, 2);
    return whole > 0 ? whole : take(in, 4);
}

gsize rl_etl_unpack(const guint8 *at, const guint8 *end, guint8 *out, gsize room)
{
    Packed in = {at, end, NULL, FALSE};
    gsize done = 0;
    for (guint32 flags = 0, bit = 0; done < room; bit >>= 1) {
        if (bit == 0) {
            flags = take(&in, 4);
            bit = 1U << 31;
        }
        const guint32 item = flags & bit ? take(&in, 2) : take(&in, 1);
        const guint64 length = flags & bit ? (guint64)take_length(&in, item) + SHORTEST_MATCH : 0;
        const gsize distance = (item >> 3) + 1;
        if (in.cut || (length > 0 && (distance > done || length > room - done)))
            break;
        if (length == 0)
            out[done++] = (guint8)item;
        /* Byte by byte, since a match can overlap itself. */
        for (const gsize stop = done + (gsize)length; done < stop; done++)
            out[done] = out[done - distance];
    }
    return done;
}
