/* Paints a page twice: once to learn its height, and then as PNG, SVG or PDF. */
#include <cairo-pdf.h>

#include <cairo-svg.h>
#include <rankline/base/memory.h>
#include <rankline/render/overview.h>

#include "breakdown-table.h"
#include "caption.h"
#include "compare/comparison.h"
#include "render/painter-private.h"

#define DRAWING_BYTES ((gsize)24 << 20)
#define MAX_FLAME_ROWS 64
#define MOST_LINES 40
#define MOST_TITLE_LINES 2
#define ELLIPSIS 0x2026U
#define GAP 10
/* From this width on, one line of the legend holds every style of box. */
#define LEGEND_LINE_WIDTH 800
#define CHART_HEIGHT 72
/* A trend's chart is its evidence. It is lower where it shares the picture with a timeline. */
#define TREND_HEIGHT 240
#define SHARED_TREND_HEIGHT 110
/* The name of the file takes no more than this share of the title's line. */
#define FILE_SHARE 0.25
#define TITLE_GAP 14
/* In evidence, a longer word of a paragraph is cut, so that one name cannot crowd out the rest. */
#define LONGEST_WORD 80

typedef struct {
    int size;
    PangoWeight weight;
    int lines; /* the most that it takes in a picture of evidence */
} Style;

static const Style title_style = {18, PANGO_WEIGHT_BOLD, 1},
                   figure_style = {14, PANGO_WEIGHT_NORMAL, 1},
                   file_style = {12, PANGO_WEIGHT_NORMAL, 1},
                   sentence_style = {14, PANGO_WEIGHT_NORMAL, 5},
                   small_style = {11, PANGO_WEIGHT_NORMAL, 6};

/* With `lines` of 0 it takes as many as it needs. The caller unrefs it. */
static PangoLayout *lay_out(const RlPainter *painter, const Style *style, int width, int lines,
                            const char *text)
{
    PangoLayout *layout = pango_layout_copy(painter->layout);
    g_autoptr(PangoFontDescription) font =
        pango_font_description_copy(pango_layout_get_font_description(layout));
    pango_font_description_set_absolute_size(font, style->size * PANGO_SCALE);
    pango_font_description_set_weight(font, style->weight);
    pango_layout_set_font_description(layout, font);
    pango_layout_set_width(layout, MAX(width, 1) * PANGO_SCALE);
    pango_layout_set_height(layout, -(lines > 0 ? lines : MOST_LINES));
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    pango_layout_set_text(layout, text, -1);
    return layout;
}

static PangoRectangle size_of(PangoLayout *layout)
{
    PangoRectangle size;
    pango_layout_get_pixel_extents(layout, NULL, &size);
    return size;
}

static void show(RlPainter *painter, RlColour colour, int x, int y, PangoLayout *layout)
{
    rl_use_colour(painter, colour, 1);
    cairo_move_to(painter->cr, x, y);
    pango_cairo_show_layout(painter->cr, layout);
    cairo_new_path(painter->cr);
}

static char *cut_long_words(const char *text)
{
    GString *cut = g_string_new(NULL);
    for (int length = 0; *text; text = g_utf8_next_char(text)) {
        length = *text == ' ' ? 0 : length + 1;
        if (length <= LONGEST_WORD)
            g_string_append_unichar(cut, length < LONGEST_WORD ? g_utf8_get_char(text) : ELLIPSIS);
    }
    return g_string_free(cut, FALSE);
}

/* Paints at the origin, and returns the height. In evidence, long words and lines past the style's
 * limit are cut. */
static int paint_paragraph(RlPainter *painter, const RlPage *page, const Style *style,
                           RlColour colour, int width, const char *text)
{
    g_autofree char *cut = page->evidence ? cut_long_words(text) : NULL;
    const gboolean bounded = page->evidence && page->picture->width >= RL_PICTURE_TRACKER_WIDTH;
    g_autoptr(PangoLayout) layout =
        lay_out(painter, style, width, bounded ? style->lines : 0, cut ? cut : text);
    show(painter, colour, 0, 0, layout);
    return size_of(layout).height;
}

static int paint_advice(RlPainter *painter, const RlPage *page, int width)
{
    g_autoptr(PangoLayout) layout = lay_out(painter, &sentence_style, width - GAP, 0, page->advice);
    rl_fill(painter, painter->theme->selection, 0, 0, 2, size_of(layout).height);
    show(painter, painter->theme->ink, GAP, 0, layout);
    return size_of(layout).height;
}

/* A finding's title has its figure after it, and the file's name at the right. */
static int paint_title(RlPainter *painter, const RlPage *page, int width)
{
    const RlTheme *theme = painter->theme;
    const RlColour colour = page->warns ? theme->warning : theme->ink;
    if (!page->lead)
        return paint_paragraph(painter, page, &title_style, colour, width, page->title);
    const gboolean own = !page->picture->title || !*page->picture->title;
    g_autoptr(PangoLayout) file =
        lay_out(painter, &file_style, (int)(FILE_SHARE * width), 1, page->scene->data->title);
    const int file_x = width - size_of(file).width;
    g_autoptr(PangoLayout) figure =
        lay_out(painter, &figure_style, file_x / 2, 1, own ? page->lead->figure : "");
    g_autoptr(PangoLayout) title =
        lay_out(painter, &title_style, file_x - size_of(figure).width - 2 * TITLE_GAP,
                own ? 1 : MOST_TITLE_LINES, page->title);
    const int baseline = pango_layout_get_baseline(title);
    show(painter, colour, 0, 0, title);
    show(painter, theme->ink, size_of(title).width + TITLE_GAP,
         PANGO_PIXELS(baseline - pango_layout_get_baseline(figure)), figure);
    show(painter, theme->faint, file_x, PANGO_PIXELS(baseline - pango_layout_get_baseline(file)),
         file);
    return size_of(title).height;
}

/* Moves the origin down past what has just been painted. */
static void advance(RlPainter *painter, int *y, int height)
{
    rl_flush_text(painter);
    cairo_translate(painter->cr, 0, height);
    *y += height;
}

/* What a trend's chart plots. The caller frees it. */
static char *name_trend(const RlFinding *finding)
{
    return finding->counter
               ? g_strdup_printf(_("“%s” through the run"), rl_counter_title(finding->counter))
               : g_strdup(finding->trend->len > 0 ? _("The mean length of a call, through the run")
                                                  : _("The length of each frame"));
}

static void paint_chart(RlPainter *painter, const RlPage *page, int width, int *y)
{
    if (!page->evidence) {
        advance(painter, y,
                rl_paint_frame_strip(painter, page->scene, &page->range, width) + GAP / 2);
        return;
    }
    int height = CHART_HEIGHT;
    if (rl_finding_is_trend(page->lead)) {
        g_autofree char *name = name_trend(page->lead);
        rl_paint_text(painter, painter->theme->faint, RL_GUTTER_WIDTH, 0, width - RL_GUTTER_WIDTH,
                      name);
        advance(painter, y, RL_ROW_HEIGHT);
        height = page->lanes ? SHARED_TREND_HEIGHT : TREND_HEIGHT;
    }
    rl_paint_finding_chart(painter, page->scene, page->lead, page->frame, width, height);
    advance(painter, y, height + GAP / 2);
}

/* These two take no more than `room`, and say whether rows were cut. */
static int paint_timeline(RlPainter *painter, const RlPage *page, int width, int room,
                          gboolean *cut)
{
    RlLayout layout = rl_layout_for_lanes(page->scene, width, page->lanes);
    if (layout.height > room)
        layout.height = layout.top + MAX((room - layout.top) / RL_ROW_HEIGHT, 1) * RL_ROW_HEIGHT;
    rl_paint_timeline(painter, &layout);
    *cut = rl_layout_content_height(&layout) > layout.height - layout.top;
    return layout.height;
}

static int paint_flame(RlPainter *painter, const RlPage *page, int width, int room, gboolean *cut)
{
    const RlScene *scene = page->scene;
    g_autofree guint8 *matches = rl_flame_match(scene->data->capture, scene->view.pattern);
    RlFlameView view = page->flame;
    view.matches = matches;
    const guint32 all = rl_flame_rows(view.flame),
                  rows = CLAMP(all, 1, (guint32)CLAMP(room / RL_ROW_HEIGHT, 1, MAX_FLAME_ROWS));
    /* A hot spot deep in the stack is kept in view. */
    const guint32 needed = page->evidence ? MIN(g_strv_length(page->lead->path), all) : 0;
    rl_painter_use_waits(painter, scene->data);
    rl_paint_flame(painter, &view, (MAX(needed, rows) - rows) * RL_ROW_HEIGHT, width,
                   (int)rows * RL_ROW_HEIGHT);
    *cut = all > rows;
    return (int)rows * RL_ROW_HEIGHT;
}

static void paint_rule(RlPainter *painter, int width, int *y)
{
    rl_fill(painter, painter->theme->rule, 0, 0, width, 1);
    advance(painter, y, GAP / 2);
}

/* A page's height, and how much of that its timeline or flame graph takes. */
typedef struct {
    int all, rows;
} Heights;

/* The timeline gets no more than `heights->rows`. Returns whether rows were cut. */
static gboolean paint_body(RlPainter *painter, const RlPage *page, int width, Heights *heights)
{
    const RlPicture *picture = page->picture;
    int *y = &heights->all;
    gboolean cut = FALSE;
    if (picture->kind == RL_PICTURE_FLAME) {
        g_autofree char *subtitle = rl_caption_subtitle(picture);
        advance(painter, y,
                rl_paint_paragraph(painter, painter->theme->faint, 0, 0, width, subtitle) + GAP);
    }
    if (page->finding)
        advance(painter, y,
                paint_paragraph(painter, page, &sentence_style, painter->theme->ink, width,
                                page->finding) +
                    GAP);
    if (page->advice)
        advance(painter, y, paint_advice(painter, page, width) + GAP);
    if (picture->kind == RL_PICTURE_COMPARISON)
        advance(painter, y, rl_paint_comparison(painter, picture, width, &cut) + GAP);
    if (page->parts & RL_PART_FRAMES)
        paint_chart(painter, page, width, y);
    if (page->flame.flame || page->lanes) {
        heights->rows =
            (page->lanes ? paint_timeline : paint_flame)(painter, page, width, heights->rows, &cut);
        advance(painter, y, heights->rows + GAP);
    }
    if (page->table) {
        paint_rule(painter, width, y);
        advance(painter, y, rl_paint_breakdown(painter, page->table, width) + GAP / 2);
    }
    if (page->outline)
        advance(painter, y, rl_paint_outline(painter, picture->scene, page->outline, width) + GAP);
    return cut;
}

/* The timeline gets no more than `room`. */
static Heights paint_page(RlPainter *painter, const RlPage *page, int room,
                          cairo_surface_t *surface)
{
    const int width = page->picture->width - 2 * RL_PAGE_MARGIN;
    cairo_t *cr = cairo_create(surface);
    rl_painter_begin(painter, cr, page->picture->dark);
    rl_use_colour(painter, painter->theme->paper, 1);
    cairo_paint(cr);

    Heights heights = {RL_PAGE_MARGIN - 2, room};
    int *y = &heights.all;
    cairo_translate(cr, RL_PAGE_MARGIN, *y);
    advance(painter, y, paint_title(painter, page, width) + GAP / 2);
    const gboolean cut = paint_body(painter, page, width, &heights);
    g_autofree char *small_print = rl_caption_small_print(page, cut);
    if (small_print || page->parts & RL_PART_LEGEND)
        paint_rule(painter, width, y);
    /* An outline shows each function's colour beside its name. */
    if (page->parts & RL_PART_LEGEND)
        advance(painter, y,
                rl_paint_legend(painter, 0, 0, width,
                                page->outline && width >= LEGEND_LINE_WIDTH ? 1 : 4) +
                    2);
    if (small_print)
        *y +=
            paint_paragraph(painter, page, &small_style, painter->theme->faint, width, small_print);
    cairo_destroy(cr);
    *y += RL_PAGE_MARGIN - 4;
    return heights;
}

/* Evidence keeps to its height by showing fewer rows, unless the user has asked for other parts. */
static Heights measure(RlPainter *painter, RlPage *page)
{
    const gboolean bounded = page->evidence && page->parts & RL_PART_TIMELINE &&
                             !(page->parts & (RL_PART_OUTLINE | RL_PART_COUNTERS)) &&
                             page->picture->width >= RL_PICTURE_TRACKER_WIDTH;
    cairo_surface_t *scratch = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    Heights heights = paint_page(painter, page, G_MAXINT, scratch);
    if (bounded && page->lanes && heights.all > RL_EVIDENCE_HEIGHT) {
        rl_lanes_shorten(page->lanes, page->scene, page->picture->width - 2 * RL_PAGE_MARGIN,
                         (guint32)(heights.all - RL_EVIDENCE_HEIGHT - 1) / RL_ROW_HEIGHT + 1);
        heights = paint_page(painter, page, G_MAXINT, scratch);
    }
    /* If it is still too tall, the timeline loses its last rows. The small print then says so,
     * which may add a line, so it is measured once more. */
    for (int turn = 0; bounded && turn < 2 && heights.all > RL_EVIDENCE_HEIGHT; turn++)
        heights =
            paint_page(painter, page, heights.rows - (heights.all - RL_EVIDENCE_HEIGHT), scratch);
    cairo_surface_destroy(scratch);
    return heights;
}

static gboolean check_status(cairo_status_t status, GError **error)
{
    if (status == CAIRO_STATUS_NO_MEMORY)
        return rl_fail_memory(error);
    if (status != CAIRO_STATUS_SUCCESS)
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, _("The picture could not be drawn: %s."),
                    cairo_status_to_string(status));
    return status == CAIRO_STATUS_SUCCESS;
}

static cairo_status_t append_bytes(void *output, const unsigned char *bytes, unsigned int length)
{
    g_string_append_len(((RlOutput *)output)->buffer, (const char *)bytes, (gssize)length);
    return CAIRO_STATUS_SUCCESS;
}

/* A vector surface writes to `output`. */
static cairo_surface_t *create_surface(const RlPicture *picture, int height, RlExportFormat format,
                                       RlOutput *output)
{
    if (format == RL_EXPORT_PDF)
        return cairo_pdf_surface_create_for_stream(append_bytes, output, picture->width, height);
    if (format == RL_EXPORT_SVG) {
        cairo_surface_t *svg =
            cairo_svg_surface_create_for_stream(append_bytes, output, picture->width, height);
        cairo_svg_surface_set_document_unit(svg, CAIRO_SVG_UNIT_PX);
        return svg;
    }
    const int scale = MAX(picture->scale, 1);
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, picture->width * scale, height * scale);
    cairo_surface_set_device_scale(image, scale, scale);
    return image;
}

static cairo_surface_t *draw(const RlPicture *picture, RlExportFormat format, RlOutput *output,
                             GError **error)
{
    g_autoptr(RlPage) page = rl_page_new(picture, error);
    /* Short of memory, Pango and Fontconfig crash or leave text out, so they are not let start. */
    if (!page || !(rl_memory_can_spare(DRAWING_BYTES) || rl_fail_memory(error)))
        return NULL;
    g_autoptr(RlPainter) painter = rl_painter_new(picture->scene->data->capture);
    const Heights heights = measure(painter, page);
    cairo_surface_t *surface = create_surface(picture, heights.all, format, output);
    paint_page(painter, page, heights.rows, surface);
    if (format != RL_EXPORT_PNG)
        cairo_surface_finish(surface);
    if (!check_status(cairo_surface_status(surface), error))
        g_clear_pointer(&surface, cairo_surface_destroy);
    return surface;
}

cairo_surface_t *rl_picture_render(const RlPicture *picture, GError **error)
{
    return draw(picture, RL_EXPORT_PNG, NULL, error);
}

gboolean rl_picture_write(const RlPicture *picture, RlExportFormat format, RlOutput *output,
                          GError **error)
{
    cairo_surface_t *surface = draw(picture, format, output, error);
    if (!surface)
        return FALSE;
    const gboolean written =
        format != RL_EXPORT_PNG ||
        check_status(cairo_surface_write_to_png_stream(surface, append_bytes, output), error);
    cairo_surface_destroy(surface);
    return written;
}
