/* Paints a page twice: once to learn its height, and then as PNG, SVG or PDF. */
#include <cairo-pdf.h>

#include <cairo-svg.h>
#include <rankline/base/memory.h>
#include <rankline/render/overview.h>

#include "caption.h"
#include "compare/comparison.h"
#include "render/painter-private.h"

#define DRAWING_BYTES ((gsize)24 << 20)
#define MAX_FLAME_ROWS 64U
#define GAP 10
/* From this width on, one line of the legend holds every style of box. */
#define LEGEND_LINE_WIDTH 800
#define FINDING_SIZE 14
#define SMALL_PRINT_SIZE 11

/* Each of these paints at the origin and returns its height, and may say that rows were cut. */
static int paint_timeline(RlPainter *painter, const RlPage *page, int width, gboolean *cut)
{
    const RlLayout layout = rl_layout_for_lanes(page->picture->scene, width, page->lanes);
    rl_paint_timeline(painter, &layout);
    *cut = rl_layout_content_height(&layout) > layout.height - layout.top;
    return layout.height;
}

static int paint_flame(RlPainter *painter, const RlPage *page, int width, gboolean *cut)
{
    const RlScene *scene = page->picture->scene;
    g_autofree guint8 *matches = rl_flame_match(scene->data->capture, scene->view.pattern);
    RlFlameView view = page->flame;
    view.matches = matches;
    const int height = (int)CLAMP(rl_flame_rows(view.flame), 1, MAX_FLAME_ROWS) * RL_ROW_HEIGHT;
    rl_paint_flame(painter, &view, 0, width, height);
    *cut = rl_flame_rows(view.flame) > MAX_FLAME_ROWS;
    return height;
}

static int paint_text(RlPainter *painter, RlColour colour, int size, int width, const char *text)
{
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_size_new_absolute(size * PANGO_SCALE));
    pango_layout_set_attributes(painter->layout, attributes);
    const int height = rl_paint_paragraph(painter, colour, 0, 0, width, FALSE, text);
    pango_layout_set_attributes(painter->layout, NULL);
    return height;
}

/* Moves the origin down past what has just been painted. */
static void advance(RlPainter *painter, int *y, int height)
{
    rl_flush_text(painter);
    cairo_translate(painter->cr, 0, height);
    *y += height;
}

/* Returns whether rows were cut. */
static gboolean paint_body(RlPainter *painter, const RlPage *page, int width, int *y)
{
    const RlPicture *picture = page->picture;
    gboolean cut = FALSE;
    if (!rl_picture_has_parts(picture)) {
        g_autofree char *subtitle = rl_caption_subtitle(picture);
        advance(painter, y,
                rl_paint_paragraph(painter, painter->theme->faint, 0, 0, width, FALSE, subtitle) +
                    GAP);
    }
    if (picture->kind == RL_PICTURE_COMPARISON)
        advance(painter, y, rl_paint_comparison(painter, picture, width, &cut) + GAP);
    if (page->finding)
        advance(painter, y,
                paint_text(painter, painter->theme->ink, FINDING_SIZE, width, page->finding) + GAP);
    if (page->parts & RL_PART_FRAMES)
        advance(painter, y,
                rl_paint_frame_strip(painter, picture->scene, &page->range, width) + GAP / 2);
    if (page->flame.flame)
        advance(painter, y, paint_flame(painter, page, width, &cut) + GAP);
    if (page->lanes)
        advance(painter, y, paint_timeline(painter, page, width, &cut) + GAP);
    if (page->outline)
        advance(painter, y, rl_paint_outline(painter, picture->scene, page->outline, width) + GAP);
    return cut;
}

/* Returns the picture's height. */
static int paint_page(RlPainter *painter, const RlPage *page, cairo_surface_t *surface)
{
    const int width = page->picture->width - 2 * RL_PAGE_MARGIN;
    cairo_t *cr = cairo_create(surface);
    rl_painter_begin(painter, cr, page->picture->dark);
    rl_use_colour(painter, painter->theme->paper, 1);
    cairo_paint(cr);

    int y = RL_PAGE_MARGIN - 2;
    cairo_translate(cr, RL_PAGE_MARGIN, y);
    advance(painter, &y,
            rl_paint_paragraph(painter, painter->theme->ink, 0, 0, width, TRUE, page->title) + 4);
    const gboolean cut = paint_body(painter, page, width, &y);
    rl_fill(painter, painter->theme->rule, 0, 0, width, 1);
    advance(painter, &y, GAP / 2);
    /* An outline shows each function's colour beside its name. */
    if (page->parts & RL_PART_LEGEND)
        advance(painter, &y,
                rl_paint_legend(painter, 0, 0, width,
                                page->outline && width >= LEGEND_LINE_WIDTH ? 1 : 4) +
                    2);
    g_autofree char *small_print = rl_caption_small_print(page, cut);
    y += paint_text(painter, painter->theme->faint, SMALL_PRINT_SIZE, width, small_print);
    cairo_destroy(cr);
    return y + RL_PAGE_MARGIN - 4;
}

static int measure(RlPainter *painter, const RlPage *page)
{
    cairo_surface_t *scratch = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    const int height = paint_page(painter, page, scratch);
    cairo_surface_destroy(scratch);
    return height;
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
    cairo_surface_t *surface = create_surface(picture, measure(painter, page), format, output);
    paint_page(painter, page, surface);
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
