/* Folded stacks: on each line, frames joined by ';' from the outermost, a space and a count.
 *
 * The format has no header, so nearly all lines must fit. If none has a ';', there must be two
 * or more, all like functions' names, or the file's name must hold ".folded". In a log, a line
 * of words and a number is a stack only if another stack has that frame. Fractions are kept to
 * six places. google-pprof's <address> and [inline] are dropped, as are the marks _[k], _[w],
 * _[i] and _[j]. */
#include <rankline/capture/sample-set.h>
#include <rankline/capture/sampling.h>

#include "formats/io/rust-name.h"
#include "formats/reader.h"
#include "formats/text/lines.h"

/* Counts with a fraction are kept to this many places. */
#define PLACES 6U
#define PARTS 1000000
/* An address in decimal has at least this many digits. */
#define ADDRESS_DIGITS 6U
#define MAX_OTHER_LINES 16
/* So many stacks with callers outweigh any amount of other words. */
#define CONVINCING_STACKS 8
#define ENOUGH_STACKS 500

typedef struct {
    gint64 whole, millionths;
} Count;

/* "12", "12.5" or "1e+06" */
static gboolean parse_count(RlSlice text, Count *count)
{
    *count = (Count){rl_slice_number(text), 0};
    if (count->whole >= 0 || text.length == 0 || !g_ascii_isdigit(*text.at))
        return count->whole >= 0;
    gint64 parts;
    if (!rl_parse_decimal(text.at, text.length, PLACES, &parts))
        return rl_parse_decimal(text.at, text.length, 0, &count->whole);
    *count = (Count){parts / PARTS, parts % PARTS};
    return TRUE;
}

/* Removes the count from the end of `line`, which may leave no stack. FALSE if there is none. */
static gboolean take_count(RlSlice *line, Count *count)
{
    const RlSlice text = rl_slice_trim(*line);
    const char *end = text.at + text.length, *start = end;
    while (start > line->at && !g_ascii_isspace(start[-1]))
        start--;
    if (start == line->at || !parse_count((RlSlice){start, (gsize)(end - start)}, count))
        return FALSE;
    *line = rl_slice_trim((RlSlice){line->at, (gsize)(start - line->at)});
    return TRUE;
}

/* A blank line, a comment, a prompt, or what google-pprof says before the stacks. */
static gboolean is_remark(RlSlice line)
{
    line = rl_slice_trim(line);
    return line.length == 0 || rl_is_prompt(line) || rl_slice_is(line, "#") ||
           rl_slice_skip(&line, "# ") || rl_slice_skip(&line, "Using local file ");
}

/* The rows of a table begin with a date, a time or a number. A stack of addresses has more of them.
 */
static gboolean begins_like_a_table(RlSlice line)
{
    RlSlice first = rl_slice_take(&line, ';');
    if (first.length >= ADDRESS_DIGITS && rl_slice_number(first) >= 0 &&
        rl_slice_take_digits(&line).length >= ADDRESS_DIGITS)
        return FALSE;
    rl_slice_take_any(&first, "[ ");
    return rl_slice_take_digits(&first).length > 0 &&
           (first.length == 0 || strchr("-./:,]", *first.at));
}

/* Whether it has a ';' between two names. In prose and in code, a space follows. */
static gboolean has_callers(RlSlice stack)
{
    while (rl_slice_take(&stack, ';').length > 0 && stack.length > 0)
        if (*stack.at != ' ' && *stack.at != ';')
            return TRUE;
    return FALSE;
}

/* Whether it could be a function's name: words stand apart only within brackets, or in C++. */
static gboolean is_symbol(RlSlice name)
{
    int depth = 0;
    for (gsize i = 0; i < name.length; i++) {
        depth += (strchr("(<[", name.at[i]) != NULL) - (strchr(")>]", name.at[i]) != NULL);
        if (depth == 0 && strchr(" \t,=", name.at[i]) &&
            !rl_find_text(name.at, name.length, "::") &&
            !rl_find_text(name.at, name.length, "operator"))
            return FALSE;
    }
    return !g_ascii_isdigit(*name.at) && name.at[name.length - 1] != ':';
}

/* Whether it is written as only a programmer would write a name. */
static gboolean is_code(RlSlice name)
{
    for (gsize i = 0; i < name.length; i++)
        if (strchr("_:<([", name.at[i]) ||
            (i > 0 && g_ascii_isupper(name.at[i]) && g_ascii_islower(name.at[i - 1])))
            return TRUE;
    return FALSE;
}

/* Whether it is surely a stack, and not some words before a number. */
static gboolean is_stack(RlSlice stack)
{
    return stack.length == 0 || has_callers(stack) || is_symbol(stack);
}

static gboolean fits(RlSlice line, gconstpointer unused)
{
    Count count;
    return take_count(&line, &count) && is_stack(line);
}

typedef struct {
    int stacks, symbols, code, nested, two_counts, rows, messages, others;
    gboolean logged; /* it is a console's log, so any line may be another program's */
} Census;

static void count_line(Census *census, RlSlice line, const RlLines *lines)
{
    Count count;
    if (memchr(line.at, '\0', line.length) || memchr(line.at, '\1', line.length)) {
        census->others++;
    } else if (is_remark(line)) {
        census->logged |= rl_is_prompt(line);
    } else if (!take_count(&line, &count)) {
        /* The last line may be cut. */
        if (!lines->unended || census->stacks == 0)
            ++*(rl_is_message(line) && !has_callers(line) ? &census->messages : &census->others);
    } else {
        census->stacks++;
        census->rows += begins_like_a_table(line);
        census->nested += has_callers(line);
        if (census->nested == 0 && line.length > 0) {
            census->symbols += count.whole > 0 && is_symbol(line);
            census->code += is_code(line);
        }
        census->two_counts += take_count(&line, &count);
    }
}

static Census examine_head(const RlInput *input)
{
    Census census = {0};
    g_auto(RlLines) head = {0};
    rl_lines_peek(&head, input, fits, NULL);
    rl_lines_unwrap(&head);
    for (RlSlice line; census.nested < ENOUGH_STACKS &&
                       census.others <= MAX_OTHER_LINES + census.stacks &&
                       rl_lines_next(&head, &line);)
        count_line(&census, line, &head);
    census.logged |= head.logged || census.messages > 0;
    return census;
}

/* There is no header, so nearly every line must be a stack or a console's. */
static gboolean recognise(const RlInput *input)
{
    const Census census = examine_head(input);
    const int others = census.others + census.rows;
    /* A profile with no call chains has a function and a count, as many a table has. */
    if (census.nested == 0)
        return others + census.messages == 0 && census.stacks > 1 &&
               census.symbols == census.stacks && census.code > 0;
    return others <= census.nested / 3 &&
           (census.messages <= census.nested || census.nested >= CONVINCING_STACKS) &&
           (others + census.messages == 0 || census.nested >= census.stacks / 4);
}

gboolean rl_folded_fits(const RlInput *input)
{
    const Census census = examine_head(input);
    return census.others == 0 && census.stacks > census.messages;
}

/* Without what google-pprof appends: "<0000000000001189>" and "[inline]"; nor the marks of the
 * FlameGraph tools, "_[k]" and the like. */
static RlSlice plain_name(RlSlice name)
{
    static const char inlined[] = "[inline]";
    if (name.length > strlen("_[k]") && rl_slice_ends_with(name, "]") &&
        rl_has_prefix(name.at + name.length - 4, 4, "_[") &&
        strchr("kwij", name.at[name.length - 2]))
        name.length -= strlen("_[k]");
    if (name.length > strlen(inlined) && rl_slice_ends_with(name, inlined))
        name.length -= strlen(inlined);
    if (!rl_slice_ends_with(name, ">"))
        return name;
    gsize digits = 0;
    while (digits + 2 < name.length && g_ascii_isxdigit(name.at[name.length - 2 - digits]))
        digits++;
    /* A template's argument has no leading zero, and is not that long. */
    const char *open = name.at + name.length - 2 - digits;
    if (digits + 2 < name.length && *open == '<' &&
        (digits == 16 || (digits == 8 && (open[1] == '0' || !g_ascii_isdigit(open[1])))))
        name.length -= digits + 2;
    return name;
}

/* Words and a number, in a log. */
typedef struct {
    guint32 words;
    Count count;
    guint64 line;
} Doubt;

typedef struct {
    RlBuilder *builder;
    RlSampleSet *set;
    RlLines lines;
    gboolean logged, has_fractions;
    RlNames words;
    RlArray doubts; /* Doubt */
} Reader;

static void add_stack(Reader *reader, RlSlice frames, Count count)
{
    RlBuilder *builder = reader->builder;
    RlSampleSet *set = reader->set;
    if (count.whole == 0 && count.millionths == 0)
        return;
    if (count.millionths > 0 && !reader->has_fractions) {
        reader->has_fractions = TRUE;
        rl_sample_set_divide(set, builder, 0, PARTS);
    }
    const gint64 weight = reader->has_fractions
                              ? MIN(count.whole, RL_MAX_TICK / PARTS) * PARTS + count.millionths
                              : count.whole;
    guint32 stack = RL_EMPTY_STACK;
    if (frames.length == 0)
        frames = RL_SLICE(RL_NO_STACK);
    do {
        RlSlice name = plain_name(rl_slice_take(&frames, ';'));
        if (name.length == 0)
            name = RL_SLICE(RL_UNNAMED);
        stack = rl_sample_set_stack(set, builder, stack,
                                    rl_sample_set_function(set, builder, name.at, name.length));
    } while (frames.length > 0 && !rl_builder_error(builder));
    rl_sample_set_add(set, builder, 0, (RlStackSample){RL_UNTIMED, weight, 0, stack});
}

static void read_line(Reader *reader, RlSlice line)
{
    RlLines *lines = &reader->lines;
    Count count;
    if (is_remark(line)) {
        rl_lines_skip(lines, line, RL_SKIP_HARMLESS);
    } else if (!take_count(&line, &count)) {
        rl_lines_skip(lines, line, has_callers(line) ? RL_SKIP_DAMAGED : RL_SKIP_UNKNOWN);
    } else if ((reader->logged || lines->logged) && !is_stack(line)) {
        const guint32 words =
            rl_builder_name(reader->builder, &reader->words, line.at, line.length);
        rl_builder_need(reader->builder,
                        RL_APPEND(&reader->doubts, Doubt, words, count, lines->number));
    } else if (rl_lines_use(lines)) {
        add_stack(reader, line, count);
    }
}

/* Such words are a stack of one frame if another stack has that frame too. */
static void settle_doubts(Reader *reader)
{
    for (gsize i = 0; i < reader->doubts.length && !rl_builder_error(reader->builder); i++) {
        const Doubt *doubt = &RL_ITEMS(&reader->doubts, Doubt)[i];
        const char *words = rl_names_get(&reader->words, doubt->words);
        if (rl_sample_set_has_function(reader->set, words))
            add_stack(reader, RL_SLICE(words), doubt->count);
        else
            rl_notice_count(rl_builder_notice(reader->builder, RL_NOTICE_BROKEN_STACK), RL_AT_LINE,
                            doubt->line);
    }
}

static void read_folded(const RlReading *reading)
{
    RlBuilder *builder = reading->builder;
    const Census census = examine_head(reading->input);
    if (census.stacks > 3 && census.two_counts == census.stacks)
        rl_builder_fail(
            builder,
            g_error_new_literal(
                RL_ERROR, RL_ERROR_UNREADABLE,
                _("These folded stacks have two counts each, so they are a difference of two profiles. Open one of the profiles, and compare it with the other.")));
    Reader reader = {
        .builder = builder, .set = rl_sample_set_new(rl_rust_name), .logged = census.logged};
    rl_sample_set_event(reader.set, builder, "", 0, RL_PERIOD_SAMPLES);
    rl_sample_set_add_thread(reader.set, NULL);
    rl_lines_open(&reader.lines, reading->input, fits, NULL);
    rl_lines_unwrap(&reader.lines);
    for (RlSlice line; !rl_builder_error(builder) && rl_lines_next(&reader.lines, &line);)
        read_line(&reader, line);
    settle_doubts(&reader);
    rl_lines_report(&reader.lines, builder, RL_NOTICE_BROKEN_STACK);
    rl_sample_set_build(reader.set, builder, reading->progress);
    rl_lines_clear(&reader.lines);
    rl_names_clear(&reader.words);
    rl_array_clear(&reader.doubts);
}

const RlFormat rl_format_folded = {"folded", recognise, read_folded, FALSE};
