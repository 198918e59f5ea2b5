#include "runtime/schedule/chunks.h"

#include "support/macros.h"

#include <sched.h>

/* Chunks grow at first, so that a thread soon looks up to see who else is there, and shrink towards the end of a
 * range, so that all threads end together. */
enum { GROWTH = 4, SHARE_OF_REST = 4 };
/* Chunks of a range that is dealt out backwards. Each runs forwards, so it must be small beside the cache. */
enum { FEWEST_BACKWARDS = 16 };

void lw_chunks_init(struct lw_chunks *chunks, uint64_t first, uint64_t end, uint64_t least, unsigned threads,
                    bool is_backwards)
{
    unsigned ranges = LW_MIN(threads, LW_MAX_RANGES);
    chunks->least = least;
    chunks->is_backwards = is_backwards;
    chunks->range_count = ranges;
    uint64_t count = end - first;
    for (unsigned i = 0; i < ranges; i++) {
        atomic_init(&chunks->ranges[i].next, first);
        chunks->ranges[i].start = first;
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

static void mirror(const struct lw_range *range, struct lw_taker *taker)
{
    uint64_t size = taker->end - taker->first;
    taker->first = range->start + (range->end - taker->end);
    taker->end = taker->first + size;
}

bool lw_chunks_take(struct lw_chunks *chunks, struct lw_taker *taker)
{
    for (; taker->ranges_left > 0; taker->ranges_left--) {
        struct lw_range *range = &chunks->ranges[taker->range];
        if (chunks->is_backwards)
            taker->most = LW_MIN(taker->most, (range->end - range->start) / FEWEST_BACKWARDS);
        if (take_from(range, chunks->least, taker)) {
            if (chunks->is_backwards)
                mirror(range, taker);
            return true;
        }
        taker->range = (taker->range + 1) % chunks->range_count;
    }
    return false;
}
