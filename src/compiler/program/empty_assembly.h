/* Programs use `asm("")` to keep other compilers from moving or merging things. */
#pragma once

#include <llvm-c/Types.h>

/* Outputs get the inputs that are tied to them, and a clobber of memory becomes a fence for the compiler. */
void lw_remove_empty_assembly(LLVMModuleRef module);
