/* Frames as a table. */
#include <rankline/analysis/frames.h>
#include <rankline/capture/timestamp.h>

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
    if (frames->inferred)
        g_string_append(text, _(" (inferred, as there is no swap call)"));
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
        {NULL, N_("Waiting"), RL_KIND_SUM, TRUE},
        {"waiting_ns", NULL, RL_KIND_SUM, FALSE},
        {"outside_ns", N_("Between calls"), RL_KIND_SUM, TRUE},
        {"over_budget", NULL, RL_KIND_FLAG, FALSE},
        {"profiler_flush", NULL, RL_KIND_FLAG, FALSE},
        {"preempted_ns", NULL, RL_KIND_SUM, FALSE},
        {NULL, N_("Remark"), RL_KIND_TEXT, FALSE},
        {NULL, N_("Pre-empted"), RL_KIND_SUM, FALSE},
    };
    enum {
        START = 1,
        DURATION,
        WAITING = 4,
        OUTSIDE = 6,
        REMARK = 10,
        PREEMPTED
    };
    const RlFrames *frames = subject->frames;
    const RlFrameSummary summary = rl_frames_summarise(subject);
    const char *const remarks[] = {"", _("over budget"), _("the profiler wrote out its buffer")};
    RlTable *table =
        rl_table_new(columns, PREEMPTED + (frames->roles.has_scheduler != FALSE), subject->capture);
    table->minor = 1U << START | 1U << WAITING | 1U << OUTSIDE | 1U << PREEMPTED | 1U << REMARK;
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
                                {frame->waiting_ns - frame->preempted_ns},
                                {frame->waiting_ns},
                                {rl_time_between_calls(frame)},
                                {late},
                                {frame->flushed},
                                {frames->roles.has_scheduler ? frame->preempted_ns : RL_NO_VALUE},
                                {.text = remarks[frame->flushed ? 2 : late]},
                                {frame->preempted_ns}});
    }
    /* The parts of a frame share its scale. */
    for (guint column = DURATION + 1; column <= OUTSIDE; column++)
        table->largest[column] = table->largest[DURATION];
    table->caption = describe_frames(frames, &summary, n_late, budget_ns);
    return table;
}
