/* Reads profile.database, keeping all that can be trusted of a damaged one.
 *
 * An id's newest name holds. Garbage also drops the record before it, and reading resumes at
 * four records in a row whose ticks lie within an hour. A tick past the median of the next
 * three, or a last one more than an hour ahead, takes its predecessor's. Where the driver
 * flushed its buffer is inferred from the size of the records before. */
#include "database.h"
#include "formats/io/container.h"

/* A record is judged by the three after it, and is dropped if garbage follows it. */
#define LOOKAHEAD 4U
#define BATCH (8 * RL_BLOCK_RECORDS + LOOKAHEAD)
#define RESYNC_RECORDS 4U
#define BUFFER_FLUSH_BYTES ((guint64)28 << 20)
#define BUFFER_BYTES ((guint64)32 << 20)
#define DRIFT_OPEN_CALLS 64U
#define DRIFT_REPEATS 8U

struct RlDatabaseReader {
    RlInput *input;
    RlBuilder *builder;
    gboolean swapped;
    gboolean from_driver; /* or else from rankline-record, which has no buffer to write out */
    guint64 good_tick;
    RlMap functions;  /* by id */
    gboolean bare_lf; /* seen an LF with no CR before it: this is no text-mode copy */
    guint64 flushed;  /* the offset where the driver last wrote out its buffer */
    guint32 orphans;  /* exits that may belong to calls lost in a gap */
    guint count;      /* records in the batch */
    gboolean orderly; /* its ticks ascend, and its functions are all known */
    const guint8 *bounds[BATCH + 1];
    RlBatch
        blocks[BATCH / RL_BLOCK_RECORDS + 1]; /* unless it is orderly, only the ticks are right */
};
typedef RlDatabaseReader Reader;

static inline gint64 *tick_of(Reader *reader, guint i)
{
    return &reader->blocks[i / RL_BLOCK_RECORDS].ticks[i % RL_BLOCK_RECORDS];
}

static void notice_at(const Reader *reader, RlNoticeKind kind, const guint8 *at)
{
    rl_notice_count(rl_builder_notice(reader->builder, kind), RL_AT_BYTE,
                    rl_input_offset(reader->input, at));
}

/* Splits off leaves, and enters of known functions, while their ticks ascend and to the end of a
 * block at most. This is the hottest loop there is, and is inlined once for each byte order. */
G_ALWAYS_INLINE static inline gboolean split_plain(Reader *reader, gboolean swapped)
{
    const RlMap functions = reader->functions;
    RlBatch *block = &reader->blocks[reader->count / RL_BLOCK_RECORDS];
    const gsize first = reader->count % RL_BLOCK_RECORDS, before = reader->count - first;
    const guint8 **bounds = reader->bounds + before, *at = bounds[first];
    const gsize sure = (gsize)(reader->input->end - at) / RL_ENTER_BYTES;
    const gsize end = MIN(MIN(RL_BLOCK_RECORDS, BATCH - before), first + sure);
    guint32 *function = block->functions;
    guint64 last = reader->count ? (guint64)*tick_of(reader, reader->count - 1) : 0, enters = 0;
    gsize i = first;
    for (; i < end; i++) {
        if (*at == RL_TYPE_LEAVE) {
            at += RL_LEAVE_BYTES;
        } else if (G_LIKELY(*at == RL_TYPE_ENTER &&
                            (*function =
                                 rl_map_slot(&functions, rl_record_id(at + RL_ENTER_BYTES, swapped))
                                     ->value) != RL_NONE)) {
            at += RL_ENTER_BYTES;
            enters |= G_GUINT64_CONSTANT(1) << i;
            function++;
        } else {
            break;
        }
        const guint64 tick = rl_record_tick(at, swapped);
        if (G_UNLIKELY(tick < last))
            break;
        bounds[i + 1] = at;
        block->ticks[i] = (gint64)(last = tick);
    }
    block->count = (guint)i;
    block->calls = (guint)(function - block->functions);
    block->enters = enters;
    reader->count = (guint)(before + i);
    reader->orderly &= last < RL_MAX_TICK;
    return i == RL_BLOCK_RECORDS;
}

/* Finds the bounds and ticks of the next records. Returns what rl_record_size() says of the one
 * after them: a size if the batch is full. */
static gssize split_batch(Reader *reader)
{
    gssize size = 1;
    reader->bounds[0] = reader->input->at;
    reader->count = 0;
    reader->orderly = TRUE;
    while (reader->count < BATCH) {
        if ((reader->swapped ? split_plain(reader, TRUE) : split_plain(reader, FALSE)) ||
            reader->count == BATCH)
            continue;
        const guint8 *at = reader->bounds[reader->count];
        if ((size = rl_record_size(at, reader->input->end)) <= 0)
            break;
        reader->orderly = FALSE;
        *tick_of(reader, reader->count) = (gint64)rl_record_tick(at + size, reader->swapped);
        reader->bounds[++reader->count] = at + size;
    }
    for (guint i = 0; !reader->orderly && i < reader->count; i++)
        *tick_of(reader, i) = (gint64)MIN((guint64)*tick_of(reader, i), RL_MAX_TICK);
    return size;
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

static gint64 median_of_three(gint64 a, gint64 b, gint64 c)
{
    return CLAMP(c, MIN(a, b), MAX(a, b));
}

/* Mends the tick of record `i` if it is wild. `known` records of the batch can be trusted. */
static void tame_tick(Reader *reader, guint i, guint known)
{
    gint64 *tick = tick_of(reader, i);
    const gboolean first = i == 0 && rl_builder_last_ns(reader->builder) == G_MININT64;
    const gint64 before =
        first ? (gint64)MIN(reader->good_tick, RL_MAX_TICK - 1)
              : MAX(rl_builder_last_ns(reader->builder), i ? *tick_of(reader, i - 1) : 0);
    gint64 limit = RL_MAX_TICK - 1;
    if (i + 3 < known)
        limit = MIN(limit, median_of_three(*tick_of(reader, i + 1), *tick_of(reader, i + 2),
                                           *tick_of(reader, i + 3)));
    else if (i + 1 < known && *tick_of(reader, known - 1) >= before)
        limit = MIN(limit, MAX(*tick_of(reader, i + 1), *tick_of(reader, known - 1)));
    else if (reader->from_driver && rl_builder_records(reader->builder) >= 2 * LOOKAHEAD)
        limit = MIN(limit, before + RL_HOUR); /* no record is left to confirm a jump */
    if (*tick > limit && (first || *tick > before)) {
        *tick = first ? MIN(limit, MAX(before, 0)) : before;
        if (first && i + 1 < known)
            *tick = MIN(*tick, *tick_of(reader, i + 1));
        notice_at(reader, RL_NOTICE_WILD_TICK, reader->bounds[i]);
    }
}

/* Whether the driver, its buffer reaching to `end`, writes it out when it is at this depth. */
static gboolean is_due_to_flush(const Reader *reader, const guint8 *end, guint32 depth)
{
    return reader->from_driver && rl_input_offset(reader->input, end) - reader->flushed >
                                      (depth == 0 ? BUFFER_FLUSH_BYTES : BUFFER_BYTES);
}

static void mark_flush(Reader *reader, const guint8 *at)
{
    reader->flushed = rl_input_offset(reader->input, at);
    rl_builder_flush(reader->builder);
}

/* Adds one record, mending what is wrong with it and following the driver's buffer. */
static void add_record(Reader *reader, guint i, guint known)
{
    RlBuilder *builder = reader->builder;
    const guint8 *record = reader->bounds[i], *end = reader->bounds[i + 1];
    const guint32 function = function_of(reader, record, end);
    tame_tick(reader, i, known);
    if (is_due_to_flush(reader, end, RL_NONE))
        mark_flush(reader, record);
    if (*tick_of(reader, i) < rl_builder_last_ns(builder))
        notice_at(reader, RL_NOTICE_BACKWARD_TICK, record);
    if (function != RL_LEAVE || rl_builder_depth(builder) > 0)
        rl_builder_put(builder, *tick_of(reader, i), function);
    else if (reader->orphans > 0)
        reader->orphans--;
    else
        notice_at(reader, RL_NOTICE_SURPLUS_EXIT, record);
    if (is_due_to_flush(reader, end, rl_builder_depth(builder)))
        mark_flush(reader, end);
}

/* Whether add_record() has nothing to do for any record of a block but to add it. */
static gboolean is_healthy(const Reader *reader, guint first, guint known)
{
    const RlBatch *block = &reader->blocks[first / RL_BLOCK_RECORDS];
    const guint end = first + RL_BLOCK_RECORDS;
    if (!reader->orderly || end + LOOKAHEAD > known ||
        block->ticks[0] < rl_builder_last_ns(reader->builder))
        return FALSE;
    const int lowest =
        (int)rl_builder_depth(reader->builder) + rl_depth_delta(block->enters, block->count).lowest;
    return lowest >= 0 && !is_due_to_flush(reader, reader->bounds[end], (guint32)lowest);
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
    for (guint first = 0; first < count; first += RL_BLOCK_RECORDS) {
        if (is_healthy(reader, first, known))
            rl_builder_add(reader->builder, &reader->blocks[first / RL_BLOCK_RECORDS]);
        else
            for (guint i = first; i < MIN(first + RL_BLOCK_RECORDS, count); i++)
                add_record(reader, i, known);
    }
    if (rl_builder_last_ns(reader->builder) != G_MININT64)
        reader->good_tick = (guint64)rl_builder_last_ns(reader->builder);
    look_for_bare_lf(reader, reader->bounds[count]);
    reader->input->at = reader->bounds[count];
}

static gboolean refuse_text_mode(Reader *reader, const guint8 *damage)
{
    const RlInput *input = reader->input;
    if (reader->bare_lf || !rl_database_is_text_mode(input->at, damage, input->end, input->ended))
        return FALSE;
    rl_builder_fail(reader->builder, rl_text_mode_error());
    return TRUE;
}

static void skip_garbage(Reader *reader, guint64 offset)
{
    RlInput *input = reader->input;
    RlBuilder *builder = reader->builder;
    rl_notice_count(rl_builder_notice(builder, RL_NOTICE_GARBAGE), RL_AT_BYTE, offset);
    reader->orphans = rl_builder_ranks(builder);
    /* Only the first damage can be the one that a text-mode copy made. */
    reader->bare_lf = TRUE;
    rl_builder_gap(builder);
    while (rl_input_fill(input, RL_INPUT_WINDOW) > 0 && !rl_builder_error(builder) &&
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
        if (rl_ticks_are_near((guint64)*tick_of(reader, trusted - 1),
                              trusted > LOOKAHEAD
                                  ? (guint64)*tick_of(reader, trusted - 1 - LOOKAHEAD)
                                  : reader->good_tick))
            break;
    commit(reader, trusted, trusted);

    /* Whether the last one is whole depends on what follows, which can be far past the window. */
    const gboolean has_last =
        trusted + 1 == reader->count &&
        rl_ticks_are_near((guint64)*tick_of(reader, trusted), reader->good_tick);
    const gsize last_size = has_last ? (gsize)(damage - input->at) : 0;
    g_autofree guint8 *last = g_memdup2(input->at, last_size);
    for (input->at = damage; rl_input_fill(input, 1) > 0 && rl_is_padding(*input->at) &&
                             !rl_builder_error(reader->builder);)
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

/* Ends the track, and names the function that is most often among the calls left open. */
static void notice_drift(RlBuilder *builder)
{
    const guint32 depth = rl_builder_depth(builder), end = rl_builder_records(builder);
    rl_builder_end_track(builder);
    if (rl_builder_error(builder))
        return;
    const RlTrack *track = rl_capture_track(rl_builder_capture(builder), 0);
    g_autofree guint32 *enters = rl_track_find_enclosing(track, end);
    g_autofree guint32 *open =
        g_new0(guint32, rl_names_count(&rl_builder_facts(builder)->functions) + 1);
    guint32 worst = 0, rank = 0;
    for (guint32 i = 0; i < depth; i++) {
        const guint32 function = rl_track_entered(track, enters[i]);
        worst = ++open[function] > open[worst] ? function : worst;
    }
    if (depth < DRIFT_OPEN_CALLS && open[worst] < DRIFT_REPEATS)
        return;
    while (rl_track_entered(track, enters[rank]) != worst)
        rank++;
    *rl_builder_notice(builder, RL_NOTICE_RANK_DRIFT) =
        (RlNotice){depth, RL_AT_EVENT, enters[rank] + 1,
                   g_strdup(rl_capture_function(rl_builder_capture(builder), worst))};
}

/* Returns FALSE, with the batch unconsumed, if that ends at a byte which begins no record. */
static gboolean read_batch(Reader *reader)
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
        return TRUE;
    } else if (next == RL_RECORD_INVALID) {
        return FALSE;
    } else {
        commit(reader, reader->count, reader->count);
        if (input->ended && stop < input->end) {
            notice_at(reader, RL_NOTICE_CUT_SHORT, stop);
            input->at = input->end;
        }
    }
    return TRUE;
}

RlDatabaseReader *rl_database_reader_new(const RlReading *reading, gboolean swapped)
{
    Reader *reader = g_new(Reader, 1);
    *reader = (Reader){
        .input = reading->input, .builder = reading->builder, .swapped = swapped, .bare_lf = TRUE};
    rl_map_init(&reader->functions);
    return reader;
}

void rl_database_reader_free(RlDatabaseReader *reader)
{
    rl_map_clear(&reader->functions);
    g_free(reader);
}

void rl_database_read_run(RlDatabaseReader *reader, guint8 terminator)
{
    reader->orphans = G_MAXUINT32;
    while (!rl_builder_error(reader->builder) &&
           rl_input_fill(reader->input, (gsize)RL_RECORD_MAX_BYTES * 2) > 0) {
        if (read_batch(reader))
            continue;
        const guint8 *stop = reader->bounds[reader->count];
        /* Before anything else, the last record may be torn. */
        const guint whole = reader->count - (reader->count > 0 && *stop != terminator);
        commit(reader, whole, whole);
        reader->input->at = stop;
        return;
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
    Reader *reader = rl_database_reader_new(reading, head.swapped);
    reader->from_driver = TRUE;
    reader->bare_lf = FALSE;
    reader->good_tick = head.tick;
    rl_builder_begin_track(reading->builder, NULL, FALSE);
    if (head.starts_with_garbage &&
        !refuse_text_mode(reader, input->at + MAX(0, rl_record_size(input->at, input->end))))
        skip_garbage(reader, 0);
    while (!rl_builder_error(reading->builder) && rl_input_fill(input, RL_INPUT_WINDOW) > 0)
        if (!read_batch(reader))
            handle_damage(reader);
    notice_drift(reading->builder);
    rl_database_reader_free(reader);
}

const RlFormat rl_format_database = {"database", recognise, read_database, TRUE};
