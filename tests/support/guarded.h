/* Memory between inaccessible pages, so that a stray access faults. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The edge of the data that touches its guard. Both do if the size is a whole number of pages. */
enum lw_edge { LW_GUARD_END, LW_GUARD_START };

struct lw_guarded {
    void *data;    /* zeroed; inside `mapping` */
    void *mapping; /* owned */
    size_t mapping_size;
};

bool lw_guarded_allocate(struct lw_guarded *memory, size_t size, enum lw_edge edge);
void lw_guarded_free(struct lw_guarded *memory);
