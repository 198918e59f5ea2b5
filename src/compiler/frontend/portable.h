/* Portable bitcode, which program binaries hold: unoptimized spir64 with pointers for images, samplers and events. It
 * calls built-in functions by the names that Clang gives them. */
#pragma once

#include "compiler/frontend/options.h"

#include <llvm-c/Types.h>

/* Attributes of kernels, with the value "true". */
#define LW_UNOPTIMIZED_ATTRIBUTE "lanewise-unoptimized"
#define LW_UNIFORM_GROUPS_ATTRIBUTE "uniform-work-group-size"
/* The same, of a built-in function that Clang itself has declared, so that its types need no check. */
#define LW_IMPLICIT_ATTRIBUTE "lanewise-implicit"

/* For a module fresh from Clang or from the SPIR-V translator. */
void lw_make_portable(LLVMModuleRef module, const struct lw_options *options);
