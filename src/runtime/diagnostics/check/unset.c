#include "runtime/diagnostics/check/unset.h"

#include "abi/diagnostics/check.h"

#include <string.h>

/* A byte's cell is its mask above its origin, or 0 if it is set. */
static const uint64_t ORIGIN_BITS = (UINT64_C(1) << LW_ORIGIN_BITS) - 1;

static uint64_t cell_of(unsigned char mask, uint64_t origin)
{
    return mask ? (uint64_t)mask << LW_ORIGIN_BITS | (origin & ORIGIN_BITS) : 0;
}

static uint64_t *cells_in(const struct lw_shadow_page *page, uintptr_t address)
{
    return page && page->cells ? (uint64_t *)page->cells + address % LW_SHADOW_PAGE_BYTES : NULL;
}

/* NULL if all the page is set, and is to stay so. */
static uint64_t *cells_to_write(struct lw_shadow *shadow, uintptr_t address, bool may_unset)
{
    struct lw_shadow_page *page = may_unset ? lw_shadow_find_or_add(shadow, address) : lw_shadow_find(shadow, address);
    if (page && !page->cells)
        page->cells = lw_shadow_take(shadow, LW_SHADOW_PAGE_BYTES * sizeof(uint64_t));
    return cells_in(page, address);
}

uint64_t lw_unset_load(const struct lw_shadow *shadow, uintptr_t address, uint64_t bytes, unsigned char *masks)
{
    uint64_t first = 0;
    for (uint64_t count; bytes > 0; address += count, masks += count, bytes -= count) {
        count = lw_bytes_in_page(address, bytes);
        const uint64_t *cells = cells_in(lw_shadow_find(shadow, address), address);
        memset(masks, 0, count);
        for (uint64_t i = 0; cells && i < count; i++)
            if (cells[i]) {
                masks[i] = (unsigned char)(cells[i] >> LW_ORIGIN_BITS);
                first = first ? first : cells[i];
            }
    }
    return first & ORIGIN_BITS;
}

void lw_unset_store(struct lw_shadow *shadow, uintptr_t address, uint64_t bytes, const unsigned char *masks,
                    uint64_t origin)
{
    unsigned char any = 0;
    for (uint64_t i = 0; i < bytes; i++)
        any |= masks[i];
    for (uint64_t count; bytes > 0; address += count, masks += count, bytes -= count) {
        count = lw_bytes_in_page(address, bytes);
        uint64_t *cells = cells_to_write(shadow, address, any);
        for (uint64_t i = 0; cells && i < count; i++)
            cells[i] = cell_of(masks[i], origin);
    }
}

void lw_unset_fill(struct lw_shadow *shadow, uintptr_t address, uint64_t bytes, unsigned char mask, uint64_t origin)
{
    for (uint64_t count, cell = cell_of(mask, origin); bytes > 0; address += count, bytes -= count) {
        count = lw_bytes_in_page(address, bytes);
        uint64_t *cells = cells_to_write(shadow, address, mask);
        for (uint64_t i = 0; cells && i < count; i++)
            cells[i] = cell;
    }
}

static void copy_within_pages(struct lw_shadow *shadow, uintptr_t to, uint64_t bytes, uintptr_t from)
{
    const uint64_t *source = cells_in(lw_shadow_find(shadow, from), from);
    uint64_t *cells = cells_to_write(shadow, to, source);
    if (cells && source)
        memmove(cells, source, bytes * sizeof *cells);
    else if (cells)
        memset(cells, 0, bytes * sizeof *cells);
}

void lw_unset_copy(struct lw_shadow *shadow, uintptr_t to, uint64_t bytes, uintptr_t from)
{
    for (; to - from < bytes; bytes--)
        copy_within_pages(shadow, to + bytes - 1, 1, from + bytes - 1);
    for (uint64_t count; bytes > 0; to += count, from += count, bytes -= count) {
        count = lw_bytes_in_page(to, lw_bytes_in_page(from, bytes));
        copy_within_pages(shadow, to, count, from);
    }
}
