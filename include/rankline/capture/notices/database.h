/* The notices of a profile.database, and of any file that is cut short. These are rows of the table
 * in all.h. */
RL_NOTICE(
    RL_NOTICE_CUT_SHORT, "cut-short", RL_SPOILS_END, N_("Records cut short by the end of the file"),
    N_("The program was killed or the copy stopped early; all before the cut is shown. If the file on the device is larger, copy it again."))
RL_NOTICE(
    RL_NOTICE_PADDING, "padding", RL_SPOILS_NOTHING, N_("Bytes of padding after the last record"),
    N_("The copy was probably padded to a block size. They are ignored; if the capture seems to end early, copy it again."))
RL_NOTICE(
    RL_NOTICE_GARBAGE, "garbage", RL_SPOILS_RUN, N_("Unreadable stretches"),
    N_("A bad sector, a faulty copy or two threads writing at once can cause this. Calls in a gap are lost, and ranks just after it may be too low. Copy the file again, or capture one thread."))
RL_NOTICE(
    RL_NOTICE_UNNAMED, "unnamed", RL_SPOILS_RUN, N_("Functions shown by id, for want of a name"),
    N_("The part of the file that named them is missing: the driver starts the file again if it is called after its last flush. Capture again, and stop calling the driver before it shuts down."))
RL_NOTICE(
    RL_NOTICE_SURPLUS_EXIT, "surplus-exit", RL_SPOILS_NOTHING, N_("Exits with no open call"),
    N_("The capture probably began inside a call. They are skipped, so ranks before them are too low. Capture from the program’s start to see the callers."))
RL_NOTICE(
    RL_NOTICE_BACKWARD_TICK, "backward-tick", RL_SPOILS_NOTHING, N_("Timestamps that step back"),
    N_("Several threads probably wrote at once, so nesting may be mixed too. Each is held at the latest time. Capture one thread for exact results."))
RL_NOTICE(
    RL_NOTICE_WILD_TICK, "wild-tick", RL_SPOILS_CALL,
    N_("Timestamps far ahead of their neighbours"),
    N_("The record was probably torn or damaged, and takes the time of the one before it. If there are many, copy the file again."))
RL_NOTICE(
    RL_NOTICE_RANK_DRIFT, "rank-drift", RL_SPOILS_RUN,
    N_("Calls that never end, so that rank drifts upward"),
    N_("A function probably returns early without its exit hook, and later calls seem to lie inside it. Hide that function to put them back at their ranks."))
RL_NOTICE(
    RL_NOTICE_THREADS_INFERRED, "threads-inferred", RL_SPOILS_NOTHING,
    N_("Threads inferred from the order of the calls"),
    N_("The file has no thread ids, so some calls may be on the wrong track, or end too early or too late. To see it as written, choose “Threads as Recorded” in the main menu (--threads recorded)."))
RL_NOTICE(
    RL_NOTICE_THREADS_UNSURE, "threads-unsure", RL_SPOILS_RUN,
    N_("Threads that could not be told apart"),
    N_("The file has no thread ids, and its threads are too many or ran side by side too much. The nesting cannot be trusted, and so neither can lengths or totals; the counts of calls and their starts are true. Capture fewer threads, or record with uftrace, which has thread ids."))
RL_NOTICE(
    RL_NOTICE_LOST_EXIT, "lost-exit", RL_SPOILS_CALL, N_("Calls whose exit is missing"),
    N_("The function probably returned early without its exit hook. Each is ended where its caller went on, and marked unfinished; times in that frame may be wrong."))
RL_NOTICE(
    RL_NOTICE_UNFINISHED_RECORDING, "unfinished-recording", RL_SPOILS_END,
    N_("Recordings that stop before their end"),
    N_("The disk was full, the power failed, the copy stopped early, or the program is still being recorded. All before that is shown."))
RL_NOTICE(
    RL_NOTICE_CALLS_MISSED, "calls-missed", RL_SPOILS_RUN,
    N_("Places where the recorder missed calls"),
    N_("The disk was probably too slow, and the recorder never makes the program wait. Record to a faster disk, or to a folder in memory."))
RL_NOTICE(
    RL_NOTICE_LAST_PART, "last-part", RL_SPOILS_NOTHING,
    N_("Recordings that keep only their last part"),
    N_("The limit on size dropped the beginning, so start-up is not shown and frames count from the first that was kept."))
