/* What differs between the releases of LLVM. Only this folder asks which one it is. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Of vectors. A vector of pointers makes them a gather and a scatter. Idle lanes load zeros. */
LLVMValueRef lw_build_masked_load(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef from, unsigned alignment,
                                  LLVMValueRef mask);
LLVMValueRef lw_build_masked_store(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef to, unsigned alignment,
                                   LLVMValueRef mask);

/* Leaves the function at most one `ret`. LLVM 23 has no such pass any more. */
void lw_merge_returns(LLVMValueRef function);

/* Reads the rest of a module that was opened lazily, which an earlier release may have written. Returns false if it is
 * damaged, and tells the context why. */
bool lw_finish_reading(LLVMModuleRef module);

/* Whether LLVM moves the accesses of a noalias argument past fences and atomics. */
bool lw_noalias_defeats_fences(void);

/* Clang from 21 on makes a kernel a stub that calls its body. Afterwards it is one function, as from earlier ones. */
void lw_merge_kernel_stubs(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif
