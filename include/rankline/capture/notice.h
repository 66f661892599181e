/* What a reader could not trust or did not show. Each kind is reported once, with a count. */
#pragma once

#include <rankline/base/base.h>

/* How much of a capture a notice makes unfit to judge by. */
typedef enum {
    RL_SPOILS_NOTHING,
    RL_SPOILS_CALL, /* one call or sample each time */
    RL_SPOILS_END,  /* the run's end is missing, on every thread alike */
    RL_SPOILS_RUN,  /* any amount may be missing or wrong */
} RlHarm;

typedef enum {
#define RL_NOTICE(kind, key, harm, what, advice) kind,
#include <rankline/capture/notices/all.h>
#undef RL_NOTICE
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

RlHarm rl_notice_harm(RlNoticeKind kind);

/* What happened, how often, where first, the likely cause and what to do. The caller frees it. */
char *rl_notice_message(RlNoticeKind kind, const RlNotice *notice);
