/* What the lowerings share. */
#pragma once

#include "compiler/target/target.h"

#include <llvm-c/Types.h>

enum { LW_MAX_LOWERED_OPERANDS = 3 };

/* Builds and returns what replaces the instruction, or returns NULL to keep it. */
typedef LLVMValueRef lw_lowering(LLVMBuilderRef builder, LLVMValueRef instruction, const struct lw_variant *variant);

/* Returns whether any was replaced. */
bool lw_lower_instructions(LLVMModuleRef module, const struct lw_variant *variant, lw_lowering *lowering);

LLVMValueRef lw_call_symbol(LLVMBuilderRef builder, const char *symbol, LLVMTypeRef result, LLVMValueRef *arguments,
                            unsigned count);
/* Calls the overload of a built-in function that takes these numbers or vectors. Integers count as signed. */
LLVMValueRef lw_call_overload(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                              unsigned count);
