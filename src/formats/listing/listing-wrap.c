/* Joins the rows of a listing that a console wrapped. */
#include "listing.h"

#define NARROWEST_CONSOLE 40U
/* A wrapped line may have lost the spaces at its end. */
#define TRIMMED_SPACES 3U
#define MAX_JOINED_BYTES (RL_INPUT_WINDOW - 16)

static inline gboolean read_piece(RlConsole *console, RlLine *line)
{
    RlSlice text;
    if (!rl_lines_next(console->lines, &text))
        return FALSE;
    rl_line_parse(text.at, text.length, line);
    return TRUE;
}

static gboolean may_go_on(const RlConsole *console, const RlLine *piece)
{
    return piece->length >= NARROWEST_CONSOLE && piece->length + TRIMMED_SPACES >= console->longest;
}

/* The tree is drawn in steps of four columns, which tells how many spaces were trimmed. */
static void restore_spaces(GString *head, const RlLine *piece)
{
    const char *separator = rl_find_text(head->str, head->len, RL_LISTING_SEPARATOR);
    const char *tree = separator ? separator + strlen(RL_LISTING_SEPARATOR) : NULL;
    if (!tree || tree[strspn(tree, "| -")])
        return;
    gsize lead = 0;
    while (lead < piece->length && (piece->text[lead] == ' ' || piece->text[lead] == '-'))
        lead++;
    if (lead < piece->length)
        g_string_append_len(head, "   ", (gssize)(-(strlen(tree) + lead) % 4));
}

/* Whether `piece` could be the rest of `head`, and not a line in its own right. */
static gboolean continues(const GString *head, const RlLine *piece)
{
    if (piece->length > 0 && (piece->text[0] == '[' || piece->text[0] == '#'))
        return FALSE;
    const char *colon = rl_find_text(piece->text, piece->length, ": ");
    return head->len + piece->length < MAX_JOINED_BYTES &&
           (!colon || head->len + (gsize)(colon - piece->text) <= RL_TIMESTAMP_COLUMNS + 3);
}

/* Leaves `line` as the whole row, or else as the broken or idle text that it was. */
static void join(RlConsole *console, RlLine *line)
{
    const RlLineKind kind = line->kind;
    GString *head =
        g_string_append_len(g_string_truncate(console->head, 0), line->text, (gssize)line->length);
    RlLine *piece = &console->next;
    const guint64 number = console->lines->number;
    for (gboolean going = TRUE; going && read_piece(console, piece);) {
        const guint64 piece_number = console->lines->number;
        console->lines->number = number;
        if (!continues(head, piece)) {
            console->next_number = piece_number;
            break;
        }
        /* Some terminals add spaces at the end of a line, and others take them away. */
        while (head->len > NARROWEST_CONSOLE && head->str[head->len - 1] == ' ')
            g_string_truncate(head, head->len - 1);
        restore_spaces(head, piece);
        g_string_append_len(head, piece->text, (gssize)piece->length);
        rl_line_parse(head->str, head->len, line);
        /* A message with no stamp would otherwise become part of the name. */
        if (rl_line_is_row(line) && !rl_find_text(line->name, line->name_length, ": "))
            return;
        going = may_go_on(console, piece);
    }
    *line = (RlLine){.kind = kind, .text = head->str, .length = head->len};
}

gboolean rl_console_read(RlConsole *console, RlLine *line)
{
    if (console->next_number) {
        *line = console->next;
        console->lines->number = console->next_number;
        console->next_number = 0;
    } else if (!read_piece(console, line)) {
        return FALSE;
    }
    if (rl_line_is_row(line))
        console->longest = MAX(console->longest, line->length);
    else if (line->length > 0 && (line->kind == RL_LINE_BROKEN || line->text[0] == ' ') &&
             may_go_on(console, line))
        join(console, line);
    return TRUE;
}
