/* Parses the lines of `perf script`: a sample's header, and a frame of its stack. */
#include "perf.h"

/* perf pads these fields, which tells them from numbers in a thread's name. */
#define TIME_COLUMNS 13U
#define MISC_COLUMNS 6U
#define PERIOD_COLUMNS 10U
/* The time that "perf record --off-cpu" gives the totals that it writes at the end. */
#define DUMMY_SECONDS "18446744069."

typedef struct {
    RlSlice text;
    gsize columns; /* with the spaces before it */
} Word;

/* simpleperf puts tabs between fields. */
static inline gboolean is_space(char c)
{
    return (guint8)c <= ' ';
}

static inline const char *skip_spaces(const char *at, const char *end)
{
    while (end - at >= 4 && memcmp(at, "    ", 4) == 0)
        at += 4;
    while (at < end && is_space(*at))
        at++;
    return at;
}

static inline Word take_word(RlSlice *line)
{
    const char *end = line->at + line->length, *start = skip_spaces(line->at, end), *at = start;
    while (at < end && (guint8)*at > ' ')
        at++;
    const Word word = {{start, (gsize)(at - start)}, (gsize)(at - line->at)};
    *line = (RlSlice){at, (gsize)(end - at)};
    return word;
}

static RlSlice chomp(RlSlice text)
{
    while (text.length > 0 && is_space(text.at[text.length - 1]))
        text.length--;
    return text;
}

static Word take_last_word(RlSlice *line)
{
    const gsize end = chomp(*line).length;
    gsize start = end;
    while (start > 0 && !is_space(line->at[start - 1]))
        start--;
    *line = chomp((RlSlice){line->at, start});
    return (Word){{line->at + start, end - start}, end - line->length};
}

static inline gboolean is_hex(RlSlice text)
{
    for (gsize i = 0; i < text.length; i++)
        if (!g_ascii_isxdigit(text.at[i]))
            return FALSE;
    return text.length > 0 && text.length <= RL_ADDRESS_COLUMNS;
}

static gboolean is_address(Word word)
{
    return word.columns > RL_ADDRESS_COLUMNS && is_hex(word.text) &&
           (*word.text.at != '0' || word.text.length == 1);
}

/* "2598.097725:" */
static gint64 parse_time(RlSlice word)
{
    word.length--;
    const gint64 seconds = rl_slice_number(rl_slice_take(&word, '.')),
                 fraction = rl_slice_number(word);
    if (seconds < 0 || seconds >= RL_MAX_TICK / 2 / RL_SECOND || fraction < 0 ||
        (word.length != 6 && word.length != 9))
        return RL_UNTIMED;
    return seconds * RL_SECOND + fraction * (word.length == 6 ? RL_US : 1);
}

/* "[001]" */
static gint64 parse_cpu(RlSlice word)
{
    if (rl_slice_is(word, "[-01]"))
        return 0;
    return word.length >= 5 && word.length <= 8 && *word.at == '[' && rl_slice_ends_with(word, "]")
               ? rl_slice_number((RlSlice){word.at + 1, word.length - 2})
               : -1;
}

/* "28632" or "28630/28632". A task that has gone is -1, which is given the number before RL_NONE.
 */
static gint64 parse_tid(RlSlice word)
{
    const RlSlice tid = rl_slice_take_last(&word, '/');
    if (word.length > 0 && rl_slice_number(word) < 0 && !rl_slice_is(word, "-1"))
        return -1;
    const gint64 number = rl_slice_is(tid, "-1") ? RL_NONE - 1 : rl_slice_number(tid);
    return number < RL_NONE ? number : -1;
}

/* "2027-01-03 02:44:59.107207", of `-F +tod`. */
static RlSlice without_date(RlSlice text)
{
    RlSlice rest = text;
    const RlSlice clock = take_last_word(&rest).text;
    if (clock.length < strlen("02:44:59.1") || clock.at[2] != ':' || clock.at[5] != ':')
        return text;
    const RlSlice date = take_last_word(&rest).text;
    return date.length == strlen("2027-01-03") && date.at[4] == '-'
               ? (RlSlice){text.at, (gsize)(date.at - text.at)}
               : text;
}

/* The letters of `-F +misc`, such as "U". They follow a number, or else their padding tells them.
 */
static RlSlice without_misc(RlSlice text)
{
    RlSlice rest = text, letters = take_last_word(&rest).text;
    const gsize columns = (gsize)(text.at + text.length - letters.at);
    if (rl_slice_take_any(&letters, "KUHGgMESp").length == 0 || letters.length > 0)
        return text;
    const RlSlice before = take_last_word(&(RlSlice){rest.at, rest.length}).text;
    return columns >= MISC_COLUMNS || parse_tid(before) >= 0 || parse_cpu(before) >= 0 ? rest
                                                                                       : text;
}

/* The text before a word that is aligned to the right of so many columns. */
static RlSlice before_column(const char *start, Word word, gsize columns)
{
    const gsize end = (gsize)(word.text.at - start) + word.text.length;
    return (RlSlice){start, end - MIN(MAX(columns, word.text.length), word.columns)};
}

/* A comm may hold anything, so the fields after it are read leftward. */
static void read_task(RlSlice text, gboolean may_have_period, RlPerfHeader *header)
{
    RlSlice rest = text;
    Word word = take_last_word(&rest);
    const gint64 period = header->period;
    gint64 number;
    if (may_have_period && word.columns >= PERIOD_COLUMNS &&
        (number = rl_slice_number(word.text)) >= 0) {
        header->period = number;
        text = before_column(text.at, word, PERIOD_COLUMNS);
    }
    if (header->period != period || (parse_tid(word.text) < 0 && parse_cpu(word.text) < 0)) {
        rest = text = without_misc(without_date(text));
        word = take_last_word(&rest);
    }
    if ((number = parse_cpu(word.text)) >= 0) {
        header->cpu = (guint32)number;
        text = rest;
        word = take_last_word(&rest);
    }
    header->task = rl_slice_trim(text);
    if ((number = parse_tid(word.text)) >= 0) {
        header->tid = (guint32)number;
        text = rest;
    }
    header->comm = rl_slice_trim(text);
}

static gboolean read_event(RlSlice word, RlPerfHeader *header)
{
    header->record = rl_has_prefix(word.at, word.length, "PERF_RECORD_");
    if (!header->record && (word.length < 2 || !rl_slice_ends_with(word, ":")))
        return FALSE;
    header->event = (RlSlice){word.at, word.length - !header->record};
    return TRUE;
}

/* Reads the period and the event, which follow the time in a sample's header. */
static void read_weight(RlSlice rest, RlPerfHeader *header)
{
    header->payload = rest;
    Word word = take_word(&rest);
    const gint64 period = rl_slice_number(word.text);
    if (period >= 0 && word.columns <= MAX(RL_ADDRESS_COLUMNS, word.text.length + 1)) {
        header->period = period;
        header->payload = rest;
        word = take_word(&rest);
    }
    if (read_event(word.text, header))
        header->payload = rest;
}

/* With no time, a word that ends in a colon could still be a part of the comm. */
static gboolean is_event_without_time(RlSlice before, RlSlice after)
{
    before = without_misc(without_date(before));
    const RlSlice previous = take_last_word(&before).text;
    const Word next = take_word(&after);
    return next.text.length == 0 || is_address(next) || parse_tid(previous) >= 0 ||
           parse_cpu(previous) >= 0 || rl_slice_trim(rl_perf_without_trailer(after)).length == 0;
}

/* "4K", "N/A", a physical address, or a branch: "0x4011/0x4020/P/-/-/0". */
static gboolean is_trailing(Word word)
{
    RlSlice text = word.text;
    if (rl_slice_is(text, "N/A") || (word.columns == RL_ADDRESS_COLUMNS && is_hex(text)))
        return TRUE;
    if (rl_find_text(text.at, text.length, "/-/-/"))
        return TRUE;
    return rl_slice_take_digits(&text).length > 0 && text.length == 1 && strchr("BKMG", *text.at);
}

RlSlice rl_perf_without_trailer(RlSlice text)
{
    static const char *const labels[] = {" ABI:", " ilen:", " insn:", "\t IPC:"};
    const RlSlice whole = text;
    if (rl_slice_ends_with(text, ")") || rl_slice_ends_with(text, ": "))
        return text;
    for (RlSlice rest = text; rl_slice_skip_past(&rest, ":") && text.length == whole.length;) {
        const RlSlice before = {text.at, text.length - rest.length};
        for (gsize i = 0; i < G_N_ELEMENTS(labels); i++)
            if (before.length > 1 && before.at[before.length - 2] >= 'A' &&
                rl_slice_ends_with(before, labels[i]))
                text.length = before.length - strlen(labels[i]);
    }
    /* Pages follow an address, or stand on a line of their own. Elsewhere "4K" is of a comm. */
    RlSlice kept = text;
    for (RlSlice rest = text; rest.length > 0 && is_trailing(take_last_word(&rest));)
        kept = rest;
    return kept.length == 0 || !rl_slice_ends_with(whole, " ") ||
                   rl_find_text(whole.at, whole.length, "/-/-/")
               ? kept
               : text;
}

RlPerfHeader rl_perf_parse_header(RlSlice line)
{
    RlPerfHeader header = {.tid = RL_NONE,
                           .cpu = RL_NONE,
                           .ns = RL_UNTIMED,
                           .period = -1,
                           .payload = {line.at + line.length, 0}};
    RlSlice task = line = rl_perf_without_trailer(line);
    for (RlSlice rest = line; rest.length > 0;) {
        const RlSlice from = rest, before = {line.at, (gsize)(rest.at - line.at)};
        const Word word = take_word(&rest);
        const gboolean colon = rl_slice_ends_with(word.text, ":");
        gsize columns = 0;
        if (colon && ((header.ns = parse_time(word.text)) != RL_UNTIMED ||
                      rl_has_prefix(word.text.at, word.text.length, DUMMY_SECONDS))) {
            header.timed = TRUE;
            columns = TIME_COLUMNS;
            read_weight(rest, &header);
        } else if (colon && is_event_without_time(before, rest) && read_event(word.text, &header)) {
            header.payload = rest;
        } else if (is_address(word)) {
            header.payload = from;
            columns = RL_ADDRESS_COLUMNS + 1;
        } else {
            continue;
        }
        task = before_column(line.at, word, columns);
        break;
    }
    read_task(task, !header.timed, &header);
    return header;
}

/* Removes the last balanced parentheses, if a space sets them apart from the symbol. */
static RlSlice take_module(RlSlice *text)
{
    const char *close = text->at + text->length - 1;
    if (!rl_slice_ends_with(*text, ")"))
        return (RlSlice){0};
    const char *open = memrchr(text->at, '(', text->length);
    if (open && memchr(open, ')', (gsize)(close - open))) {
        open = close;
        for (int depth = 1; depth > 0 && open;) {
            open = open > text->at ? open - 1 : NULL;
            depth += open ? (*open == ')') - (*open == '(') : 0;
        }
    }
    if (!open || (open > text->at && open[-1] != ' '))
        return (RlSlice){0};
    text->length = (gsize)(open - text->at) - (open > text->at);
    return (RlSlice){open + 1, (gsize)(close - open - 1)};
}

static RlSlice without_offset(RlSlice symbol)
{
    gsize end = symbol.length;
    while (end > 0 && g_ascii_isxdigit(symbol.at[end - 1]))
        end--;
    return end > 3 && memcmp(symbol.at + end - 3, "+0x", 3) == 0 ? (RlSlice){symbol.at, end - 3}
                                                                 : symbol;
}

gboolean rl_perf_parse_frame(RlSlice line, RlPerfFrame *frame)
{
    const char *end = line.at + line.length;
    const char *start = skip_spaces(line.at + (line.length > 0 && *line.at == '\t'), end),
               *at = start;
    while (at < end && g_ascii_isxdigit(*at))
        at++;
    if (at == start || (gsize)(at - start) > RL_ADDRESS_COLUMNS || (at < end && *at != ' '))
        return FALSE;
    /* `-F data_src` prints a number like an address. */
    if (rl_has_prefix(at, (gsize)(end - at), " |OP "))
        return FALSE;
    frame->address = (RlSlice){start, (gsize)(at - start)};
    line = rl_slice_trim((RlSlice){at, (gsize)(end - at)});
    frame->module = take_module(&line);
    frame->inlined = frame->module.at && rl_slice_is(frame->module, "inlined");
    frame->symbol = without_offset(line);
    return TRUE;
}

gboolean rl_perf_find_frame(RlSlice payload, RlPerfFrame *frame)
{
    /* The address of the data comes first, where that was recorded. */
    RlSlice last = {0};
    for (RlSlice rest = payload; rest.length > 0;) {
        const RlSlice from = rest;
        if (is_address(take_word(&rest)))
            last = from;
    }
    if (last.at)
        return rl_perf_parse_frame(last, frame);
    /* A web page or a mail program may have squeezed the padding out. */
    return rl_perf_parse_frame(payload, frame) && frame->module.at && frame->address.length > 3;
}

gboolean rl_perf_is_chained(RlSlice line)
{
    return line.length > 0 && g_ascii_isspace(*line.at) && is_address(take_word(&line));
}

gboolean rl_perf_is_source_line(RlSlice line)
{
    if (!rl_slice_skip(&line, "  ") || line.length == 0 || *line.at == ' ')
        return FALSE;
    line = rl_slice_trim(rl_perf_without_trailer(line));
    if (rl_slice_ends_with(line, "]") || rl_find_text(line.at, line.length, " (inlined)"))
        return TRUE;
    return rl_slice_number(rl_slice_take_last(&line, ':')) >= 0 && line.length > 0;
}
