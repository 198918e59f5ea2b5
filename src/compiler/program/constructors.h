/* The constructors of program-scope objects, in C++ for OpenCL. They run with the variables' initializer. Destructors
 * never do: nothing could see what they leave. */
#pragma once

#include <llvm-c/Types.h>

#define LW_CONSTRUCTOR "lw.construct"

/* Returns a new function of that name which calls them all in order, or NULL if there are none. */
LLVMValueRef lw_join_constructors(LLVMModuleRef module);
