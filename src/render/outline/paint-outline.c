/* Lays out and paints the outline's header and rows. */
#include <math.h>
#include <rankline/render/outline.h>

#include "render/timeline-private.h"

#define PADDING 8
#define COLUMN_GAP 14
#define INDENT 14.0
#define SWATCH 9
#define EXPANDER 12
#define MARK_TOP 4
#define MARK_HEIGHT 14
#define HAIRLINE 4
/* Parts of the width. */
#define LEAST_FOR_NAMES 0.28
#define LEAST_FOR_MARKS 0.25
#define MOST_FOR_INDENTS 0.22
/* Sizing the columns by more rows than this would hold up the window. */
#define MEASURED_ROWS 200U

static const RlOutlineRow *row_at(const RlOutlineView *view, guint row)
{
    return &g_array_index(view->rows, RlOutlineRow, row);
}

static gboolean is_bold(const RlOutlineRow *row)
{
    return row->costly || row->path.kind == RL_PATH_TRACK;
}

static void paint_number(RlPainter *painter, RlColour colour, int end, double y, const char *text,
                         gboolean bold)
{
    const double width = rl_weighted_text_width(painter, text, bold);
    rl_paint_weighted_text(painter, colour, end - width, y, width + PADDING, text, bold);
}

/* The pixels from the start of a row to its name. */
static int name_offset(const RlOutlineView *view, const RlOutlineRow *row)
{
    return PADDING + (view->expanders ? EXPANDER : 0) +
           (row->path.kind == RL_PATH_FUNCTION ? SWATCH + 5 : 0);
}

static double inside_width(RlPainter *painter, const RlRowTexts *texts)
{
    return *texts->inside ? PADDING + rl_text_width(painter, texts->inside) : 0;
}

RlOutlineLayout rl_outline_layout(RlPainter *painter, const RlOutlineView *view, int width)
{
    guint32 deepest = 1;
    for (guint i = 0; i < view->rows->len; i++)
        deepest = MAX(deepest, row_at(view, i)->path.depth);
    RlOutlineLayout layout = {.width = width,
                              .indent = MIN(INDENT, MOST_FOR_INDENTS * width / deepest)};
    const RlMeasureWords *words = rl_measure_words(painter->capture->facts);
    double names = LEAST_FOR_NAMES * width, calls = rl_text_width(painter, _(words->count_title)),
           totals = MAX(rl_text_width(painter, _(words->total_title)),
                        rl_text_width(painter, "≈ 000 ms"));
    for (guint i = 0; i < MIN(view->rows->len, MEASURED_ROWS); i++) {
        const RlOutlineRow *row = row_at(view, i);
        g_auto(RlRowTexts) texts = rl_outline_row_texts(view->outline->paths, row);
        const double name = rl_outline_row_x(&layout, row) + name_offset(view, row) +
                            rl_weighted_text_width(painter, texts.name, is_bold(row)) +
                            inside_width(painter, &texts) + 1;
        const double count = rl_text_width(painter, texts.calls.text),
                     total = rl_weighted_text_width(painter, texts.total.text, row->costly);
        names = MAX(names, name);
        calls = MAX(calls, count);
        totals = MAX(totals, total);
    }
    const double numbers = ceil(calls) + ceil(totals) + 3 * COLUMN_GAP;
    layout.names_end = (int)MAX(MIN(ceil(names), (1 - LEAST_FOR_MARKS) * width - numbers), 0);
    layout.calls_end = layout.names_end + COLUMN_GAP + (int)ceil(calls);
    layout.totals_end = layout.calls_end + COLUMN_GAP + (int)ceil(totals);
    layout.marks_start = layout.totals_end + COLUMN_GAP;
    return layout;
}

static int marks_width(const RlOutlineLayout *layout)
{
    return MAX(layout->width - layout->marks_start, 1);
}

static void paint_header(RlPainter *painter, const RlScene *scene, const RlOutline *outline,
                         const RlOutlineLayout *layout)
{
    const RlTheme *theme = painter->theme;
    const RlMeasureWords *words = rl_measure_words(painter->capture->facts);
    const int width = marks_width(layout), bottom = RL_OUTLINE_HEADER_HEIGHT - 1;
    rl_fill(painter, theme->rule, 0, bottom, layout->width, 1);
    rl_paint_text(painter, theme->faint, PADDING, 1, layout->names_end, _("Function"));
    paint_number(painter, theme->faint, layout->calls_end, 1, _(words->count_title), FALSE);
    paint_number(painter, theme->faint, layout->totals_end, 1, _(words->total_title), FALSE);
    if (!rl_has(painter->capture->facts, RL_TIME_ORDER))
        return;

    /* The timeline's own ruler, less its gutter. */
    RlScene spanned = *scene;
    spanned.axis = outline->axis;
    spanned.from = outline->from;
    spanned.to = outline->to;
    rl_clip(painter, layout->marks_start, 0, width, bottom);
    cairo_translate(painter->cr, layout->marks_start - RL_GUTTER_WIDTH, 0);
    rl_paint_ruler(painter,
                   &(RlLayout){.scene = &spanned,
                               .width = RL_GUTTER_WIDTH + width,
                               .columns = rl_columns_for(outline->from, outline->to, width)});
    rl_unclip(painter);
}

typedef enum {
    PIXEL_EMPTY,
    PIXEL_CALL,
    PIXEL_MATCH,
} Pixel;

static void set_pixels(const RlArray *marks, guint8 *pixels, int width)
{
    for (gsize i = 0; i < marks->length; i++) {
        const RlOutlineMark *mark = &RL_ITEMS(marks, RlOutlineMark)[i];
        const int left = mark->first * width / RL_OUTLINE_COLUMNS,
                  right = MAX((mark->last + 1) * width / RL_OUTLINE_COLUMNS, left + 1);
        /* A gap tells a wide call from the next. */
        const gboolean parted = !mark->narrow && right - left >= HAIRLINE &&
                                i + 1 < marks->length &&
                                mark[1].first * width / RL_OUTLINE_COLUMNS <= right;
        const int end = parted ? mark[1].first * width / RL_OUTLINE_COLUMNS - 1 : right;
        for (int x = left; x < end; x++)
            pixels[x] = mark->matches || pixels[x] == PIXEL_MATCH ? PIXEL_MATCH : PIXEL_CALL;
    }
}

/* A closed track is marked where it is in any call. */
static void set_path_pixels(const RlOutline *outline, guint32 index, guint8 *pixels, int width)
{
    set_pixels(&outline->marks[index], pixels, width);
    if (rl_paths_at(outline->paths, index)->kind != RL_PATH_TRACK)
        return;
    RL_FOR_EACH_CHILD (child, outline->paths, index) {
        set_pixels(&outline->marks[child], pixels, width);
    }
}

static void paint_marks(RlPainter *painter, const RlOutlineView *view,
                        const RlOutlineLayout *layout, const RlOutlineRow *row, RlColour colour,
                        int y)
{
    const int width = marks_width(layout);
    g_autofree guint8 *pixels = g_new0(guint8, (gsize)width + 1);
    if (view->shown[row->index]) {
        set_path_pixels(view->outline, row->index, pixels, width);
    } else {
        RL_FOR_EACH_CHILD (sibling, view->outline->paths, row->path.parent) {
            if (!view->shown[sibling])
                set_path_pixels(view->outline, sibling, pixels, width);
        }
    }
    for (Pixel pixel = PIXEL_CALL; pixel <= PIXEL_MATCH; pixel++) {
        int widest = 0;
        for (int left = 0, x = 1; x <= width; x++) {
            if (pixels[x] == pixels[left])
                continue;
            if (pixels[left] == pixel) {
                widest = MAX(widest, x - left);
                cairo_rectangle(painter->cr, layout->marks_start + left, y + MARK_TOP, x - left,
                                MARK_HEIGHT);
            }
            left = x;
        }
        /* Pale hairlines would be lost in the paper. */
        const RlColour plain = rl_mix(colour, painter->theme->ink, widest < HAIRLINE ? 25 : 0);
        rl_fill_path(painter, pixel == PIXEL_MATCH ? painter->theme->match : plain);
    }
}

/* Paints a row's share as a bar, for a profile that has no time order to place marks by. */
static void paint_share(RlPainter *painter, const RlOutlineView *view,
                        const RlOutlineLayout *layout, const RlOutlineRow *row, RlColour colour,
                        int y)
{
    const gint64 whole = view->outline->paths->whole;
    rl_fill(painter, row->path.matches ? painter->theme->match : colour, layout->marks_start,
            y + MARK_TOP,
            ceil(marks_width(layout) * (double)row->path.total_ns / (double)MAX(whole, 1)),
            MARK_HEIGHT);
}

static void paint_name(RlPainter *painter, const RlOutlineRow *row, const RlRowTexts *texts,
                       double x, int y, double end)
{
    const RlTheme *theme = painter->theme;
    const RlPath *path = &row->path;
    const double inside = inside_width(painter, texts);
    g_autofree char *name = path->kind == RL_PATH_FUNCTION
                                ? rl_fit_name(painter, texts->name, end - x - inside, is_bold(row))
                                : g_strdup(texts->name);
    const RlColour ink = path->matches                  ? theme->match
                         : path->kind == RL_PATH_OTHERS ? theme->faint
                                                        : theme->ink;
    x += rl_paint_weighted_text(painter, ink, x, y, end - x, name, is_bold(row));
    if (x + inside <= end)
        rl_paint_text(painter, path->holds_match ? theme->match : theme->faint, x + PADDING, y,
                      inside, texts->inside);
}

static RlColour background_of(const RlTheme *theme, const RlOutlineView *view, guint number)
{
    const RlPath *path = &row_at(view, number)->path;
    if (number == view->cursor)
        return rl_mix(theme->paper, theme->selection, 22);
    if (path->matches)
        return rl_mix(theme->paper, theme->match, 10);
    return path->kind == RL_PATH_TRACK ? theme->panel : theme->paper;
}

/* A wait's marks are thin, and so are in a darker grey than its box on the timeline. */
static RlColour colour_of(RlPainter *painter, const RlPaths *paths, const RlPath *path)
{
    const RlTheme *theme = painter->theme;
    if (path->kind != RL_PATH_FUNCTION)
        return rl_mix(theme->busy, theme->paper, 55);
    guint8 flags = 0;
    for (const RlPath *up = path; !flags && up->kind == RL_PATH_FUNCTION;
         up = rl_paths_at(paths, up->parent))
        flags = rl_wait_flags(rl_painter_roles(painter), 0, up->function);
    return rl_mix(rl_call_colour(painter, path->function, flags), theme->ink, flags ? 8 : 0);
}

static void paint_row(RlPainter *painter, const RlOutlineView *view, const RlOutlineLayout *layout,
                      guint number, int y)
{
    const RlTheme *theme = painter->theme;
    const RlOutlineRow *row = row_at(view, number);
    const RlPath *path = &row->path;
    g_auto(RlRowTexts) texts = rl_outline_row_texts(view->outline->paths, row);
    const double x = rl_outline_row_x(layout, row), name_x = x + name_offset(view, row);
    const RlColour colour = colour_of(painter, view->outline->paths, path);
    rl_fill(painter, background_of(theme, view, number), 0, y, layout->width, RL_ROW_HEIGHT);
    if (view->expanders && rl_outline_row_opens(row, view->shown))
        rl_paint_expander(painter, x + PADDING - 2, y, row->open && row->levels == 0);
    if (path->kind == RL_PATH_FUNCTION)
        rl_fill(painter, colour, name_x - SWATCH - 5, y + 6, SWATCH, SWATCH);
    paint_name(painter, row, &texts, name_x, y, layout->names_end);
    paint_number(painter, theme->ink, layout->calls_end, y, texts.calls.text, FALSE);
    paint_number(painter, path->total_ns > 0 ? theme->ink : theme->faint, layout->totals_end, y,
                 texts.total.text, row->costly);
    if (!rl_has(painter->capture->facts, RL_TIME_ORDER))
        paint_share(painter, view, layout, row, colour, y);
    else if (path->kind != RL_PATH_TRACK || !row->open)
        paint_marks(painter, view, layout, row, colour, y);
}

void rl_paint_outline_view(RlPainter *painter, const RlScene *scene, const RlOutlineView *view,
                           const RlOutlineLayout *layout, guint first_row, int height)
{
    rl_fill(painter, painter->theme->paper, 0, 0, layout->width, height);
    rl_painter_use_waits(painter, scene->data);
    paint_header(painter, scene, view->outline, layout);
    int y = RL_OUTLINE_HEADER_HEIGHT;
    if (view->rows->len == 0)
        rl_paint_text(painter, painter->theme->faint, PADDING, y, layout->width - 2 * PADDING,
                      _(rl_measure_words(painter->capture->facts)->nothing_in_range));
    for (guint row = first_row; row < view->rows->len && y < height; row++, y += RL_ROW_HEIGHT)
        paint_row(painter, view, layout, row, y);
}

int rl_paint_outline(RlPainter *painter, const RlScene *scene, const RlOutline *outline, int width)
{
    g_autoptr(GArray) rows = rl_paths_rows(outline->paths, outline->shown);
    RlOutlineView view = {outline, outline->shown, rows, FALSE, RL_NONE};
    for (guint i = 0; i < rows->len; i++)
        if (row_at(&view, i)->path.selected && row_at(&view, i)->path.kind == RL_PATH_FUNCTION)
            view.cursor = i;
    const RlOutlineLayout layout = rl_outline_layout(painter, &view, width);
    int height = RL_OUTLINE_HEADER_HEIGHT + (int)MAX(rows->len, 1) * RL_ROW_HEIGHT;
    rl_paint_outline_view(painter, scene, &view, &layout, 0, height);
    g_autofree char *key = rl_outline_rows_key(outline->paths, rows);
    if (key)
        height += 4 + rl_paint_paragraph(painter, painter->theme->faint, PADDING, height + 4,
                                         width - 2 * PADDING, key);
    return height;
}
