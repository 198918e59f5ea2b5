/* What would build and then fail at its first launch. */
#pragma once

#include "support/buffer.h"

#include <llvm-c/Types.h>

/* A call of a function whose name is this and a message fails the build with that message, if a kernel reaches it. */
#define LW_REFUSAL_PREFIX "lanewise.refusal "

/* Whether the function or variable is defined neither here, nor by the built-in library, nor by code generation. */
bool lw_is_missing(LLVMValueRef global);
/* NULL, or what the instruction is that no machine code can be made for. It says nothing of what is missing. */
const char *lw_unsupported_part(LLVMValueRef instruction);
/* Returns false, with the name in `log`, for anything missing or unsupported. */
bool lw_check_support(LLVMModuleRef module, struct lw_buffer *log);
