/* Small questions about portable bitcode. */
#pragma once

#include "compiler/ir/ir.h"

#include <string.h>

/* Attributes of kernels, with the value "true". */
#define LW_UNOPTIMIZED_ATTRIBUTE "lanewise-unoptimized"
#define LW_FLUSH_ATTRIBUTE "lanewise-denorms-are-zero"
#define LW_UNIFORM_GROUPS_ATTRIBUTE "uniform-work-group-size"
/* Of a function that the program wants to stay a call. */
#define LW_KEPT_ATTRIBUTE "lanewise-noinline"
/* The same, of a built-in function that Clang itself has declared, so that its types need no check. */
#define LW_IMPLICIT_ATTRIBUTE "lanewise-implicit"
/* The same, of a function of cl_intel_subgroups that OpenCL C calls. */
#define LW_INTEL_SUB_GROUP_ATTRIBUTE "lanewise-intel-sub-group"
/* Of a kernel: lw_argument.floats for each argument. */
#define LW_FLOATS_METADATA "lanewise.floats"
/* Of a variable: the name by which the host reads and writes it. */
#define LW_HOST_NAME_METADATA "lanewise.host_name"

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

/* So is one with no value, as newer releases of Clang write it. */
static inline bool lw_attribute_is_true(LLVMValueRef function, const char *name)
{
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, (unsigned)strlen(name));
    unsigned length = 0;
    const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return attribute && (length == 0 || (length == strlen("true") && strncmp(value, "true", length) == 0));
}
