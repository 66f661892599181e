#include "report-frames.h"

#include "html.h"

/* Up to this many slow frames all get a sentence; past it, the worst few of each cause do. */
#define MAX_SENTENCES 40U
#define SENTENCES_PER_CAUSE 3U
#define MAX_CAUSES 12U
/* Explaining a frame reads up to 200 typical ones. These keep all of that to about a second. */
#define MAX_EXPLAINED 1000U
#define TYPICAL_FRAMES 200U
#define RECORDS_BUDGET 1e8
/* Where the median is slow too, a frame within this factor of it has no cause of its own. */
#define STEADY_FACTOR 1.25
#define MAX_LISTED_RUNS 40U
#define EXPLAINED_PATHS 5U

/* Slow frames that have one cause. */
typedef struct {
    char *name;
    GArray *frames;       /* guint32, worst first */
    RlTable *explanation; /* of the worst; NULL for frames that are all alike */
} Cause;

typedef struct {
    const RlSubject *subject;
    gint64 budget_ns;
    const RlProgress *progress;
    GPtrArray *causes; /* Cause, by their worst frames */
    GArray *rest;      /* guint32: past the bounds, worst first */
} SlowFrames;

static void free_cause(gpointer data)
{
    g_autofree Cause *cause = data;
    g_free(cause->name);
    g_array_unref(cause->frames);
    g_clear_pointer(&cause->explanation, rl_table_unref);
}

static int worst_first(gconstpointer a, gconstpointer b, gpointer frames)
{
    return RL_COMPARE(rl_frames_get(frames, *(const guint32 *)b)->duration_ns,
                      rl_frames_get(frames, *(const guint32 *)a)->duration_ns);
}

static int ascending(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

/* Worst first. */
static GArray *find_slow_frames(const RlSubject *subject, gint64 budget_ns)
{
    const RlFrameSummary summary = rl_frames_summarise(subject);
    const gint64 allowance = rl_frames_allowance(subject->frames, budget_ns);
    GArray *slow = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = summary.first; i < summary.end; i++)
        if (rl_frames_get(subject->frames, i)->duration_ns > allowance)
            g_array_append_val(slow, i);
    g_array_sort_with_data(slow, worst_first, subject->frames);
    return slow;
}

static guint count_affordable(const RlFrames *frames)
{
    const guint32 count = rl_frames_count(frames);
    const double each = (double)rl_capture_track(frames->capture, frames->track)->n_records /
                        count * (MIN(count / 2, TYPICAL_FRAMES) + 1);
    return (guint)CLAMP(RECORDS_BUDGET / each, SENTENCES_PER_CAUSE, MAX_EXPLAINED);
}

/* The function that took longest over its typical time. The caller frees it. */
static char *name_cause(const RlTable *explanation)
{
    if (!explanation || explanation->n_rows == 0)
        return g_strdup(_("About as slow as a typical frame"));
    const RlCallRef call = rl_table_link(explanation, 0).call;
    if (!rl_call_exists(call))
        return g_strdup(_("Longer outside the driver"));
    const char *name = rl_call_name(explanation->capture, call);
    g_autofree char *shorter = rl_name_shorten(name, 1);
    return g_strdup_printf(_("Longer in %s"), shorter ? shorter : name);
}

static void file_frame(SlowFrames *slow, guint32 index, RlTable *explanation, guint max_causes)
{
    g_autofree char *name = name_cause(explanation);
    guint n = 0;
    while (n < slow->causes->len &&
           !g_str_equal(((const Cause *)slow->causes->pdata[n])->name, name))
        n++;
    if (n == slow->causes->len && (n < max_causes || !explanation)) {
        const Cause cause = {g_steal_pointer(&name), g_array_new(FALSE, FALSE, sizeof(guint32)),
                             explanation ? rl_table_ref(explanation) : NULL};
        g_ptr_array_add(slow->causes, g_memdup2(&cause, sizeof cause));
    }
    g_array_append_val(
        n < slow->causes->len ? ((Cause *)slow->causes->pdata[n])->frames : slow->rest, index);
}

static gboolean find_causes(SlowFrames *slow, const GArray *indexes, guint affordable,
                            guint max_causes, GError **error)
{
    RlFrames *frames = slow->subject->frames;
    const gint64 median_ns =
        rl_frames_summarise(&(RlSubject){frames->capture, rl_range_whole(frames->capture), frames})
            .median_ns;
    const double steady_ns = median_ns > rl_frames_allowance(frames, slow->budget_ns)
                                 ? STEADY_FACTOR * (double)median_ns
                                 : 0;
    for (guint i = 0; i < indexes->len; i++) {
        const guint32 index = g_array_index(indexes, guint32, i);
        if ((double)rl_frames_get(frames, index)->duration_ns <= steady_ns) {
            file_frame(slow, index, NULL, max_causes);
        } else if (i < affordable) {
            g_autoptr(RlTable) explanation =
                rl_frames_explain(slow->subject, index, slow->progress, error);
            if (!explanation)
                return FALSE;
            file_frame(slow, index, explanation, max_causes);
        } else {
            g_array_append_val(slow->rest, index);
        }
    }
    return TRUE;
}

/* "3, 7–9, 15". The caller frees it. */
static char *list_frames(GArray *indexes)
{
    g_autoptr(GArray) sorted = g_array_copy(indexes);
    g_array_sort(sorted, ascending);
    const guint32 *frames = &g_array_index(sorted, guint32, 0);
    GString *list = g_string_new(NULL);
    guint next = 0;
    for (guint runs = 0; next < sorted->len && runs < MAX_LISTED_RUNS; runs++) {
        const guint first = next++;
        while (next < sorted->len && frames[next] == frames[next - 1] + 1)
            next++;
        g_string_append_printf(list, "%s%u", runs ? ", " : "", frames[first] + 1);
        if (next > first + 1)
            g_string_append_printf(list, "–%u", frames[next - 1] + 1);
    }
    if (next < sorted->len)
        g_string_append_printf(list, _(" and %s more"), rl_count_text(sorted->len - next).text);
    return g_string_free(list, FALSE);
}

static gboolean append_cause(RlOutput *output, const SlowFrames *slow, const Cause *cause,
                             guint sentences, GError **error)
{
    static const RlTableColumn columns[] = {{NULL, N_("Frame"), RL_KIND_COUNT, FALSE},
                                            {NULL, N_("Start"), RL_KIND_TIME, FALSE},
                                            {NULL, N_("Busy"), RL_KIND_SUM, FALSE},
                                            {NULL, N_("Waiting"), RL_KIND_SUM, FALSE},
                                            {NULL, N_("What happened"), RL_KIND_TEXT, FALSE}};
    g_autoptr(RlTable) table = rl_table_new(columns, G_N_ELEMENTS(columns), slow->subject->capture);
    const guint count = cause->frames->len;
    for (guint i = 0; i < MIN(count, sentences); i++) {
        const guint32 index = g_array_index(cause->frames, guint32, i);
        const RlFrame *frame = rl_frames_get(slow->subject->frames, index);
        g_autofree char *finding =
            rl_frame_finding(slow->subject, index, slow->budget_ns, slow->progress, error);
        if (!finding)
            return FALSE;
        rl_table_add(table, (RlLink){RL_NO_CALL, index},
                     (RlCell[]){{index + 1},
                                {frame->start_ns},
                                {frame->busy_ns},
                                {frame->waiting_ns},
                                {.text = finding}});
    }
    if (count > sentences) {
        g_autofree char *list = list_frames(cause->frames);
        table->caption =
            g_strdup_printf(ngettext("%s frame: %s. Only the worst are described.",
                                     "%s frames: %s. Only the worst are described.", count),
                            rl_count_text(count).text, list);
    }
    rl_html_element(output->buffer, "h3", cause->name);
    rl_table_write(table, output, RL_TABLE_HTML, G_MAXUINT);
    if (cause->explanation && cause->explanation->n_rows > 0)
        rl_table_write(cause->explanation, output, RL_TABLE_HTML, EXPLAINED_PATHS);
    return TRUE;
}

static void append_rest(GString *out, const SlowFrames *slow)
{
    const RlFrames *frames = slow->subject->frames;
    const gint64 worst_ns =
        rl_frames_get(frames, g_array_index(slow->rest, guint32, 0))->duration_ns;
    g_autofree char *list = list_frames(slow->rest);
    g_autofree char *text = g_strdup_printf(
        ngettext(
            "%s more slow frame, of up to %s, is left out to keep this report short: %s. The command “rankline-cli frames --explain” explains any frame.",
            "%s more slow frames, of up to %s, are left out to keep this report short: %s. The command “rankline-cli frames --explain” explains any frame.",
            slow->rest->len),
        rl_count_text(slow->rest->len).text,
        rl_measured_text(frames->capture->facts, worst_ns).text, list);
    rl_html_element(out, "h3", _("Not explained here"));
    rl_html_element(out, "p", text);
}

gboolean rl_report_append_frames(RlOutput *output, const RlSubject *subject, gint64 budget_ns,
                                 const RlProgress *progress, GError **error)
{
    g_autoptr(RlTable) all = rl_frames_table(subject, budget_ns);
    if (all->n_rows == 0)
        return TRUE;
    g_autoptr(GArray) indexes = find_slow_frames(subject, budget_ns);
    rl_html_element(output->buffer, "h2",
                    indexes->len ? _("Slow frames") : _("No frame is over the budget"));
    rl_html_element(output->buffer, "p class=\"caption\"", all->caption);
    g_autoptr(GPtrArray) causes = g_ptr_array_new_with_free_func(free_cause);
    g_autoptr(GArray) rest = g_array_new(FALSE, FALSE, sizeof(guint32));
    SlowFrames slow = {subject, budget_ns, progress, causes, rest};
    const guint affordable = count_affordable(subject->frames);
    const gboolean few = indexes->len <= MIN(MAX_SENTENCES, affordable);
    if (!find_causes(&slow, indexes, affordable, few ? MAX_SENTENCES : MAX_CAUSES, error))
        return FALSE;
    for (guint i = 0; i < causes->len; i++)
        if (!append_cause(output, &slow, causes->pdata[i],
                          few ? MAX_SENTENCES : SENTENCES_PER_CAUSE, error))
            return FALSE;
    if (rest->len > 0)
        append_rest(output->buffer, &slow);
    return TRUE;
}
