/* Finds which fields `perf script` printed. The samples in the head vote, so that no stray line
 * decides. */
#include "formats/ftrace/ftrace.h"
#include "perf.h"

#define MAX_OTHER_LINES 2000U
#define ENOUGH_VOTES 100U
/* So many in a row make up for lines that another program might have printed. */
#define LINES_TO_TRUST 3U
/* Where there are no call chains, perf aligns the comm to the right of a column this wide. */
#define COMM_COLUMNS 16U
#define TAB_AS_SPACES "        "

typedef struct {
    guint votes[2 * RL_PERF_CHAINS], total;
    guint above;           /* the fields of the last line if it could head a call chain, or 0 */
    guint run, run_fields; /* of doubtful samples */
    gboolean in_chain;
    guint times, rises;
    gint64 first_ns, last_ns;
} Census;

static guint fields_of(const RlPerfHeader *header)
{
    return RL_PERF_HEADER | (header->tid != RL_NONE ? RL_PERF_TID : 0) |
           (header->timed ? RL_PERF_TIME : 0) | (header->event.length > 0 ? RL_PERF_EVENT : 0);
}

static gboolean is_chain_line(RlSlice line)
{
    RlPerfFrame frame;
    return rl_perf_is_chained(line) && rl_perf_parse_frame(line, &frame) &&
           (*line.at == '\t' || (rl_has_prefix(line.at, line.length, TAB_AS_SPACES) &&
                                 frame.address.at + frame.address.length ==
                                     line.at + strlen(TAB_AS_SPACES) + RL_ADDRESS_COLUMNS));
}

/* Whether it could be a whole sample that was printed without its address. */
static gboolean is_bare(const RlPerfHeader *header, RlSlice line)
{
    RlFtraceLine event;
    if (rl_perf_header_is_certain(header))
        return (header->timed || header->period >= 0 ||
                rl_find_text(line.at, line.length, "-clock") ||
                rl_find_text(line.at, line.length, "cycles")) &&
               rl_slice_trim(rl_perf_without_trailer(header->payload)).length == 0 &&
               !rl_ftrace_parse_line(line, &event);
    return *line.at == ' ' &&
           (rl_slice_ends_with(line, " ") || rl_perf_without_trailer(line).length < line.length) &&
           (header->comm.at + header->comm.length == line.at + COMM_COLUMNS ||
            header->task.at + header->task.length == line.at + COMM_COLUMNS);
}

static gboolean is_sure(const RlPerfHeader *header, const RlPerfFrame *frame)
{
    const gboolean has_tid = header->tid != RL_NONE;
    if (frame && frame->symbol.length > 0)
        return frame->module.at ? has_tid || header->comm.length == 0 || *frame->module.at == '/'
                                : has_tid && rl_perf_header_is_certain(header);
    /* A tracepoint is named with its system, as it is not in the kernel's own text. */
    return has_tid && header->timed && header->cpu != RL_NONE && header->event.length > 0 &&
           (header->period > 0 || memchr(header->event.at, ':', header->event.length));
}

static void vote(Census *census, guint fields)
{
    census->votes[fields]++;
    census->total++;
}

static void count_time(Census *census, gint64 ns)
{
    if (census->times++ == 0)
        census->first_ns = ns;
    census->rises += ns > census->last_ns;
    census->last_ns = ns;
}

static void count_header(Census *census, const RlPerfHeader *header, RlSlice line)
{
    RlPerfFrame frame;
    const gboolean framed = rl_perf_find_frame(header->payload, &frame);
    const guint fields = fields_of(header) | (framed ? RL_PERF_FRAMES : 0);
    /* A table's number can pass for an address. */
    const gboolean likely = framed ? header->tid != RL_NONE || header->timed ||
                                         header->period >= 0 || rl_slice_number(frame.address) < 0
                                   : is_bare(header, line);
    census->run = !likely ? 0 : (fields | RL_PERF_TID) == census->run_fields ? census->run + 1 : 1;
    census->run_fields = fields | RL_PERF_TID;
    if (is_sure(header, framed ? &frame : NULL) || census->run >= LINES_TO_TRUST)
        vote(census, fields);
    if (header->ns != RL_UNTIMED)
        count_time(census, header->ns);
    census->above = fields_of(header);
    census->in_chain = FALSE;
}

static void count_line(Census *census, RlSlice line)
{
    RlPerfFrame frame;
    if (rl_slice_trim(rl_perf_without_trailer(line)).length == 0) {
        census->above = census->above & (RL_PERF_TIME | RL_PERF_EVENT) ? census->above : 0;
        census->in_chain = FALSE;
        return;
    }
    const RlPerfHeader header = rl_perf_parse_header(line);
    const gboolean certain = rl_perf_header_is_certain(&header);
    /* A web page or a mail program may have squeezed a frame's padding out. */
    if (!certain &&
        (is_chain_line(line) || ((census->in_chain || census->above & RL_PERF_TIME) &&
                                 rl_perf_parse_frame(line, &frame) && frame.module.at))) {
        /* Twice, since its header may have voted as a whole sample. */
        for (guint i = 0; i < 2 && !census->in_chain; i++)
            vote(census, census->above | RL_PERF_FRAMES | RL_PERF_CHAINS);
        census->in_chain = TRUE;
        census->above = census->run = 0;
    } else if (!header.record && (certain || (!rl_perf_is_source_line(line) && *line.at != '|'))) {
        count_header(census, &header, line);
    }
}

gboolean rl_perf_find_layout(const RlInput *input, RlPerfLayout *layout)
{
    Census census = {0};
    g_auto(RlLines) head = {0};
    rl_lines_peek(&head, input, rl_perf_fits, NULL);
    rl_lines_unwrap(&head);
    guint others = 0, records = 0;
    for (RlSlice line;
         others < MAX_OTHER_LINES && census.total < ENOUGH_VOTES && rl_lines_next(&head, &line);) {
        if (memchr(line.at, '\0', line.length)) {
            others += MAX_OTHER_LINES / 4;
        } else if (rl_find_text(line.at, line.length, "PERF_RECORD_") &&
                   rl_perf_parse_header(line).record) {
            records++;
        } else {
            count_line(&census, line);
            RlFtraceLine event;
            if (census.total == 0 && line.length > 0 && *line.at != '#')
                others += rl_ftrace_parse_line(line, &event) ? MAX_OTHER_LINES / 20 : 1;
        }
    }
    /* Records can fill the head, and then the fields are taken to be the usual ones. */
    guint best = RL_PERF_HEADER | RL_PERF_TID | RL_PERF_TIME | RL_PERF_EVENT | RL_PERF_FRAMES;
    for (guint fields = G_N_ELEMENTS(census.votes); fields-- > 0;)
        best = census.votes[fields] > census.votes[best] ? fields : best;
    /* With no tids, the comm "worker 1" seems to have one, but the other threads do not. */
    const guint without_tid = best & ~(guint)RL_PERF_TID;
    if (census.votes[without_tid] > MAX(LINES_TO_TRUST, census.votes[best] / 20))
        best = without_tid;
    *layout = (RlPerfLayout){best, census.first_ns == 0 && census.times > LINES_TO_TRUST &&
                                       census.rises < census.times * 3 / 4};
    return census.total + records > 0;
}

/* A header that has lost fields would pass for another event, or take away the time of all. */
gboolean rl_perf_layout_takes(const RlPerfLayout *layout, RlPerfHeader *header, RlSlice line)
{
    RlPerfFrame frame;
    if (header->record)
        return TRUE;
    if (!(layout->fields & RL_PERF_TID)) {
        header->comm = header->task;
        header->tid = RL_NONE;
    }
    if (fields_of(header) != (layout->fields & ~(guint)(RL_PERF_FRAMES | RL_PERF_CHAINS)))
        return FALSE;
    if (header->timed)
        return TRUE;
    if (layout->fields & RL_PERF_CHAINS)
        return header->event.length > 0 || !rl_perf_is_source_line(line);
    if (header->tid != RL_NONE && header->event.length > 0)
        return TRUE;
    return layout->fields & RL_PERF_FRAMES ? rl_perf_find_frame(header->payload, &frame)
                                           : is_bare(header, line);
}

/* A frame that has lost its padding. Without call chains, the rest of a wrapped sample looks the
 * same. */
static gboolean is_unpadded_frame(RlSlice line, const RlPerfLayout *layout)
{
    RlPerfFrame frame;
    return rl_perf_parse_frame(line, &frame) && frame.symbol.length > 0 &&
           (*line.at == '\t' || (layout && layout->fields & RL_PERF_CHAINS && frame.module.at &&
                                 frame.address.length > 3));
}

gboolean rl_perf_fits(RlSlice line, gconstpointer layout)
{
    RlPerfFrame frame;
    if (rl_slice_trim(line).length == 0)
        return FALSE;
    if (is_chain_line(line) || is_unpadded_frame(line, layout) || rl_perf_is_source_line(line) ||
        *line.at == '|' ||
        (*line.at == ' ' && rl_slice_trim(rl_perf_without_trailer(line)).length == 0))
        return TRUE;
    RlPerfHeader header = rl_perf_parse_header(line);
    const gboolean padded = rl_slice_ends_with(line, " ");
    if (layout)
        return rl_perf_layout_takes(layout, &header, line) &&
               (rl_perf_header_is_certain(&header) || padded || header.payload.length > 0);
    return (header.timed && header.task.length > 0) || rl_perf_find_frame(header.payload, &frame);
}
