/* All that is worked out for a picture before it is measured and painted. */
#pragma once

#include <rankline/export/picture.h>
#include <rankline/render/outline.h>

#define RL_PAGE_MARGIN 16

typedef struct {
    const RlPicture *picture; /* borrowed */
    RlScene *scene;           /* the picture's, in which a slow frame's cause is pointed out */
    RlPictureParts parts;     /* those asked for that the capture has */
    RlRange range;
    guint32 frame;     /* the one that it is about, or RL_NONE */
    gboolean evidence; /* it is of the scene's finding, or of a slow frame, and of nothing else */
    RlFinding *lead;   /* the finding that it is titled by; may be NULL */
    char *title;
    gboolean warns;     /* the title is that of a fault or a slowdown */
    char *finding;      /* the sentence. Each of these is NULL without its part. */
    const char *advice; /* goes with it; may be NULL */
    RlBreakdown *table;
    RlLanes *lanes; /* of the timeline and the counters */
    RlOutline *outline;
    RlFlameView flame; /* owned; of a flame graph, or in place of a timeline */
} RlPage;

/* The caller frees it. */
RlPage *rl_page_new(const RlPicture *picture, GError **error);
void rl_page_free(RlPage *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlPage, rl_page_free)

/* The parts that the picture has something for, and those of them that it gets by default. Neither
 * runs a diagnosis. */
RlPictureParts rl_page_possible_parts(const RlPicture *picture);
RlPictureParts rl_page_default_parts(const RlPicture *picture);

/* Whether the picture is of a finding or a slow frame. It runs no diagnosis, so a dialog may ask.
 */
gboolean rl_page_is_evidence(const RlPicture *picture);

/* Reads a list such as "finding,outline". A NULL `list` gives 0, the default. */
gboolean rl_page_parse_parts(const char *list, RlPictureParts *parts, GError **error);
