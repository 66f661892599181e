/* Words a picture's subtitle and its small print. */
#include "caption.h"

#include <rankline/capture/sampling.h>

/* In plain units, with no more digits than tell the range's ends apart to a thousandth. */
static RlShortText end_text(const RlScene *scene, const RlRange *range, gint64 ns)
{
    gint64 precision = 1;
    while (scene->view.time.units == RL_UNITS_PLAIN &&
           precision <= rl_range_duration(range) / 10000)
        precision *= 10;
    return rl_moment_text(scene->data->capture->facts, (ns + precision / 2) / precision * precision,
                          scene->view.time.units);
}

char *rl_caption_range(const RlScene *scene, const RlRange *range)
{
    const RlFacts *facts = scene->data->capture->facts;
    const gint64 origin = scene->view.time.since == RL_SINCE_BOOT ? 0 : facts->start_ns;
    if (!rl_has(facts, RL_TIME_ORDER))
        return g_strdup(_("the whole profile"));
    if (range->from.ns == range->to.ns)
        return g_strdup_printf(
            _("within the tick at %s"),
            rl_moment_text(facts, range->from.ns - origin, scene->view.time.units).text);
    return g_strdup_printf(_("%s to %s (%s)"), end_text(scene, range, range->from.ns - origin).text,
                           end_text(scene, range, range->to.ns - origin).text,
                           rl_elapsed_text(facts, rl_range_duration(range)).text);
}

RlShortText rl_caption_note_length(const RlScene *scene, const RlNote *note)
{
    const RlFacts *facts = scene->data->source->facts;
    return note->on_call ? rl_call_time_text(facts, rl_range_duration(&note->range))
                         : rl_range_length_text(facts, &note->range);
}

static char *describe_view(const RlPicture *picture, const RlRange *range)
{
    const RlScene *scene = picture->scene;
    GString *text = g_string_new(NULL);
    if (picture->kind == RL_PICTURE_COMPARISON)
        g_string_append_printf(text, _("before: %s · after: %s · "),
                               picture->sides->sides[0].scene->data->title, scene->data->title);
    else if (picture->title && *picture->title)
        g_string_append_printf(text, "%s · ", scene->data->title);
    const RlFacts *facts = scene->data->capture->facts;
    g_autofree char *covered = rl_caption_range(scene, range);
    g_string_append(text, covered);
    if (picture->kind == RL_PICTURE_COMPARISON)
        g_string_append_printf(text, " · %s", _(rl_measure_words(facts)->change_title));
    else if (picture->flame.flame)
        g_string_append_printf(text, " · %s",
                               picture->flame.flame->inverted ? _("flame graph, bottom-up")
                                                              : _("flame graph, top-down"));
    else if (rl_has(facts, RL_CALLS))
        g_string_append_printf(g_string_append(text, " · "), _("axis: %s"),
                               rl_axis_name(scene->axis.kind));
    g_autofree char *measure = rl_measure_describe(facts);
    /* A comparison's own caption counts the samples of both sides. */
    if (picture->kind != RL_PICTURE_COMPARISON || rl_has(facts, RL_TIMES))
        g_string_append_printf(text, " · %s", measure);
    return g_string_free(text, FALSE);
}

char *rl_caption_subtitle(const RlPicture *picture)
{
    const RlRange visible = rl_scene_visible(picture->scene);
    return describe_view(picture, rl_picture_has_parts(picture) ? &visible : &picture->range);
}

static char *explain_widths(const RlPage *page)
{
    const RlPicture *picture = page->picture;
    const RlScene *scene = picture->scene;
    if (picture->kind == RL_PICTURE_COMPARISON)
        return g_strdup(picture->comparison->method);
    const RlCapture *capture = scene->data->capture;
    const char *positions = page->lanes || page->outline || !rl_has(capture->facts, RL_TIME_ORDER)
                                ? rl_explain_positions(scene)
                                : NULL;
    if (!rl_has(capture->facts, RL_TIMES)) {
        g_autofree char *shares =
            rl_sampling_explain(capture->facts, rl_measure_whole(capture, &page->range));
        return g_strjoin(" ", shares, positions, NULL);
    }
    if (positions)
        return g_strdup(positions);
    if (page->evidence && page->lanes && scene->axis.kind == RL_AXIS_SPREAD &&
        capture->facts->coarse)
        return g_strdup_printf(_("The clock ticks every %s; shorter widths are estimates."),
                               rl_duration_text((double)capture->facts->tick_ns).text);
    /* True times need no explaining, unless the clock makes hairlines of them. */
    if (rl_picture_has_parts(picture))
        return !(page->lanes || page->outline) ||
                       (scene->axis.kind == RL_AXIS_TIME && !scene->data->capture->facts->coarse)
                   ? NULL
                   : g_strjoin(
                         " ", rl_axis_explanation(scene->axis.kind),
                         scene->axis.kind == RL_AXIS_SPREAD && page->parts & RL_PART_TIMELINE &&
                                 !(page->parts & RL_PART_LEGEND)
                             ? _("A pale box is shorter than a tick: its width is an estimate.")
                             : NULL,
                         NULL);
    g_autofree char *width =
        rl_flame_describe(picture->flame.flame, (gint64)(picture->flame.to - picture->flame.from));
    return g_strdup_printf(
        picture->flame.flame->weight == RL_WEIGHT_CALLS
            ? _("Widths count calls, not time. The full width is %s.")
        : scene->data->capture->facts->coarse
            ? _("Widths count the clock ticks that fell inside each stack. The full width is %s.")
            : _("Widths are time. The full width is %s."),
        width);
}

RlShortText rl_caption_matched_share(const RlScene *scene)
{
    const RlCapture *capture = scene->data->capture;
    const RlRange whole = rl_range_whole(capture);
    gint64 matched = 0;
    for (guint32 n = 0; n < scene->search->count;) {
        const RlCallRef match = rl_search_nth(scene->search, n);
        const RlCall *call = rl_capture_call(capture, match);
        matched += rl_call_duration(rl_capture_track(capture, match.track), call);
        /* The samples of a match within a match count once. */
        n = rl_search_count_before(scene->search, match.track, call->leave);
    }
    return rl_total_text(capture->facts, matched, rl_measure_whole(capture, &whole));
}

static char *describe_search(const RlScene *scene)
{
    g_autofree char *pattern = scene->view.pattern
                                   ? rl_text_safe(scene->view.pattern, strlen(scene->view.pattern))
                                   : g_strdup("*");
    GString *text = g_string_new(NULL);
    g_string_printf(text, _("Search: %s"), pattern);
    if (scene->view.at_least_ns > 0)
        g_string_append_printf(text, _(", at least %s"),
                               rl_duration_text((double)scene->view.at_least_ns).text);
    if (!rl_has(scene->data->capture->facts, RL_CALLS))
        g_string_append_printf(text, " (%s)", rl_caption_matched_share(scene).text);
    else
        g_string_append_printf(text,
                               ngettext(" (%s match in the capture)",
                                        " (%s matches in the capture)", scene->search->count),
                               rl_count_text(scene->search->count).text);
    return g_string_free(text, FALSE);
}

static char *describe_selected_call(const RlScene *scene)
{
    g_autofree char *duration = rl_call_describe_duration(scene->data->capture, scene->selected);
    return g_strdup_printf(_("Selected: %s, %s"),
                           rl_call_name(scene->data->capture, scene->selected), duration);
}

static char *describe_selected_range(const RlScene *scene)
{
    g_autofree char *range = rl_caption_range(scene, &scene->range);
    return g_strconcat(_("Selected range: "), range, NULL);
}

static char *describe_notices(const RlFacts *facts)
{
    /* These have remarks of their own. */
    const guint count = rl_facts_count_notices(facts) -
                        (facts->notices[RL_NOTICE_THREADS_INFERRED].count > 0) -
                        (facts->notices[RL_NOTICE_THREADS_UNSURE].count > 0);
    return count ? g_strdup_printf(
                       ngettext(
                           "The capture was read with %u warning; rankline-cli info shows it.",
                           "The capture was read with %u warnings; rankline-cli info lists them.",
                           count),
                       count)
                 : NULL;
}

/* Joins those that are not NULL, and frees them. NULL if all are. */
static char *join(const char *separator, char *const *texts, gsize count)
{
    GString *joined = g_string_new(NULL);
    for (gsize i = 0; i < count; i++) {
        if (texts[i])
            g_string_append_printf(joined, "%s%s", joined->len ? separator : "", texts[i]);
        g_free(texts[i]);
    }
    return g_string_free(joined, joined->len == 0);
}

/* Whether the search is only the way in which the view points its finding out. */
static gboolean is_findings_search(const RlPage *page)
{
    if (!page->evidence || !page->picture->scene->finding || page->scene->view.at_least_ns > 0)
        return FALSE;
    g_autofree char *pattern = rl_finding_pattern(page->picture->scene->finding);
    return g_strcmp0(pattern, page->scene->view.pattern) == 0;
}

static char *describe_left_out(const RlPage *page)
{
    if (page->lanes && page->evidence)
        return g_strdup(
            page->lanes->trimmed || page->lanes->folded
                ? _("Grey is waiting. Only the threads and ranks that bear on this are shown.")
                : _("Grey is waiting."));
    char *const remarks[] = {
        g_strdup(page->lanes && page->lanes->trimmed
                     ? _("Ranks with only hairlines, and those of idle tracks, are left out.")
                     : NULL),
        g_strdup(page->lanes && page->lanes->folded
                     ? _("Ranks that only lead into a thread are left out.")
                     : NULL)};
    return join(" ", remarks, G_N_ELEMENTS(remarks));
}

char *rl_caption_small_print(const RlPage *page, gboolean rows_left_out)
{
    const RlPicture *picture = page->picture;
    const RlScene *scene = picture->scene;
    const char *filter = page->lanes ? scene->view.track_filter : NULL;
    g_autofree char *safe_filter = filter ? rl_text_safe(filter, strlen(filter)) : NULL;
    char *const remarks[] = {
        explain_widths(page),
        g_strdup(scene->data->capture->facts->estimated
                     ? _("Read from a listing, which has no exits: every length is an estimate.")
                     : NULL),
        g_strdup(
            scene->data->capture->facts->notices[RL_NOTICE_THREADS_INFERRED].count > 0
                ? _("The file has no thread ids: its threads are inferred from the order of the calls.")
                : NULL),
        g_strdup(rl_nesting_is_unsure(scene->data->capture) ? _(RL_UNSURE_NESTING) : NULL),
        g_strdup(picture->kind == RL_PICTURE_FLAME ? rl_stacks_remark(scene->data->capture) : NULL),
        describe_left_out(page),
        filter ? g_strdup_printf(_("Tracks are filtered by “%s”."), safe_filter) : NULL,
        g_strdup(rows_left_out ? _("Further rows do not fit in the picture.") : NULL),
        describe_notices(scene->data->capture->facts),
    };
    /* The sentence and the ruler say where the evidence is. */
    const gboolean timeline = page->parts & RL_PART_TIMELINE && !page->evidence;
    char *const view[] = {
        picture->kind != RL_PICTURE_FLAME && !page->evidence ? describe_view(picture, &page->range)
                                                             : NULL,
        scene->search && picture->kind != RL_PICTURE_COMPARISON && !is_findings_search(page)
            ? describe_search(scene)
            : NULL,
        timeline && rl_call_exists(scene->selected) ? describe_selected_call(scene) : NULL,
        timeline && scene->view.has_range ? describe_selected_range(scene) : NULL,
    };
    char *const lines[] = {join(" · ", view, G_N_ELEMENTS(view)),
                           rl_filter_describe(&scene->data->filter, scene->data->capture),
                           join(" ", remarks, G_N_ELEMENTS(remarks))};
    return join(page->evidence ? " · " : "\n", lines, G_N_ELEMENTS(lines));
}
