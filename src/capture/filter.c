#include <rankline/filter.h>

#include <rankline/builder.h>
#include <rankline/walk.h>

static gboolean is_empty(const RlFilter *filter)
{
    return !(filter->hide && filter->hide[0]) && filter->max_rank == RL_NONE &&
           filter->track == RL_NONE;
}

typedef struct {
    const guint8 *hidden; /* for each function */
    guint32 *depth;       /* the top of a stack: among open calls, those not hidden by name */
    guint32 max_rank;
} Sieve;

/* Drops records from the batch, and returns a bit for each that stays. Which calls are hidden is as
 * good as random, so nothing branches on it. */
G_NO_INLINE static guint64 sift(Sieve *sieve, RlBatch *batch)
{
    Sieve at = *sieve;
    const guint32 *function = batch->functions;
    const guint64 enters = batch->enters;
    guint64 kept = 0, kept_enters = 0, bit = 1;
    gsize count = 0, calls = 0;
    for (const gint64 *tick = batch->ticks, *end = tick + batch->count; tick < end;
         tick++, bit <<= 1) {
        guint64 keep;
        batch->ticks[count] = *tick;
        if (enters & bit) {
            const guint32 named = !at.hidden[batch->functions[calls] = *function++],
                          rank = *at.depth;
            *++at.depth = rank + named;
            keep = named & (rank <= at.max_rank);
            kept_enters |= keep << count;
            calls += keep;
        } else {
            at.depth--;
            keep = (at.depth[1] - at.depth[0]) & (*at.depth <= at.max_rank);
        }
        kept |= bit & -keep;
        count += keep;
    }
    batch->count = (guint)count;
    batch->calls = (guint)calls;
    batch->enters = kept_enters;
    *sieve = at;
    return kept;
}

static void copy_calls(RlBuilder *builder, guint32 track, const guint8 *hidden, guint32 max_rank,
                       const RlJob *job)
{
    const RlCapture *source = builder->capture->source;
    const RlRange whole = rl_range_whole(source);
    g_auto(RlWalk) walk;
    rl_walk_init(&walk, source, track, &whole, job);
    g_autofree guint32 *depths = g_new0(guint32, walk.track->n_ranks + 1);
    Sieve sieve = {hidden, depths, max_rank};
    for (guint64 *word = builder->track->kept.words; rl_walk_refill(&walk); word++) {
        *word = sift(&sieve, &walk.batch);
        rl_builder_add(builder, &walk.batch);
    }
    rl_bitset_seal(&builder->track->kept);
}

static void copy_marks(RlBuilder *builder, const RlColumn *from, RlColumn *to, gboolean only_kept)
{
    const RlBitset *kept = &builder->track->kept;
    for (gsize i = 0; i < from->length; i++) {
        const guint32 record = RL_ITEMS(from, guint32)[i];
        if (!only_kept || rl_bitset_has(kept, record))
            rl_builder_need(builder, RL_APPEND(to, guint32, rl_bitset_count_below(kept, record)));
    }
}

static void copy_side_tables(RlBuilder *builder, const RlTrack *from)
{
    RlTrack *to = builder->track;
    copy_marks(builder, &from->unfinished, &to->unfinished, TRUE);
    copy_marks(builder, &from->gaps, &to->gaps, FALSE);
    builder->capture->n_unfinished += to->unfinished.length;
    for (gsize i = 0; i < from->instants.length; i++)
        rl_builder_need(builder,
                        rl_column_append(&to->instants, RL_ITEMS(&from->instants, RlInstant) + i,
                                         sizeof(RlInstant)));
}

RlCapture *rl_filter_apply(const RlFilter *filter, RlCapture *source, const RlJob *job,
                           GError **error)
{
    if (is_empty(filter))
        return rl_capture_ref(source);
    g_autofree guint8 *hidden = rl_names_match(&source->facts->functions,
                                               (const char *const *)filter->hide, RL_MATCH_WHOLE);
    g_autoptr(RlBuilder) builder = rl_builder_new(source);
    for (guint32 track = 0; track < source->tracks->len; track++) {
        const RlTrack *from = rl_capture_track(source, track);
        rl_builder_begin_track(builder, from->name, from->async);
        if (rl_builder_need(builder, rl_bitset_init(&builder->track->kept, from->n_records)) &&
            (filter->track == RL_NONE || filter->track == track)) {
            copy_calls(builder, track, hidden, filter->max_rank, job);
            copy_side_tables(builder, from);
        }
    }
    return rl_job_check(job, error) ? rl_builder_finish(builder, error) : NULL;
}

char *rl_filter_describe(const RlFilter *filter, const RlCapture *shown)
{
    if (is_empty(filter))
        return NULL;
    g_autoptr(GString) parts = g_string_new(NULL);
    for (char *const *pattern = filter->hide; pattern && *pattern; pattern++) {
        g_autofree char *safe = rl_text_safe(*pattern, strlen(*pattern));
        g_string_append_printf(parts, "%s, ", safe);
    }
    if (filter->max_rank != RL_NONE) {
        g_string_append_printf(parts, _("ranks above %u"), filter->max_rank);
        g_string_append(parts, ", ");
    }
    if (filter->track != RL_NONE) {
        const char *name = rl_capture_track(shown, filter->track)->name;
        g_string_append_printf(parts, _("all tracks but %s"), name ? name : "1");
        g_string_append(parts, ", ");
    }
    g_string_truncate(parts, parts->len - 2);
    const guint64 calls = shown->source->n_calls - shown->n_calls;
    return g_strdup_printf(ngettext("Hidden: %s (%s call)", "Hidden: %s (%s calls)", calls),
                           parts->str, rl_count_text((gint64)calls).text);
}
