#include "runtime/pool/chunks.h"

#include "support/macros.h"

#include <stddef.h>

/* Chunks grow at first, so that a thread soon looks up to see who else is there, and shrink towards the end of a
 * part, so that all threads end together. */
enum { GROWTH = 4, SHARE_OF_REST = 4 };
/* Chunks of a part that is dealt out backwards. Each runs forwards, so it must be small beside the cache. */
enum { FEWEST_BACKWARDS = 16 };

struct part {
    uint64_t start, size;
};

static uint64_t border(const struct lw_chunks *chunks, unsigned speed_before)
{
    uint64_t step = chunks->count * (speed_before - chunks->top->speed_before) / chunks->top->speed;
    return LW_MAX(step, chunks->first);
}

static struct part part_of(const struct lw_chunks *chunks, const struct lw_branch *branch)
{
    uint64_t start = border(chunks, branch->speed_before);
    return (struct part){start, border(chunks, branch->speed_before + branch->speed) - start};
}

static uint64_t word_for(const struct lw_chunks *chunks, uint64_t value)
{
    return (uint64_t)chunks->round << LW_STEP_BITS | value;
}

static uint64_t value_of(const struct lw_chunks *chunks, uint64_t word)
{
    return word >> LW_STEP_BITS == chunks->round ? word - word_for(chunks, 0) : 0;
}

static uint64_t read_mark(const struct lw_chunks *chunks, const struct lw_branch *branch)
{
    return value_of(chunks, atomic_load_explicit(&chunks->marks[branch->index].word, memory_order_relaxed));
}

static void mark_empty(const struct lw_chunks *chunks, const struct lw_branch *branch)
{
    if (!read_mark(chunks, branch))
        atomic_store_explicit(&chunks->marks[branch->index].word, word_for(chunks, 1), memory_order_relaxed);
}

static bool is_empty(const struct lw_chunks *chunks, const struct lw_branch *branch)
{
    return read_mark(chunks, branch) >= (branch->cores > 1 ? 1 : part_of(chunks, branch).size);
}

/* A core under the branch whose part has steps left, or NULL. */
static const struct lw_branch *search(const struct lw_chunks *chunks, const struct lw_branch *branch, unsigned path)
{
    if (is_empty(chunks, branch))
        return NULL;
    if (branch->cores == 1)
        return branch;
    const struct lw_branch *core = search(chunks, branch->children[path & 1], path >> 1);
    if (!core && !(core = search(chunks, branch->children[~path & 1], path >> 1)))
        mark_empty(chunks, branch);
    return core;
}

/* All under `home` is empty, so that climbs as the search widens. */
static const struct lw_branch *find_nearest(const struct lw_chunks *chunks, struct lw_taker *taker)
{
    while (taker->home != chunks->top) {
        const struct lw_branch *core = search(chunks, lw_sibling(taker->home), taker->path);
        if (core)
            return core;
        taker->home = taker->home->parent;
        mark_empty(chunks, taker->home);
    }
    return NULL;
}

struct lw_taker lw_chunks_taker(const struct lw_chunks *chunks, unsigned unit)
{
    const struct lw_branch *home = chunks->top;
    if (lw_units_hold(home->units, unit))
        home = lw_branch_around(home, unit, 1);
    for (unsigned path = unit; home->cores > 1; path >>= 1)
        home = home->children[path & 1];
    return (struct lw_taker){.home = home,
                             .core = home,
                             .path = unit / home->units.count,
                             .most = chunks->least * GROWTH,
                             .node = home->node,
                             .keeps_to_node = true};
}

static bool take_from_core(const struct lw_chunks *chunks, struct lw_taker *taker)
{
    struct part part = part_of(chunks, taker->core);
    if (chunks->is_backwards)
        taker->most = LW_MIN(taker->most, part.size / FEWEST_BACKWARDS);
    _Atomic uint64_t *mark = &chunks->marks[taker->core->index].word;
    uint64_t word = atomic_load_explicit(mark, memory_order_relaxed);
    for (uint64_t taken; (taken = value_of(chunks, word)) < part.size;) {
        uint64_t rest = part.size - taken;
        uint64_t size = LW_MIN(rest / SHARE_OF_REST, taker->most);
        size = LW_MAX(size, chunks->least);
        size = LW_MIN(size, rest);
        if (atomic_compare_exchange_weak(mark, &word, word_for(chunks, taken + size))) {
            taker->first = part.start + (chunks->is_backwards ? rest - size : taken);
            taker->end = taker->first + size;
            taker->most = LW_MAX(taker->most, size * GROWTH);
            return true;
        }
    }
    return false;
}

bool lw_chunks_take(const struct lw_chunks *chunks, struct lw_taker *taker)
{
    for (; taker->core; taker->core = find_nearest(chunks, taker)) {
        bool may_take = !taker->keeps_to_node || taker->core->node == taker->node;
        if (may_take ? take_from_core(chunks, taker) : !is_empty(chunks, taker->core))
            return may_take;
    }
    return false;
}

bool lw_chunks_are_gone(const struct lw_chunks *chunks)
{
    return is_empty(chunks, chunks->top);
}
