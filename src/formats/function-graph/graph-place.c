/* Gives each call its start. A printed time can be tens of microseconds late, so a call moves as
 * far as it must to lie after its neighbour and inside its caller. Its length never changes. */
#include "graph.h"

/* A call that has been entered, or the track itself. */
typedef struct {
    gint64 end;
    gint64 needed; /* by the callees that are still to come */
    gsize height;  /* of the stack of calls to come, once they are done */
    gboolean unfinished;
} Frame;

typedef struct {
    RlBuilder *builder;
    const RlGraphCall *calls;
    RlArray coming; /* guint32: the next is on top */
    RlArray frames; /* Frame */
} Placer;

void rl_graph_add_instant(RlGraph *graph, RlGraphTask *task, gint64 ns, guint32 comment)
{
    RlBuilder *builder = graph->events.builder;
    const guint32 label =
        rl_names_add(&rl_builder_facts(builder)->labels, rl_names_get(&graph->comments, comment),
                     rl_names_length(&graph->comments, comment));
    rl_builder_need(builder, label != RL_NONE && RL_APPEND(&task->instants, RlInstant, ns, label));
}

/* Opens a frame for the outermost of the calls from `first` to `end`. */
static inline void open_frame(Placer *placer, Frame frame, guint32 first, guint32 end)
{
    gboolean allocated = TRUE;
    frame.height = placer->coming.length;
    for (; end > first; end -= placer->calls[end - 1].descendants + 1) {
        allocated &= RL_APPEND(&placer->coming, guint32, end - 1);
        frame.needed = rl_add_time(frame.needed, placer->calls[end - 1].duration);
    }
    rl_builder_need(placer->builder,
                    allocated && rl_array_append(&placer->frames, &frame, sizeof frame));
    if (frame.needed > RL_MAX_TICK)
        rl_builder_refuse(placer->builder, _("seconds"), RL_MAX_TICK / RL_SECOND);
}

static void leave(RlBuilder *builder, gint64 ns, gboolean unfinished)
{
    if (unfinished)
        rl_builder_abandon(builder, ns);
    else
        rl_builder_put(builder, ns, RL_LEAVE);
}

void rl_graph_place(RlGraph *graph, RlGraphTask *task, gboolean timed)
{
    RlBuilder *builder = graph->events.builder;
    Placer placer = {.builder = builder, .calls = task->calls.data};
    gint64 now = timed ? -RL_MAX_TICK : 0;
    open_frame(&placer, (Frame){.end = RL_MAX_TICK}, 0, (guint32)task->calls.length);
    while ((placer.coming.length > 0 || placer.frames.length > 1) && !rl_builder_error(builder)) {
        Frame *frame = &RL_ITEMS(&placer.frames, Frame)[placer.frames.length - 1];
        if (placer.coming.length == frame->height) {
            now = frame->end;
            leave(builder, now, frame->unfinished);
            placer.frames.length--;
            continue;
        }
        const guint32 index = RL_ITEMS(&placer.coming, guint32)[--placer.coming.length];
        const RlGraphCall *call = &placer.calls[index];
        rl_events_pace(&graph->events, index);
        if (call->comment) {
            rl_graph_add_instant(graph, task, now, call->name);
            continue;
        }
        if (timed)
            now = CLAMP(call->start, now, frame->end - frame->needed);
        frame->needed -= call->duration;
        if (call->args != RL_NONE)
            rl_builder_args(builder, call->args);
        rl_builder_put(builder, now, call->name);
        if (call->descendants == 0) {
            now += call->duration;
            leave(builder, now, call->unfinished);
            continue;
        }
        open_frame(&placer, (Frame){.end = now + call->duration, .unfinished = call->unfinished},
                   index - call->descendants, index);
    }
    rl_array_clear(&placer.coming);
    rl_array_clear(&placer.frames);
    rl_array_clear(&task->calls);
}
