/* A set of numbers that can count its members below a number, and find the n-th, quickly. */
#pragma once

#include <rankline/base/base.h>

/* All zeros is an empty set. */
typedef struct {
    guint64 *words;
    guint32 *counts; /* members before each word */
    gsize n_words;
    guint32 total;
} RlBitset;

static inline guint32 rl_count_bits(guint64 bits)
{
    /* Without a popcount instruction the builtin is a library call, which costs more than this. */
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return (guint32)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56);
}

/* The bits of `bits` below bit `index % 64`. */
static inline guint64 rl_bits_below(guint64 bits, guint32 index)
{
    return bits & ((G_GUINT64_CONSTANT(1) << index % 64) - 1);
}

/* Makes an empty set for the numbers 0 to `limit`. FALSE when memory runs out. */
gboolean rl_bitset_init(RlBitset *set, guint32 limit);
void rl_bitset_clear(RlBitset *set);

static inline void rl_bitset_add(RlBitset *set, guint32 number)
{
    set->words[number / 64] |= G_GUINT64_CONSTANT(1) << number % 64;
}

static inline gboolean rl_bitset_has(const RlBitset *set, guint32 number)
{
    return (gboolean)(set->words[number / 64] >> number % 64 & 1);
}

/* Call after the last addition and before counting. */
void rl_bitset_seal(RlBitset *set);

static inline guint32 rl_bitset_count_below(const RlBitset *set, guint32 number)
{
    return set->counts[number / 64] + rl_count_bits(rl_bits_below(set->words[number / 64], number));
}

/* The member with `n` members below it; `n` is less than the total. */
guint32 rl_bitset_nth(const RlBitset *set, guint32 n);

/* The same, and quicker, when it is known to lie from `low` to `high`. */
guint32 rl_bitset_nth_between(const RlBitset *set, guint32 n, guint32 low, guint32 high);
