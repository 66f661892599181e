/* Words the rows of a breakdown, and styles them for the picture. */
#include "breakdown-table.h"

#include <rankline/findings/findings.h>

#include "paint-rows.h"
#include "render/painter-private.h"

#define BARS_SHARE 0.28

static const struct {
    const char *names, *figures[RL_BREAKDOWN_FIGURES];
} headings[] = {
    [RL_OF_FRAME] = {N_("Where the time went"), {N_("Calls"), N_("This frame"), N_("Typical")}},
    [RL_OF_PHASE] = {N_("Where the time went"), {N_("Calls"), N_("These frames"), N_("Typical")}},
    [RL_OF_TREND] = {N_("Where a frame’s time goes"),
                     {N_("Calls"), N_("At the end"), N_("At the start")}},
    [RL_OF_CALL] = {N_("Where the time went"), {N_("Calls"), N_("This call"), N_("Usual")}},
    [RL_OF_TYPICAL_FRAME] = {N_("Where a typical frame’s time goes"), {N_("Calls"), N_("Time")}},
    [RL_OF_STRETCH] = {N_("Where the time went"), {N_("Calls"), N_("Time")}},
    [RL_OF_WORK] = {N_("Where the work is, without waiting"), {N_("Calls"), N_("Time")}},
    [RL_OF_COUNTER] = {N_("Who acquires and releases"),
                       {N_("Acquired"), N_("Released"), N_("Balance")}},
};

/* A compiler's name for a lambda tells the reader nothing. */
static char *name_function(const RlCapture *capture, guint32 function)
{
    const char *name = rl_capture_function(capture, function);
    return rl_name_is_lambda(name) ? g_strdup(_("a lambda")) : rl_sentence_name(name);
}

static char *name_row(const RlBreakdown *breakdown, const RlCapture *capture,
                      const RlBreakdownRow *row)
{
    g_autofree char *name = row->function == RL_NONE ? NULL : name_function(capture, row->function);
    switch (row->kind) {
    case RL_ROW_SELF:
        return g_strdup_printf(_("%s itself"), name);
    case RL_ROW_WAIT:
        return g_strdup_printf(_("Waiting in %s"), name);
    case RL_ROW_WAITS:
        return g_strdup(_("Other waiting"));
    case RL_ROW_BLOCKED:
        return g_strdup(_("of which blocked"));
    case RL_ROW_PREEMPTED:
        return g_strdup(row->depth > 0 ? _("of which pre-empted") : _("Pre-empted"));
    case RL_ROW_BETWEEN:
        return g_strdup(breakdown->kind == RL_OF_COUNTER ? _("No recorded caller")
                                                         : _("Between calls"));
    case RL_ROW_REST:
        return g_strdup(_("Everything else"));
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
    g_autofree char *caller = name_function(capture, row->caller);
    /* Translators: the function that another is called from. */
    return g_strdup_printf(_("from %s"), caller);
}

/* With the usual number first, if it was another. */
static RlShortText calls_text(RlChange change)
{
    const gint64 calls = llround(change.calls), usual = llround(change.usual_calls);
    RlShortText text = {0};
    if (usual > 0 && rl_figures_differ((double)calls, (double)usual))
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
        g_autofree char *name = name_function(capture, breakdown->function);
        g_free(line.name);
        line.name = g_strdup_printf(_("Where the time of %s went"), name);
    }
    const gboolean contrasts = breakdown->usual_units > 0 || breakdown->kind == RL_OF_COUNTER;
    for (int i = 0; i < RL_BREAKDOWN_FIGURES - !contrasts; i++)
        line.figures[i] = rl_short_text("%s", _(headings[breakdown->kind].figures[i]));
    return line;
}

/* The heading has no `row`. */
static RlPaintedRow style_line(RlPainter *painter, const RlBreakdown *breakdown,
                               const RlBreakdownRow *row, const RlBreakdownLine *line)
{
    const RlTheme *theme = painter->theme;
    const gboolean counts = breakdown->kind == RL_OF_COUNTER;
    RlPaintedRow styled = {.name = line->name, .detail = line->detail, .ink = theme->faint};
    if (row) {
        const gboolean works = row->function != RL_NONE && row->kind != RL_ROW_WAIT;
        styled.ink = row->blamed || works ? theme->ink : theme->faint;
        styled.depth = row->depth;
        styled.bold = row->blamed;
        styled.coloured = counts ? (double)MAX(row->acquired - row->released, 0) : row->change.ns;
        styled.colour = works ? rl_function_tint(painter, row->function)->colour : theme->waiting;
    }
    const int barred = counts ? 2 : 1; /* the figure that the bar shows */
    for (int i = 0; i < RL_BREAKDOWN_FIGURES; i++) {
        styled.figures[i].text = line->figures[i].text;
        styled.figures[i].ink = i == 0 || i == barred ? styled.ink : theme->faint;
        styled.figures[i].bold = styled.bold && i == barred;
    }
    return styled;
}

int rl_paint_breakdown(RlPainter *painter, const RlBreakdown *breakdown, int width)
{
    RlBreakdownLine lines[RL_BREAKDOWN_ROWS + 1] = {heading_line(breakdown, painter->capture)};
    RlPaintedRow rows[RL_BREAKDOWN_ROWS + 1] = {style_line(painter, breakdown, NULL, lines)};
    for (guint i = 0; i < breakdown->count; i++) {
        lines[i + 1] = rl_breakdown_line(breakdown, painter->capture, i);
        rows[i + 1] = style_line(painter, breakdown, &breakdown->rows[i], &lines[i + 1]);
    }
    const int height = rl_paint_rows(painter, rows, breakdown->count + 1, BARS_SHARE, 0, width);
    for (guint i = 0; i <= breakdown->count; i++)
        rl_breakdown_line_clear(&lines[i]);
    return height;
}
