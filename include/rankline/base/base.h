/* Errors, limits, and the handle through which long work reports progress and is cancelled. */
#pragma once

#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <rankline/base/old-glib.h>

/* No record, function, rank or track. */
#define RL_NONE G_MAXUINT32

#define RL_MAX_RANKS 1000000U
#define RL_MAX_FUNCTIONS 4000000U
#define RL_MAX_NAME_BYTES 16384U
#define RL_MAX_TRACKS 65536U
#define RL_MAX_CALLS 2000000000U

#define RL_US G_GINT64_CONSTANT(1000)
#define RL_MS G_GINT64_CONSTANT(1000000)
#define RL_SECOND G_GINT64_CONSTANT(1000000000)
#define RL_HOUR (3600 * RL_SECOND)

/* Ticks lie within this much of zero, so that the difference of any two fits 64 bits. A double
 * holds it exactly, so a time that is clamped as one is not rounded past it. */
#define RL_MAX_TICK ((G_GINT64_CONSTANT(1) << 62) - 512)

#define RL_ERROR (rl_error_quark())
typedef enum {
    RL_ERROR_UNKNOWN_FORMAT, /* not a capture at all */
    RL_ERROR_UNREADABLE,     /* a capture, but nothing in it can be trusted or shown */
    RL_ERROR_LIMIT,
    RL_ERROR_INVALID, /* an option, or a file of settings, is wrong */
} RlError;

GQuark rl_error_quark(void);

/* Each sets RL_ERROR_LIMIT and returns FALSE. `what` is a translated plural noun. */
gboolean rl_fail_memory(GError **error);
gboolean rl_fail_limit(GError **error, const char *what, guint64 limit);

/* Sets RL_ERROR_INVALID and returns FALSE. */
G_GNUC_PRINTF(2, 3) gboolean rl_fail_invalid(GError **error, const char *format, ...);

/* Borrows `cancellable`. `report` runs on the working thread. Any member may be NULL. */
typedef struct {
    GCancellable *cancellable;
    void (*report)(double fraction, gpointer data);
    gpointer data;
} RlProgress;

/* Reports progress; a `total` of 0 means unknown. FALSE once cancelled. `progress` may be NULL. */
gboolean rl_progress_step(const RlProgress *progress, guint64 done, guint64 total);

/* The same for a loop of short turns: it does so only now and then. */
static inline gboolean rl_progress_pace(const RlProgress *progress, guint64 done, guint64 total)
{
    return done % 4096 != 0 || rl_progress_step(progress, done, total);
}

/* FALSE, with G_IO_ERROR_CANCELLED, once cancelled. `progress` may be NULL. */
gboolean rl_progress_check(const RlProgress *progress, GError **error);

/* Sets the locale and finds the translations. Call it first in main(). */
void rl_init_locale(void);

/* A folder under the prefix that the running program is installed in. The caller frees it. */
char *rl_installed_path(const char *relative);

/* Rounds a computed time. One of centuries stops at the longest that a capture can have. */
static inline gint64 rl_round_ns(double ns)
{
    return llround(CLAMP(ns, -(double)RL_MAX_TICK, (double)RL_MAX_TICK));
}

/* Addition that stops at the largest value: many tracks of centuries each would overflow. */
static inline gint64 rl_add_time(gint64 a, gint64 b)
{
    gint64 sum;
    return __builtin_add_overflow(a, b, &sum) ? G_MAXINT64 : sum;
}

#define RL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
