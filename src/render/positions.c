/* Says how far the places of boxes can be trusted. */
#include <rankline/render/timeline.h>

RlShortText rl_range_length_text(const RlFacts *facts, const RlRange *range)
{
    return facts->positions == RL_POSITIONS_ESTIMATED
               ? rl_elapsed_text(facts, rl_range_duration(range))
               : rl_measured_text(facts, rl_range_duration(range));
}

const char *rl_explain_positions(const RlScene *scene)
{
    const RlFacts *facts = scene->data->capture->facts;
    const gboolean estimated = facts->positions == RL_POSITIONS_ESTIMATED;
    if (!rl_has(facts, RL_TIME_ORDER))
        return _(
            "The file has no times, so there is no timeline, and left to right means nothing.");
    if (!rl_has(facts, RL_CALLS))
        return estimated ? _("A box is a run of samples, not a call. Its position is an estimate.")
               : facts->sampling.clock
                   ? _("A box is a run of samples, not a call. In a gap, the thread was not running.")
                   : _("A box is a run of samples, not a call. Its width follows the count of events, not time.");
    return estimated && scene->axis.kind != RL_AXIS_ORDER
               ? _("Lengths are measured, but positions are estimates: the file has no timestamps, so calls lie end to end.")
               : NULL;
}
