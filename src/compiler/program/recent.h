/* Opening bitcode takes time for each of its functions, so making every kernel of a program with thousands would take
 * quadratic time. The most recent such program therefore stays open. */
#pragma once

#include "abi/wire.h"

#include <llvm-c/Types.h>

/* Like lw_open_bitcode, but the module may lack what this kernel does not reach. */
LLVMModuleRef lw_open_for_kernel(LLVMContextRef context, struct lw_bytes bitcode, const char *kernel);
