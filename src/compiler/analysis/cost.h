/* What a region is guessed to cost in a given pack. */
#pragma once

#include "compiler/analysis/shape.h"

struct lw_cost {
    double cycles;      /* for one work-item, with every loop taken to run a few times */
    double shared;      /* the part of that spent on vector loads and values that all rows could share */
    unsigned size;      /* instructions that are emitted for each part */
    unsigned registers; /* vector registers that one part needs in the busiest of the deepest blocks */
    bool has_loops, has_divergent_loops;
};

struct lw_cost lw_cost_of(const struct lw_shapes *shapes);
