/* What a reader could not trust or did not show. Each kind is reported once, with a count. */
#pragma once

#include <rankline/base/base.h>

typedef enum {
    RL_NOTICE_CUT_SHORT,
    RL_NOTICE_PADDING,
    RL_NOTICE_GARBAGE,
    RL_NOTICE_UNNAMED,
    RL_NOTICE_SURPLUS_EXIT,
    RL_NOTICE_BACKWARD_TICK,
    RL_NOTICE_WILD_TICK,
    RL_NOTICE_RANK_DRIFT,
    RL_NOTICE_THREADS_INFERRED,
    RL_NOTICE_LOST_EXIT,
    RL_NOTICE_ARCHIVE_CUT,
    RL_NOTICE_ARCHIVE_DAMAGED,
    RL_NOTICE_CONSOLE_DAMAGED,
    RL_NOTICE_BROKEN_LINE,
    RL_NOTICE_FLAT_LISTING,
    RL_NOTICE_MISSING_PARENT,
    RL_NOTICE_FOLDED_ROWS,
    RL_NOTICE_LISTING_GUESS,
    RL_NOTICE_FURTHER_LISTING,
    RL_NOTICE_BAD_SYNTAX,
    RL_NOTICE_BAD_EVENT,
    RL_NOTICE_STRAY_END,
    RL_NOTICE_NOT_SHOWN,
    RL_NOTICE_LOST_EVENTS,
    RL_NOTICE_LOST_ENTRY,
    RL_NOTICE_NO_TIMESTAMPS,
    RL_NOTICE_NO_DURATIONS,
    RL_NOTICE_OVERLAP,
    RL_NOTICE_TIME_SHIFTED,
    RL_NOTICE_UNKNOWN_CLOCK,
    RL_NOTICE_BAD_RECORD,
    RL_NOTICE_LOST_RECORDS,
    RL_NOTICE_NO_SYMBOL,
    RL_NOTICE_ESTIMATED_RETURNS,
    RL_NOTICE_KERNEL_DATA,
    RL_NOTICE_MISSING_THREAD,
    RL_NOTICE_BAD_PACKET,
    RL_NOTICE_LOST_PACKETS,
    RL_NOTICE_LOST_STATE,
    RL_NOTICE_UNRELATED_CLOCK,
    RL_NOTICE_NO_CALLS,
    RL_NOTICE_OTHER_EVENTS,
    RL_NOTICE_LOST_SAMPLES,
    RL_NOTICE_BROKEN_SAMPLE,
    RL_N_NOTICES,
} RlNoticeKind;

typedef enum {
    RL_AT_NOWHERE,
    RL_AT_BYTE,
    RL_AT_LINE,
    RL_AT_EVENT,
} RlLocationUnit;

typedef struct {
    guint64 count; /* 0: this did not happen */
    RlLocationUnit unit;
    guint64 location; /* of the first */
    char *detail;     /* owned; may be NULL */
} RlNotice;

/* Counts one more, and remembers the location of the earliest. */
void rl_notice_count(RlNotice *notice, RlLocationUnit unit, guint64 location);

/* The kind's name in machine formats. Static. */
const char *rl_notice_key(RlNoticeKind kind);

/* What happened, how often, where first, the likely cause and what to do. The caller frees it. */
char *rl_notice_message(RlNoticeKind kind, const RlNotice *notice);
