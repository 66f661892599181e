/* Keeps the snapshots of one machine's clocks, and finds the chain from each clock to the trace's.
 * Times wrap around as unsigned numbers here. Whoever uses one checks its range. */
#include "clocks.h"

/* A set of shared clocks is a bit for each. */
#define MAX_SHARED_CLOCKS 64U
#define MAX_CLOCKS 262144U
#define BIT(shared) ((guint64)1 << (shared))

/* What a clock showed in a snapshot. The readings of one snapshot lie together. */
typedef struct {
    guint64 ns;
    guint32 clock;
    guint32 snapshot; /* its first reading */
    guint32 next;     /* the clock's next reading, or RL_NONE */
} Reading;

typedef struct {
    gint64 from_ns;
    guint64 offset;
} Offset;

/* A snapshot of n clocks ties n² pairs, so offsets are worked out only for the links in use. */
typedef struct {
    guint32 id;
    guint32 shared; /* its number among the shared clocks, or RL_NONE */
    gboolean incremental;
    guint32 first, last; /* readings */
    guint32 target;      /* the shared clock that `offsets` lead to, or RL_NONE */
    guint32 used;        /* the last reading that they take in, or RL_NONE */
    guint64 unit_ns;     /* 0 until a snapshot has started it */
    guint64 last_ns;
    guint64 tied;    /* the shared clocks that are in a snapshot with it */
    guint64 routed;  /* the version for which `target` was found */
    RlArray offsets; /* Offset, ascending */
} Clock;

struct RlClocks {
    RlBuilder *builder;
    RlMap numbers;
    RlArray all, readings;
    guint32 shared[MAX_SHARED_CLOCKS], n_shared;
    guint32 trace_clock;
    gboolean settled; /* a time has been converted to it, so it must not change */
    guint64 version;  /* of the ties between shared clocks */
};

static Clock *clock_at(const RlClocks *clocks, guint32 number)
{
    return &RL_ITEMS(&clocks->all, Clock)[number];
}

RlClocks *rl_clocks_new(RlBuilder *builder)
{
    RlClocks *clocks = g_new(RlClocks, 1);
    *clocks = (RlClocks){.builder = builder, .trace_clock = RL_CLOCK_BOOT, .version = 1};
    return clocks;
}

void rl_clocks_free(RlClocks *clocks)
{
    for (guint32 i = 0; i < clocks->all.length; i++)
        rl_array_clear(&clock_at(clocks, i)->offsets);
    rl_array_clear(&clocks->all);
    rl_array_clear(&clocks->readings);
    rl_map_clear(&clocks->numbers);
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
    return number == RL_NONE ? NULL : clock_at(clocks, number);
}

/* Its number, or RL_NONE once the builder has failed. */
static guint32 add_clock(RlClocks *clocks, guint32 sequence, guint32 id)
{
    const guint32 known = rl_map_get(&clocks->numbers, key_of(sequence, id));
    const guint32 next = (guint32)clocks->all.length;
    if (known != RL_NONE)
        return known;
    if (!is_private(id) && clocks->n_shared == MAX_SHARED_CLOCKS)
        rl_builder_refuse(clocks->builder, _("shared clocks"), MAX_SHARED_CLOCKS);
    if (next == MAX_CLOCKS)
        rl_builder_refuse(clocks->builder, _("clocks"), MAX_CLOCKS);
    const Clock clock = {.id = id,
                         .shared = is_private(id) ? RL_NONE : clocks->n_shared,
                         .last = RL_NONE,
                         .target = RL_NONE};
    if (rl_builder_error(clocks->builder) ||
        !rl_builder_need(clocks->builder,
                         rl_array_append(&clocks->all, &clock, sizeof clock) &&
                             rl_map_set(&clocks->numbers, key_of(sequence, id), next)))
        return RL_NONE;
    if (!is_private(id))
        clocks->shared[clocks->n_shared++] = next;
    return next;
}

/* FALSE once the builder has failed. Of two readings in one snapshot, the later holds. */
static gboolean add_reading(RlClocks *clocks, guint32 number, guint32 snapshot, guint64 ns)
{
    Clock *clock = clock_at(clocks, number);
    const guint32 next = (guint32)clocks->readings.length;
    if (clock->last != RL_NONE && clock->last >= snapshot) {
        RL_ITEMS(&clocks->readings, Reading)[clock->last].ns = ns;
        return TRUE;
    }
    if (!rl_builder_need(clocks->builder,
                         next < RL_NONE &&
                             RL_APPEND(&clocks->readings, Reading, ns, number, snapshot, RL_NONE)))
        return FALSE;
    if (clock->last == RL_NONE)
        clock->first = next;
    else
        RL_ITEMS(&clocks->readings, Reading)[clock->last].next = next;
    clock->last = next;
    return TRUE;
}

void rl_clocks_tie(RlClocks *clocks, guint32 sequence, const Pf__Snapshot *snapshot)
{
    if (snapshot->trace_clock && !is_private(snapshot->trace_clock) && !clocks->settled) {
        clocks->trace_clock = snapshot->trace_clock;
        clocks->version++;
    }
    const guint32 first = (guint32)clocks->readings.length;
    guint64 shared = 0;
    for (gsize i = 0; i < snapshot->n_readings; i++) {
        const Pf__Reading *reading = snapshot->readings[i];
        const guint32 number = add_clock(clocks, sequence, reading->clock);
        const guint64 unit_ns = MAX(reading->unit_ns, 1);
        if (number == RL_NONE || !add_reading(clocks, number, first, reading->value * unit_ns))
            return;
        Clock *clock = clock_at(clocks, number);
        if (clock->shared != RL_NONE)
            shared |= BIT(clock->shared);
        /* An incremental clock means nothing before its snapshot. */
        if (clock->shared != RL_NONE || (!reading->incremental && clock->unit_ns == 0))
            clock->unit_ns = unit_ns;
    }
    for (gsize i = first; i < clocks->readings.length; i++) {
        Clock *clock = clock_at(clocks, RL_ITEMS(&clocks->readings, Reading)[i].clock);
        if (shared & ~clock->tied) {
            clock->tied |= shared;
            clock->routed = 0;
            clocks->version += clock->shared != RL_NONE;
        }
    }
}

void rl_clocks_restart(RlClocks *clocks, guint32 sequence, const Pf__Snapshot *snapshot)
{
    for (gsize i = 0; i < snapshot->n_readings; i++) {
        const Pf__Reading *reading = snapshot->readings[i];
        Clock *clock =
            is_private(reading->clock) ? find_clock(clocks, sequence, reading->clock) : NULL;
        if (clock) {
            clock->incremental = reading->incremental;
            clock->unit_ns = MAX(reading->unit_ns, 1);
            clock->last_ns = reading->value * clock->unit_ns;
        }
    }
}

/* The shared clock that begins the shortest chain, or RL_NONE. It searches breadth first, from the
 * trace's clock. */
static guint32 find_target(const RlClocks *clocks, const Clock *from)
{
    const Clock *goal = find_clock(clocks, 0, clocks->trace_clock);
    guint64 reached = 0;
    for (guint64 nearest = goal ? BIT(goal->shared) : 0; nearest != 0;) {
        guint64 further = 0;
        for (guint32 i = 0; i < clocks->n_shared; i++) {
            if (nearest & from->tied & BIT(i))
                return clocks->shared[i];
            if (nearest & BIT(i))
                further |= clock_at(clocks, clocks->shared[i])->tied;
        }
        reached |= nearest;
        nearest = further & ~reached;
    }
    return RL_NONE;
}

/* Adds an offset, if the snapshot of `reading` has the clock's target too. */
static void add_offset(RlClocks *clocks, Clock *clock, const Reading *reading)
{
    const Reading *all = clocks->readings.data, *other = &all[reading->snapshot];
    while (other->clock != clock->target)
        if (++other == all + clocks->readings.length || other->snapshot != reading->snapshot)
            return;
    RlArray *offsets = &clock->offsets;
    const Offset added = {(gint64)reading->ns, other->ns - reading->ns}, *known = offsets->data;
    /* A clock that was set back never again uses the snapshots from before. */
    while (offsets->length > 0 && known[offsets->length - 1].from_ns >= added.from_ns)
        offsets->length--;
    if (offsets->length == 0 || known[offsets->length - 1].offset != added.offset)
        rl_builder_need(clocks->builder, rl_array_append(offsets, &added, sizeof added));
}

/* Brings the clock's target and offsets up to date. */
G_NO_INLINE static void route(RlClocks *clocks, Clock *clock)
{
    const guint32 target =
        clock->routed == clocks->version ? clock->target : find_target(clocks, clock);
    const Reading *readings = clocks->readings.data;
    if (target != clock->target) {
        clock->target = target;
        clock->offsets.length = 0;
        clock->used = RL_NONE;
    }
    clock->routed = clocks->version;
    while (target != RL_NONE && clock->used != clock->last) {
        clock->used = clock->used == RL_NONE ? clock->first : readings[clock->used].next;
        add_offset(clocks, clock, &readings[clock->used]);
    }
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
    Clock *own = id ? find_clock(clocks, sequence, id) : NULL;
    *ns = (gint64)timestamp;
    if (!own || own->unit_ns == 0)
        return id == 0 || id == clocks->trace_clock;
    const guint64 own_ns = timestamp * own->unit_ns + (own->incremental ? own->last_ns : 0);
    timestamp = own_ns;
    for (Clock *clock = own; clock->id != clocks->trace_clock;
         clock = clock_at(clocks, clock->target)) {
        if (G_UNLIKELY(clock->routed != clocks->version || clock->used != clock->last))
            route(clocks, clock);
        if (clock->offsets.length == 0)
            return FALSE;
        timestamp += offset_at(&clock->offsets, (gint64)timestamp);
    }
    own->last_ns = own_ns;
    clocks->settled = TRUE;
    *ns = (gint64)timestamp;
    return TRUE;
}
