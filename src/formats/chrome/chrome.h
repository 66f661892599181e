/* Chrome JSON is read in two stages, each on its own thread. The first boils the text down to the
 * fields that matter, as a stream of tokens: a field's number in one byte, its length in two, its
 * text, and a NUL. The second gives them meaning. */
#pragma once

#include "formats/events/events.h"

typedef enum {
    RL_FIELD_PHASE,
    RL_FIELD_TS,
    RL_FIELD_DUR,
    RL_FIELD_NAME,
    RL_FIELD_PID,
    RL_FIELD_TID,
    RL_FIELD_CATEGORY,
    RL_FIELD_ID,
    RL_FIELD_SCOPE, /* of an instant */
    RL_FIELD_ID_SCOPE,
    RL_FIELD_ARGS,        /* as in the file, but cut if very long */
    RL_FIELD_SKIPPED,     /* the key of other events than traceEvents */
    RL_FIELD_FTRACE_LINE, /* of systemTraceEvents */
    RL_N_FIELDS,
    RL_EVENT_END = RL_N_FIELDS, /* one byte alone. An event's tokens fit an input's window. */
} RlField;

#define RL_TOKEN_HEADER_BYTES 3

/* The process label that marks an export whose lengths are estimates. */
#define RL_ESTIMATED_LABEL "estimated lengths"
/* The label for an export whose lengths are measured, but whose positions are estimates. */
#define RL_ESTIMATED_POSITIONS_LABEL "estimated positions"

/* How an export keeps what the format has no place for. Other viewers pass over all of these. */
#define RL_EXPORTED_NOTICE "rankline.notice"         /* metadata: a notice's key and its count */
#define RL_EXPORTED_ASYNC "rankline.async"           /* metadata: the thread is an async track */
#define RL_EXPORTED_GPU "rankline.gpu"               /* the same, for a GPU's track */
#define RL_EXPORTED_WAKE "rankline.wake"             /* metadata: a wait ends, and who ended it */
#define RL_EXPORTED_UNFINISHED "rankline.unfinished" /* an argument of an end */
#define RL_EXPORTED_GAP "rankline.gap"               /* an instant, with the next record's number */
#define RL_EXPORTED_FLUSH "rankline.flush"           /* the same */

/* Appends raw arguments on one line, with their strings decoded and safe to show. */
void rl_chrome_args_lay_out(GString *out, const RlRawArgs *args, guint32 number);

/* Appends the top level of the same: key, NUL, value, NUL… */
void rl_chrome_args_list(GString *out, const char *raw);

typedef struct RlChromeTokens RlChromeTokens;

/* Borrows `json`, which no other thread may touch until the end. */
RlChromeTokens *rl_chrome_tokens_new(RlInput *json);

/* An RlPull. */
gssize rl_chrome_tokens_pull(gpointer tokens, guint8 *buffer, gsize size, GError **error);

/* Frees it, after counting in `notices` where the text was broken or cut short. */
void rl_chrome_tokens_finish(RlChromeTokens *parser, RlNotice *notices);
