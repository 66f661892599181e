/* What the Compare page has done in the background. Each function that takes a scene is the `run`
 * of an RlTaskType. */
#pragma once

#include <rankline/export/sides.h>

/* In the order of the page's menu. */
typedef enum {
    RL_COMPARE_FUNCTIONS,
    RL_COMPARE_PATHS,
    RL_COMPARE_AS_FLAME
} RlCompareForm;

/* The capture to compare with, and how. It owns its pointers. */
typedef struct {
    GFile *file;
    RlCapture *capture; /* NULL until it is loaded */
    char *title;
    guint side; /* that it takes: 0 before, 1 after */
    RlCompareForm form;
} RlCompareRequest;

/* The caller frees the copy. */
RlCompareRequest *rl_compare_request_copy(const RlCompareRequest *request);
void rl_compare_request_free(gpointer data);

/* Given a request, returns a copy that has its capture. */
gpointer rl_compare_load(const RlScene *unused, gconstpointer input, const RlProgress *progress,
                         GError **error);

typedef struct {
    RlCompareRequest *request;
    RlScene *other;
    RlComparison *comparison;
    RlTable *folded; /* the table, with its rows within noise folded into one */
    RlSides *sides;  /* both runs, drawn for the largest change */
    RlFlame *flame;  /* NULL unless asked for */
} RlCompareResult;

/* Given a request, returns an RlCompareResult. */
gpointer rl_compare_run(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                        GError **error);
void rl_compare_result_free(gpointer data);

/* A search for the typical slow call of an item. It holds a reference to the comparison. */
typedef struct {
    RlComparison *comparison;
    guint32 item;
    guint side;
    gboolean insist; /* a window may be opened for it */
    RlCallRef call;
} RlCompareJump;

/* Given a jump, returns a copy that has its call. */
gpointer rl_compare_find_call(const RlScene *unused, gconstpointer input,
                              const RlProgress *progress, GError **error);
void rl_compare_jump_free(gpointer data);

/* An item that is to be drawn in both runs. It holds references. */
typedef struct {
    RlComparison *comparison;
    RlSides *shown;
    guint32 item;
} RlCompareDrawing;

/* Given a drawing, returns its RlSides. */
gpointer rl_compare_draw(const RlScene *unused, gconstpointer input, const RlProgress *progress,
                         GError **error);
void rl_compare_drawing_free(gpointer data);
