/* A comparison as a table. */
#include <math.h>

#include "compare-private.h"

/* People are shown so many of a path's nearest callers. */
#define SHOWN_CALLERS 6U

static const RlTableColumn columns[RL_COMPARE_N_COLUMNS] = {
    [RL_COMPARE_NAME] = {"name", N_("Name"), RL_KIND_TEXT, FALSE},
    [RL_COMPARE_BEFORE] = {"before", N_("Self before"), RL_KIND_MEAN, FALSE},
    [RL_COMPARE_AFTER] = {"after", N_("Self after"), RL_KIND_MEAN, FALSE},
    [RL_COMPARE_CHANGE] = {"self_change_ns", N_("Change"), RL_KIND_CHANGE, TRUE},
    [RL_COMPARE_NOISE] = {"noise_ns", N_("Noise"), RL_KIND_ERROR, FALSE},
    [RL_COMPARE_VERDICT] = {NULL, N_("Verdict"), RL_KIND_TEXT, FALSE},
    [RL_COMPARE_CALLS_BEFORE] = {"calls_before", N_("Calls before"), RL_KIND_RATE, FALSE},
    [RL_COMPARE_CALLS_AFTER] = {"calls_after", N_("Calls after"), RL_KIND_RATE, FALSE},
    [RL_COMPARE_EACH_BEFORE] = {"per_call_before_ns", N_("Per call before"), RL_KIND_MEAN, FALSE},
    [RL_COMPARE_EACH_AFTER] = {"per_call_after_ns", N_("Per call after"), RL_KIND_MEAN, FALSE},
    [RL_COMPARE_BEYOND_NOISE] = {"beyond_noise", NULL, RL_KIND_FLAG, FALSE},
    [RL_COMPARE_STATUS] = {"status", NULL, RL_KIND_TEXT, FALSE},
    [RL_COMPARE_FRAMES_BEFORE] = {"frames_before", NULL, RL_KIND_COUNT, FALSE},
    [RL_COMPARE_FRAMES_AFTER] = {"frames_after", NULL, RL_KIND_COUNT, FALSE},
    [RL_COMPARE_REGRESSION] = {"regression_ns", N_("Beyond noise"), RL_KIND_CHANGE, FALSE},
    [RL_COMPARE_CALLERS] = {NULL, N_("Called from"), RL_KIND_TEXT, FALSE},
    [RL_COMPARE_PATH] = {"path", NULL, RL_KIND_PATH, FALSE},
};

/* Sampled profiles have the same keys, but no calls to show. */
static const guint32 hidden_if_sampled =
    1U << RL_COMPARE_CALLS_BEFORE | 1U << RL_COMPARE_CALLS_AFTER | 1U << RL_COMPARE_EACH_BEFORE |
    1U << RL_COMPARE_EACH_AFTER | 1U << RL_COMPARE_REGRESSION;

static double self_of(const RlJudgement *row, guint side)
{
    return row->busy_ns[side] + row->waiting_ns[side];
}

static double change_of(const RlJudgement *row)
{
    return self_of(row, 1) - self_of(row, 0);
}

/* Its self time, shared among so many calls. */
static gint64 figure(const RlJudgement *row, guint side, double calls)
{
    return row->calls[side] > 0 ? rl_round_ns(self_of(row, side) / calls) : RL_NO_VALUE;
}

typedef struct {
    const char *key, *text; /* untranslated */
} Status;

static Status status_of(const RlComparison *comparison, const RlJudgement *row)
{
    const RlMeasureWords *words = rl_measure_words(comparison->captures[0]->facts);
    /* A function that no sample caught may still have run. */
    const gboolean certain = rl_comparison_has_times(comparison) || row->regression_ns != 0;
    if (certain && (row->calls[0] <= 0 || row->calls[1] <= 0))
        return row->calls[0] <= 0 ? (Status){"new", N_("new")}
                                  : (Status){"vanished", N_("vanished")};
    if (rl_round_ns(row->regression_ns) != 0)
        return row->regression_ns > 0 ? (Status){"slower", words->grew}
                                      : (Status){"faster", words->fell};
    if (comparison->per_frame && row->waiting.real_ns != 0)
        return (Status){"slack", N_("waits for vsync")};
    if (!comparison->per_frame && fabs(row->waiting.change_ns) > fabs(row->busy.change_ns))
        return (Status){"slack", N_("only waits")};
    return (Status){"noise", N_("within noise")};
}

static double count_averaged(const RlTable *table, guint row, guint column)
{
    const guint after = column != RL_COMPARE_BEFORE && column != RL_COMPARE_EACH_BEFORE;
    const double frames =
        (double)MAX(rl_table_cell(table, row, RL_COMPARE_FRAMES_BEFORE + after).value, 1);
    if (column != RL_COMPARE_EACH_BEFORE && column != RL_COMPARE_EACH_AFTER)
        return frames;
    return MAX(frames * (double)rl_table_cell(table, row, RL_COMPARE_CALLS_BEFORE + after).value /
                   1000,
               1);
}

static int real_changes_first(gconstpointer a, gconstpointer b)
{
    const RlJudgement *x = a, *y = b;
    const gint64 first = rl_round_ns(x->regression_ns), second = rl_round_ns(y->regression_ns);
    if (first == second)
        return RL_COMPARE(rl_round_ns(change_of(y)), rl_round_ns(change_of(x)));
    return first > 0 || second > 0 ? RL_COMPARE(second, first) : RL_COMPARE(first, second);
}

/* A step for each item. Equal names are one string. */
static RlPathStep *make_steps(const RlComparison *comparison, GStringChunk *texts)
{
    RlPathStep *steps = g_new0(RlPathStep, comparison->items->len + 1);
    for (guint32 i = 0; i < comparison->items->len; i++) {
        const RlComparedItem *item = rl_comparison_item(comparison, i);
        steps[i] = (RlPathStep){g_string_chunk_insert_const(texts, item->name),
                                item->caller == RL_NONE ? NULL : &steps[item->caller]};
    }
    return steps;
}

/* `shortened` keeps the answers, by the name's address. */
static const char *shorten(GHashTable *shortened, const char *name)
{
    if (!g_hash_table_contains(shortened, name))
        g_hash_table_insert(shortened, (gpointer)name, rl_name_shorten(name, 1));
    const char *shorter = g_hash_table_lookup(shortened, name);
    return shorter ? shorter : name;
}

/* Nearest first, with a recursion named once and how deep it goes. */
static void write_callers(const RlPathStep *caller, GHashTable *shortened, GString *out)
{
    g_string_assign(out, caller ? "" : rl_caller_text(NULL));
    for (guint shown = 0; caller && shown < SHOWN_CALLERS; shown++) {
        const char *name = caller->name;
        guint depth = 0;
        for (; caller && caller->name == name; depth++)
            caller = caller->caller;
        g_string_append(g_string_append(out, shown ? " ← " : ""), shorten(shortened, name));
        if (depth > 1)
            g_string_append_printf(out, " ×%u", depth);
    }
    g_string_append(out, caller ? " ← …" : "");
}

void rl_comparison_tabulate(RlComparison *comparison)
{
    const gboolean sampled = !rl_comparison_has_times(comparison);
    RlTable *table = comparison->table =
        rl_table_new(columns, comparison->by_path ? RL_COMPARE_N_COLUMNS : RL_COMPARE_CALLERS,
                     rl_comparison_coarser(comparison));
    table->count_averaged = count_averaged;
    table->regression = RL_COMPARE_REGRESSION;
    table->minor |= 1U << RL_COMPARE_VERDICT;
    table->hidden = sampled ? hidden_if_sampled : 1U << RL_COMPARE_NOISE;
    table->whole = sampled ? rl_round_ns(comparison->busy_before_ns) : 0;
    if (comparison->by_path) {
        table->steps = make_steps(comparison, table->texts);
        table->minor |= 1U << RL_COMPARE_BEFORE | 1U << RL_COMPARE_AFTER;
    }
    g_autoptr(GString) callers = g_string_new(NULL);
    g_autoptr(GHashTable) shortened = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_array_sort(comparison->judgements, real_changes_first);
    for (guint row = 0; row < comparison->judgements->len; row++) {
        const RlJudgement *judged = rl_comparison_row(comparison, row);
        RlComparedItem *item = &g_array_index(comparison->items, RlComparedItem, judged->item);
        const gint64 regression = rl_round_ns(judged->regression_ns);
        const Status status = status_of(comparison, judged);
        item->row = row;
        const RlPathStep *path = table->steps ? &table->steps[judged->item] : NULL;
        if (path)
            write_callers(path->caller, shortened, callers);
        rl_table_add(
            table, (RlLink){RL_NO_CALL, judged->item},
            (RlCell[]){{.text = item->name},
                       {figure(judged, 0, 1)},
                       {figure(judged, 1, 1)},
                       {rl_round_ns(change_of(judged))},
                       {rl_round_ns(hypot(judged->busy.noise_ns, judged->waiting.noise_ns))},
                       {.text = _(status.text)},
                       {sampled ? RL_NO_VALUE : rl_round_ns(judged->calls[0] * 1000)},
                       {sampled ? RL_NO_VALUE : rl_round_ns(judged->calls[1] * 1000)},
                       {sampled ? RL_NO_VALUE : figure(judged, 0, judged->calls[0])},
                       {sampled ? RL_NO_VALUE : figure(judged, 1, judged->calls[1])},
                       {regression != 0 || (comparison->per_frame && judged->waiting.real_ns != 0)},
                       {.text = status.key},
                       {comparison->frames[0]},
                       {comparison->frames[1]},
                       {regression},
                       {.text = callers->str},
                       {.path = path}});
    }
}
