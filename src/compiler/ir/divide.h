/* The time of many LLVM passes grows with the square of a function, so a huge one goes through them in pieces. */
#pragma once

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

unsigned lw_count_instructions(LLVMValueRef function);
unsigned lw_longest_block(LLVMValueRef function);
unsigned lw_count_loops(LLVMValueRef function);

/* Moves most of the function into new ones of a bounded size, which it calls once each. Gives each to `found`. */
void lw_divide(LLVMValueRef function, void (*found)(void *context, LLVMValueRef piece), void *context);

#ifdef __cplusplus
}
#endif
