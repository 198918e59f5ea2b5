/* The last step of linking. */
#pragma once

#include "abi/kernel_info.h"
#include "support/buffer.h"

#include <llvm-c/Types.h>

/* Drops what no kernel reaches, places the variables, and checks and describes each kernel. `info` must be empty, and
 * needs lw_program_info_free in either case. */
bool lw_make_executable(LLVMModuleRef module, struct lw_program_info *info, struct lw_buffer *log);
