/* What the tests share: a database writer of their own, and a naive model to check against. */
#pragma once

#include <rankline/capture/range.h>
#include <rankline/formats/load.h>
#include <rankline/formats/write.h>

#define T0 (5000 * RL_SECOND)
#define N_NAMES 8
extern const char *const test_names[N_NAMES];

/* GLib 2.66 has none; see old-glib.h. */
#if GLIB_VERSION_MAX_ALLOWED < G_ENCODE_VERSION(2, 68)
#undef g_assert_cmpstrv
#define g_assert_cmpstrv(a, b)                                                                     \
    g_assert_true(g_strv_equal((const char *const *)(a), (const char *const *)(b)))
#endif

/* Fixes the locale, and keeps the test away from the user's folders and settings. */
void test_init(int *argc, char ***argv);

/* Adds a test that is run with each of `seeds` random generators. */
void test_add_property(const char *path, void (*check)(GRand *random), guint seeds);

typedef struct {
    GString *bytes;
    gboolean big_endian;
} Database;

void put_define(Database *database, const char *name, guint32 id, guint64 tick);
void put_enter(Database *database, guint32 id, guint64 tick);
void put_leave(Database *database, guint64 tick);

/* "a@0 b@1 /@2 /@3": a name enters, a slash leaves, and times are milliseconds after T0. */
GString *database_from(const char *script);
RlCapture *capture_from(const char *script);

RlCapture *load_data(const void *data, gsize length, GError **error);
RlCapture *load_string(const GString *data);
RlCapture *load_text(const char *text);
void assert_refused(const void *data, gsize length, const char *words);

/* "a[0,3]{b[1,2]}" in `unit`s since the start; "!" marks unfinished, " | " parts tracks. */
char *outline(const RlCapture *capture, gint64 unit);
void assert_outline(const RlCapture *capture, gint64 unit, const char *expected);
void assert_same_calls(const RlCapture *a, const RlCapture *b);

/* "garbage=1 unnamed=2". */
void assert_notices(const RlCapture *capture, const char *expected);

/* An output that keeps all that is written. Take the text with finish_output(). */
RlOutput *open_output(void);
GString *finish_output(RlOutput *output);

/* A path in this test's own folder. With `data`, the file is written. */
char *test_path(const char *name, const GString *data);

void assert_contains(const char *text, const char *part);

typedef struct {
    guint32 enter, leave, rank;
    int name, parent;
    gint64 start, end;
    gboolean unfinished;
} NaiveCall;

typedef struct {
    GArray *calls; /* NaiveCall, in listing order */
    GArray *ticks; /* gint64, for each record */
    GArray *ends;  /* gsize: where each record that is in the file ends */
    GString *bytes;
    RlCapture *capture;
} Naive;

/* A random capture of about `calls` calls, on a coarse or a fine clock. */
Naive *naive_new(GRand *random, guint calls);
void naive_free(Naive *naive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Naive, naive_free)

#define NAIVE_CALL(naive, i) (&g_array_index((naive)->calls, NaiveCall, i))
#define NAIVE_TICK(naive, i) g_array_index((naive)->ticks, gint64, i)

guint pick(GRand *random, guint below);
RlRange random_range(GRand *random, const RlCapture *capture);
gboolean naive_touches(const NaiveCall *call, const RlRange *range);
gint64 naive_clipped(const NaiveCall *call, const RlRange *range);

/* For each call, its self time within the range. The caller frees it. */
gint64 *naive_self_times(const Naive *naive, const RlRange *range);

/* Skips the test unless $RL_SAMPLES is a folder. */
gboolean have_samples(void);
RlCapture *load_sample(const char *folder, const char *name, GError **error);

static inline gint64 rl_call_start(const RlCapture *capture, RlCallRef call)
{
    return rl_track_tick(rl_capture_track(capture, call.track),
                         rl_capture_call(capture, call)->enter);
}
