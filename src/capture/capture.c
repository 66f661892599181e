/* A capture's lifetime, its notices and its summary. */
#include <rankline/capture/capture.h>

#include <rankline/capture/sample-set.h>
#include <rankline/capture/timestamp.h>

#include "capture/spread/costs.h"

RlCapture *rl_capture_ref(RlCapture *capture)
{
    return g_atomic_rc_box_acquire(capture);
}

/* NOLINTBEGIN(misc-no-recursion): a capture is at most two steps from its file */
static void free_facts(RlFacts *facts)
{
    for (guint kind = 0; kind < RL_N_NOTICES; kind++)
        g_free(facts->notices[kind].detail);
    if (facts->recorded) {
        rl_capture_unref(facts->recorded);
        rl_array_clear(&facts->runs);
    } else {
        rl_names_clear(&facts->functions);
        rl_names_clear(&facts->labels);
        rl_array_clear(&facts->args.text);
        rl_array_clear(&facts->args.starts);
        rl_array_clear(&facts->wakes);
        g_ptr_array_unref(facts->series);
        g_free(facts->fingerprint);
        g_free(facts->sampling.event);
        rl_map_clear(&facts->sampling.inlined);
        if (facts->sampling.first)
            rl_capture_unref(facts->sampling.first);
        else
            g_clear_pointer(&facts->sampling.set, rl_sample_set_free);
        g_clear_pointer(&facts->head, g_bytes_unref);
    }
    g_free(facts);
}

static void clear_capture(gpointer data)
{
    RlCapture *capture = data;
    g_ptr_array_unref(capture->tracks);
    g_clear_pointer(capture->costs, rl_costs_free);
    g_free(capture->costs);
    if (capture->source)
        rl_capture_unref(capture->source);
    else
        free_facts(capture->facts);
}

void rl_capture_unref(RlCapture *capture)
{
    g_atomic_rc_box_release_full(capture, clear_capture);
}

/* NOLINTEND(misc-no-recursion) */

RlNoticeKind rl_facts_next_notice(const RlFacts *facts, RlNoticeKind kind)
{
    while (kind < RL_N_NOTICES && facts->notices[kind].count == 0)
        kind++;
    return kind;
}

guint rl_facts_count_notices(const RlFacts *facts)
{
    guint count = 0;
    RL_FOR_EACH_NOTICE (kind, facts)
        count++;
    return count;
}

GStrv rl_facts_notice_messages(const RlFacts *facts)
{
    GPtrArray *messages = g_ptr_array_new();
    RL_FOR_EACH_NOTICE (kind, facts)
        g_ptr_array_add(messages, rl_notice_message(kind, &facts->notices[kind]));
    g_ptr_array_add(messages, NULL);
    return (GStrv)g_ptr_array_free(messages, FALSE);
}

guint32 rl_capture_first_track(const RlCapture *capture)
{
    for (guint32 track = 0; track < capture->tracks->len; track++)
        if (rl_capture_track(capture, track)->n_records > 0)
            return track;
    return 0;
}

guint32 rl_capture_count_tracks(const RlCapture *capture)
{
    guint32 count = 0;
    for (guint32 track = 0; track < capture->tracks->len; track++)
        count += rl_capture_track(capture, track)->n_records > 0;
    return count;
}

guint32 rl_record_to_source(const RlCapture *capture, guint32 track, guint32 record)
{
    if (!capture->source)
        return record;
    const RlTrack *calls = rl_capture_track(capture, track);
    return record < calls->n_records ? rl_bitset_nth(&calls->kept, record)
                                     : rl_capture_track(capture->source, track)->n_records;
}

guint32 rl_record_from_source(const RlCapture *capture, guint32 track, guint32 record)
{
    return capture->source ? rl_bitset_count_below(&rl_capture_track(capture, track)->kept, record)
                           : record;
}

void rl_capture_fill_rows(const RlCapture *capture)
{
    for (guint32 track = 0; track < capture->tracks->len; track++)
        rl_track_fill_rows(rl_capture_track(capture, track));
}

char *rl_capture_summary(const RlCapture *capture)
{
    const RlFacts *facts = capture->facts;
    const guint32 tracks = rl_capture_count_tracks(capture);
    const gboolean has_calls = rl_has(facts, RL_CALLS);
    g_autofree char *measure = rl_measure_describe(facts);
    GString *text =
        g_string_new(has_calls ? rl_tally_text(facts, (gint64)capture->n_calls, 0).text : measure);
    if (tracks > 1)
        g_string_append_printf(g_string_append(text, " · "),
                               ngettext("%s track", "%s tracks", tracks),
                               rl_count_text(tracks).text);
    if (rl_has(facts, RL_TIME_ORDER))
        g_string_append_printf(text, " · %s",
                               rl_elapsed_text(facts, facts->end_ns - facts->start_ns).text);
    if (has_calls)
        g_string_append_printf(text, " · %s", measure);
    return g_string_free(text, FALSE);
}
