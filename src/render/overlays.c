/* Paints what lies over the timeline's boxes, such as frames and the selection. */
#include <math.h>

#include "timeline-private.h"

#define NARROWEST_FRAME 12
#define BAND_HEIGHT (RL_BOX_HEIGHT - 2)
#define BAND_PADDING 6
#define BAND_TINT 13 /* percent */
#define MAX_RECORDS_PER_COLUMN 8

static double rows_bottom(const RlLayout *layout)
{
    return MIN(rl_layout_y(layout, rl_layout_content_height(layout)), layout->height);
}

static double mark_x(const RlLayout *layout, const RlMark *mark)
{
    return floor(rl_layout_x(layout, rl_axis_locate(&layout->scene->axis, mark)));
}

static char *name_frame(const RlScene *scene, guint32 index)
{
    const RlFrame *frame = rl_frames_get(scene->data->frames, index);
    return g_strdup_printf(
        frame->flushed ? _("Frame %u · %s · profiler’s write") : _("Frame %u · %s"), index + 1,
        rl_measured_text(scene->data->capture->facts, frame->duration_ns).text);
}

/* Writes on the ruler's second line, unless a note is there: half a number would be misread. */
static void write_on_strip(RlPainter *painter, const RlLayout *layout, RlColour colour, double x,
                           const char *text, gboolean bold)
{
    const double width = rl_weighted_text_width(painter, text, bold);
    if (!rl_notes_cover(painter, layout, x, x + width))
        rl_paint_weighted_text(painter, colour, x, RL_STRIP_TOP, width + BAND_PADDING, text, bold);
}

static void paint_band(RlPainter *painter, RlColour colour, double left, double right)
{
    rl_fill(painter, colour, left, RL_STRIP_TOP + 1, MAX(right - left - 1, 1), BAND_HEIGHT);
}

static gboolean is_late(const RlScene *scene, guint32 index)
{
    return rl_frames_get(scene->data->frames, index)->duration_ns >
           rl_frames_allowance(scene->data->frames, scene->view.budget_ns);
}

gboolean rl_frame_is_red(const RlScene *scene, guint32 index, gboolean in_picture)
{
    const RlFinding *finding = scene->leading;
    if (finding) {
        guint at = 0;
        RL_BISECT(at, finding->frames->len, i, g_array_index(finding->frames, guint32, i) < index);
        return finding->fault &&
               (index == finding->frame || (at < finding->frames->len &&
                                            g_array_index(finding->frames, guint32, at) == index));
    }
    if (!in_picture || !is_late(scene, index))
        return FALSE;
    const RlFrameSpan asked =
        rl_frames_touched(&(RlSubject){scene->data->capture, scene->asked, scene->data->frames});
    return (asked.first == index && asked.end == index + 1) ||
           rl_scene_selected_frame(scene) == index;
}

/* Its label gives way to that of a selected range, which takes the span `taken`. */
static void paint_frame(RlPainter *painter, const RlLayout *layout, guint32 index,
                        const double taken[2])
{
    const RlScene *scene = layout->scene;
    const RlTheme *theme = painter->theme;
    const RlRange range = rl_frames_range(scene->data->frames, scene->data->capture, index, index);
    const double start = mark_x(layout, &range.from), end = mark_x(layout, &range.to);
    const double left = MAX(start, RL_GUTTER_WIDTH) + BAND_PADDING,
                 room = MIN(end, layout->width) - left - 3;
    const gboolean late = is_late(scene, index),
                   red = rl_frame_is_red(scene, index, layout->trimmed);
    paint_band(painter, red ? rl_mix(theme->paper, theme->warning, BAND_TINT) : theme->panel, start,
               end);
    g_autofree char *label = name_frame(scene, index);
    const RlShortText number = rl_count_text(index + 1);
    const char *text = rl_weighted_text_width(painter, label, late) <= room ? label : number.text;
    const double width = rl_weighted_text_width(painter, text, late);
    if (width <= room && (left >= taken[1] || left + width <= taken[0]) &&
        scene->axis.kind != RL_AXIS_ORDER)
        write_on_strip(painter, layout,
                       red    ? theme->warning
                       : late ? theme->ink
                              : theme->faint,
                       left, text, late);
}

/* The frames in view; none if they are too many to tell apart. */
static RlFrameSpan labelled_frames(const RlLayout *layout)
{
    const RlScene *scene = layout->scene;
    if (!rl_dataset_has_frames(scene->data))
        return (RlFrameSpan){0};
    const guint32 track = scene->data->frames->track;
    const RlRecords shown = rl_records_in_view(scene, track);
    const guint32 from = rl_record_to_source(scene->data->capture, track, shown.first),
                  to = rl_record_to_source(scene->data->capture, track, shown.end);
    const guint32 first = MAX(rl_frames_before(scene->data->frames, from), 1) - 1,
                  end = rl_frames_before(scene->data->frames, MIN(to, RL_NONE - 1) + 1);
    return (RlFrameSpan){
        first, end - first <= (guint32)layout->columns.count / NARROWEST_FRAME ? end : first};
}

guint32 rl_layout_frame_at(const RlLayout *layout, double x, double y)
{
    const RlDataset *data = layout->scene->data;
    if (x < RL_GUTTER_WIDTH || y < RL_STRIP_TOP || y >= RL_RULER_HEIGHT)
        return RL_NONE;
    const RlFrameSpan shown = labelled_frames(layout);
    for (guint32 index = shown.first; index < shown.end; index++) {
        const RlRange range = rl_frames_range(data->frames, data->capture, index, index);
        if (x >= mark_x(layout, &range.from) && x < mark_x(layout, &range.to))
            return index;
    }
    return RL_NONE;
}

/* On Order a long wait takes one step like any other, so it is marked and labelled. */
static void paint_waits(RlPainter *painter, const RlLayout *layout, double bottom)
{
    const RlScene *scene = layout->scene;
    const RlTrack *track = rl_capture_track(scene->data->capture, scene->axis.track);
    const guint32 first = (guint32)scene->from, end = (guint32)MIN(scene->to + 1, track->n_records);
    if (first + 1 >= end || layout->columns.width > MAX_RECORDS_PER_COLUMN)
        return;
    const gint64 shown = rl_track_tick(track, end - 1) - rl_track_tick(track, first);
    const gint64 tick = MIN(scene->data->capture->facts->tick_ns, RL_MAX_TICK);
    const gint64 long_wait = MAX(MAX(tick / 2 * 3 + 1, 100 * RL_US), shown / 16);
    double free_from = 0;
    for (guint32 record = first + 1; record < end; record++) {
        const gint64 wait = rl_track_tick(track, record) - rl_track_tick(track, record - 1);
        if (wait < long_wait)
            continue;
        const double x = floor(rl_layout_x(layout, record - 0.5));
        rl_paint_zigzag(painter, rl_mix(painter->theme->faint, painter->theme->paper, 45), x,
                        RL_STRIP_TOP, bottom);
        const RlShortText label =
            rl_length_text(layout->scene->data->capture->facts, "", (double)wait);
        const double width = rl_text_width(painter, label.text),
                     left = x + 6 + width > layout->width ? x - 6 - width : x + 6;
        if (left >= free_from) {
            write_on_strip(painter, layout, painter->theme->ink, left, label.text, FALSE);
            free_from = left + 8 + width;
        }
    }
}

static void paint_gaps(RlPainter *painter, const RlLayout *layout, const RlLaneBox *lane)
{
    const RlAxis *axis = &layout->scene->axis;
    const RlArray *gaps = &rl_capture_track(layout->scene->data->capture, lane->track)->gaps;
    double left = RL_GUTTER_WIDTH;
    for (gsize at = 0; left < layout->width; at++) {
        at = MAX(at, rl_array_search(
                         gaps, sizeof(guint32),
                         rl_axis_record(axis, lane->track, rl_layout_position(layout, left), 0)));
        if (at >= gaps->length)
            break;
        const double x =
            rl_layout_x(layout, rl_axis_position(axis, lane->track, RL_ITEMS(gaps, guint32)[at]));
        if (x > layout->width + 1)
            break;
        rl_paint_zigzag(painter, painter->theme->warning,
                        CLAMP(x, RL_GUTTER_WIDTH + 2, layout->width - 3),
                        MAX(rl_layout_y(layout, lane->top), layout->top),
                        MIN(rl_layout_y(layout, lane->top + lane->height), layout->height));
        painter->seen.gaps = TRUE;
        left = MAX(left, x) + 12;
    }
}

static void paint_selected_call(RlPainter *painter, const RlLayout *layout)
{
    const RlScene *scene = layout->scene;
    const RlCall *call = rl_capture_call(scene->data->capture, scene->selected);
    const double left = floor(
        rl_layout_x(layout, rl_axis_position(&scene->axis, scene->selected.track, call->enter)));
    const double right = floor(
        rl_layout_x(layout, rl_axis_position(&scene->axis, scene->selected.track, call->leave)));
    rl_clip(painter, 0, layout->top - 2, layout->width, layout->height);
    rl_add_rounded_box(painter, left - 0.25, rl_layout_call_y(layout, scene->selected) - 0.25,
                       MAX(right - left, 3) - 0.5, RL_BOX_HEIGHT + 0.5);
    cairo_set_line_width(painter->cr, 1.5);
    rl_use_colour(painter, painter->theme->ink, 1);
    cairo_stroke(painter->cr);
    rl_unclip(painter);
}

/* The selected range's band on the ruler, and its label. */
typedef struct {
    double left, right, text_x;
    double taken[2]; /* the span of x that the band and its label cover */
    RlColour colour;
    char *text;
} Selection;

/* The caller frees its text. A label that is wider than the band lies beside it. */
static Selection place_selection(RlPainter *painter, const RlLayout *layout)
{
    const RlScene *scene = layout->scene;
    const guint32 frame = rl_scene_selected_frame(scene);
    Selection band = {
        .left = mark_x(layout, &scene->range.from),
        .right = mark_x(layout, &scene->range.to),
        .colour = frame != RL_NONE && rl_frame_is_red(scene, frame, layout->trimmed)
                      ? painter->theme->warning
                      : painter->theme->selection,
        .text =
            frame != RL_NONE
                ? name_frame(scene, frame)
                : g_strdup(rl_range_length_text(scene->data->capture->facts, &scene->range).text)};
    const double width = rl_weighted_text_width(painter, band.text, TRUE) + 2 * BAND_PADDING,
                 left = MAX(band.left, RL_GUTTER_WIDTH);
    const double x = left + width <= MIN(band.right, layout->width) ? left
                     : band.right + width <= layout->width          ? band.right
                                                                    : left - width;
    const gboolean in_view = band.right >= RL_GUTTER_WIDTH && band.left <= layout->width;
    band.text_x = in_view ? x + BAND_PADDING : layout->width;
    band.taken[0] = MIN(band.left, band.text_x);
    band.taken[1] = in_view ? MAX(band.right, x + width) : band.taken[0];
    return band;
}

static void paint_selection(RlPainter *painter, const RlLayout *layout, const Selection *band)
{
    paint_band(painter, rl_mix(painter->theme->paper, band->colour, BAND_TINT + 3), band->left,
               band->right);
    rl_tint(painter, band->colour, 0.45, band->left, RL_STRIP_TOP, 1, layout->height);
    rl_tint(painter, band->colour, 0.45, band->right - 1, RL_STRIP_TOP, 1, layout->height);
    write_on_strip(painter, layout, band->colour, band->text_x, band->text, TRUE);
}

/* Keeps upright lines off the names of tracks and counters. */
static void clip_to_rows(RlPainter *painter, const RlLayout *layout)
{
    cairo_rectangle(painter->cr, 0, 0, layout->width, layout->top);
    for (RlLaneBox lane = {0};
         rl_layout_next_lane(layout, &lane) && rl_layout_y(layout, lane.top) < layout->height;) {
        const int name = lane.track == RL_NONE ? RL_ROW_HEIGHT : lane.header;
        cairo_rectangle(painter->cr, 0, rl_layout_y(layout, lane.top + name), layout->width,
                        lane.height - name);
    }
    cairo_clip(painter->cr);
}

void rl_paint_overlays(RlPainter *painter, const RlLayout *layout)
{
    const RlScene *scene = layout->scene;
    const double bottom = rows_bottom(layout);
    rl_clip(painter, RL_GUTTER_WIDTH, 0, layout->columns.count, layout->height);
    cairo_save(painter->cr);
    if (scene->view.has_range || scene->axis.kind == RL_AXIS_ORDER)
        clip_to_rows(painter, layout);
    const Selection selection =
        scene->view.has_range ? place_selection(painter, layout) : (Selection){0};
    const RlFrameSpan frames = labelled_frames(layout);
    for (guint32 index = frames.first; index < frames.end; index++)
        paint_frame(painter, layout, index, selection.taken);
    if (selection.text)
        paint_selection(painter, layout, &selection);
    g_free(selection.text);
    if (scene->axis.kind == RL_AXIS_ORDER)
        paint_waits(painter, layout, bottom);
    rl_unclip(painter);
    for (RlLaneBox lane = {0}; rl_layout_next_track(layout, &lane);)
        if (rl_capture_track(scene->data->capture, lane.track)->gaps.length > 0)
            paint_gaps(painter, layout, &lane);
    if (rl_call_exists(scene->selected) && !rl_layout_collapses(layout, scene->selected.track) &&
        rl_layout_has_track(layout, scene->selected.track))
        paint_selected_call(painter, layout);
    rl_paint_notes(painter, layout);
    rl_unclip(painter);
}
