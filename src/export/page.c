/* Decides what a picture is about and which parts it has, and works them out. */
#include <rankline/base/parallel.h>
#include <rankline/capture/measure.h>
#include <rankline/export/page.h>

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

static void find_subject(RlPage *page)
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
    const gboolean counted = has_counters(picture->scene, &picture->range, RL_LANES_ALL_COUNTERS);
    return RL_PART_FINDING | RL_PART_TIMELINE | RL_PART_OUTLINE | RL_PART_LEGEND |
           (frames && rl_frames_count(frames) > 0 ? RL_PART_FRAMES : 0) |
           (counted ? RL_PART_COUNTERS | RL_PART_NOTABLE_COUNTERS : 0);
}

static RlPictureParts default_parts(const RlPage *page)
{
    const RlDataset *data = page->picture->scene->data;
    if (page->picture->kind == RL_PICTURE_OUTLINE)
        return RL_PART_FINDING | RL_PART_OUTLINE;
    if (page->picture->kind != RL_PICTURE_TIMELINE)
        return rl_page_possible_parts(page->picture);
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
                                        "counters", "legend",  NULL};
    static const RlPictureParts meanings[] = {RL_PART_FRAMES,  RL_PART_FINDING,  RL_PART_TIMELINE,
                                              RL_PART_OUTLINE, RL_PART_COUNTERS, RL_PART_LEGEND};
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
static RlLaneChoice lanes_for(RlPictureParts parts)
{
    const RlLaneChoice ranks =
        parts & RL_PART_OUTLINE ? RL_LANES_READABLE_RANKS : RL_LANES_ALL_RANKS;
    return (parts & RL_PART_TIMELINE ? ranks : 0) |
           (parts & RL_PART_COUNTERS ? RL_LANES_ALL_COUNTERS : 0) |
           (parts & RL_PART_NOTABLE_COUNTERS ? RL_LANES_NOTABLE_COUNTERS : 0);
}

static void name_page(RlPage *page)
{
    const RlPicture *picture = page->picture;
    const char *file = picture->scene->data->title;
    g_autofree char *name = page->frame == RL_NONE
                                ? g_strdup(file)
                                : g_strdup_printf(_("%s, frame %u"), file, page->frame + 1);
    const char *title = picture->title && *picture->title ? picture->title : name;
    page->title = rl_text_safe(title, strlen(title));
}

/* The scene's finding while that is in view; else the frame's, or the first of the range's. */
static char *find(RlPage *page, const RlProgress *progress, GError **error)
{
    const RlScene *scene = page->picture->scene;
    const RlFinding *finding = scene->finding;
    g_autoptr(RlFindings) findings = NULL;
    if (finding && (finding->frame != RL_NONE ? finding->frame != page->frame
                                              : finding->to_ns < page->range.from.ns ||
                                                    finding->from_ns > page->range.to.ns))
        finding = NULL;
    if (!finding && page->frame != RL_NONE)
        return rl_frame_finding(
            &(RlSubject){scene->data->capture, page->range, scene->data->frames}, page->frame,
            scene->view.budget_ns, progress, error);
    if (!finding && !(findings = rl_scene_findings(scene, &page->range, progress, error)))
        return NULL;
    if (!finding && findings->all->len == 0)
        return g_steal_pointer(&findings->verdict);
    finding = finding ? finding : findings->all->pdata[0];
    /* Slow frames would draw the eye from a leak. */
    if (finding->counter && !page->picture->parts)
        page->parts &= ~(RlPictureParts)RL_PART_FRAMES;
    return g_strdup(finding->text);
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
    if (rl_has(scene->data->capture->facts, RL_TIME_ORDER) &&
        job->parts & ~(RlPictureParts)RL_PART_OUTLINE && lanes_for(page->parts))
        page->lanes = rl_lanes_choose(
            scene, &page->range, page->picture->width - 2 * RL_PAGE_MARGIN, lanes_for(page->parts));
    if (job->parts & RL_PART_FINDING)
        page->finding = find(page, &job->progress, &job->error);
    if (job->parts & RL_PART_OUTLINE)
        page->outline = rl_outline_for_scene(scene, &page->range, &job->progress, &job->error);
    return NULL;
}

RlPage *rl_page_new(const RlPicture *picture, GError **error)
{
    g_autoptr(RlPage) page = g_new0(RlPage, 1);
    page->picture = picture;
    find_subject(page);
    name_page(page);
    page->parts =
        picture->parts ? picture->parts & rl_page_possible_parts(picture) : default_parts(page);
    const gboolean ordered = rl_has(picture->scene->data->capture->facts, RL_TIME_ORDER);
    if ((picture->kind == RL_PICTURE_FLAME || (!ordered && page->parts & RL_PART_TIMELINE)) &&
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
    return rl_progress_check(picture->progress, error) ? g_steal_pointer(&page) : NULL;
}

void rl_page_free(RlPage *page)
{
    g_clear_pointer(&page->outline, rl_outline_free);
    g_clear_pointer(&page->flame.flame, rl_flame_unref);
    g_free(page->lanes);
    g_free(page->finding);
    g_free(page->title);
    g_free(page);
}
