/* Frames over the budget, grouped by cause. */
#include "findings-private.h"

/* The search for causes ends after about as long as it takes to read so many records. */
#define RECORDS_BUDGET 2e7
#define RECORDS_PER_TRACK 200 /* what it costs to begin reading one */

/* Where all frames keep the budget, one is still worth telling of if it is this many times the
 * median and takes this share of the budget. */
#define SPIKE_FACTOR 10
#define SPIKE_SHARE 0.25

enum {
    KEY_PROFILER = 1,
    KEY_OUTSIDE,
    KEY_SCATTERED,
    KEY_FUNCTIONS
};

static void free_group(gpointer data)
{
    g_autofree RlFrameGroup *group = data;
    g_free(group->title);
    g_free(group->reason);
    g_array_unref(group->frames);
}

void rl_slow_frames_clear(RlSlowFrames *slow)
{
    g_clear_pointer(&slow->groups, g_ptr_array_unref);
    g_clear_pointer(&slow->rest, g_array_unref);
    g_clear_pointer(&slow->ordinary, g_array_unref);
}

static int worst_first(gconstpointer a, gconstpointer b, gpointer frames)
{
    const guint32 first = *(const guint32 *)a, second = *(const guint32 *)b;
    const int order = RL_COMPARE(rl_frames_get(frames, second)->duration_ns,
                                 rl_frames_get(frames, first)->duration_ns);
    return order ? order : RL_COMPARE(first, second);
}

static int costliest_first(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE((*(RlFrameGroup *const *)b)->lost_ns, (*(RlFrameGroup *const *)a)->lost_ns);
}

/* Worst first. */
static GArray *find_late_frames(const RlSubject *subject, gint64 budget_ns)
{
    const RlFrameSummary summary = rl_frames_summarise(subject);
    const gint64 allowance = rl_frames_allowance(subject->frames, budget_ns);
    GArray *late = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = summary.first; i < summary.end; i++)
        if (rl_frames_get(subject->frames, i)->duration_ns > allowance)
            g_array_append_val(late, i);
    g_array_sort_with_data(late, worst_first, subject->frames);
    return late;
}

/* Causes are the same if they name the same function in the same way. */
static guint64 key_of(const RlCapture *capture, const RlFrame *frame, const RlCause *cause)
{
    if (cause->call.track == RL_NONE)
        return frame->flushed ? KEY_PROFILER : cause->ns > 0 ? KEY_OUTSIDE : KEY_SCATTERED;
    const guint32 function =
        rl_track_entered(rl_capture_track(capture, cause->call.track), cause->call.enter);
    return KEY_FUNCTIONS + 2 * (guint64)function + (guint64)cause->waited;
}

static char *title_of(const RlCapture *capture, guint64 key)
{
    if (key < KEY_FUNCTIONS)
        return g_strdup(key == KEY_PROFILER  ? _("The profiler wrote out its buffer")
                        : key == KEY_OUTSIDE ? _("Longer outside the driver")
                                             : _("Longer in no one function"));
    g_autofree char *name =
        rl_sentence_name(rl_capture_function(capture, (guint32)((key - KEY_FUNCTIONS) / 2)));
    return g_strdup_printf(_("Longer in %s"), name);
}

/* The group (borrowed) of a cause, whose text it takes if it is new. */
static RlFrameGroup *group_for(GPtrArray *groups, GHashTable *by_key, const RlCapture *capture,
                               const RlFrame *frame, RlCause *cause)
{
    const guint64 key = key_of(capture, frame, cause);
    RlFrameGroup *group = g_hash_table_lookup(by_key, &key);
    if (group)
        return group;
    group = g_new(RlFrameGroup, 1);
    *group = (RlFrameGroup){.title = title_of(capture, key),
                            .frames = g_array_new(FALSE, FALSE, sizeof(guint32)),
                            .key = key,
                            .reason = g_steal_pointer(&cause->text),
                            .call = cause->call};
    g_ptr_array_add(groups, group);
    g_hash_table_insert(by_key, &group->key, group);
    return group;
}

static void keep_costliest(RlSlowFrames *slow, guint count, RlFrames *frames)
{
    g_ptr_array_sort(slow->groups, costliest_first);
    while (slow->groups->len > count) {
        const RlFrameGroup *group = slow->groups->pdata[slow->groups->len - 1];
        g_array_append_vals(slow->rest, group->frames->data, group->frames->len);
        slow->rest_lost_ns += group->lost_ns;
        g_ptr_array_remove_index(slow->groups, slow->groups->len - 1);
    }
    g_array_sort_with_data(slow->rest, worst_first, frames);
}

/* What explaining a frame costs, counted in records: the other threads' too, at their mean rate. */
static double effort_of(const RlInquiry *inquiry, const RlFrame *frame, const RlCause *cause,
                        const RlTypical *typical)
{
    const RlCapture *capture = inquiry->subject.capture;
    const double own = frame->records.end - frame->records.first,
                 share = (double)frame->duration_ns /
                         (double)MAX(capture->facts->end_ns - capture->facts->start_ns, 1);
    return own + RECORDS_PER_TRACK + rl_profile_count(&typical->profile) +
           (cause->waited && capture->tracks->len > 1
                ? 2 * share * (double)capture->n_calls + RECORDS_PER_TRACK * capture->tracks->len
                : 0);
}

gboolean rl_group_slow_frames(const RlInquiry *inquiry, guint max_groups, RlSlowFrames *slow,
                              GError **error)
{
    const RlSubject *subject = &inquiry->subject;
    RlFrames *frames = subject->frames;
    *slow = (RlSlowFrames){g_ptr_array_new_with_free_func(free_group),
                           g_array_new(FALSE, FALSE, sizeof(guint32)),
                           g_array_new(FALSE, FALSE, sizeof(guint32)), 0};
    g_autoptr(GArray) late = find_late_frames(subject, inquiry->budget_ns);
    if (late->len == 0)
        return TRUE;
    g_auto(RlProfiler) profiler = rl_profiler_for(subject, inquiry->progress);
    g_auto(RlTypical) typical = {0};
    if (!rl_typical_init(&typical, &profiler, frames, 0, rl_frames_count(frames), error))
        return FALSE;
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_int64_hash, g_int64_equal);
    double effort = 0;
    for (guint i = 0; i < late->len; i++) {
        const guint32 index = g_array_index(late, guint32, i);
        const RlFrame *frame = rl_frames_get(frames, index);
        gint64 typical_ns;
        if (rl_typical_others(&typical, frames, index, &typical_ns) == 0 ||
            !rl_frame_stands_out(frames, index, typical_ns, inquiry->budget_ns)) {
            g_array_append_val(slow->ordinary, index);
        } else if (effort > RECORDS_BUDGET) {
            g_array_append_val(slow->rest, index);
            slow->rest_lost_ns += frame->duration_ns - typical_ns;
        } else {
            g_auto(RlCause) cause = {0};
            if (!rl_frame_cause(&typical, frames, index, &cause, error))
                return FALSE;
            RlFrameGroup *group = group_for(slow->groups, by_key, subject->capture, frame, &cause);
            g_array_append_val(group->frames, index);
            group->lost_ns += frame->duration_ns - typical_ns;
            effort += effort_of(inquiry, frame, &cause, &typical);
        }
    }
    keep_costliest(slow, max_groups, frames);
    return TRUE;
}

static RlDiagnosis *add_frames(const RlInquiry *inquiry, char *text, gint64 lost_ns,
                               const GArray *frames, RlCallRecord call)
{
    RlDiagnosis *found = rl_inquiry_add(inquiry, RL_FINDING_SLOW_FRAMES, text, lost_ns, call);
    g_array_append_vals(found->frames, frames->data, frames->len);
    found->frame = g_array_index(frames, guint32, 0);

    return found;
}

static char *describe_group(const RlFrameGroup *group)
{
    const guint worst = g_array_index(group->frames, guint32, 0) + 1,
                others = group->frames->len - 1;
    return others == 0 ? g_strdup_printf(_("Frame %u: %s"), worst, group->reason)
                       : g_strdup_printf(ngettext("Frame %u, and %s more like it: %s",
                                                  "Frame %u, and %s more like it: %s", others),
                                         worst, rl_count_text(others).text, group->reason);
}

static char *describe_rest(const RlFrames *frames, const GArray *rest)
{
    const guint32 worst = g_array_index(rest, guint32, 0);
    return g_strdup_printf(
        ngettext("%s slow frame is not explained here: frame %u took %s.",
                 "%s slow frames are not explained here. The worst, frame %u, took %s.", rest->len),
        rl_count_text(rest->len).text, worst + 1,
        rl_measured_text(frames->capture->facts, rl_frames_get(frames, worst)->duration_ns).text);
}

/* The budget or, if no frame misses it, the length that a spike exceeds. */
static gint64 find_limit(const RlInquiry *inquiry)
{
    const RlFrames *frames = inquiry->subject.frames;
    const RlFrameSummary summary = rl_frames_summarise(&inquiry->subject);
    if (rl_frames_get(frames, summary.worst)->duration_ns >
        rl_frames_allowance(frames, inquiry->budget_ns))
        return inquiry->budget_ns;
    const double spike =
        MAX(SPIKE_FACTOR * (double)MAX(summary.median_ns, frames->capture->facts->tick_ns),
            SPIKE_SHARE * (double)inquiry->budget_ns);
    return (gint64)MIN(spike, (double)inquiry->budget_ns);
}

gboolean rl_find_slow_frames(const RlInquiry *inquiry, guint most, GError **error)
{
    RlInquiry stricter = *inquiry;
    stricter.budget_ns = find_limit(inquiry);
    const gboolean late = stricter.budget_ns == inquiry->budget_ns;
    g_auto(RlSlowFrames) slow = {0};
    if (!rl_group_slow_frames(&stricter, most, &slow, error))
        return FALSE;
    if (slow.rest->len > 0)
        keep_costliest(&slow, most - 1, inquiry->subject.frames);
    for (guint i = 0; i < slow.groups->len; i++) {
        const RlFrameGroup *group = slow.groups->pdata[i];
        add_frames(inquiry, describe_group(group), group->lost_ns, group->frames, group->call)
            ->fault = late && group->key != KEY_PROFILER;
    }
    if (slow.rest->len > 0)
        add_frames(inquiry, describe_rest(inquiry->subject.frames, slow.rest), slow.rest_lost_ns,
                   slow.rest, RL_NO_CALL_RECORD)
            ->fault = late;
    return TRUE;
}
