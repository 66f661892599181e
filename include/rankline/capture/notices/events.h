/* The notices of Chrome and Perfetto traces. These are rows of the table in all.h. */
RL_NOTICE(
    RL_NOTICE_TRACE_CUT, "trace-cut", RL_SPOILS_RUN,
    N_("Traces that end before all their events were written"),
    N_("The program was killed or hung, or the copy stopped early. Threads are written in turns, so any amount of any thread may be missing. Copy the file again, or let the recording finish."))
RL_NOTICE(
    RL_NOTICE_BUFFER_FULL, "buffer-full", RL_SPOILS_RUN, N_("Trace buffers that filled up"),
    N_("Events were overwritten or left out, and more of one thread’s than of another’s. Record again with a larger buffer (size_kb in Perfetto)."))
RL_NOTICE(
    RL_NOTICE_BAD_SYNTAX, "bad-syntax", RL_SPOILS_RUN, N_("Places where the JSON is broken"),
    N_("The program that wrote it probably left a quote or a control character unescaped or wrote “nan”, or else the file was damaged. The event at each place is skipped or loses its arguments; the rest are read."))
RL_NOTICE(
    RL_NOTICE_BAD_EVENT, "bad-event", RL_SPOILS_CALL, N_("Events with no usable time or value"),
    N_("The program that wrote them left a field out, or wrote a negative length. They are skipped. Check that program’s output."))
RL_NOTICE(
    RL_NOTICE_STRAY_END, "stray-end", RL_SPOILS_NOTHING, N_("Ends that name no open call"),
    N_("Their beginnings are not in the trace: uftrace, for one, writes only an end when a thread is pre-empted. They are skipped, and that time counts towards the call around them."))
RL_NOTICE(
    RL_NOTICE_LOST_BEGINNING, "lost-beginning", RL_SPOILS_CALL,
    N_("Calls of which only the end was written"),
    N_("The program that wrote the trace dropped their beginnings, or names its ends wrongly. They are skipped, and their time counts towards the call around them. Check that program’s output."))
RL_NOTICE(
    RL_NOTICE_NOT_SHOWN, "not-shown", RL_SPOILS_NOTHING, N_("Events of kinds that are not shown"),
    N_("Rankline shows calls, async spans, instants and counters. Open the trace in a system-wide viewer for the rest."))
RL_NOTICE(
    RL_NOTICE_OVERLAP, "overlap", RL_SPOILS_NOTHING,
    N_("Calls that overlap others without nesting"),
    N_("The trace probably mixes several activities in one thread. They keep their true times; look for them on the thread’s further tracks."))
RL_NOTICE(
    RL_NOTICE_TIME_SHIFTED, "time-shifted", RL_SPOILS_NOTHING,
    N_("Timestamps too large to count in nanoseconds"),
    N_("They are counted from the first event instead. If lengths seem a thousand times too long, the trace holds nanoseconds where microseconds belong."))
RL_NOTICE(
    RL_NOTICE_BAD_PACKET, "bad-packet", RL_SPOILS_RUN, N_("Places where packets are unreadable"),
    N_("The file was probably damaged on a disk or in a copy. Their events are lost, so later times and ranks on the same threads may be wrong. Copy the file again, in binary mode."))
RL_NOTICE(
    RL_NOTICE_LOST_PACKETS, "lost-packets", RL_SPOILS_RUN, N_("Places where Perfetto lost packets"),
    N_("A buffer overflowed. Calls open at a loss end there unfinished, and ranks after it may be too low. Record again with a larger buffer (size_kb)."))
RL_NOTICE(
    RL_NOTICE_LOST_STATE, "lost-state", RL_SPOILS_RUN,
    N_("Packets that depend on others that are missing"),
    N_("The ring buffer probably wrapped and overwrote the names and clocks that they use. They are skipped. Record again with a larger buffer (size_kb), or with incremental_state_config { clear_period_ms: 500 }."))
RL_NOTICE(
    RL_NOTICE_UNRELATED_CLOCK, "unrelated-clock", RL_SPOILS_RUN,
    N_("Packets on a clock that is not tied to the trace’s"),
    N_("No clock snapshot relates the two, so they are skipped. If the ring buffer wrapped, record again with a larger one (size_kb)."))
RL_NOTICE(
    RL_NOTICE_NO_CALLS, "no-calls", RL_SPOILS_NOTHING,
    N_("Counters and instants in a trace with no calls"),
    N_("They are shown on the timeline, and the tables are empty. To record calls, add the track_event data source or atrace categories to Perfetto’s configuration."))
RL_NOTICE(
    RL_NOTICE_MACHINES, "machines", RL_SPOILS_NOTHING, N_("Machines in one trace"),
    N_("Each is shown on its own clock, so lengths are true but the tracks of different machines may not line up. A guest’s ids end in “@” and its number."))
