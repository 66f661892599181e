/* Picks uuencoded lines out of a log.
 *
 * Any prefix of one width before the lines is removed. Reading stops at a line that lost
 * characters. */
#include "uuencoded.h"

#include <archive.h>

#include "formats/text/lines.h"

#define BATCH_BYTES ((gsize)48 * 1024)
#define LONGEST_LINE 128U
#define FULL_UU_LINE 61U
/* Half a line: more of the alphabet in a row than another program's message has. */
#define RUN_OF_DATA 30U

typedef struct {
    gboolean base64;
    gsize lead; /* of a prefix that is no known stamp, and that the data's lines have too */
    RlSlice name;
} Header;

struct RlUuencoded {
    RlLines log;
    gboolean base64, at_header;
    gboolean last_seen; /* only the last line is short */
    gsize lead, width;
    GString *name, *batch;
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

/* A part of a line of base64 can pass for a short one, so only a full line is surely whole. */
static gboolean fits(RlSlice line, gconstpointer unused)
{
    Header header;
    return as_data(line, FALSE).length == FULL_UU_LINE ||
           as_data(line, TRUE).length >= FULL_UU_LINE - 1 || parse_header(line, &header);
}

static RlSlice without_lead(RlSlice line, gsize lead)
{
    lead = MIN(lead, line.length);
    return (RlSlice){line.at + lead, line.length - lead};
}

static gboolean is_header(const RlLines *log, RlSlice line, Header *header)
{
    if (!parse_header(line, header))
        return FALSE;
    g_auto(RlLines) ahead = {0};
    rl_lines_peek(&ahead, log->input, fits, NULL);
    /* A message may come before the data. */
    for (guint i = 0; i < 4 && rl_lines_next(&ahead, &line); i++) {
        /* Then only a prompt stood before the header. */
        if (as_data(line, header->base64).length >= RUN_OF_DATA)
            header->lead = 0;
        if (as_data(without_lead(line, header->lead), header->base64).length >= RUN_OF_DATA)
            return TRUE;
    }
    return FALSE;
}

static gboolean take_header(RlUuencoded *self, RlSlice line)
{
    Header header;
    if (!is_header(&self->log, line, &header))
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
    g_auto(RlLines) head = {0};
    rl_lines_peek(&head, log, fits, NULL);
    Header header;
    for (RlSlice line; rl_lines_next(&head, &line);) {
        if (!is_header(&head, line, &header))
            continue;
        RlUuencoded *self = g_new0(RlUuencoded, 1);
        rl_lines_open(&self->log, log, fits, NULL);
        self->name = g_string_new(NULL);
        self->batch = g_string_new(NULL);
        return self;
    }
    return NULL;
}

void rl_uuencoded_free(RlUuencoded *self)
{
    rl_lines_clear(&self->log);
    g_string_free(self->name, TRUE);
    g_string_free(self->batch, TRUE);
    g_free(self);
}

const char *rl_uuencoded_next(RlUuencoded *self)
{
    for (RlSlice line; !self->at_header; take_header(self, line))
        if (!rl_lines_next(&self->log, &line))
            return NULL;
    self->at_header = self->last_seen = FALSE;
    self->width = self->base64 ? 0 : FULL_UU_LINE;
    return self->name->str;
}

/* Adds the line to the batch if it is data. */
static RlDecodeStatus take_line(RlUuencoded *self, RlSlice line)
{
    const RlSlice data = as_data(line, self->base64);
    if (rl_slice_is(rl_slice_chomp(line, ' '), self->base64 ? "====" : "end"))
        return RL_DECODE_END;
    if (data.length > 1 && !self->last_seen) {
        self->width = MAX(self->width, data.length);
        self->last_seen = data.length < self->width;
        g_string_append_c(g_string_append_len(self->batch, data.at, (gssize)data.length), '\n');
    } else if (data.length > 1 || longest_run(line, self->base64) >= RUN_OF_DATA) {
        return rl_input_length(self->log.input) > 0 ? RL_DECODE_DAMAGED : RL_DECODE_CUT;
    }
    return RL_DECODE_MORE;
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
    for (RlSlice line; status == RL_DECODE_MORE && self->batch->len < BATCH_BYTES;)
        status = !rl_lines_next(&self->log, &line) || take_header(self, line)
                     ? RL_DECODE_CUT
                     : take_line(self, without_lead(line, self->lead));
    const gssize decoded = self->batch->len > 0 ? decode_batch(self) : 0;
    *bytes = self->decoded;
    *length = (gsize)MAX(decoded, 0);
    return decoded < 0 ? RL_DECODE_DAMAGED : status;
}
