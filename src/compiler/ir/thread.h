/* Jump threading that copies nothing. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Where a block that heads no loop only branches on one of its phis, lets those who bring a constant go straight on.
 * Returns whether there were any. */
bool lw_thread_constants(LLVMValueRef function);

#ifdef __cplusplus
}
#endif
