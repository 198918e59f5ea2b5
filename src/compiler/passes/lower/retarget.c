/* Makes the spir64 module an x86-64 one. Struct layout is the same, and x86 treats all address spaces as one. */
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"
#include "compiler/target/machine.h"

static void retarget_call(LLVMValueRef call)
{
    LLVMSetInstructionCallConv(call, LLVMCCallConv);
    /* Clang marks every call; only the primitives' own declarations are to say so. */
    lw_remove_attribute(call, LLVMAttributeFunctionIndex, "convergent");
    lw_remove_attribute(call, LLVMAttributeFunctionIndex, "noinline");
}

static void retarget_definition(struct lw_unit *unit, LLVMValueRef function)
{
    lw_aim_function(function, unit->job->specialization);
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
