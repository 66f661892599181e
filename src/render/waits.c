/* Decides which boxes are waits. As in a profile, all that a wait calls is waiting too, but
 * pre-emption is always that. */
#include <rankline/analysis/stacks.h>

#include "painter-private.h"

/* A call that holds more records than this does more than wait. */
#define MOST_RECORDS_OF_WAIT_WRAPPER 24U

void rl_painter_use_waits(RlPainter *painter, const RlDataset *dataset)
{
    rl_painter_use_names(painter, &painter->capture->facts->functions);
    painter->roles = dataset->frames ? &dataset->frames->roles : NULL;
}

const RlRoles *rl_painter_roles(RlPainter *painter)
{
    if (!painter->roles && !painter->own_roles.uses)
        painter->own_roles = rl_roles_of(painter->names);
    return painter->roles ? painter->roles : &painter->own_roles;
}

guint8 rl_wait_flags(const RlRoles *roles, guint8 outer, guint32 function)
{
    const RlUse outer_use = outer & RL_BOX_PREEMPTED ? RL_USE_PREEMPTED
                            : outer & RL_BOX_WAITS   ? RL_USE_IDLE
                                                     : RL_USE_WORK;
    const RlUse use = rl_use_within(roles, outer_use, function);
    return use == RL_USE_WORK ? 0 : use == RL_USE_PREEMPTED ? RL_BOX_PREEMPTED : RL_BOX_WAITS;
}

void rl_mark_waits(RlPainter *painter, guint8 *columns, RlBox *boxes, int count)
{
    const RlRoles *roles = rl_painter_roles(painter);
    for (RlBox *box = boxes; box < boxes + count; box++) {
        const guint8 outer = columns[(box->left + box->right) / 2],
                     flags = rl_wait_flags(roles, outer, box->function);
        box->flags |= flags;
        /* A dense box shows one of its calls, and the box beneath it may be another's callee. */
        for (int column = box->left; box->kind != RL_BOX_DENSE && column < box->right; column++)
            columns[column] = flags;
    }
}

/* A wait for a lock, for the disk or within the driver is its caller's cost, so that caller keeps
 * its colour. */
static gboolean only_waits(const RlRoles *roles, const RlTrack *track, guint32 rank,
                           const RlCall *call)
{
    const guint32 first = (call->enter + rank) / 2, last = first + (call->leave - call->enter) / 2;
    guint uses = RL_USES_RESTING | RL_USES(DISPLAY);
    gint64 waited_ns = 0;
    for (guint32 ordinal = first; ordinal <= last; ordinal++) {
        const guint32 function = rl_track_function(track, ordinal);
        if (1U << rl_use_within(roles, RL_USE_WORK, function) & uses) {
            const guint32 enter = rl_track_record_of_ordinal(track, ordinal);
            const RlCall wait = {enter, rl_track_find_leave(track, enter)};
            waited_ns += rl_call_duration(track, &wait);
            ordinal += (wait.leave - wait.enter) / 2;
        } else if (roles->flags[function] & RL_ROLE_DRIVER) {
            return FALSE;
        } else if (roles->flags[function] & (RL_ROLE_INPUT | RL_ROLE_EVENTS | RL_ROLE_PACES)) {
            uses |= RL_USES(BLOCKED);
        }
    }
    return waited_ns > 0 && rl_is_wrapper((double)waited_ns, (double)rl_call_duration(track, call));
}

void rl_mark_wait_wrappers(RlPainter *painter, const RlTrack *track, guint32 rank, RlBox *boxes,
                           int count)
{
    const RlRoles *roles = rl_painter_roles(painter);
    const RlCall *calls = rl_track_call(track, rank, 0);
    for (RlBox *box = boxes; box < boxes + count; box++) {
        if (box->kind != RL_BOX_MEASURED || box->flags & (RL_BOX_WAITS | RL_BOX_PREEMPTED) ||
            box->right - box->left < 2)
            continue;
        const RlCall *call = &calls[box->index];
        const guint32 inside = call->leave - call->enter - 1;
        if (inside > 0 && inside <= MOST_RECORDS_OF_WAIT_WRAPPER &&
            only_waits(roles, track, rank, call))
            box->flags |= RL_BOX_WAITS;
    }
}

const char *rl_shown_name(RlPainter *painter, guint32 function)
{
    const RlRoles *roles = rl_painter_roles(painter);
    if (!(roles->flags[function] & RL_ROLE_SWITCH))
        return rl_names_get(painter->names, function);
    return roles->uses[function] == RL_USE_PREEMPTED ? _("pre-empted") : _("off the processor");
}
