#include "compiler/backend/lower.h"

#include "compiler/ir/module.h"
#include "support/macros.h"

#include <string.h>

static LLVMValueRef declare_launch(LLVMModuleRef module)
{
    /* The value 0 of "memory" means that none is touched. */
    static const char *const attributes[] = {"memory", "nounwind", "willreturn"};
    LLVMValueRef function = LLVMGetNamedFunction(module, "lw_launch");
    if (function)
        return function;
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef type = LLVMFunctionType(LLVMPointerTypeInContext(context, LW_SPACE_GLOBAL), NULL, 0, false);
    function = LLVMAddFunction(module, "lw_launch", type);
    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    for (size_t i = 0; i < LW_COUNT(attributes); i++) {
        unsigned kind = LLVMGetEnumAttributeKindForName(attributes[i], strlen(attributes[i]));
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, LLVMCreateEnumAttribute(context, kind, 0));
    }
    return function;
}

LLVMValueRef lw_build_launch(LLVMBuilderRef builder)
{
    LLVMValueRef function = declare_launch(LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder))));
    LLVMValueRef launch = LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, NULL, 0, "launch");
    LLVMSetInstructionCallConv(launch, LLVMSPIRFUNCCallConv);
    return launch;
}

LLVMValueRef lw_build_launch_pointer(LLVMBuilderRef builder, size_t offset, unsigned space)
{
    static const char invariant[] = "invariant.load";
    LLVMValueRef field = lw_build_byte_offset(builder, lw_build_launch(builder), offset);
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(field));
    LLVMValueRef pointer = LLVMBuildLoad2(builder, LLVMPointerTypeInContext(context, space), field, "");
    LLVMSetMetadata(pointer, LLVMGetMDKindIDInContext(context, invariant, sizeof invariant - 1),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
    return pointer;
}

LLVMValueRef lw_build_byte_offset(LLVMBuilderRef builder, LLVMValueRef base, size_t offset)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(base));
    LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(context), offset, false);
    return LLVMBuildInBoundsGEP2(builder, LLVMInt8TypeInContext(context), base, &index, 1, "");
}

void lw_position_at_entry(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)));
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(entry));
}
