/* Fetches and clears the pages of a block, on the threads of a task. Those cut the bytes as a kernel's threads cut its
 * range, so each page lands on the node that is likely to use it.
 *
 * A huge page is mostly several times cheaper to fetch than its small ones. But under a hypervisor that takes free
 * memory back, it is often several times dearer. So both are timed as they are fetched, and the cheaper is asked for.
 */
#pragma once

#include "runtime/pool/workers.h"
#include "runtime/storage/blocks.h"

/* Bytes of a block, or none if `end` is not above `start`. */
struct lw_byte_range {
    unsigned char *start, *end;
};

/* The contents stay as they are, whoever writes meanwhile. */
void lw_fetch_pages(const struct lw_task *task, struct lw_page_block *block, struct lw_byte_range stretch);
/* For a block of which much may be touched, but nobody knows what. */
void lw_advise_pages(struct lw_page_block *block);
/* What has no page gets none. */
void lw_clear_pages(const struct lw_task *task, const struct lw_page_block *block, struct lw_byte_range stretch);
