/* Work done off the main loop, with progress and cancellation. */
#pragma once

#include <rankline/view/scene.h>

typedef struct {
    /* Runs on another thread. Returns a result, or NULL with an error. */
    gpointer (*run)(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                    GError **error);
    /* Runs on the main loop and takes the result, unless the work was superseded. */
    void (*done)(gpointer owner, gpointer result, const GError *error);
    GDestroyNotify free_input, free_result;
} RlWorkType;

/* All the work of one window. */
typedef struct RlCrew RlCrew;

/* `started` is called whenever work begins. */
RlCrew *rl_crew_new(void (*started)(gpointer data), gpointer data);

/* Supersedes all work, so that no owner is called again. */
void rl_crew_free(RlCrew *crew);

/* Supersedes earlier work of this type for this owner. It copies `scene`, which may be NULL, and
 * takes `input`. */
void rl_crew_start(RlCrew *crew, const RlWorkType *type, gpointer owner, const RlScene *scene,
                   gpointer input);
void rl_crew_drop(RlCrew *crew, const RlWorkType *type, gconstpointer owner);
gboolean rl_crew_is_doing(const RlCrew *crew, const RlWorkType *type);

/* Cancels all work. Owners hear of it as G_IO_ERROR_CANCELLED. */
void rl_crew_cancel(RlCrew *crew);

/* FALSE when idle. Else gives the age and the progress (negative if unknown) of the oldest work. */
gboolean rl_crew_progress(const RlCrew *crew, gint64 *age_us, double *fraction);

/* Runs `function(data)` on a background thread, in the order of these calls. It serves to free
 * gigabytes and to write small files, either of which can hold the main loop too long. */
void rl_defer(GDestroyNotify function, gpointer data);

/* Waits for all that was deferred. */
void rl_defer_finish(void);
