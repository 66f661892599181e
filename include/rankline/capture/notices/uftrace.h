/* The notices of uftrace recordings. These are rows of the table in all.h. */
RL_NOTICE(
    RL_NOTICE_BAD_RECORD, "bad-record", RL_SPOILS_RUN,
    N_("Places where uftrace’s records are unreadable"),
    N_("The file was probably damaged on a disk or in a copy. Calls there are lost, and those open at the damage end there unfinished. Copy the folder again, in binary mode."))
RL_NOTICE(
    RL_NOTICE_LOST_RECORDS, "lost-records", RL_SPOILS_RUN, N_("Places where uftrace lost records"),
    N_("Its buffers overflowed, and calls open at a loss end there unfinished. Record again with larger buffers (-b), or with fewer functions (-D, -N or -t)."))
RL_NOTICE(
    RL_NOTICE_NO_SYMBOL, "no-symbol", RL_SPOILS_NOTHING,
    N_("Functions shown by address, for want of a symbol"),
    N_("The program was stripped, or the copy lacks task.txt or a .map or .sym file. Record a program that has its symbols, and copy the whole folder."))
RL_NOTICE(
    RL_NOTICE_ESTIMATED_RETURNS, "estimated-returns", RL_SPOILS_NOTHING,
    N_("Calls whose end uftrace estimated"),
    N_("The recording was made with --estimate-return, so only the starts are measured. Record without it for true lengths."))
RL_NOTICE(
    RL_NOTICE_KERNEL_DATA, "kernel-data", RL_SPOILS_NOTHING,
    N_("Files of kernel functions that are not read"),
    N_("Only the program’s own calls are shown. To see both, convert the recording with “uftrace dump --chrome”."))
RL_NOTICE(
    RL_NOTICE_MISSING_THREAD, "missing-thread", RL_SPOILS_RUN,
    N_("Threads whose records are missing"),
    N_("They are listed in task.txt, but have no .dat file. Copy the whole folder again. If uftrace wrote none, no call of theirs ever returned: leave them out with -N."))
RL_NOTICE(
    RL_NOTICE_FILTERED_THREAD, "filtered-thread", RL_SPOILS_NOTHING,
    N_("Busy threads with no recorded call"),
    N_("The recording’s filters probably left them none. A lost .dat file would look the same, so record without filters to be sure."))
RL_NOTICE(
    RL_NOTICE_CUT_THREAD, "cut-thread", RL_SPOILS_RUN,
    N_("Threads whose file is empty or cut short"),
    N_("The copy stopped early or the disk was full, so their later calls are missing. Copy the whole folder again."))
RL_NOTICE(
    RL_NOTICE_SILENT_THREAD, "silent-thread", RL_SPOILS_RUN,
    N_("Threads that ran on after their last record"),
    N_("Their file was probably cut short, so copy the whole folder again. If it is whole, they were busy in a call that never returned, which uftrace does not record."))
RL_NOTICE(
    RL_NOTICE_DAMAGED_PART, "damaged-part", RL_SPOILS_RUN,
    N_("Files of the recording that are missing, cut short or damaged"),
    N_("Names, threads or time off the processor may be missing or wrong. Copy the whole folder again."))
RL_NOTICE(
    RL_NOTICE_LOST_SWITCHES, "lost-switches", RL_SPOILS_RUN,
    N_("Places where context switches are missing"),
    N_("The kernel’s buffer overflowed, or a perf-cpu file is incomplete. Waiting and work may be confused there. Copy the folder again, or record again."))
RL_NOTICE(
    RL_NOTICE_NO_ENTRY, "no-entry", RL_SPOILS_RUN, N_("Calls whose start was not recorded"),
    N_("Tracing was probably off when they began. They are marked unfinished, and may have lasted far longer than shown. Record without trace_off for true lengths."))
RL_NOTICE(
    RL_NOTICE_TRACING_OFF, "tracing-off", RL_SPOILS_NOTHING,
    N_("Threads that were traced for only part of the run"),
    N_("The recording’s options switch tracing on or off. Calls made while it was off are missing, and a thread’s file that was cut cannot always be noticed."))
RL_NOTICE(
    RL_NOTICE_DEPTH_LIMIT, "depth-limit", RL_SPOILS_NOTHING,
    N_("Threads that reached uftrace’s limit on depth"),
    N_("Deeper calls were not recorded, and their time counts as their caller’s own. Record with larger --max-stack and -D."))
