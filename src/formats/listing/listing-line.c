/* Parses one line of a listing. */
#include <rankline/capture/timestamp.h>

#include "listing.h"

typedef enum {
    DIGITS = 1,
    UNITS = 2,
    COLONS = 4,
    SPACES = 8,
    TABS = 16,
    POINTS = 32,
} Characters;

static inline const char *skip_back(const char *start, const char *at, guint accepted)
{
    static const guint8 classes[256] = {
        ['0'] = DIGITS, ['1'] = DIGITS, ['2'] = DIGITS, ['3'] = DIGITS, ['4'] = DIGITS,
        ['5'] = DIGITS, ['6'] = DIGITS, ['7'] = DIGITS, ['8'] = DIGITS, ['9'] = DIGITS,
        ['m'] = UNITS,  ['u'] = UNITS,  ['n'] = UNITS,  [':'] = COLONS, [' '] = SPACES,
        ['\t'] = TABS,  ['.'] = POINTS, [','] = POINTS};
    while (at > start && classes[(guint8)at[-1]] & accepted)
        at--;
    return at;
}

static gboolean ends_with(const char *start, const char *end, const char *suffix)
{
    return rl_slice_ends_with((RlSlice){start, (gsize)(end - start)}, suffix);
}

/* Each returns where the timestamp that ends at `end` begins, or NULL. */
static const char *parse_with_unit(const char *text, const char *end, RlLine *line)
{
    const char *space = memrchr(text, ' ', (gsize)(end - text));
    const char *start = space ? skip_back(text, space, DIGITS | POINTS) : NULL;
    line->has_unit = TRUE;
    return start && rl_plain_time_parse(start, (gsize)(end - start), &line->timestamp) ? start
                                                                                       : NULL;
}

static const char *parse_bare(const char *text, const char *end, RlLine *line)
{
    const char *start = skip_back(text, end, DIGITS | UNITS);
    const char *clock =
        start > text && start[-1] == ' ' ? skip_back(text, start - 1, DIGITS | COLONS) : start;
    line->has_unit = FALSE;
    if (clock + 1 < start && memchr(start, 'm', (gsize)(end - start)) &&
        rl_timestamp_parse(clock, (gsize)(end - clock), &line->timestamp))
        return clock;
    return rl_timestamp_parse(start, (gsize)(end - start), &line->timestamp) ? start : NULL;
}

/* Anything, such as a prompt, may come before the padding. */
static gboolean parse_timestamp(const char *text, const char *end, RlLine *line)
{
    const char *start = parse_bare(text, end, line);
    if (!start && !(start = parse_with_unit(text, end, line)))
        return FALSE;
    const char *padding = skip_back(text, start, SPACES | TABS);
    line->padded = end - padding >= RL_TIMESTAMP_COLUMNS;
    return line->padded || padding == text;
}

const char *rl_line_repeated(const char *label, gsize length)
{
    RlSlice rest = {label, length};
    return rl_slice_take_digits(&rest).length > 0 && rl_slice_skip(&rest, " × ") ? rest.at : NULL;
}

/* Returns where the text before the duration ends. An estimate, or minutes, are not worth having.
 */
static const char *parse_duration(const char *start, const char *end, RlLine *line)
{
    const char *at = end;
    while (at > start && !ends_with(start, at, "  "))
        at--;
    if (at == start)
        return end;
    const gsize length = (gsize)(end - at);
    const gboolean one_tick = rl_has_prefix(at, length, RL_ONE_TICK_SIGN);
    const gsize sign = one_tick                          ? strlen(RL_ONE_TICK_SIGN)
                       : rl_has_prefix(at, length, "≥ ") ? strlen("≥ ")
                                                         : 0;
    if (rl_has_prefix(at, length, "< "))
        line->duration = 0;
    else if (!rl_plain_time_parse(at + sign, length - sign, &line->duration))
        line->duration = -1;
    else if (one_tick)
        line->duration /= 2;
    return at - 2;
}

static RlLineKind parse_name(const char *at, const char *end, RlLine *line)
{
    RlLineKind kind = RL_LINE_CALL;
    line->duration = -1;
    const char *stop = ends_with(at, end, "()") ? end : parse_duration(at, end, line);
    if (ends_with(at, stop, "()")) {
        stop -= 2;
    } else if (rl_line_repeated(at, (gsize)(stop - at))) {
        kind = RL_LINE_REPEAT;
    } else if (ends_with(at, end, RL_GROUP_MARK)) {
        kind = RL_LINE_GROUP;
        stop = end - strlen(RL_GROUP_MARK);
    } else {
        line->duration = -1;
        stop = rl_find_text(at, (gsize)(end - at), RL_LISTING_HEADER)
                   ? NULL
                   : rl_find_text(at, (gsize)(end - at), "()");
    }
    if (!stop || stop == at || strchr("| -", *at) ||
        rl_find_text(at, (gsize)(end - at), RL_LISTING_SEPARATOR))
        return RL_LINE_BROKEN;
    line->name = at;
    line->name_length = (gsize)(stop - at);
    return kind;
}

static RlLineKind parse(const char *text, gsize length, RlLine *line)
{
    const char *end = skip_back(text, text + length, SPACES | TABS);
    const char *separator = rl_find_text(text, length, RL_LISTING_SEPARATOR);
    if (!separator || !parse_timestamp(text, separator, line)) {
        const gboolean tail_of_call =
            rl_find_text(text, length, "|-- ") && ends_with(text, end, "()");
        const char *digits = skip_back(text, end, DIGITS | UNITS | COLONS);
        const gboolean head_of_call =
            digits < end && digits - text > 3 && skip_back(text, digits, SPACES) == text;
        return tail_of_call || head_of_call ? RL_LINE_BROKEN : RL_LINE_NOISE;
    }
    const char *at = separator + strlen(RL_LISTING_SEPARATOR);
    if (at >= end)
        return RL_LINE_BROKEN;
    for (line->rank = 0; rl_has_prefix(at, (gsize)(end - at), "|   "); line->rank++)
        at += 4;
    if (rl_has_prefix(at, (gsize)(end - at), "|-- ")) {
        at += 4;
        line->rank++;
    } else if (line->rank > 0) {
        return RL_LINE_BROKEN;
    }
    return parse_name(at, end, line);
}

void rl_line_parse(const char *text, gsize length, RlLine *line)
{
    line->text = text;
    line->length = length;
    line->kind = length < RL_INPUT_WINDOW ? parse(text, length, line) : RL_LINE_BROKEN;
}
