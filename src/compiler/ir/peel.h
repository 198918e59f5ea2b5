/* Copies of loops. */
#pragma once

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Puts a copy of the first round before a loop, and marks the way on to the others as unlikely. The loop is as
 * lw_normalize leaves it, and its blocks begin with the header and end with the latch. */
void lw_peel_loop(LLVMBasicBlockRef preheader, const LLVMBasicBlockRef *blocks, unsigned count);
/* Makes a copy that nothing leads to yet, and that the phis of the exits do not know. Replaces each of `values` with
 * its copy. */
void lw_copy_loop(const LLVMBasicBlockRef *blocks, unsigned count, LLVMValueRef *values, unsigned value_count);
/* The same, but the preheader goes to the copy unless the condition holds, and the exits know it. */
void lw_version_loop(LLVMBasicBlockRef preheader, const LLVMBasicBlockRef *blocks, unsigned count,
                     LLVMValueRef condition, LLVMValueRef *values, unsigned value_count);
/* The loop's only exit is at its end, where `breaks_off` is computed. Once that holds, those who do not leave go on in
 * a copy, which is marked as unlikely. It must hold whenever any leave, and the latch must be empty.
 * `stays_out` is NULL, or does the same for the test before the preheader, which must then be empty too. */
void lw_continue_in_copy(LLVMBasicBlockRef preheader, const LLVMBasicBlockRef *blocks, unsigned count,
                         LLVMValueRef breaks_off, LLVMValueRef stays_out);

#ifdef __cplusplus
}
#endif
