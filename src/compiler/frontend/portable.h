/* Portable bitcode, which program binaries hold: unoptimized spir64 with pointers for images, samplers and events. It
 * calls built-in functions by the names that Clang gives them. */
#pragma once

#include "compiler/frontend/options.h"

#include <llvm-c/Types.h>

/* For a module fresh from Clang or from the SPIR-V reader. */
void lw_make_portable(LLVMModuleRef module, const struct lw_options *options);
