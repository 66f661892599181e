/* Reads profile.database, keeping all that can be trusted of a damaged one. */
#include "database.h"
#include "reader.h"

#define BATCH 512U
/* A record is judged by the three after it, and is dropped if garbage follows it. */
#define LOOKAHEAD 4U
#define RESYNC_RECORDS 4U
#define BUFFER_FLUSH_BYTES ((guint64)28 << 20)
#define BUFFER_BYTES ((guint64)32 << 20)
#define DRIFT_OPEN_CALLS 64U
#define DRIFT_REPEATS 8U

typedef struct {
    RlInput *input;
    RlBuilder *builder;
    gboolean swapped;
    guint64 good_tick;
    RlMap functions;  /* by id */
    gboolean bare_lf; /* seen an LF with no CR before it: this is no text-mode copy */
    guint64 flushed;  /* the offset where the driver last wrote out its buffer */
    guint32 orphans;  /* exits that may belong to calls lost in a gap */
    guint count;      /* records in the batch */
    gboolean orderly; /* its ticks ascend, and its functions are all filled in */
    const guint8 *bounds[BATCH + 1];
    RlRecord records[BATCH];
} Reader;

static void notice_at(const Reader *reader, RlNoticeKind kind, const guint8 *at)
{
    rl_notice_count(rl_builder_notice(reader->builder, kind), RL_AT_BYTE,
                    rl_input_offset(reader->input, at));
}

/* Inlined once for each byte order. */
static inline __attribute__((always_inline)) gssize split_in_order(Reader *reader, gboolean swapped)
{
    const guint8 *at = reader->input->at, *const end = reader->input->end;
    const guint8 *const near_end = end - MIN(end - at, RL_ENTER_BYTES);
    const RlMap functions = reader->functions;
    gboolean orderly = TRUE;
    guint64 last = 0;
    gsize count = 0;
    gssize size = 1;
    for (reader->bounds[0] = at; count < BATCH; count++) {
        guint32 function = RL_LEAVE;
        if (G_LIKELY(at < near_end) && *at == RL_TYPE_LEAVE) {
            at += RL_LEAVE_BYTES;
        } else if (G_LIKELY(at < near_end && *at == RL_TYPE_ENTER &&
                            (function = rl_map_get(&functions,
                                                   rl_record_id(at + RL_ENTER_BYTES, swapped))) !=
                                RL_NONE)) {
            at += RL_ENTER_BYTES;
        } else if ((size = rl_record_size(at, end)) > 0) {
            orderly = FALSE;
            at += size;
        } else {
            break;
        }
        const guint64 tick = rl_record_tick(at, swapped);
        orderly = G_UNLIKELY(tick < last) ? FALSE : orderly;
        reader->bounds[count + 1] = at;
        reader->records[count] = (RlRecord){(gint64)(last = tick), function};
    }
    reader->count = (guint)count;
    reader->orderly = orderly && last < RL_MAX_TICK;
    return size;
}

/* Finds the bounds, ticks and known functions of the next records. Returns what rl_record_size()
 * says of the one after them: a size if the batch is full. */
static gssize split_batch(Reader *reader)
{
    const gssize next =
        reader->swapped ? split_in_order(reader, TRUE) : split_in_order(reader, FALSE);
    for (guint i = 0; !reader->orderly && i < reader->count; i++)
        reader->records[i].ns = (gint64)MIN((guint64)reader->records[i].ns, RL_MAX_TICK);
    return next;
}

static guint32 name_function(Reader *reader, const guint8 *record, const guint8 *end, guint32 id)
{
    guint32 function;
    if (*record == RL_TYPE_DEFINE) {
        function = rl_builder_function(reader->builder, (const char *)record + 1,
                                       (gsize)(end - record) - RL_ENTER_BYTES - 1);
    } else {
        char name[16];
        function = rl_builder_function(reader->builder, name,
                                       (gsize)g_snprintf(name, sizeof name, "0x%08x", id));
        notice_at(reader, RL_NOTICE_UNNAMED, record);
    }
    rl_builder_need(reader->builder, rl_map_set(&reader->functions, id, function));
    return function;
}

static inline guint32 function_of(Reader *reader, const guint8 *record, const guint8 *end)
{
    if (*record == RL_TYPE_LEAVE)
        return RL_LEAVE;
    const guint32 id = rl_record_id(end, reader->swapped);
    const guint32 function = rl_map_get(&reader->functions, id);
    return G_LIKELY(function != RL_NONE && *record == RL_TYPE_ENTER)
               ? function
               : name_function(reader, record, end, id);
}

static gint64 median_of_three(const RlRecord *three)
{
    const gint64 low = MIN(three[0].ns, three[1].ns), high = MAX(three[0].ns, three[1].ns);
    return CLAMP(three[2].ns, low, high);
}

/* Mends the tick of record `i` if it is wild. `known` records of the batch can be trusted. */
static void tame_tick(Reader *reader, guint i, guint known)
{
    RlRecord *record = &reader->records[i];
    const gboolean first = i == 0 && reader->builder->last_ns == G_MININT64;
    const gint64 before = first ? (gint64)MIN(reader->good_tick, RL_MAX_TICK - 1)
                                : MAX(reader->builder->last_ns, i ? record[-1].ns : 0);
    gint64 limit = RL_MAX_TICK - 1;
    if (i + 3 < known)
        limit = MIN(limit, median_of_three(record + 1));
    else if (i + 1 < known && reader->records[known - 1].ns >= before)
        limit = MIN(limit, MAX(record[1].ns, reader->records[known - 1].ns));
    else if (reader->builder->track->n_records + i >= 2 * LOOKAHEAD)
        limit = MIN(limit, before + RL_HOUR); /* no record is left to confirm a jump */
    if (record->ns > limit && (first || record->ns > before)) {
        record->ns = first ? MIN(limit, MAX(before, 0)) : before;
        if (first && i + 1 < known)
            record->ns = MIN(record->ns, record[1].ns);
        notice_at(reader, RL_NOTICE_WILD_TICK, reader->bounds[i]);
    }
}

static void add_records(Reader *reader, guint from, guint to)
{
    RlBuilder *builder = reader->builder;
    while ((from += (guint)rl_builder_add(builder, reader->records + from, to - from)) < to) {
        RlRecord *record = &reader->records[from];
        if (record->ns < builder->last_ns) {
            record->ns = builder->last_ns;
            notice_at(reader, RL_NOTICE_BACKWARD_TICK, reader->bounds[from]);
        } else if (reader->orphans > 0) {
            reader->orphans--;
            from++;
        } else {
            notice_at(reader, RL_NOTICE_SURPLUS_EXIT, reader->bounds[from++]);
        }
    }
}

static void mark_flush(Reader *reader, guint64 offset)
{
    RlTrack *track = reader->builder->track;
    reader->flushed = offset;
    rl_builder_need(reader->builder, RL_APPEND(&track->flushes, guint32, track->n_records));
}

/* Follows the driver's buffer through the records, to find where it stalled to write it out. */
static void add_records_near_flush(Reader *reader, guint count)
{
    guint added = 0;
    guint32 depth = reader->builder->depth;
    for (guint i = 0; i < count; i++) {
        const guint64 end = rl_input_offset(reader->input, reader->bounds[i + 1]);
        const gboolean overflows = end - reader->flushed > BUFFER_BYTES;
        depth = reader->records[i].function != RL_LEAVE ? depth + 1 : MAX(depth, 1) - 1;
        if (overflows || (depth == 0 && end - reader->flushed > BUFFER_FLUSH_BYTES)) {
            added = i + !overflows;
            add_records(reader, 0, added);
            mark_flush(reader, rl_input_offset(reader->input, reader->bounds[added]));
            break;
        }
    }
    add_records(reader, added, count);
}

static void look_for_bare_lf(Reader *reader, const guint8 *end)
{
    const guint8 *start = reader->input->at;
    for (const guint8 *at = start; !reader->bare_lf && (at = memchr(at, '\n', (gsize)(end - at)));
         at++)
        reader->bare_lf = at == start || at[-1] != '\r';
}

/* Builds and consumes the first `count` records of the batch. */
static void commit(Reader *reader, guint count, guint known)
{
    RlRecord *records = reader->records;
    for (guint i = reader->orderly ? MAX(known, 3) - 3 : 0; i < count; i++) {
        records[i].function = function_of(reader, reader->bounds[i], reader->bounds[i + 1]);
        if (i + 3 >= known || records[i].ns > MIN(records[i + 1].ns, records[i + 2].ns) ||
            records[i].ns == RL_MAX_TICK)
            tame_tick(reader, i, known);
    }
    if (rl_input_offset(reader->input, reader->bounds[count]) - reader->flushed >
        BUFFER_FLUSH_BYTES)
        add_records_near_flush(reader, count);
    else
        add_records(reader, 0, count);
    if (reader->builder->last_ns != G_MININT64)
        reader->good_tick = (guint64)reader->builder->last_ns;
    look_for_bare_lf(reader, reader->bounds[count]);
    reader->input->at = reader->bounds[count];
}

static gboolean refuse_text_mode(Reader *reader, const guint8 *damage)
{
    const RlInput *input = reader->input;
    if (reader->bare_lf || !rl_database_is_text_mode(input->at, damage, input->end, input->ended))
        return FALSE;
    g_set_error_literal(
        &reader->builder->error, RL_ERROR, RL_ERROR_UNREADABLE,
        _("The file was copied in text mode, which put a CR before each LF byte. Copy it again in binary mode: with scp, with FTP’s “binary” command, with ssh without -t, or with adb pull."));
    return TRUE;
}

static void skip_garbage(Reader *reader, guint64 offset)
{
    RlInput *input = reader->input;
    RlBuilder *builder = reader->builder;
    rl_notice_count(rl_builder_notice(builder, RL_NOTICE_GARBAGE), RL_AT_BYTE, offset);
    reader->orphans = rl_track_ranks(builder->track);
    /* Only the first damage can be the one that a text-mode copy made. */
    reader->bare_lf = TRUE;
    rl_builder_gap(builder);
    while (rl_input_fill(input, RL_INPUT_WINDOW) > 0 && !builder->error &&
           !rl_records_follow(input->at, input->end, RESYNC_RECORDS, reader->swapped,
                              reader->good_tick))
        input->at++;
}

/* The batch stops at a byte that begins no record. */
static void handle_damage(Reader *reader)
{
    RlInput *input = reader->input;
    const guint8 *damage = reader->bounds[reader->count];
    const guint64 offset = rl_input_offset(input, damage);
    /* The last record may be torn, and garbage can pass for a record or two before it. */
    guint trusted = MAX(reader->count, 1) - 1;
    for (guint i = 1; i < LOOKAHEAD && trusted > 0; i++, trusted--)
        if (rl_ticks_are_near((guint64)reader->records[trusted - 1].ns,
                              trusted > LOOKAHEAD
                                  ? (guint64)reader->records[trusted - 1 - LOOKAHEAD].ns
                                  : reader->good_tick))
            break;
    commit(reader, trusted, trusted);

    /* Whether the last one is whole depends on what follows, which can be far past the window. */
    const gboolean has_last =
        trusted + 1 == reader->count &&
        rl_ticks_are_near((guint64)reader->records[trusted].ns, reader->good_tick);
    const gsize last_size = has_last ? (gsize)(damage - input->at) : 0;
    g_autofree guint8 *last = g_memdup2(input->at, last_size);
    for (input->at = damage;
         rl_input_fill(input, 1) > 0 && *input->at == 0 && !reader->builder->error;)
        input->at++;
    if (rl_input_length(input) > 0) {
        input->at += rl_input_offset(input, input->at) == offset;
        skip_garbage(reader, offset);
        return;
    }
    *rl_builder_notice(reader->builder, RL_NOTICE_PADDING) =
        (RlNotice){input->end_offset - offset, RL_AT_BYTE, offset, NULL};
    if (has_last) {
        RlInput copy = {.at = last, .end = last + last_size, .end_offset = offset, .ended = TRUE};
        reader->input = &copy;
        split_batch(reader);
        commit(reader, 1, 1);
        reader->input = input;
    }
}

static void notice_drift(const Reader *reader)
{
    RlBuilder *builder = reader->builder;
    g_autofree guint32 *open =
        g_new0(guint32, rl_names_count(&builder->capture->facts->functions) + 1);
    guint32 worst = 0, rank = 0;
    for (guint32 i = 0; i < builder->depth; i++) {
        const guint32 function = rl_builder_open_call(builder, i)->function;
        worst = ++open[function] > open[worst] ? function : worst;
    }
    if (builder->depth < DRIFT_OPEN_CALLS && open[worst] < DRIFT_REPEATS)
        return;
    while (rl_builder_open_call(builder, rank)->function != worst)
        rank++;
    *rl_builder_notice(builder, RL_NOTICE_RANK_DRIFT) =
        (RlNotice){builder->depth, RL_AT_EVENT, rl_builder_open_call(builder, rank)->enter + 1,
                   g_strdup(rl_capture_function(builder->capture, worst))};
}

static void read_batch(Reader *reader)
{
    RlInput *input = reader->input;
    const gssize next = split_batch(reader);
    const guint8 *stop = reader->bounds[reader->count];
    const gboolean window_ran_out =
        !input->ended && (next == RL_RECORD_CUT || input->end - stop < RL_RECORD_MAX_BYTES);
    if (next == RL_RECORD_NAME_TOO_LONG) {
        rl_builder_refuse(reader->builder, _("bytes in one name"), RL_MAX_NAME_BYTES);
    } else if (next > 0 || (window_ran_out && reader->count > LOOKAHEAD)) {
        commit(reader, reader->count - LOOKAHEAD, reader->count);
    } else if (stop < input->end && refuse_text_mode(reader, stop)) {
        return;
    } else if (next == RL_RECORD_INVALID) {
        handle_damage(reader);
    } else {
        commit(reader, reader->count, reader->count);
        if (input->ended && stop < input->end) {
            notice_at(reader, RL_NOTICE_CUT_SHORT, stop);
            input->at = input->end;
        }
    }
}

static gboolean recognise(const RlInput *input)
{
    RlDatabaseHead head;
    return rl_database_examine(input->at, input->end, input->ended, &head) ||
           (rl_input_length(input) > 0 && *input->at == RL_TYPE_DEFINE &&
            rl_database_is_text_mode(input->at, input->end - MIN(rl_input_length(input), 1),
                                     input->end, input->ended));
}

static void read_database(const RlReading *reading)
{
    RlInput *input = reading->input;
    RlDatabaseHead head = {0};
    rl_database_examine(input->at, input->end, input->ended, &head);
    g_autofree Reader *reader = g_new(Reader, 1);
    *reader = (Reader){.input = input,
                       .builder = reading->builder,
                       .swapped = head.swapped,
                       .good_tick = head.tick};
    rl_map_init(&reader->functions);
    rl_builder_begin_track(reading->builder, NULL, FALSE);
    if (head.starts_with_garbage &&
        !refuse_text_mode(reader, input->at + MAX(0, rl_record_size(input->at, input->end))))
        skip_garbage(reader, 0);
    while (!reading->builder->error && rl_input_fill(input, RL_INPUT_WINDOW) > 0)
        read_batch(reader);
    if (!reading->builder->error)
        notice_drift(reader);
    rl_map_clear(&reader->functions);
}

const RlFormat rl_format_database = {"database", recognise, read_database};
