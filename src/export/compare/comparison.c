/* Words and paints the body of a comparison's picture: totals, leading changes and the rest. */
#include "comparison.h"

#include <math.h>

#include "render/painter-private.h"

/* Figures that differ by more than this share are both worth giving. */
#define NOTABLE_SHARE 0.25
#define MAX_LISTED_NAMES 4U
/* In a sentence, a longer name is shortened, and so are chains of callers that share a line. */
#define MAX_WHOLE_NAME 24U
#define MAX_SHARED_CHAIN 3U
#define MAX_FLAME_ROWS 40U
#define PADDING 8
#define GAP 18
#define INDENT 14
#define BAR_SHARE 0.16
#define MIN_NAME_WIDTH 220

static gboolean differ(double a, double b)
{
    return fabs(a - b) > NOTABLE_SHARE * MAX(fabs(a), fabs(b));
}

static void append_name(GString *out, const char *name)
{
    g_autofree char *shorter = strlen(name) > MAX_WHOLE_NAME ? rl_name_shorten(name, 1) : NULL;
    g_string_append(out, shorter ? shorter : name);
}

static RlShortText change_text(const RlComparison *comparison, double ns)
{
    return rl_comparison_time_text(comparison, ns > 0 ? "+" : ns < 0 ? "−" : "", fabs(ns));
}

/* Where much of the change may be load, the factor is that of the real part. With none that agrees
 * with the verdict, this is the verdict alone. */
static char *describe_factor(const RlChangeRow *row, const char *verdict)
{
    const double change = row->after_ns - row->before_ns, real = row->regression_ns;
    const gboolean partly = differ(real, change) && fabs(real) < fabs(change);
    const double after = partly ? row->before_ns + real : row->after_ns;
    const double less = real > 0 ? row->before_ns : after, more = real > 0 ? after : row->before_ns;
    if (real * change <= 0 || MIN(row->before_ns, row->after_ns) <= 0 || more < 1.005 * less)
        return g_strdup(verdict);
    const double factor = more / less;
    const int decimals = (factor < 1.5) + (factor < 10);
    g_autofree char *number = g_strdup_printf("%s%.*f", partly ? "≥" : "", decimals, factor);
    return g_strdup_printf(real > 0 ? _("%s× slower") : _("%s× faster"), number);
}

static GString *begin_clause(GString *detail)
{
    return g_string_append(detail, detail->len ? " · " : "");
}

/* Hitches or load can hide a part of a real change, or add to it. */
static void append_real_part(GString *detail, const RlComparison *comparison,
                             const RlChangeRow *row)
{
    if (row->regression_ns != 0 && differ(row->regression_ns, row->after_ns - row->before_ns))
        g_string_append_printf(begin_clause(detail), _("beyond noise: %s"),
                               change_text(comparison, row->regression_ns).text);
}

static void append_callers(GString *detail, const RlLeadingChange *change)
{
    for (guint i = 0; i < change->n_chains; i++) {
        const RlCallerChain *chain = &change->chains[i];
        g_autoptr(GString) names = g_string_new(chain->length ? "" : rl_caller_text(NULL));
        const guint length =
            change->n_chains > 1 ? MIN(chain->length, MAX_SHARED_CHAIN) : chain->length;
        for (guint n = 0; n < length; n++) {
            append_name(g_string_append(names, n ? " ← " : ""), chain->names[n]);
            if (chain->repeats[n] > 1)
                g_string_append_printf(names, " ×%u", chain->repeats[n]);
        }
        if (change->n_chains > 1 || chain->share < 0.9)
            g_string_append_printf(begin_clause(detail), _("%.0f%% from %s"), 100 * chain->share,
                                   names->str);
        else if (chain->length > 0)
            g_string_append_printf(begin_clause(detail), _("called from %s"), names->str);
    }
}

/* `otherwise` is the verdict if it has not changed beyond noise. */
static RlChangeRow describe_total(const RlComparison *comparison, const char *name,
                                  const double ns[2], double regression_ns, const char *otherwise)
{
    RlChangeRow row = {.name = g_strdup(name),
                       .before_ns = ns[0],
                       .after_ns = ns[1],
                       .regression_ns = regression_ns};
    for (guint i = 0; i < 2; i++)
        row.figures[i] = g_strdup(rl_comparison_time_text(comparison, "", ns[i]).text);
    row.figures[RL_FIGURE_CHANGE] = g_strdup(change_text(comparison, ns[1] - ns[0]).text);
    row.figures[RL_FIGURE_FACTOR] = describe_factor(&row, regression_ns > 0   ? _("slower")
                                                          : regression_ns < 0 ? _("faster")
                                                                              : otherwise);
    GString *detail = g_string_new(NULL);
    append_real_part(detail, comparison, &row);
    row.detail = g_string_free(detail, FALSE);
    return row;
}

/* A row that is not judged. */
static RlChangeRow state_pair(const char *name, const char *before, const char *after)
{
    return (RlChangeRow){.name = g_strdup(name),
                         .figures = {g_strdup(before), g_strdup(after), g_strdup(""), g_strdup("")},
                         .detail = g_strdup("")};
}

/* Returns the number of rows. They have no bars, as those would dwarf the functions'. */
static guint prepend_frames(GArray *rows, const RlComparison *comparison)
{
    RlShortText rates[2], longest[2];
    for (guint i = 0; i < 2; i++) {
        g_snprintf(rates[i].text, sizeof rates[i].text, "%.1f",
                   (double)RL_SECOND / MAX(comparison->length_ns[i], 1));
        longest[i] = rl_measured_text(comparison->captures[i]->facts, comparison->longest_ns[i]);
    }
    RlChangeRow added[] = {describe_total(comparison, _("Frame time"), comparison->length_ns,
                                          comparison->length_regression_ns, _("not proved")),
                           state_pair(_("Frames a second"), rates[0].text, rates[1].text),
                           state_pair(_("Late frames"),
                                      rl_count_text(comparison->late_frames[0]).text,
                                      rl_count_text(comparison->late_frames[1]).text),
                           state_pair(_("Longest frame"), longest[0].text, longest[1].text)};
    added[0].before_ns = added[0].after_ns = 0;
    g_array_prepend_vals(rows, added, G_N_ELEMENTS(added));
    return G_N_ELEMENTS(added);
}

static double amount(const RlTable *table, guint row, guint column)
{
    const gint64 value = rl_table_cell(table, row, column).value;
    return value == RL_NO_VALUE ? 0 : (double)value;
}

static RlChangeRow describe_change(const RlComparison *comparison, const RlLeadingChange *change)
{
    const RlTable *table = comparison->table;
    const guint n = change->row;
    RlChangeRow row = {.name = g_strdup(rl_table_cell(table, n, RL_COMPARE_NAME).text),
                       .before_ns = amount(table, n, RL_COMPARE_BEFORE),
                       .after_ns = amount(table, n, RL_COMPARE_AFTER),
                       .regression_ns = amount(table, n, RL_COMPARE_REGRESSION)};
    RlShortText buffers[2];
    for (guint i = 0; i < RL_FIGURE_FACTOR; i++) {
        const char *figure = rl_table_lacks_ticks(table, n, RL_COMPARE_BEFORE + i)
                                 ? _("no ticks")
                                 : rl_table_text(table, n, RL_COMPARE_BEFORE + i, buffers);
        row.figures[i] = g_strdup(*figure ? figure : "–");
    }
    const char *verdict = rl_table_cell(table, n, RL_COMPARE_VERDICT).text;
    /* A share that doubles is not a function that takes twice as long. */
    row.figures[RL_FIGURE_FACTOR] =
        !rl_comparison_has_times(comparison) ? g_strdup(verdict) : describe_factor(&row, verdict);
    GString *detail = g_string_new(NULL);
    const double before = amount(table, n, RL_COMPARE_CALLS_BEFORE),
                 after = amount(table, n, RL_COMPARE_CALLS_AFTER);
    if (rl_comparison_has_times(comparison) && before > 0 && after > 0 && differ(before, after))
        g_string_append_printf(begin_clause(detail),
                               comparison->per_frame ? _("calls per frame: %s → %s")
                                                     : _("calls: %s → %s"),
                               rl_table_text(table, n, RL_COMPARE_CALLS_BEFORE, &buffers[0]),
                               rl_table_text(table, n, RL_COMPARE_CALLS_AFTER, &buffers[1]));
    append_real_part(detail, comparison, &row);
    append_callers(detail, change);
    row.detail = g_string_free(detail, FALSE);
    return row;
}

/* Functions of one kind that have no row. */
typedef struct {
    guint count, largest;
    double change_ns;
    guint listed[MAX_LISTED_NAMES];
} Rest;

static void add_to_rest(Rest *rest, const RlTable *table, guint row)
{
    const double change = amount(table, row, RL_COMPARE_CHANGE);
    if (rest->count == 0 || fabs(change) > fabs(amount(table, rest->largest, RL_COMPARE_CHANGE)))
        rest->largest = row;
    if (rest->count < MAX_LISTED_NAMES)
        rest->listed[rest->count] = row;
    rest->count++;
    rest->change_ns += change;
}

/* `lead` takes the count. */
static void sum_up(GPtrArray *summary, const RlComparison *comparison, const Rest *rest,
                   const char *lead)
{
    if (rest->count == 0)
        return;
    const RlTable *table = comparison->table;
    g_autoptr(GString) name = g_string_new(NULL);
    append_name(name, rl_table_cell(table, rest->largest, RL_COMPARE_NAME).text);
    const double largest = amount(table, rest->largest, RL_COMPARE_CHANGE);
    GString *line = g_string_new(NULL);
    g_string_printf(line, lead, rl_count_text(rest->count).text);
    if (rest->count == 1)
        g_string_append_printf(line, ": %s, %s", name->str, change_text(comparison, largest).text);
    else if (largest != 0)
        g_string_append_printf(line, _(": %s in all, the largest %s in %s"),
                               change_text(comparison, rest->change_ns).text,
                               change_text(comparison, largest).text, name->str);
    g_ptr_array_add(summary, g_string_free(g_string_append_c(line, '.'), FALSE));
}

/* `sentence` takes the names. */
static void list_names(GPtrArray *summary, const RlTable *table, const Rest *rest,
                       const char *sentence)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(rest->count, MAX_LISTED_NAMES); i++)
        append_name(g_string_append(names, i ? ", " : ""),
                    rl_table_cell(table, rest->listed[i], RL_COMPARE_NAME).text);
    if (rest->count > MAX_LISTED_NAMES)
        g_string_append_printf(names, _(" and %s more"),
                               rl_count_text(rest->count - MAX_LISTED_NAMES).text);
    if (rest->count > 0)
        g_ptr_array_add(summary, g_strdup_printf(sentence, names->str));
}

typedef struct {
    Rest slower, faster, waiting, noise;
} Rests;

static void sum_up_functions(GPtrArray *summary, const RlComparison *comparison, const Rests *rests)
{
    sum_up(summary, comparison, &rests->slower,
           ngettext("%s more function is slower", "%s more functions are slower",
                    rests->slower.count));
    sum_up(summary, comparison, &rests->faster,
           ngettext("%s more function is faster", "%s more functions are faster",
                    rests->faster.count));
    sum_up(summary, comparison, &rests->noise,
           ngettext("%s function is within noise", "%s functions are within noise",
                    rests->noise.count));
    sum_up(summary, comparison, &rests->waiting,
           ngettext("%s function changed only in waiting", "%s functions changed only in waiting",
                    rests->waiting.count));
}

static void sum_up_paths(GPtrArray *summary, const RlComparison *comparison, const Rests *rests)
{
    sum_up(summary, comparison, &rests->slower,
           ngettext("%s more path is slower", "%s more paths are slower", rests->slower.count));
    sum_up(summary, comparison, &rests->faster,
           ngettext("%s more path is faster", "%s more paths are faster", rests->faster.count));
    sum_up(summary, comparison, &rests->noise,
           ngettext("%s path is within noise", "%s paths are within noise", rests->noise.count));
    sum_up(summary, comparison, &rests->waiting,
           ngettext("%s path changed only in waiting", "%s paths changed only in waiting",
                    rests->waiting.count));
}

static void sum_up_shares(GPtrArray *summary, const RlComparison *comparison, const Rests *rests)
{
    sum_up(summary, comparison, &rests->slower,
           ngettext("%s more share grew", "%s more shares grew", rests->slower.count));
    sum_up(summary, comparison, &rests->faster,
           ngettext("%s more share fell", "%s more shares fell", rests->faster.count));
    sum_up(summary, comparison, &rests->noise,
           ngettext("%s share is within noise", "%s shares are within noise", rests->noise.count));
}

static const char *explain_no_change(const RlComparison *comparison)
{
    if (!rl_comparison_has_times(comparison))
        return _("No share grew or fell beyond noise.");
    if (comparison->by_path)
        return comparison->busy_regression_ns == 0
                   ? _("No path became slower or faster beyond noise.")
                   : _("No single path accounts for the change: it is spread over many.");
    return comparison->busy_regression_ns == 0
               ? _("No function became slower or faster beyond noise.")
               : _("No single function accounts for the change: it is spread over many.");
}

static void summarise(GPtrArray *summary, const RlComparison *comparison, const GArray *leading)
{
    const RlTable *table = comparison->table;
    g_autofree guint8 *shown = g_new0(guint8, table->n_rows + 1);
    for (guint i = 0; i < leading->len; i++)
        shown[g_array_index(leading, RlLeadingChange, i).row] = TRUE;
    Rests rests = {0};
    Rest new = {0}, vanished = {0};
    for (guint row = 0; row < table->n_rows; row++) {
        if (shown[row])
            continue;
        const char *status = rl_table_cell(table, row, RL_COMPARE_STATUS).text;
        const double regression = amount(table, row, RL_COMPARE_REGRESSION);
        const gboolean waits =
            g_str_equal(status, "slack") || amount(table, row, RL_COMPARE_BEYOND_NOISE) != 0;
        add_to_rest(regression > 0   ? &rests.slower
                    : regression < 0 ? &rests.faster
                    : waits          ? &rests.waiting
                                     : &rests.noise,
                    table, row);
        if (g_str_equal(status, "new") || g_str_equal(status, "vanished"))
            add_to_rest(g_str_equal(status, "new") ? &new : &vanished, table, row);
    }
    if (leading->len + rests.slower.count + rests.faster.count == 0)
        g_ptr_array_add(summary, g_strdup(explain_no_change(comparison)));
    (!rl_comparison_has_times(comparison) ? sum_up_shares
     : comparison->by_path                ? sum_up_paths
                                          : sum_up_functions)(summary, comparison, &rests);
    if (comparison->by_path)
        return;
    list_names(summary, table, &new, _("New among these: %s."));
    list_names(summary, table, &vanished, _("Vanished among these: %s."));
}

static void clear_row(gpointer data)
{
    RlChangeRow *row = data;
    g_free(row->name);
    g_free(row->detail);
    for (guint i = 0; i < RL_N_FIGURES; i++)
        g_free(row->figures[i]);
}

void rl_comparison_text_init(RlComparisonText *text, const RlComparison *comparison)
{
    *text = (RlComparisonText){g_array_new(FALSE, FALSE, sizeof(RlChangeRow)),
                               g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(text->rows, clear_row);
    g_autoptr(GArray) leading = rl_comparison_leading(comparison);
    const RlChangeRow busy = describe_total(
        comparison, comparison->per_frame ? _("Busy time per frame") : _("Busy time"),
        (double[]){comparison->busy_before_ns, comparison->busy_after_ns},
        comparison->busy_regression_ns,
        rl_comparison_is_unsettled(comparison) ? _("too noisy to judge") : _("within noise"));
    g_array_append_val(text->rows, busy);
    for (guint i = 0; i < leading->len; i++) {
        const RlChangeRow row =
            describe_change(comparison, &g_array_index(leading, RlLeadingChange, i));
        g_array_append_val(text->rows, row);
    }
    summarise(text->summary, comparison, leading);
}

void rl_comparison_text_clear(RlComparisonText *text)
{
    g_array_unref(text->rows);
    g_ptr_array_unref(text->summary);
}

typedef struct {
    int width;
    double rights[RL_N_FIGURES];
    double name_width, bar_left, bar_width;
    double largest_ns;
    int drop; /* in a narrow picture, the figures are on a line below the name */
} Columns;

static Columns lay_out(RlPainter *painter, const GArray *rows, guint first,
                       const char *const *titles, int width)
{
    double widths[RL_N_FIGURES], figures_width = 0;
    Columns columns = {.width = width, .largest_ns = 1};
    for (guint i = 0; i < RL_N_FIGURES; i++) {
        widths[i] = rl_text_width(painter, titles[i]);
        for (guint n = first; n < rows->len; n++) {
            const RlChangeRow *row = &g_array_index(rows, RlChangeRow, n);
            widths[i] = MAX(widths[i], rl_text_width(painter, row->figures[i]));
            columns.largest_ns = MAX(columns.largest_ns, MAX(row->before_ns, row->after_ns));
        }
        figures_width += widths[i] = ceil(widths[i]);
    }
    const double room = width - 2 * PADDING - figures_width,
                 gap = MIN(GAP, floor(room / RL_N_FIGURES));
    const double spare = room - gap * RL_N_FIGURES, bar = floor(width * BAR_SHARE);
    columns.drop = spare - bar - GAP < MIN_NAME_WIDTH ? RL_ROW_HEIGHT : 0;
    columns.bar_width = spare > bar + GAP ? bar : 0;
    columns.bar_left = width - PADDING - columns.bar_width;
    double right = columns.bar_left - (columns.bar_width > 0 ? GAP : 0);
    for (guint i = RL_N_FIGURES; i-- > 0; right -= widths[i] + gap)
        columns.rights[i] = right;
    columns.name_width = (columns.drop ? width - PADDING : right) - PADDING;
    return columns;
}

static void paint_figure(RlPainter *painter, RlColour colour, double right, int y, const char *text)
{
    const double width = ceil(rl_text_width(painter, text));
    rl_paint_text(painter, colour, right - width, y, right, text);
}

/* Its bar is grey as far as both runs go, and coloured for the difference. Returns its height. */
static int paint_row(RlPainter *painter, const Columns *columns, const RlChangeRow *row, int top)
{
    const RlTheme *theme = painter->theme;
    const RlColour colour = row->regression_ns > 0   ? theme->warning
                            : row->regression_ns < 0 ? theme->good
                                                     : theme->faint;
    g_autofree char *name = rl_fit_name(painter, row->name, columns->name_width, FALSE);
    /* A name is never cut: one that is still too long takes lines of its own. */
    int y = top + 3;
    if (rl_text_width(painter, name) > columns->name_width) {
        y += 3 + rl_paint_paragraph(painter, theme->ink, PADDING, y + 3,
                                    columns->width - 2 * PADDING, FALSE, name);
    } else {
        rl_paint_text(painter, theme->ink, PADDING, y, columns->name_width, name);
        y += columns->drop;
    }
    for (guint i = 0; i < RL_N_FIGURES; i++)
        paint_figure(painter, i < RL_FIGURE_CHANGE ? theme->ink : colour, columns->rights[i], y,
                     row->figures[i]);
    const double scale = columns->bar_width / columns->largest_ns;
    const double common = round(MIN(row->before_ns, row->after_ns) * scale);
    rl_fill(painter, theme->waiting, columns->bar_left, y + 4, common, RL_ROW_HEIGHT - 8);
    rl_fill(painter, colour, columns->bar_left + common, y + 4,
            ceil(fabs(row->after_ns - row->before_ns) * scale), RL_ROW_HEIGHT - 8);
    y += RL_ROW_HEIGHT;
    if (*row->detail)
        y += 2 + rl_paint_paragraph(painter, theme->faint, PADDING + INDENT, y,
                                    columns->width - 2 * PADDING - INDENT, FALSE, row->detail);
    return y + 3 - top;
}

/* It has a painter of its own, since its functions are not the scene's. Returns its height. */
static int paint_flame(RlPainter *page, const RlPicture *picture, int width, gboolean *cut)
{
    const RlFlameView *view = &picture->flame;
    const guint32 rows = rl_flame_rows_in_view(view, width);
    const int height = (int)CLAMP(rows, 1, MAX_FLAME_ROWS) * RL_ROW_HEIGHT;
    g_autoptr(RlPainter) painter = rl_painter_new(view->flame->stacks->capture);
    rl_painter_begin(painter, page->cr, picture->dark);
    rl_paint_flame(painter, view, 0, width, height);
    rl_flush_text(painter);
    *cut = rows > MAX_FLAME_ROWS;
    int y = height + 4;
    y += rl_paint_change_legend(page, y, width);
    y += rl_paint_paragraph(
        page, page->theme->faint, 0, y, width, FALSE,
        !rl_comparison_has_times(picture->comparison)
            ? _("Each path is as wide as its share in the profile where that is larger.")
            : _("Each path is as wide as its busy time in the capture where that is longer."));
    return y + PADDING;
}

int rl_paint_comparison(RlPainter *painter, const RlPicture *picture, int width, gboolean *cut)
{
    const RlTheme *theme = painter->theme;
    g_auto(RlComparisonText) text;
    rl_comparison_text_init(&text, picture->comparison);
    const char *const titles[RL_N_FIGURES] = {_("Before"), _("After"), _("Change"), _("Verdict")};
    const guint totals =
        1 + (picture->comparison->per_frame ? prepend_frames(text.rows, picture->comparison) : 0);
    /* In shares, the total never changes. */
    const guint first = rl_comparison_has_times(picture->comparison) ? 0 : totals;
    const Columns columns = lay_out(painter, text.rows, first, titles, width);
    *cut = FALSE;
    int y = picture->flame.flame ? paint_flame(painter, picture, width, cut) : 0;
    for (guint i = 0; first < text.rows->len && i < RL_N_FIGURES; i++)
        paint_figure(painter, theme->faint, columns.rights[i], y, titles[i]);
    y += first < text.rows->len ? RL_ROW_HEIGHT : 0;
    for (guint i = first; i < text.rows->len; i++) {
        if (i + 1 == totals)
            rl_fill(painter, theme->panel, 0, y, width, RL_ROW_HEIGHT + 6 + columns.drop);
        if (i == totals) {
            rl_paint_text(painter, theme->faint, PADDING, y + 6, width - 2 * PADDING,
                          !rl_comparison_has_times(picture->comparison)
                              ? _("Self share, where it changed beyond noise")
                          : picture->comparison->per_frame
                              ? _("Self time per frame, where it changed beyond noise")
                              : _("Self time, where it changed beyond noise"));
            y += RL_ROW_HEIGHT + 6;
        }
        if (i >= totals)
            rl_fill(painter, theme->rule, 0, y, width, 1);
        y += paint_row(painter, &columns, &g_array_index(text.rows, RlChangeRow, i), y);
    }
    y += 4;
    for (guint i = 0; i < text.summary->len; i++)
        y += 4 + rl_paint_paragraph(
                     painter, i == 0 && text.rows->len == totals ? theme->ink : theme->faint,
                     PADDING, y + 4, width - 2 * PADDING, FALSE, text.summary->pdata[i]);
    return y;
}
