/* Which values a work-item needs where it goes on after a stop, and how it gets them back. */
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

/* Where a region starts: at the kernel's entry or after a stop. */
struct lw_start {
    const struct lw_block *block;
    const struct lw_liveness *liveness; /* that holds it */
    unsigned index;                     /* for the caller: of its region */
    struct lw_list needs;               /* struct lw_live_value, each after those that it is recomputed from */
    struct lw_map has_need;
};

struct lw_liveness {
    const struct lw_shapes *shapes;
    const struct lw_liveness *at_barriers; /* NULL if this is that one */
    struct lw_list starts, all;
    struct lw_map start_of;       /* from a struct lw_block */
    struct lw_map live_value_of;  /* from a value */
    struct lw_map is_out_of_step; /* the headers of loops in which some work-items may be a round ahead */
};

/* For the entry and the barriers. Every stop must end its block, and lead to one that has no other predecessor. */
struct lw_liveness *lw_find_live_values(const struct lw_shapes *shapes);
/* For the pauses and meetings. Work-items stand there in different rounds, so nothing is kept once. */
struct lw_liveness *lw_find_paused_values(const struct lw_liveness *at_barriers);
/* The call of LW_BARRIER, LW_PAUSE or LW_MEET with which the block ends, or NULL. */
LLVMValueRef lw_stop_of(struct lw_unit *unit, const struct lw_block *block);
