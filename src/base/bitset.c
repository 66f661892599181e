/* Counts a bit set's members once, so that finding the n-th is a binary search. */
#include <rankline/base/bitset.h>

#include <rankline/base/array.h>

gboolean rl_bitset_init(RlBitset *set, guint32 limit)
{
    const gsize n_words = limit / 64 + 1;
    *set = (RlBitset){rl_prefer_huge_pages(g_try_new0(guint64, n_words)),
                      rl_prefer_huge_pages(g_try_new0(guint32, n_words)), n_words, 0};
    return set->words && set->counts;
}

void rl_bitset_clear(RlBitset *set)
{
    g_free(set->words);
    g_free(set->counts);
    *set = (RlBitset){0};
}

void rl_bitset_seal(RlBitset *set)
{
    guint32 total = 0;
    for (gsize i = 0; i < set->n_words; i++) {
        set->counts[i] = total;
        total += rl_count_bits(set->words[i]);
    }
    set->total = total;
}

guint32 rl_bitset_nth(const RlBitset *set, guint32 n)
{
    return rl_bitset_nth_between(set, n, 0, (guint32)(set->n_words * 64 - 1));
}

guint32 rl_bitset_nth_between(const RlBitset *set, guint32 n, guint32 low, guint32 high)
{
    const RlArray counts = {.data = set->counts + low / 64, .length = high / 64 - low / 64 + 1};
    const gsize word = low / 64 + rl_array_search(&counts, sizeof(guint32), n + 1) - 1;
    guint64 bits = set->words[word];
    for (guint32 skip = n - set->counts[word]; skip > 0; skip--)
        bits &= bits - 1;
    return (guint32)(word * 64) + (guint32)__builtin_ctzll(bits);
}
