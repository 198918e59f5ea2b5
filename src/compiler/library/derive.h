/* Writes the overloads that the library leaves out. */
#pragma once

#include "compiler/library/recipe.h"

#include <llvm-c/Types.h>

/* Gives the declared `function` a body that calls only functions of `library`, unless that has the very function.
 * Returns false, and leaves the body unfinished, if the function's type does not suit its recipe. */
bool lw_derive_overload(LLVMValueRef function, const struct lw_recipe *recipe, LLVMModuleRef library);
