/* The result of an analysis in the one form that the window, the command line and reports show. */
#pragma once

#include <rankline/base/output.h>
#include <rankline/capture/capture.h>

/* In a sampled profile people see amounts as shares of the whole, and a sum with its error. */
typedef enum {
    RL_KIND_TEXT,
    RL_KIND_COUNT,
    RL_KIND_RATE,   /* in thousandths */
    RL_KIND_LENGTH, /* of one call or frame: 0 means under a tick */
    RL_KIND_SUM,    /* of many lengths: 0 means that no tick fell in them */
    RL_KIND_MEAN,   /* a sum divided: on a coarse clock, an estimate */
    RL_KIND_ERROR,  /* of the column before it */
    RL_KIND_CHANGE,
    RL_KIND_TIME,
    RL_KIND_FRACTION, /* in millionths */
    RL_KIND_FLAG,     /* shown, where it is set, as the column's key */
    RL_KIND_PATH,     /* only for machines */
} RlCellKind;

typedef struct {
    const char *key;   /* in JSON and CSV; NULL if only for people */
    const char *title; /* untranslated; NULL if only for machines */
    RlCellKind kind;
    gboolean bar;
} RlTableColumn;

/* Paths share their callers, since spelling each out would cost the square of their depth. */
typedef struct RlPathStep {
    const char *name;
    const struct RlPathStep *caller; /* NULL at rank 0 */
} RlPathStep;

typedef union {
    gint64 value; /* RL_NO_VALUE where there is none */
    const char *text;
    const RlPathStep *path;
} RlCell;

#define RL_MAX_TABLE_COLUMNS 20U
#define RL_NO_VALUE G_MININT64
/* The caller of a call that has none, in JSON and CSV. */
#define RL_RANK_ZERO "(rank 0)"

/* A caller's name for people. NULL and RL_RANK_ZERO are the program itself. */
const char *rl_caller_text(const char *name);

/* Where a row leads on the timeline: a call, or else a function or a frame by number. */
typedef struct {
    RlCallRef call;
    guint32 number;
} RlLink;

/* A link whose call is found only when it is followed, since that takes the rows. Until then it has
 * no rank, and its index is one of the call's records. */
static inline RlLink rl_link_to_record(RlCallRecord call)
{
    return (RlLink){
        call.track == RL_NONE ? RL_NO_CALL : (RlCallRef){call.track, RL_NONE, call.enter}, RL_NONE};
}

typedef struct RlTable RlTable;

struct RlTable {
    const RlTableColumn *columns;
    guint n_columns, n_rows;
    RlCapture *capture;
    GArray *cells, *links;
    GStringChunk *texts;
    gint64 largest[RL_MAX_TABLE_COLUMNS]; /* in each column, by size */
    gint64 whole;      /* what shares are of, in a table of a sampled profile; else 0 */
    RlPathStep *steps; /* owned: what cells of RL_KIND_PATH point into; or NULL */
    char *caption;     /* owned; may be NULL */
    guint apart;       /* a flag column whose rows come last in any order; or RL_NONE */
    guint regression;  /* a column that is above 0 in a worse row, below in a better; or RL_NONE */
    guint32 hidden;    /* a bit for each column that people are not shown, though it has a title */
    /* A bit for each column that gives way in a narrow view, the last first. At first, those
     * after the third that hold figures and have no bar. */
    guint32 minor;
    /* How many lengths a mean or a change is taken over, which decides its digits. May be NULL. */
    double (*count_averaged)(const RlTable *table, guint row, guint column);
};

typedef enum {
    RL_TABLE_TEXT,
    RL_TABLE_JSON,
    RL_TABLE_CSV,
    RL_TABLE_HTML,
} RlTableFormat;

/* `columns` must be static. The table holds a reference to `capture`. */
RlTable *rl_table_new(const RlTableColumn *columns, guint n_columns, RlCapture *capture);
RlTable *rl_table_ref(RlTable *table);
void rl_table_unref(RlTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTable, rl_table_unref)

/* Copies one cell for each column, and their texts. */
void rl_table_add(RlTable *table, RlLink link, const RlCell *cells);

/* A cell of RL_KIND_FRACTION. */
static inline RlCell rl_fraction_cell(double fraction)
{
    return (RlCell){(gint64)(fraction * 1e6 + 0.5)};
}

/* The style class of a cell, "better" or "worse", or NULL. A row's texts and changes have one. */
const char *rl_table_tone_class(const RlTable *table, guint row, guint column);

static inline RlCell rl_table_cell(const RlTable *table, guint row, guint column)
{
    return g_array_index(table->cells, RlCell, (gsize)row * table->n_columns + column);
}

static inline RlLink rl_table_link(const RlTable *table, guint row)
{
    RlLink link = g_array_index(table->links, RlLink, row);
    if (rl_call_exists(link.call) && link.call.rank == RL_NONE)
        link.call = rl_call_at_record(table->capture, link.call.track, link.call.index);
    return link;
}

static inline gboolean rl_table_is_apart(const RlTable *table, guint row)
{
    return table->apart != RL_NONE && rl_table_cell(table, row, table->apart).value;
}

/* A name on each line, from rank 0. The caller frees it. */
char *rl_path_step_spell(const RlPathStep *path);

/* Adds a line to the caption. */
void rl_table_remark(RlTable *table, const char *sentence);

/* Whether people are shown this column. */
gboolean rl_table_shows(const RlTable *table, guint column);

/* A cell for people. The result is borrowed from the table or from `buffer`. */
const char *rl_table_text(const RlTable *table, guint row, guint column, RlShortText *buffer);

/* Whether a cell is a time in which no tick of a coarse clock fell. People see a dot there. */
gboolean rl_table_lacks_ticks(const RlTable *table, guint row, guint column);

/* The sentence that explains those dots. The caller frees it. */
char *rl_table_explain_dot(const RlTable *table);

/* The caption, and that sentence if the first `rows` have a dot; or NULL. The caller frees it. */
char *rl_table_describe(const RlTable *table, guint rows);

/* The length of a cell's bar, from -1 to 1. */
double rl_table_bar(const RlTable *table, guint row, guint column);

/* Sorts an array of row numbers, keeping the order of equal rows. */
void rl_table_order(const RlTable *table, GArray *rows, guint column, gboolean descending);

/* Reorders the table itself, before it is shared: text from A, numbers from the largest. */
void rl_table_sort(RlTable *table, guint column);

/* Keeps the first `count` rows, and as many of those set apart. Also before it is shared. */
void rl_table_shorten(RlTable *table, guint count);

/* The column whose key is `key`, with or without "_ns"; or -1, with an error that lists them. */
int rl_table_find_column(const RlTable *table, const char *option, const char *key, GError **error);

/* Writes the first `max_rows` rows. */
void rl_table_write(const RlTable *table, RlOutput *output, RlTableFormat format, guint max_rows);
