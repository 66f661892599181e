/* Explains one frame against typical ones. Each sentence is translated whole. */
#include <math.h>
#include <rankline/capture/timestamp.h>
#include <rankline/export/finding.h>

#include "caption.h"

/* A frame within this share of a typical one is ordinary, unless that costs it the budget. */
#define ORDINARY_SHARE 0.2
/* The least share of a frame, or of its excess, that is worth naming. */
#define NAMED_SHARE 0.2
/* A callee with this share of its caller's cost is named instead. */
#define CALLEE_SHARE 0.75

typedef enum {
    WORK,
    WAITING,
    N_USES
} Use;

/* A call path, with all that it calls. The root holds only the time between calls. */
typedef struct {
    double here[N_USES], typical[N_USES];
    gboolean waits;
} Path;

typedef struct {
    const RlFrames *frames;
    const RlFrame *frame;
    RlFrameContrast contrast;
    Path *paths;
    gboolean by_excess; /* a path costs what it took beyond the typical, not all that it took */
    GString *text;
} Explanation;

static const RlStack *own_node(const Explanation *self, guint32 node)
{
    return &g_array_index(self->contrast.own, RlStack, node);
}

static Path *total_paths(const Explanation *self)
{
    const RlStacks *stacks = self->contrast.stacks;
    Path *paths = g_new0(Path, stacks->nodes.length);
    for (guint32 node = 0; node < stacks->nodes.length; node++) {
        const RlStack *all = rl_stacks_node(stacks, node);
        const gint64 own = node < self->contrast.own->len ? own_node(self, node)->self_ns : 0;
        Path *path = &paths[node];
        path->waits = node > 0 && (paths[all->parent].waits || self->frames->waits[all->function]);
        const Use use = path->waits ? WAITING : WORK;
        path->here[use] = (double)own;
        path->typical[use] = (double)(all->self_ns - own) / MAX(self->contrast.n_typical, 1);
    }
    for (guint32 node = (guint32)stacks->nodes.length; node-- > 1;) {
        const guint32 parent = rl_stacks_node(stacks, node)->parent;
        for (Use use = WORK; parent != 0 && use < N_USES; use++) {
            paths[parent].here[use] += paths[node].here[use];
            paths[parent].typical[use] += paths[node].typical[use];
        }
    }
    return paths;
}

/* 0 if chance could give it: each call is up to a tick out, and short ones catch ticks at random.
 */
static double cost_of(const Explanation *self, guint32 node, Use use)
{
    const Path *path = &self->paths[node];
    const double tick = (double)self->frames->capture->facts->tick_ns;
    const double expected = self->by_excess ? path->typical[use] : 0;
    const double pieces = node == 0 ? INFINITY : (double)own_node(self, node)->calls;
    const double noise = 2 * tick + sqrt(MIN(expected, pieces * tick) * tick);
    return path->here[use] - expected > noise ? path->here[use] - expected : 0;
}

static gboolean is_called_typically(const Explanation *self, guint32 function)
{
    const RlStacks *stacks = self->contrast.stacks;
    for (guint32 node = 1; node < stacks->nodes.length; node++)
        if (rl_stacks_node(stacks, node)->function == function &&
            (node >= self->contrast.own->len ||
             rl_stacks_node(stacks, node)->calls > own_node(self, node)->calls))
            return TRUE;
    return FALSE;
}

/* What typical frames spend in a function, by any path. Recursion counts once. */
static double typical_total(const Explanation *self, guint32 function)
{
    const RlStacks *stacks = self->contrast.stacks;
    g_autofree guint8 *within = g_new0(guint8, stacks->nodes.length);
    double total = 0;
    for (guint32 node = 1; node < stacks->nodes.length; node++) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        within[node] = within[stack->parent] || stack->function == function;
        if (within[node] && !within[stack->parent])
            total += self->paths[node].typical[WORK] + self->paths[node].typical[WAITING];
    }
    return total;
}

/* Such as main(): naming it would say nothing. */
static gboolean spans_frame(const Explanation *self, guint32 node)
{
    return self->paths[node].here[WORK] + self->paths[node].here[WAITING] >=
           0.99 * (double)self->frame->duration_ns;
}

/* The path to name, or RL_NONE if none costs `least`. The descent ends at a wait, and at a function
 * that is new in this frame: what those call only follows from them. */
static guint32 find_culprit(const Explanation *self, Use use, double least)
{
    const guint32 count = self->contrast.own->len;
    g_autofree guint32 *costliest = g_new0(guint32, count);
    for (guint32 node = 1; node < count; node++) {
        guint32 *best = &costliest[own_node(self, node)->parent];
        if (*best == 0 || cost_of(self, node, use) > cost_of(self, *best, use))
            *best = node;
    }
    guint32 node = cost_of(self, 0, use) > cost_of(self, costliest[0], use) ? 0 : costliest[0];
    while (node != 0 && costliest[node] != 0 && !self->paths[node].waits) {
        const Path *path = &self->paths[node];
        const double needed = spans_frame(self, node) || use == WAITING
                                  ? least
                                  : MAX(least, CALLEE_SHARE * cost_of(self, node, use));
        if (cost_of(self, costliest[node], use) <= needed ||
            (self->by_excess && use == WORK && path->typical[WORK] + path->typical[WAITING] == 0 &&
             !is_called_typically(self, own_node(self, node)->function)))
            break;
        node = costliest[node];
    }
    return cost_of(self, node, use) > least ? node : RL_NONE;
}

static char *name_of(const Explanation *self, guint32 node)
{
    return rl_caption_name(
        rl_capture_function(self->frames->capture, own_node(self, node)->function));
}

static RlShortText length_of(const Explanation *self, double ns)
{
    return rl_measured_text(self->frames->capture->facts, (gint64)ns);
}

static void add_sentence(const Explanation *self, char *sentence)
{
    g_string_append_printf(self->text, "%s%s", self->text->len ? " " : "", sentence);
    g_free(sentence);
}

static char *describe_excess(const Explanation *self, guint32 node, Use use)
{
    const Path *path = &self->paths[node];
    const gboolean whole = use == WORK;
    const RlShortText here = length_of(self, path->here[WAITING] + (whole ? path->here[WORK] : 0));
    /* The sentence for a call of rank 0 names no caller, so it must hold for all of them. */
    const double typical_ns = whole && node != 0 && own_node(self, node)->parent == 0
                                  ? typical_total(self, own_node(self, node)->function)
                                  : path->typical[WAITING] + (whole ? path->typical[WORK] : 0);
    const RlShortText typical = typical_ns < (double)self->frames->capture->facts->tick_ns
                                    ? length_of(self, 0)
                                    : rl_duration_text(typical_ns);
    if (node == 0)
        return g_strdup_printf(_("%s passed between calls, against %s in a typical frame."),
                               here.text, typical.text);
    g_autofree char *name = name_of(self, node);
    if (!is_called_typically(self, own_node(self, node)->function))
        return g_strdup_printf(_("%s took %s, and typical frames do not call it."), name,
                               here.text);
    if (use == WAITING)
        return g_strdup_printf(_("It waited %s in %s, against %s in a typical frame."), here.text,
                               name, typical.text);
    if (own_node(self, node)->parent == 0)
        return g_strdup_printf(_("%s took %s, against %s in a typical frame."), name, here.text,
                               typical.text);
    g_autofree char *caller = name_of(self, own_node(self, node)->parent);
    return g_strdup_printf(_("%s, called by %s, took %s, against %s in a typical frame."), name,
                           caller, here.text, typical.text);
}

/* Work comes first: a frame that just misses the display's refresh then waits for the next one. */
static char *blame(const Explanation *self)
{
    const double excess = (double)(self->frame->duration_ns - self->contrast.typical_ns);
    for (Use use = WORK; use < N_USES; use++) {
        const guint32 node = find_culprit(self, use, NAMED_SHARE * excess);
        if (node != RL_NONE)
            return describe_excess(self, node, use);
    }
    return g_strdup(_("No one function accounts for the difference."));
}

static char *describe_share(const Explanation *self, guint32 node, Use use)
{
    const Path *path = &self->paths[node];
    if (node == 0)
        return g_strdup_printf(_("%s passed between calls."),
                               length_of(self, path->here[WORK]).text);
    g_autofree char *name = name_of(self, node);
    if (use == WAITING)
        return g_strdup_printf(_("It waited %s in %s."), length_of(self, path->here[WAITING]).text,
                               name);
    return g_strdup_printf(_("%s took %s."), name,
                           length_of(self, path->here[WORK] + path->here[WAITING]).text);
}

/* The costliest work and the longest wait, the larger first. */
static void add_shares(const Explanation *self)
{
    const Use first = 2 * self->frame->waiting_ns > self->frame->duration_ns ? WAITING : WORK;
    const Use uses[] = {first, first == WORK ? WAITING : WORK};
    for (gsize i = 0; i < G_N_ELEMENTS(uses); i++) {
        const guint32 node =
            find_culprit(self, uses[i], NAMED_SHARE / 2 * (double)self->frame->duration_ns);
        if (node != RL_NONE)
            add_sentence(self, describe_share(self, node, uses[i]));
    }
}

static char *describe_slowness(const Explanation *self, const char *length)
{
    const double typical = (double)self->contrast.typical_ns,
                 duration = (double)self->frame->duration_ns;
    if (typical <= (double)self->frames->capture->facts->tick_ns || duration < 1.5 * typical)
        return g_strdup_printf(_("%s, %s longer than a typical frame."), length,
                               rl_duration_text(duration - typical).text);
    const double ratio = duration / typical;
    const gulong times = (gulong)MIN(round(ratio), G_MAXUINT32);
    if (ratio < 10 && fabs(ratio - (double)times) > 0.1)
        return g_strdup_printf(_("%s, %.1f times a typical frame."), length, ratio);
    switch (times) {
    case 2:
        return g_strdup_printf(_("%s, twice a typical frame."), length);
    case 3:
        return g_strdup_printf(_("%s, three times a typical frame."), length);
    case 4:
        return g_strdup_printf(_("%s, four times a typical frame."), length);
    default:
        return g_strdup_printf(
            ngettext("%s, %s time a typical frame.", "%s, %s times a typical frame.", times),
            length, rl_count_text((gint64)times).text);
    }
}

static void explain(Explanation *self, gint64 budget_ns)
{
    const gint64 duration = self->frame->duration_ns, typical = self->contrast.typical_ns,
                 allowance = rl_frames_allowance(self->frames, budget_ns);
    const RlShortText length = length_of(self, (double)duration);
    const double noise = 1.5 * (double)self->frames->capture->facts->tick_ns,
                 usual = MAX(noise, ORDINARY_SHARE * (double)typical),
                 excess = (double)(duration - typical);
    self->by_excess = self->contrast.n_typical > 0 &&
                      excess > (duration > allowance && typical <= budget_ns ? noise : usual);
    if (self->by_excess) {
        add_sentence(self, describe_slowness(self, length.text));
        add_sentence(self, self->frame->flushed ? g_strdup(_(RL_PROFILER_STALL)) : blame(self));
        return;
    }
    if (self->contrast.n_typical == 0)
        g_string_printf(self->text, _("%s, the only frame."), length.text);
    else if (-excess > usual)
        g_string_printf(self->text, _("%s, %s shorter than a typical frame."), length.text,
                        rl_duration_text(-excess).text);
    else if (duration > allowance)
        g_string_printf(self->text, _("%s, an ordinary frame, though over the budget of %s."),
                        length.text, rl_duration_text((double)budget_ns).text);
    else
        g_string_printf(self->text, _("%s, an ordinary frame."), length.text);
    add_shares(self);
}

char *rl_frame_finding(const RlSubject *subject, guint32 index, gint64 budget_ns,
                       const RlProgress *progress, GError **error)
{
    g_auto(RlFrameContrast) contrast = {0};
    if (!rl_frames_contrast(subject, index, &contrast, progress, error))
        return NULL;
    Explanation self = {.frames = subject->frames,
                        .frame = rl_frames_get(subject->frames, index),
                        .contrast = contrast,
                        .text = g_string_new(NULL)};
    self.paths = total_paths(&self);
    explain(&self, budget_ns);
    g_free(self.paths);
    return g_string_free(self.text, FALSE);
}
