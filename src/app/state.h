/* The view state of one window. Widgets follow its "changed" signal, never one another. It also
 * emits "working" when work starts and "closing" at the end. It needs no GTK, so a capture can load
 * while GTK starts. */
#pragma once

#include "work.h"

typedef enum {
    RL_CHANGED_SCENE = 1 << 0, /* another capture, or another filter: everything is new */
    RL_CHANGED_VIEW = 1 << 1,
    RL_CHANGED_AXIS = 1 << 2,
    RL_CHANGED_CALL = 1 << 3,
    RL_CHANGED_RANGE = 1 << 4,
    RL_CHANGED_SEARCH = 1 << 5,
    RL_CHANGED_NOTES = 1 << 6,
    RL_CHANGED_SETTINGS = 1 << 7,
    RL_CHANGED_FRAMES = 1 << 8,
    RL_CHANGED_COUNTERS = 1 << 9,
    RL_CHANGED_SAME_CALLS = 1 << 10,
    RL_CHANGED_MESSAGE = 1 << 11,
    RL_CHANGED_DOCUMENT = 1 << 12,
    RL_CHANGED_SELF_TIMES = 1 << 13,
    RL_CHANGED_ALL = (1 << 14) - 1,
} RlChange;

#define RL_TYPE_STATE (rl_state_get_type())
G_DECLARE_FINAL_TYPE(RlState, rl_state, RL, STATE, GObject)

struct _RlState {
    GObject parent;
    RlScene *scene; /* NULL until a capture is open; announce each change to it */
    RlCrew *crew;
    GObject *lifetime; /* handlers that watch it end when the state is closed */
    GSettings *settings;
    GSimpleActionGroup *actions; /* those that need a capture, under "view." */
    GFile *file;                 /* NULL for standard input and pasted text */
    char *counters_path;         /* from --counters, or NULL */
    gboolean changed_on_disk;
    double pointer;          /* where keys zoom, as a share of the view; negative if nowhere */
    char *message, *problem; /* for the status bar and for a banner */
    RlSearch *same_calls;    /* the calls of the selected function, once found */
    GHashTable *self_times;  /* of calls with very many children, by RlCall */
    int waiting_steps, waiting_same_steps;
};

RlState *rl_state_new(GSettings *settings);

/* Stops all work and all announcements. Call it once, before the last unref. */
void rl_state_close(RlState *state);

void rl_state_announce(RlState *state, guint changes);

/* Takes `scene`, which may be NULL. */
void rl_state_set_scene(RlState *state, RlScene *scene);

/* Makes the scene again in the background, after `edit` has changed its options. */
void rl_state_rebuild(RlState *state, void (*edit)(RlOptions *options, const char *value),
                      const char *value);

void rl_state_select(RlState *state, RlCallRef call, gboolean reveal);

/* NULL clears it. */
void rl_state_select_range(RlState *state, const RlRange *range);
void rl_state_fit(RlState *state, const RlRange *range);

void rl_state_search(RlState *state, const char *pattern, gint64 at_least_ns);

/* Searches for one whole name, and goes to its first call in the selected range. */
void rl_state_find_function(RlState *state, const char *name);

/* Go to the next (1) or previous (-1) match, or call of the selected function, once it is known. */
void rl_state_step_match(RlState *state, int direction);
void rl_state_step_same(RlState *state, int direction);

/* A call's self time; or "…" while it is being found, and then RL_CHANGED_SELF_TIMES follows. */
RlShortText rl_state_self_time(RlState *state, RlCallRef call);

/* For state.c. */
void rl_state_forget_self_times(RlState *state);

/* A passing word in the status bar. */
void rl_state_say(RlState *state, const char *message);

/* A banner that stays until it is dismissed, with NULL. A cancellation is only said. */
void rl_state_complain(RlState *state, const GError *error);
