/* Binary search over anything that has an index. */
#pragma once

/* Moves `low` up to the first index below `high` at which `before`, an expression of
 * `middle`, is false; or to `high`. It must be true of all indices up to some point and of none
 * after. */
#define RL_BISECT(low, high, middle, before)                                                       \
    do {                                                                                           \
        for (__typeof__(low) bisect_high = (high); (low) < bisect_high;) {                         \
            const __typeof__(low)(middle) = (low) + (bisect_high - (low)) / 2;                     \
            if (before)                                                                            \
                (low) = (middle) + 1;                                                              \
            else                                                                                   \
                bisect_high = (middle);                                                            \
        }                                                                                          \
    } while (0)
