#include "runtime/schedule/chunks.h"

#include "support/macros.h"

#include <sched.h>

/* Chunks grow at first, so that a thread soon looks up to see who else is there, and shrink towards the end of a
 * range, so that all threads end together. */
enum { GROWTH = 4, SHARE_OF_REST = 4 };

void lw_chunks_init(struct lw_chunks *chunks, uint64_t count, uint64_t least, unsigned threads)
{
    unsigned ranges = LW_MIN(threads, LW_MAX_RANGES);
    chunks->least = least;
    chunks->range_count = ranges;
    uint64_t first = 0;
    for (unsigned i = 0; i < ranges; i++) {
        atomic_init(&chunks->ranges[i].next, first);
        first += count / ranges + (i < count % ranges);
        chunks->ranges[i].end = first;
    }
}

struct lw_taker lw_chunks_taker(const struct lw_chunks *chunks)
{
    return (struct lw_taker){.range = (unsigned)sched_getcpu() % chunks->range_count,
                             .ranges_left = chunks->range_count,
                             .most = chunks->least * GROWTH};
}

static bool take_from(struct lw_range *range, uint64_t least, struct lw_taker *taker)
{
    uint64_t first = atomic_load_explicit(&range->next, memory_order_relaxed);
    while (first < range->end) {
        uint64_t rest = range->end - first;
        uint64_t size = LW_MIN(rest / SHARE_OF_REST, taker->most);
        size = LW_MAX(size, least);
        size = LW_MIN(size, rest);
        if (atomic_compare_exchange_weak(&range->next, &first, first + size)) {
            taker->first = first;
            taker->end = first + size;
            taker->most = LW_MAX(taker->most, size * GROWTH);
            return true;
        }
    }
    return false;
}

bool lw_chunks_take(struct lw_chunks *chunks, struct lw_taker *taker)
{
    for (; taker->ranges_left > 0; taker->ranges_left--) {
        if (take_from(&chunks->ranges[taker->range], chunks->least, taker))
            return true;
        taker->range = (taker->range + 1) % chunks->range_count;
    }
    return false;
}
