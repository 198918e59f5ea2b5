/* Other drivers optimize first, so programs call undefined functions and the like in code that never runs. */
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>

/* Deletes the instructions that support.h would refuse and that no kernel can reach. Returns whether there were any. */
bool lw_remove_dead_faults(LLVMModuleRef module);
