/* Seeded random numbers that are the same everywhere: SplitMix64. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Any value is a good seed: struct lw_random random = {7}. */
struct lw_random {
    uint64_t state;
};

uint64_t lw_random_bits(struct lw_random *random);
uint64_t lw_random_below(struct lw_random *random, uint64_t limit);
double lw_random_between(struct lw_random *random, double low, double high);
void lw_random_fill(struct lw_random *random, void *data, size_t size);
