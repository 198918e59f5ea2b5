/* Makes the spir64 module an x86-64 one. Struct layout is the same, and x86 treats all address spaces as one. */
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

/* AMD's CPUs extract a bit field in one cycle, which shortens every chain of table look-ups. Intel's take up to six. */
static void set_features(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_buffer features = {0};
    lw_buffer_printf(&features, "%s%s", unit->variant->llvm_features, unit->flags & LW_CODE_AMD ? ",+fast-bextr" : "");
    LLVMAddTargetDependentFunctionAttr(function, "target-features", lw_buffer_text(&features));
    lw_buffer_free(&features);
}

void lw_set_target(struct lw_unit *unit, LLVMValueRef function)
{
    LLVMAddTargetDependentFunctionAttr(function, "target-cpu", "x86-64");
    LLVMAddTargetDependentFunctionAttr(function, "tune-cpu", unit->variant->id >= LW_AVX2 ? "x86-64-v4" : "generic");
    set_features(unit, function);
    LLVMAddTargetDependentFunctionAttr(function, "prefer-vector-width", "512");
    LLVMAddTargetDependentFunctionAttr(function, "min-legal-vector-width", "512");
    /* A user's function may have the name of one in the C library. */
    LLVMAddTargetDependentFunctionAttr(function, "no-builtins", "");
    LLVMAddTargetDependentFunctionAttr(function, "probe-stack", "inline-asm");
    lw_add_attribute(unit, function, LLVMAttributeFunctionIndex, "nounwind", 0);
}

static void retarget_call(LLVMValueRef call)
{
    LLVMSetInstructionCallConv(call, LLVMCCallConv);
    /* Clang marks every call; only the primitives' own declarations are to say so. */
    lw_remove_attribute(call, LLVMAttributeFunctionIndex, "convergent");
    lw_remove_attribute(call, LLVMAttributeFunctionIndex, "noinline");
}

static void retarget_definition(struct lw_unit *unit, LLVMValueRef function)
{
    lw_set_target(unit, function);
    LLVMSetVisibility(function, LLVMDefaultVisibility);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    lw_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    lw_remove_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");
    lw_each_block(block, function)
        lw_each_instruction(instruction, block)
            if (LLVMIsACallInst(instruction))
                retarget_call(instruction);
}

void lw_retarget(struct lw_unit *unit)
{
    char *triple = LLVMGetTargetMachineTriple(unit->job->machine);
    LLVMSetTarget(unit->module, triple);
    LLVMDisposeMessage(triple);
    LLVMSetModuleDataLayout(unit->module, unit->layout);

    lw_remove_dead_functions(unit->module, unit->kernel);
    lw_each_function(function, unit->module) {
        LLVMSetFunctionCallConv(function, LLVMCCallConv);
        if (!LLVMIsDeclaration(function))
            retarget_definition(unit, function);
    }
    for (LLVMValueRef global = LLVMGetFirstGlobal(unit->module); global; global = LLVMGetNextGlobal(global))
        if (!LLVMIsDeclaration(global) && LLVMGetLinkage(global) != LLVMAppendingLinkage) {
            LLVMSetVisibility(global, LLVMDefaultVisibility);
            LLVMSetLinkage(global, LLVMPrivateLinkage);
        }
    lw_describe_primitives(unit);
}
