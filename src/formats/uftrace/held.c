/* Packs a thread's file from an archive, and unpacks it as it is read. */
#include "parts.h"

#define RECENT_BITS 13
#define CODES_IN_WORD 4U

/* A code below RECENT is a step in time. The last two are followed by the word itself. */
enum {
    RECENT = 0xc000,
    NEW_TIME = RECENT + (1 << RECENT_BITS),
    NEW_WORD,
};

typedef struct {
    guint64 time;
    guint64 recent[1 << RECENT_BITS];
} History;

struct RlHeldReader {
    const RlHeld *held;
    const guint16 *code;
    guint64 left;
    History history;
};

static guint slot_of(guint64 word)
{
    return (guint)(word * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS));
}

static inline guint16 *encode(History *history, guint64 word, guint16 *out)
{
    const guint64 step = word - history->time;
    if (step < RECENT) {
        history->time = word;
        *out = (guint16)step;
        return out + 1;
    }
    const guint slot = slot_of(word);
    if (history->recent[slot] == word) {
        *out = (guint16)(RECENT + slot);
        return out + 1;
    }
    const gboolean time = step < RL_SECOND || !rl_uftrace_has_magic(word);
    *(time ? &history->time : &history->recent[slot]) = word;
    *out = time ? NEW_TIME : NEW_WORD;
    memcpy(out + 1, &word, sizeof word);
    return out + 1 + CODES_IN_WORD;
}

gboolean rl_held_take(RlHeld *held, RlInput *input, guint64 limit)
{
    g_autofree History *history = g_new0(History, 1);
    /* Only the size depends on this guess: a time's highest byte is 0. */
    held->big_endian = rl_input_length(input) >= 8 && input->at[0] < input->at[7];
    for (gsize length; held->size <= limit && (length = rl_input_fill(input, 8));) {
        guint8 last[8] = {0};
        const guint8 *at = length < 8 ? memcpy(last, input->at, length) : input->at;
        const gsize words = MAX(length / 8, 1);
        guint16 *out = rl_array_extend(&held->codes, words * (1 + CODES_IN_WORD), sizeof *out);
        if (!out)
            return FALSE;
        for (gsize i = 0; i < words; i++)
            out = encode(history, rl_uftrace_u64(at + 8 * i, held->big_endian), out);
        held->codes.length = (gsize)(out - RL_ITEMS(&held->codes, guint16));
        held->size += MIN(length, words * 8);
        input->at += MIN(length, words * 8);
    }
    return TRUE;
}

RlHeldReader *rl_held_open(const RlHeld *held)
{
    RlHeldReader *reader = g_new0(RlHeldReader, 1);
    reader->held = held;
    reader->code = held->codes.data;
    reader->left = held->size;
    return reader;
}

static inline guint64 decode(History *history, const guint16 **at)
{
    const guint code = *(*at)++;
    if (code < RECENT)
        return history->time += code;
    if (code < NEW_TIME)
        return history->recent[code - RECENT];
    guint64 word;
    memcpy(&word, *at, sizeof word);
    *at += CODES_IN_WORD;
    *(code == NEW_TIME ? &history->time : &history->recent[slot_of(word)]) = word;
    return word;
}

gssize rl_held_pull(gpointer data, guint8 *buffer, gsize size, GError **error)
{
    RlHeldReader *reader = data;
    const gsize length = (gsize)MIN(size, reader->left);
    const gboolean big_endian = reader->held->big_endian;
    const guint16 *code = reader->code;
    for (gsize at = 0; at < length; at += 8) {
        const guint64 word = decode(&reader->history, &code);
        const guint64 bytes = big_endian ? GUINT64_TO_BE(word) : GUINT64_TO_LE(word);
        memcpy(buffer + at, &bytes, sizeof bytes);
    }
    reader->code = code;
    reader->left -= length;
    return (gssize)length;
}
