/* What one row of the call tree stands for, and what it says. */
#pragma once

#include <rankline/analysis/frames.h>

/* What a tree shows, and how. */
typedef struct {
    RlCapture *capture;
    RlFrames *frames; /* of the capture or its source; may be NULL */
    gboolean flat, fold;
} RlCallSet;

typedef enum {
    RL_ROW_CALL,
    RL_ROW_GROUP,
    RL_ROW_REPEAT,
    RL_ROW_TRACK,
    /* These cut a track by time. */
    RL_ROW_START_UP,
    RL_ROW_FRAME,
    RL_ROW_FRAMES,
    RL_ROW_ENDING
} RlRowKind;

typedef struct {
    RlRecords records; /* it is, or holds, the calls that begin in these */
    RlRowKind kind;
    guint32 track;
    RlCallRef first; /* of those calls; RL_NO_CALL for a frame in which none begins */
    guint32 count;   /* of the siblings or frames that it stands for */
    guint32 number;  /* of the first of them, from 0, in a group or among the frames */
    guint32 period;  /* of a repeat */
    gint64 start_ns;
} RlCallEntry;

static inline gboolean rl_call_entry_is_interval(const RlCallEntry *entry)
{
    return entry->kind >= RL_ROW_START_UP;
}

/* The text of the function column. The caller frees it. */
char *rl_call_entry_label(const RlCallSet *set, const RlCallEntry *entry);

/* From its first start to its last end. Empty for a group of a flat list, whose calls nest. */
RlShortText rl_call_entry_duration(const RlCallSet *set, const RlCallEntry *entry);

RlRange rl_call_entry_range(const RlCallSet *set, const RlCallEntry *entry);

/* Whether it is a call that has more children in later frames. */
gboolean rl_call_entry_continues(const RlCallSet *set, const RlCallEntry *entry);
