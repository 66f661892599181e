/* A thread that fills buffers ahead of the one that uses them. */
#pragma once

#include <rankline/base/base.h>

typedef struct RlPipeline RlPipeline;

/* Returns FALSE for the last buffer. */
typedef gboolean (*RlFill)(gpointer buffer, gpointer data);

/* Starts filling `count` buffers of `size` bytes. With a single buffer, or no core or thread to
 * spare, each is filled when it is taken. */
RlPipeline *rl_pipeline_start(RlFill fill, gpointer data, gsize size, guint count);

/* Waits for the next buffer, which is borrowed until it is given back. Not for after the last. */
gpointer rl_pipeline_take(RlPipeline *pipeline);
void rl_pipeline_give_back(RlPipeline *pipeline, gpointer buffer);

/* Stops once the buffer being filled is done, and frees them all. */
void rl_pipeline_free(RlPipeline *pipeline);
