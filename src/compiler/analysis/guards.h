/* Finds the tests with which a kernel begins, such as `if (x >= width) return;`, that keep a box of the range busy. */
#pragma once

#include "compiler/analysis/graph.h"

/* A work-item does nothing unless `global id ORDER bound`. The bound is computed from arguments alone. */
struct lw_guard {
    unsigned dimension;
    LLVMValueRef bound;
    bool is_upper, is_strict, is_signed;
};

/* Of struct lw_guard. The ids must be small. */
struct lw_list lw_find_guards(struct lw_unit *unit, const struct lw_graph *graph);
