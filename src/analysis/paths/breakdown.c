/* Chooses the rows of a breakdown. The culprit comes first, with the callees that have its time.
 * The paths above it and above the waits are then opened, and what they call shares out the rest.
 */
#include <rankline/analysis/breakdown.h>

/* A wait, pre-emption or the time between calls has a row if it takes this share of the whole, now
 * or usually. */
#define WAIT_SHARE 0.02
/* Other work needs this share, or RL_NAMED_SHARE if it is no more than usual. */
#define WORK_SHARE 0.05
/* A callee needs this share of the culprit's time. */
#define CALLEE_SHARE 0.1
#define MOST_CALLEES 3U
/* Room is kept for the last rows: "Other waiting" and "Everything else". */
#define CLOSING_ROWS 2U

#define WAITING (RL_USES_ALL & ~RL_USES_OWN & ~RL_USES(PREEMPTED))

typedef struct {
    RlBreakdown *breakdown;
    const RlContrast *contrast;
    guint32 top, culprit; /* the latter is RL_NONE if no path is to blame */
    guint uses;           /* that are accounted for */
    RlChange whole;
} Chooser;

/* The function that a sentence would name beside the path, or RL_NONE. */
static guint32 caller_of(const RlProfile *profile, guint32 node)
{
    return rl_profile_node(profile, rl_profile_distinguishing_caller(profile, node))->function;
}

static gboolean mostly_waits(const RlProfile *profile, guint32 node)
{
    return profile->times[node].use != RL_USE_WORK ||
           rl_is_wrapper(rl_profile_time(profile, node, WAITING),
                         rl_profile_time(profile, node, WAITING | RL_USES_OWN));
}

static RlBreakdownRow path_row(const RlContrast *contrast, guint32 node, guint uses)
{
    return (RlBreakdownRow){.kind = mostly_waits(contrast->after, node) ? RL_ROW_WAIT : RL_ROW_PATH,
                            .function = rl_profile_node(contrast->after, node)->function,
                            .caller = RL_NONE,
                            .node = node,
                            .change = rl_contrast_change(contrast, node, uses)};
}

/* A row of time that is no function's. */
static RlBreakdownRow plain_row(RlRowKind kind, RlChange change)
{
    change.calls = change.usual_calls = 0;
    return (RlBreakdownRow){.kind = kind, .function = RL_NONE, .caller = RL_NONE, .change = change};
}

static void add_row(RlBreakdown *breakdown, RlBreakdownRow row)
{
    breakdown->rows[breakdown->count++] = row;
}

static void subtract(RlChange *from, RlChange part)
{
    from->ns = MAX(from->ns - part.ns, 0);
    from->usual_ns = MAX(from->usual_ns - part.usual_ns, 0);
}

/* For each path, how much it deserves a row beneath the culprit's; 0 if not at all. */
static double *weigh_callees(const RlContrast *contrast, RlCulprit culprit, guint uses)
{
    const RlProfile *profile = contrast->after;
    const double least_ns = CALLEE_SHARE * rl_profile_time(profile, culprit.node, uses);
    double *weights = g_new0(double, rl_profile_count(profile));
    g_autofree guint8 *beneath = g_new0(guint8, rl_profile_count(profile));
    beneath[culprit.node] = TRUE;
    for (guint32 node = culprit.node + 1; node < rl_profile_count(profile); node++) {
        const RlStack *stack = rl_profile_node(profile, node);
        const double ns = rl_profile_time(profile, node, uses);
        if (!beneath[stack->parent] || profile->times[stack->parent].use != RL_USE_WORK ||
            ns < least_ns || rl_profile_is_scheduler(profile, node))
            continue;
        beneath[node] = TRUE;
        if (rl_profile_flags(profile, node) & RL_ROLE_PLUMBING ||
            stack->function == rl_profile_node(profile, stack->parent)->function)
            continue;
        const RlChange change = rl_contrast_change(contrast, node, uses);
        weights[node] = MAX(change.excess_ns, CALLEE_SHARE * change.ns);
        /* A caller that only passes its time on says less than this callee does. */
        if (rl_is_wrapper(ns, rl_profile_time(profile, stack->parent, uses)))
            weights[stack->parent] /= 2;
    }
    if (culprit.inner != culprit.node)
        weights[culprit.inner] = G_MAXDOUBLE;
    weights[culprit.node] = 0;
    return weights;
}

/* The nearest of the `count` chosen paths that calls `node`, as an index; the first calls all. */
static guint chosen_caller(const RlProfile *profile, guint32 node, const guint32 *chosen,
                           guint count)
{
    while ((node = rl_profile_node(profile, node)->parent) > chosen[0])
        for (guint i = 1; i < count; i++)
            if (chosen[i] == node)
                return i;
    return 0;
}

/* Adds `first`, the culprit's row, and beneath it those of up to `most` callees. */
static void add_culprit(RlBreakdown *breakdown, const RlContrast *contrast, RlCulprit culprit,
                        guint uses, RlBreakdownRow first, guint most)
{
    const RlProfile *profile = contrast->after;
    g_autofree double *weights = weigh_callees(contrast, culprit, uses);
    guint32 chosen[MOST_CALLEES + 1] = {culprit.node};
    guint count = 1;
    for (; count <= most; count++) {
        guint32 best = culprit.node;
        for (guint32 node = best + 1; node < rl_profile_count(profile); node++)
            best = weights[node] > weights[best] ? node : best;
        if (best == culprit.node)
            break;
        chosen[count] = best;
        weights[best] = 0;
    }
    first.blamed = TRUE;
    add_row(breakdown, first);
    /* Depth first: `at` is the path whose next callee is looked for. */
    gboolean added[MOST_CALLEES + 1] = {TRUE};
    for (guint at = 0, depth = first.depth, left = count - 1; left > 0;) {
        guint next = 1;
        while (next < count &&
               (added[next] || chosen_caller(profile, chosen[next], chosen, count) != at))
            next++;
        if (next == count) {
            at = chosen_caller(profile, chosen[at], chosen, count);
            depth--;
            continue;
        }
        RlBreakdownRow row = path_row(contrast, chosen[next], uses);
        row.depth = ++depth;
        row.blamed = chosen[next] == culprit.inner;
        row.skips = rl_profile_node(profile, chosen[next])->parent != chosen[at];
        row.elsewhere = first.elsewhere;
        add_row(breakdown, row);
        added[at = next] = TRUE;
        left--;
    }
}

/* The time for which the culprit was off the processor, if it counts and is worth a row. */
static void add_absence(const Chooser *self, RlRowKind kind, guint uses)
{
    RlBreakdownRow row = plain_row(kind, rl_contrast_change(self->contrast, self->culprit, uses));
    row.depth = 1;
    if (row.change.ns > CALLEE_SHARE * self->breakdown->rows[0].change.ns)
        add_row(self->breakdown, row);
}

static void add_cause(const Chooser *self, const RlCause *cause, guint uses)
{
    RlBreakdownRow first = path_row(self->contrast, self->culprit, uses);
    first.caller = caller_of(self->contrast->after, self->culprit);
    if (!rl_cause_is_held(cause)) {
        add_culprit(self->breakdown, self->contrast, cause->culprit, uses, first, MOST_CALLEES);
        if (first.kind == RL_ROW_PATH)
            add_absence(self, RL_ROW_BLOCKED, uses & RL_USES(BLOCKED));
        add_absence(self, RL_ROW_PREEMPTED, uses & RL_USES(PREEMPTED));
        return;
    }
    add_row(self->breakdown, first);
    self->breakdown->rows[0].blamed = TRUE;
    g_auto(RlContrast) other = rl_contrast_of(&cause->other, NULL, FALSE);
    /* Only the job itself is blamed, and not what it calls. */
    const RlCulprit job = {.node = cause->holder.node, .inner = cause->holder.node};
    RlBreakdownRow row = path_row(&other, job.node, RL_USES_ALL);
    row.kind = RL_ROW_ELSEWHERE;
    row.elsewhere = TRUE;
    row.depth = 1;
    row.track = rl_profile_node(&cause->other, job.node)->example.track;
    add_culprit(self->breakdown, &other, job, RL_USES_ALL, row, MOST_CALLEES - 1);
}

typedef enum {
    CLOSED,
    OPEN,   /* its callees are listed in its place */
    BLAMED, /* it is the culprit, or beneath that */
} Standing;

static void open_callers(const RlProfile *profile, guint8 *standings, guint32 node)
{
    while (node != 0 && standings[node = rl_profile_node(profile, node)->parent] == CLOSED)
        standings[node] = OPEN;
}

/* Such as main(), a thread's loop or a lambda. */
static gboolean only_wraps(const RlProfile *profile, guint32 node)
{
    const RlCapture *capture = profile->profiler.capture;
    const RlRange call = rl_track_range_of_call(capture, rl_profile_node(profile, node)->example);
    return rl_profile_flags(profile, node) & RL_ROLE_PLUMBING ||
           rl_wraps_thread(rl_capture_track(capture, call.from.track), rl_range_duration(&call));
}

/* The Standing of each path. The caller frees them. */
static guint8 *open_paths(const Chooser *self)
{
    const RlProfile *profile = self->contrast->after;
    guint8 *standings = g_new0(guint8, rl_profile_count(profile));
    standings[self->top] = OPEN;
    open_callers(profile, standings, self->top);
    if (self->culprit != RL_NONE) {
        standings[self->culprit] = BLAMED;
        open_callers(profile, standings, self->culprit);
    }
    for (guint32 node = self->top + 1; node < rl_profile_count(profile); node++) {
        const RlStack *stack = rl_profile_node(profile, node);
        if (standings[stack->parent] == BLAMED)
            standings[node] = BLAMED;
        const double ns = rl_profile_time(profile, node, self->uses) / profile->units;
        if (standings[node] == BLAMED || ns < WAIT_SHARE * self->whole.ns ||
            profile->times[stack->parent].use != RL_USE_WORK ||
            rl_profile_is_scheduler(profile, node))
            continue;
        if (mostly_waits(profile, node))
            open_callers(profile, standings, node);
        else if (standings[stack->parent] == OPEN && only_wraps(profile, node))
            standings[node] = OPEN;
    }
    return standings;
}

static gboolean matters(const Chooser *self, const RlBreakdownRow *row)
{
    const RlChange *change = &row->change;
    const double whole_ns = MAX(self->whole.ns, self->whole.usual_ns);
    if (row->kind != RL_ROW_PATH && row->kind != RL_ROW_SELF)
        return row->blamed || MAX(change->ns, change->usual_ns) > WAIT_SHARE * whole_ns;
    return change->ns > RL_NAMED_SHARE * whole_ns || change->excess_ns > WORK_SHARE * whole_ns;
}

static int costliest_first(gconstpointer a, gconstpointer b)
{
    const RlBreakdownRow *x = a, *y = b;
    return x->blamed != y->blamed ? y->blamed - x->blamed : RL_COMPARE(y->change.ns, x->change.ns);
}

/* Shares out all that is not the culprit's, in rows that do not overlap. */
static GArray *list_others(const Chooser *self, const RlCause *cause, guint culprit_uses)
{
    const RlContrast *contrast = self->contrast;
    const RlProfile *profile = contrast->after;
    const guint uses = self->uses & ~RL_USES(PREEMPTED);
    g_autofree guint8 *standings = open_paths(self);
    g_autofree RlChange *own = rl_contrast_self_changes(contrast, uses);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(RlBreakdownRow));
    RlBreakdownRow row = plain_row(RL_ROW_BETWEEN, own[0]);
    row.blamed = cause->culprit.node == 0;
    g_array_append_val(rows, row);
    row = plain_row(RL_ROW_PREEMPTED, rl_contrast_change(contrast, self->top, self->uses & ~uses));
    row.blamed = cause->use == RL_USE_PREEMPTED;
    if (self->culprit != RL_NONE)
        subtract(&row.change, rl_contrast_change(contrast, self->culprit, culprit_uses & ~uses));
    g_array_append_val(rows, row);
    for (guint32 node = MAX(self->top, 1); node < rl_profile_count(profile); node++) {
        if (standings[node] == BLAMED ||
            standings[rl_profile_node(profile, node)->parent] != OPEN ||
            rl_profile_is_scheduler(profile, node))
            continue;
        row = (RlBreakdownRow){.kind = RL_ROW_SELF,
                               .node = node,
                               .function = rl_profile_node(profile, node)->function,
                               .caller = RL_NONE,
                               .change = own[node]};
        if (standings[node] == CLOSED)
            row = path_row(contrast, node, uses);
        if (standings[node] == CLOSED || row.change.ns > 0)
            g_array_append_val(rows, row);
    }
    g_array_sort(rows, costliest_first);
    return rows;
}

static void add_rows(const Chooser *self, const RlCause *cause, guint uses)
{
    RlBreakdown *breakdown = self->breakdown;
    const RlContrast *contrast = self->contrast;
    RlBreakdownRow rest = plain_row(RL_ROW_REST, self->whole),
                   waits = plain_row(RL_ROW_WAITS,
                                     rl_contrast_change(contrast, self->top, self->uses & WAITING));
    if (self->culprit != RL_NONE) {
        add_cause(self, cause, uses);
        subtract(&rest.change, breakdown->rows[0].change);
        subtract(&waits.change, rl_contrast_change(contrast, self->culprit, uses & WAITING));
    }
    g_autofree RlChange *own_waits = rl_contrast_self_changes(contrast, self->uses & WAITING);
    g_autoptr(GArray) others = list_others(self, cause, uses);
    for (guint i = 0; i < others->len; i++) {
        RlBreakdownRow *row = &g_array_index(others, RlBreakdownRow, i);
        if (breakdown->count + CLOSING_ROWS >= RL_BREAKDOWN_ROWS || !matters(self, row)) {
            rest.change.calls += row->change.calls;
            continue;
        }
        if (row->node != 0 && row->kind != RL_ROW_SELF)
            row->caller = caller_of(contrast->after, row->node);
        add_row(breakdown, *row);
        subtract(&rest.change, row->change);
        if (row->node != 0)
            subtract(&waits.change,
                     row->kind == RL_ROW_SELF
                         ? own_waits[row->node]
                         : rl_contrast_change(contrast, row->node, self->uses & WAITING));
    }
    /* A slow frame may skip its usual sleep. That has no path in this profile, so only this row can
     * show it. */
    if (matters(self, &waits)) {
        add_row(breakdown, waits);
        subtract(&rest.change, waits.change);
    }
    /* Less than a nanosecond is only what the sums were rounded by. */
    if (rest.change.calls > 0 || MAX(rest.change.ns, rest.change.usual_ns) >= 1)
        add_row(breakdown, rest);
}

RlBreakdown *rl_breakdown_new(RlBreakdownKind kind, const RlContrast *contrast,
                              const RlCause *cause, guint32 top, guint uses)
{
    RlBreakdown *breakdown = g_new0(RlBreakdown, 1);
    const guint32 culprit = rl_cause_is_held(cause) ? cause->culprit.inner : cause->culprit.node;
    Chooser self = {.breakdown = breakdown,
                    .contrast = contrast,
                    .top = top,
                    .culprit = culprit ? culprit : RL_NONE,
                    .uses = kind == RL_OF_WORK ? uses : RL_USES_ALL};
    self.whole = rl_contrast_change(contrast, top, self.uses);
    breakdown->kind = kind;
    breakdown->function = rl_profile_node(contrast->after, top)->function;
    breakdown->units = contrast->after->units;
    if (self.whole.usual_ns > 0)
        breakdown->usual_units = contrast->before->units - contrast->nested;

    add_rows(&self, cause, uses);
    return breakdown;
}
