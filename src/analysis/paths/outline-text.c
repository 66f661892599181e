/* What the outline's rows say. */
#include <rankline/analysis/outline.h>

#include <rankline/capture/sampling.h>
#include <rankline/capture/separate.h>
#include <rankline/capture/timestamp.h>

static char *name_of(const RlPaths *paths, const RlPath *path)
{
    if (path->kind == RL_PATH_FUNCTION)
        return g_strdup(rl_capture_function(paths->capture, path->function));
    if (path->kind == RL_PATH_TRACK) {
        char *title = rl_track_title(rl_capture_track(paths->capture, path->track));
        return title ? title : g_strdup_printf(_("Track %u"), path->track + 1);
    }
    return g_strdup_printf(path->parent == 0
                               ? ngettext("%s more track", "%s more tracks", path->siblings)
                               : ngettext("%s more function", "%s more functions", path->siblings),
                           rl_count_text(path->siblings).text);
}

static char *inside_of(const RlPaths *paths, const RlOutlineRow *row)
{
    if (row->levels > 0)
        /* Translators: so many more callers, one inside another, share this row of the outline. */
        return g_strdup_printf(ngettext("+%s level", "+%s levels", row->levels),
                               rl_count_text(row->levels).text);
    if (row->open || row->path.calls_inside == 0 || !rl_has(paths->capture->facts, RL_CALLS))
        return g_strdup("");
    /* Translators: the number of calls within a closed row of the outline. */
    return g_strdup_printf(_("+%s inside"), rl_count_text(row->path.calls_inside).text);
}

RlRowTexts rl_outline_row_texts(const RlPaths *paths, const RlOutlineRow *row)
{
    const RlPath *path = &row->path;
    RlRowTexts texts = {
        .name = name_of(paths, path), .inside = inside_of(paths, row), .total = {"–"}};
    const RlFacts *facts = paths->capture->facts;
    if (!rl_has(facts, RL_CALLS)) {
        texts.calls = rl_short_text("%s%s", facts->sampling.even ? "" : "≈ ",
                                    rl_count_text(rl_count_samples(facts, path->total_ns)).text);
        texts.total = rl_share_text(facts, path->total_ns, paths->whole);
        return texts;
    }
    if (path->parent != 0)
        texts.calls = rl_count_text(path->calls);
    if (path->total_ns > 0)
        texts.total = path->calls == 1 ? rl_call_time_text(facts, path->total_ns)
                                       : rl_measured_text(facts, path->total_ns);
    else if (path->estimate_ns >= 1)
        texts.total = rl_mean_text(facts, "≈ ", path->estimate_ns, 1);
    return texts;
}

void rl_row_texts_clear(RlRowTexts *texts)
{
    g_clear_pointer(&texts->name, g_free);
    g_clear_pointer(&texts->inside, g_free);
}

char *rl_outline_rows_key(const RlPaths *paths, const GArray *rows)
{
    gboolean estimates = FALSE, dashes = FALSE;
    for (guint i = 0; i < rows->len; i++) {
        const RlPath *path = &g_array_index(rows, RlOutlineRow, i).path;
        estimates |= path->estimate_ns >= 1;
        dashes |= path->estimate_ns < 1 && path->total_ns == 0;
    }
    if (!estimates && !dashes)
        return NULL;
    if (paths->capture->facts->tick_ns == 0)
        return g_strdup(_("– not measured: the clock never advances."));
    return g_strconcat(
        estimates ? _("≈ caught no clock tick here: estimated from the whole capture.") : "",
        estimates && dashes ? "   " : "", dashes ? _("– too short for the clock to measure.") : "",
        NULL);
}

static void append_numbers(GString *out, const char *calls, const char *total)
{
    enum {
        COLUMN = 11
    };
    g_string_append_printf(out, "%*s%s %*s%s  ", (int)MAX(COLUMN - g_utf8_strlen(calls, -1), 0), "",
                           calls, (int)MAX(COLUMN - g_utf8_strlen(total, -1), 0), "", total);
}

char *rl_outline_rows_text(const RlPaths *paths, const GArray *rows)
{
    /* The numbers lead, so that they line up however long a name is. */
    GString *out = g_string_new(NULL);
    const RlMeasureWords *words = rl_measure_words(paths->capture->facts);
    append_numbers(out, _(words->count_title), _(words->total_title));
    g_string_append_printf(out, "%s\n", _("Function"));
    for (guint i = 0; i < rows->len; i++) {
        const RlOutlineRow *row = &g_array_index(rows, RlOutlineRow, i);
        g_auto(RlRowTexts) texts = rl_outline_row_texts(paths, row);
        append_numbers(out, texts.calls.text, texts.total.text);
        g_string_append_printf(out, "%*s%s%s%s\n", 2 * (int)row->path.depth, "", texts.name,
                               *texts.inside ? "  " : "", texts.inside);
    }
    g_autofree char *key = rl_outline_rows_key(paths, rows);
    if (key)
        g_string_append_printf(out, "%s\n", key);
    return g_string_free(out, FALSE);
}
