/* SPIR-V's built-in variables as calls of OpenCL C's functions. Each version of the translator knows only the few ways
 * of reading them that the compilers of its day had. */
#pragma once

#include "support/buffer.h"

#include <llvm-c/Types.h>

/* Replaces the imports that lw_strip_spirv has made. Returns false, with the reason in `log`, if one remains. */
bool lw_define_spirv_ids(LLVMModuleRef module, struct lw_buffer *log);
