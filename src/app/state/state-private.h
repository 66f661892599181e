/* For the files that make up RlState. Each calls only those listed below it here. */
#pragma once

#include "state.h"

struct _RlState {
    GObject parent;
    GSettings *settings;
    RlTaskGroup *root, *tasks, *exports;
    char *counters_path;
    char *message, *problem;

    RlScene *scene;
    RlTimeStyle time; /* for the first scene */
    RlOptions wanted;
    RlNotebook *notebook;
    GFile *file;
    gboolean partial;
    RlFindings *findings;
    char *findings_problem;
    guint asked_finding; /* the number of one to show once they are found, or 0 */
    double pointer;

    RlSearch *same_calls;
    int waiting_step, waiting_same_steps; /* asked for before there was anything to step through */
    GHashTable *self_times;               /* of calls with very many children, by RlCall */
};

/* state-dataset.c: sets one of the wanted options, which blank text clears. */
void rl_state_want(RlState *self, char **option, const char *value);
void rl_state_want_waits(RlState *self, const char *names);
void rl_state_want_event(RlState *self, const char *event);
void rl_state_want_recorded(RlState *self, gboolean recorded);

/* state-dataset.c: copies and frees the options of RL_OPTIONS_DATASET. */
RlOptions *rl_state_copy_wanted(const RlOptions *wanted);
void rl_state_free_wanted(gpointer wanted);

/* state-findings.c. `renew` drops the findings and searches again; its caller notifies "findings
 * finding". `ask` keeps the number given to --finding, and `resume` shows that finding if the
 * search has ended. `forget` drops both the number and the finding that is shown. */
void rl_state_renew_findings(RlState *self);
void rl_state_ask_finding(RlState *self, const char *option);
void rl_state_resume_finding(RlState *self);
void rl_state_forget_finding(RlState *self);

/* state-selection.c: finds again all that was found in the last dataset. */
void rl_state_renew_searches(RlState *self);

/* state-view.c: notifies each of the space-separated properties, in order. */
void rl_state_notify(RlState *self, const char *properties);
