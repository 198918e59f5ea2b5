#include "abi/kernel_info.h"
#include "abi/launch.h"
#include "compiler/backend/lower.h"
#include "compiler/ir/llvm_extra.h"
#include "compiler/ir/module.h"
#include "compiler/program/constructors.h"
#include "compiler/program/variables.h"

#include <llvm-c/Target.h>

static void copy_constant(LLVMModuleRef module, LLVMBuilderRef builder, LLVMValueRef place, LLVMValueRef value)
{
    LLVMValueRef source = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(value), "lw.initial", LW_SPACE_CONSTANT);
    LLVMSetInitializer(source, value);
    LLVMSetGlobalConstant(source, true);
    LLVMSetLinkage(source, LLVMPrivateLinkage);
    unsigned long long size = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module), LLVMTypeOf(value));
    LLVMBuildMemCpy(builder, place, 1, source, 1,
                    LLVMConstInt(LLVMInt64TypeInContext(LLVMGetModuleContext(module)), size, false));
}

static void initialize(LLVMModuleRef module, LLVMBuilderRef builder, LLVMValueRef place, LLVMValueRef value)
{
    if (LLVMIsNull(value) || LLVMIsUndef(value))
        return;
    if (!lw_holds_placed_address(value)) {
        copy_constant(module, builder, place, value);
        return;
    }
    if (!LLVMIsAConstantStruct(value) && !LLVMIsAConstantArray(value)) {
        LLVMSetAlignment(LLVMBuildStore(builder, value, place), 1);
        return;
    }
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++) {
        LLVMValueRef part = LLVMGetOperand(value, i);
        size_t offset = LLVMIsAConstantStruct(value) ? LLVMOffsetOfElement(layout, LLVMTypeOf(value), i)
                                                     : i * LLVMABISizeOfType(layout, LLVMTypeOf(part));
        initialize(module, builder, lw_build_byte_offset(builder, place, offset), part);
    }
}

LLVMValueRef lw_add_initializer(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef kernel =
        LLVMAddFunction(module, LW_INITIALIZER, LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false));
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, kernel, "entry"));
    uint64_t offset;
    lw_each_global(variable, module)
        if (lw_variable_offset(variable, &offset))
            initialize(module, builder, variable, LLVMGetInitializer(variable));
    LLVMValueRef constructor = LLVMGetNamedFunction(module, LW_CONSTRUCTOR);
    if (constructor)
        LLVMSetInstructionCallConv(
            LLVMBuildCall2(builder, LLVMGlobalGetValueType(constructor), constructor, NULL, 0, ""),
            LLVMSPIRFUNCCallConv);
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
    return kernel;
}

static void replace_uses(LLVMBuilderRef builder, LLVMValueRef variable, uint64_t offset)
{
    lw_expand_constant_users(variable);
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetFirstUse(variable)) {
        LLVMValueRef user = LLVMGetUser(use);
        lw_position_at_entry(builder, user);
        LLVMValueRef block =
            lw_build_launch_pointer(builder, offsetof(struct lw_launch, variables), lw_space_of(variable));
        LLVMValueRef address = lw_build_byte_offset(builder, block, offset);
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++)
            if (LLVMGetOperand(user, i) == variable)
                LLVMSetOperand(user, i, address);
    }
}

void lw_lower_variables(LLVMModuleRef module)
{
    uint64_t offset;
    lw_each_global(variable, module)
        if (lw_variable_offset(variable, &offset))
            LLVMSetInitializer(variable, NULL);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module), next; variable; variable = next) {
        next = LLVMGetNextGlobal(variable);
        if (lw_variable_offset(variable, &offset)) {
            replace_uses(builder, variable, offset);
            LLVMDeleteGlobal(variable);
        }
    }
    LLVMDisposeBuilder(builder);
}
