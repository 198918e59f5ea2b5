#include "runtime/diagnostics/check/shadow.h"

#include "support/macros.h"

#include <sys/mman.h>

enum { BUCKETS = 1 << 16, CHUNK_BYTES = 1 << 20 };

struct lw_shadow_chunk {
    struct lw_shadow_chunk *next;
    size_t size;
};

static bool add_chunk(struct lw_shadow *shadow, size_t bytes)
{
    struct lw_shadow_budget *budget = shadow->budget;
    size_t size = LW_ROUND_UP(bytes + sizeof(struct lw_shadow_chunk), CHUNK_BYTES);
    struct lw_shadow_chunk *chunk = MAP_FAILED;
    if (!budget->has_run_out && (budget->bytes -= (int64_t)size) >= 0)
        chunk = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (chunk == MAP_FAILED) {
        budget->has_run_out = true;
        return false;
    }
    *chunk = (struct lw_shadow_chunk){shadow->chunks, size};
    shadow->chunks = chunk;
    shadow->next = (char *)(chunk + 1);
    shadow->room = size - sizeof *chunk;
    return true;
}

void *lw_shadow_take(struct lw_shadow *shadow, size_t bytes)
{
    bytes = LW_ROUND_UP(bytes, sizeof(uint64_t));
    if (bytes > shadow->room && !add_chunk(shadow, bytes))
        return NULL;
    shadow->room -= bytes;
    shadow->next += bytes;
    return shadow->next - bytes;
}

struct lw_shadow_page *lw_shadow_find(const struct lw_shadow *shadow, uintptr_t address)
{
    uintptr_t number = address / LW_SHADOW_PAGE_BYTES;
    struct lw_shadow_page *page = shadow->buckets ? shadow->buckets[number % BUCKETS] : NULL;
    while (page && page->number != number)
        page = page->next;
    return page;
}

struct lw_shadow_page *lw_shadow_find_or_add(struct lw_shadow *shadow, uintptr_t address)
{
    struct lw_shadow_page *page = lw_shadow_find(shadow, address);
    if (page || shadow->budget->has_run_out)
        return page;
    if (!shadow->buckets)
        shadow->buckets = lw_shadow_take(shadow, BUCKETS * sizeof *shadow->buckets);
    page = shadow->buckets ? lw_shadow_take(shadow, sizeof *page) : NULL;
    if (!page)
        return NULL;
    page->number = address / LW_SHADOW_PAGE_BYTES;
    page->next = shadow->buckets[page->number % BUCKETS];
    return shadow->buckets[page->number % BUCKETS] = page;
}

void lw_shadow_free(struct lw_shadow *shadow)
{
    for (struct lw_shadow_chunk *chunk = shadow->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        munmap(chunk, chunk->size);
    }
}
