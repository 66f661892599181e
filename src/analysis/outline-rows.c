/* Which paths get a row, and what each row says. */
#include <rankline/analysis/outline.h>

#include <rankline/capture/timestamp.h>

/* So few siblings are shown together: a row that sums some of them up would save next to nothing.
 */
#define FEW_SIBLINGS 4U
#define FEW_OUTERMOST 12U
/* A costly path has this part of its track's time. */
#define COSTLY_SHARE 0.15

static gboolean is_async(const RlPaths *paths, const RlPath *path)
{
    return path->track != RL_NONE && rl_capture_track(paths->capture, path->track)->async;
}

/* A caller comes before all that it calls. */
static int most_telling_first(gconstpointer a, gconstpointer b, gpointer paths)
{
    const guint32 i = *(const guint32 *)a, j = *(const guint32 *)b;
    const RlPath *x = rl_paths_at(paths, i), *y = rl_paths_at(paths, j);
    const gint64 keys[][2] = {{x->matches || x->holds_match, y->matches || y->holds_match},
                              {!is_async(paths, x), !is_async(paths, y)},
                              {x->total_ns, y->total_ns},
                              {x->calls + x->calls_inside, y->calls + y->calls_inside}};
    for (gsize key = 0; key < G_N_ELEMENTS(keys); key++)
        if (keys[key][0] != keys[key][1])
            return RL_COMPARE(keys[key][1], keys[key][0]);
    return RL_COMPARE(i, j);
}

static guint count_hidden(const RlPaths *paths, const guint8 *shown, guint32 parent)
{
    guint hidden = 0;
    RL_FOR_EACH_CHILD(child, paths, parent)
    {
        hidden += !shown[child];
    }
    return hidden;
}

/* Shows a path whose parent is shown, if that fits in the rows that are left. */
static void show_path(const RlPaths *paths, guint8 *shown, guint8 *opened, guint32 index,
                      guint *rows_left)
{
    const guint32 parent = rl_paths_at(paths, index)->parent;
    const guint hidden = count_hidden(paths, shown, parent),
                few = rl_paths_at(paths, parent)->kind == RL_PATH_FUNCTION ? FEW_SIBLINGS
                                                                           : FEW_OUTERMOST;
    /* An open parent already has a row for its hidden children. */
    const guint for_all = hidden - opened[parent], for_one = 2U - opened[parent];
    const gboolean all = hidden <= few && for_all <= *rows_left;
    if (!all && (for_one > *rows_left || rl_paths_at(paths, index)->kind == RL_PATH_OTHERS))
        return;
    *rows_left -= all ? for_all : for_one;
    opened[parent] = TRUE;
    RL_FOR_EACH_CHILD(child, paths, parent)
    {
        shown[child] |= all || child == index;
    }
}

guint8 *rl_paths_choose(const RlPaths *paths)
{
    const guint32 count = paths->items->len;
    guint8 *shown = g_new0(guint8, count);
    g_autofree guint8 *opened = g_new0(guint8, count);
    g_autofree guint32 *order = g_new(guint32, count);
    guint functions = 0;
    for (guint32 i = 0; i < count; i++) {
        order[i] = i;
        functions += rl_paths_at(paths, i)->kind > RL_PATH_TRACK;
    }
    if (functions <= RL_OUTLINE_ALL_PATHS)
        return memset(shown, TRUE, count);
    g_qsort_with_data(order + 1, (int)count - 1, sizeof *order, most_telling_first,
                      (gpointer)paths);
    shown[0] = TRUE;
    guint rows_left = RL_OUTLINE_ROWS + !paths->grouped;
    for (guint32 i = 1; i < count && rows_left > 0; i++)
        if (!shown[order[i]] && shown[rl_paths_at(paths, order[i])->parent])
            show_path(paths, shown, opened, order[i], &rows_left);
    return shown;
}

static gboolean is_open(const RlPaths *paths, const guint8 *shown, guint32 parent)
{
    RL_FOR_EACH_CHILD(child, paths, parent)
    {
        if (shown[child])
            return TRUE;
    }
    return FALSE;
}

static gboolean is_costly(const RlPaths *paths, const RlPath *path, gint64 track_ns)
{
    /* Any call at all may happen to catch one tick. */
    const RlFacts *facts = paths->capture->facts;
    return path->kind == RL_PATH_FUNCTION && !is_async(paths, path) &&
           path->total_ns > (facts->coarse ? facts->tick_ns : 0) &&
           (double)path->total_ns >= COSTLY_SHARE * (double)track_ns;
}

/* The row that ends an open parent: its children that are not shown. */
static void add_others(const RlPaths *paths, const guint8 *shown, guint32 parent, GArray *rows)
{
    RlOutlineRow row = {0};
    RL_FOR_EACH_CHILD(child, paths, parent)
    {
        const RlPath *path = rl_paths_at(paths, child);
        if (shown[child])
            continue;
        if (row.index == 0) {
            row = (RlOutlineRow){.path = *path, .index = child};
            continue;
        }
        row.path.kind = RL_PATH_OTHERS;
        row.path.function = RL_NONE;
        row.path.key = ~rl_paths_at(paths, parent)->key;
        row.path.siblings += path->siblings;
        row.path.calls += path->calls;
        row.path.calls_inside += path->calls_inside;
        row.path.total_ns = rl_add_time(row.path.total_ns, path->total_ns);
        row.path.estimate_ns = 0;
        row.path.holds_match |= path->matches || path->holds_match;
    }
    if (row.index != 0)
        g_array_append_val(rows, row);
}

GArray *rl_paths_rows(const RlPaths *paths, const guint8 *shown)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(RlOutlineRow));
    gint64 track_ns = 0;
    for (guint32 i = 1, open = 0; open != RL_NONE;) {
        if (i == rl_paths_at(paths, open)->end) {
            add_others(paths, shown, open, rows);
            open = open == 0 ? RL_NONE : rl_paths_at(paths, open)->parent;
            continue;
        }
        const RlPath *path = rl_paths_at(paths, i);
        track_ns = path->kind == RL_PATH_TRACK ? path->total_ns : track_ns;
        const gboolean has_row = path->kind != RL_PATH_TRACK || paths->grouped;
        const RlOutlineRow row = {*path, i, shown[i] && (!has_row || is_open(paths, shown, i)),
                                  is_costly(paths, path, track_ns)};
        if (shown[i] && has_row)
            g_array_append_val(rows, row);
        open = row.open ? i : open;
        i = row.open ? i + 1 : path->end;
    }
    return rows;
}

static char *name_of(const RlPaths *paths, const RlPath *path)
{
    if (path->kind == RL_PATH_FUNCTION)
        return g_strdup(rl_capture_function(paths->capture, path->function));
    if (path->kind == RL_PATH_TRACK) {
        const char *name = rl_capture_track(paths->capture, path->track)->name;
        return name ? g_strdup(name) : g_strdup_printf(_("Track %u"), path->track + 1);
    }
    return g_strdup_printf(path->parent == 0
                               ? ngettext("%s more track", "%s more tracks", path->siblings)
                               : ngettext("%s more function", "%s more functions", path->siblings),
                           rl_count_text(path->siblings).text);
}

RlRowTexts rl_outline_row_texts(const RlPaths *paths, const RlOutlineRow *row)
{
    const RlPath *path = &row->path;
    RlRowTexts texts = {
        .name = name_of(paths, path),
        .inside = row->open || path->calls_inside == 0
                      ? g_strdup("")
                      /* TRANSLATORS: the number of calls within a closed row of the outline. */
                      : g_strdup_printf(_("+%s inside"), rl_count_text(path->calls_inside).text),
        .total = {"–"}};
    if (path->parent != 0)
        texts.calls = rl_count_text(path->calls);
    if (path->total_ns > 0)
        texts.total = rl_measured_text(paths->capture->facts, path->total_ns);
    else if (path->estimate_ns >= 1)
        texts.total = rl_signed_duration_text("≈ ", (gint64)path->estimate_ns);
    return texts;
}

void rl_row_texts_clear(RlRowTexts *texts)
{
    g_clear_pointer(&texts->name, g_free);
    g_clear_pointer(&texts->inside, g_free);
}

char *rl_outline_rows_key(const GArray *rows)
{
    gboolean estimates = FALSE, dashes = FALSE;
    for (guint i = 0; i < rows->len; i++) {
        const RlPath *path = &g_array_index(rows, RlOutlineRow, i).path;
        estimates |= path->estimate_ns >= 1;
        dashes |= path->estimate_ns < 1 && path->total_ns == 0;
    }
    if (!estimates && !dashes)
        return NULL;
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
    append_numbers(out, _("Calls"), _("Total"));
    g_string_append_printf(out, "%s\n", _("Function"));
    for (guint i = 0; i < rows->len; i++) {
        const RlOutlineRow *row = &g_array_index(rows, RlOutlineRow, i);
        g_auto(RlRowTexts) texts = rl_outline_row_texts(paths, row);
        append_numbers(out, texts.calls.text, texts.total.text);
        g_string_append_printf(out, "%*s%s%s%s\n", 2 * (int)row->path.depth, "", texts.name,
                               *texts.inside ? "  " : "", texts.inside);
    }
    g_autofree char *key = rl_outline_rows_key(rows);
    if (key)
        g_string_append_printf(out, "%s\n", key);
    return g_string_free(out, FALSE);
}
