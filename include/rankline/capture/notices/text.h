/* The notices of archives, console logs and the formats that are lines of text. These are rows of
 * the table in all.h. */
RL_NOTICE(RL_NOTICE_ARCHIVE_CUT, "archive-cut", RL_SPOILS_RUN,
          N_("Compressed streams or archives that end early"),
          N_("The copy probably stopped; what could be unpacked is shown. Copy the file again."))
RL_NOTICE(
    RL_NOTICE_ARCHIVE_DAMAGED, "archive-damaged", RL_SPOILS_RUN,
    N_("Compressed streams with a bad checksum or bad data"),
    N_("The file was damaged after it was packed, so any call shown may be wrong. Copy the file again."))
RL_NOTICE(
    RL_NOTICE_ARCHIVE_UNREAD, "archive-unread", RL_SPOILS_RUN,
    N_("Files in the archive that cannot be unpacked"),
    N_("They are encrypted or packed by an unusual method, and may be part of the capture. Unpack the archive yourself, and open the capture."))
RL_NOTICE(
    RL_NOTICE_TRAILING_BYTES, "trailing-bytes", RL_SPOILS_NOTHING,
    N_("Bytes after the end of the compressed trace"),
    N_("The trace itself is whole, and they are ignored. The console or the copy probably added them."))
RL_NOTICE(
    RL_NOTICE_CONSOLE_DAMAGED, "console-damaged", RL_SPOILS_RUN,
    N_("Uuencoded lines that the console garbled"),
    N_("All before the first is shown. Print the file again, with flow control on or at a lower speed."))
RL_NOTICE(
    RL_NOTICE_BROKEN_LINE, "broken-line", RL_SPOILS_CALL, N_("Lines that are cut short or garbled"),
    N_("The console probably dropped characters or printed over them. They are skipped, so relative times after them may be early. Copy the capture file itself if you can."))
RL_NOTICE(
    RL_NOTICE_FLAT_LISTING, "flat-listing", RL_SPOILS_NOTHING,
    N_("Calls listed without their rank"),
    N_("The listing was made without -t, so all are shown at rank 0. Run vivante_profile_parser with -t to see the tree."))
RL_NOTICE(
    RL_NOTICE_MISSING_PARENT, "missing-parent", RL_SPOILS_CALL,
    N_("Callers that the listing does not name"),
    N_("The listing begins below rank 0 or has lost lines, so they are shown unnamed. Save it from its first line."))
RL_NOTICE(
    RL_NOTICE_FOLDED_ROWS, "folded-rows", RL_SPOILS_RUN, N_("Rows that stand for several calls"),
    N_("Repeats were folded when the text was made, so the calls in them are not listed, and each such row is shown as one call. List them again without folding for true counts."))
RL_NOTICE(
    RL_NOTICE_LISTING_GUESS, "listing-guess", RL_SPOILS_RUN,
    N_("Timestamps that can be read in two ways"),
    N_("The listing does not show its command line. If that reading is wrong, choose another in the Timestamps menu (--listing absolute, previous or multilevel)."))
RL_NOTICE(
    RL_NOTICE_FURTHER_LISTING, "further-listing", RL_SPOILS_RUN,
    N_("Further listings in the same text"),
    N_("It holds more than one listing or trace, and only the first is shown. Save the one that you want in a file of its own."))
RL_NOTICE(
    RL_NOTICE_MIXED_OUTPUTS, "mixed-outputs", RL_SPOILS_RUN,
    N_("Commands in the middle of the text"),
    N_("What came before and after each is read as one capture, so several runs may be added together. Save the output that you want in a file of its own."))
RL_NOTICE(
    RL_NOTICE_MISSING_EVENTS, "missing-events", RL_SPOILS_RUN,
    N_("Events that the header counts but the text lacks"),
    N_("The copy stopped early, the console dropped lines, or the text was filtered. Copy the whole trace again."))
RL_NOTICE(
    RL_NOTICE_LOST_EVENTS, "lost-events", RL_SPOILS_RUN, N_("Places where the kernel lost events"),
    N_("Its trace buffer overflowed. Calls are left out wherever a CPU’s events are missing, those open at a loss end there unfinished, and ranks after it may be too low. Record again with a larger buffer (buffer_size_kb)."))
RL_NOTICE(
    RL_NOTICE_BEGAN_INSIDE, "began-inside", RL_SPOILS_NOTHING,
    N_("Calls that began before the trace"),
    N_("Their durations are true, but some may have no name, and earlier callees count as self time. If the trace starts too late, the kernel’s buffer overflowed: raise buffer_size_kb."))
RL_NOTICE(
    RL_NOTICE_LOST_ENTRY, "lost-entry", RL_SPOILS_CALL, N_("Calls whose entry is missing"),
    N_("The kernel’s buffer overflowed, or tracing_thresh kept only long calls. Their durations are true, but some may have no name, and missing callees count as self time. Record again with a larger buffer (buffer_size_kb) and no threshold."))
RL_NOTICE(
    RL_NOTICE_NO_TIMESTAMPS, "no-timestamps", RL_SPOILS_NOTHING,
    N_("Calls whose position is an estimate"),
    N_("The trace has no usable time column, so each task’s calls are laid end to end. Their lengths are measured; gaps and the alignment of tasks are unknown, and markers are shown as instants. Record with funcgraph-abstime and trace_clock “local”."))
RL_NOTICE(
    RL_NOTICE_NO_DURATIONS, "no-durations", RL_SPOILS_RUN, N_("Calls listed without a duration"),
    N_("The trace has no duration column, so only order, nesting and counts are known. Record with funcgraph-duration and funcgraph-abstime."))
RL_NOTICE(
    RL_NOTICE_UNKNOWN_CLOCK, "unknown-clock", RL_SPOILS_RUN, N_("Timestamps in an unknown unit"),
    N_("The kernel’s trace_clock counted cycles or events. Each count is shown as 1 ns, so the order is right but lengths are not times. Record again with trace_clock set to “local” or “mono”."))
RL_NOTICE(
    RL_NOTICE_OTHER_EVENTS, "other-events", RL_SPOILS_NOTHING, N_("Other sampled events"),
    N_("Different events cannot be added together, so one is shown at a time. Choose another in the title bar’s menu of events (--event)."))
RL_NOTICE(
    RL_NOTICE_LOST_SAMPLES, "lost-samples", RL_SPOILS_RUN, N_("Places where perf lost samples"),
    N_("Its buffer overflowed, so the busiest moments have too small a share. Record again with a larger buffer (-m) or a lower frequency (-F)."))
RL_NOTICE(
    RL_NOTICE_BROKEN_SAMPLE, "broken-sample", RL_SPOILS_CALL,
    N_("Lines that are neither a sample nor a frame"),
    N_("The console probably dropped characters or printed over them, or the copy stopped early. They are skipped, so a stack there may be missing or lack a frame. Redirect the output to a file, and copy that."))
RL_NOTICE(
    RL_NOTICE_BROKEN_STACK, "broken-stack", RL_SPOILS_RUN,
    N_("Lines that may be stacks but are not counted"),
    N_("They have no count, or they read like another program’s words in a console’s log. Any weight may be missing. Redirect the output to a file, and copy that."))
RL_NOTICE(
    RL_NOTICE_UNFINISHED_JOBS, "unfinished-jobs", RL_SPOILS_NOTHING,
    N_("GPU jobs that never finish"),
    N_("Their other events were probably overwritten in one processor’s buffer, unless the GPU hung. They are not drawn. Record again with a larger buffer."))
