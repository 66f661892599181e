/* Words the rows of a breakdown, and paints them with a bar each. */
#include "breakdown-table.h"

#include "findings/kinds.h"
#include "render/painter-private.h"

#define INDENT 16
#define COLUMN_GAP 20
#define DETAIL_GAP 7
#define BAR_HEIGHT 14
/* The bars have this share of the width, in a table that is wide enough for them. */
#define BARS_SHARE 0.28
#define WIDTH_FOR_BARS 600
/* A detail that would be cut shorter than this is left out. */
#define NARROWEST_DETAIL 70
/* Counts, or the times of the rest, differ if one is more than so many times the other. */
#define DIFFERENT 1.25

static const struct {
    const char *names, *figures[RL_BREAKDOWN_FIGURES];
} headings[] = {
    [RL_OF_FRAME] = {N_("Where the time went"), {N_("Calls"), N_("This frame"), N_("Typical")}},
    [RL_OF_PHASE] = {N_("Where the time went"), {N_("Calls"), N_("These frames"), N_("Typical")}},
    [RL_OF_TREND] = {N_("Where a frame’s time goes"),
                     {N_("Calls"), N_("Late frames"), N_("Early frames")}},
    [RL_OF_CALL] = {N_("Where the time went"), {N_("Calls"), N_("This call"), N_("Usual")}},
    [RL_OF_TYPICAL_FRAME] = {N_("Where a typical frame’s time goes"), {N_("Calls"), N_("Time")}},
    [RL_OF_STRETCH] = {N_("Where the time went"), {N_("Calls"), N_("Time")}},
    [RL_OF_WORK] = {N_("Where the work is, without waiting"), {N_("Calls"), N_("Time")}},
    [RL_OF_COUNTER] = {N_("Who acquires and releases"),
                       {N_("Acquired"), N_("Released"), N_("Balance")}},
};

static gboolean differ(double a, double b)
{
    return MAX(a, b) > DIFFERENT * MIN(a, b);
}

static char *name_rest(const RlBreakdown *breakdown, const RlBreakdownRow *row)
{
    const RlShortText count = rl_count_text(row->others);
    if (row->others == 0)
        return g_strdup(_("Everything else"));
    if (breakdown->kind == RL_OF_COUNTER)
        return g_strdup_printf(ngettext("%s other call path", "%s other call paths", row->others),
                               count.text);
    return g_strdup_printf(
        breakdown->usual_units > 0 && !differ(row->change.ns, row->change.usual_ns)
            ? ngettext("%s other function, as usual", "%s other functions, as usual", row->others)
            : ngettext("%s other function", "%s other functions", row->others),
        count.text);
}

static char *name_row(const RlBreakdown *breakdown, const RlCapture *capture,
                      const RlBreakdownRow *row)
{
    g_autofree char *name = row->function == RL_NONE
                                ? NULL
                                : rl_sentence_name(rl_capture_function(capture, row->function));
    switch (row->kind) {
    case RL_ROW_SELF:
        return g_strdup_printf(_("%s itself"), name);
    case RL_ROW_WAIT:
        return g_strdup_printf(_("Waiting in %s"), name);
    case RL_ROW_WAITS:
        return g_strdup(_("Other waiting"));
    case RL_ROW_BLOCKED:
        return g_strdup(_("Blocked"));
    case RL_ROW_PREEMPTED:
        return g_strdup(_("Pre-empted"));
    case RL_ROW_BETWEEN:
        return g_strdup(breakdown->kind == RL_OF_COUNTER ? _("No recorded caller")
                                                         : _("Between calls"));
    case RL_ROW_REST:
        return name_rest(breakdown, row);
    default:
        return g_strconcat(row->skips ? "… " : "", name, NULL);
    }
}

static char *detail_of(const RlCapture *capture, const RlBreakdownRow *row)
{
    if (row->kind == RL_ROW_ELSEWHERE) {
        const char *thread = rl_capture_track(capture, row->track)->name;
        return g_strdup_printf(_("meanwhile, on “%s”"),
                               thread ? thread : rl_count_text(row->track + 1).text);
    }
    if (row->caller == RL_NONE)
        return NULL;
    g_autofree char *caller = rl_sentence_name(rl_capture_function(capture, row->caller));
    /* Translators: the function that another is called from. */
    return g_strdup_printf(_("from %s"), caller);
}

/* With the usual number first, if it was another. */
static RlShortText calls_text(RlChange change)
{
    const gint64 calls = llround(change.calls), usual = llround(change.usual_calls);
    RlShortText text = {0};
    if (usual > 0 && differ((double)calls, (double)usual))
        text = rl_short_text("%s → %s", rl_count_text(usual).text, rl_count_text(calls).text);
    else if (change.calls > 0)
        text = calls > 0 ? rl_count_text(calls) : (RlShortText){"< 1"};
    return text;
}

RlBreakdownLine rl_breakdown_line(const RlBreakdown *breakdown, RlCapture *capture, guint index)
{
    const RlBreakdownRow *row = &breakdown->rows[index];
    const RlProfiler profiler = {.capture = capture};
    RlBreakdownLine line = {.name = name_row(breakdown, capture, row),
                            .detail = detail_of(capture, row)};
    if (breakdown->kind == RL_OF_COUNTER) {
        line.figures[0] = rl_count_text(row->acquired);
        line.figures[1] = rl_count_text(row->released);
        line.figures[2] = rl_count_text(row->acquired - row->released);
        return line;
    }
    const RlChange change = row->change;
    const RlShortText none = {"–"};
    line.figures[0] = calls_text(change);
    line.figures[1] = change.ns >= 1 || change.calls > 0
                          ? rl_time_text(&profiler, change.ns, breakdown->units)
                          : none;
    if (breakdown->usual_units > 0 && !row->elsewhere)
        line.figures[2] = change.usual_ns >= 1 || change.usual_calls > 0
                              ? rl_time_text(&profiler, change.usual_ns, breakdown->usual_units)
                              : none;
    return line;
}

void rl_breakdown_line_clear(RlBreakdownLine *line)
{
    g_free(line->name);
    g_free(line->detail);
}

static RlBreakdownLine heading_line(const RlBreakdown *breakdown, const RlCapture *capture)
{
    RlBreakdownLine line = {.name = g_strdup(_(headings[breakdown->kind].names))};
    if (breakdown->kind == RL_OF_CALL) {
        g_autofree char *name = rl_sentence_name(rl_capture_function(capture, breakdown->function));
        g_free(line.name);
        line.name = g_strdup_printf(_("Where the time of %s went"), name);
    }
    const gboolean contrasts = breakdown->usual_units > 0 || breakdown->kind == RL_OF_COUNTER;
    for (int i = 0; i < RL_BREAKDOWN_FIGURES - !contrasts; i++)
        line.figures[i] = rl_short_text("%s", _(headings[breakdown->kind].figures[i]));
    return line;
}

typedef struct {
    double names_end;
    double ends[RL_BREAKDOWN_FIGURES];
    int strong; /* the figure that the bars show */
} Columns;

static Columns place_columns(RlPainter *painter, const RlBreakdownLine *lines, guint count,
                             double right)
{
    Columns columns = {0};
    for (int i = RL_BREAKDOWN_FIGURES; i-- > 0;) {
        double widest = 0;
        for (guint row = 0; row < count; row++)
            widest =
                MAX(widest, rl_weighted_text_width(painter, lines[row].figures[i].text, row > 0));
        columns.ends[i] = right;
        right -= widest > 0 ? widest + COLUMN_GAP : 0;
    }
    columns.names_end = right;
    return columns;
}

static void paint_line(RlPainter *painter, const RlBreakdownLine *line, const Columns *columns,
                       double x, int y, RlColour ink, gboolean bold)
{
    x += rl_paint_weighted_text(painter, ink, x, y, columns->names_end - x, line->name, bold) +
         DETAIL_GAP;
    if (line->detail && columns->names_end - x >= NARROWEST_DETAIL)
        rl_paint_text(painter, painter->theme->faint, x, y, columns->names_end - x, line->detail);
    for (int i = 0; i < RL_BREAKDOWN_FIGURES; i++) {
        const char *text = line->figures[i].text;
        const gboolean strong = i == columns->strong;
        rl_paint_weighted_text(painter, strong || i == 0 ? ink : painter->theme->faint,
                               columns->ends[i] -
                                   rl_weighted_text_width(painter, text, bold && strong),
                               y, RL_WIDEST_TEXT, text, bold && strong);
    }
}

static double amount_of(const RlBreakdown *breakdown, const RlBreakdownRow *row)
{
    return breakdown->kind == RL_OF_COUNTER ? (double)(row->acquired - row->released)
                                            : row->change.ns;
}

static gboolean is_work(const RlBreakdownRow *row)
{
    return row->function != RL_NONE && row->kind != RL_ROW_WAIT;
}

int rl_paint_breakdown(RlPainter *painter, const RlBreakdown *breakdown, int width)
{
    RlBreakdownLine lines[RL_BREAKDOWN_ROWS + 1] = {heading_line(breakdown, painter->capture)};
    double largest = 1;
    for (guint i = 0; i < breakdown->count; i++) {
        lines[i + 1] = rl_breakdown_line(breakdown, painter->capture, i);
        largest = MAX(largest, amount_of(breakdown, &breakdown->rows[i]));
    }
    const double bars = width >= WIDTH_FOR_BARS ? round(BARS_SHARE * width) : 0;
    Columns columns = place_columns(painter, lines, breakdown->count + 1,
                                    bars > 0 ? width - bars - COLUMN_GAP : width);
    columns.strong = breakdown->kind == RL_OF_COUNTER ? 2 : 1;
    paint_line(painter, &lines[0], &columns, 0, 0, painter->theme->faint, FALSE);
    for (guint i = 0; i < breakdown->count; i++) {
        const RlBreakdownRow *row = &breakdown->rows[i];
        const int y = (int)(i + 1) * RL_ROW_HEIGHT;
        paint_line(painter, &lines[i + 1], &columns, INDENT * row->depth, y,
                   row->blamed || is_work(row) ? painter->theme->ink : painter->theme->faint,
                   row->blamed);
        if (bars > 0 && amount_of(breakdown, row) > 0)
            rl_fill(painter,
                    is_work(row) ? rl_function_tint(painter, row->function)->colour
                                 : painter->theme->waiting,
                    width - bars, y + (RL_BOX_HEIGHT - BAR_HEIGHT) / 2,
                    ceil(bars * amount_of(breakdown, row) / largest), BAR_HEIGHT);
    }
    for (guint i = 0; i <= breakdown->count; i++)
        rl_breakdown_line_clear(&lines[i]);
    return (int)(breakdown->count + 1) * RL_ROW_HEIGHT;
}
