#include "support/random.h"

#include "support/macros.h"

#include <string.h>

uint64_t lw_random_bits(struct lw_random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

uint64_t lw_random_below(struct lw_random *random, uint64_t limit)
{
    return lw_random_bits(random) % limit;
}

double lw_random_between(struct lw_random *random, double low, double high)
{
    return low + (high - low) * 0x1p-53 * (double)(lw_random_bits(random) >> 11);
}

void lw_random_fill(struct lw_random *random, void *data, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t bits = lw_random_bits(random);
        memcpy((char *)data + at, &bits, LW_MIN(sizeof bits, size - at));
    }
}
