/* From an executable's portable bitcode to the machine code of one kernel. */
#pragma once

#include "compiler/result.h"

#include <llvm-c/Types.h>

enum lw_status lw_generate(LLVMContextRef context, const struct lw_request *request, struct lw_result *result);
