/* Computes beside each pointer which object it was derived from, and where in the object it points. Addresses play no
 * part, so an index that strays into a neighbouring object is seen too. */
#pragma once

#include "compiler/analysis/graph.h"

struct lw_bounds {
    LLVMValueRef object; /* points to a struct lw_check_object */
    LLVMValueRef offset, size;
};

struct lw_pointer_bounds;

/* Adds the instructions to the function. A kept one has three parameters for the bounds of each of its own pointers,
 * from `first_added` on. */
struct lw_pointer_bounds *lw_track_bounds(struct lw_unit *unit, const struct lw_graph *graph, unsigned first_added);
/* The bounds that let every access pass. */
const struct lw_bounds *lw_boundless(const struct lw_pointer_bounds *all);
/* NULL for a pointer that may have been read from memory or made from a number. */
const struct lw_bounds *lw_bounds_of(struct lw_pointer_bounds *all, LLVMValueRef pointer);

/* Strips casts and steps from a pointer. `*offset` gets their sum, or is set to INT64_MIN if that is no constant. */
LLVMValueRef lw_base_of(struct lw_unit *unit, LLVMValueRef pointer, int64_t *offset);
/* Whether the value is a cast of a pointer, a step from one, or a choice among some. */
bool lw_is_derived(LLVMValueRef value);
