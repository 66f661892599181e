/* Parses the lines of `perf script`: a sample's header, and a frame of its stack. */
#include "perf.h"

/* perf pads these fields, which tells them from numbers in a thread's name. */
#define ADDRESS_COLUMNS 16U
#define PERIOD_COLUMNS 10U

typedef struct {
    RlSlice text;
    gsize columns; /* with the spaces before it */
} Word;

static inline const char *skip_spaces(const char *at, const char *end)
{
    while (end - at >= 4 && memcmp(at, "    ", 4) == 0)
        at += 4;
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    return at;
}

static inline Word take_word(RlSlice *line)
{
    const char *end = line->at + line->length, *start = skip_spaces(line->at, end), *at = start;
    while (at < end && *at != ' ')
        at++;
    const Word word = {{start, (gsize)(at - start)}, (gsize)(at - line->at)};
    *line = (RlSlice){at, (gsize)(end - at)};
    return word;
}

static Word take_last_word(RlSlice *line)
{
    *line = rl_slice_chomp(*line, ' ');
    const gsize end = line->length;
    const RlSlice text = rl_slice_take_last(line, ' ');
    *line = rl_slice_chomp(*line, ' ');
    return (Word){text, end - line->length};
}

static inline gboolean is_hex(RlSlice text)
{
    for (gsize i = 0; i < text.length; i++)
        if (!g_ascii_isxdigit(text.at[i]))
            return FALSE;
    return text.length > 0 && text.length <= ADDRESS_COLUMNS;
}

static gboolean is_address(Word word)
{
    return word.columns > ADDRESS_COLUMNS && is_hex(word.text) &&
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

/* A comm may hold anything, so the fields after it are read leftward. */
static void read_task(RlSlice text, gboolean may_have_period, RlPerfHeader *header)
{
    RlSlice rest = text;
    Word word = take_last_word(&rest);
    gint64 number;
    if (may_have_period && word.columns >= PERIOD_COLUMNS &&
        (number = rl_slice_number(word.text)) >= 0) {
        header->period = number;
        text = rest;
        word = take_last_word(&rest);
    }
    if ((number = parse_cpu(word.text)) >= 0) {
        header->cpu = (guint32)number;
        text = rest;
        word = take_last_word(&rest);
    }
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
    if (period >= 0 && word.columns <= MAX(ADDRESS_COLUMNS, word.text.length + 1)) {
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
    const RlSlice previous = take_last_word(&before).text;
    const Word next = take_word(&after);
    return next.text.length == 0 || is_address(next) || parse_tid(previous) >= 0 ||
           parse_cpu(previous) >= 0;
}

RlPerfHeader rl_perf_parse_header(RlSlice line)
{
    RlPerfHeader header = {.tid = RL_NONE,
                           .cpu = RL_NONE,
                           .ns = RL_UNTIMED,
                           .period = -1,
                           .payload = {line.at + line.length, 0}};
    RlSlice task = line;
    for (RlSlice rest = line; rest.length > 0;) {
        const RlSlice from = rest, before = {line.at, (gsize)(rest.at - line.at)};
        const Word word = take_word(&rest);
        const gboolean colon = rl_slice_ends_with(word.text, ":");
        if (colon && (header.ns = parse_time(word.text)) != RL_UNTIMED) {
            read_weight(rest, &header);
        } else if (colon && is_event_without_time(before, rest) && read_event(word.text, &header)) {
            header.payload = rest;
        } else if (is_address(word)) {
            header.payload = from;
        } else {
            continue;
        }
        task = before;
        break;
    }
    read_task(task, header.ns == RL_UNTIMED, &header);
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
    if (at == start || (gsize)(at - start) > ADDRESS_COLUMNS || (at < end && *at != ' '))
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
    line = rl_slice_trim(line);
    if (rl_slice_ends_with(line, "]") || rl_find_text(line.at, line.length, " (inlined)"))
        return TRUE;
    return rl_slice_number(rl_slice_take_last(&line, ':')) >= 0 && line.length > 0;
}
