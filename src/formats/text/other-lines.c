/* Tells prompts and other programs' lines from damage, and counts what a reader skipped. */
#include "lines.h"

#define LONGEST_PROMPT 120U

/* Removes "$", "root@board:~#", "[me@host dir]$", "/ #" or "sh-5.2#". */
static gboolean skip_prompt(RlSlice *line)
{
    gboolean has_place = rl_has_prefix(line->at, line->length, "sh-") ||
                         rl_has_prefix(line->at, line->length, "bash-");
    for (gsize i = 0, spaces = 0; i < MIN(line->length, LONGEST_PROMPT) && spaces <= 2; i++) {
        const char c = line->at[i];
        if (c == ';' || c == '|' || (i == 0 && g_ascii_isspace(c)))
            return FALSE;
        if ((c == '$' || c == '#' || c == '%') &&
            (i + 1 == line->length || line->at[i + 1] == ' ')) {
            *line = rl_slice_trim((RlSlice){line->at + i + 1, line->length - i - 1});
            /* No command is a number, but a folded stack's count is. */
            return (has_place || (i == 0 && c == '$')) && rl_slice_number(*line) < 0;
        }
        has_place |= c == '@' || c == '/' || c == '~';
        spaces += c == ' ';
    }
    return FALSE;
}

gboolean rl_is_prompt(RlSlice line)
{
    /* This is asked of every folded stack, and few have a space in their first frame. */
    const char *joint = memchr(line.at, ';', line.length);
    return (!joint || memchr(line.at, ' ', (gsize)(joint - line.at))) && skip_prompt(&line);
}

gboolean rl_is_message(RlSlice line)
{
    gsize letters = 0, digits = 0;
    for (gsize i = 0; i < line.length; i++) {
        letters += g_ascii_isalpha(line.at[i]) || (guint8)line.at[i] >= 0x80;
        digits += g_ascii_isdigit(line.at[i]) ? 1 : 0;
    }
    const gboolean has_words = letters > digits && (memchr(line.at, ' ', line.length) ||
                                                    strchr(":.!", line.at[line.length - 1]));
    return (has_words && !g_ascii_isspace(*line.at)) || rl_has_prefix(line.at, line.length, "#") ||
           rl_is_prompt(line);
}

void rl_lines_skip(RlLines *lines, RlSlice line, RlSkip why)
{
    RlSlice command = line;
    if (rl_slice_trim(line).length == 0)
        return;
    if (why == RL_SKIP_HEADER) {
        lines->header = lines->begun ? lines->number : 0;
    } else if (skip_prompt(&command)) {
        if (lines->begun && command.length > 0 && !lines->in_background)
            lines->command = lines->number;
        lines->in_background |= rl_slice_ends_with(command, "&");
        lines->logged = TRUE;
    } else if (why == RL_SKIP_DAMAGED) {
        rl_notice_count(lines->unended ? &lines->cut : &lines->broken, RL_AT_LINE, lines->number);
    } else if (lines->begun && (lines->unended || why == RL_SKIP_UNKNOWN) && !rl_is_message(line)) {
        rl_notice_count(lines->unended ? &lines->cut : &lines->unknown, RL_AT_LINE, lines->number);
    }
    lines->unsettled = lines->header || lines->command || lines->unknown.count;
}

static void add_notice(RlNotice *sum, const RlNotice *more)
{
    if (more->count > 0) {
        rl_notice_count(sum, more->unit, more->location);
        sum->count += more->count - 1;
    }
}

/* What was skipped since the last line that was used did not merely follow the output. */
void rl_lines_settle(RlLines *lines)
{
    if (lines->header) {
        rl_notice_count(&lines->further, RL_AT_LINE, lines->header);
    } else if (lines->further.count == 0) {
        if (lines->command)
            rl_notice_count(&lines->mixed, RL_AT_LINE, lines->command);
        add_notice(&lines->broken, &lines->unknown);
    }
    lines->header = lines->command = lines->unknown.count = 0;
    lines->unsettled = FALSE;
}

void rl_lines_report(const RlLines *lines, RlBuilder *builder, RlNoticeKind broken)
{
    add_notice(rl_builder_notice(builder, broken), &lines->broken);
    add_notice(rl_builder_notice(builder, RL_NOTICE_CUT_SHORT), &lines->cut);
    add_notice(rl_builder_notice(builder, RL_NOTICE_MIXED_OUTPUTS), &lines->mixed);
    add_notice(rl_builder_notice(builder, RL_NOTICE_FURTHER_LISTING), &lines->further);
}
