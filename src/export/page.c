/* Decides what a picture is about and which parts it has, and works them out.
 *
 * A picture of a finding or of a late frame holds only its evidence: the threads and ranks that
 * bear on it, and a table against a typical frame. A leak's curve or a trend's chart takes the
 * timeline's place. Any other picture leads with its range's first finding, and has the outline,
 * the legend and the counters that move. */
#include <rankline/analysis/late-frames.h>
#include <rankline/base/parallel.h>
#include <rankline/capture/measure.h>
#include <rankline/export/page.h>
#include <rankline/render/overview.h>

/* A view is of a frame if it shows nearly all of it, and not much else. */
#define SHOWN_SHARE 0.9
#define FILLED_SHARE 0.7

static gboolean is_about(const RlScene *scene, const RlRange *view, const RlRange *range,
                         double filled)
{
    const RlAxis *axis = &scene->axis;
    const double left = rl_axis_locate(axis, &view->from), right = rl_axis_locate(axis, &view->to),
                 from = rl_axis_locate(axis, &range->from), to = rl_axis_locate(axis, &range->to);
    const double common = MIN(right, to) - MAX(left, from);
    return common > 0 && common >= SHOWN_SHARE * (to - from) && common >= filled * (right - left);
}

static RlRange range_of_frame(const RlScene *scene, guint32 index)
{
    return rl_frames_range(scene->data->frames, scene->data->capture, index, index);
}

/* The frame that `view` is about, or RL_NONE. */
static guint32 frame_in(const RlScene *scene, const RlRange *view)
{
    enum {
        MOST_TOUCHED = 64
    };
    if (!scene->data->frames)
        return RL_NONE;
    const RlFrameSummary touched =
        rl_frames_summarise(&(RlSubject){scene->data->capture, *view, scene->data->frames});
    for (guint32 i = touched.first; i < touched.end && touched.end - touched.first <= MOST_TOUCHED;
         i++) {
        const RlRange range = range_of_frame(scene, i);
        if (is_about(scene, view, &range, FILLED_SHARE))
            return i;
    }
    return RL_NONE;
}

static void find_range(RlPage *page)
{
    const RlScene *scene = page->picture->scene;
    page->frame = RL_NONE;
    page->range = page->picture->range;
    if (!rl_picture_has_parts(page->picture))
        return;
    if (!rl_has(scene->data->capture->facts, RL_TIME_ORDER)) {
        page->range = rl_range_whole(scene->data->capture);
        return;
    }
    const RlRange visible = rl_scene_visible(scene);
    g_autoptr(RlScene) fitted = rl_scene_copy(scene);
    rl_scene_fit(fitted, &scene->asked);
    /* The margins around what was asked for are no part of it. */
    const gboolean as_asked = fitted->from == scene->from && fitted->to == scene->to;
    page->range = as_asked ? scene->asked : visible;
    if (scene->view.has_range && is_about(scene, &visible, &scene->range, 0)) {
        page->frame = frame_in(scene, &scene->range);
        if (page->picture->kind == RL_PICTURE_OUTLINE ||
            is_about(scene, &visible, &scene->range, FILLED_SHARE))
            page->range = scene->range;
    }
    if (page->frame == RL_NONE)
        page->frame = frame_in(scene, &page->range);
    if (page->frame != RL_NONE)
        page->range = range_of_frame(scene, page->frame);
}

static gboolean has_frame(const RlFinding *finding, guint32 frame)
{
    guint at = 0;
    RL_BISECT(at, finding->frames->len, i, g_array_index(finding->frames, guint32, i) < frame);
    return at < finding->frames->len && g_array_index(finding->frames, guint32, at) == frame;
}

/* The scene's finding (borrowed) while that, or another of its occurrences, is in view; or NULL. */
static RlFinding *finding_in_view(const RlPage *page)
{
    RlFinding *finding = page->picture->scene->finding;
    if (!finding)
        return NULL;
    if (finding->frame != RL_NONE)
        return finding->frame == page->frame || has_frame(finding, page->frame) ? finding : NULL;
    return finding->to_ns >= page->range.from.ns && finding->from_ns <= page->range.to.ns ? finding
                                                                                          : NULL;
}

/* Quickly, without the profiles that its sentence takes. */
static gboolean is_slow(const RlScene *scene, guint32 index)
{
    RlFrames *frames = scene->data->frames;
    RlCapture *capture = scene->data->capture;
    const RlFrameSummary all =
        rl_frames_summarise(&(RlSubject){capture, rl_range_whole(capture), frames});
    return index == all.worst || rl_frames_get(frames, index)->duration_ns >
                                     rl_frames_allowance(frames, scene->view.budget_ns);
}

static void find_subject(RlPage *page)
{
    find_range(page);
    page->evidence = page->picture->kind == RL_PICTURE_TIMELINE &&
                     (finding_in_view(page) ||
                      (page->frame != RL_NONE && is_slow(page->picture->scene, page->frame)));
}

gboolean rl_page_is_evidence(const RlPicture *picture)
{
    RlPage page = {.picture = picture};
    find_subject(&page);
    return page.evidence;
}

static gboolean has_counters(const RlScene *scene, const RlRange *range, RlLaneChoice choice)
{
    g_autofree RlLanes *lanes = rl_lanes_choose(scene, range, RL_PICTURE_MIN_WIDTH, choice);
    return lanes->n_counters > 0;
}

RlPictureParts rl_page_possible_parts(const RlPicture *picture)
{
    const RlFrames *frames = picture->scene->data->frames;
    if (!rl_picture_has_parts(picture))
        return picture->kind == RL_PICTURE_FLAME ? RL_PART_LEGEND : 0;
    const RlFacts *facts = picture->scene->data->capture->facts;
    const gboolean charted = rl_has(facts, RL_CALLS) && rl_page_is_evidence(picture);
    const gboolean counted = has_counters(picture->scene, &picture->range, RL_LANES_ALL_COUNTERS);
    return RL_PART_FINDING | RL_PART_TIMELINE | RL_PART_OUTLINE | RL_PART_LEGEND |
           (rl_has(facts, RL_CALLS) ? RL_PART_TABLE : 0) |
           (charted || (frames && rl_frames_count(frames) > 0) ? RL_PART_FRAMES : 0) |
           (counted ? RL_PART_COUNTERS | RL_PART_NOTABLE_COUNTERS : 0);
}

static RlPictureParts evidence_parts(const RlPage *page)
{
    const RlFinding *finding = finding_in_view(page);
    if (!rl_has(page->picture->scene->data->capture->facts, RL_CALLS))
        return RL_PART_FINDING | RL_PART_TIMELINE;
    /* Over the whole of a trend, a timeline has only hairlines. */
    const gboolean blurred = finding && rl_finding_is_trend(finding) &&
                             rl_is_most((double)rl_range_duration(&page->range),
                                        (double)(finding->to_ns - finding->from_ns));
    return RL_PART_FINDING | RL_PART_TABLE |
           (!finding || rl_finding_has_chart(finding) ? RL_PART_FRAMES : 0) |
           (blurred ? 0 : RL_PART_TIMELINE);
}

static RlPictureParts default_parts(const RlPage *page)
{
    const RlDataset *data = page->picture->scene->data;
    if (page->picture->kind == RL_PICTURE_OUTLINE)
        return RL_PART_FINDING | RL_PART_OUTLINE;
    if (page->picture->kind != RL_PICTURE_TIMELINE)
        return rl_page_possible_parts(page->picture);
    if (page->evidence)
        return evidence_parts(page);
    const RlFrameSummary frames =
        data->frames ? rl_frames_summarise(&(RlSubject){data->capture, page->range, data->frames})
                     : (RlFrameSummary){0};
    return RL_PART_FINDING | RL_PART_TIMELINE | RL_PART_OUTLINE | RL_PART_LEGEND |
           (frames.end > frames.first ? RL_PART_FRAMES : 0) |
           (has_counters(page->picture->scene, &page->range, RL_LANES_NOTABLE_COUNTERS)
                ? RL_PART_NOTABLE_COUNTERS
                : 0);
}

RlPictureParts rl_page_default_parts(const RlPicture *picture)
{
    RlPage page = {.picture = picture};
    find_subject(&page);
    return default_parts(&page);
}

gboolean rl_page_parse_parts(const char *list, RlPictureParts *parts, GError **error)
{
    static const char *const words[] = {"frames",   "finding", "timeline", "outline",
                                        "counters", "legend",  "table",    NULL};
    static const RlPictureParts meanings[] = {RL_PART_FRAMES,  RL_PART_FINDING,  RL_PART_TIMELINE,
                                              RL_PART_OUTLINE, RL_PART_COUNTERS, RL_PART_LEGEND,
                                              RL_PART_TABLE};
    *parts = 0;
    if (!list)
        return TRUE;
    g_auto(GStrv) names = g_strsplit(*list ? list : " ", ",", -1);
    for (char **name = names; *name; name++) {
        const int part = rl_parse_choice("--parts", g_strstrip(*name), words, 0, error);
        if (part < 0)
            return FALSE;
        *parts |= meanings[part];
    }
    return TRUE;
}

/* With an outline to name every call, the timeline can do without its rows of hairlines. */
static RlLaneChoice lanes_for(const RlPage *page)
{
    const RlPictureParts parts = page->parts;
    const RlLaneChoice ranks = page->evidence            ? RL_LANES_EVIDENCE
                               : parts & RL_PART_OUTLINE ? RL_LANES_READABLE_RANKS
                                                         : RL_LANES_ALL_RANKS;
    return (parts & RL_PART_TIMELINE ? ranks : 0) |
           (parts & RL_PART_COUNTERS ? RL_LANES_ALL_COUNTERS : 0) |
           (parts & RL_PART_NOTABLE_COUNTERS ? RL_LANES_NOTABLE_COUNTERS : 0);
}

/* Under a title of the user's, the verdict begins the sentence. */
static void name_comparison(RlPage *page)
{
    const RlPicture *picture = page->picture;
    g_auto(RlHeadline) headline = rl_headline_of(picture->comparison, &picture->sides->hitches);
    if (picture->title && *picture->title) {
        page->title = rl_text_safe(picture->title, strlen(picture->title));
        page->finding = g_strjoin(". ", headline.title, headline.sentence, NULL);
        return;
    }
    page->title = g_steal_pointer(&headline.title);
    page->finding = g_steal_pointer(&headline.sentence);
    page->warns = headline.regressed;
}

static void name_page(RlPage *page)
{
    const RlPicture *picture = page->picture;
    const char *file = picture->scene->data->title;
    g_autofree char *name = page->frame == RL_NONE
                                ? g_strdup(file)
                                : g_strdup_printf(_("%s, frame %u"), file, page->frame + 1);
    const char *title = picture->title && *picture->title ? picture->title
                        : page->lead                      ? page->lead->title
                                                          : name;
    page->title = rl_text_safe(title, strlen(title));
    page->warns = page->lead && page->lead->fault && title == page->lead->title;
}

/* What is true of the frame that the page shows of `finding`. The caller unrefs it. */
static RlFinding *find_occurrence(const RlPage *page, RlFinding *finding,
                                  const RlProgress *progress, GError **error)
{
    const RlScene *scene = page->scene;
    const RlSubject subject = {scene->data->capture, page->range, scene->data->frames};
    const gboolean own = finding && finding->frame == page->frame && finding->breakdown;
    return !finding || (!own && has_frame(finding, page->frame))
               ? rl_finding_of_frame(&subject, page->frame, scene->view.budget_ns, progress, error)
               : rl_finding_ref(finding);
}

/* Has the timeline show the cause that the sentence names, unless the user points out another. */
static void point_out(RlScene *scene, RlFinding *shown)
{
    if (shown->call.track != RL_NONE && !rl_call_exists(scene->selected) && !scene->search)
        rl_scene_select(
            scene, rl_call_at_record(scene->data->capture, shown->call.track, shown->call.enter));
    rl_scene_set_finding(scene, shown);
}

/* `shown` is `lead`, or one of its occurrences. */
static void take_words(RlPage *page, RlFinding *lead, const RlFinding *shown)
{
    if (page->evidence || page->parts & RL_PART_FINDING)
        page->lead = rl_finding_ref(lead);
    if (page->parts & RL_PART_FINDING)
        page->finding = g_strdup(
            lead->frame == page->frame && page->frame != RL_NONE ? lead->text : shown->text);
    if (page->parts & RL_PART_FINDING)
        page->advice = lead->advice;
    if (page->parts & RL_PART_TABLE && shown->breakdown && shown->breakdown->count > 0)
        page->table = rl_breakdown_copy(shown->breakdown);
}

static gboolean find_first(RlPage *page, const RlProgress *progress, GError **error)
{
    g_autoptr(RlFindings) findings = rl_scene_findings(page->scene, &page->range, progress, error);
    if (!findings)
        return FALSE;
    if (findings->all->len > 0)
        take_words(page, findings->all->pdata[0], findings->all->pdata[0]);
    else if (page->parts & RL_PART_FINDING)
        page->finding = g_steal_pointer(&findings->verdict);
    /* Slow frames would draw the eye from a leak. */
    if (page->lead && page->lead->counter && !page->picture->parts)
        page->parts &= ~(RlPictureParts)RL_PART_FRAMES;
    return TRUE;
}

/* The scene's finding while that is in view; else the frame's, or the first of the range's. */
static gboolean find(RlPage *page, const RlProgress *progress, GError **error)
{
    RlFinding *finding = finding_in_view(page);
    if (!finding && page->frame == RL_NONE)
        return find_first(page, progress, error);
    g_autoptr(RlFinding) shown = find_occurrence(page, finding, progress, error);
    if (!shown)
        return FALSE;
    take_words(page, finding ? finding : shown, shown);
    if (page->evidence && shown != finding)
        point_out(page->scene, shown);
    return TRUE;
}

/* The picture's own flame graph if it has one, as it is zoomed. */
static gboolean add_flame(RlPage *page, GError **error)
{
    const RlPicture *picture = page->picture;
    if (picture->flame.flame) {
        page->flame = picture->flame;
        rl_flame_ref(page->flame.flame);
        return TRUE;
    }
    RlFlame *flame = rl_flame_new(picture->scene->data->capture, &page->range, RL_WEIGHT_TIME,
                                  FALSE, picture->progress, error);
    page->flame = (RlFlameView){flame, 0, flame ? (double)flame->total : 0, NULL};
    return flame != NULL;
}

/* The outline, or else the lanes and the finding. Much of each uses one core only. */
typedef struct {
    RlPage *page;
    RlPictureParts parts;
    RlProgress progress;
    GError *error;
} Job;

static gpointer add_parts(gpointer data)
{
    Job *job = data;
    RlPage *page = job->page;
    const RlScene *scene = page->picture->scene;
    const gboolean rest = (job->parts & ~(RlPictureParts)RL_PART_OUTLINE) != 0;
    if ((job->parts & (RL_PART_FINDING | RL_PART_TABLE) || (rest && page->evidence)) &&
        !find(page, &job->progress, &job->error))
        return NULL;
    if (rest && !page->flame.flame && rl_has(scene->data->capture->facts, RL_TIME_ORDER) &&
        lanes_for(page))
        page->lanes = rl_lanes_choose(page->scene, &page->range,
                                      page->picture->width - 2 * RL_PAGE_MARGIN, lanes_for(page));
    if (job->parts & RL_PART_OUTLINE)
        page->outline = rl_outline_for_scene(scene, &page->range, &job->progress, &job->error);
    return NULL;
}

RlPage *rl_page_new(const RlPicture *picture, GError **error)
{
    g_autoptr(RlPage) page = g_new0(RlPage, 1);
    page->picture = picture;
    page->scene = rl_scene_copy(picture->scene);
    find_subject(page);
    if (!finding_in_view(page))
        rl_scene_set_finding(page->scene, NULL);
    page->parts =
        picture->parts ? picture->parts & rl_page_possible_parts(picture) : default_parts(page);
    /* A hot spot is a share of all samples, whenever they were taken. */
    const gboolean merged =
        !rl_has(picture->scene->data->capture->facts, page->evidence ? RL_CALLS : RL_TIME_ORDER);
    if ((picture->kind == RL_PICTURE_FLAME || (merged && page->parts & RL_PART_TIMELINE)) &&
        !add_flame(page, error))
        return NULL;
    Job jobs[] = {
        {page, page->parts & ~(RlPictureParts)RL_PART_OUTLINE,
         rl_progress_for_thread(picture->progress, 0), NULL},
        {page, page->parts & RL_PART_OUTLINE, rl_progress_for_thread(picture->progress, 1), NULL}};
    rl_run_parallel(add_parts, jobs, sizeof *jobs, jobs[1].parts ? 2 : 1);
    if (jobs[0].error)
        g_clear_error(&jobs[1].error);
    if (jobs[0].error || jobs[1].error) {
        g_propagate_error(error, jobs[0].error ? jobs[0].error : jobs[1].error);
        return NULL;
    }
    (picture->kind == RL_PICTURE_COMPARISON ? name_comparison : name_page)(page);
    return rl_progress_check(picture->progress, error) ? g_steal_pointer(&page) : NULL;
}

void rl_page_free(RlPage *page)
{
    g_clear_pointer(&page->outline, rl_outline_free);
    g_clear_pointer(&page->flame.flame, rl_flame_unref);
    g_clear_pointer(&page->lead, rl_finding_unref);
    rl_scene_free(page->scene);
    g_free(page->table);
    g_free(page->lanes);
    g_free(page->finding);
    g_free(page->title);
    g_free(page);
}
