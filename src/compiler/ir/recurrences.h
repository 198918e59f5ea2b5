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

/* Gives each indexed pointer that moves by a fixed step and that every round uses a 64-bit recurrence. Returns whether
 * there was one. */
bool lw_widen_recurrences(LLVMValueRef function);

#ifdef __cplusplus
}
#endif
