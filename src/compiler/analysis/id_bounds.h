/* Tests that compare an id with a bound, such as `if (x >= width) return;` or `if (lid < step)`. */
#pragma once

#include "compiler/analysis/graph.h"
#include "compiler/ir/primitive.h"

/* The id is below the bound, or above it, or perhaps at it. An equality gives one of each. */
struct lw_id_bound {
    enum lw_primitive id; /* global, local, linear or a group's */
    unsigned dimension;
    LLVMValueRef bound;
    bool is_upper, is_strict, is_signed;
    bool is_small; /* the id is below LW_SMALL_LIMIT */
    bool is_late;  /* the comparison counts only if one before it has passed, and may else be poison */
};

/* What follows from `condition == answer`, as struct lw_id_bound. An id that is narrowed is none. */
struct lw_list lw_find_id_bounds(struct lw_unit *unit, LLVMValueRef condition, bool answer);

/* Whether nothing is written from this block on. */
bool lw_only_returns(const struct lw_block *block);

/* The bounds of global ids with which a kernel begins, outside of which a work-item does nothing. They are computed
 * from arguments alone, and the ids are small. */
struct lw_list lw_find_opening_bounds(struct lw_unit *unit, const struct lw_graph *graph);
