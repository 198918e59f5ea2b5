/* Indexed pointers that move by a fixed step in a loop. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Gives each such pointer that every round uses a 64-bit recurrence. Returns whether there was one. */
bool lw_widen_recurrences(LLVMValueRef function);

#ifdef __cplusplus
}
#endif
