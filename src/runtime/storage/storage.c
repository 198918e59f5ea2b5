#include "runtime/storage/storage.h"

#include "abi/launch.h"
#include "runtime/base/waiting.h"
#include "support/macros.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PAGE_BYTES = LW_PAGE_BYTES,
    CACHE_WAY_BYTES = 64 << 10, /* of a typical second-level cache */
    STAGGER_BYTES = 41 * LW_ALIGNMENT,
    PAGE_EDGE_BYTES = 384,
    SIZE_PER_SLACK = 8,
    CLEARED_LATE_FROM = 16 << 10,
    BLOCKS_FROM = 128 << 10, /* where malloc too begins to map and unmap */
    FETCHED_FROM = 64 << 10,
};

/* Large blocks all begin at the same place in a page, so x[i] and y[i] would compete for one cache set, and a load
 * would wait for the store to the other buffer. Each begins at the next place in a window instead. */
static size_t stagger_window(size_t size)
{
    if (size / SIZE_PER_SLACK >= CACHE_WAY_BYTES)
        return CACHE_WAY_BYTES;
    return size / SIZE_PER_SLACK >= PAGE_BYTES ? PAGE_BYTES : LW_ALIGNMENT;
}

/* The application's own large blocks begin at the start of a page, and on AMD's CPUs glibc copies at a third of the
 * speed between addresses that are within some 256 bytes of each other in their pages. */
static size_t next_place(void)
{
    static atomic_size_t allocations;
    for (;;) {
        size_t place = allocations++ * STAGGER_BYTES;
        if ((place + PAGE_EDGE_BYTES) % PAGE_BYTES >= 2 * PAGE_EDGE_BYTES)
            return place;
    }
}

bool lw_storage_allocate(struct lw_storage *storage, size_t size, size_t alignment)
{
    bool staggered = alignment <= LW_ALIGNMENT;
    size_t window = staggered ? stagger_window(size) : alignment;
    /* The padding keeps a kernel that overruns by one vector, as some do, off the allocator's records. */
    size_t bytes = size + window + LW_ALIGNMENT;
    struct lw_page_block block =
        bytes >= BLOCKS_FROM ? lw_block_take(bytes)
                             : (struct lw_page_block){.start = malloc(bytes), .is_used = true, .is_fetched = true};
    if (!block.start)
        return false;
    unsigned char *data = block.start + ((staggered ? next_place() : 0) - (uintptr_t)block.start) % window;
    struct lw_byte_range all = {data - LW_MIN(data - block.start, LW_ALIGNMENT), data + size + LW_ALIGNMENT};
    bool is_stale = block.is_used && size >= CLEARED_LATE_FROM;
    if (block.is_used && !is_stale)
        memset(all.start, 0, all.end - all.start);
    *storage = (struct lw_storage){.data = data,
                                   .size = size,
                                   .is_stale = is_stale,
                                   .is_unfetched = !block.is_fetched,
                                   .is_untouched = !block.is_used,
                                   .block = block,
                                   .stale = is_stale ? all : (struct lw_byte_range){0},
                                   .unfetched = block.is_fetched ? (struct lw_byte_range){0} : all};
    return true;
}

void lw_storage_free(struct lw_storage *storage)
{
    if (storage->block.size)
        lw_block_give_back(storage->block);
    else
        free(storage->block.start);
}

/* It may be held for long, so a fork does not wait for it. A child takes it from its parent's thread: nothing counts as
 * cleared before it is. */
static void lock(struct lw_storage *storage)
{
    int process = getpid();
    for (int holder = storage->holder;; holder = storage->holder) {
        if (abs(holder) != process) {
            if (atomic_compare_exchange_strong(&storage->holder, &holder, process))
                return;
        } else if (atomic_compare_exchange_strong(&storage->holder, &holder, -process)) {
            lw_sleep_on(&storage->holder, -process, 0);
        }
    }
}

static void unlock(struct lw_storage *storage)
{
    if (atomic_exchange(&storage->holder, 0) < 0)
        lw_wake_all(&storage->holder);
}

static ptrdiff_t size_of(struct lw_byte_range stretch)
{
    return stretch.end - stretch.start;
}

static struct lw_byte_range overlap(struct lw_byte_range a, struct lw_byte_range b)
{
    return (struct lw_byte_range){LW_MAX(a.start, b.start), LW_MIN(a.end, b.end)};
}

static void clear(const struct lw_storage *storage, const struct lw_task *task, struct lw_byte_range stretch)
{
    if (size_of(stretch) > 0)
        lw_clear_pages(task, &storage->block, stretch);
}

/* What stays stale is one stretch, so the smaller of those beside the bytes is cleared too. */
static void freshen(struct lw_storage *storage, const struct lw_task *task, struct lw_byte_range bytes,
                    enum lw_need need)
{
    struct lw_byte_range stale = storage->stale, used = overlap(stale, bytes);
    if (size_of(used) <= 0)
        return;
    struct lw_byte_range before = {stale.start, used.start}, after = {used.end, stale.end};
    struct lw_byte_range rest = size_of(before) > size_of(after) ? before : after;
    if (size_of(rest) <= PAGE_BYTES)
        rest = (struct lw_byte_range){stale.end, stale.end};
    struct lw_byte_range done = rest.start == stale.start ? (struct lw_byte_range){rest.end, stale.end}
                                                          : (struct lw_byte_range){stale.start, rest.start};
    if (need == LW_OVERWRITES) {
        clear(storage, task, (struct lw_byte_range){done.start, used.start});
        done.start = used.end;
    }
    clear(storage, task, done);
    storage->stale = rest;
    storage->is_stale = size_of(rest) > 0;
}

/* Only a fetch at either end shortens what is unfetched. Fetching pages that are there costs little. */
static void fetch(struct lw_storage *storage, const struct lw_task *task, struct lw_byte_range bytes)
{
    struct lw_byte_range *unfetched = &storage->unfetched, wanted = overlap(*unfetched, bytes);
    if (size_of(wanted) < FETCHED_FROM && size_of(wanted) + PAGE_BYTES < size_of(*unfetched))
        return;
    if (size_of(wanted) > 0)
        lw_fetch_pages(task, &storage->block, wanted);
    if (wanted.start - unfetched->start <= PAGE_BYTES)
        unfetched->start = wanted.end;
    else if (unfetched->end - wanted.end <= PAGE_BYTES)
        unfetched->end = wanted.start;
    storage->block.is_fetched = size_of(*unfetched) <= PAGE_BYTES;
    storage->is_unfetched = !storage->block.is_fetched;
}

void lw_storage_prepare_slowly(struct lw_storage *storage, const struct lw_task *task, struct lw_byte_range bytes,
                               enum lw_need need)
{
    lock(storage);
    freshen(storage, task, bytes, need);
    if (storage->is_unfetched && need >= LW_NEEDS_ALL)
        fetch(storage, task, bytes);
    else if (storage->is_unfetched && need == LW_MAY_NEED_MUCH)
        lw_advise_pages(&storage->block);
    if (need == LW_MAY_NEED_MUCH)
        storage->is_advised = true;
    storage->block.is_used = true;
    storage->is_untouched = false;
    unlock(storage);
}
