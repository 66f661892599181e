/* Diagnoses a capture as the programs do, and checks what is said of it. */
#pragma once

#include <rankline/view/scene.h>

#include "script.h"

typedef struct {
    RlScene *scene;
    RlFindings *findings;
    GPtrArray *all; /* those of `findings` */
    const char *verdict;
} Found;

void found_clear(Found *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Found, found_clear)

/* Each takes the capture, and checks the order of the findings. */
Found find_with(RlCapture *capture, const RlOptions *options);
Found find_in(RlCapture *capture);

/* The n-th of a kind, or NULL. */
const RlFinding *nth_finding(const Found *found, const char *kind, guint n);

void assert_path(const RlFinding *finding, const char *expected);
void assert_frames(const RlFinding *finding, const char *expected);

/* Its options must give a picture that has its sentence, and its culprit selected or lit. */
void assert_shown(const RlScene *whole, const RlFinding *finding);

/* The verdict, and then a line for each finding, with "!" for a fault and "·" for a remark:
 * "! Title · figure: Sentence. [call > path] {frames} Advice: Sentence.". The caller frees it. */
char *found_text(const Found *found);

/* A regular expression must match somewhere in `text`; after a leading "NOT ", nowhere. Several are
 * joined by " AND ". A failure marks the test as failed, and lets it go on. */
void expect_says(const char *text, const char *patterns);

/* What found_text() says of a script, or of a file's own text if that ends in a newline. Set
 * RL_SHOW_FINDINGS to see it all. */
typedef struct {
    const char *name, *script, *says;
} Case;

/* A script with a value in place of each "@". With the first, found_text() does not match `says`,
 * and with the second it does. */
typedef struct {
    const char *name, *script, *without, *with, *says;
} Threshold;

/* Each adds a test for every row of a static array. */
#define ADD_CASES(suite, rows) add_cases(suite, rows, G_N_ELEMENTS(rows))
#define ADD_THRESHOLDS(suite, rows) add_thresholds(suite, rows, G_N_ELEMENTS(rows))
void add_cases(const char *suite, const Case *rows, gsize count);
void add_thresholds(const char *suite, const Threshold *rows, gsize count);
