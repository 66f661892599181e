/* Writes threads into one track in the order of their times, as a driver with no thread ids does.
 */
#include <rankline/capture/builder.h>

#include "simulate.h"

#include <rankline/formats/write.h>

static gint64 time_of(const RlCapture *truth, guint32 thread, const guint32 *next,
                      const guint32 *ends)
{
    return next[thread] < ends[thread]
               ? rl_track_tick(rl_capture_track(truth, thread), next[thread])
               : G_MAXINT64;
}

RlCapture *rl_simulate_mixing(const RlSimulation *simulation, const RlCapture *truth,
                              GByteArray *owners, GError **error)
{
    g_autoptr(RlBuilder) builder = rl_builder_new(NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(simulation->seed);
    guint32 next[RL_N_SIMULATED] = {0}, ends[RL_N_SIMULATED], lost = 0, loss_due = 0;
    for (guint32 thread = 0; thread < RL_N_SIMULATED; thread++)
        ends[thread] = rl_track_real_end(rl_capture_track(truth, thread));
    /* One exit is lost somewhere in the first half of each such part. */
    const guint32 part = ends[RL_SIMULATED_MAIN] / MAX(simulation->lost_exits, 1);
    loss_due = g_rand_int(random) % (part / 2 + 1);
    rl_builder_begin_track(builder, NULL, FALSE);
    for (;;) {
        guint thread = 0;
        for (guint other = 1; other < RL_N_SIMULATED; other++)
            thread = time_of(truth, other, next, ends) < time_of(truth, thread, next, ends)
                         ? other
                         : thread;
        if (next[thread] == ends[thread])
            return rl_builder_finish(builder, error);
        const RlTrack *track = rl_capture_track(truth, thread);
        const guint32 record = next[thread]++;
        const gint64 ns = rl_track_tick(track, record), tick = ns - ns % simulation->tick_ns;
        if (rl_track_depth(track, record + 1) > rl_track_depth(track, record)) {
            const char *name = rl_capture_function(truth, rl_track_entered(track, record));
            rl_builder_put(builder, tick, rl_builder_function(builder, name, strlen(name)));
            if (owners)
                g_byte_array_append(owners, &(guint8){(guint8)thread}, 1);
        } else if (thread == RL_SIMULATED_MAIN && lost < simulation->lost_exits &&
                   record >= loss_due) {
            loss_due = ++lost * part + g_rand_int(random) % (part / 2 + 1);
        } else {
            rl_builder_put(builder, tick, RL_LEAVE);
        }
    }
}

gboolean rl_simulate_file(const RlSimulation *simulation, const char *path, GError **error)
{
    g_autoptr(RlCapture) capture = rl_simulate(simulation, error);
    g_autoptr(RlOutput) output = capture ? rl_output_open(path, NULL, error) : NULL;
    if (!output)
        return FALSE;
    const RlRange whole = rl_range_whole(capture);
    rl_write_database(output, capture, 0, &whole, NULL);
    return rl_output_finish(output, error);
}
