/* Keeps a list of notes, and ties each to its place in a capture.
 *
 * A note whose anchor is gone, or is at another function or time, follows the one call with its
 * function and start. With none or several, or on a range or in a sampled profile, it is
 * unplaced and stays as it was stored. A range is checked only by its start. A note with no
 * function is placed only in a database or a listing, whose records are numbered by the file. */
#include <rankline/view/scene.h>

#include <rankline/capture/separate.h>

#include "anchor.h"

RlNote rl_note_copy(const RlNote *note)
{
    RlNote copy = *note;
    copy.id = g_strdup(note->id);
    copy.anchor = g_strdup(note->anchor);
    copy.text = g_strdup(note->text);
    copy.function = g_strdup(note->function);
    return copy;
}

void rl_note_clear(RlNote *note)
{
    g_free(note->id);
    g_free(note->anchor);
    g_free(note->text);
    g_free(note->function);
    *note = (RlNote){0};
}

GArray *rl_notes_new(void)
{
    GArray *notes = g_array_new(FALSE, FALSE, sizeof(RlNote));
    g_array_set_clear_func(notes, (GDestroyNotify)rl_note_clear);
    return notes;
}

GArray *rl_notes_copy(const GArray *notes)
{
    GArray *copy = g_array_set_size(rl_notes_new(), notes->len);
    for (guint i = 0; i < notes->len; i++)
        g_array_index(copy, RlNote, i) = rl_note_copy(&g_array_index(notes, RlNote, i));
    return copy;
}

guint rl_notes_find(const GArray *notes, const char *id)
{
    for (guint i = 0; id && i < notes->len; i++)
        if (g_strcmp0(g_array_index(notes, RlNote, i).id, id) == 0)
            return i;
    return RL_NONE;
}

void rl_notes_put(GArray *notes, const RlNote *note)
{
    const guint at = MIN(rl_notes_find(notes, note->id), notes->len);
    if (at < notes->len)
        g_array_remove_index(notes, at);
    if (*note->text)
        g_array_insert_vals(notes, at, (RlNote[]){rl_note_copy(note)}, 1);
}

void rl_note_set_text(RlNote *note, const char *text)
{
    g_autofree char *line = g_strstrip(g_strdelimit(g_strdup(text), "\r\n\t", ' '));
    g_free(note->text);
    note->text = rl_text_safe(line, strlen(line));
}

gboolean rl_note_parse(const char *written, RlNote *note, GError **error)
{
    const char *equals = strchr(written, '=');
    if (!equals)
        return rl_fail_invalid(error, _("“%s” is not a note. Write it as @N=TEXT."), written);
    note->anchor = g_strndup(written, (gsize)(equals - written));
    rl_note_set_text(note, equals + 1);
    return TRUE;
}

static gboolean place_at_anchor(RlNote *note, const RlDataset *dataset, GError **error)
{
    const RlCapture *source = dataset->source;
    const RlMark *from = &note->range.from;
    if (!rl_anchor_parse_range(dataset, source, note->anchor, rl_capture_first_track(source),
                               &note->range, &note->on_call, error))
        return FALSE;
    const char *function =
        note->on_call
            ? rl_capture_function(
                  source, rl_track_entered(rl_capture_track(source, from->track), from->record))
            : "";
    if (!note->function) {
        note->function = g_strdup(function);
        note->start_ns = from->ns;
        note->listing = dataset->listing;
    }
    /* A range's edge lies between records, and which those are depends on how threads are shown. */
    const gint64 slack = note->on_call ? 0
                         : source->facts->recorded || dataset->threads == RL_THREADS_RECORDED
                             ? RL_SECOND
                             : rl_add_time(source->facts->tick_ns, source->facts->tick_ns);
    const gboolean same_time = (source->facts->estimated && note->listing != dataset->listing) ||
                               ABS(from->ns - note->start_ns) <= slack;
    return (g_str_equal(function, note->function) && same_time) ||
           rl_fail_invalid(error, _("Something else is now at %s."), note->anchor);
}

/* The call of this function that starts at `ns`, unless there are several. */
static RlCallRef find_only_call(const RlCapture *source, const char *function, gint64 ns)
{
    RlCallRef found = RL_NO_CALL;
    for (guint32 track = 0; track < source->tracks->len; track++) {
        const RlTrack *calls = rl_capture_track(source, track);
        for (guint32 record = rl_track_find_tick(calls, ns, 0);
             record < calls->n_records && rl_track_tick(calls, record) == ns; record++) {
            if (rl_track_depth(calls, record + 1) < rl_track_depth(calls, record) ||
                !g_str_equal(rl_capture_function(source, rl_track_entered(calls, record)),
                             function))
                continue;
            if (rl_call_exists(found))
                return RL_NO_CALL;
            found = rl_call_at_record(source, track, record);
        }
    }
    return found;
}

gboolean rl_note_place(RlNote *note, const RlDataset *dataset, GError **error)
{
    const RlCapture *source = dataset->source;
    g_autoptr(GError) problem = NULL;
    if (place_at_anchor(note, dataset, &problem))
        return TRUE;
    /* The record's number is the file's, but the thread's was inferred, and may now be another. */
    if (note->function && !strstr(note->anchor, "..") && strchr(note->anchor, '/') &&
        rl_capture_lacks_thread_ids(source)) {
        *strchr(note->anchor, '/') = '\0';
        if (place_at_anchor(note, dataset, NULL))
            return TRUE;
    }
    /* A reader that has changed may number the records otherwise. The start of a run of samples is
     * only a sum of those before it, and so tells nothing. */
    const gboolean traceable =
        note->function && !strstr(note->anchor, "..") && rl_has(source->facts, RL_CALLS);
    const RlCallRef call =
        traceable ? find_only_call(source, note->function, note->start_ns) : RL_NO_CALL;
    if (!rl_call_exists(call)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    note->range = rl_range_of_call(source, call);
    note->on_call = TRUE;
    g_free(note->anchor);
    note->anchor = rl_anchor_describe(source, &note->range, TRUE);
    return TRUE;
}

gboolean rl_note_same_place(const RlNote *a, const RlNote *b)
{
    return a->on_call == b->on_call && a->range.from.track == b->range.from.track &&
           a->range.from.record == b->range.from.record &&
           a->range.to.record == b->range.to.record &&
           (a->on_call || ABS(a->range.from.ns - b->range.from.ns) <= 1);
}

static RlNote place_in(const RlCapture *shown, const RlNote *note)
{
    const RlRange range = rl_range_from_source(shown, note->range);
    return (RlNote){.range = range,
                    .on_call = note->on_call &&
                               rl_record_to_source(shown, range.from.track, range.from.record) ==
                                   note->range.from.record};
}

gboolean rl_note_looks_same(const RlNote *a, const RlNote *b, const RlCapture *shown)
{
    const RlNote places[] = {place_in(shown, a), place_in(shown, b)};
    return rl_note_same_place(&places[0], &places[1]);
}

static int compare_starts(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(((const RlNote *)a)->range.from.at, ((const RlNote *)b)->range.from.at);
}

GArray *rl_scene_set_notes(RlScene *scene, const GArray *notes)
{
    GArray *placed = rl_notes_new(), *others = rl_notes_new();
    for (guint i = 0; i < notes->len; i++) {
        RlNote note = rl_note_copy(&g_array_index(notes, RlNote, i));
        g_array_append_vals(rl_note_place(&note, scene->data, NULL) ? placed : others, &note, 1);
    }
    g_array_sort(placed, compare_starts);
    g_array_unref(scene->notes);
    scene->notes = placed;
    return others;
}

/* Sets the range of `note` to the selection. FALSE if there is none. */
static gboolean put_on_selection(const RlScene *scene, RlNote *note)
{
    const RlCapture *source = scene->data->source;
    note->on_call = !scene->view.has_range;
    if (note->on_call && !rl_call_exists(scene->selected))
        return FALSE;
    note->range = note->on_call
                      ? rl_range_of_call(source, rl_call_from_record(source, scene->view.call))
                      : scene->view.range;
    return TRUE;
}

const RlNote *rl_scene_selected_note(const RlScene *scene)
{
    RlNote selection = {0};
    for (guint i = 0; i < scene->notes->len && put_on_selection(scene, &selection); i++)
        if (rl_note_looks_same(&g_array_index(scene->notes, RlNote, i), &selection,
                               scene->data->capture))
            return &g_array_index(scene->notes, RlNote, i);
    return NULL;
}

gboolean rl_scene_draft_note(const RlScene *scene, RlNote *note)
{
    const RlNote *old = rl_scene_selected_note(scene);
    if (old) {
        *note = rl_note_copy(old);
        return TRUE;
    }
    if (!put_on_selection(scene, note))
        return FALSE;
    note->id = g_uuid_string_random();
    note->anchor = rl_anchor_describe(scene->data->source, &note->range, note->on_call);
    note->text = g_strdup("");
    /* Reading the anchor back records what is there. */
    rl_note_place(note, scene->data, NULL);
    return TRUE;
}
