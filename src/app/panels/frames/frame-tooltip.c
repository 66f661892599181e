#include "frame-tooltip.h"

char *rl_frame_tooltip(const RlScene *scene, guint32 index, guint32 among)
{
    const RlFrames *frames = scene->data->frames;
    const RlFacts *facts = frames->capture->facts;
    const RlFrame *frame = rl_frames_get(frames, index);
    g_autofree char *name = g_strdup_printf(_("Frame %u"), index + 1);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    frame->duration_ns > rl_frames_allowance(frames, scene->view.budget_ns)
                        ? _("%s, over the budget of %s")
                        : _("%s, on time for the budget of %s"),
                    rl_measured_text(facts, frame->duration_ns).text,
                    rl_duration_text((double)scene->view.budget_ns).text);
    g_string_append_printf(g_string_append_c(text, '\n'), _("Busy: %s"),
                           rl_measured_text(facts, frame->busy_ns).text);
    if (frame->flushed)
        g_string_append_printf(text, " · %s", _("the profiler wrote out its buffer"));
    if (among > 1)
        g_string_append_printf(
            g_string_append_c(text, '\n'),
            ngettext("the longest of %s frame here", "the longest of %s frames here", among),
            rl_count_text(among).text);
    return g_markup_printf_escaped("<b>%s</b>\n%s", name, text->str);
}
