/* Turns a function's tail calls of itself into a loop. */
#pragma once

#include <llvm-c/Types.h>

/* Changes only functions that call themselves. Other recursion stays. */
void lw_remove_tail_recursion(LLVMModuleRef module);
