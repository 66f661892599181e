/* Reads a Windows event trace (.etl): buffers end to end, each plain or compressed and full of
 * records. The first record describes the recording. */
#include "etl.h"

#include "formats/io/container.h"

#define BUFFER_HEADER 72U
#define FIRST_BUFFER 4U /* its type */
#define COMPRESSED 0x40U
#define RECORD_ALIGNMENT 8U
#define RECORD_MARK 0xc0U
#define END_OF_RECORDS G_MAXUINT32
#define EVENT_32 0x12U /* types of records, by the bits in their pointers */
#define EVENT_64 0x13U

#define MAX_BUFFER_BYTES (16U << 20)
/* Beyond one buffer's worth. Each event has its own time, so real ones pack far less well. */
#define MAX_PACKING 256U
#define MAX_EVENTS 500000000U

typedef struct {
    const RlReading *reading;
    guint64 zero; /* the clock's reading when the recording began */
    double ns_per_count;
    guint32 buffers_written; /* G_MAXUINT32 if the recording was never stopped */
    guint64 offset;          /* of the buffer being read */
    guint64 unpacked_bytes;
    RlArray stored, unpacked; /* bytes: that buffer's, after its header */
    RlArray found;            /* RlEtlEvent */
} Reader;

/* There is no magic number, but the first buffer and the first record are of their own types. */
static gboolean recognise(const RlInput *input)
{
    const guint8 *at = input->at;
    return (rl_input_has(input, BUFFER_HEADER + 2, "\x01\xc0", 2) ||
            rl_input_has(input, BUFFER_HEADER + 2, "\x02\xc0", 2)) &&
           rl_etl_u16(at + 54) == FIRST_BUFFER && rl_etl_u32(at) > BUFFER_HEADER &&
           rl_etl_u32(at) <= MAX_BUFFER_BYTES;
}

static RlNotice *notice_of(const Reader *reader, RlNoticeKind kind)
{
    return rl_builder_notice(reader->reading->builder, kind);
}

static void count(const Reader *reader, RlNoticeKind kind)
{
    rl_notice_count(notice_of(reader, kind), RL_AT_NOWHERE, 0);
}

static void count_damage(const Reader *reader)
{
    rl_notice_count(notice_of(reader, RL_NOTICE_BAD_BUFFER), RL_AT_BYTE, reader->offset);
}

static void fail(const Reader *reader, const char *message)
{
    rl_builder_fail(reader->reading->builder,
                    g_error_new_literal(RL_ERROR, RL_ERROR_UNREADABLE, message));
}

/* Takes the clock and the totals from the first record. FALSE if it cannot be used. */
static gboolean read_description(Reader *reader)
{
    const RlInput *input = reader->reading->input;
    const gsize start = BUFFER_HEADER + 32;
    if (rl_input_length(input) < start + 248 + 28)
        return FALSE;
    const guint8 *fields = input->at + start;
    const guint32 pointer_size = rl_etl_u32(fields + 44);
    const guint8 *clock = fields + (pointer_size == 4 ? 240 : 248);
    /* By the clock's number: the performance counter, the system's time and the CPU's cycles. */
    const double hertz[] = {0, (double)rl_etl_number(clock + 8, 8), 1e7,
                            1e6 * rl_etl_u32(fields + 52)};
    const guint32 which = rl_etl_u32(clock + 24);
    if ((pointer_size != 4 && pointer_size != 8) || which >= G_N_ELEMENTS(hertz) ||
        hertz[which] <= 0)
        return FALSE;
    reader->zero = rl_etl_number(input->at + BUFFER_HEADER + 16, 8);
    reader->ns_per_count = (double)RL_SECOND / hertz[which];
    const gboolean has_end_time = rl_etl_number(fields + 16, 8) != 0;
    reader->buffers_written = has_end_time ? rl_etl_u32(fields + 36) : G_MAXUINT32;
    notice_of(reader, RL_NOTICE_WINDOWS_LOST)->count = rl_etl_u32(fields + 48);
    return TRUE;
}

static void read_event(Reader *reader, const guint8 *record, gsize size)
{
    RlBuilder *builder = reader->reading->builder;
    RlEtlEvent event;
    const RlEtlDecoding result = rl_etl_decode(record, size, record[2] == EVENT_32 ? 4 : 8, &event);
    if (result == RL_ETL_NOT_SHOWN) {
        count(reader, RL_NOTICE_NOT_SHOWN);
    } else if (result == RL_ETL_UNKNOWN_LAYOUT) {
        count(reader, RL_NOTICE_UNKNOWN_LAYOUT);
        RlNotice *notice = notice_of(reader, RL_NOTICE_UNKNOWN_LAYOUT);
        if (!notice->detail)
            notice->detail = g_strdup_printf(_("the first is DxgKrnl %u, version %u"),
                                             rl_etl_u16(record + 40), record[42]);
    } else if (reader->found.length == MAX_EVENTS) {
        rl_builder_refuse(builder, _("events of the GPU"), MAX_EVENTS);
    } else {
        const gint64 counts = (gint64)(rl_etl_number(record + 16, 8) - reader->zero);
        event.ns = rl_round_ns((double)counts * reader->ns_per_count);
        rl_builder_need(builder, rl_array_append(&reader->found, &event, sizeof event));
    }
}

/* FALSE if it stops at something that is not a whole record. */
static gboolean read_records(Reader *reader, const guint8 *bytes, gsize length)
{
    for (gsize at = 0; at + RECORD_ALIGNMENT <= length;) {
        const guint8 *record = bytes + at, type = record[2];
        if (rl_etl_u32(record) == END_OF_RECORDS)
            break;
        const gboolean is_event = type == EVENT_32 || type == EVENT_64;
        const gboolean is_kernels = (type >= 1 && type <= 4) || type == 0x10 || type == 0x11;
        const gsize size = rl_etl_u16(record + (is_kernels ? 4 : 0));
        if ((record[3] & RECORD_MARK) != RECORD_MARK || size > length - at ||
            size < (is_event ? RL_ETL_EVENT_HEADER : RECORD_ALIGNMENT))
            return FALSE;
        if (is_event)
            read_event(reader, record, size);
        at += (size + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
    }
    return TRUE;
}

/* The stored buffer should unpack to `length` bytes. FALSE if it is damaged. */
static gboolean read_compressed(Reader *reader, gsize length)
{
    RlBuilder *builder = reader->reading->builder;
    reader->unpacked_bytes += length;
    if (length > MAX_BUFFER_BYTES)
        rl_builder_refuse(builder, _("bytes in one buffer"), MAX_BUFFER_BYTES);
    else if (reader->unpacked_bytes > MAX_BUFFER_BYTES + MAX_PACKING * reader->offset)
        rl_builder_refuse(builder, _("bytes unpacked from each byte of the file"), MAX_PACKING);
    reader->unpacked.length = 0;
    guint8 *out = rl_builder_error(builder) ? NULL : rl_array_extend(&reader->unpacked, length, 1);
    if (!rl_builder_need(builder, out != NULL))
        return FALSE;
    const guint8 *packed = reader->stored.data;
    const gsize got = rl_etl_unpack(packed, packed + reader->stored.length, out, length);
    return read_records(reader, out, got) && got == length;
}

/* A buffer can be larger than the input's window, so it is copied. FALSE if there is less. */
static gboolean store(Reader *reader, gsize length)
{
    RlInput *input = reader->reading->input;
    RlArray *stored = &reader->stored;
    stored->length = 0;
    while (stored->length < length && rl_input_fill(input, 1) > 0) {
        const gsize part = MIN(rl_input_length(input), length - stored->length);
        if (!rl_builder_need(reader->reading->builder,
                             rl_array_append_all(stored, input->at, part, 1)))
            break;
        input->at += part;
    }
    return stored->length == length;
}

/* Reads what there is of the next buffer. FALSE if that is not all of one. */
static gboolean read_buffer(Reader *reader)
{
    RlInput *input = reader->reading->input;
    if (rl_input_fill(input, BUFFER_HEADER + 1) <= BUFFER_HEADER)
        return FALSE;
    reader->offset = rl_input_offset(input, input->at);
    const guint32 size = rl_etl_u32(input->at), used = rl_etl_u32(input->at + 48);
    const gboolean compressed = (rl_etl_u16(input->at + 52) & COMPRESSED) != 0;
    if (size <= BUFFER_HEADER || size > MAX_BUFFER_BYTES || used < BUFFER_HEADER ||
        (!compressed && used > size)) {
        /* Only its size leads to the next buffer. Room that was never written is no damage. */
        if (rl_input_skip_padding(input))
            count_damage(reader);
        return FALSE;
    }
    input->at += BUFFER_HEADER;
    const gboolean whole = store(reader, size - BUFFER_HEADER);
    if (rl_builder_error(reader->reading->builder))
        return FALSE;
    const gsize length = used - BUFFER_HEADER;
    const gboolean sound =
        compressed ? read_compressed(reader, length)
                   : read_records(reader, reader->stored.data, MIN(length, reader->stored.length));
    if (!whole)
        count(reader, RL_NOTICE_TRACE_CUT);
    else if (!sound)
        count_damage(reader);
    return whole;
}

static void read_buffers(Reader *reader)
{
    RlBuilder *builder = reader->reading->builder;
    guint64 buffers = 0;
    for (; !rl_builder_error(builder) && read_buffer(reader); buffers++)
        rl_builder_check(builder, reader->reading->progress);
    if (notice_of(reader, RL_NOTICE_BAD_BUFFER)->count > 0 ||
        notice_of(reader, RL_NOTICE_TRACE_CUT)->count > 0)
        return;
    if (buffers < reader->buffers_written)
        count(reader, RL_NOTICE_TRACE_CUT);
    else if (reader->found.length + notice_of(reader, RL_NOTICE_UNKNOWN_LAYOUT)->count == 0)
        fail(
            reader,
            _("This Windows event trace has no presents, vsyncs or GPU packets, which are all that Rankline reads in one. As administrator, run “xperf -start gpu -on Microsoft-Windows-DxgKrnl -f gpu.etl”, then the program, then “xperf -stop gpu”. Or record with GPUView’s log.cmd."));
}

static void read_etl(const RlReading *reading)
{
    Reader reader = {.reading = reading};
    if (rl_has_only_crlf(reading->input))
        rl_builder_fail(reading->builder, rl_text_mode_error());
    else if (!read_description(&reader))
        fail(
            &reader,
            _("The header of this Windows event trace is cut short or damaged, or names an unknown clock. Copy the file again, in binary mode."));
    else
        read_buffers(&reader);
    rl_array_clear(&reader.stored);
    rl_array_clear(&reader.unpacked);
    rl_etl_build(reading, &reader.found);
}

const RlFormat rl_format_etl = {"etl", recognise, read_etl, TRUE};
