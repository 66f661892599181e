/* Turning one thread of a uftrace recording into a track. */
#pragma once

#include "records.h"
#include "schedule.h"

/* Makes the builder's next track of one thread's records and its time off the processor. */
void rl_uftrace_read_thread(const RlUftraceReading *reading, const RlThreadFile *file,
                            const RlSchedule *schedule);
