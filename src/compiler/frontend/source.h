/* From OpenCL C to portable bitcode. */
#pragma once

#include "compiler/frontend/options.h"
#include "compiler/result.h"

#include <llvm-c/Types.h>

/* Fills in the result's log and dependencies. Returns NULL on failure. */
LLVMModuleRef lw_compile_source(LLVMContextRef context, const struct lw_request *request,
                                const struct lw_options *options, struct lw_result *result);
