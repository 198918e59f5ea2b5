/* Where a program's variables lie in lw_launch.variables. Those in the global address space lie there, and so does
 * each constant that holds the address of one that does. */
#pragma once

#include "abi/kernel_info.h"
#include "support/buffer.h"

#include <llvm-c/Types.h>
#include <stdint.h>

/* Records each offset in its variable's metadata, and fills in their part of `info`. Returns false, with the reason in
 * `log`, for a variable that is past a limit. */
bool lw_place_variables(LLVMModuleRef module, struct lw_program_info *info, struct lw_buffer *log);
/* Whether lw_place_variables has placed this variable, and where. */
bool lw_variable_offset(LLVMValueRef variable, uint64_t *offset);
/* Whether the address of a placed variable is part of this constant. */
bool lw_holds_placed_address(LLVMValueRef constant);
