/* Builds a capture from a short script of a program's calls. Times are milliseconds.
 *
 *   draw=5  draw/upload=5    a call, and nested calls; `backticks` protect spaces and braces
 *   =5                       time between calls
 *   SWAP~16                  a call that lasts until the next multiple of 16
 *   main{ a=1 b=2 }          a call and what it calls; with no name, only a group
 *   60*draw=5  60*{ ... }    repeats; the outermost repeat numbers the turns from 1
 *   [3,7-9,%10]link=30       only in those turns, and in every tenth
 *   draw=1,2,4  draw=5+0.1   any number may cycle with the turns, or grow in each
 *   #heap=100                a sample of the trace's own counter
 *   |                        the next thread, from time 0; threads are named t1, t2...
 *   TICK=4                   the clock's step, which is otherwise a nanosecond
 *
 * SWAP is eglSwapBuffers. OFF and PRE are uftrace's names for being blocked and pre-empted. */
#pragma once

#include "support.h"

RlCapture *capture_of_script(const char *script);

/* The same as Chrome JSON, for the command line. The caller frees it. */
GString *json_of_script(const char *script);
