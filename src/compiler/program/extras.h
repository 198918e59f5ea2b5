/* What LLVM's C interface lacks for the work on whole programs. */
#pragma once

#include "support/buffer.h"

#include <llvm-c/Types.h>

/* Loads the functions that `roots` reach and deletes all others, with the local and constant variables that only
 * those use. Returns false, with the reason in `log`, for damaged bitcode. */
bool lw_keep_reached(LLVMModuleRef module, const LLVMValueRef *roots, size_t count, struct lw_buffer *log);
/* A new module with a function and all that it reaches, or NULL for damaged bitcode. There must be no aliases and no
 * debug information. */
LLVMModuleRef lw_copy_reached(LLVMValueRef root);
/* Clang makes some, which LLVM could write but not read back. */
bool lw_is_invalid_cast(LLVMValueRef instruction);
/* Appends the function's name as its source has it. */
void lw_demangle(const char *symbol, struct lw_buffer *name);
