/* Avoids a crash of LLVM 19's instruction selection. */
#pragma once

#include <llvm-c/Types.h>

void lw_share_freezes(LLVMModuleRef module);
