/* Spread gives each record a position of its own, in nanoseconds since the capture's start, inside
 * the tick that its clock read. A coarse clock's tick is shared by what each step is likely to
 * cost, and hiding then moves nothing. A fine clock's is shared evenly. */
#pragma once

#include <rankline/capture/capture.h>

/* The width that Spread shares out among the records of one tick. */
gint64 rl_spread_width(const RlFacts *facts);

/* Works out all the costs now, so that no later reader has to wait for them. */
void rl_spread_prepare(const RlCapture *capture);

/* n_records gives the end of the last tick. */
double rl_spread_position(const RlCapture *capture, guint32 track, guint32 record);

/* The same for each record of a block, many times faster. */
void rl_spread_block(const RlCapture *capture, guint32 track, guint32 block,
                     double positions[RL_BLOCK_RECORDS]);

/* A position that is after the record's, before the next one's, and in the record's tick. */
double rl_spread_after(const RlCapture *capture, guint32 track, guint32 record);

/* The first record at or after a position. `hint` is any record, best one nearby. */
guint32 rl_spread_record(const RlCapture *capture, guint32 track, double at, guint32 hint);

/* The position where the capture ends. */
double rl_spread_end(const RlCapture *capture);

/* The absolute time of a position, rounded down and kept inside the capture. */
gint64 rl_spread_time(const RlFacts *facts, double at);
