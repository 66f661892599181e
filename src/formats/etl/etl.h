/* What the parts of the reader of Windows event traces share. The file is all little-endian. */
#pragma once

#include "formats/events/events.h"

typedef enum {
    RL_ETL_PRESENT,
    RL_ETL_FLIP,
    RL_ETL_VSYNC,
    RL_ETL_SUBMIT, /* a program puts a packet of work in its context's queue */
    RL_ETL_SYNC,   /* a wait or a signal joins that queue */
    RL_ETL_RUN,    /* a packet goes to the hardware */
    RL_ETL_DONE,   /* the hardware has finished it, or was pre-empted */
    RL_ETL_RETIRE, /* a packet leaves its queue */
} RlEtlKind;

/* An event of DxgKrnl, the graphics kernel. It holds only numbers, so that the paths and user names
 * in a recording go no further. */
typedef struct {
    gint64 ns;
    guint64 object; /* the address of a context; for a vsync, of an adapter */
    guint32 number; /* a packet's sequence number; for a vsync, the display */
    guint32 type;   /* of a packet that joins a queue */
    guint32 process;
    RlEtlKind kind;
} RlEtlEvent;

/* The header of an event's record, which comes before any extra items and the payload. */
#define RL_ETL_EVENT_HEADER 80U

typedef enum {
    RL_ETL_DECODED,
    RL_ETL_NOT_SHOWN,
    RL_ETL_UNKNOWN_LAYOUT,
} RlEtlDecoding;

/* Fills in all of `event` but its time, from a record that has at least its header. */
RlEtlDecoding rl_etl_decode(const guint8 *record, gsize size, gsize pointer_size,
                            RlEtlEvent *event);

/* Unpacks until the input ends or is wrong, or `room` is full. Returns the bytes written. */
gsize rl_etl_unpack(const guint8 *at, const guint8 *end, guint8 *out, gsize room);

/* Makes the tracks from RlEtlEvents in any order, and clears `found`. */
void rl_etl_build(const RlReading *reading, RlArray *found);

/* A number of up to 8 bytes, at any alignment. */
static inline guint64 rl_etl_number(const guint8 *at, gsize size)
{
    guint64 value = 0;
    memcpy(&value, at, size);
    return GUINT64_FROM_LE(value);
}

static inline guint32 rl_etl_u16(const guint8 *at)
{
    return (guint32)rl_etl_number(at, 2);
}

static inline guint32 rl_etl_u32(const guint8 *at)
{
    return (guint32)rl_etl_number(at, 4);
}
