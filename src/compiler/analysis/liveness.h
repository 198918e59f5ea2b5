/* Which values a work-item needs after each barrier, and how it gets them back. */
#pragma once

#include "compiler/analysis/divergence.h"

enum lw_recovery {
    LW_REMATERIALIZED, /* from ids, arguments and other recovered values; it keeps its shape */
    LW_KEPT_ONCE,      /* the same for the whole group */
    LW_SAVED,          /* in private memory */
};

struct lw_live_value {
    LLVMValueRef value;
    enum lw_recovery recovery;
    unsigned cost;               /* of recomputing, in instructions */
    unsigned place;              /* for the caller: its index among kept values, or its offset in private memory */
    struct lw_live_value *owner; /* of a saved value: the first in lw_liveness.all that shares its place */
    bool is_needed;
};

/* Where a region starts: at the kernel's entry or after a barrier. */
struct lw_start {
    const struct lw_block *block;
    unsigned index;
    struct lw_list needs; /* liveness, each after those that it is recomputed from */
    struct lw_map has_need;
};

struct lw_liveness {
    const struct lw_shapes *shapes;
    struct lw_list starts, all;
    struct lw_map start_of;      /* from a struct lw_block */
    struct lw_map live_value_of; /* from a value */
};

/* Every barrier must end its block, and lead to a block that has no other predecessor. */
struct lw_liveness *lw_find_live_values(const struct lw_shapes *shapes);
/* Whether the block ends in a barrier. */
bool lw_ends_region(struct lw_unit *unit, const struct lw_block *block);
