/* Builds the capture that is left after hiding, and says what was hidden. */
#include <rankline/capture/filter.h>
#include <rankline/capture/measure.h>
#include <rankline/capture/separate.h>

#include "filter-records.h"

static gboolean is_empty(const RlFilter *filter)
{
    return !(filter->hide && filter->hide[0]) && filter->max_rank == RL_NONE &&
           filter->track == RL_NONE;
}

RlCapture *rl_filter_apply(const RlFilter *filter, RlCapture *source, const RlProgress *progress,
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
        RlBitset kept;
        const gboolean shown = rl_builder_need(builder, rl_bitset_init(&kept, from->n_records)) &&
                               (filter->track == RL_NONE || filter->track == track);
        if (shown)
            rl_filter_records(builder, track, hidden, filter->max_rank, &kept, progress);
        rl_builder_take_kept(builder, shown ? from : NULL, &kept);
    }
    return rl_progress_check(progress, error) ? rl_builder_finish(builder, error) : NULL;
}

char *rl_filter_describe(const RlFilter *filter, const RlCapture *shown)
{
    if (is_empty(filter))
        return NULL;
    g_autoptr(GString) items = g_string_new(NULL);
    for (char *const *pattern = filter->hide; pattern && *pattern; pattern++) {
        g_autofree char *safe = rl_text_safe(*pattern, strlen(*pattern));
        g_string_append_printf(items, "%s, ", safe);
    }
    if (filter->max_rank != RL_NONE) {
        g_string_append_printf(items, _("ranks above %u"), filter->max_rank);
        g_string_append(items, ", ");
    }
    if (filter->track != RL_NONE) {
        g_autofree char *name = rl_track_title(rl_capture_track(shown, filter->track));
        g_string_append_printf(items, _("all tracks but %s"), name ? name : "1");
        g_string_append(items, ", ");
    }
    g_string_truncate(items, items->len - 2);
    if (!rl_has(shown->facts, RL_CALLS))
        return g_strdup_printf(_("Hidden: %s"), items->str);
    const guint64 calls = shown->source->n_calls - shown->n_calls;
    return g_strdup_printf(ngettext("Hidden: %s (%s call)", "Hidden: %s (%s calls)", (gulong)calls),
                           items->str, rl_count_text((gint64)calls).text);
}
