/* Small questions about portable bitcode. */
#pragma once

#include "compiler/ir/ir.h"

#define lw_each_global(global, module) \
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; (global) = LLVMGetNextGlobal(global))

static inline const char *lw_symbol_of(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

static inline enum lw_address_space lw_space_of(LLVMValueRef pointer)
{
    return (enum lw_address_space)LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

static inline bool lw_is_kernel_function(LLVMValueRef function)
{
    return LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv && !LLVMIsDeclaration(function);
}
