/* The notices of Windows event traces. These are rows of the table in all.h. */
RL_NOTICE(
    RL_NOTICE_BAD_BUFFER, "bad-buffer", RL_SPOILS_RUN, N_("Damaged buffers"),
    N_("The rest of each is lost, and where its header is damaged, so is the rest of the file. Copy the file again, in binary mode."))
RL_NOTICE(
    RL_NOTICE_WILD_EVENT, "wild-event", RL_SPOILS_RUN,
    N_("Events whose time is far from the recording’s"),
    N_("Their times are probably damaged, so they are skipped. Copy the file again, in binary mode."))
RL_NOTICE(
    RL_NOTICE_WINDOWS_LOST, "windows-lost", RL_SPOILS_RUN, N_("Events that Windows lost"),
    N_("Its buffers overflowed, and the file does not say when. A lost present makes two frames look like one. Record again with more or larger buffers (xperf’s -MaxBuffers and -BufferSize)."))
RL_NOTICE(
    RL_NOTICE_UNKNOWN_LAYOUT, "unknown-layout", RL_SPOILS_RUN,
    N_("Events of an unknown version or length"),
    N_("This build of Windows probably lays them out differently. They are skipped, so frames, vsyncs or packets may be missing. GPUView can show them."))
RL_NOTICE(
    RL_NOTICE_HALF_PACKET, "half-packet", RL_SPOILS_NOTHING,
    N_("GPU packets recorded only in part"),
    N_("They are skipped. A few are usual, since the GPU is at work when a recording starts and stops."))
