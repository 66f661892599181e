/* The notices of uftrace recordings. These are rows of the table in all.h. */
RL_NOTICE(
    RL_NOTICE_BAD_RECORD, "bad-record", RL_SPOILS_NOTHING,
    N_("Places where uftrace’s records are unreadable"),
    N_("The file was probably damaged on a disk or in a copy. Calls there are lost, and those open at the damage end there unfinished. Copy the folder again, in binary mode."))
RL_NOTICE(
    RL_NOTICE_LOST_RECORDS, "lost-records", RL_SPOILS_NOTHING,
    N_("Places where uftrace lost records"),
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
    RL_NOTICE_MISSING_THREAD, "missing-thread", RL_SPOILS_NOTHING,
    N_("Threads whose records are missing"),
    N_("They are listed in task.txt, but have no .dat file. Unless a filter left them no calls, copy the whole folder again."))
