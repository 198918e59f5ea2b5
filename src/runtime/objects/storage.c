#include "runtime/objects/storage.h"

#include "abi/launch.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    PAGE_BYTES = 4096,
    CACHE_WAY_BYTES = 64 << 10, /* of a typical second-level cache */
    STAGGER_BYTES = 41 * LW_ALIGNMENT,
    PAGE_EDGE_BYTES = 384,
    SIZE_PER_SLACK = 8,
    HUGE_PAGES_FROM = 4 << 20,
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

/* calloc, unlike mmap, reuses the pages of short-lived buffers without faulting them in again. OpenCL promises no
 * zeros, but GPUs mostly give them, and some programs take an index from a buffer that they never wrote. */
void *lw_storage_allocate(size_t size, size_t alignment, void **block)
{
    bool staggered = alignment <= LW_ALIGNMENT;
    size_t window = staggered ? stagger_window(size) : alignment;
    size_t place = staggered ? next_place() : 0;
    /* The padding keeps a kernel that overruns by one vector, as some do, off the allocator's records. */
    unsigned char *start = calloc(1, size + window + LW_ALIGNMENT);
    *block = start;
    if (!start)
        return NULL;
    unsigned char *data = start + (place - (uintptr_t)start) % window;
    if (size >= HUGE_PAGES_FROM) {
        size_t into_page = (uintptr_t)data % PAGE_BYTES;
        madvise(data - into_page, size + into_page, MADV_HUGEPAGE);
    }
    return data;
}
