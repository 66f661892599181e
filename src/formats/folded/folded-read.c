/* Folded stacks: on each line, frames joined by ';' from the outermost, a space and a count. */
#include <rankline/capture/sample-set.h>

#include "formats/reader.h"
#include "formats/text/slice.h"

#define MAX_LINE_BYTES ((gsize)64 * 1024 * 1024)
/* rl_input_line() gives a longer line in pieces of this length. */
#define PIECE_BYTES (RL_INPUT_WINDOW - 16)

/* Removes the count from the end of `line`. FALSE if there is none. */
static gboolean take_count(RlSlice *line, gint64 *count)
{
    gsize start = line->length;
    while (start > 0 && g_ascii_isdigit(line->at[start - 1]))
        start--;
    *count = rl_slice_number((RlSlice){line->at + start, line->length - start});
    if (*count < 0 || start < 2 || !g_ascii_isspace(line->at[start - 1]))
        return FALSE;
    *line = rl_slice_trim((RlSlice){line->at, start});
    return TRUE;
}

/* A blank line, a comment, or what google-pprof says before the stacks. */
static gboolean is_remark(RlSlice line)
{
    return line.length == 0 || rl_slice_skip(&line, "# ") || rl_slice_is(line, "#") ||
           rl_slice_skip(&line, "Using local file ");
}

/* Logs and tables begin their lines with a date, a time or a number. */
static gboolean begins_like_a_log(RlSlice line)
{
    RlSlice first = rl_slice_take(&line, ';');
    for (gsize i = 0; i + 6 < first.length; i++)
        if (first.at[i + 1] == ':' && first.at[i + 4] == ':' && g_ascii_isdigit(first.at[i]) &&
            g_ascii_isdigit(first.at[i + 2]) && g_ascii_isdigit(first.at[i + 5]))
            return TRUE;
    rl_slice_take_any(&first, "[ ");
    return rl_slice_take_digits(&first).length > 0 &&
           (first.length == 0 || strchr("-./:,]", *first.at));
}

/* Whether it has a ';' between two names. In prose and in code, a space follows. */
static gboolean has_callers(RlSlice stack)
{
    const char *joint = memchr(stack.at, ';', stack.length);
    return joint && joint > stack.at && joint + 1 < stack.at + stack.length && joint[1] != ' ' &&
           joint[1] != ';';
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

typedef struct {
    int stacks, symbols, code, nested, two_counts, others;
} Census;

static Census examine_head(const RlInput *input)
{
    Census census = {0};
    RlSlice head = rl_input_text(input);
    const char ending = memchr(head.at, '\n', head.length) ? '\n' : '\r';
    while (head.length > 0 && census.others <= 16 + census.stacks) {
        RlSlice line = rl_slice_trim(rl_slice_take(&head, ending));
        gint64 count;
        if (is_remark(line))
            continue;
        if (!take_count(&line, &count) || begins_like_a_log(line) ||
            memchr(line.at, '\0', line.length) || memchr(line.at, '\1', line.length)) {
            census.others += head.length > 0 || census.stacks == 0; /* the last may be cut */
            continue;
        }
        census.stacks++;
        census.nested += has_callers(line);
        if (census.nested == 0) {
            census.symbols += count > 0 && is_symbol(line);
            census.code += is_code(line);
        }
        census.two_counts += take_count(&line, &count);
    }
    return census;
}

/* There is no header, so nearly every line must fit. */
static gboolean recognise(const RlInput *input)
{
    const Census census = examine_head(input);
    /* A profile with no call chains has a function and a count, as many a table has. */
    if (census.nested == 0)
        return census.others == 0 && census.stacks > 1 && census.symbols == census.stacks &&
               census.code > 0;
    return census.others <= census.nested / 3 &&
           (census.others == 0 || census.nested >= census.stacks / 4);
}

gboolean rl_folded_fits(const RlInput *input)
{
    const Census census = examine_head(input);
    return census.others == 0 && census.stacks > 0;
}

/* Without what google-pprof appends: "<0000000000001189>" and "[inline]". */
static RlSlice plain_name(RlSlice name)
{
    static const char inlined[] = "[inline]";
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

static void add_stack(RlSampleSet *set, RlBuilder *builder, RlSlice frames, gint64 count)
{
    guint32 stack = RL_EMPTY_STACK;
    do {
        RlSlice name = plain_name(rl_slice_take(&frames, ';'));
        if (name.length == 0)
            name = RL_SLICE(RL_UNNAMED);
        stack = rl_sample_set_stack(set, builder, stack,
                                    rl_sample_set_function(set, builder, name.at, name.length));
    } while (frames.length > 0 && !rl_builder_error(builder));
    rl_sample_set_add(set, builder, 0, (RlStackSample){RL_UNTIMED, count, 0, stack});
}

/* The next line, put together in `joined` if it is long. `at` is NULL at the end. */
static RlSlice next_line(const RlReading *reading, RlArray *joined)
{
    RlSlice piece;
    for (joined->length = 0; (piece.at = rl_input_line(reading->input, &piece.length));) {
        const gboolean more = piece.length == PIECE_BYTES &&
                              (const char *)reading->input->at == piece.at + PIECE_BYTES;
        if (!more && joined->length == 0)
            return piece;
        if (joined->length + piece.length > MAX_LINE_BYTES)
            rl_builder_refuse(reading->builder, _("bytes in one line"), MAX_LINE_BYTES);
        rl_builder_need(reading->builder, rl_array_append_all(joined, piece.at, piece.length, 1));
        if (rl_builder_error(reading->builder))
            return (RlSlice){0};
        if (!more)
            break;
        reading->input->line--;
    }
    return (RlSlice){joined->length > 0 ? joined->data : NULL, joined->length};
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
    RlSampleSet *set = rl_sample_set_new();
    rl_sample_set_event(set, builder, "", 0, RL_PERIOD_SAMPLES);
    rl_sample_set_add_thread(set, NULL);
    g_auto(RlArray) joined = {0};
    for (RlSlice line; !rl_builder_error(builder) && (line = next_line(reading, &joined)).at;) {
        gint64 count;
        line = rl_slice_trim(line);
        if (is_remark(line))
            continue;
        if (!take_count(&line, &count))
            rl_notice_count(rl_builder_notice(builder, RL_NOTICE_BROKEN_LINE), RL_AT_LINE,
                            reading->input->line);
        else if (count > 0)
            add_stack(set, builder, line, count);
    }
    rl_sample_set_build(set, builder, reading->progress);
}

const RlFormat rl_format_folded = {"folded", recognise, read_folded, FALSE};
