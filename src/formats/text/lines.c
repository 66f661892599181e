/* Cuts an input into lines, cleans them, and joins those that a console broke.
 *
 * A kernel message is told by its stamp, even in the middle of a line. Wrapped lines are joined
 * if at least three in the head show the console's width. */
#include "lines.h"

#include "console.h"

/* A line's end is sought this far at once, which leaves room in the window for all of the ending.
 */
#define PIECE_BYTES (RL_INPUT_WINDOW - 16)
#define MAX_CRS 8
#define LINE_STRETCH 256U
/* One search for a console's marks covers this much, so that a clean line costs no search. */
#define LOOK_AHEAD 4096U
#define NARROWEST_CONSOLE 40U
#define WIDEST_CONSOLE 300U
/* A wrapped line may have lost the spaces at its end. */
#define TRIMMED_SPACES 4U
#define CONVINCING_WRAPS 3U
#define MAX_OTHER_LINES 30U

void rl_lines_open(RlLines *lines, RlInput *input, RlLineTest fits, gconstpointer data)
{
    *lines = (RlLines){.input = input, .fits = fits, .data = data, .kernel_stamps = 1};
}

void rl_lines_peek(RlLines *lines, const RlInput *input, RlLineTest fits, gconstpointer data)
{
    rl_lines_open(lines, &lines->head, fits, data);
    lines->head = (RlInput){
        .at = input->at, .end = input->end, .end_offset = input->end_offset, .ended = TRUE};
}

void rl_lines_clear(RlLines *lines)
{
    rl_array_clear(&lines->copy);
    rl_array_clear(&lines->joined);
    g_clear_error(&lines->head.error);
}

/* On failure the input ends, with the error. */
static gboolean append(RlLines *lines, RlArray *line, RlSlice text)
{
    RlInput *input = lines->input;
    const gboolean too_long = line->length + text.length > RL_MAX_LINE_BYTES;
    if (!too_long && rl_array_append_all(line, text.at, text.length, 1))
        return TRUE;
    g_clear_error(&input->error);
    input->at = input->end;
    input->ended = TRUE;
    return too_long ? rl_fail_limit(&input->error, _("bytes in one line"), RL_MAX_LINE_BYTES)
                    : rl_fail_memory(&input->error);
}

static RlSlice text_of(const RlArray *line)
{
    return (RlSlice){line->data, line->length};
}

/* Consumes up to a line's end. It looks a stretch at a time, since a file may have only one of the
 * two endings. */
static inline RlSlice take_text(RlInput *input)
{
    if (rl_input_length(input) < RL_INPUT_WINDOW)
        rl_input_fill(input, RL_INPUT_WINDOW);
    const guint8 *start = input->at, *end = start + MIN(rl_input_length(input), PIECE_BYTES),
                 *at = start;
    while (at < end) {
        const gsize length = MIN((gsize)(end - at), LINE_STRETCH);
        const guint8 *lf = memchr(at, '\n', length),
                     *cr = memchr(at, '\r', lf ? (gsize)(lf - at) : length);
        at = cr ? cr : lf ? lf : at + length;
        if (cr || lf)
            break;
    }
    input->at = at;
    return (RlSlice){(const char *)start, (gsize)(at - start)};
}

/* Each terminal that the text passed through adds a CR. With no LF, each CR ends a line. */
static inline void take_ending(RlLines *lines)
{
    RlInput *input = lines->input;
    const guint8 *at = input->at;
    lines->unended = at == input->end;
    while (at < input->end && *at == '\r' && at - input->at < MAX_CRS)
        at++;
    input->at = at < input->end && *at == '\n' ? at + 1 : input->at + !lines->unended;
    input->line++;
}

static gboolean take_long_line(RlLines *lines, RlSlice *text)
{
    lines->copy.length = 0;
    for (RlSlice part = *text; append(lines, &lines->copy, part); part = take_text(lines->input)) {
        if (part.length < PIECE_BYTES) {
            *text = text_of(&lines->copy);
            return TRUE;
        }
    }
    return FALSE;
}

/* Notes how far the window has no mark of a console, other than stamps of terminal programs. */
static void look_ahead(RlLines *lines)
{
    RlSlice text = rl_input_text(lines->input);
    text.length = MIN(text.length, LOOK_AHEAD);
    /* A mark that the end of the stretch cuts in two lies in a line that ends after it. */
    const char *mark = rl_find_kernel_stamp(text);
    text.length = mark ? (gsize)(mark - text.at) : text.length;
    mark = rl_find_terminal_code(text);
    text.length = mark ? (gsize)(mark - text.at) : text.length;
    lines->plain_until = rl_input_offset(lines->input, (const guint8 *)text.at + text.length);
    if (lines->width == 0 && lines->kernel_stamps == 0 && !memchr(text.at, '\r', text.length))
        lines->simple_until = lines->plain_until;
}

/* A binary file is left as it is. */
static gboolean apply_codes(RlLines *lines, RlSlice *text)
{
    if (memchr(text->at, '\0', text->length))
        return TRUE;
    if (text->at != lines->copy.data) {
        lines->copy.length = 0;
        if (!append(lines, &lines->copy, *text))
            return FALSE;
    }
    lines->copy.length = rl_apply_terminal_codes(lines->copy.data, lines->copy.length);
    *text = text_of(&lines->copy);
    return TRUE;
}

/* The format's own lines may have kernel stamps too. One with more of them is a message. */
static gboolean is_kernel_message(RlLines *lines, RlSlice text, guint stamps)
{
    if (G_LIKELY(stamps == lines->kernel_stamps && (stamps == 0 || lines->stamps_known)))
        return FALSE;
    const gboolean fits = lines->fits(text, lines->data);
    lines->stamps_known |= fits;
    if (fits || (!lines->stamps_known && stamps < lines->kernel_stamps))
        lines->kernel_stamps = stamps;
    return stamps > lines->kernel_stamps && text.length > 0;
}

__attribute__((always_inline)) static inline gboolean take_piece(RlLines *lines, RlLinePiece *piece)
{
    RlInput *input = lines->input;
    for (;;) {
        RlSlice text = take_text(input);
        if ((text.length == 0 && input->at == input->end) ||
            (text.length == PIECE_BYTES && !take_long_line(lines, &text)))
            return FALSE;
        const gboolean plain = rl_input_offset(input, input->at) <= lines->plain_until;
        const gboolean has_codes = !plain && rl_find_terminal_code(text);
        take_ending(lines);
        if (has_codes && !apply_codes(lines, &text))
            return FALSE;
        *piece = (RlLinePiece){.text = text, .columns = text.length, .number = input->line};
        guint stamps = 0;
        if (text.length > 0 && (guint8)*text.at > ' ') {
            stamps = rl_take_stamps(&piece->text);
            piece->lead = text.length - piece->text.length;
            lines->logged |= piece->lead > 0;
        }
        if (!plain && (piece->message.at = rl_find_kernel_stamp(piece->text))) {
            piece->message.length = (gsize)(text.at + text.length - piece->message.at);
            piece->text.length -= piece->message.length;
        } else if (!plain && !has_codes && stamps == 0) {
            look_ahead(lines);
        }
        if (!is_kernel_message(lines, piece->text, stamps))
            return TRUE;
    }
}

static gboolean may_be_wrapped(const RlLines *lines, const RlLinePiece *piece)
{
    return lines->width > 0 && piece->columns + TRIMMED_SPACES >= lines->width;
}

/* Joins `piece` with those after it. Two whole lines stay apart: a kernel's stamp in the first is
 * then its own text, as in the event that traces printk(). */
static gboolean mend(RlLines *lines, RlLinePiece piece, RlSlice *line)
{
    RlArray *joined = &lines->joined;
    const gboolean stamped = piece.lead > 0;
    joined->length = 0;
    while (append(lines, joined, piece.text)) {
        const gsize length = joined->length;
        const gboolean interrupted = piece.message.at != NULL;
        const RlSlice trimmed = {"    ", lines->width - MIN(piece.columns, lines->width)};
        if (interrupted && !append(lines, joined, piece.message))
            return FALSE;
        *line = (RlSlice){joined->data, length};
        if ((!interrupted && !may_be_wrapped(lines, &piece)) || !take_piece(lines, &piece))
            return TRUE;
        const gboolean whole =
            lines->fits(*line, lines->data) && lines->fits(piece.text, lines->data);
        if (whole || (!interrupted && (piece.text.length == 0 || rl_is_prompt(piece.text)))) {
            lines->next = piece;
            *line = text_of(joined);
            return TRUE;
        }
        /* Where lines have no stamps, a time at the start of a piece is the line's own. */
        if (!stamped)
            piece.text = (RlSlice){piece.text.at - piece.lead, piece.text.length + piece.lead};
        joined->length = length;
        if (!interrupted && !append(lines, joined, trimmed))
            return FALSE;
    }
    return FALSE;
}

__attribute__((noinline)) static gboolean take_any_line(RlLines *lines, RlSlice *line)
{
    RlLinePiece piece;
    if (G_UNLIKELY(lines->next.number)) {
        piece = lines->next;
        lines->next.number = 0;
    } else if (!take_piece(lines, &piece)) {
        return FALSE;
    }
    lines->number = piece.number;
    *line = piece.text;
    return (!piece.message.at && !may_be_wrapped(lines, &piece)) || mend(lines, piece, line);
}

/* Nearly every line of a clean file needs only its end found. */
gboolean rl_lines_next(RlLines *lines, RlSlice *line)
{
    RlInput *input = lines->input;
    const guint64 offset = rl_input_offset(input, input->at);
    const guint8 *end = offset < lines->simple_until && !lines->next.number
                            ? memchr(input->at, '\n', (gsize)(lines->simple_until - offset))
                            : NULL;
    if (!end)
        return take_any_line(lines, line);
    *line = (RlSlice){(const char *)input->at, (gsize)(end - input->at)};
    if (*input->at > ' ' && rl_may_have_stamp(*line))
        return take_any_line(lines, line);
    input->at = end + 1;
    lines->number = ++input->line;
    return TRUE;
}

/* The length of the window's longest line, or 0 if no console is like that. */
static gsize find_width(const RlInput *input)
{
    RlInput head = {.at = input->at, .end = input->end, .ended = TRUE};
    gsize width = 0;
    for (; head.at < head.end && width <= WIDEST_CONSOLE; head.at += head.at < head.end) {
        const RlSlice text = take_text(&head);
        width = MAX(width, text.length);
    }
    return width >= NARROWEST_CONSOLE && width <= WIDEST_CONSOLE ? width : 0;
}

/* Lines were wrapped if most of the longest do not fit, or come before one that does not, and that
 * is not common among the others. */
void rl_lines_unwrap(RlLines *lines)
{
    g_auto(RlLines) head = {0};
    rl_lines_peek(&head, lines->input, lines->fits, lines->data);
    head.width = find_width(lines->input);
    guint wraps = 0, others = 0, widest = 0;
    gboolean after_full = FALSE;
    for (RlLinePiece piece; head.width > 0 && others + widest < 3 * wraps + MAX_OTHER_LINES &&
                            take_piece(&head, &piece);) {
        const gboolean full = may_be_wrapped(&head, &piece), at_width = full || after_full;
        if ((at_width || wraps > 0) && rl_slice_trim(piece.text).length > 0 &&
            *piece.text.at != '#' && !piece.message.at && !head.fits(piece.text, head.data))
            ++*(at_width ? &wraps : &others);
        widest += piece.columns == head.width;
        after_full = full;
    }
    lines->width =
        wraps >= CONVINCING_WRAPS && 2 * wraps > others && 4 * wraps > 3 * widest ? head.width : 0;
}

gboolean rl_lines_any(const RlInput *input, RlLineTest test)
{
    g_auto(RlLines) lines = {0};
    rl_lines_peek(&lines, input, test, NULL);
    for (RlSlice line; rl_lines_next(&lines, &line);)
        if (test(line, NULL))
            return TRUE;
    return FALSE;
}
