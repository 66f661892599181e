/* Times wrap around as unsigned numbers here. Whoever uses one checks its range. */
#include "clocks.h"

#define MAX_SHARED_CLOCKS 64U
#define MAX_CLOCKS 1000000U

typedef struct Clock Clock;

typedef struct {
    gint64 from_ns;
    guint64 offset;
} Offset;

/* Every link leads to a shared clock. */
typedef struct {
    Clock *to;
    RlArray offsets; /* Offset, ascending */
} Link;

struct Clock {
    guint32 id;
    gboolean incremental;
    guint64 unit_ns, last_ns;
    RlArray links;  /* Link */
    guint32 next;   /* the link that begins the shortest chain, or RL_NONE */
    guint64 routed; /* the version for which that was found */
    guint64 visit;
};

struct RlClocks {
    RlBuilder *builder;
    RlMap numbers;
    GPtrArray *all;
    guint n_shared;
    guint32 trace_clock;
    gboolean settled; /* a time has been converted to it, so it must not change */
    guint64 version;  /* of the links between shared clocks */
    guint64 visit;
};

static void free_clock(gpointer data)
{
    Clock *clock = data;
    for (gsize i = 0; i < clock->links.length; i++)
        rl_array_clear(&RL_ITEMS(&clock->links, Link)[i].offsets);
    rl_array_clear(&clock->links);
    g_free(clock);
}

RlClocks *rl_clocks_new(RlBuilder *builder)
{
    RlClocks *clocks = g_new(RlClocks, 1);
    *clocks = (RlClocks){.builder = builder,
                         .all = g_ptr_array_new_with_free_func(free_clock),
                         .trace_clock = RL_CLOCK_BOOT,
                         .version = 1};
    return clocks;
}

void rl_clocks_free(RlClocks *clocks)
{
    rl_map_clear(&clocks->numbers);
    g_ptr_array_unref(clocks->all);
    g_free(clocks);
}

static gboolean is_private(guint32 id)
{
    return id >= 64 && id < 128;
}

static guint64 key_of(guint32 sequence, guint32 id)
{
    return is_private(id) ? (guint64)sequence << 32 | id : id;
}

static Clock *find_clock(const RlClocks *clocks, guint32 sequence, guint32 id)
{
    const guint32 number = rl_map_get(&clocks->numbers, key_of(sequence, id));
    return number == RL_NONE ? NULL : clocks->all->pdata[number];
}

/* NULL once the builder has failed. */
static Clock *add_clock(RlClocks *clocks, guint32 sequence, guint32 id)
{
    Clock *clock = find_clock(clocks, sequence, id);
    if (clock)
        return clock;
    if (!is_private(id) && ++clocks->n_shared > MAX_SHARED_CLOCKS)
        rl_builder_refuse(clocks->builder, _("shared clocks"), MAX_SHARED_CLOCKS);
    if (clocks->all->len == MAX_CLOCKS)
        rl_builder_refuse(clocks->builder, _("clocks"), MAX_CLOCKS);
    if (rl_builder_error(clocks->builder) ||
        !rl_builder_need(clocks->builder,
                         rl_map_set(&clocks->numbers, key_of(sequence, id), clocks->all->len)))
        return NULL;
    clock = g_new0(Clock, 1);
    clock->id = id;
    g_ptr_array_add(clocks->all, clock);
    return clock;
}

static gboolean link_clocks(RlClocks *clocks, Clock *from, Clock *to)
{
    gsize at = 0;
    while (at < from->links.length && RL_ITEMS(&from->links, Link)[at].to != to)
        at++;
    if (at == from->links.length) {
        if (!RL_APPEND(&from->links, Link, .to = to))
            return FALSE;
        from->routed = 0;
        clocks->version += !is_private(from->id);
    }
    RlArray *offsets = &RL_ITEMS(&from->links, Link)[at].offsets;
    const Offset added = {(gint64)from->last_ns, to->last_ns - from->last_ns};
    const Offset *known = offsets->data;
    /* A clock that was set back never again uses the snapshots from before. */
    while (offsets->length > 0 && known[offsets->length - 1].from_ns >= added.from_ns)
        offsets->length--;
    return (offsets->length > 0 && known[offsets->length - 1].offset == added.offset) ||
           rl_array_append(offsets, &added, sizeof added);
}

void rl_clocks_add_snapshot(RlClocks *clocks, guint32 sequence, const Pf__Snapshot *snapshot)
{
    Clock *read[MAX_SHARED_CLOCKS + 64];
    guint count = 0;
    if (snapshot->trace_clock && !is_private(snapshot->trace_clock) && !clocks->settled) {
        clocks->trace_clock = snapshot->trace_clock;
        clocks->version++;
    }
    clocks->visit++;
    for (gsize i = 0; i < snapshot->n_readings; i++) {
        const Pf__Reading *reading = snapshot->readings[i];
        Clock *clock = add_clock(clocks, sequence, reading->clock);
        if (!clock)
            return;
        /* Only a sequence's own clock has a previous value to count from. */
        clock->incremental = reading->incremental && is_private(clock->id);
        clock->unit_ns = MAX(reading->unit_ns, 1);
        clock->last_ns = reading->value * clock->unit_ns;
        if (clock->visit != clocks->visit)
            read[count++] = clock;
        clock->visit = clocks->visit;
    }
    for (guint from = 0; from < count; from++)
        for (guint to = 0; to < count; to++)
            if (from != to && !is_private(read[to]->id))
                rl_builder_need(clocks->builder, link_clocks(clocks, read[from], read[to]));
}

/* Searches breadth first. Returns the first link of the chain, or RL_NONE. */
static guint32 find_route(RlClocks *clocks, Clock *start)
{
    struct {
        const Clock *clock;
        guint32 first;
    } queue[MAX_SHARED_CLOCKS + 1] = {{start, RL_NONE}};
    start->visit = ++clocks->visit;
    for (guint head = 0, tail = 1; head < tail; head++) {
        const Clock *clock = queue[head].clock;
        for (guint32 i = 0; i < clock->links.length; i++) {
            const Link *link = &RL_ITEMS(&clock->links, Link)[i];
            const guint32 first = head == 0 ? i : queue[head].first;
            if (link->to->visit == clocks->visit || link->offsets.length == 0)
                continue;
            if (link->to->id == clocks->trace_clock)
                return first;
            link->to->visit = clocks->visit;
            queue[tail].clock = link->to;
            queue[tail++].first = first;
        }
    }
    return RL_NONE;
}

static guint64 offset_at(const RlArray *array, gint64 ns)
{
    const Offset *offsets = array->data;
    if (offsets[array->length - 1].from_ns <= ns)
        return offsets[array->length - 1].offset;
    const gsize after = rl_array_search_time(array, sizeof(Offset), ns + 1);
    return offsets[after > 0 ? after - 1 : 0].offset;
}

gboolean rl_clocks_convert(RlClocks *clocks, guint32 sequence, guint32 id, guint64 timestamp,
                           gint64 *ns)
{
    Clock *clock = id ? find_clock(clocks, sequence, id) : NULL;
    *ns = (gint64)timestamp;
    if (!clock)
        return id == 0 || id == clocks->trace_clock;
    timestamp *= clock->unit_ns;
    if (clock->incremental)
        timestamp = clock->last_ns += timestamp;
    while (clock->id != clocks->trace_clock) {
        if (clock->routed != clocks->version)
            clock->next = find_route(clocks, clock);
        clock->routed = clocks->version;
        if (clock->next == RL_NONE)
            return FALSE;
        const Link *link = &RL_ITEMS(&clock->links, Link)[clock->next];
        timestamp += offset_at(&link->offsets, (gint64)timestamp);
        clock = link->to;
    }
    clocks->settled = TRUE;
    *ns = (gint64)timestamp;
    return TRUE;
}
