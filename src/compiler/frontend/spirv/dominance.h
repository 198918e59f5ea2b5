/* LLVM's verifier says that a definition does not dominate a use, but hands out neither. */
#pragma once

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An instruction that does not dominate all its uses, or NULL. Every block must have its terminator. */
LLVMValueRef lw_find_stray_definition(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif
