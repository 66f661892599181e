/* Writes a table as aligned text, CSV or JSON. */
#include <rankline/analysis/table.h>

#define MAX_TEXT_COLUMNS 72

static void append_number(GString *out, RlCellKind kind, gint64 value)
{
    if (kind == RL_KIND_FLAG) {
        g_string_append(out, value ? "true" : "false");
    } else if (kind == RL_KIND_FRACTION) {
        g_string_append_printf(out, "%d.%06d", (int)(value / 1000000), (int)(value % 1000000));
    } else if (kind == RL_KIND_RATE && value % 1000 != 0) {
        g_string_append_printf(out, "%s%" G_GINT64_FORMAT ".%03d", value < 0 ? "-" : "",
                               ABS(value) / 1000, (int)(ABS(value) % 1000));
    } else {
        char *at = rl_string_reserve(out, 24);
        *at = '-';
        rl_string_commit(
            out, rl_write_decimal(at + (value < 0),
                                  (guint64)ABS(kind == RL_KIND_RATE ? value / 1000 : value)));
    }
}

/* Always quoted, since spreadsheets split on ';' too. A leading ' stops a formula being run. */
static void append_csv_text(GString *out, const char *text)
{
    const char first = text[strspn(text, " ")];
    g_string_append(out, first && strchr("=+-@", first) ? "\"'" : "\"");
    for (; *text; text++) {
        if (*text == '"')
            g_string_append_c(out, '"');
        g_string_append_c(out, *text);
    }
    g_string_append_c(out, '"');
}

/* An array in JSON. In CSV it is written as a folded stack is: "a;b;c". */
static void append_path(GString *out, const RlPathStep *path, gboolean json)
{
    g_autofree char *lines = rl_path_step_spell(path);
    if (!json) {
        append_csv_text(out, g_strdelimit(g_strdelimit(lines, ";", ':'), "\n", ';'));
        return;
    }
    g_auto(GStrv) names = g_strsplit(lines, "\n", -1);
    g_string_append_c(out, '[');
    for (char **name = names; *name; name++)
        rl_text_append_json(g_string_append(out, name > names ? ", " : ""), *name);
    g_string_append_c(out, ']');
}

/* A `row` of RL_NONE is the header of a CSV. */
static void append_machine_row(const RlTable *table, guint row, gboolean json, GString *out)
{
    const char *separator = "";
    for (guint column = 0; column < table->n_columns; column++) {
        const RlTableColumn *about = &table->columns[column];
        if (!about->key)
            continue;
        g_string_append(out, separator);
        separator = json ? ", " : ",";
        if (row == RL_NONE) {
            g_string_append(out, about->key);
            continue;
        }
        const RlCell cell = rl_table_cell(table, row, column);
        if (json)
            g_string_append(g_string_append(g_string_append_c(out, '"'), about->key), "\": ");
        if (about->kind == RL_KIND_PATH)
            append_path(out, cell.path, json);
        else if (about->kind == RL_KIND_TEXT)
            (json ? rl_text_append_json : append_csv_text)(out, cell.text);
        else if (cell.value != RL_NO_VALUE)
            append_number(out, about->kind, cell.value);
        else if (json)
            g_string_append(out, "null");
    }
}

static void write_json(const RlTable *table, RlOutput *output, guint rows)
{
    g_string_append_c(output->buffer, '[');
    for (guint row = 0; row < rows && rl_output_drain(output); row++) {
        append_machine_row(table, row, TRUE,
                           g_string_append(output->buffer, row ? ",\n  {" : "\n  {"));
        g_string_append_c(output->buffer, '}');
    }
    g_string_append(output->buffer, "\n]\n");
}

static gboolean is_ascii(RlCellKind kind, RlCell cell)
{
    for (const RlPathStep *step = kind == RL_KIND_PATH ? cell.path : NULL; step;
         step = step->caller)
        if (!g_str_is_ascii(step->name))
            return FALSE;
    return kind != RL_KIND_TEXT || g_str_is_ascii(cell.text);
}

static gboolean is_all_ascii(const RlTable *table)
{
    for (guint column = 0; column < table->n_columns; column++)
        for (guint row = 0; table->columns[column].key && row < table->n_rows; row++)
            if (!is_ascii(table->columns[column].kind, rl_table_cell(table, row, column)))
                return FALSE;
    return TRUE;
}

static void write_csv(const RlTable *table, RlOutput *output, guint rows)
{
    /* Excel reads UTF-8 only after this mark; scripts are spared it when it makes no difference. */
    if (!is_all_ascii(table))
        g_string_append(output->buffer, "\xef\xbb\xbf");
    for (guint line = 0; line <= rows && rl_output_drain(output); line++) {
        append_machine_row(table, line == 0 ? RL_NONE : line - 1, FALSE, output->buffer);
        g_string_append(output->buffer, "\r\n");
    }
}

/* Line 0 is the titles. */
static const char *line_text(const RlTable *table, guint line, guint column, RlShortText *buffer)
{
    return line == 0 ? _(table->columns[column].title)
                     : rl_table_text(table, line - 1, column, buffer);
}

/* g_utf8_strlen() is slow for short texts, and there is one for every cell. */
static gssize count_characters(const char *text)
{
    gssize count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

/* Appends the text of each cell that is shown, with its NUL, and widens the columns to fit. */
static void word_cells(const RlTable *table, guint rows, GString *cells, gssize *widths)
{
    RlShortText buffer;
    for (guint line = 0; line <= rows; line++) {
        for (guint column = 0; column < table->n_columns; column++) {
            if (!rl_table_shows(table, column))
                continue;
            const char *text = line_text(table, line, column, &buffer);
            const gssize characters = count_characters(text);
            widths[column] = CLAMP(characters, widths[column], MAX_TEXT_COLUMNS);
            g_string_append_len(cells, text, (gssize)strlen(text) + 1);
        }
    }
}

static void write_text(const RlTable *table, RlOutput *output, guint rows)
{
    GString *out = output->buffer;
    g_autoptr(GString) cells = g_string_new(NULL);
    gssize widths[RL_MAX_TABLE_COLUMNS] = {0};
    word_cells(table, rows, cells, widths);
    g_autofree char *caption = rl_table_describe(table, rows);
    if (caption)
        g_string_append_printf(out, "%s\n\n", caption);
    const char *text = cells->str;
    for (guint line = 0; line <= rows && rl_output_drain(output); line++) {
        gsize owed = 0;
        for (guint column = 0; column < table->n_columns; column++) {
            if (!rl_table_shows(table, column))
                continue;
            const gssize spare = widths[column] - count_characters(text);
            const gsize length = strlen(text), padding = (gsize)MAX(spare, 0);
            const gboolean left = table->columns[column].kind == RL_KIND_TEXT;
            owed += left ? 0 : padding;
            if (length > 0) {
                char *at = memset(rl_string_reserve(out, owed + length), ' ', owed);
                rl_string_commit(out, rl_write_bytes(at + owed, text, length));
                owed = 0;
            }
            owed += 2 + (left ? padding : 0);
            text += length + 1;
        }
        g_string_append_c(out, '\n');
    }
}

static void append_html_cell(const RlTable *table, guint line, guint column, GString *out)
{
    RlShortText buffer;
    const char *tag = line == 0 ? "th" : "td";
    g_autofree char *text = g_markup_escape_text(line_text(table, line, column, &buffer), -1);
    const char *tone = line > 0 ? rl_table_tone_class(table, line - 1, column) : NULL;
    g_string_append_printf(out, "<%s class=\"%s%s%s\"", tag,
                           table->columns[column].kind == RL_KIND_TEXT ? "text" : "number",
                           tone ? " " : "", tone ? tone : "");
    if (line > 0 && table->columns[column].bar)
        g_string_append_printf(out, " style=\"--bar:%d%%\"",
                               ABS((int)(100 * rl_table_bar(table, line - 1, column))));
    g_string_append_printf(out, ">%s</%s>", text, tag);
}

static void write_html(const RlTable *table, RlOutput *output, guint rows)
{
    g_autofree char *plain = rl_table_describe(table, rows);
    g_autofree char *caption = g_markup_escape_text(plain ? plain : "", -1);
    g_string_append_printf(output->buffer, "<p class=\"caption\">%s</p>\n<table>\n", caption);
    for (guint line = 0; line <= rows && rl_output_drain(output); line++) {
        g_string_append(output->buffer, "<tr>");
        for (guint column = 0; column < table->n_columns; column++)
            if (rl_table_shows(table, column))
                append_html_cell(table, line, column, output->buffer);
        g_string_append(output->buffer, "</tr>\n");
    }
    g_string_append(output->buffer, "</table>\n");
}

void rl_table_write(const RlTable *table, RlOutput *output, RlTableFormat format, guint max_rows)
{
    static void (*const writers[])(const RlTable *, RlOutput *,
                                   guint) = {[RL_TABLE_TEXT] = write_text,
                                             [RL_TABLE_JSON] = write_json,
                                             [RL_TABLE_CSV] = write_csv,
                                             [RL_TABLE_HTML] = write_html};
    writers[format](table, output, MIN(max_rows, table->n_rows));
}
