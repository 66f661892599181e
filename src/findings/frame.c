/* Explains one frame against typical ones, in a sentence and in a table. */
#include "kinds.h"

/* Each row spells its path out, and nobody reads further. */
#define MAX_ROWS 200U

typedef struct {
    RlTypical typical;
    RlFrameContrast found;
    RlCallRecord gpu_job;
} Explanation;

static void clear_explanation(Explanation *self)
{
    rl_frame_contrast_clear(&self->found);
    rl_typical_clear(&self->typical);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Explanation, clear_explanation)

static gboolean explain(Explanation *self, const RlSubject *subject, guint32 index,
                        gint64 budget_ns, const RlProgress *progress, GError **error)
{
    return rl_typical_init(&self->typical, subject, budget_ns, progress, error) &&
           rl_frame_contrast_init(&self->found, &self->typical, (RlFrameSpan){index, index + 1},
                                  &self->typical.profile, error);
}

/* Leaves the cause that it tells of in `self`. */
static char *describe_time(Explanation *self, GError **error)
{
    const RlTypical *typical = &self->typical;
    const RlProfile *profile = &self->found.profile;
    const RlFrame *frame = rl_frames_get(typical->frames, self->found.frame);
    const RlChange change = rl_contrast_change(&self->found.contrast, 0, RL_USES_ALL);
    const gboolean alone = typical->profile.units == self->found.contrast.nested,
                   slower = !alone &&
                            change.ns - change.usual_ns >
                                rl_clock_margin(profile->profiler.capture->facts) &&
                            (frame->duration_ns > typical->limit_ns ||
                             change.ns - change.usual_ns > RL_NAMED_SHARE * change.usual_ns);
    const RlShortText took = rl_measured_text(profile->profiler.capture->facts, frame->duration_ns);
    g_autoptr(GString) text = g_string_new(NULL);
    if (alone)
        rl_append_sentence(text, _("Frame %u took %s, and there is no other to compare it with."),
                           self->found.frame + 1, took.text);
    else if (slower || change.usual_ns - change.ns > RL_NAMED_SHARE * change.usual_ns)
        rl_append_sentence(
            text, _("Frame %u took %s, against a typical %s."), self->found.frame + 1, took.text,
            rl_time_text(&profile->profiler, change.usual_ns, typical->profile.units).text);
    else if (frame->duration_ns > rl_frames_allowance(typical->frames, typical->budget_ns))
        rl_append_sentence(text, _("Frame %u took %s, as most do, though the budget is %s."),
                           self->found.frame + 1, took.text,
                           rl_duration_text((double)typical->budget_ns).text);
    else
        rl_append_sentence(text, _("Frame %u took %s, as most do."), self->found.frame + 1,
                           took.text);
    if (slower) {
        g_autofree char *cause = frame->has_gap ? g_strdup(_(RL_FRAME_HAS_GAP))
                                 : frame->flushed
                                     ? g_strdup(_(RL_PROFILER_STALL))
                                     : rl_cause_text(&self->found.contrast, &self->found.cause);
        return g_strjoin(" ", text->str, cause, NULL);
    }
    /* Any other frame has no difference to explain, so its largest cost is told. */
    g_auto(RlContrast) plain = rl_contrast_of(profile, NULL, FALSE);
    RlCause *largest = &self->found.cause;
    rl_cause_clear(largest);
    if (!rl_contrast_cause(&plain, 0, largest, error))
        return NULL;
    g_autofree char *cause =
        largest->culprit.node != RL_NONE ? rl_cause_text(&plain, largest) : NULL;
    return g_strjoin(" ", text->str, cause, NULL);
}

static char *describe(Explanation *self, GError **error)
{
    g_autofree char *text = describe_time(self, error);
    const RlFrameSpan span = {self->found.frame, self->found.frame + 1};
    self->gpu_job = RL_NO_CALL_RECORD;
    return text && rl_append_gpu_load(&text, &self->gpu_job, &self->typical, span, error)
               ? g_steal_pointer(&text)
               : NULL;
}

RlFinding *rl_finding_of_frame(const RlSubject *subject, guint32 index, gint64 budget_ns,
                               const RlProgress *progress, GError **error)
{
    g_auto(Explanation) self = {0};
    if (!explain(&self, subject, index, budget_ns, progress, error))
        return NULL;
    g_autoptr(GPtrArray) late =
        rl_late_frames_find(&self.typical, (RlFrameSpan){index, index + 1}, error);
    char *text = late ? describe(&self, error) : NULL;
    if (!text)
        return NULL;
    const RlContrast *contrast = &self.found.contrast;
    const RlCause *cause = &self.found.cause;
    const RlInquiry inquiry = {
        .subject = {subject->capture, rl_range_whole(subject->capture), subject->frames},
        .kind = "slow-frames"};
    RlFinding *finding = rl_finding_new(&inquiry, text, rl_cause_call(contrast, cause));
    finding->fault =
        late->len > 0 && ((const RlLateGroup *)late->pdata[0])->lateness == RL_LATE_CAUSED;
    finding->title = finding->fault ? rl_cause_title(_("Slow frame: %s"), contrast, cause)
                                    : g_strdup_printf(_("Frame %u"), index + 1);
    finding->figure = g_strdup(rl_measured_text(subject->capture->facts,
                                                rl_frames_get(subject->frames, index)->duration_ns)
                                   .text);
    finding->breakdown = rl_breakdown_new(RL_OF_FRAME, contrast, cause, 0, RL_USES_ALL);
    finding->frame = index;
    g_array_append_val(finding->frames, index);
    rl_finding_add_waiter(finding, &inquiry, contrast, cause);
    finding->gpu_job = self.gpu_job;
    if (finding->fault && !rl_finding_advise(finding, &self.typical, contrast, cause, error))
        g_clear_pointer(&finding, rl_finding_unref);
    return finding;
}

static int largest_excess_first(gconstpointer a, gconstpointer b, gpointer data)
{
    const RlChange *changes = data;
    return RL_COMPARE(changes[*(const guint32 *)b].excess_ns,
                      changes[*(const guint32 *)a].excess_ns);
}

/* The last column, which nobody is shown, holds it. Only "Typical" is a mean: an excess is no surer
 * than the one frame's own time. */
static double count_typical(const RlTable *table, guint row, guint column)
{
    return table->columns[column].kind == RL_KIND_MEAN
               ? (double)rl_table_cell(table, row, table->n_columns - 1).value
               : 1;
}

/* `path` is for machines, and `shown` for people. */
static void add_row(RlTable *table, const RlContrast *contrast, guint32 node, RlChange change,
                    const char *path, const char *shown)
{
    const gint64 typical_ns = llround(change.usual_ns);
    rl_table_add(table, rl_link_to_record(rl_profile_node(contrast->after, node)->example),
                 (RlCell[]){{llround(change.ns) - typical_ns},
                            {llround(change.ns)},
                            {.text = path},
                            {.text = shown},
                            {typical_ns},
                            {node == 0 || change.usual_calls > 0 ? typical_ns : RL_NO_VALUE},
                            {node == 0 ? RL_NO_VALUE : llround(change.calls)},
                            {llround(contrast->before->units)}});
}

static RlTable *tabulate(const RlContrast *contrast)
{
    static const RlTableColumn columns[] = {{"excess_ns", N_("Longer by"), RL_KIND_CHANGE, TRUE},
                                            {"self_ns", NULL, RL_KIND_SUM, FALSE},
                                            {"path", NULL, RL_KIND_TEXT, FALSE},
                                            {NULL, N_("Call path"), RL_KIND_TEXT, FALSE},
                                            {"typical_ns", NULL, RL_KIND_MEAN, FALSE},
                                            {NULL, N_("Typical"), RL_KIND_MEAN, FALSE},
                                            {"calls", NULL, RL_KIND_COUNT, FALSE},
                                            {NULL, NULL, RL_KIND_COUNT, FALSE}};
    const RlProfile *profile = contrast->after;
    g_autofree RlChange *changes =
        rl_contrast_self_changes(contrast, RL_USES_ALL & ~RL_USES(PREEMPTED));
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 node = 0; node < rl_profile_count(profile); node++)
        if (changes[node].excess_ns > 0)
            g_array_append_val(nodes, node);
    g_array_sort_with_data(nodes, largest_excess_first, changes);
    RlTable *table = rl_table_new(columns, G_N_ELEMENTS(columns), profile->profiler.capture);
    table->count_averaged = count_typical;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(nodes->len, MAX_ROWS); i++) {
        const guint32 node = g_array_index(nodes, guint32, i);
        rl_stacks_append_path(profile->stacks, node, " > ", g_string_truncate(names, 0));
        add_row(table, contrast, node, changes[node], node ? names->str : "(between calls)",
                node ? names->str : _("(between calls)"));
    }
    const RlChange preempted = rl_contrast_change(contrast, 0, RL_USES(PREEMPTED));
    if (preempted.excess_ns > 0)
        add_row(table, contrast, 0, preempted, "(pre-empted)", _("(pre-empted)"));
    rl_table_sort(table, 0);
    return table;
}

RlTable *rl_frames_explain(const RlSubject *subject, guint32 index, gint64 budget_ns,
                           const RlProgress *progress, GError **error)
{
    g_auto(Explanation) self = {0};
    char *caption =
        explain(&self, subject, index, budget_ns, progress, error) ? describe(&self, error) : NULL;
    RlTable *table = caption ? tabulate(&self.found.contrast) : NULL;
    if (table)
        table->caption = caption;
    return table;
}
