/* The lines of a listing, as vivante_profile_parser, rankline-cli and the call tree write them. */
#pragma once

#include <rankline/capture/walk.h>

#include "formats/text/lines.h"

#define RL_LISTING_HEADER "Profile DB reading (file:"
#define RL_TIMESTAMP_COLUMNS 21
#define RL_LISTING_SEPARATOR ":    "
/* What begins the line that names a track, and what ends it if the track is async. */
#define RL_TRACK_HEADING "# "
#define RL_ASYNC_MARK " [async]"
/* What ends a row of the call tree such as "Calls 1 to 1,000", whatever the language. */
#define RL_GROUP_MARK " …"

typedef enum {
    RL_LINE_NOISE,
    RL_LINE_BROKEN,
    RL_LINE_CALL,
    RL_LINE_REPEAT,
    RL_LINE_GROUP,
} RlLineKind;

typedef struct {
    RlLineKind kind;
    const char *text;
    gsize length;
    /* The rest is set only for a row: a call, a repeat or a group. */
    gint64 timestamp;
    gint64 duration; /* -1 if none is given */
    guint32 rank;
    const char *name;
    gsize name_length;
    gboolean padded;
    gboolean has_unit; /* as in "1.5 ms", which only Rankline writes */
} RlLine;

static inline gboolean rl_line_is_row(const RlLine *line)
{
    return line->kind >= RL_LINE_CALL;
}

void rl_line_parse(const char *text, gsize length, RlLine *line);

/* What follows "3 × " in a repeat's label, or NULL if this is none. */
const char *rl_line_repeated(const char *label, gsize length);

/* Puts together the lines that a console wrapped. The tree tells what rl_lines_unwrap() cannot: how
 * many spaces were trimmed, in as little as one line. */
typedef struct {
    RlLines *lines;
    GString *head;       /* of a line whose rest may follow */
    gsize longest;       /* whole row so far */
    RlLine next;         /* read in vain as the rest of the last */
    guint64 next_number; /* or 0 if there is no such line */
} RlConsole;

/* FALSE at the end. `line` is valid until the next call. */
gboolean rl_console_read(RlConsole *console, RlLine *line);

/* The durations of the calls in one slice of a listing. A line is written when its call enters, so
 * they are found beforehand, which is several times faster than filling in the rows. */
typedef struct RlDurations RlDurations;

/* For the calls that `walk` enters; it is not moved. Borrows both. */
RlDurations *rl_durations_new(const RlCapture *capture, const RlWalk *walk);
void rl_durations_free(RlDurations *durations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlDurations, rl_durations_free)

/* Writes that of the walk's call number `index`, as rl_call_duration_text() does, and returns its
 * end. `out` needs room for an RlShortText. */
char *rl_durations_write(RlDurations *durations, guint32 index, char *out);
