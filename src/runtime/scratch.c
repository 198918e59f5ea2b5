#include "runtime/scratch.h"

#include "runtime/tiling.h"
#include "runtime/turns.h"

#include <pthread.h>
#include <stddef.h>
#include <sys/mman.h>

/* Only the pages that kernels touch cost memory. */
enum { GROWTH_BYTES = 1 << 20 };

struct mapping {
    char *start;
    size_t size;
};

static _Thread_local struct mapping own;
static pthread_key_t at_thread_exit;
static bool has_key;

static void unmap(void *data)
{
    struct mapping *mapping = data;
    if (mapping->start)
        munmap(mapping->start, mapping->size);
    *mapping = (struct mapping){0};
}

static void create_key(void)
{
    has_key = pthread_key_create(&at_thread_exit, unmap) == 0;
}

static bool grow(struct mapping *mapping, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    if (!has_key || pthread_setspecific(at_thread_exit, mapping) != 0)
        return false;
    unmap(mapping);
    size = LW_ROUND_UP(size, GROWTH_BYTES);
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return false;
    *mapping = (struct mapping){start, size};
    return true;
}

uint64_t lw_private_bytes(const struct lw_code *code, const struct lw_launch *launch)
{
    return code->private_bytes + code->item_bytes * (lw_volume(launch->tile_size) + LW_SPARE_ITEMS);
}

bool lw_run_with_scratch(const struct lw_code *code, const struct lw_launch *launch, uint64_t first, uint64_t end)
{
    size_t local_at = LW_SCRATCH_MARGIN;
    size_t private_at = local_at + LW_ROUND_UP(launch->local_bytes, LW_ALIGNMENT) + 2 * LW_SCRATCH_MARGIN;
    size_t size = private_at + lw_private_bytes(code, launch) + LW_SCRATCH_MARGIN;
    struct mapping *mapping = &own;
    if (size > mapping->size && !grow(mapping, size))
        return false;
    if (code->takes_turns)
        return lw_run_in_turns(code, launch, mapping->start + local_at, mapping->start + private_at, first, end);
    code->run(launch, mapping->start + local_at, mapping->start + private_at, first, end);
    return true;
}
