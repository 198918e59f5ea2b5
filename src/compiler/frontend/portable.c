#include "compiler/frontend/portable.h"

#include "compiler/compat/llvm.h"
#include "compiler/frontend/opaque_types.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/module.h"

#include <string.h>

/* The pipeline decides what is inlined, and the relaxed rules of a function must not spread to the built-ins that join
 * it. */
static const char *const unwanted_attributes[] = {
    "noinline",         "optnone",        "unsafe-fp-math",     "no-nans-fp-math",         "no-infs-fp-math",
    "denormal-fp-math", "denormal_fpenv", "less-precise-fpmad", "no-signed-zeros-fp-math", "approx-func-fp-math",
};

static void remove_attributes(LLVMValueRef function)
{
    for (size_t i = 0; i < LW_COUNT(unwanted_attributes); i++) {
        const char *name = unwanted_attributes[i];
        unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
        if (kind)
            LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
        else
            LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, (unsigned)strlen(name));
    }
}

/* Only the functions of device-side enqueue take a cast of a function. */
static bool is_enqueued(LLVMValueRef function)
{
    lw_each_use(use, function)
        for (LLVMUseRef next = LLVMIsAConstantExpr(LLVMGetUser(use)) ? LLVMGetFirstUse(LLVMGetUser(use)) : NULL; next;
             next = LLVMGetNextUse(next))
            if (LLVMIsACallInst(LLVMGetUser(next)))
                return true;
    return false;
}

/* A block of OpenCL C 2.0 holds the address of its code, which nothing reads. */
static void forget_address(LLVMValueRef function)
{
    struct lw_buffer calls = {0};
    lw_each_use(use, function) {
        LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
        if (call && LLVMGetCalledValue(call) == function)
            lw_buffer_append(&calls, &call, sizeof call);
    }
    if (!calls.failed)
        LLVMReplaceAllUsesWith(function, LLVMConstNull(LLVMTypeOf(function)));
    const LLVMValueRef *each = (void *)calls.data;
    for (size_t i = 0; i < calls.size / sizeof *each; i++)
        LLVMSetOperand(each[i], (unsigned)LLVMGetNumOperands(each[i]) - 1, function);
    lw_buffer_free(&calls);
}

void lw_make_portable(LLVMModuleRef module, const struct lw_options *options)
{
    lw_merge_kernel_stubs(module);
    lw_remap_opaque_types(module);
    LLVMValueRef printf_of_cxx = LLVMGetNamedFunction(module, "_Z6printfPU3AS2Kcz");
    if (printf_of_cxx && LLVMIsDeclaration(printf_of_cxx))
        LLVMSetValueName2(printf_of_cxx, "printf", strlen("printf"));
    lw_each_function(function, module) {
        /* Without optimization, Clang marks every function so. */
        if (lw_has_attribute(function, LLVMAttributeFunctionIndex, "noinline") &&
            !lw_has_attribute(function, LLVMAttributeFunctionIndex, "optnone") &&
            !(options->flags & LW_OPTION_UNOPTIMIZED))
            LLVMAddTargetDependentFunctionAttr(function, LW_KEPT_ATTRIBUTE, "true");
        remove_attributes(function);
        if (LLVMGetLinkage(function) == LLVMInternalLinkage && strstr(lw_symbol_of(function), "_block_invoke") &&
            !is_enqueued(function))
            forget_address(function);
        /* C99 wants an external definition beside each inline one, but OpenCL programs do not bring one. */
        if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
        if (lw_is_kernel_function(function) && (options->flags & LW_OPTION_UNOPTIMIZED))
            LLVMAddTargetDependentFunctionAttr(function, LW_UNOPTIMIZED_ATTRIBUTE, "true");
        if (lw_is_kernel_function(function) && (options->flags & LW_OPTION_FLUSH))
            LLVMAddTargetDependentFunctionAttr(function, LW_FLUSH_ATTRIBUTE, "true");
        if (lw_is_kernel_function(function) && (options->flags & LW_OPTION_UNIFORM_GROUPS))
            LLVMAddTargetDependentFunctionAttr(function, LW_UNIFORM_GROUPS_ATTRIBUTE, "true");
    }
}
