/* The key and the message of each kind of notice. */
#include <rankline/capture/notice.h>

#include <rankline/base/text.h>

static const struct {
    const char *key, *what, *advice;
} kinds[RL_N_NOTICES] = {
    [RL_NOTICE_CUT_SHORT] =
        {"cut-short", N_("Records cut short by the end of the file"),
         N_("The program was killed or the copy stopped early; all before the cut is shown. If the file on the device is larger, copy it again.")},
    [RL_NOTICE_PADDING] =
        {"padding", N_("Bytes of padding after the last record"),
         N_("The copy was probably padded to a block size. They are ignored; if the capture seems to end early, copy it again.")},
    [RL_NOTICE_GARBAGE] =
        {"garbage", N_("Unreadable stretches"),
         N_("A bad sector, a faulty copy or two threads writing at once can cause this. Calls in a gap are lost, and ranks just after it may be too low. Copy the file again, or capture one thread.")},
    [RL_NOTICE_UNNAMED] =
        {"unnamed", N_("Functions shown by id, for want of a name"),
         N_("The part of the file that named them is missing: the driver starts the file again if it is called after its last flush. Capture again, and stop calling the driver before it shuts down.")},
    [RL_NOTICE_SURPLUS_EXIT] =
        {"surplus-exit", N_("Exits with no open call"),
         N_("The capture probably began inside a call. They are skipped, so ranks before them are too low. Capture from the program’s start to see the callers.")},
    [RL_NOTICE_BACKWARD_TICK] =
        {"backward-tick", N_("Timestamps that step back"),
         N_("Several threads probably wrote at once, so nesting may be mixed too. Each is held at the latest time. Capture one thread for exact results.")},
    [RL_NOTICE_WILD_TICK] =
        {"wild-tick", N_("Timestamps far ahead of their neighbours"),
         N_("The record was probably torn or damaged, and takes the time of the one before it. If there are many, copy the file again.")},
    [RL_NOTICE_RANK_DRIFT] =
        {"rank-drift", N_("Calls that never end, so that rank drifts upward"),
         N_("A function probably returns early without its exit hook, and later calls seem to lie inside it. Hide that function to put them back at their ranks.")},
    [RL_NOTICE_THREADS_INFERRED] =
        {"threads-inferred", N_("Threads inferred from the order of the calls"),
         N_("The file has no thread ids, so a few calls may be on the wrong track. To see it as written, choose “Threads as Recorded” in the main menu (--threads recorded).")},
    [RL_NOTICE_LOST_EXIT] =
        {"lost-exit", N_("Calls whose exit is missing"),
         N_("The function probably returned early without its exit hook. Each is ended where its caller went on, and marked unfinished; times in that frame may be wrong.")},
    [RL_NOTICE_ARCHIVE_CUT] =
        {"archive-cut", N_("Compressed streams or archives that end early"),
         N_("The copy probably stopped; what could be unpacked is shown. Copy the file again.")},
    [RL_NOTICE_ARCHIVE_DAMAGED] =
        {"archive-damaged", N_("Compressed streams with a bad checksum or bad data"),
         N_("The file was damaged after it was packed, so any call shown may be wrong. Copy the file again.")},
    [RL_NOTICE_CONSOLE_DAMAGED] =
        {"console-damaged", N_("Uuencoded lines that the console garbled"),
         N_("All before the first is shown. Print the file again, with flow control on or at a lower speed.")},
    [RL_NOTICE_BROKEN_LINE] =
        {"broken-line", N_("Lines that are cut short or garbled"),
         N_("The console probably dropped characters or printed over them. They are skipped, so relative times after them may be early. Copy the capture file itself if you can.")},
    [RL_NOTICE_FLAT_LISTING] =
        {"flat-listing", N_("Calls listed without their rank"),
         N_("The listing was made without -t, so all are shown at rank 0. Run vivante_profile_parser with -t to see the tree.")},
    [RL_NOTICE_MISSING_PARENT] =
        {"missing-parent", N_("Callers that the listing does not name"),
         N_("The listing begins below rank 0 or has lost lines, so they are shown unnamed. Save it from its first line.")},
    [RL_NOTICE_FOLDED_ROWS] =
        {"folded-rows", N_("Rows that stand for several calls"),
         N_("Repeats were folded when the text was made, so the calls in them are not listed, and each such row is shown as one call. List them again without folding for true counts.")},
    [RL_NOTICE_LISTING_GUESS] =
        {"listing-guess", N_("Timestamps that can be read in two ways"),
         N_("The listing does not show its command line. If that reading is wrong, choose another in the Timestamps menu (--listing absolute, previous or multilevel).")},
    [RL_NOTICE_FURTHER_LISTING] =
        {"further-listing", N_("Further listings in the same text"),
         N_("The utility was run more than once, and only its first listing is shown. Save the one that you want in a file of its own.")},
    [RL_NOTICE_BAD_SYNTAX] = {"bad-syntax", N_("Places where the JSON is broken"),
                              N_("The program that wrote it probably left a quote or a control character unescaped or wrote “nan”, or else the file was damaged. The event at each place is skipped or loses its arguments; the rest are read.")},
    [RL_NOTICE_BAD_EVENT] =
        {"bad-event", N_("Events with no usable time or value"),
         N_("The program that wrote them left a field out, or wrote a negative length. They are skipped. Check that program’s output.")},
    [RL_NOTICE_STRAY_END] =
        {"stray-end", N_("Ends that name no open call"),
         N_("Their beginnings are not in the trace: uftrace, for one, writes only an end when a thread is pre-empted. They are skipped, and that time counts towards the call around them.")},
    [RL_NOTICE_NOT_SHOWN] =
        {"not-shown", N_("Events of kinds that are not shown"),
         N_("Rankline shows calls, async spans, instants and counters. Open the trace in a system-wide viewer for the rest.")},
    [RL_NOTICE_LOST_EVENTS] =
        {"lost-events", N_("Places where the kernel lost events"),
         N_("Its trace buffer overflowed. Calls are left out wherever a CPU’s events are missing, those open at a loss end there unfinished, and ranks after it may be too low. Record again with a larger buffer (buffer_size_kb).")},
    [RL_NOTICE_OVERLAP] =
        {"overlap", N_("Calls that overlap others without nesting"),
         N_("The trace probably mixes several activities in one thread. They keep their true times; look for them on the thread’s further tracks.")},
    [RL_NOTICE_TIME_SHIFTED] =
        {"time-shifted", N_("Timestamps too large to count in nanoseconds"),
         N_("They are counted from the first event instead. If lengths seem a thousand times too long, the trace holds nanoseconds where microseconds belong.")},
    [RL_NOTICE_UNKNOWN_CLOCK] =
        {"unknown-clock", N_("Timestamps in an unknown unit"),
         N_("The kernel’s trace_clock counted cycles or events. Each count is shown as 1 ns, so the order is right but lengths are not times. Record again with trace_clock set to “local” or “mono”.")},
    [RL_NOTICE_BAD_PACKET] =
        {"bad-packet", N_("Places where packets are unreadable"),
         N_("The file was probably damaged on a disk or in a copy. Their events are lost, so later times and ranks on the same threads may be wrong. Copy the file again, in binary mode.")},
    [RL_NOTICE_LOST_PACKETS] =
        {"lost-packets", N_("Places where Perfetto lost packets"),
         N_("A buffer overflowed. Calls open at a loss end there unfinished, and ranks after it may be too low. Record again with a larger buffer (size_kb).")},
    [RL_NOTICE_LOST_STATE] =
        {"lost-state", N_("Packets that depend on others that are missing"),
         N_("The ring buffer probably wrapped and overwrote the names and clocks that they use. They are skipped. Record again with a larger buffer (size_kb), or with incremental_state_config { clear_period_ms: 500 }.")},
    [RL_NOTICE_UNRELATED_CLOCK] =
        {"unrelated-clock", N_("Packets on a clock that is not tied to the trace’s"),
         N_("No clock snapshot before them relates the two, so they are skipped. If the ring buffer wrapped, record again with a larger one (size_kb).")},
    [RL_NOTICE_LOST_ENTRY] =
        {"lost-entry", N_("Calls whose entry is missing"),
         N_("The trace began inside them, the kernel’s buffer overflowed, or tracing_thresh kept only long calls. Their durations are true, but some may have no name, and missing callees count as self time. If the trace starts too late, raise buffer_size_kb.")},
    [RL_NOTICE_NO_TIMESTAMPS] =
        {"no-timestamps", N_("Calls whose position is an estimate"),
         N_("The trace has no usable time column, so each task’s calls are laid end to end. Their lengths are measured; gaps and the alignment of tasks are unknown, and markers are shown as instants. Record with funcgraph-abstime and trace_clock “local”.")},
    [RL_NOTICE_NO_DURATIONS] =
        {"no-durations", N_("Calls listed without a duration"),
         N_("The trace has no duration column, so only order, nesting and counts are known. Record with funcgraph-duration and funcgraph-abstime.")},
    [RL_NOTICE_OTHER_EVENTS] =
        {"other-events", N_("Other sampled events"),
         N_("Different events cannot be added together, so one is shown at a time. Choose another in the title bar’s menu of events (--event).")},
    [RL_NOTICE_LOST_SAMPLES] =
        {"lost-samples", N_("Places where perf lost samples"),
         N_("Its buffer overflowed, so the busiest moments have too small a share. Record again with a larger buffer (-m) or a lower frequency (-F).")},
    [RL_NOTICE_BROKEN_SAMPLE] =
        {"broken-sample", N_("Lines that are neither a sample nor a frame"),
         N_("The console probably dropped characters or printed over them, or the copy stopped early. They are skipped, so a stack there may be missing or lack a frame. Redirect the output to a file, and copy that.")},
    [RL_NOTICE_NO_CALLS] =
        {"no-calls", N_("Counters and instants in a trace with no calls"),
         N_("They are shown on the timeline, and the tables are empty. To record calls, add the track_event data source or atrace categories to Perfetto’s configuration.")},
    [RL_NOTICE_BAD_RECORD] =
        {"bad-record", N_("Places where uftrace’s records are unreadable"),
         N_("The file was probably damaged on a disk or in a copy. Calls there are lost, and those open at the damage end there unfinished. Copy the folder again, in binary mode.")},
    [RL_NOTICE_LOST_RECORDS] =
        {"lost-records", N_("Places where uftrace lost records"),
         N_("Its buffers overflowed, and calls open at a loss end there unfinished. Record again with larger buffers (-b), or with fewer functions (-D, -N or -t).")},
    [RL_NOTICE_NO_SYMBOL] =
        {"no-symbol", N_("Functions shown by address, for want of a symbol"),
         N_("The program was stripped, or the copy lacks task.txt or a .map or .sym file. Record a program that has its symbols, and copy the whole folder.")},
    [RL_NOTICE_ESTIMATED_RETURNS] =
        {"estimated-returns", N_("Calls whose end uftrace estimated"),
         N_("The recording was made with --estimate-return, so only the starts are measured. Record without it for true lengths.")},
    [RL_NOTICE_KERNEL_DATA] =
        {"kernel-data", N_("Files of kernel functions that are not read"),
         N_("Only the program’s own calls are shown. To see both, convert the recording with “uftrace dump --chrome”.")},
    [RL_NOTICE_MISSING_THREAD] =
        {"missing-thread", N_("Threads whose records are missing"),
         N_("They are listed in task.txt, but have no .dat file. Unless a filter left them no calls, copy the whole folder again.")},
};

void rl_notice_count(RlNotice *notice, RlLocationUnit unit, guint64 location)
{
    if (notice->count++ == 0 || location < notice->location) {
        notice->unit = unit;
        notice->location = location;
    }
}

const char *rl_notice_key(RlNoticeKind kind)
{
    return kinds[kind].key;
}

char *rl_notice_message(RlNoticeKind kind, const RlNotice *notice)
{
    const RlShortText location = rl_count_text((gint64)notice->location);
    GString *message = g_string_new(_(kinds[kind].what));
    g_string_append_printf(message, ": %s", rl_count_text((gint64)notice->count).text);
    if (notice->detail)
        g_string_append_printf(message, " (%s)", notice->detail);
    if (notice->unit == RL_AT_BYTE)
        g_string_append_printf(message, _(", first at byte %s"), location.text);
    else if (notice->unit == RL_AT_LINE)
        g_string_append_printf(message, _(", first on line %s"), location.text);
    else if (notice->unit == RL_AT_EVENT)
        g_string_append_printf(message, _(", first at event %s"), location.text);
    g_string_append_printf(message, ". %s", _(kinds[kind].advice));
    return g_string_free(message, FALSE);
}
