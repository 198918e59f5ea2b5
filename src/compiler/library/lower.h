/* Replaces operations for which LLVM would call libm or compiler-rt with calls of built-in functions. */
#pragma once

#include "cpu/variant.h"

#include <llvm-c/Types.h>

/* frem and the intrinsics of libm's functions. Only for a program's own code: the library uses the same intrinsics,
 * behind lw_has_*, to define the functions that replace them. */
void lw_lower_math(LLVMModuleRef module, const struct lw_variant *variant);

/* Division and conversions on integers of more than 64 bits. */
void lw_lower_wide_integers(LLVMModuleRef module, const struct lw_variant *variant);

/* x86 locks an access at any address, but LLVM must believe it aligned. */
void lw_align_atomics(LLVMModuleRef module);

/* Conversions from double to half, and without F16C everything on half. Returns whether there was any. */
bool lw_lower_half(LLVMModuleRef module, const struct lw_variant *variant);
