/* Formats a track's records on several threads, and writes the text out in order. */
#pragma once

#include <rankline/base/output.h>
#include <rankline/capture/walk.h>

/* Past this much text, a part waits for its turn before it goes on. */
#define RL_PART_BYTES ((gsize)8 << 20)

typedef struct RlParts RlParts;

typedef struct {
    RlWalk walk;
    guint32 first; /* steps before this were formatted by earlier parts */
    GString *text; /* append here, then call rl_part_drain() */
    RlParts *parts;
    guint number;
} RlPart;

typedef void (*RlFormatPart)(RlPart *part, gconstpointer data);

typedef struct {
    const RlCapture *capture;
    guint32 track;
    const RlRange *range;
    RlFormatPart format;
    gconstpointer data;
    gboolean whole; /* it must be one part */
} RlPartsPlan;

/* A cancelled `progress` ends the writing early. */
void rl_write_in_parts(RlOutput *output, const RlPartsPlan *plan, const RlProgress *progress);

/* Waits for the parts before it, and writes its text. FALSE once writing has stopped. */
gboolean rl_part_write(RlPart *part);

static inline gboolean rl_part_drain(RlPart *part)
{
    return G_LIKELY(part->text->len < RL_PART_BYTES) || rl_part_write(part);
}
