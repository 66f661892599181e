/* Paints the legend, of the colours and styles that the painter has used. */
#include <rankline/capture/timestamp.h>

#include "painter-private.h"

#define SWATCH 18
#define SWATCH_SCALE 0.5 /* of a box's height */
#define MODULE_SWATCH 10
#define SWATCH_TOP 5
#define SPACING 14
#define MAX_MODULES 6U
#define LEAST_SHARE 200 /* a module is listed if it has one part in so many of the boxes */
#define SAMPLE_HUE 0xa9bfdc

typedef struct {
    RlPainter *painter;
    int left, right, bottom;
    int x, y;
} Legend;

/* Writes the text, and gives where its swatch goes. FALSE if there is no room. */
static gboolean add_entry(Legend *legend, int swatch, const char *text, int *x)
{
    const int width = swatch + 5 + (int)MIN(rl_text_width(legend->painter, text), 260);
    if (legend->x + width > legend->right && legend->x > legend->left) {
        if (legend->y + 2 * RL_ROW_HEIGHT > legend->bottom)
            return FALSE;
        legend->x = legend->left;
        legend->y += RL_ROW_HEIGHT + 2;
    }
    *x = legend->x;
    rl_queue_text(legend->painter, legend->painter->theme->faint, *x + swatch + 5, legend->y, 260,
                  text);
    legend->x += width + SPACING;
    return TRUE;
}

static void add_style(Legend *legend, RlBoxKind kind, RlBoxFlags flags, const char *text)
{
    const int step = kind == RL_BOX_DENSE ? 1 : SWATCH;
    int x;
    if (!add_entry(legend, SWATCH, text, &x))
        return;
    cairo_save(legend->painter->cr);
    cairo_translate(legend->painter->cr, x, legend->y + SWATCH_TOP);
    cairo_scale(legend->painter->cr, 1, SWATCH_SCALE);
    for (int left = 0; left < SWATCH; left += step)
        rl_paint_swatch(legend->painter, 0, 0,
                        &(RlBox){left, left + step, 0, (guint8)kind,
                                 (guint8)(flags | (left % 2 ? RL_BOX_ODD : 0)), 0},
                        rl_themed_hue(legend->painter, SAMPLE_HUE));
    cairo_restore(legend->painter->cr);
}

static void add_colour(Legend *legend, RlColour colour, const char *text)
{
    int x;
    if (add_entry(legend, MODULE_SWATCH, text, &x))
        rl_fill(legend->painter, colour, x, legend->y + SWATCH_TOP, MODULE_SWATCH, MODULE_SWATCH);
}

static void add_styles(Legend *legend)
{
    const RlSeen *seen = &legend->painter->seen;
    int x;
    if (seen->flags & RL_BOX_WAITS)
        add_colour(legend, legend->painter->theme->wait_box, _("waiting"));
    if (seen->flags & RL_BOX_PREEMPTED)
        add_colour(legend, legend->painter->theme->preempted_box, _("pre-empted"));
    if (seen->kinds & 1U << RL_BOX_ZERO_LENGTH) {
        g_autofree char *text = g_strdup_printf(
            _("%s, width not measured"), rl_measured_text(legend->painter->capture->facts, 0).text);
        add_style(legend, RL_BOX_ZERO_LENGTH, 0,
                  legend->painter->capture->facts->tick_ns ? text : _("not measured"));
    }
    if (seen->kinds & 1U << RL_BOX_DENSE)
        add_style(legend, RL_BOX_DENSE, 0,
                  _(rl_measure_words(legend->painter->capture->facts)->dense_box));
    if (seen->flags & RL_BOX_UNFINISHED)
        add_style(legend, RL_BOX_MEASURED, RL_BOX_UNFINISHED, _("unfinished"));
    if (seen->flags & RL_BOX_ESTIMATED)
        add_style(legend, RL_BOX_MEASURED, RL_BOX_ESTIMATED, _("estimated end"));
    if (seen->flags & RL_BOX_MATCH)
        add_style(legend, RL_BOX_MEASURED, RL_BOX_MATCH, _("match"));
    if (seen->gaps && add_entry(legend, MODULE_SWATCH, _("gap"), &x))
        rl_paint_zigzag(legend->painter, legend->painter->theme->warning, x + 5, legend->y,
                        legend->y + RL_BOX_HEIGHT);
}

static int largest_area_first(gconstpointer a, gconstpointer b, gpointer data)
{
    const RlPainter *painter = data;
    return RL_COMPARE(painter->seen.areas[*(const guint32 *)b],
                      painter->seen.areas[*(const guint32 *)a]);
}

static void add_modules(Legend *legend)
{
    RlPainter *painter = legend->painter;
    g_autoptr(GArray) modules = g_array_new(FALSE, FALSE, sizeof(guint32));
    guint64 total = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(painter->seen.areas); i++)
        total += painter->seen.areas[i];
    for (guint32 module = 0; module < rl_names_count(&painter->modules); module++)
        if (painter->seen.areas[module] > total / LEAST_SHARE)
            g_array_append_val(modules, module);
    g_array_sort_with_data(modules, largest_area_first, painter);
    for (guint i = 0; i < MIN(modules->len, MAX_MODULES); i++) {
        const guint32 module = g_array_index(modules, guint32, i);
        add_colour(legend, rl_themed_hue(painter, painter->module_colours[module]),
                   rl_names_get(&painter->modules, module));
    }
}

int rl_paint_legend(RlPainter *painter, int x, int y, int width, int max_lines)
{
    Legend legend = {painter, x, x + width, y + max_lines * (RL_ROW_HEIGHT + 2), x, y};
    add_styles(&legend);
    add_modules(&legend);
    rl_flush_text(painter);
    return legend.x > x ? legend.y + RL_ROW_HEIGHT - y : 0;
}

void rl_paint_legend_bar(RlPainter *painter, int y, int width, int height)
{
    rl_fill(painter, painter->theme->paper, 0, y, width, height);
    rl_paint_legend(painter, 8, y + (height - RL_BOX_HEIGHT + 1) / 2, width - 16, 1);
}
