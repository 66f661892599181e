/* Places in a capture as text: "1.5s", "@12.5", "@12/3", and two of those with ".." between. */
#pragma once

#include <rankline/capture/range.h>
#include <rankline/view/dataset.h>

/* A time since the start, or a record of the source. */
typedef struct {
    gboolean is_record;
    double value;
    guint32 track;
} RlAnchor;

/* By its number or a part of its name. `track` is set only on success, and so is `number`, which
 * NULL text leaves alone. */
gboolean rl_parse_track(const RlCapture *capture, const char *text, guint32 *track, GError **error);
gboolean rl_parse_number(const char *option, const char *text, guint32 *number, GError **error);

/* `track` is the one meant if the text names none. */
gboolean rl_anchor_parse(const RlDataset *data, const char *text, guint32 track, RlAnchor *anchor,
                         GError **error);

/* `capture` is a dataset's source, or the capture that it shows. */
RlMark rl_anchor_mark(const RlCapture *capture, const RlAnchor *anchor);

/* "@N" for a call, whose range is then in the source, or a range of `capture`. */
gboolean rl_anchor_parse_range(const RlDataset *data, const RlCapture *capture, const char *text,
                               guint32 track, RlRange *range, gboolean *on_call, GError **error);

/* A position on Spread or Time, with so many decimals of a millisecond. */
void rl_anchor_append_time(GString *out, double position, int decimals);

/* A position on `capture`'s Order axis. */
void rl_anchor_append_record(GString *out, const RlCapture *capture, guint32 track, double order,
                             int decimals);
void rl_anchor_append_mark(GString *out, const RlCapture *capture, const RlMark *mark);

/* The caller frees it. */
char *rl_anchor_describe(const RlCapture *capture, const RlRange *range, gboolean on_call);
