/* Copies of loops. */
#pragma once

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Puts a copy of the first round before a loop, and marks the way on to the others as unlikely. The loop is as
 * lw_normalize leaves it, and its blocks begin with the header and end with the latch. */
void lw_peel_loop(LLVMBasicBlockRef preheader, const LLVMBasicBlockRef *blocks, unsigned count);
/* The preheader goes to such a loop if the condition holds, and else to a copy. Replaces each of `values` with its
 * copy. */
void lw_version_loop(LLVMBasicBlockRef preheader, const LLVMBasicBlockRef *blocks, unsigned count,
                     LLVMValueRef condition, LLVMValueRef *values, unsigned value_count);

#ifdef __cplusplus
}
#endif
