/* Frames as a table, and why one of them was slow. */
#include <rankline/analysis/diagnosis.h>
#include <rankline/capture/timestamp.h>

#define MAX_EXPLANATIONS 200U

static char *describe_frames(const RlFrames *frames, const RlFrameSummary *summary, guint32 late,
                             gint64 budget_ns)
{
    const RlFacts *facts = frames->capture->facts;
    const guint32 count = summary->end - summary->first;
    if (count == 0)
        return g_strdup(_(RL_NO_FRAMES));
    GString *text = g_string_new(NULL);
    g_string_printf(text, ngettext("%s frame, ended by %s", "%s frames, ended by %s", count),
                    rl_count_text(count).text,
                    rl_capture_function(frames->capture, frames->marker));
    g_string_append_printf(
        text,
        _(" · median %s · 99th percentile %s · worst %s (frame %u) · over the budget of %s: %s"),
        rl_measured_text(facts, summary->median_ns).text,
        rl_measured_text(facts, summary->p99_ns).text,
        rl_measured_text(facts, rl_frames_get(frames, summary->worst)->duration_ns).text,
        summary->worst + 1, rl_duration_text((double)budget_ns).text, rl_count_text(late).text);
    return g_string_free(text, FALSE);
}

RlTable *rl_frames_table(const RlSubject *subject, gint64 budget_ns)
{
    static const RlTableColumn columns[] = {
        {"index", N_("Frame"), RL_KIND_COUNT, FALSE},
        {"start_ns", N_("Start"), RL_KIND_TIME, FALSE},
        {"duration_ns", N_("Duration"), RL_KIND_LENGTH, TRUE},
        {"busy_ns", N_("Busy"), RL_KIND_SUM, TRUE},
        {"waiting_ns", N_("Waiting"), RL_KIND_SUM, TRUE},
        {"outside_ns", N_("Outside"), RL_KIND_SUM, TRUE},
        {"over_budget", NULL, RL_KIND_FLAG, FALSE},
        {"profiler_flush", NULL, RL_KIND_FLAG, FALSE},
        {NULL, N_("Remark"), RL_KIND_TEXT, FALSE},
    };
    enum {
        START = 1,
        DURATION,
        WAITING = 4,
        OUTSIDE,
        REMARK = 8
    };
    const RlFrames *frames = subject->frames;
    const RlFrameSummary summary = rl_frames_summarise(subject);
    const char *const remarks[] = {"", _("over budget"), _("the profiler wrote out its buffer")};
    RlTable *table = rl_table_new(columns, G_N_ELEMENTS(columns), subject->capture);
    table->minor = 1U << START | 1U << WAITING | 1U << OUTSIDE | 1U << REMARK;
    guint32 n_late = 0;
    for (guint32 i = summary.first; i < summary.end; i++) {
        const RlFrame *frame = rl_frames_get(frames, i);
        const gboolean late = frame->duration_ns > rl_frames_allowance(frames, budget_ns);
        n_late += (guint32)late;
        rl_table_add(table, (RlLink){RL_NO_CALL, i},
                     (RlCell[]){{i + 1},
                                {frame->start_ns},
                                {frame->duration_ns},
                                {frame->busy_ns},
                                {frame->waiting_ns},
                                {frame->duration_ns - frame->busy_ns - frame->waiting_ns},
                                {late},
                                {frame->flushed},
                                {.text = remarks[frame->flushed ? 2 : late]}});
    }
    /* The parts of a frame share its scale. */
    for (guint column = DURATION + 1; columns[column].bar; column++)
        table->largest[column] = table->largest[DURATION];
    table->caption = describe_frames(frames, &summary, n_late, budget_ns);
    return table;
}

static gboolean add_frame(RlStacks *stacks, const RlFrames *frames, guint32 index,
                          const RlProgress *progress, GError **error)
{
    const RlRange range = rl_frames_range(frames, stacks->capture, index, index);
    return rl_stacks_add(stacks, &range, frames->track, progress, error);
}

gboolean rl_frames_contrast(const RlSubject *subject, guint32 index, RlFrameContrast *contrast,
                            const RlProgress *progress, GError **error)
{
    RlStacks *stacks = contrast->stacks = rl_stacks_new(subject->capture);
    if (!add_frame(stacks, subject->frames, index, progress, error))
        return FALSE;
    contrast->own = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(RlStack)),
                                        stacks->nodes.data, (guint)stacks->nodes.length);
    g_autoptr(GArray) typical =
        rl_frames_typical(subject->frames, 0, rl_frames_count(subject->frames));
    gint64 sum = 0;
    for (guint i = 0; i < typical->len; i++) {
        const guint32 other = g_array_index(typical, guint32, i);
        if (other == index)
            continue;
        contrast->n_typical++;
        sum += rl_frames_get(subject->frames, other)->duration_ns;
        if (!add_frame(stacks, subject->frames, other, progress, error))
            return FALSE;
    }
    contrast->typical_ns = sum / MAX(contrast->n_typical, 1);
    return TRUE;
}

void rl_frame_contrast_clear(RlFrameContrast *contrast)
{
    g_clear_pointer(&contrast->stacks, rl_stacks_free);
    g_clear_pointer(&contrast->own, g_array_unref);
}

typedef struct {
    gint64 excess_ns;
    guint32 node;
    RlStack here;
} Excess;

static int largest_excess_first(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(((const Excess *)b)->excess_ns, ((const Excess *)a)->excess_ns);
}

static char *describe_frame(const RlFrames *frames, guint32 index, gint64 typical_ns)
{
    const RlFrame *frame = rl_frames_get(frames, index);
    const RlFacts *facts = frames->capture->facts;
    GString *text = g_string_new(NULL);
    g_string_printf(text, _("Frame %u took %s; a typical one takes %s."), index + 1,
                    rl_measured_text(facts, frame->duration_ns).text,
                    rl_measured_text(facts, typical_ns).text);
    if (frame->flushed)
        g_string_append_printf(text, " %s", _(RL_PROFILER_STALL));
    return g_string_free(text, FALSE);
}

/* The last column, which nobody is shown, holds it. Only "Typical" is a mean: an excess is no surer
 * than the one frame's own time. */
static double count_typical(const RlTable *table, guint row, guint column)
{
    return table->columns[column].kind == RL_KIND_MEAN
               ? (double)rl_table_cell(table, row, table->n_columns - 1).value
               : 1;
}

static RlTable *explanation_table(const RlStacks *stacks, GArray *paths, gint64 n_typical)
{
    static const RlTableColumn columns[] = {{"excess_ns", N_("Longer by"), RL_KIND_CHANGE, TRUE},
                                            {"self_ns", NULL, RL_KIND_SUM, FALSE},
                                            {"path", NULL, RL_KIND_TEXT, FALSE},
                                            {NULL, N_("Call path"), RL_KIND_TEXT, FALSE},
                                            {"typical_ns", NULL, RL_KIND_MEAN, FALSE},
                                            {NULL, N_("Typical"), RL_KIND_MEAN, FALSE},
                                            {"calls", NULL, RL_KIND_COUNT, FALSE},
                                            {NULL, NULL, RL_KIND_COUNT, FALSE}};
    for (guint i = 0; i < paths->len; i++) {
        Excess *path = &g_array_index(paths, Excess, i);
        path->excess_ns =
            path->here.self_ns -
            (rl_stacks_node(stacks, path->node)->self_ns - path->here.self_ns) / n_typical;
    }
    g_array_sort(paths, largest_excess_first);
    RlTable *table = rl_table_new(columns, G_N_ELEMENTS(columns), stacks->capture);
    table->count_averaged = count_typical;
    /* Less than this is only where the ticks happened to fall. */
    const gint64 noise_ns = stacks->capture->facts->tick_ns / 2;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(paths->len, MAX_EXPLANATIONS) &&
                      g_array_index(paths, Excess, i).excess_ns > noise_ns;
         i++) {
        const Excess *path = &g_array_index(paths, Excess, i);
        const gboolean outside = path->node == 0;
        const gboolean called =
            outside || rl_stacks_node(stacks, path->node)->calls > path->here.calls;
        const gint64 typical_ns = path->here.self_ns - path->excess_ns;
        rl_stacks_append_path(stacks, path->node, " > ", g_string_truncate(names, 0));
        rl_table_add(table, rl_link_to_record(path->here.example),
                     (RlCell[]){{path->excess_ns},
                                {path->here.self_ns},
                                {.text = outside ? "(outside the driver)" : names->str},
                                {.text = outside ? _("(outside the driver)") : names->str},
                                {typical_ns},
                                {called ? typical_ns : RL_NO_VALUE},
                                {outside ? RL_NO_VALUE : path->here.calls},
                                {n_typical}});
    }
    return table;
}

RlTable *rl_frames_explain(const RlSubject *subject, guint32 index, const RlProgress *progress,
                           GError **error)
{
    g_auto(RlFrameContrast) contrast = {0};
    if (!rl_frames_contrast(subject, index, &contrast, progress, error))
        return NULL;
    g_autoptr(GArray) paths = g_array_new(FALSE, FALSE, sizeof(Excess));
    for (guint32 node = 0; node < contrast.own->len; node++) {
        const Excess path = {0, node, g_array_index(contrast.own, RlStack, node)};
        if (path.here.self_ns > 0)
            g_array_append_val(paths, path);
    }
    RlTable *table = explanation_table(contrast.stacks, paths, MAX(contrast.n_typical, 1));
    table->caption = contrast.n_typical
                         ? describe_frame(subject->frames, index, contrast.typical_ns)
                         : g_strdup(_("There is no other frame to compare this one with."));
    return table;
}
