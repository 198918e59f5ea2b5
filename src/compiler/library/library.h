/* Gives a program's calls of built-in functions their bodies. */
#pragma once

#include "cpu/variant.h"
#include "support/buffer.h"

#include <llvm-c/Types.h>

/* Whether lw_link_library can define the function with this symbol. */
bool lw_library_defines(const char *symbol);
/* The same, less the functions that are only for the library and the compiler to call. */
bool lw_library_offers(const char *symbol);
/* Finds, without linking, what would make lw_link_library fail. */
bool lw_check_builtin_types(LLVMModuleRef module, struct lw_buffer *log);

/* `module` is spir64 bitcode with pointers in place of target extension types. Afterwards it calls only its own
 * functions, LLVM's intrinsics that `variant` runs without a run-time library, and builtins/primitives.h less the
 * lw_has_* ones. All that is added has internal linkage. Declarations that are not the library's stay as they are.
 * Returns false, with the reason in `log`, if a built-in is declared with types that its name contradicts. */
bool lw_link_library(LLVMModuleRef module, const struct lw_variant *variant, struct lw_buffer *log);
