/* The cost model's figures for single instructions. For cost.c. */
#pragma once

#include "compiler/analysis/divergence.h"

struct lw_operation_cost {
    double cycles;  /* for which one copy of it keeps the CPU busy */
    double latency; /* until its result is ready */
};

/* With no `groups`, it is that of a work-item alone. */
struct lw_operation_cost lw_operation_cost(const struct lw_shapes *shapes, const struct lw_map *groups,
                                           LLVMValueRef value);
