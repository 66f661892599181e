/* Writes a range as a profile.database. */
#include <rankline/capture/walk.h>
#include <rankline/formats/write.h>

#include "database.h"

void rl_write_database(RlOutput *output, const RlCapture *capture, guint32 track,
                       const RlRange *range, const RlProgress *progress)
{
    const RlNames *names = &capture->facts->functions;
    const gint64 origin = MIN(capture->facts->start_ns, 0); /* ticks are unsigned */
    g_autofree guint8 *defined = g_new0(guint8, rl_names_count(names) + 1);
    g_auto(RlWalk) walk;
    rl_walk_init(&walk, capture, track, range, progress);
    /* A healthy capture ends with its unfinished calls open. */
    const guint32 end = rl_track_real_end(walk.track);
    for (RlStep step = rl_walk_start(&walk);
         rl_output_drain(output) && rl_walk_next(&walk, &step);) {
        if (!step.enters && step.record >= end && walk.records.end >= end)
            break;
        const guint32 function = step.call->function, id = GUINT32_TO_LE(function + 1);
        const guint64 tick = GUINT64_TO_LE((guint64)(step.ns - origin));
        const gsize name_bytes = defined[function] ? 0 : rl_names_length(names, function) + 1;
        char *out = rl_string_reserve(output->buffer, name_bytes + RL_ENTER_BYTES);
        *out++ = (char)(name_bytes ? RL_TYPE_DEFINE : step.enters ? RL_TYPE_ENTER : RL_TYPE_LEAVE);
        if (step.enters)
            out = rl_write_bytes(rl_write_bytes(out, rl_names_get(names, function), name_bytes),
                                 &id, sizeof id);
        rl_string_commit(output->buffer, rl_write_bytes(out, &tick, sizeof tick));
        defined[function] = TRUE;
    }
}
