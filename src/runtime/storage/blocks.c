#include "runtime/storage/blocks.h"

#include "cpu/host.h"
#include "runtime/base/clock.h"
#include "runtime/base/lock.h"
#include "runtime/base/thread.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_KEPT = 256,
    MEMORY_SHARE = 16,
    SIZE_PER_EXCESS = 8, /* a block may be an eighth larger than it need be */
    SWEEP_MICROSECONDS = 500000,
};

/* Guarded by LW_LOCK_MEMORY. */
static struct kept {
    struct lw_page_block blocks[MOST_KEPT]; /* from the oldest on */
    size_t count, bytes;
    size_t old_count; /* of those that the last sweep has seen */
    bool is_swept;    /* by a thread that ends with the last block */
} kept;

static struct lw_page_block remove_at(size_t index)
{
    struct lw_page_block block = kept.blocks[index];
    memmove(&kept.blocks[index], &kept.blocks[index + 1], (--kept.count - index) * sizeof block);
    kept.bytes -= block.size;
    kept.old_count -= index < kept.old_count;
    return block;
}

/* Called with the lock, which it gives up for a while. */
static void unmap_oldest(void)
{
    struct lw_page_block block = remove_at(0);
    lw_unlock(LW_LOCK_MEMORY);
    munmap(block.start, block.size);
    lw_lock(LW_LOCK_MEMORY);
}

static void unmap_all(void)
{
    lw_lock(LW_LOCK_MEMORY);
    while (kept.count)
        unmap_oldest();
    lw_unlock(LW_LOCK_MEMORY);
}

static void *sweep(void *unused)
{
    pthread_setname_np(pthread_self(), "lanewise-sweep");
    for (bool goes_on = true; goes_on;) {
        usleep(SWEEP_MICROSECONDS);
        lw_lock(LW_LOCK_MEMORY);
        while (kept.old_count)
            unmap_oldest();
        kept.old_count = kept.count;
        goes_on = kept.is_swept = kept.count > 0;
        lw_unlock(LW_LOCK_MEMORY);
    }
    return unused;
}

static void forget_in_child(void)
{
    kept.is_swept = false;
    unmap_all();
}

__attribute__((constructor)) static void follow_forks(void)
{
    pthread_atfork(NULL, NULL, forget_in_child);
}

static struct lw_page_block map(size_t size)
{
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return (struct lw_page_block){.start = start == MAP_FAILED ? NULL : start, .size = size};
}

struct lw_page_block lw_block_take(size_t size)
{
    /* Linux aligns a mapping of whole huge pages to them. */
    size = LW_ROUND_UP(size, size >= 2 * LW_HUGE_PAGE_BYTES ? LW_HUGE_PAGE_BYTES : LW_PAGE_BYTES);
    struct lw_page_block block = {0};
    lw_lock(LW_LOCK_MEMORY);
    for (size_t i = kept.count; i-- > 0 && !block.start;)
        if (kept.blocks[i].size - size <= size / SIZE_PER_EXCESS)
            block = remove_at(i);
    lw_unlock(LW_LOCK_MEMORY);
    if (!block.start)
        block = map(size);
    if (block.start)
        return block;
    unmap_all();
    return map(size);
}

void lw_block_give_back(struct lw_page_block block)
{
    size_t most = lw_host()->memory / MEMORY_SHARE;
    if (block.size > most) {
        munmap(block.start, block.size);
        return;
    }
    lw_lock(LW_LOCK_MEMORY);
    while (kept.count == MOST_KEPT || kept.bytes + block.size > most)
        unmap_oldest();
    kept.blocks[kept.count++] = block;
    kept.bytes += block.size;
    bool was_swept = kept.is_swept;
    kept.is_swept = true;
    lw_unlock(LW_LOCK_MEMORY);
    if (was_swept || lw_thread_start(sweep, NULL) == 0)
        return;
    lw_lock(LW_LOCK_MEMORY);
    kept.is_swept = false;
    lw_unlock(LW_LOCK_MEMORY);
    unmap_all();
}
