/* Picks uuencoded lines out of a log, joining those that a kernel message broke. */
#include "uuencoded.h"

#include <archive.h>

#include "kernel-stamp.h"

#define BATCH_BYTES ((gsize)48 * 1024)
#define LONGEST_LINE 128U
#define FULL_UU_LINE 61U
/* Half a line: more of the alphabet in a row than another program's message has. */
#define RUN_OF_DATA 30U

typedef struct {
    const char *text;
    gsize length;
} Line;

typedef struct {
    gboolean base64;
    gsize lead; /* what the terminal wrote before each line, such as the time */
    Line name;
} Header;

struct RlUuencoded {
    RlInput *log;
    gboolean base64, at_header;
    gboolean last_seen; /* only the last line is short */
    gsize lead, width;
    GString *name, *piece, *batch;
    guint8 decoded[BATCH_BYTES];
};

static gboolean parse_header(Line line, Header *header)
{
    const char *begin = rl_find_text(line.text, line.length, "begin"),
               *end = line.text + line.length;
    if (!begin)
        return FALSE;
    header->base64 = rl_has_prefix(begin, (gsize)(end - begin), "begin-base64");
    header->lead = (gsize)(begin - line.text);
    const char *mode = begin + strlen(header->base64 ? "begin-base64" : "begin"), *at = mode;
    if (at == end || *at++ != ' ')
        return FALSE;
    while (at < end && *at >= '0' && *at <= '7')
        at++;
    if (at - mode < 2 || end - at < 2 || *at != ' ')
        return FALSE;
    header->name = (Line){at + 1, (gsize)(end - at - 1)};
    return TRUE;
}

static gsize longest_run(Line line, gboolean base64)
{
    gsize longest = 0;
    for (gsize i = 0, run = 0; i < line.length; i++) {
        const char c = line.text[i];
        const gboolean fits =
            base64 ? g_ascii_isalnum(c) || c == '+' || c == '/' || c == '=' : c >= ' ' && c <= '`';
        run = fits ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return longest;
}

/* Empty if it is no whole line of data. Some terminals add spaces at the end. */
static Line as_data(Line line, gboolean base64)
{
    const gsize wanted =
        base64 || line.length == 0 ? 0 : 1 + ((gsize)((*line.text - ' ') & 63) + 2) / 3 * 4;
    while (line.length > wanted && line.text[line.length - 1] == ' ')
        line.length--;
    const gboolean whole = base64 ? line.length % 4 == 0 : line.length == wanted;
    return whole && line.length <= LONGEST_LINE && longest_run(line, base64) == line.length
               ? line
               : (Line){0};
}

static Line without_lead(Line line, gsize lead)
{
    lead = MIN(lead, line.length);
    return (Line){line.text + lead, line.length - lead};
}

/* Sets the lead to that of the data. FALSE if no data follows the header. */
static gboolean data_follows(const RlInput *log, Header *header)
{
    RlInput ahead = {.at = log->at, .end = log->end, .ended = TRUE};
    Line line;
    /* A message may come between. */
    for (guint i = 0; i < 4 && (line.text = rl_input_line(&ahead, &line.length)); i++) {
        if (as_data(without_lead(line, header->lead), header->base64).length >= RUN_OF_DATA)
            return TRUE;
        if (as_data(line, header->base64).length >= RUN_OF_DATA) {
            header->lead = 0;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean take_header(RlUuencoded *self, const RlInput *log, Line line)
{
    Header header;
    if (!parse_header(line, &header) || !data_follows(log, &header))
        return FALSE;
    g_string_append_len(g_string_truncate(self->name, 0), header.name.text,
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
    for (Line line; (line.text = rl_input_line(&head, &line.length));) {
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
    for (Line line; !self->at_header; take_header(self, self->log, line))
        if (!(line.text = rl_input_line(self->log, &line.length)))
            return NULL;
    self->at_header = self->last_seen = FALSE;
    self->width = self->base64 ? 0 : FULL_UU_LINE;
    g_string_truncate(self->piece, 0);
    return self->name->str;
}

static gboolean is_word(Line line, const char *word)
{
    while (line.length > 0 && line.text[line.length - 1] == ' ')
        line.length--;
    return line.length == strlen(word) && rl_has_prefix(line.text, line.length, word);
}

/* Adds the line to the batch if it is data. A kernel message leaves a piece for the next to end. */
static RlDecodeStatus take_line(RlUuencoded *self, Line line)
{
    const gsize held = self->piece->len;
    g_string_append_len(self->piece, line.text, (gssize)line.length);
    line = (Line){self->piece->str, self->piece->len};
    const Line data = as_data(line, self->base64);
    const char *message = data.length ? NULL
                                      : rl_find_kernel_message(without_lead(line, held).text,
                                                               line.text + line.length);
    RlDecodeStatus status = RL_DECODE_MORE;
    if (is_word(line, self->base64 ? "====" : "end")) {
        status = RL_DECODE_END;
    } else if (data.length > 1 && !self->last_seen) {
        self->width = MAX(self->width, data.length);
        self->last_seen = data.length < self->width;
        g_string_append_c(g_string_append_len(self->batch, data.text, (gssize)data.length), '\n');
    } else if (message ? message > line.text + LONGEST_LINE
                       : data.length > 1 || (held > 0 && !data.length) ||
                             longest_run(line, self->base64) >= RUN_OF_DATA) {
        status = rl_input_fill(self->log, 1) > 0 ? RL_DECODE_DAMAGED : RL_DECODE_CUT;
    }
    g_string_truncate(self->piece, message ? (gsize)(message - line.text) : 0);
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
    for (Line line; status == RL_DECODE_MORE && self->batch->len < BATCH_BYTES;) {
        line.text = rl_input_line(self->log, &line.length);
        status = !line.text || take_header(self, self->log, line)
                     ? RL_DECODE_CUT
                     : take_line(self, without_lead(line, self->lead));
    }
    const gssize decoded = self->batch->len > 0 ? decode_batch(self) : 0;
    *bytes = self->decoded;
    *length = (gsize)MAX(decoded, 0);
    return decoded < 0 ? RL_DECODE_DAMAGED : status;
}
