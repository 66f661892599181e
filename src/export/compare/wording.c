/* Words the rows of a comparison's picture: the leading changes, the rest, and the totals. */
#include "wording.h"

#include <math.h>
#include <rankline/capture/timestamp.h>
#include <rankline/findings/findings.h>

#define MAX_LISTED_NAMES 2U
/* Chains of callers that share a line are cut to this length. */
#define MAX_SHARED_CHAIN 3U

static void append_name(GString *out, const char *name)
{
    g_autofree char *shorter = rl_sentence_name(name);
    g_string_append(out, shorter);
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
    const gboolean partly = rl_figures_differ(real, change) && fabs(real) < fabs(change);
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
    if (row->regression_ns != 0 &&
        rl_figures_differ(row->regression_ns, row->after_ns - row->before_ns))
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

static void state_times(RlChangeRow *row, const RlComparison *comparison, const double ns[2])
{
    row->before_ns = ns[0];
    row->after_ns = ns[1];
    for (guint i = 0; i < 2; i++)
        row->figures[i] = g_strdup(rl_comparison_time_text(comparison, "", ns[i]).text);
    row->figures[RL_FIGURE_CHANGE] = g_strdup(change_text(comparison, ns[1] - ns[0]).text);
}

/* `otherwise` is the verdict if it has not changed beyond noise. */
static RlChangeRow describe_total(const RlComparison *comparison, const char *name,
                                  const double ns[2], double regression_ns, const char *otherwise)
{
    RlChangeRow row = {
        .kind = RL_CHANGES_TOTAL, .name = g_strdup(name), .regression_ns = regression_ns};
    state_times(&row, comparison, ns);
    row.figures[RL_FIGURE_FACTOR] = describe_factor(&row, regression_ns > 0   ? _("slower")
                                                          : regression_ns < 0 ? _("faster")
                                                                              : otherwise);
    GString *detail = g_string_new(NULL);
    append_real_part(detail, comparison, &row);
    row.detail = g_string_free(detail, FALSE);
    return row;
}

static void add_frame_totals(GArray *rows, const RlComparison *comparison)
{
    RlChangeRow length = describe_total(comparison, _("Frame time"), comparison->length_ns,
                                        comparison->length_regression_ns, _("not proved"));
    g_autofree char *rates = g_strdup_printf(_("%.1f → %.1f frames a second"),
                                             (double)RL_SECOND / MAX(length.before_ns, 1),
                                             (double)RL_SECOND / MAX(length.after_ns, 1));
    g_autofree char *real_part = length.detail;
    length.detail = *real_part ? g_strjoin(" · ", rates, real_part, NULL) : g_strdup(rates);
    /* Its bar would dwarf the functions'. */
    length.before_ns = length.after_ns = 0;
    const RlChangeRow longest = {
        .kind = RL_CHANGES_TOTAL,
        .name = g_strdup(_("Longest frame")),
        .figures =
            {g_strdup(
                 rl_measured_text(comparison->captures[0]->facts, comparison->longest_ns[0]).text),
             g_strdup(
                 rl_measured_text(comparison->captures[1]->facts, comparison->longest_ns[1]).text),
             g_strdup(""), g_strdup("")},
        .detail = g_strdup_printf(_("frames over %s: %s → %s"),
                                  rl_duration_text((double)comparison->late_ns).text,
                                  rl_count_text(comparison->late_frames[0]).text,
                                  rl_count_text(comparison->late_frames[1]).text)};
    g_array_append_val(rows, length);
    g_array_append_val(rows, longest);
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
    if (rl_comparison_has_times(comparison) && before > 0 && after > 0 &&
        rl_figures_differ(before, after))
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

/* The functions or paths that have no row of their own are of these kinds. */
typedef enum {
    SLOWER,
    FASTER,
    WAITING,
    NOISE,
    N_RESTS
} RestKind;

/* The first few of some names, and how many there are. */
typedef struct {
    guint count;
    const char *first[MAX_LISTED_NAMES];
} Names;

typedef struct {
    Names all, new, vanished;
    guint last_row;
    RlRowSum sum;
} Rest;

static void add_name(Names *names, const char *name)
{
    if (names->count < MAX_LISTED_NAMES)
        names->first[names->count] = name;
    names->count++;
}

static void add_to_rest(Rest rests[N_RESTS], const RlComparison *comparison, guint row)
{
    const RlTable *table = comparison->table;
    const double regression = amount(table, row, RL_COMPARE_REGRESSION);
    const char *name = rl_table_cell(table, row, RL_COMPARE_NAME).text,
               *status = rl_table_cell(table, row, RL_COMPARE_STATUS).text;
    Rest *rest = &rests[regression > 0                            ? SLOWER
                        : regression < 0                          ? FASTER
                        : rl_comparison_is_noise(comparison, row) ? NOISE
                                                                  : WAITING];
    add_name(&rest->all, name);
    rest->last_row = row;
    if (g_str_equal(status, "new") || g_str_equal(status, "vanished"))
        add_name(g_str_equal(status, "new") ? &rest->new : &rest->vanished, name);
    rl_comparison_sum_row(comparison, row, &rest->sum);
}

/* `clause` takes the names. */
static void list_names(GString *detail, const Names *names, const char *clause)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->count, MAX_LISTED_NAMES); i++)
        append_name(g_string_append(list, i ? ", " : ""), names->first[i]);
    if (names->count > MAX_LISTED_NAMES)
        g_string_append_printf(list, _(" and %s more"),
                               rl_count_text(names->count - MAX_LISTED_NAMES).text);
    if (names->count > 0)
        g_string_append_printf(begin_clause(detail), clause, list->str);
}

static char *name_rest(const RlComparison *comparison, RestKind kind, guint count)
{
    const RlMeasureWords *words = rl_measure_words(comparison->captures[0]->facts);
    if (kind == NOISE)
        return rl_comparison_name_noise(comparison, count);
    return g_strdup_printf(
        comparison->by_path ? ngettext("%s more path, %s", "%s more paths, %s", count)
                            : ngettext("%s more function, %s", "%s more functions, %s", count),
        rl_count_text(count).text,
        kind == WAITING ? _("only waiting") : _(kind == SLOWER ? words->grew : words->fell));
}

static RlChangeRow sum_up_rest(const RlComparison *comparison, RestKind kind, const Rest *rest)
{
    RlChangeRow row = {.name = name_rest(comparison, kind, rest->all.count),
                       .regression_ns = (double)rest->sum.regression_ns};
    state_times(&row, comparison, (double[]){(double)rest->sum.ns[0], (double)rest->sum.ns[1]});
    row.figures[RL_FIGURE_FACTOR] = g_strdup("");
    GString *detail = g_string_new(NULL);
    if (kind != NOISE) {
        list_names(detail, &rest->all, "%s");
    } else if (!comparison->by_path) {
        list_names(detail, &rest->new, _("new: %s"));
        list_names(detail, &rest->vanished, _("vanished: %s"));
    }
    row.detail = g_string_free(detail, FALSE);
    return row;
}

/* A lone function goes by its name. */
static RlChangeRow describe_rest(const RlComparison *comparison, RestKind kind, const Rest *rest)
{
    RlChangeRow row = rest->all.count == 1
                          ? describe_change(comparison, &(RlLeadingChange){.row = rest->last_row})
                          : sum_up_rest(comparison, kind, rest);
    row.kind = RL_CHANGES_REST;
    /* A bar for waiting would dwarf those for work. */
    if (kind == WAITING || kind == NOISE)
        row.before_ns = row.after_ns = 0;
    return row;
}

static void clear_row(gpointer data)
{
    RlChangeRow *row = data;
    g_free(row->name);
    g_free(row->detail);
    for (guint i = 0; i < RL_N_FIGURES; i++)
        g_free(row->figures[i]);
}

GArray *rl_comparison_word(const RlComparison *comparison, guint most_changes)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(RlChangeRow));
    g_array_set_clear_func(rows, clear_row);
    g_autofree guint8 *shown = g_new0(guint8, comparison->table->n_rows + 1);
    g_autoptr(GArray) leading = rl_comparison_leading(comparison, most_changes);
    for (guint i = 0; i < leading->len; i++) {
        const RlLeadingChange *change = &g_array_index(leading, RlLeadingChange, i);
        const RlChangeRow row = describe_change(comparison, change);
        g_array_append_val(rows, row);
        shown[change->row] = TRUE;
    }
    Rest rests[N_RESTS] = {0};
    for (guint row = 0; row < comparison->table->n_rows; row++)
        if (!shown[row])
            add_to_rest(rests, comparison, row);
    for (RestKind kind = 0; kind < N_RESTS; kind++)
        if (rests[kind].all.count > 0) {
            const RlChangeRow row = describe_rest(comparison, kind, &rests[kind]);
            g_array_append_val(rows, row);
        }
    /* In shares, the total never changes. */
    if (!rl_comparison_has_times(comparison))
        return rows;
    const RlChangeRow busy = describe_total(
        comparison, comparison->per_frame ? _("Busy time per frame") : _("Busy time"),
        (double[]){comparison->busy_before_ns, comparison->busy_after_ns},
        comparison->busy_regression_ns,
        rl_comparison_is_unsettled(comparison) ? _("too noisy to judge") : _("within noise"));
    g_array_append_val(rows, busy);
    if (comparison->per_frame)
        add_frame_totals(rows, comparison);
    return rows;
}
