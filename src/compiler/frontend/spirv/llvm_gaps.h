/* What the reader needs and LLVM's C interface lacks. */
#pragma once

#include <llvm-c/Target.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An instruction that does not dominate all its uses, or NULL. Every block must have its terminator. */
LLVMValueRef lw_find_stray_definition(LLVMModuleRef module);
/* Folds what needs the layout, such as a cast between vectors of different lengths. */
LLVMValueRef lw_fold_constant(LLVMTargetDataRef layout, LLVMValueRef constant);

#ifdef __cplusplus
}
#endif
