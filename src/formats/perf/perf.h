/* The lines that `perf script` prints. */
#pragma once

#include <rankline/capture/sample-set.h>

#include "formats/text/lines.h"

/* perf pads an address to this, which tells it from other numbers. */
#define RL_ADDRESS_COLUMNS 16U

/* "1a9 shade+0x20 (/usr/bin/demo)". Only the address is always there. */
typedef struct {
    RlSlice address, symbol, module;
    gboolean inlined;
} RlPerfFrame;

/* "comm [pid/]tid [[cpu]] [misc] [date] time: [period] event: [payload]". `-F` can remove any
 * field. */
typedef struct {
    RlSlice comm, event;
    RlSlice task;     /* the comm with the tid */
    guint32 tid, cpu; /* or RL_NONE */
    gint64 ns;        /* or RL_UNTIMED */
    gint64 period;    /* or -1 */
    gboolean timed;   /* it has that field, though perf may have put no true time there */
    gboolean record;  /* the event is a PERF_RECORD_…, and this is no sample */
    RlSlice payload;
} RlPerfHeader;

/* Any line gives some header, if only a comm. */
RlPerfHeader rl_perf_parse_header(RlSlice line);

/* Whether it has a time or an event, which no other line has. */
static inline gboolean rl_perf_header_is_certain(const RlPerfHeader *header)
{
    return header->timed || header->event.length > 0;
}

gboolean rl_perf_parse_frame(RlSlice line, RlPerfFrame *frame);

/* The frame that ends a payload when there are no call chains. */
gboolean rl_perf_find_frame(RlSlice payload, RlPerfFrame *frame);

/* Whether the line begins as a frame of a call chain does: a tab, which a terminal may have turned
 * into spaces, and a padded address. */
gboolean rl_perf_is_chained(RlSlice line);

/* "  shapes.cc:11", which `-F +srcline` puts after a frame. */
gboolean rl_perf_is_source_line(RlSlice line);

/* Without the fields that can follow a sample's frame: registers, branches, its instruction and its
 * pages. */
RlSlice rl_perf_without_trailer(RlSlice text);

typedef enum {
    RL_PERF_TID = 1,
    RL_PERF_TIME = 2,
    RL_PERF_EVENT = 4,
    RL_PERF_HEADER = 8, /* call chains can come with none */
    RL_PERF_FRAMES = 16,
    RL_PERF_CHAINS = 32, /* the frames are on lines of their own */
} RlPerfFields;

/* What `-F` chose for a file. */
typedef struct {
    guint fields;
    gboolean deltas; /* each time counts from the one before */
} RlPerfLayout;

/* FALSE if the head of the input has no samples. */
gboolean rl_perf_find_layout(const RlInput *input, RlPerfLayout *layout);

/* Whether the header that was parsed from `line` is one of this layout. Where that has no tid, a
 * number that was taken for one is given back to the comm. */
gboolean rl_perf_layout_takes(const RlPerfLayout *layout, RlPerfHeader *header, RlSlice line);

/* The RlLineTest, for a layout or NULL. */
gboolean rl_perf_fits(RlSlice line, gconstpointer layout);
