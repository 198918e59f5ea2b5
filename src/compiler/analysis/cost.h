/* What a region is guessed to cost in a given pack. */
#pragma once

#include "compiler/analysis/divergence.h"

enum {
    LW_ASSUMED_ROUNDS = 16,   /* of a loop whose length is not known */
    LW_COALESCED_STRIDE = 16, /* bytes: lanes this close together use the whole of each cache line that they touch */
};

struct lw_cost {
    double cycles;       /* for one work-item, with every loop taken to run a few times */
    double *by_block;    /* its shares */
    double slack;        /* how many vectors it takes to fill the time that the longest chain of one waits */
    unsigned size;       /* instructions that are emitted for each part */
    unsigned registers;  /* vector registers that one part needs in the busiest of the deepest blocks */
    bool has_streams;    /* in a loop, each lane reads or writes a run of memory of its own */
    bool has_calls;      /* of functions, which may hold loops of their own */
    bool has_wide_calls; /* each takes one vector */
    bool has_loops, has_divergent_loops;
};

struct lw_cost lw_cost_of(const struct lw_shapes *shapes);
/* How often a work-item is guessed to run the block, counting the calls of its function. */
double lw_frequency_of(const struct lw_shapes *shapes, const struct lw_block *block);
/* What one instruction costs a work-item in all, and what it loses by waiting for the other lanes in a loop. `groups`
 * are those of lw_find_interleaved. */
double lw_cycles_of(const struct lw_shapes *shapes, const struct lw_map *groups, LLVMValueRef value);
double lw_idle_cycles(const struct lw_shapes *shapes, const struct lw_map *groups, const struct lw_block *header);
/* The vector registers that one part needs in a block. Values that only pass through, or that come from outside the
 * loop, are left out: a spill costs those little. */
unsigned lw_pressure(const struct lw_shapes *shapes, const struct lw_block *block);
/* How many operands of a block were last touched too long ago to be still in a register. */
double lw_spills(const struct lw_shapes *shapes, const struct lw_block *block);
