/* What a work-item is expected to cost, in lanes and alone. Unlike lw_cost_of, which ranks packs that all run the same
 * blocks, this weighs what sets the two apart: branches not taken, waits for results, spills, and loops that LLVM can
 * vectorize. */
#pragma once

#include "compiler/analysis/divergence.h"

struct lw_expectation {
    double alone, in_lanes; /* cycles */
    bool has_loops;
};

/* The cycles for which one work-item's round of a loop waits for the round before. */
double lw_recurrence_of(const struct lw_shapes *shapes, const struct lw_block *header);

/* `shapes` are those of a pack with several lanes. */
struct lw_expectation lw_expect(const struct lw_shapes *shapes);
