/* Finds a track for each span that overlaps others without nesting, in one pass over the spans. */
#include "events.h"

/* The innermost span that is open on a track. */
typedef struct {
    gint64 end;
    guint32 family;
    guint32 parent; /* its index among the covered spans, or RL_NONE */
} Top;

typedef struct {
    RlArray tops;    /* Top, for each track */
    RlArray covered; /* Top: spans that others have nested in */
} Dealer;

/* The first track that is free when `span` starts or has room inside its top, or else the number
 * of tracks. */
static gsize find_track(const Dealer *dealer, const RlSpan *span, guint32 family)
{
    Top *tops = dealer->tops.data;
    const gint64 start = span->start, end = span->end == RL_OPEN_END ? start : span->end;
    for (gsize track = 0; track < dealer->tops.length; track++) {
        Top *top = &tops[track];
        while (top->end <= start && top->parent != RL_NONE)
            *top = RL_ITEMS(&dealer->covered, Top)[top->parent];
        if (top->end <= start || (top->family == family && end <= top->end))
            return track;
    }
    return dealer->tops.length;
}

static gboolean open_span(Dealer *dealer, gsize track, const RlSpan *span, guint32 family,
                          gint64 last_ns)
{
    Top *top = &RL_ITEMS(&dealer->tops, Top)[track];
    const gboolean nests = top->end > span->start;
    if (nests && !rl_array_append(&dealer->covered, top, sizeof *top))
        return FALSE;
    const gint64 latest = nests ? top->end : last_ns;
    *top = (Top){MIN(span->end, latest), family,
                 nests ? (guint32)dealer->covered.length - 1 : RL_NONE};
    return TRUE;
}

void rl_deal_spans(RlEvents *events, const RlLane *lane, const RlArray *spans, RlArray *tracks,
                   guint64 *budget)
{
    RlBuilder *builder = events->builder;
    Dealer dealer = {0};
    for (gsize i = 0; i < spans->length && !rl_builder_error(builder); i++) {
        const RlSpan *span = &RL_ITEMS(spans, RlSpan)[i];
        const guint32 family = rl_span_family(events, lane, span);
        const gsize track = find_track(&dealer, span, family);
        if (track > *budget) {
            rl_builder_fail(
                builder,
                g_error_new_literal(
                    RL_ERROR, RL_ERROR_LIMIT,
                    _("Too many spans overlap at once: they would need thousands of tracks.")));
            break;
        }
        *budget -= track;
        const gboolean exists = track < dealer.tops.length ||
                                (RL_APPEND(&dealer.tops, Top, span->start, family, RL_NONE) &&
                                 RL_APPEND(tracks, RlArray, 0));
        if (rl_builder_need(builder, exists &&
                                         open_span(&dealer, track, span, family, events->last_ns) &&
                                         rl_array_append(&RL_ITEMS(tracks, RlArray)[track], span,
                                                         sizeof *span)))
            rl_builder_check(builder, events->progress);
    }
    rl_array_clear(&dealer.tops);
    rl_array_clear(&dealer.covered);
}
