/* What LLVM's ScalarEvolution knows of loops. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Gives `found` each loop that has a constant number of rounds, or at most a small one, or such a number
 * unless it is cut short at the end of a range. */
void lw_find_trip_counts(LLVMValueRef function, void (*found)(void *context, LLVMBasicBlockRef header, unsigned count),
                         void *context);

/* Where `guard == answer` says that a counter of the loop is below a bound, computes in the preheader whether that is
 * so in all rounds. NULL unless the bound, the step and the most rounds are made of values for which `is_shared` holds.
 */
LLVMValueRef lw_test_guard(LLVMBasicBlockRef header, LLVMValueRef guard, bool answer,
                           bool (*is_shared)(void *context, LLVMValueRef value), void *context);

/* Gives each indexed pointer that moves by a fixed step and that every round uses a 64-bit recurrence. Returns whether
 * there was one. */
bool lw_widen_recurrences(LLVMValueRef function);

#ifdef __cplusplus
}
#endif
