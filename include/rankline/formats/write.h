/* Writing a range of a capture in other formats. Failures stay in the output until it is finished,
 * and cancelling ends the writing early. Nothing here takes ownership. */
#pragma once

#include <rankline/base/output.h>
#include <rankline/capture/range.h>
#include <rankline/capture/timestamp.h>

typedef struct {
    RlTimeStyle time;
    gboolean tree, fold, durations;
} RlListingStyle;

void rl_write_listing(RlOutput *output, const RlCapture *capture, const RlRange *range,
                      const RlListingStyle *style);

/* Appends the line that the listing has for one call; with a `label`, that in place of its name.
 * A label that is the track's name gives the track's heading. */
void rl_listing_append_line(GString *out, const RlCapture *capture, RlCallRef call,
                            const char *label, const RlListingStyle *style);

/* The format holds one track. Calls are clipped to the range. */
void rl_write_database(RlOutput *output, const RlCapture *capture, guint32 track,
                       const RlRange *range, const RlProgress *progress);

/* With `spread`, times are Spread positions, and each track's name says so. */
void rl_write_chrome(RlOutput *output, const RlCapture *capture, const RlRange *range,
                     gboolean spread, const RlProgress *progress);
