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

static guint64 take_varint(const guint8 **at, const guint8 *end)
{
    guint64 value = 0;
    for (guint shift = 0; *at < end && shift < 64; shift += 7) {
        value |= (guint64)(**at & 0x7f) << shift;
        if (*(*at)++ < 0x80)
            break;
    }
    return value;
}

/* Its strings may come long after the head, so it is told by its fields: 1 is a sample's type,
 * which is two numbers, and 2 and 6 are a sample and a string. */
static gboolean is_pprof(const RlInput *input)
{
    gboolean has_type = FALSE, has_content = FALSE;
    for (const guint8 *at = input->at; at < input->end && !(has_type && has_content);) {
        const guint tag = *at++, field = tag >> 3;
        const gboolean is_number = field >= 7 && (tag & 7) == 0;
        const guint64 value = take_varint(&at, input->end);
        if (field == 0 || field > 15 ||
            (!is_number && ((tag & 7) != 2 || value > (guint64)(input->end - at))))
            return FALSE;
        has_type |= field == 1 && value >= 4 && value <= 12 && *at == 0x08 &&
                    memchr(at, 0x10, (gsize)value);
        has_content |= field == 2 || field == 6;
        at += is_number ? 0 : value;
    }
    return has_type && has_content;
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
            "This is a binary kernel event log (.kev) of Neutrino or QNX. Run “traceprinter -f trace.kev > trace.txt”, on the board or the host, and open that.");
    return NULL;
}
