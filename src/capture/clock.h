/* What a capture's timestamps reveal of its clock. */
#pragma once

#include <rankline/capture/capture.h>

/* Fills in the start, the end, the tick and the coarseness of a newly built capture. */
void rl_clock_measure(RlCapture *capture);
