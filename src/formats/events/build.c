/* Once every event is gathered: pairs the async edges, and has each lane nested. */
#include "events.h"

/* How many tracks may be tried for overlapping spans before the trace is refused. */
#define SPARE_TRIES 500000000U
#define TRIES_PER_SPAN ((guint64)1024)

static void name_kinds_not_shown(RlEvents *events)
{
    const guint32 count = rl_names_count(&events->kinds_not_shown);
    GString *kinds = g_string_new(NULL);
    for (guint32 i = 0; i < count; i++)
        g_string_append_printf(kinds, "%s%s", i ? ", " : "",
                               i < RL_MAX_KINDS_NAMED ? rl_names_get(&events->kinds_not_shown, i)
                                                      : "…");
    rl_builder_notice(events->builder, RL_NOTICE_NOT_SHOWN)->detail =
        g_string_free(kinds, count == 0);
}

static gboolean encloses(const RlSpan *outer, const RlSpan *inner)
{
    return outer->start <= inner->start && inner->start < inner->end && inner->end <= outer->end;
}

/* Neighbours in the file vote. Two equal spans enclose each other, and so cancel out. */
static gboolean children_come_first(const RlEvents *events)
{
    gint64 votes = 0;
    for (guint number = 0; number < events->lanes->len; number++) {
        const RlLane *lane = events->lanes->pdata[number];
        const RlSpan *spans = lane->spans.data;
        for (gsize i = 1; i < lane->spans.length; i++)
            votes += encloses(&spans[i], &spans[i - 1]) - encloses(&spans[i - 1], &spans[i]);
    }
    return votes > 0;
}

static guint32 track_of(const RlEvents *events, guint32 lane)
{
    return lane == RL_NONE ? RL_NONE : ((const RlLane *)events->lanes->pdata[lane])->track;
}

static void give_wakes_their_tracks(const RlEvents *events)
{
    RlArray *wakes = &rl_builder_facts(events->builder)->wakes;
    for (gsize i = 0; i < wakes->length; i++) {
        RlWake *wake = &RL_ITEMS(wakes, RlWake)[i];
        wake->waiter = track_of(events, wake->waiter);
        wake->waker = track_of(events, wake->waker);
    }
    rl_array_sort(wakes, sizeof(RlWake), rl_compare_times);
}

void rl_events_build(RlEvents *events)
{
    RlBuilder *builder = events->builder;
    if (rl_builder_error(builder))
        return;
    rl_name_lanes(events);
    name_kinds_not_shown(events);
    events->children_first = children_come_first(events);
    rl_pair_async_edges(events);
    rl_finish_pairing(events);
    guint64 budget = SPARE_TRIES;
    for (gboolean async = FALSE; async <= TRUE; async++) {
        for (guint i = 0; i < events->lanes->len && !rl_builder_error(builder); i++) {
            RlLane *lane = events->lanes->pdata[i];
            if (lane->async != async)
                continue;
            rl_array_sort(&lane->instants, sizeof(RlInstant), rl_compare_times);
            budget += TRIES_PER_SPAN * (lane->edges.length + lane->spans.length);
            rl_nest_lane(events, lane, &budget);
        }
    }
    give_wakes_their_tracks(events);
    for (guint i = 0; i < rl_builder_facts(builder)->series->len; i++) {
        RlSeries *series = rl_builder_facts(builder)->series->pdata[i];
        rl_array_sort(&series->samples, sizeof(RlSample), rl_compare_times);
    }
}
