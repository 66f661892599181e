#include <rankline/stats.h>

#include <math.h>
#include <rankline/timestamp.h>
#include <rankline/walk.h>

/* Below this many records a second thread costs more than it saves. */
#define PARALLEL_RECORDS 50000U

typedef struct {
    RlTotals totals;
    gint64 open; /* calls of this entry on the stack */
} Entry;

typedef struct {
    gint64 start_ns;
    Entry *caller;
} Frame;

/* One thread's share: a track's calls before the record `split`, or from there on. */
typedef struct {
    const RlCapture *capture;
    const RlGrouping *grouping;
    RlJob job;
    guint32 track, split;
    RlRange range;
    Entry *entries;
} Part;

static inline void count_call(RlTotals *totals, gint64 ns)
{
    totals->calls++;
    if (G_UNLIKELY(ns < totals->min_ns))
        totals->min_ns = ns;
    if (G_UNLIKELY(ns > totals->max_ns))
        totals->max_ns = ns;
}

static inline Entry *entry_of(Entry *entries, const guint32 *groups, const RlCall *call)
{
    return &entries[groups ? groups[call->function] : call->function];
}

/* Inlined once with a grouping and once without. */
static inline __attribute__((always_inline)) void
total_steps(const Part *part, const guint32 *groups, const guint8 *waits)
{
    const guint32 split = part->split;
    g_auto(RlWalk) walk;
    rl_walk_init(&walk, part->capture, part->track, &part->range, &part->job);
    g_autofree Frame *stack = g_new0(Frame, rl_track_ranks(walk.track) + 1);
    Entry outside = {0}, *top = &outside, *entries = part->entries;
    gint64 last_ns = part->range.from.ns;
    guint32 open_waits = 0;
    for (RlStep step = {0}; rl_walk_next(&walk, &step); last_ns = step.ns) {
        /* NOLINTBEGIN(clang-analyzer-core.NullDereference): every leave follows its enter */
        if (step.ns != last_ns) {
            top->totals.self_ns = rl_add_time(top->totals.self_ns, step.ns - last_ns);
            top->totals.samples++;
            if (open_waits > 0)
                top->totals.waiting_ns = rl_add_time(top->totals.waiting_ns, step.ns - last_ns);
        }
        if (step.enters) {
            stack[step.rank] = (Frame){step.ns, top};
            top = entry_of(entries, groups, step.call);
            top->open++;
            open_waits += waits ? waits[step.call->function] : 0;
            continue;
        }
        const gint64 ns = step.ns - stack[step.rank].start_ns;
        if (G_LIKELY(--top->open == 0))
            top->totals.total_ns = rl_add_time(top->totals.total_ns, ns);
        if (G_LIKELY(step.call->enter >= split || step.call->leave < split))
            count_call(&top->totals, ns);
        open_waits -= waits ? waits[step.call->function] : 0;
        top = stack[step.rank].caller;
        /* NOLINTEND(clang-analyzer-core.NullDereference) */
    }
}

static gpointer total_part(gpointer data)
{
    const Part *part = data;
    if (part->grouping->groups || part->grouping->waits)
        total_steps(part, part->grouping->groups, part->grouping->waits);
    else
        total_steps(part, NULL, NULL);
    return NULL;
}

static void total_track(Part parts[2], guint32 track, const RlRange *range)
{
    const RlCapture *capture = parts[0].capture;
    const RlTrack *calls = rl_capture_track(capture, track);
    const RlRecords records = rl_range_records(capture, range, track);
    const gboolean parallel = records.end - records.first >= PARALLEL_RECORDS;
    const guint32 split = parallel ? records.first + (records.end - records.first) / 2 : 0;
    for (guint i = 0; i < 2; i++) {
        parts[i].track = track;
        parts[i].split = split;
        parts[i].range = *range;
    }
    if (parallel) {
        RlMark middle = rl_mark_before(capture, track, split);
        middle.ns = CLAMP(middle.ns, range->from.ns, range->to.ns);
        parts[0].range.to = parts[1].range.from = middle;
    }
    rl_run_parallel(total_part, parts, sizeof *parts, parallel ? 2 : 1);
    /* Each part saw only a piece of the calls that are open at the split. */
    for (guint32 rank = 0; rank < rl_track_depth(calls, split); rank++) {
        const RlCall *call = rl_track_call(calls, rank, rl_track_find_call(calls, rank, split));
        count_call(&entry_of(parts[0].entries, parts[0].grouping->groups, call)->totals,
                   rl_range_clip(range, calls, call));
    }
}

static Entry *new_entries(guint32 count)
{
    Entry *entries = g_new0(Entry, count + 1);
    for (guint32 i = 0; i < count; i++)
        entries[i].totals.min_ns = G_MAXINT64;
    return entries;
}

RlTotals *rl_totals_compute(const RlCapture *capture, const RlRange *range,
                            const RlGrouping *grouping, const RlJob *job)
{
    const RlGrouping plain = {0};
    grouping = grouping ? grouping : &plain;
    const guint32 count =
        grouping->groups ? grouping->n_groups : rl_names_count(&capture->facts->functions);
    g_autofree Entry *first = new_entries(count);
    g_autofree Entry *second = new_entries(count);
    Part parts[2] = {{.capture = capture,
                      .grouping = grouping,
                      .job = job ? *job : (RlJob){0},
                      .entries = first},
                     {.capture = capture,
                      .grouping = grouping,
                      .job = {.cancellable = job ? job->cancellable : NULL},
                      .entries = second}};
    for (guint32 track = 0; track < capture->tracks->len && rl_job_check(job, NULL); track++)
        total_track(parts, track, range);

    RlTotals *totals = g_new0(RlTotals, count + 1);
    for (guint32 i = 0; i < count; i++) {
        const RlTotals *a = &first[i].totals, *b = &second[i].totals;
        if (a->calls + b->calls > 0)
            totals[i] = (RlTotals){a->calls + b->calls,
                                   rl_add_time(a->total_ns, b->total_ns),
                                   rl_add_time(a->self_ns, b->self_ns),
                                   MIN(a->min_ns, b->min_ns),
                                   MAX(a->max_ns, b->max_ns),
                                   a->samples + b->samples,
                                   rl_add_time(a->waiting_ns, b->waiting_ns)};
    }
    return totals;
}

double rl_sampling_error(const RlFacts *facts, gint64 samples)
{
    /* Each stretch in which the clock advanced is uncertain by a tick, however long it is. */
    return MIN((double)facts->tick_ns * sqrt((double)MAX(samples, 1)), (double)RL_MAX_TICK);
}

enum {
    NAME,
    CALLS,
    TOTAL,
    SELF,
    ERROR,
    MEAN,
    SHORTEST,
    LONGEST,
    N_COLUMNS
};

static const RlTableColumn columns[N_COLUMNS] = {
    [NAME] = {"name", N_("Name"), RL_KIND_TEXT, FALSE},
    [CALLS] = {"calls", N_("Calls"), RL_KIND_COUNT, TRUE},
    [TOTAL] = {"total_ns", N_("Total"), RL_KIND_SUM, TRUE},
    [SELF] = {"self_ns", N_("Self"), RL_KIND_SUM, TRUE},
    [ERROR] = {"self_error_ns", N_("Error"), RL_KIND_ERROR, FALSE},
    [MEAN] = {"mean_ns", N_("Mean"), RL_KIND_MEAN, FALSE},
    [SHORTEST] = {"min_ns", N_("Minimum"), RL_KIND_LENGTH, FALSE},
    [LONGEST] = {"max_ns", N_("Maximum"), RL_KIND_LENGTH, FALSE},
};

static guint32 *group_by_module(const RlNames *functions, RlNames *modules)
{
    guint32 *groups = g_new0(guint32, rl_names_count(functions) + 1);
    rl_names_add(modules, "(other)", strlen("(other)"));
    for (guint32 function = 0; function < rl_names_count(functions); function++) {
        const char *name = rl_names_get(functions, function);
        const gsize length = rl_name_module_length(name);
        const guint32 module = length ? rl_names_add(modules, name, length) : 0;
        groups[function] = module == RL_NONE ? 0 : module;
    }
    return groups;
}

RlTable *rl_stats_table(RlCapture *capture, const RlRange *range, gboolean by_module,
                        const RlJob *job)
{
    const RlFacts *facts = capture->facts;
    RlNames modules;
    rl_names_init(&modules);
    g_autofree guint32 *groups = by_module ? group_by_module(&facts->functions, &modules) : NULL;
    const RlNames *names = by_module ? &modules : &facts->functions;
    g_autofree RlTotals *totals =
        rl_totals_compute(capture, range, &(RlGrouping){groups, rl_names_count(names), NULL}, job);

    RlTable *table = rl_table_new(columns, N_COLUMNS, capture);
    for (guint32 i = 0; i < rl_names_count(names); i++) {
        const RlTotals *row = &totals[i];
        if (row->calls > 0)
            rl_table_add(
                table, (RlLink){RL_NO_CALL, by_module ? RL_NONE : i},
                (RlCell[]){{.text = rl_names_get(names, i)},
                           {row->calls},
                           {row->total_ns},
                           {row->self_ns},
                           {facts->coarse ? (gint64)rl_sampling_error(facts, row->samples) : 0},
                           {row->total_ns / row->calls},
                           {row->min_ns},
                           {row->max_ns}});
    }
    rl_names_clear(&modules);
    rl_table_sort(table, CALLS);
    rl_table_sort(table, SELF);
    if (facts->coarse && facts->tick_ns > 0)
        table->caption = g_strdup_printf(
            _("The clock ticks every %s, so a time counts the ticks that fell inside the function. Error is one standard error of Self."),
            rl_duration_text((double)facts->tick_ns).text);
    return table;
}
