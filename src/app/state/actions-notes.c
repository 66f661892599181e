/* The window's actions on notes. */
#include "actions.h"

/* A range that takes less of the view than this is hard to find. */
#define LEAST_SHARE 0.01

static gboolean is_plain_to_see(const RlScene *scene, const RlRange *range)
{
    const double from = rl_axis_locate(&scene->axis, &range->from),
                 to = rl_axis_locate(&scene->axis, &range->to);
    return from >= scene->from && to <= scene->to &&
           to - from >= (scene->to - scene->from) * LEAST_SHARE;
}

void rl_notes_select(RlState *state, const RlNote *note, gboolean reveal)
{
    const RlScene *scene = rl_state_get_scene(state);
    const RlCallRef call = rl_scene_note_call(scene, note);
    const RlRange range = rl_range_from_source(scene->data->capture, note->range);
    rl_state_select_range(state, rl_call_exists(call) ? NULL : &range);
    rl_state_select(state, call, reveal);
    if (reveal && !rl_call_exists(call) && !is_plain_to_see(scene, &range))
        rl_state_fit(state, &range);
}

void rl_notes_delete(RlState *state, const RlNote *note)
{
    g_auto(RlNote) blank = rl_note_copy(note);
    rl_note_set_text(&blank, "");
    rl_notebook_put(rl_state_get_notebook(state), &blank);
    rl_state_say(state, _("The note is deleted. Ctrl+Z brings it back."));
}

/* Where a step begins when no note is selected: before the first note that follows the start of the
 * selection, or else of the view. */
static guint count_passed(const RlScene *scene)
{
    RlRange range;
    if (!rl_scene_selection(scene, &range))
        range = rl_scene_visible(scene);
    const RlMark start = rl_range_to_source(scene->data->capture, range).from;
    guint passed = 0;
    while (passed < scene->notes->len &&
           g_array_index(scene->notes, RlNote, passed).range.from.at < start.at)
        passed++;
    return passed;
}

/* The next or previous note, skipping those on the same place and wrapping round at the ends. */
static const RlNote *next_note(const RlScene *scene, gboolean forward)
{
    const RlNote *notes = &g_array_index(scene->notes, RlNote, 0),
                 *selected = rl_scene_selected_note(scene);
    const guint count = scene->notes->len, stride = forward ? 1 : count - 1;
    if (!selected)
        return &notes[(count_passed(scene) + (forward ? 0 : stride)) % count];
    guint at = (guint)(selected - notes);
    do
        at = (at + stride) % count;
    while (&notes[at] != selected &&
           rl_note_looks_same(&notes[at], selected, scene->data->capture));
    return &notes[at];
}

static void step(GSimpleAction *action, GVariant *direction, gpointer state)
{
    rl_notes_select(state, next_note(rl_state_get_scene(state), g_variant_get_int32(direction) > 0),
                    TRUE);
}

static void delete_selected(GSimpleAction *action, GVariant *unused, gpointer state)
{
    rl_notes_delete(state, rl_scene_selected_note(rl_state_get_scene(state)));
}

static void restore(GSimpleAction *action, GVariant *unused, gpointer state)
{
    RlNotebook *notebook = rl_state_get_notebook(state);
    g_auto(RlNote) note = rl_note_copy(rl_notebook_get_deleted(notebook));
    rl_notebook_put(notebook, &note);
    rl_state_say(state, _("The note is back."));
    if (rl_note_place(&note, rl_state_get_scene(state)->data, NULL))
        rl_notes_select(state, &note, TRUE);
}

void rl_actions_add_notes(GActionMap *map, RlState *state)
{
    static const GActionEntry entries[] = {
        RL_ACTION("step-note", step, "i"),
        RL_ACTION("delete-note", delete_selected, NULL),
        RL_ACTION("restore-note", restore, NULL),
    };
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), state);
}
