/* Modules from and to bytes. The context's diagnostic handler gets the reason for each failure. */
#pragma once

#include "abi/message.h"

#include <llvm-c/Types.h>

/* NULL on failure. */
LLVMModuleRef lw_read_bitcode(LLVMContextRef context, struct lw_bytes bitcode);
/* Functions get their bodies when asked for, so `bitcode` must outlive the module. NULL on failure. */
LLVMModuleRef lw_open_bitcode(LLVMContextRef context, struct lw_bytes bitcode);
/* Joins whole modules into one. NULL on failure. */
LLVMModuleRef lw_link_bitcode(LLVMContextRef context, const struct lw_input *inputs, size_t count);
void lw_write_bitcode(LLVMModuleRef module, struct lw_buffer *bitcode);
/* Appends the contents of `memory`, and disposes of it. */
void lw_take_memory(struct lw_buffer *buffer, LLVMMemoryBufferRef memory);
