/* Pictures that explain themselves, and the other files that a scene can be exported as. */
#pragma once

#include <rankline/export/sides.h>
#include <rankline/render/flame.h>

#define RL_PICTURE_MIN_WIDTH 400
#define RL_PICTURE_MAX_WIDTH 8000
#define RL_PICTURE_DEFAULT_WIDTH 1400
#define RL_PICTURE_TRACKER_WIDTH 900 /* an issue tracker's column */
#define RL_EVIDENCE_HEIGHT 700       /* the most that a finding's picture takes at that width */

typedef enum {
    RL_PICTURE_TIMELINE,
    RL_PICTURE_FLAME,
    RL_PICTURE_OUTLINE,
    RL_PICTURE_COMPARISON
} RlPictureKind;

/* What a picture of the timeline or the outline is made of. */
typedef enum {
    RL_PART_FINDING = 1 << 0,
    RL_PART_FRAMES = 1 << 1,   /* in a finding's picture, the chart of where it happens */
    RL_PART_TIMELINE = 1 << 2, /* the flame graph, where there is no time order */
    RL_PART_COUNTERS = 1 << 3,
    RL_PART_OUTLINE = 1 << 4,
    RL_PART_LEGEND = 1 << 5,
    RL_PART_NOTABLE_COUNTERS = 1 << 6, /* only the lanes that say something about the range */
    RL_PART_TABLE = 1 << 7,            /* the finding's breakdown */
} RlPictureParts;

/* It borrows its pointers. */
typedef struct {
    RlPictureKind kind;
    const RlScene *scene;
    const char *title; /* may be NULL */
    int width;
    int scale; /* a PNG's pixels for each one of `width`; 0 means 1 */
    gboolean dark;
    RlPictureParts parts;       /* 0: those that say something about the range */
    const RlProgress *progress; /* cancels the work; may be NULL */
    RlRange range;              /* that a flame graph or a comparison was made from */
    RlFlameView flame;          /* its matches are filled in from the scene */
    RlComparison *comparison;
    RlSides *sides; /* of the comparison */
} RlPicture;

static inline gboolean rl_picture_has_parts(const RlPicture *picture)
{
    return picture->kind == RL_PICTURE_TIMELINE || picture->kind == RL_PICTURE_OUTLINE;
}

/* "1 ms to 3 ms (2 ms)", in the scene's units. The caller frees it. */
char *rl_caption_range(const RlScene *scene, const RlRange *range);

/* How long the call or the range of a placed note is. */
RlShortText rl_caption_note_length(const RlScene *scene, const RlNote *note);

/* The share of a sampled profile that the scene's search matches. */
RlShortText rl_caption_matched_share(const RlScene *scene);

/* The caller destroys the image. */
cairo_surface_t *rl_picture_render(const RlPicture *picture, GError **error);

typedef enum {
    RL_EXPORT_PNG,
    RL_EXPORT_SVG,
    RL_EXPORT_PDF,
    RL_EXPORT_DATABASE,
    RL_EXPORT_JSON,
    RL_EXPORT_FOLDED,
    RL_EXPORT_HTML,
} RlExportFormat;

/* File name extensions for the above. NULL-terminated. */
extern const char *const rl_export_words[];

/* The format from `first` to `last` that a file's name asks for; or -1, with an error. */
int rl_export_format_for(const char *path, RlExportFormat first, RlExportFormat last,
                         GError **error);

gboolean rl_picture_write(const RlPicture *picture, RlExportFormat format, RlOutput *output,
                          GError **error);

/* Writes one self-contained HTML page about `picture->range`. */
gboolean rl_report_write(const RlPicture *picture, RlOutput *output, const RlProgress *progress,
                         GError **error);

typedef struct {
    RlExportFormat format;
    RlPicture picture; /* its scene and range are what is exported, in any format */
    gboolean spread;   /* for JSON */
    RlWeight weight;   /* for folded stacks */
    GFile *input;      /* borrowed; never overwritten */
} RlExport;

/* What the capture has that the file will lack, as a sentence or two; NULL if nothing. The caller
 * frees it. */
char *rl_export_remark(const RlExport *export);

/* Replaces the file at `path` whole or not at all. A NULL `path` is standard output. */
gboolean rl_export(const RlExport *export, const char *path, const RlProgress *progress,
                   GError **error);
