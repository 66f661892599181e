/* Reads what rankline-record writes: a profile.database with marks between its records, which say
 * whose they are. The format is in docs/files.md. */
#include "database.h"
#include "formats/io/container.h"

#define MARK "\4RL"
#define MARK_BYTES 4U /* with the letter of its kind */
#define VERSION "1\n"
#define START_BYTES (MARK_BYTES + 2 + 4)
#define NAME_BYTES 32
#define THREAD_BYTES (MARK_BYTES + 8 + NAME_BYTES)

typedef struct {
    RlInput *input;
    RlBuilder *builder;
    gboolean swapped;
    GHashTable *tracks;  /* numbers, by process and thread */
    RlArray damage;      /* guint64: for each track, the places of damage before its last mark */
    gboolean has_thread; /* it is known whose records follow */
    gboolean ended;
} Recording;

static guint32 word_at(const Recording *recording, gsize offset)
{
    guint32 word;
    memcpy(&word, recording->input->at + offset, sizeof word);
    return recording->swapped ? GUINT32_SWAP_LE_BE(word) : word;
}

static void notice(const Recording *recording, RlNoticeKind kind)
{
    rl_notice_count(rl_builder_notice(recording->builder, kind), RL_AT_BYTE,
                    rl_input_offset(recording->input, recording->input->at));
}

static void switch_thread(Recording *recording)
{
    const guint32 process = word_at(recording, MARK_BYTES),
                  thread = word_at(recording, MARK_BYTES + 4);
    const guint64 key = (guint64)process << 32 | thread;
    gpointer number;
    if (!g_hash_table_lookup_extended(recording->tracks, &key, NULL, &number)) {
        number = GUINT_TO_POINTER(g_hash_table_size(recording->tracks));
        g_hash_table_insert(recording->tracks, g_memdup2(&key, sizeof key), number);
    }
    char name[NAME_BYTES + 16];
    g_snprintf(name, sizeof name, "%.*s (%u)", NAME_BYTES,
               (const char *)recording->input->at + MARK_BYTES + 8, thread);
    rl_builder_switch_track(recording->builder, GPOINTER_TO_UINT(number), name);
    rl_builder_set_process(recording->builder, process);
    recording->has_thread = TRUE;
    /* What was skipped since its last mark may have been this thread's. */
    const guint64 places = rl_builder_notice(recording->builder, RL_NOTICE_GARBAGE)->count;
    if (!recording->damage.data || GPOINTER_TO_UINT(number) >= recording->damage.length) {
        rl_builder_need(recording->builder, RL_APPEND(&recording->damage, guint64, places));
    } else {
        guint64 *seen = &RL_ITEMS(&recording->damage, guint64)[GPOINTER_TO_UINT(number)];
        if (*seen < places)
            rl_builder_gap(recording->builder);
        *seen = places;
    }
}

/* Returns the size of the mark that the input begins with, or 0 if it is none. */
static gsize read_mark(Recording *recording)
{
    const RlInput *input = recording->input;
    if (!rl_input_begins(input, MARK) || rl_input_length(input) < MARK_BYTES)
        return 0;
    recording->ended = input->at[MARK_BYTES - 1] == 'E';
    switch (input->at[MARK_BYTES - 1]) {
    case 'S':
        return rl_input_length(input) >= START_BYTES ? START_BYTES : 0;
    case 'T':
        if (rl_input_length(input) < THREAD_BYTES)
            return 0;
        switch_thread(recording);
        return THREAD_BYTES;
    case 'L':
        /* Further on it is only where two parts were joined. */
        if (g_hash_table_size(recording->tracks) == 0)
            rl_builder_notice(recording->builder, RL_NOTICE_LAST_PART)->count = 1;
        return MARK_BYTES;
    case 'G':
        notice(recording, RL_NOTICE_CALLS_MISSED);
        if (recording->has_thread)
            rl_builder_gap(recording->builder);
        return MARK_BYTES;
    case 'M':
        if (rl_builder_notice(recording->builder, RL_NOTICE_CALLS_MISSED)->count == 0)
            rl_builder_notice(recording->builder, RL_NOTICE_CALLS_MISSED)->count = 1;
        return MARK_BYTES;
    case 'E':
        return MARK_BYTES;
    default:
        return 0;
    }
}

/* Goes on at the next mark of a thread, since the records before it could be any thread's. */
static void skip_garbage(Recording *recording)
{
    RlInput *input = recording->input;
    notice(recording, RL_NOTICE_GARBAGE);
    recording->has_thread = FALSE;
    do
        input->at++;
    while (rl_input_fill(input, THREAD_BYTES) > 0 && !rl_builder_error(recording->builder) &&
           !rl_input_begins(input, MARK "T"));
}

static void read_recording(const RlReading *reading)
{
    RlInput *input = reading->input;
    if (!rl_input_begins(input, MARK "S" VERSION)) {
        rl_builder_fail(
            reading->builder,
            rl_input_begins(input, MARK "S1\r")
                ? rl_text_mode_error()
                : g_error_new_literal(
                      RL_ERROR, RL_ERROR_UNKNOWN_FORMAT,
                      _("This recording is from a later release of rankline-record. Update Rankline to open it.")));
        return;
    }
    g_autoptr(GHashTable) tracks = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Recording recording = {input, reading->builder, .tracks = tracks};
    recording.swapped = word_at(&recording, START_BYTES - 4) != 1;
    RlDatabaseReader *records = rl_database_reader_new(reading, recording.swapped);
    while (!rl_builder_error(reading->builder) && rl_input_fill(input, THREAD_BYTES) > 0) {
        const gsize size = read_mark(&recording);
        input->at += size;
        if (size > 0 && recording.has_thread && !recording.ended)
            rl_database_read_run(records, (guint8)*MARK);
        else if (size == 0 && rl_input_skip_padding(input) &&
                 rl_input_fill(input, THREAD_BYTES) >= THREAD_BYTES)
            skip_garbage(&recording);
        else if (size == 0)
            input->at = input->end;
    }
    rl_database_reader_free(records);
    rl_array_clear(&recording.damage);
    /* One notice says it for both. */
    rl_builder_notice(reading->builder, RL_NOTICE_CUT_SHORT)->count = 0;
    rl_builder_notice(reading->builder, RL_NOTICE_UNFINISHED_RECORDING)->count = !recording.ended;
}

static gboolean recognise(const RlInput *input)
{
    return rl_input_begins(input, MARK "S") && rl_input_length(input) >= START_BYTES;
}

const RlFormat rl_format_recording = {"rankline-record", recognise, read_recording, TRUE};
