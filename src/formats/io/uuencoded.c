/* Picks uuencoded lines out of a log, joining those that a kernel message broke. */
#include "uuencoded.h"

#include <archive.h>

#include "formats/text/slice.h"
#include "kernel-stamp.h"

#define BATCH_BYTES ((gsize)48 * 1024)
#define LONGEST_LINE 128U
#define FULL_UU_LINE 61U
/* Half a line: more of the alphabet in a row than another program's message has. */
#define RUN_OF_DATA 30U

typedef struct {
    gboolean base64;
    gsize lead; /* what the terminal wrote before each line, such as the time */
    RlSlice name;
} Header;

struct RlUuencoded {
    RlInput *log;
    gboolean base64, at_header;
    gboolean last_seen; /* only the last line is short */
    gsize lead, width;
    GString *name, *piece, *batch;
    guint8 decoded[BATCH_BYTES];
};

static gboolean parse_header(RlSlice line, Header *header)
{
    RlSlice rest = line;
    if (!rl_slice_skip_past(&rest, "begin"))
        return FALSE;
    header->lead = line.length - rest.length - strlen("begin");
    header->base64 = rl_slice_skip(&rest, "-base64");
    const gboolean has_mode = rl_slice_skip(&rest, " ") &&
                              rl_slice_take_any(&rest, "01234567").length > 0 &&
                              rl_slice_skip(&rest, " ");
    header->name = rest;
    return has_mode && rest.length > 0;
}

static gsize longest_run(RlSlice line, gboolean base64)
{
    gsize longest = 0;
    for (gsize i = 0, run = 0; i < line.length; i++) {
        const char c = line.at[i];
        const gboolean fits =
            base64 ? g_ascii_isalnum(c) || c == '+' || c == '/' || c == '=' : c >= ' ' && c <= '`';
        run = fits ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return longest;
}

/* Empty if it is no whole line of data. Some terminals add spaces at the end. */
static RlSlice as_data(RlSlice line, gboolean base64)
{
    const gsize wanted =
        base64 || line.length == 0 ? 0 : 1 + ((gsize)((*line.at - ' ') & 63) + 2) / 3 * 4;
    while (line.length > wanted && line.at[line.length - 1] == ' ')
        line.length--;
    const gboolean whole = base64 ? line.length % 4 == 0 : line.length == wanted;
    return whole && line.length <= LONGEST_LINE && longest_run(line, base64) == line.length
               ? line
               : (RlSlice){0};
}

static RlSlice without_lead(RlSlice line, gsize lead)
{
    lead = MIN(lead, line.length);
    return (RlSlice){line.at + lead, line.length - lead};
}

/* Sets the lead to that of the data. FALSE if no data follows the header. */
static gboolean data_follows(const RlInput *log, Header *header)
{
    RlInput ahead = {.at = log->at, .end = log->end, .ended = TRUE};
    RlSlice line;
    /* A message may come between. */
    for (guint i = 0; i < 4 && (line.at = rl_input_line(&ahead, &line.length)); i++) {
        if (as_data(without_lead(line, header->lead), header->base64).length >= RUN_OF_DATA)
            return TRUE;
        if (as_data(line, header->base64).length >= RUN_OF_DATA) {
            header->lead = 0;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean take_header(RlUuencoded *self, const RlInput *log, RlSlice line)
{
    Header header;
    if (!parse_header(line, &header) || !data_follows(log, &header))
        return FALSE;
    g_string_append_len(g_string_truncate(self->name, 0), header.name.at,
                        (gssize)header.name.length);
    self->base64 = header.base64;
    self->lead = header.lead;
    self->at_header = TRUE;
    return TRUE;
}

RlUuencoded *rl_uuencoded_new(RlInput *log)
{
    RlInput head = {.at = log->at, .end = log->end, .ended = TRUE};
    Header header;
    for (RlSlice line; (line.at = rl_input_line(&head, &line.length));) {
        if (!parse_header(line, &header) || !data_follows(&head, &header))
            continue;
        RlUuencoded *self = g_new0(RlUuencoded, 1);
        self->log = log;
        self->name = g_string_new(NULL);
        self->piece = g_string_new(NULL);
        self->batch = g_string_new(NULL);
        return self;
    }
    return NULL;
}

void rl_uuencoded_free(RlUuencoded *self)
{
    g_string_free(self->name, TRUE);
    g_string_free(self->piece, TRUE);
    g_string_free(self->batch, TRUE);
    g_free(self);
}

const char *rl_uuencoded_next(RlUuencoded *self)
{
    for (RlSlice line; !self->at_header; take_header(self, self->log, line))
        if (!(line.at = rl_input_line(self->log, &line.length)))
            return NULL;
    self->at_header = self->last_seen = FALSE;
    self->width = self->base64 ? 0 : FULL_UU_LINE;
    g_string_truncate(self->piece, 0);
    return self->name->str;
}

/* Adds the line to the batch if it is data. A kernel message leaves a piece for the next to end. */
static RlDecodeStatus take_line(RlUuencoded *self, RlSlice line)
{
    const gsize held = self->piece->len;
    g_string_append_len(self->piece, line.at, (gssize)line.length);
    line = (RlSlice){self->piece->str, self->piece->len};
    const RlSlice data = as_data(line, self->base64);
    const char *message =
        data.length ? NULL
                    : rl_find_kernel_message(without_lead(line, held).at, line.at + line.length);
    RlDecodeStatus status = RL_DECODE_MORE;
    if (rl_slice_is(rl_slice_chomp(line, ' '), self->base64 ? "====" : "end")) {
        status = RL_DECODE_END;
    } else if (data.length > 1 && !self->last_seen) {
        self->width = MAX(self->width, data.length);
        self->last_seen = data.length < self->width;
        g_string_append_c(g_string_append_len(self->batch, data.at, (gssize)data.length), '\n');
    } else if (message ? message > line.at + LONGEST_LINE
                       : data.length > 1 || (held > 0 && !data.length) ||
                             longest_run(line, self->base64) >= RUN_OF_DATA) {
        status = rl_input_fill(self->log, 1) > 0 ? RL_DECODE_DAMAGED : RL_DECODE_CUT;
    }
    g_string_truncate(self->piece, message ? (gsize)(message - line.at) : 0);
    return status;
}

/* Each batch is a whole file to libarchive, which would drop the last part of one that is cut. */
static gssize decode_batch(RlUuencoded *self)
{
    struct archive *archive = archive_read_new();
    struct archive_entry *entry;
    g_string_prepend(self->batch, self->base64 ? "begin-base64 644 x\n" : "begin 644 x\n");
    g_string_append(self->batch, self->base64 ? "====\n" : "`\nend\n");
    const gssize length =
        archive && archive_read_support_format_raw(archive) == ARCHIVE_OK &&
                archive_read_append_filter(archive, ARCHIVE_FILTER_UU) == ARCHIVE_OK &&
                archive_read_open_memory(archive, self->batch->str, self->batch->len) ==
                    ARCHIVE_OK &&
                archive_read_next_header(archive, &entry) == ARCHIVE_OK
            ? archive_read_data(archive, self->decoded, BATCH_BYTES)
            : -1;
    archive_read_free(archive);
    return length;
}

RlDecodeStatus rl_uuencoded_read(RlUuencoded *self, const guint8 **bytes, gsize *length)
{
    RlDecodeStatus status = RL_DECODE_MORE;
    g_string_truncate(self->batch, 0);
    for (RlSlice line; status == RL_DECODE_MORE && self->batch->len < BATCH_BYTES;) {
        line.at = rl_input_line(self->log, &line.length);
        status = !line.at || take_header(self, self->log, line)
                     ? RL_DECODE_CUT
                     : take_line(self, without_lead(line, self->lead));
    }
    const gssize decoded = self->batch->len > 0 ? decode_batch(self) : 0;
    *bytes = self->decoded;
    *length = (gsize)MAX(decoded, 0);
    return decoded < 0 ? RL_DECODE_DAMAGED : status;
}
