/* The one source of lines for every text format. It gives them as their program wrote them: without
 * stamps, escapes, no-break spaces and kernel messages, and whole where a console broke them. It
 * also keeps account of those that a reader has no use for. */
#pragma once

#include <rankline/capture/builder.h>

#include "slice.h"

#define RL_MAX_LINE_BYTES ((gsize)64 * 1024 * 1024)

/* Whether the text is a whole line of the reader's format. It is asked only in doubt. */
typedef gboolean (*RlLineTest)(RlSlice line, gconstpointer data);

/* What came between two line ends. */
typedef struct {
    RlSlice text;    /* without stamps, and up to any kernel message */
    RlSlice message; /* that message; `at` is NULL if there is none */
    gsize lead;      /* the length of those stamps */
    gsize columns;   /* on the console */
    guint64 number;
} RlLinePiece;

typedef struct {
    guint64 number;   /* of the line last given, or where it began; from 1 */
    gboolean unended; /* the text stops inside that line */
    gboolean logged;  /* a stamp or a prompt has been seen */

    RlInput *input;
    RlInput head; /* the input of a peek */
    RlLineTest fits;
    gconstpointer data;
    guint64 plain_until;  /* the offset before which no line needs cleaning */
    guint64 simple_until; /* the same where lines end in LF and need no joining */
    guint kernel_stamps;  /* before each of the format's own lines */
    gboolean stamps_known;
    gsize width;      /* of the console that wrapped the lines, or 0 */
    RlLinePiece next; /* read in vain as the rest of the last */
    RlArray copy, joined;

    gboolean begun;         /* the reader has used a line */
    gboolean in_background; /* a command ended in "&", so prompts may come among its lines */
    gboolean unsettled;     /* one of the next three is set */
    guint64 command, header;
    RlNotice unknown;
    RlNotice broken, cut, mixed, further;
} RlLines;

/* Consumes `input`, which is borrowed. `lines` must not be moved. */
void rl_lines_open(RlLines *lines, RlInput *input, RlLineTest fits, gconstpointer data);

/* The same for the input's window only, which is not consumed. */
void rl_lines_peek(RlLines *lines, const RlInput *input, RlLineTest fits, gconstpointer data);

/* Has lines joined if the window shows that a console wrapped them. Call it before the first. */
void rl_lines_unwrap(RlLines *lines);

void rl_lines_clear(RlLines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlLines, rl_lines_clear)

/* FALSE at the end. `line` is valid until the next call. A line past the limit is the input's
 * error. */
gboolean rl_lines_next(RlLines *lines, RlSlice *line);

/* Whether any line of the window passes `test`, which is given no data. */
gboolean rl_lines_any(const RlInput *input, RlLineTest test);

/* Whether it is a shell's prompt, with or without a command. A bare "# " could be a comment. */
gboolean rl_is_prompt(RlSlice line);

/* Whether it reads like a prompt, a comment or another program's words. */
gboolean rl_is_message(RlSlice line);

typedef enum {
    RL_SKIP_HARMLESS,
    RL_SKIP_UNKNOWN, /* damage, if it is no message and lies between lines that are used */
    RL_SKIP_DAMAGED,
    RL_SKIP_HEADER, /* it begins an output of the format's program */
} RlSkip;

/* A reader tells of each line that it has no use for. */
void rl_lines_skip(RlLines *lines, RlSlice line, RlSkip why);

void rl_lines_settle(RlLines *lines);

/* And of each that it means to use. FALSE if it must not, since this is a further output. */
static inline gboolean rl_lines_use(RlLines *lines)
{
    if (G_UNLIKELY(lines->unsettled))
        rl_lines_settle(lines);
    lines->begun = TRUE;
    return lines->further.count == 0;
}

/* Gives the notices of what was skipped. `broken` is the kind for a damaged line. */
void rl_lines_report(const RlLines *lines, RlBuilder *builder, RlNoticeKind broken);
