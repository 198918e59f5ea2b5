/* Pointers to shared virtual memory, which lies elsewhere in a replay than it did in the application. */
#pragma once

#include "support/buffer.h"

#include <stdint.h>

/* All zeros moves nothing. */
struct lw_relocation {
    struct lw_buffer moves;
    bool is_sorted;
};

void lw_add_move(struct lw_relocation *relocation, uint64_t from, uint64_t to, uint64_t size);
/* Moves each aligned word that points into, or just past, what has moved. */
void lw_relocate(struct lw_relocation *relocation, void *bytes, size_t size);
