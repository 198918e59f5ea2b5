/* Loops in which the work-items share out one range of elements: see passes/workgroup/spread_loops.c. */
#pragma once

#include "compiler/ir/coarse_loops.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A way to share them out. Each value of `outer` has a block of its own, and within that those of `inner` take turns:
 *
 *     element = outer * length + round * inner_count + inner
 *
 * All have 32 bits and dominate the loop. One id may be NULL, and its count is then 1. */
struct lw_sharing {
    LLVMValueRef outer, outer_count, inner, inner_count;
};

/* They have 64 bits, and stand at the end of the preheader. */
struct lw_elements {
    LLVMValueRef count;  /* 0 if a counter might wrap */
    LLVMValueRef rounds; /* that no work-item exceeds */
};

/* Returns false unless the loop shares elements so, and the kernel needs those two ids for nothing else,
 * except in its other loops. */
bool lw_count_elements(LLVMBasicBlockRef header, lw_is_fixed_value *is_fixed, void *context, struct lw_sharing sharing,
                       struct lw_elements *elements);
/* Makes such a loop do only that element, which has 64 bits and dominates the loop. */
bool lw_keep_one_element(LLVMBasicBlockRef header, lw_is_fixed_value *is_fixed, void *context,
                         struct lw_sharing sharing, LLVMValueRef element);

#ifdef __cplusplus
}
#endif
