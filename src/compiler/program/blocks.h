/* The blocks that a program enqueues or asks about, as abi/children.h has them. */
#pragma once

#include "support/buffer.h"

#include <llvm-c/Types.h>

/* Puts each block's index in its place in Clang's calls, such as __enqueue_kernel_basic, and appends its kernel to
 * `kernels`, an array of LLVMValueRef. Where a call names a plain function, a kernel is made that calls it. */
void lw_number_blocks(LLVMModuleRef module, struct lw_buffer *kernels);
/* Whether this kernel is such a block. */
bool lw_is_block(LLVMValueRef kernel);

/* Whether the module was built with -g, which makes the errors of enqueue_kernel precise. */
bool lw_is_debugged(LLVMModuleRef module);
