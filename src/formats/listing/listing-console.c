/* Undoes what a console does to the lines of a listing. */
#include "listing.h"

#include "formats/io/kernel-stamp.h"

#define NARROWEST_CONSOLE 40U
/* A wrapped line may have lost the spaces at its end. */
#define TRIMMED_SPACES 3U
#define MAX_JOINED_BYTES (RL_INPUT_WINDOW - 16)

/* Where a kernel message begins, or NULL. A stamp that comes before a row is the log's own. */
static const char *find_interruption(const char *text, gsize length)
{
    const char *end = text + length;
    const char *at = rl_find_kernel_message(text, end);
    while (at && rl_find_text(at, (gsize)(end - at), RL_LISTING_SEPARATOR))
        at = rl_find_kernel_message(at + 1, end);
    return at;
}

/* Parses the next line, less any kernel message. FALSE at the end. */
static inline gboolean read_piece(RlConsole *console, RlLine *line)
{
    gsize length;
    const char *text = rl_input_line(console->input, &length);
    const char *message = text ? find_interruption(text, length) : NULL;
    if (text)
        rl_line_parse(text, message ? (gsize)(message - text) : length, line);
    line->interrupted = message != NULL;
    return text != NULL;
}

static gboolean may_go_on(const RlConsole *console, const RlLine *piece)
{
    return piece->interrupted || (piece->length >= NARROWEST_CONSOLE &&
                                  piece->length + TRIMMED_SPACES >= console->longest);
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
    for (gboolean going = TRUE, wrapped = !line->interrupted;
         going && read_piece(console, piece);) {
        if ((console->has_next = !continues(head, piece)))
            break;
        /* Some terminals add spaces at the end of a line, and others take them away. */
        while (wrapped && head->len > NARROWEST_CONSOLE && head->str[head->len - 1] == ' ')
            g_string_truncate(head, head->len - 1);
        restore_spaces(head, piece);
        g_string_append_len(head, piece->text, (gssize)piece->length);
        rl_line_parse(head->str, head->len, line);
        /* A message with no stamp would otherwise become part of the name. */
        if (rl_line_is_row(line) && !rl_find_text(line->name, line->name_length, ": "))
            return;
        going = may_go_on(console, piece);
        wrapped = !piece->interrupted;
    }
    *line = (RlLine){.kind = kind, .text = head->str, .length = head->len};
}

gboolean rl_console_read(RlConsole *console, RlLine *line)
{
    if (console->has_next)
        *line = console->next;
    else if (!read_piece(console, line))
        return FALSE;
    console->has_next = FALSE;
    console->number = console->input->line;
    if (rl_line_is_row(line))
        console->longest = MAX(console->longest, line->length);
    else if (line->length > 0 && (line->kind == RL_LINE_BROKEN || line->text[0] == ' ') &&
             may_go_on(console, line))
        join(console, line);
    return TRUE;
}
