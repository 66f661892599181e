/* Formats a track's records on several threads, and writes the text out in order. */
#pragma once

#include <rankline/base/output.h>
#include <rankline/capture/walk.h>

/* Past this much text, a slice waits for its turn before it goes on. */
#define RL_SLICE_TEXT_BYTES ((gsize)8 << 20)

typedef struct RlOrderedWriter RlOrderedWriter;

typedef struct {
    RlWalk walk;
    guint32 first; /* steps before this were formatted by earlier slices */
    GString *text; /* append here, then call rl_text_slice_drain() */
    RlOrderedWriter *writer;
    guint number;
} RlTextSlice;

typedef void (*RlFormatSlice)(RlTextSlice *slice, gconstpointer data);

typedef struct {
    const RlCapture *capture;
    guint32 track;
    const RlRange *range;
    RlFormatSlice format;
    gconstpointer data;
    gboolean whole; /* it must be one slice */
} RlWritePlan;

/* A cancelled `progress` ends the writing early. */
void rl_write_in_order(RlOutput *output, const RlWritePlan *plan, const RlProgress *progress);

/* Waits for the slices before it, and writes its text. FALSE once writing has stopped. */
gboolean rl_text_slice_write(RlTextSlice *slice);

static inline gboolean rl_text_slice_drain(RlTextSlice *slice)
{
    return G_LIKELY(slice->text->len < RL_SLICE_TEXT_BYTES) || rl_text_slice_write(slice);
}
