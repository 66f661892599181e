/* Counters that keep growing, and the call path that each grows by. Like the counters, this reads
 * the unfiltered capture. */
#include "findings-private.h"

/* Growth is judged in so many equal stretches, of frames or else of time. */
#define STRETCHES 8
#define LEAST_GROWTH 4
/* A path that adds in fewer stretches than this loads something, and does not keep growing. */
#define FEWEST_RISES 3
#define MAX_PAIRED 256U

typedef struct {
    const RlCounter *counter;
    RlCapture *capture;
    gint64 ns[STRETCHES + 1];
    guint32 frames;
    const RlFrames *whole_frames; /* NULL if the stretches are not of frames */
    RlRecords records;            /* of those */
} Span;

/* Where a stretch begins in a track. No counted call is cut in two. */
static guint32 find_cut(const Span *span, guint32 number, guint stretch)
{
    const RlTrack *track = rl_capture_track(span->capture, number);
    guint32 record = rl_track_find_tick(track, span->ns[stretch] + (stretch == STRETCHES), 0);
    if (span->whole_frames && span->whole_frames->track == number)
        record = CLAMP(record, span->records.first, span->records.end);
    g_autofree guint32 *open = rl_track_find_enclosing(track, record);
    for (guint32 rank = 0, depth = rl_track_depth(track, record); rank < depth; rank++)
        if (span->counter->signs[rl_track_entered(track, open[rank])])
            return open[rank];
    return record;
}

static gboolean counts_in(const Span *span, guint32 track)
{
    return span->counter->tracks[track].counted.total > 0;
}

/* Whether the lowest value rises from stretch to stretch, and still does towards the end. */
static gboolean keeps_growing(const Span *span)
{
    gsize steps[STRETCHES + 1] = {0};
    for (guint32 track = 0; track < span->capture->tracks->len; track++)
        for (guint i = 0; counts_in(span, track) && i <= STRETCHES; i++)
            steps[i] += rl_counter_steps_before(span->counter, span->capture, track,
                                                find_cut(span, track, i));
    double floors[STRETCHES], fall = 0;
    guint rises = 0;
    for (guint i = 0; i < STRETCHES; i++) {
        floors[i] =
            rl_steps_extent(rl_counter_steps(span->counter, RL_NONE), steps[i], steps[i + 1])
                .lowest;
        rises += i > 0 && floors[i] > floors[i - 1];
        fall += i > 0 ? MAX(floors[i - 1] - floors[i], 0) : 0;
    }
    const double growth = floors[STRETCHES - 1] - floors[0];
    return rises >= LEAST_GROWTH && fall <= growth / 10 &&
           floors[STRETCHES - 1] > floors[STRETCHES - 3];
}

/* What one caller's path adds, less what it subtracts. */
typedef struct {
    guint32 caller;
    guint32 adder; /* its busiest callee that adds */
    gint64 balance, last_balance;
    guint rises;
} Account;

static void update_accounts(const Span *span, const RlStacks *stacks, GArray *accounts)
{
    g_array_set_size(accounts, (guint)stacks->nodes.length);
    Account *all = &g_array_index(accounts, Account, 0);
    for (guint32 node = 0; node < accounts->len; node++) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        all[node] = (Account){node, 0, 0, all[node].balance, all[node].rises};
        const gint64 sign = node ? span->counter->signs[stack->function] : 0;
        if (sign == 0)
            continue;
        Account *account = &all[stack->parent];
        account->balance += sign * stack->calls;
        if (sign > 0 && stack->calls > rl_stacks_node(stacks, account->adder)->calls)
            account->adder = node;
    }
    for (guint32 node = 0; node < accounts->len; node++)
        all[node].rises += all[node].balance > all[node].last_balance;
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(ABS(((const Account *)b)->balance), ABS(((const Account *)a)->balance));
}

/* How much two callers look like a pair, as glGenBuffers and glDeleteBuffers do: by the callers
 * that they share, and then by the ends of their names. */
static gsize kinship(const RlStacks *stacks, guint32 a, guint32 b)
{
    if (a == 0 || b == 0)
        return 0;
    const char *first = rl_capture_function(stacks->capture, rl_stacks_node(stacks, a)->function),
               *second = rl_capture_function(stacks->capture, rl_stacks_node(stacks, b)->function);
    const gsize length = strlen(first), other = strlen(second), most = MIN(length, other);
    gsize prefix = 0, suffix = 0, depth = 0;
    while (prefix < most && first[prefix] == second[prefix])
        prefix++;
    while (suffix < most && first[length - 1 - suffix] == second[other - 1 - suffix])
        suffix++;
    while (a != b)
        *(a > b ? &a : &b) = rl_stacks_node(stacks, MAX(a, b))->parent;
    for (; a != 0; a = rl_stacks_node(stacks, a)->parent)
        depth++;
    return depth * 2 * RL_MAX_NAME_BYTES + prefix + suffix;
}

/* The account that adds nearest to `amount`, and is most akin to `caller`; or NULL. */
static Account *nearest(const RlStacks *stacks, GArray *accounts, gint64 amount, guint32 caller)
{
    Account *best = NULL;
    for (guint i = 0; i < accounts->len; i++) {
        Account *account = &g_array_index(accounts, Account, i);
        if (account->balance <= 0)
            continue;
        const int order =
            best ? RL_COMPARE(ABS(account->balance - amount), ABS(best->balance - amount)) : -1;
        if (order < 0 || (order == 0 && kinship(stacks, account->caller, caller) >
                                            kinship(stacks, best->caller, caller)))
            best = account;
    }
    return best;
}

/* Some objects are alive at either end of the span. */
static gboolean nearly(gint64 a, gint64 b)
{
    return ABS(a - b) <= b / 50;
}

/* Sets what each path subtracts against the paths that add about as much. */
static void settle(const RlStacks *stacks, GArray *accounts, gboolean pairs_only)
{
    for (guint i = 0; i < accounts->len; i++) {
        Account *debtor = &g_array_index(accounts, Account, i);
        while (debtor->balance < 0) {
            Account *other = nearest(stacks, accounts, -debtor->balance, debtor->caller);
            if (!other || (pairs_only && !nearly(other->balance, -debtor->balance)))
                break;
            const gint64 amount = MIN(other->balance, -debtor->balance);
            other->balance -= amount;
            debtor->balance += amount;
        }
    }
}

static gboolean is_settled(const GArray *accounts)
{
    for (guint i = 0; i < accounts->len; i++)
        if (g_array_index(accounts, Account, i).balance < 0)
            return FALSE;
    return TRUE;
}

/* A capture has no addresses, and what one path adds another may subtract, so the amounts have to
 * tell what is left over. Where that takes a guess, only the likeliest is kept. Largest first. */
static GArray *find_leakers(const RlStacks *stacks, const GArray *all)
{
    GArray *accounts = g_array_new(FALSE, FALSE, sizeof(Account));
    gint64 growth = 0;
    for (guint i = 0; i < all->len; i++) {
        const Account *account = &g_array_index(all, Account, i);
        if (account->balance < 0 || (account->balance > 0 && account->rises >= FEWEST_RISES)) {
            g_array_append_val(accounts, *account);
            growth += account->balance;
        }
    }
    g_array_sort(accounts, largest_first);
    g_array_set_size(accounts, MIN(accounts->len, MAX_PAIRED));
    settle(stacks, accounts, TRUE);
    if (!is_settled(accounts)) {
        const Account *likeliest = nearest(stacks, accounts, growth, 0);
        if (!likeliest || !nearly(likeliest->balance, growth)) {
            settle(stacks, accounts, FALSE);
            likeliest = nearest(stacks, accounts, G_MAXINT64, 0);
        }
        g_array_index(accounts, Account, 0) = likeliest ? *likeliest : (Account){0};
        return g_array_set_size(accounts, 1);
    }
    g_array_sort(accounts, largest_first);
    guint count = MIN(accounts->len, 1);
    while (count < accounts->len && g_array_index(accounts, Account, count).balance >= growth / 10)
        count++;
    return g_array_set_size(accounts, count);
}

static char *describe(const Span *span, RlCallRecord call, gint64 growth)
{
    const RlCapture *capture = span->capture;
    const RlTrack *track = rl_capture_track(capture, call.track);
    g_autofree char *called = rl_name_with_caller(capture, call);
    g_autofree char *subject = rl_track_depth(track, call.enter) == 0
                                   ? g_strdup_printf(_("%s, called by the program itself,"), called)
                                   : g_strdup(called);
    const char *title = rl_counter_title(span->counter->name);
    if (span->frames == 0)
        return g_strdup_printf(_("“%s” keeps growing: %s leaves %s more in %s."), title, subject,
                               rl_count_text(growth).text,
                               rl_duration_text((double)(span->ns[STRETCHES] - span->ns[0])).text);
    return g_strdup_printf(
        ngettext("“%s” keeps growing: %s leaves %s more in %s frame.",
                 "“%s” keeps growing: %s leaves %s more in %s frames.", span->frames),
        title, subject, rl_count_text(growth).text, rl_count_text(span->frames).text);
}

static void add_finding(const RlInquiry *inquiry, const Span *span, RlCallRecord call,
                        gint64 growth)
{
    const RlCapture *shown = inquiry->subject.capture;
    const guint32 record = rl_record_from_source(shown, call.track, call.enter);
    const gboolean hidden = rl_record_to_source(shown, call.track, record) != call.enter;
    RlDiagnosis *found =
        rl_inquiry_add(inquiry, RL_FINDING_LEAK, describe(span, call, growth), inquiry->budget_ns,
                       hidden ? RL_NO_CALL_RECORD : (RlCallRecord){call.track, record});
    found->fault = TRUE;
    g_free(found->cost_text);
    found->cost_text = g_strconcat("+", rl_count_text(growth).text, NULL);
    if (hidden) {
        g_strfreev(found->path);
        found->path = rl_call_path(span->capture, call);
    }
}

static gboolean trace_leaks(const RlInquiry *inquiry, const Span *span, guint most, GError **error)
{
    g_autoptr(RlStacks) stacks = rl_stacks_new(span->capture);
    g_autoptr(GArray) accounts = g_array_new(FALSE, TRUE, sizeof(Account));
    for (guint i = 0; i < STRETCHES; i++) {
        for (guint32 track = 0; track < span->capture->tracks->len; track++) {
            if (!counts_in(span, track))
                continue;
            const RlRange range = rl_track_range(
                track, (RlRecords){find_cut(span, track, i), find_cut(span, track, i + 1)},
                span->ns[i], span->ns[i + 1]);
            if (!rl_stacks_add(stacks, &range, track, inquiry->progress, error))
                return FALSE;
        }
        update_accounts(span, stacks, accounts);
    }
    g_autoptr(GArray) leakers = find_leakers(stacks, accounts);
    for (guint i = 0; i < MIN(leakers->len, most); i++) {
        const Account *leaker = &g_array_index(leakers, Account, i);
        if (leaker->balance >= FEWEST_RISES)
            add_finding(inquiry, span, rl_stacks_node(stacks, leaker->adder)->example,
                        leaker->balance);
    }
    return TRUE;
}

/* Whole frames if there are enough: what start-up allocates is no leak. */
static Span find_span(const RlInquiry *inquiry)
{
    const RlSubject *subject = &inquiry->subject;
    const RlFrameSummary summary =
        subject->frames ? rl_frames_summarise(subject) : (RlFrameSummary){0};
    Span span = {.capture = inquiry->counters->capture};
    gint64 from_ns = subject->range.from.ns, to_ns = subject->range.to.ns;
    if (summary.end - summary.first >= STRETCHES) {
        const RlFrame *first = rl_frames_get(subject->frames, summary.first),
                      *last = rl_frames_get(subject->frames, summary.end - 1);
        from_ns = first->start_ns;
        to_ns = last->start_ns + last->duration_ns;
        span.frames = summary.end - summary.first;
        span.whole_frames = subject->frames;
        span.records = (RlRecords){first->records.first, last->records.end};
    }
    for (guint i = 0; i < STRETCHES; i++)
        span.ns[i] = span.frames ? rl_frames_get(subject->frames,
                                                 summary.first + span.frames * i / STRETCHES)
                                       ->start_ns
                                 : from_ns + (to_ns - from_ns) / STRETCHES * i;
    span.ns[STRETCHES] = to_ns;
    return span;
}

gboolean rl_find_leaks(const RlInquiry *inquiry, guint most, GError **error)
{
    if (!inquiry->counters)
        return TRUE;
    const GPtrArray *counters = inquiry->counters->counters;
    const guint end = inquiry->found->len + most;
    Span span = find_span(inquiry);
    for (guint i = 0; i < counters->len && inquiry->found->len < end; i++) {
        span.counter = counters->pdata[i];
        if (span.counter->balanced && span.counter->calls > 0 && keeps_growing(&span) &&
            !trace_leaks(inquiry, &span, end - inquiry->found->len, error))
            return FALSE;
    }
    return TRUE;
}
