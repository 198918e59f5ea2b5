/* Loops in which a work-item does the work of several: see passes/workgroup/uncoarsen.c. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Whether the arguments alone decide a value. */
typedef bool lw_is_fixed_value(void *context, LLVMValueRef value);

/* They have 64 bits, and dominate the loop. The last two may be NULL; else `fine` is id * count + round. */
struct lw_fine_ids {
    LLVMValueRef round, id, fine;
};

/* A number of rounds that no work-item exceeds, if each of those can tell by itself whether the loop would have come to
 * it. It has 64 bits, and stands at the end of the preheader. Else NULL. */
LLVMValueRef lw_even_out_rounds(LLVMBasicBlockRef header, lw_is_fixed_value *is_fixed, void *context);
/* Makes such a loop run only that round. Returns false, and leaves it, if a variable is no counter, or if there is a
 * fine id and no counter follows it. */
bool lw_keep_one_round(LLVMBasicBlockRef header, lw_is_fixed_value *is_fixed, void *context, struct lw_fine_ids ids);

#ifdef __cplusplus
}
#endif
