/* Portable bitcode has pointers where Clang has target extension types, which x86 code generation cannot handle. */
#pragma once

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Images become global pointers, samplers constant pointers and events private pointers, also within arrays, structs
 * and function types. Names stay as they are. The module must be wholly loaded. */
void lw_remap_opaque_types(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif
