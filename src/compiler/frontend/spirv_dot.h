/* The translator leaves SPIR-V's integer dot products as calls of functions that OpenCL C does not have. */
#pragma once

#include <llvm-c/Types.h>

/* Gives each of these a body. */
void lw_define_dot_products(LLVMModuleRef module);
