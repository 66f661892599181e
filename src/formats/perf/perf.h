/* The lines that `perf script` prints. */
#pragma once

#include <rankline/capture/sample-set.h>

#include "formats/text/slice.h"

/* "1a9 shade+0x20 (/usr/bin/demo)". Only the address is always there. */
typedef struct {
    RlSlice address, symbol, module;
    gboolean inlined;
} RlPerfFrame;

/* "comm [pid/]tid [[cpu]] time: [period] event: [payload]". `-F` can remove any field. */
typedef struct {
    RlSlice comm, event;
    guint32 tid, cpu; /* or RL_NONE */
    gint64 ns;        /* or RL_UNTIMED */
    gint64 period;    /* or -1 */
    gboolean record;  /* the event is a PERF_RECORD_…, and this is no sample */
    RlSlice payload;
} RlPerfHeader;

/* Any line gives some header, if only a comm. */
RlPerfHeader rl_perf_parse_header(RlSlice line);

/* Whether it has a time or an event, which no other line has. */
static inline gboolean rl_perf_header_is_certain(const RlPerfHeader *header)
{
    return header->ns != RL_UNTIMED || header->event.length > 0;
}

gboolean rl_perf_parse_frame(RlSlice line, RlPerfFrame *frame);

/* The frame that ends a payload when there are no call chains. */
gboolean rl_perf_find_frame(RlSlice payload, RlPerfFrame *frame);

/* Whether the line begins as a frame of a call chain does: a tab, which a terminal may have turned
 * into spaces, and a padded address. */
gboolean rl_perf_is_chained(RlSlice line);

/* "  shapes.cc:11", which `-F +srcline` puts after a frame. */
gboolean rl_perf_is_source_line(RlSlice line);
