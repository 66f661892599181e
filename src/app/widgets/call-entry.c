/* The words, length and range of a row of the call tree. */
#include "call-entry.h"

#include <rankline/capture/fold.h>
#include <rankline/capture/measure.h>
#include <rankline/capture/separate.h>

char *rl_call_entry_label(const RlCallSet *set, const RlCallEntry *entry)
{
    const RlShortText first = rl_count_text(entry->number + 1),
                      last = rl_count_text(entry->number + entry->count);
    switch (entry->kind) {
    case RL_ROW_CALL:
        return g_strdup(rl_call_name(set->capture, entry->first));
    case RL_ROW_GROUP:
        return g_strdup_printf(_("Calls %s to %s"), first.text, last.text);
    case RL_ROW_TRACK:
        return rl_track_title(rl_capture_track(set->capture, entry->track));
    case RL_ROW_START_UP:
        return g_strdup(_("Start-up"));
    case RL_ROW_FRAME:
        return g_strdup_printf(_("Frame %s"), first.text);
    case RL_ROW_FRAMES:
        return g_strdup_printf(_("Frames %s to %s"), first.text, last.text);
    case RL_ROW_ENDING:
        return g_strdup(_("After the last frame"));
    case RL_ROW_REPEAT:
        break;
    }
    GString *label = g_string_new(NULL);
    rl_fold_describe(label, set->capture, entry->first,
                     (RlRepeat){entry->period, entry->count / entry->period});
    return g_string_free(label, FALSE);
}

RlRange rl_call_entry_range(const RlCallSet *set, const RlCallEntry *entry)
{
    const RlCapture *capture = set->capture;
    if (entry->kind == RL_ROW_FRAME || entry->kind == RL_ROW_FRAMES)
        return rl_frames_range(set->frames, capture, entry->number,
                               entry->number + entry->count - 1);
    const guint32 count = set->flat ? 1 : entry->count;
    const guint32 last = entry->kind == RL_ROW_TRACK || rl_call_entry_is_interval(entry)
                             ? entry->records.end - 1
                             : rl_capture_call(capture, entry->first)[count - 1].leave;
    return (RlRange){
        rl_mark_before(capture, entry->track, rl_capture_call(capture, entry->first)->enter),
        rl_mark_after(capture, entry->track, last)};
}

RlShortText rl_call_entry_duration(const RlCallSet *set, const RlCallEntry *entry)
{
    if (entry->kind == RL_ROW_CALL)
        return rl_call_duration_text(set->capture, entry->first);
    if (entry->kind == RL_ROW_GROUP && set->flat)
        return (RlShortText){""};
    const RlRange range = rl_call_entry_range(set, entry);
    return rl_amount_text(set->capture->facts, rl_range_duration(&range));
}

gboolean rl_call_entry_continues(const RlCallSet *set, const RlCallEntry *entry)
{
    const RlTrack *track = rl_capture_track(set->capture, entry->track);
    return entry->kind == RL_ROW_CALL && !set->flat &&
           rl_track_ordinal(track, rl_capture_call(set->capture, entry->first)->leave) >
               rl_track_ordinal(track, entry->records.end);
}
