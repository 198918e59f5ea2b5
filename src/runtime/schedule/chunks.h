/* Deals out the steps of a loop without a lock. The steps lie in one range for each thread. A thread begins with the
 * range of its core, whose cache may still hold that data from the last launch, and then takes from the others. */
#pragma once

#include "runtime/base/waiting.h"

#include <stdalign.h>

enum { LW_MAX_RANGES = 64 };

struct lw_range {
    alignas(LW_CACHE_LINE) _Atomic uint64_t next;
    uint64_t start, end;
};

struct lw_chunks {
    uint64_t least; /* steps that are worth taking */
    unsigned range_count;
    bool is_backwards; /* each range is dealt out from its end */
    struct lw_range ranges[LW_MAX_RANGES];
};

/* One thread's way through the ranges. */
struct lw_taker {
    uint64_t first, end; /* the chunk last taken */
    unsigned range, ranges_left;
    uint64_t most;
};

void lw_chunks_init(struct lw_chunks *chunks, uint64_t first, uint64_t end, uint64_t least, unsigned threads,
                    bool is_backwards);
struct lw_taker lw_chunks_taker(const struct lw_chunks *chunks);
/* False when every step has been taken. */
bool lw_chunks_take(struct lw_chunks *chunks, struct lw_taker *taker);
