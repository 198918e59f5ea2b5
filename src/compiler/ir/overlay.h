/* Stack colouring. */
#pragma once

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Lets those of a function's variables share their memory whose lifetimes do not overlap. */
void lw_overlay(LLVMValueRef function, const LLVMValueRef *variables, unsigned count);

#ifdef __cplusplus
}
#endif
