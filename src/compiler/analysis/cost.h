/* The cost model: what a work-item is expected to take, in a pack or alone. Its inputs are the blocks' frequencies
 * (loops.h), the kinds of the accesses (access.h), the registers (pressure.h) and the target's costs. */
#pragma once

#include "compiler/analysis/divergence.h"

struct lw_cost {
    double cycles;      /* for one work-item */
    double *by_block;   /* its shares */
    double transposing; /* the share of interleaved groups in its work */
    unsigned size;      /* instructions that are emitted for each part */
    bool waits;         /* for results, more than it works */
    bool is_crowded;    /* somewhere most of its values find no register */
    bool has_loops;     /* or calls, which may hold some */
    bool has_divergent_loops;
};

struct lw_cost lw_cost_of(const struct lw_shapes *shapes);
/* As scalar code. The shapes are those of any pack with several lanes, and tell which branches depend on the data. */
struct lw_cost lw_cost_alone(const struct lw_shapes *shapes);
/* The same where the whole kernel is, so that LLVM vectorizes its loops. */
struct lw_cost lw_cost_at_width_1(const struct lw_shapes *shapes);
/* The sum of a loop's shares. */
double lw_cycles_in(const struct lw_cost *cost, const struct lw_block *header);

/* How often the pack runs the block, counting the calls of its function. */
double lw_frequency_of(const struct lw_shapes *shapes, const struct lw_block *block);
/* The cycles that the pack spends on one run of an instruction. `groups` are those of lw_find_interleaved. */
double lw_cycles_of(const struct lw_shapes *shapes, const struct lw_map *groups, LLVMValueRef value);
