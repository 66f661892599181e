/* What a length means in a sampled profile. `part` and `whole` are sums of widths: the whole is
 * facts->sampling.total, or rl_range_weight() where a range or a track is looked at. */
#pragma once

#include <rankline/capture/measure.h>

/* The function of a sample that has no frame. It is data, so it is not translated. */
#define RL_NO_STACK "[no stack]"

/* A fraction, and one standard error of it. */
typedef struct {
    double share, error;
} RlShare;

RlShare rl_share(const RlFacts *facts, gint64 part, gint64 whole);

/* "37%" after `sign`, with the digits that the error earns. */
RlShortText rl_percent_text(const char *sign, RlShare share);

/* "3.4%" after `sign`, for a part whose error is given apart, or a change of one. */
RlShortText rl_part_text(const char *sign, double part, double whole);

/* "37% ± 2.5%" */
RlShortText rl_share_text(const RlFacts *facts, gint64 part, gint64 whole);

/* How many samples make that width: exact if they are all equally wide. */
gint64 rl_count_samples(const RlFacts *facts, gint64 width);

/* "138 samples", or "≈ 138 samples" if their widths differ. */
RlShortText rl_samples_text(const RlFacts *facts, gint64 width);

/* The width of the samples in a range, on the tracks that are shown. Hiding a function does not
 * change it. */
gint64 rl_range_weight(const RlCapture *capture, const RlRange *range);
gint64 rl_track_weight(const RlCapture *capture, const RlRange *range, guint32 track);

/* "374 samples of cpu-clock". The caller frees it. */
char *rl_describe_samples(const RlFacts *facts, gint64 width);

/* The sentences that say what shares are of, and what ± means. The caller frees them. */
char *rl_sampling_explain(const RlFacts *facts, gint64 whole);

/* Whether the event is a clock or the processor's cycles. */
gboolean rl_event_is_time(const char *event);
