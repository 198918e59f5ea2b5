/* Readies a function for LLVM's passes, which would otherwise make use of unset variables and of overflow. */
#pragma once

#include <llvm-c/Types.h>

/* Puts variables in registers. Those that are unset become zero, and arithmetic wraps. */
void lw_promote_variables(LLVMValueRef function);
