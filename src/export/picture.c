#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>

#include "caption.h"
#include "comparison.h"
#include "render/painter-private.h"

#define MARGIN 16
#define MAX_FLAME_ROWS 64U

/* Each of these paints at the origin, returns its height and says whether rows were left out. */
static int paint_timeline(RlPainter *painter, const RlPicture *picture, int width, gboolean *cut)
{
    const RlLayout layout = rl_layout_for_picture(picture->scene, width);
    rl_paint_timeline(painter, &layout);
    *cut = rl_layout_content_height(&layout) > layout.height - layout.top;
    return layout.height;
}

static int paint_flame(RlPainter *painter, const RlPicture *picture, int width, gboolean *cut)
{
    const char *pattern = picture->scene->view.pattern;
    g_autofree guint8 *matches =
        pattern ? rl_names_match(&picture->scene->data->capture->facts->functions,
                                 (const char *[]){pattern, NULL}, RL_MATCH_SUBSTRING)
                : NULL;
    RlFlameView view = picture->flame;
    view.matches = matches;
    const int height = (int)CLAMP(rl_flame_rows(view.flame), 1, MAX_FLAME_ROWS) * RL_ROW_HEIGHT;
    rl_paint_flame(painter, &view, 0, width, height);
    *cut = rl_flame_rows(view.flame) > MAX_FLAME_ROWS;
    return height;
}

/* Returns the picture's height. */
static int paint_picture(RlPainter *painter, const RlPicture *picture, cairo_surface_t *surface)
{
    static int (*const bodies[])(RlPainter *, const RlPicture *, int,
                                 gboolean *) = {[RL_PICTURE_TIMELINE] = paint_timeline,
                                                [RL_PICTURE_FLAME] = paint_flame,
                                                [RL_PICTURE_OUTLINE] = paint_timeline,
                                                [RL_PICTURE_COMPARISON] = rl_paint_comparison};
    const int width = picture->width - 2 * MARGIN;
    const char *heading =
        picture->title && *picture->title ? picture->title : picture->scene->data->title;
    g_autofree char *title = rl_text_safe(heading, strlen(heading));
    g_autofree char *subtitle = rl_caption_subtitle(picture);
    cairo_t *cr = cairo_create(surface);
    rl_painter_begin(painter, cr, picture->dark);
    rl_use_colour(painter, painter->theme->paper, 1);
    cairo_paint(cr);

    int y = MARGIN - 2;
    y += rl_paint_paragraph(painter, painter->theme->ink, MARGIN, y, width, TRUE, title) + 4;
    y += rl_paint_paragraph(painter, painter->theme->faint, MARGIN, y, width, FALSE, subtitle) + 10;
    gboolean cut;
    cairo_translate(cr, MARGIN, y);
    y += bodies[picture->kind](painter, picture, width, &cut) + 8;
    cairo_identity_matrix(cr);
    rl_fill(painter, painter->theme->rule, MARGIN, y, width, 1);
    y += 8;
    if (picture->kind != RL_PICTURE_COMPARISON)
        y += rl_paint_legend(painter, MARGIN, y, width, 8) + 8;
    g_auto(GStrv) remarks = rl_caption_remarks(picture, cut);
    for (char **remark = remarks; *remark; remark++)
        y += rl_paint_paragraph(painter, painter->theme->faint, MARGIN, y, width, FALSE, *remark) +
             3;
    cairo_destroy(cr);
    return y + MARGIN - 4;
}

static int measure(RlPainter *painter, const RlPicture *picture)
{
    cairo_surface_t *scratch = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    const int height = paint_picture(painter, picture, scratch);
    cairo_surface_destroy(scratch);
    return height;
}

cairo_surface_t *rl_picture_render(const RlPicture *picture)
{
    g_autoptr(RlPainter) painter = rl_painter_new(picture->scene->data->capture);
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, picture->width, measure(painter, picture));
    paint_picture(painter, picture, image);
    return image;
}

static cairo_status_t append_bytes(void *output, const unsigned char *bytes, unsigned int length)
{
    g_string_append_len(((RlOutput *)output)->buffer, (const char *)bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *render_vector(const RlPicture *picture, RlExportFormat format,
                                      RlOutput *output)
{
    g_autoptr(RlPainter) painter = rl_painter_new(picture->scene->data->capture);
    cairo_surface_t *surface = (format == RL_EXPORT_SVG ? cairo_svg_surface_create_for_stream
                                                        : cairo_pdf_surface_create_for_stream)(
        append_bytes, output, picture->width, measure(painter, picture));
    if (format == RL_EXPORT_SVG)
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    paint_picture(painter, picture, surface);
    cairo_surface_finish(surface);
    return surface;
}

gboolean rl_picture_write(const RlPicture *picture, RlExportFormat format, RlOutput *output,
                          GError **error)
{
    cairo_surface_t *surface = format == RL_EXPORT_PNG ? rl_picture_render(picture)
                                                       : render_vector(picture, format, output);
    const cairo_status_t status =
        format == RL_EXPORT_PNG ? cairo_surface_write_to_png_stream(surface, append_bytes, output)
                                : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (status != CAIRO_STATUS_SUCCESS)
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, _("The picture could not be drawn: %s."),
                    cairo_status_to_string(status));
    return status == CAIRO_STATUS_SUCCESS;
}
