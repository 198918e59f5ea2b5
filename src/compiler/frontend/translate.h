/* From SPIR-V to portable bitcode, through Khronos's translator. */
#pragma once

#include "abi/message.h"
#include "compiler/frontend/options.h"

#include <llvm-c/Types.h>

/* Returns NULL on failure. */
LLVMModuleRef lw_translate_spirv(LLVMContextRef context, const struct lw_request *request,
                                 const struct lw_options *options, struct lw_buffer *log);
