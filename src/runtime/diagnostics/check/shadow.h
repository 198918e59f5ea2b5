/* Sparse memory that stands beside a launch's own, page by page. Whoever uses it says what a page's cells are. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LW_SHADOW_PAGE_BYTES = 1024 };

/* What all shadows of a launch may still take. */
struct lw_shadow_budget {
    _Atomic int64_t bytes;
    atomic_bool has_run_out;
};

struct lw_shadow_page {
    struct lw_shadow_page *next;
    uintptr_t number;
    void *cells;    /* NULL at first */
    unsigned shift; /* a cell stands for 1 << shift bytes */
};

/* With a budget and else all zeros, it is empty. */
struct lw_shadow {
    struct lw_shadow_budget *budget;
    struct lw_shadow_page **buckets;
    struct lw_shadow_chunk *chunks; /* owned; they hold everything */
    char *next;
    size_t room;
};

/* NULL if there is none. */
struct lw_shadow_page *lw_shadow_find(const struct lw_shadow *shadow, uintptr_t address);

/* These give NULL when the budget or the memory has run out. */
struct lw_shadow_page *lw_shadow_find_or_add(struct lw_shadow *shadow, uintptr_t address);
void *lw_shadow_take(struct lw_shadow *shadow, size_t bytes); /* zeroed */

void lw_shadow_free(struct lw_shadow *shadow);

/* How many of the bytes lie in the page of the first. */
static inline uint64_t lw_bytes_in_page(uintptr_t address, uint64_t bytes)
{
    uint64_t rest = LW_SHADOW_PAGE_BYTES - address % LW_SHADOW_PAGE_BYTES;
    return bytes < rest ? bytes : rest;
}
