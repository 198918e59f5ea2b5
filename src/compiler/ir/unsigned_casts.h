/* LLVM's SLP vectorizer, in 19 and in 22, narrows `uitofp (sext i32 x to i64)` to `uitofp i32 x`, which differs where x
 * is negative. Between these two calls, it cannot see what such conversions convert. */
#pragma once

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

void lw_veil_unsigned_casts(LLVMValueRef function);
void lw_unveil_unsigned_casts(LLVMValueRef function);

#ifdef __cplusplus
}
#endif
