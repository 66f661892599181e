/* Recognises recordings that cannot be read here, and says what to do with them. */
#include "recognise.h"

/* The words 0, 3 and 0, of either size and byte order. */
static gboolean is_gperftools(const RlInput *input)
{
    for (gsize word = 4; word <= 8; word += 4) {
        for (gsize low = 0; low < word; low += word - 1) {
            guint8 header[24] = {0};
            header[word + low] = 3;
            if (rl_input_has(input, 0, header, 3 * word))
                return TRUE;
        }
    }
    return rl_input_begins(input, "heap profile: ");
}

/* Field 6 is its table of strings, which begins with an empty one and then names the units. */
static gboolean is_pprof(const RlInput *input)
{
    const gsize length = rl_input_length(input);
    const guint8 *table = memmem(input->at, length, "\x32\x00\x32", 3);
    return table && strchr("\x0a\x48\x5a", *input->at) &&
           (rl_find_text(table, (gsize)(input->end - table), "\x32\005count") ||
            rl_find_text(table, (gsize)(input->end - table), "\x32\013nanoseconds"));
}

/* The first event follows the first buffer's header, and states the size of a buffer again. */
static gboolean is_etl(const RlInput *input)
{
    return (rl_input_has(input, 74, "\x01\xc0", 2) || rl_input_has(input, 74, "\x02\xc0", 2)) &&
           rl_input_has(input, 104, input->at, 4);
}

const char *rl_explain_unread(const RlInput *input)
{
    if (rl_input_begins(input, "PERFILE2") || rl_input_begins(input, "2ELIFREP"))
        return _(
            "This is perf’s own perf.data. Where it was recorded, run “perf script -i perf.data > perf.txt”, and open that.");
    if (rl_input_begins(input, "\x17\x08\x44tracing"))
        return _(
            "This is trace-cmd’s own trace.dat. Run “trace-cmd report -i trace.dat > trace.txt”, and open that.");
    if (is_gperftools(input))
        return _(
            "This is a gperftools profile. Run “google-pprof --collapsed PROGRAM PROFILE > profile.folded”, and open that.");
    if (is_pprof(input))
        return _(
            "This is a pprof profile. Run “pprof -raw PROFILE | stackcollapse-go.pl > profile.folded”, with that script from the FlameGraph tools, and open the result.");
    if (rl_input_begins(input, "TRACE_HEADER_BEGIN::"))
        return _(
            "This is a QNX kernel event log (.kev), which Rankline does not read. Open it in the Momentics System Profiler, or print it with traceprinter.");
    if (is_etl(input))
        return _(
            "This is a Windows event trace (ETL), which Rankline does not read. Open it in Windows Performance Analyzer.");
    return NULL;
}
