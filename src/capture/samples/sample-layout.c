/* Lays one event's samples out as calls. A sample's width is proportional to its period and none
 * is clipped, so any sum of widths is a sum of periods. A sample ends at its time. Samples less
 * than two periods apart lie end to end, and a longer gap stays empty. */
#include "sample-set-private.h"

#include <math.h>

/* A sample that would begin within this many of its widths of the last one's end joins it. */
#define JOINED_WIDTHS 2
#define MAX_RATES 8192U

typedef struct {
    const RlSampleSet *set;
    RlBuilder *builder;
    guint32 *functions; /* the builder's number for each of the set's, plus one; or 0 */
    RlArray entering;   /* guint32: stacks */
    guint32 stack;      /* of the open calls */
    gint64 end;         /* of the last sample */
} Layout;

static int by_thread_and_time(gconstpointer a, gconstpointer b)
{
    const RlStackSample *x = a, *y = b;
    return x->thread != y->thread ? RL_COMPARE(x->thread, y->thread) : RL_COMPARE(x->ns, y->ns);
}

/* Gives untimed samples their stack's place in a walk of the tree, so that sorting joins them. */
static gboolean order_by_stack(const RlSampleSet *set, RlArray *samples)
{
    const RlSampledStack *stacks = set->stacks.nodes.data;
    g_autofree guint32 *sizes = g_try_new0(guint32, set->stacks.nodes.length);
    g_autofree guint32 *next = g_try_new0(guint32, set->stacks.nodes.length);
    if (!sizes || !next)
        return FALSE;
    for (gsize stack = set->stacks.nodes.length - 1; stack > 0; stack--)
        sizes[stacks[stack].callers] += ++sizes[stack];
    for (gsize stack = 1; stack < set->stacks.nodes.length; stack++) {
        next[stack] = next[stacks[stack].callers];
        next[stacks[stack].callers] += sizes[stack];
    }
    for (RlStackSample *sample = samples->data;
         sample < RL_ITEMS(samples, RlStackSample) + samples->length; sample++)
        sample->ns = next[sample->stack];
    return TRUE;
}

/* Threads take turns in the file, each in order as a rule: dealing them out leaves little to sort.
 */
gboolean rl_sample_set_sort(const RlSampleSet *set, RlSampledEvent *event)
{
    if (event->samples.length == 0)
        return TRUE;
    const RlStackSample *samples = event->samples.data;
    g_autofree gsize *starts = g_try_new0(gsize, set->threads->len + 1);
    g_auto(RlArray) dealt = {0};
    if (!starts || (event->untimed && !order_by_stack(set, &event->samples)) ||
        !rl_array_extend(&dealt, event->samples.length, sizeof *samples))
        return FALSE;
    for (gsize i = 0; i < dealt.length; i++)
        starts[samples[i].thread + 1]++;
    for (guint thread = 1; thread < set->threads->len; thread++)
        starts[thread] += starts[thread - 1];
    for (gsize i = 0; i < dealt.length; i++)
        RL_ITEMS(&dealt, RlStackSample)[starts[samples[i].thread]++] = samples[i];
    rl_array_clear(&event->samples);
    event->samples = dealt;
    dealt = (RlArray){0};
    rl_array_sort(&event->samples, sizeof *samples, by_thread_and_time);
    return TRUE;
}

static int compare_rates(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(*(const double *)a, *(const double *)b);
}

/* The time that one event takes while they come quickly, so that a burst of samples fits. */
static double find_scale(const RlSampledEvent *event)
{
    if (event->untimed || event->unit == RL_PERIOD_NS)
        return 1;
    const RlStackSample *samples = event->samples.data;
    g_autoptr(GArray) rates = g_array_new(FALSE, FALSE, sizeof(double));
    for (gsize i = 1; i < event->samples.length; i += event->samples.length / MAX_RATES + 1) {
        const double rate = (double)(samples[i].ns - samples[i - 1].ns) / (double)samples[i].period;
        if (samples[i].thread == samples[i - 1].thread && rate > 0)
            g_array_append_val(rates, rate);
    }
    g_array_sort(rates, compare_rates);
    const double rate = rates->len > 0 ? g_array_index(rates, double, rates->len / 4) : 1;
    const double scale = MIN(rate, (double)RL_MAX_TICK / 4 / (double)event->total);
    /* A small period must keep its proportion in whole nanoseconds. */
    return (double)event->total / (double)event->samples.length < 1000 ? MAX(floor(scale), 1)
                                                                       : scale;
}

static gint64 width_of(const RlStackSample *sample, double scale)
{
    return scale == 1 ? sample->period : MAX(llround((double)sample->period * scale), 1);
}

static guint32 function_of(Layout *layout, const RlSampledStack *stack)
{
    const RlNames *names = &layout->set->functions;
    guint32 *function = &layout->functions[stack->function];
    if (*function == 0)
        *function = 1 + rl_builder_function(layout->builder, rl_names_get(names, stack->function),
                                            rl_names_length(names, stack->function));
    return *function - 1;
}

static void enter(Layout *layout, const RlSampledStack *stack)
{
    const guint32 function = function_of(layout, stack);
    rl_builder_put(layout->builder, layout->end, function);
    if (!stack->inlined)
        return;
    RlMap *inlined = &rl_builder_facts(layout->builder)->sampling.inlined;
    const guint64 caller =
        function_of(layout, &RL_ITEMS(&layout->set->stacks.nodes, RlSampledStack)[stack->callers]);
    rl_builder_need(layout->builder, rl_map_set(inlined, caller << 32 | function, TRUE));
}

/* Leaves and enters calls until `stack` is open. */
static void move_to(Layout *layout, guint32 stack)
{
    const RlSampledStack *stacks = layout->set->stacks.nodes.data;
    for (guint32 from = layout->stack, to = stack; from != to;) {
        if (stacks[from].depth >= stacks[to].depth) {
            rl_builder_put(layout->builder, layout->end, RL_LEAVE);
            from = stacks[from].callers;
        } else {
            rl_builder_need(layout->builder, RL_APPEND(&layout->entering, guint32, to));
            to = stacks[to].callers;
        }
    }
    while (layout->entering.length > 0)
        enter(layout, &stacks[RL_ITEMS(&layout->entering, guint32)[--layout->entering.length]]);
    layout->stack = stack;
}

static void describe(RlFacts *facts, const RlSampleSet *set, guint32 number)
{
    const RlSampledEvent *event = rl_sampled_event(set, number);
    const RlStackSample *samples = event->samples.data;
    const char *name = rl_names_get(&set->event_names, number);
    RlSampling *sampling = &facts->sampling;
    sampling->event = *name ? g_strdup(name) : NULL;
    sampling->clock = event->unit == RL_PERIOD_NS;
    sampling->counted = event->unit == RL_PERIOD_SAMPLES;
    sampling->samples = sampling->counted
                            ? (guint64)MAX((event->total + event->parts / 2) / event->parts, 1)
                            : event->samples.length;
    sampling->scale = find_scale(event);
    sampling->even = event->parts == 1;
    double squares = 0;
    for (gsize i = 0; i < event->samples.length; i++) {
        const gint64 width = width_of(&samples[i], sampling->scale);
        sampling->total += width;
        squares += (double)width * (double)(sampling->counted ? event->parts : width);
        sampling->even &= sampling->counted || samples[i].period == samples[0].period;
    }
    sampling->sample_width = squares / (double)sampling->total;
    facts->positions = event->untimed ? RL_POSITIONS_UNORDERED : RL_POSITIONS_MEASURED;
}

void rl_sample_set_lay_out(const RlSampleSet *set, guint32 number, RlBuilder *builder,
                           const RlProgress *progress)
{
    const RlSampledEvent *event = rl_sampled_event(set, number);
    const RlStackSample *samples = event->samples.data;
    RlFacts *facts = rl_builder_facts(builder);
    describe(facts, set, number);
    g_autofree guint32 *functions = g_try_new0(guint32, rl_names_count(&set->functions));
    Layout layout = {.set = set, .builder = builder, .functions = functions};
    rl_builder_need(builder, functions != NULL);
    gint64 earliest = G_MAXINT64, latest = 0, most_late = 0;
    for (gsize i = 0; i < event->samples.length && !rl_builder_error(builder); i++) {
        const RlStackSample *sample = &samples[i];
        const gint64 width = width_of(sample, facts->sampling.scale);
        const gint64 start = event->untimed ? 0 : sample->ns - width;
        const gboolean new_thread = i == 0 || sample->thread != samples[i - 1].thread;
        if (new_thread || start - layout.end > JOINED_WIDTHS * width) {
            move_to(&layout, RL_EMPTY_STACK);
            layout.end = start;
        }
        if (new_thread)
            rl_builder_begin_track(builder, set->threads->pdata[sample->thread], FALSE);
        move_to(&layout, sample->stack);
        most_late = MAX(most_late, layout.end - start - JOINED_WIDTHS * width);
        earliest = MIN(earliest, start);
        latest = MAX(latest, sample->ns);
        layout.end += width;
        if (!rl_progress_pace(progress, i, event->samples.length))
            rl_builder_check(builder, progress);
    }
    move_to(&layout, RL_EMPTY_STACK);
    rl_array_clear(&layout.entering);
    if (!event->untimed && !rl_builder_error(builder) && most_late > (latest - earliest) / 20)
        facts->positions = RL_POSITIONS_ESTIMATED;
}
