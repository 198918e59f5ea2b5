#include "compiler/program/constructors.h"

#include "compiler/ir/module.h"

static void forget_destructors(LLVMModuleRef module)
{
    LLVMValueRef registrar = LLVMGetNamedFunction(module, "__cxa_atexit");
    for (LLVMUseRef use; registrar && (use = LLVMGetFirstUse(registrar)) && LLVMIsACallInst(LLVMGetUser(use));) {
        LLVMValueRef call = LLVMGetUser(use);
        if (LLVMGetFirstUse(call))
            LLVMReplaceAllUsesWith(call, LLVMConstNull(LLVMTypeOf(call)));
        LLVMInstructionEraseFromParent(call);
    }
}

/* Each entry has a priority and a kernel. Clang sorts those of a source by their priorities. */
LLVMValueRef lw_join_constructors(LLVMModuleRef module)
{
    forget_destructors(module);
    LLVMValueRef list = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    LLVMValueRef entries = list ? LLVMIsAConstantArray(LLVMGetInitializer(list)) : NULL;
    if (!entries)
        return NULL;
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false);
    LLVMValueRef joined = LLVMAddFunction(module, LW_CONSTRUCTOR, type);
    LLVMSetFunctionCallConv(joined, LLVMSPIRFUNCCallConv);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, joined, ""));
    for (int i = 0; i < LLVMGetNumOperands(entries); i++) {
        LLVMValueRef constructor = LLVMIsAFunction(LLVMGetAggregateElement(LLVMGetOperand(entries, (unsigned)i), 1));
        if (!constructor)
            continue;
        LLVMSetFunctionCallConv(constructor, LLVMSPIRFUNCCallConv);
        LLVMSetInstructionCallConv(LLVMBuildCall2(builder, type, constructor, NULL, 0, ""), LLVMSPIRFUNCCallConv);
    }
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
    LLVMDeleteGlobal(list);
    return joined;
}
