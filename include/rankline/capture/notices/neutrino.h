/* The notices of QNX's kernel traces. These are rows of the table in all.h. */
RL_NOTICE(
    RL_NOTICE_LOST_BUFFERS, "lost-buffers", RL_SPOILS_RUN,
    N_("Places where the kernel lost buffers"),
    N_("tracelogger could not keep up. Calls are left out wherever a CPU’s events are missing, those open at a loss end there unfinished, and ranks after it may be too low. Record again to /dev/shmem, with more buffers (-k and -b)."))
