/* LLVM's optimizing register allocator visits every block that each value lives across, which takes quadratic time in
 * long kernels with many branches or constants. */
#pragma once

#include <llvm-c/Types.h>
#include <stdint.h>

/* An estimate of the number of those visits. */
uint64_t lw_allocator_work(LLVMModuleRef module);
