/* From SPIR-V 1.0 to 1.6, in OpenCL's environment, to portable bitcode. */
#pragma once

#include "abi/message.h"
#include "compiler/frontend/options.h"

#include <llvm-c/Types.h>

/* Returns NULL on failure. The context owns the module. */
LLVMModuleRef lw_read_spirv(LLVMContextRef context, const struct lw_request *request, const struct lw_options *options,
                            struct lw_buffer *log);
