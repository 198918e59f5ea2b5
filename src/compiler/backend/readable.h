/* Names and lines as the author of a kernel would look for them, for `lanewise profile` and `compile --explain`. */
#pragma once

#include "abi/wire.h"

#include <llvm-c/Types.h>

/* Adds the remark LW_SHORT_NAME, if the name is a mangled one. */
void lw_explain_name(const char *kernel, struct lw_buffer *explanation);

/* All of a function that a macro has defined stands at one place, which tells nothing. Such a function loses its
 * lines, and so goes by those of its calls, as a macro that is a statement does. */
void lw_charge_macros_to_callers(LLVMModuleRef module, const char *kernel);
