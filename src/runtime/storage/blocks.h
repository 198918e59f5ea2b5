/* Large blocks of address space. A freed one is kept for a while, since its pages cost many times more to fetch than to
 * clear. At most a sixteenth of the device's memory is kept, and none for longer than about a second. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { LW_PAGE_BYTES = 4096, LW_HUGE_PAGE_BYTES = 2 << 20 };

struct lw_page_block {
    unsigned char *start; /* NULL for none */
    size_t size;
    bool is_used;        /* it may hold more than zeros */
    bool is_fetched;     /* all that was needed of it has pages */
    atomic_bool is_huge; /* Linux has been asked for huge pages */
};

/* Of at least `size` bytes, or none. */
struct lw_page_block lw_block_take(size_t size);
void lw_block_give_back(struct lw_page_block block);
