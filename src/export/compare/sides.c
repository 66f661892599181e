/* Makes a scene for each run of a comparison, which looks at the frame or call that stands for it.
 */
#include <math.h>
#include <rankline/findings/findings.h>

#include "render/timeline-private.h"
#include "sides-private.h"

/* A frame that is cut short keeps its work, and a part of its wait that has room for a label. */
#define KEPT_FACTOR 1.4
/* It is cut only if that gains much, and never to a sliver. */
#define MOST_KEPT_SHARE 0.6
#define LEAST_KEPT_SHARE 0.05
/* Work on the far side of the wait may be lost, if it is no more than this share of what is kept.
 */
#define STRAY_SHARE 0.1

guint32 rl_side_first_rank(const RlSide *side, guint32 track)
{
    const RlCapture *capture = side->scene->data->capture;
    const RlRecords records = rl_records_in_view(side->scene, track);
    const guint32 open = rl_track_depth(rl_capture_track(capture, track), records.first);
    guint32 first = 0;
    RL_BISECT(
        first, open, rank,
        rl_capture_call(capture, rl_records_calls(capture, track, rank, records).first)->leave >=
            records.end);
    return MIN(first, MAX(rl_ranks_in_view(side->scene, track), 1) - 1);
}

RlCallRef rl_side_call_at(const RlSide *side, double position)
{
    const RlCapture *capture = side->scene->data->capture;
    const guint32 record = rl_axis_record(&side->scene->axis, side->track, position, 0),
                  depth = rl_track_depth(rl_capture_track(capture, side->track), record);
    if (depth == 0)
        return RL_NO_CALL;
    const RlCallRef call =
        rl_records_calls(capture, side->track, depth - 1, (RlRecords){record, record}).first;
    return depth > 1 && rl_is_scheduler(&side->scene->data->frames->roles,
                                        rl_call_function(capture, call))
               ? rl_call_parent(capture, call)
               : call;
}

static char *label_example(const RlComparison *comparison, const RlExample *example, guint side)
{
    const RlCapture *capture = comparison->captures[side];
    if (example->kind == RL_EXAMPLE_NONE)
        return g_strdup(_("no such call"));
    if (example->kind == RL_EXAMPLE_CALL) {
        const RlCallRef call = rl_call_from_record(capture, example->call);
        g_autofree char *name = rl_sentence_name(rl_call_name(capture, call));
        return g_strdup_printf(_("a call of %s · %s"), name,
                               rl_call_duration_text(capture, call).text);
    }
    const RlFrame *frame = rl_frames_get(rl_comparison_frames(comparison, side), example->frame);
    return g_strdup_printf(example->kind == RL_EXAMPLE_SLOW_FRAME ? _("slow frame %u · %s")
                                                                  : _("typical frame %u · %s"),
                           example->frame + 1,
                           rl_measured_text(capture->facts, frame->duration_ns).text);
}

/* The costliest call of what changed or, if none took any time, the first in view. */
static RlCallRef find_changed(const RlSide *side, const RlExample *example)
{
    const RlScene *scene = side->scene;
    if (example->changed.track != RL_NONE)
        return rl_call_from_record(scene->data->capture, example->changed);
    if (!scene->search)
        return RL_NO_CALL;
    const RlRecords records = rl_records_in_view(scene, side->track);
    const guint32 before = rl_search_count_before(scene->search, side->track, records.first);
    return rl_search_count_before(scene->search, side->track, records.end) > before
               ? rl_search_nth(scene->search, before)
               : RL_NO_CALL;
}

static void look_at(RlSide *side, const RlExample *example, const RlFrames *frames)
{
    RlScene *scene = side->scene;
    const RlCapture *capture = scene->data->capture;
    const RlCallRef call =
        example->kind == RL_EXAMPLE_CALL ? rl_call_from_record(capture, example->call) : RL_NO_CALL;
    const RlRange range = rl_call_exists(call)
                              ? rl_range_of_call(capture, call)
                              : rl_frames_range(frames, capture, example->frame, example->frame);
    side->track = rl_call_exists(call) ? call.track : frames->track;
    rl_scene_set_view(scene, rl_axis_locate(&scene->axis, &range.from),
                      rl_axis_locate(&scene->axis, &range.to));
    side->changed = find_changed(side, example);
    side->first_rank = rl_call_exists(call) ? call.rank : rl_side_first_rank(side, side->track);
}

/* Positions on the axis. */
typedef struct {
    double from, to;
} Stretch;

static Stretch locate(const RlScene *scene, RlCallRef call)
{
    const RlCall *records = rl_capture_call(scene->data->capture, call);
    return (Stretch){rl_axis_position(&scene->axis, call.track, records->enter),
                     rl_axis_position(&scene->axis, call.track, records->leave)};
}

/* The wait in the middle of a frame. It has no length if there is none. */
static Stretch find_wait(const RlSide *side, const RlRoles *roles)
{
    const RlScene *scene = side->scene;
    const RlCapture *capture = scene->data->capture;
    const double middle = (scene->from + scene->to) / 2;
    const RlCallRef inner = rl_side_call_at(side, middle);
    for (guint32 rank = side->first_rank; rl_call_exists(inner) && rank <= inner.rank; rank++) {
        const RlCallRef call = rl_call_ancestor(capture, inner, rank);
        if (roles->flags[rl_call_function(capture, call)] & (RL_ROLE_WAIT | RL_ROLE_SWAP))
            return locate(scene, call);
    }
    return (Stretch){middle, middle};
}

/* Frames that keep to the display's rate are mostly one wait, at either end. Most of it is left
 * out, so that the work can be seen, unless what changed lies there. */
static void leave_out_wait(RlSide sides[2], const RlComparison *comparison)
{
    double head = 0, tail = 0, shortest = INFINITY;
    for (guint i = 0; i < 2; i++) {
        const RlScene *scene = sides[i].scene;
        const Stretch wait = find_wait(&sides[i], &rl_comparison_frames(comparison, i)->roles);
        if (rl_call_exists(sides[i].changed)) {
            const Stretch changed = locate(scene, sides[i].changed);
            if (changed.to > wait.from && changed.from < wait.to)
                return;
        }
        head = MAX(head, wait.from - scene->from);
        tail = MAX(tail, scene->to - wait.to);
        shortest = MIN(shortest, scene->to - scene->from);
    }
    const double needed = MAX(KEPT_FACTOR * MAX(head, tail), LEAST_KEPT_SHARE * shortest),
                 step = pow(10, floor(log10(needed))) / 2, kept = ceil(needed / step) * step;
    if (kept > MOST_KEPT_SHARE * shortest || MIN(head, tail) > STRAY_SHARE * kept)
        return;
    for (RlSide *side = sides; side < sides + 2; side++) {
        const double from = head > tail ? side->scene->from : side->scene->to - kept;
        rl_scene_set_view(side->scene, from, from + kept);
        g_autofree char *whole = side->label;
        side->label = g_strdup_printf(head > tail ? _("%s, first %s") : _("%s, last %s"), whole,
                                      rl_duration_text(kept).text);
    }
}

RlSides *rl_sides_new_empty(const RlComparison *comparison, RlDataset *const data[2],
                            const RlHitches *hitches, const RlProgress *progress, GError **error)
{
    g_autoptr(RlSides) sides = g_atomic_rc_box_new0(RlSides);
    for (guint i = 0; i < 2; i++)
        sides->sides[i] =
            (RlSide){.scene = rl_scene_new_whole(data[i]), .track = RL_NONE, .changed = RL_NO_CALL};
    if (hitches)
        sides->hitches = *hitches;
    return hitches || rl_comparison_find_hitches(comparison, &sides->hitches, progress, error)
               ? g_steal_pointer(&sides)
               : NULL;
}

RlSides *rl_sides_new(const RlComparison *comparison, RlDataset *const data[2], guint32 item,
                      const RlHitches *hitches, const RlProgress *progress, GError **error)
{
    g_autoptr(RlSides) sides = rl_sides_new_empty(comparison, data, hitches, progress, error);
    g_auto(RlExamples) examples = {0};
    if (!sides || !rl_examples_init(&examples, comparison, item, &sides->hitches, progress, error))
        return NULL;
    for (guint i = 0; i < 2; i++) {
        RlSide *side = &sides->sides[i];
        const RlExample *example = &examples.sides[i];
        side->label = label_example(comparison, example, i);
        if (example->kind == RL_EXAMPLE_NONE)
            continue;
        if (examples.pattern && !(side->scene->search = rl_search_new(
                                      data[i]->capture, examples.pattern, 0, progress, error)))
            return NULL;
        look_at(side, example, rl_comparison_frames(comparison, i));
    }
    if (examples.sides[0].kind == RL_EXAMPLE_TYPICAL_FRAME &&
        examples.sides[1].kind == RL_EXAMPLE_TYPICAL_FRAME)
        leave_out_wait(sides->sides, comparison);
    if (examples.below_tick)
        sides->remark = g_strdup_printf(
            _("The difference is below a tick (%s): only the table can show it."),
            rl_duration_text((double)rl_comparison_coarser(comparison)->facts->tick_ns).text);
    return g_steal_pointer(&sides);
}

RlSides *rl_sides_ref(RlSides *sides)
{
    return g_atomic_rc_box_acquire(sides);
}

static void clear_sides(gpointer data)
{
    RlSides *sides = data;
    for (guint i = 0; i < 2; i++) {
        g_clear_pointer(&sides->sides[i].scene, rl_scene_free);
        g_free(sides->sides[i].label);
    }
    g_free(sides->remark);
}

void rl_sides_unref(RlSides *sides)
{
    g_atomic_rc_box_release_full(sides, clear_sides);
}
