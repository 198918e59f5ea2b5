/* What a kernel gets through its struct lw_launch. */
#pragma once

#include <llvm-c/Types.h>
#include <stddef.h>

/* Makes each call of printf one of lw_launch.print. */
void lw_lower_printf(LLVMModuleRef module);
/* The same for pipes and device-side enqueue, once the library has been linked. */
void lw_lower_services(LLVMModuleRef module);
/* Adds the kernel LW_INITIALIZER, which gives the program's variables their first values. */
LLVMValueRef lw_add_initializer(LLVMModuleRef module);
/* Replaces the program's variables with addresses in lw_launch.variables. */
void lw_lower_variables(LLVMModuleRef module);

LLVMValueRef lw_build_launch(LLVMBuilderRef builder);
/* Loads the pointer at `offset` in the launch, as one of the given address space. */
LLVMValueRef lw_build_launch_pointer(LLVMBuilderRef builder, size_t offset, unsigned space);
/* The address `offset` bytes after `base`. */
LLVMValueRef lw_build_byte_offset(LLVMBuilderRef builder, LLVMValueRef base, size_t offset);
/* Puts the builder at the start of the function that holds `instruction`. */
void lw_position_at_entry(LLVMBuilderRef builder, LLVMValueRef instruction);
