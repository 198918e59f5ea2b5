/* Gives a program's calls of built-in functions their bodies. */
#pragma once

#include "cpu/variant.h"
#include "support/buffer.h"

#include <llvm-c/Types.h>

/* Whether lw_link_library can define the function with this symbol. */
bool lw_library_defines(const char *symbol);

/* `module` is spir64 bitcode with pointers in place of target extension types. Afterwards it calls only its own
 * functions, LLVM's intrinsics that `variant` runs without a run-time library, and builtins/primitives.h less the
 * lw_has_* ones. All that is added has internal linkage. Declarations that are not the library's stay as they are.
 * Returns false, with the reason in `log`, if a built-in is declared with types that its name contradicts. */
bool lw_link_library(LLVMModuleRef module, const struct lw_variant *variant, struct lw_buffer *log);
