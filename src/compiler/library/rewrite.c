#include "compiler/library/rewrite.h"

#include "compiler/ir/types.h"
#include "compiler/library/overloads.h"

#include <stdio.h>
#include <string.h>

static bool lower_block(LLVMBuilderRef builder, LLVMBasicBlockRef block, const struct lw_variant *variant,
                        lw_lowering *lowering)
{
    bool changed = false;
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block), next = NULL; instruction; instruction = next) {
        next = LLVMGetNextInstruction(instruction);
        LLVMPositionBuilderBefore(builder, instruction);
        LLVMValueRef replacement = lowering(builder, instruction, variant);
        if (replacement) {
            LLVMReplaceAllUsesWith(instruction, replacement);
            LLVMInstructionEraseFromParent(instruction);
            changed = true;
        }
    }
    return changed;
}

bool lw_lower_instructions(LLVMModuleRef module, const struct lw_variant *variant, lw_lowering *lowering)
{
    bool changed = false;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    lw_each_function(function, module)
        lw_each_block(block, function)
            changed |= lower_block(builder, block, variant, lowering);
    LLVMDisposeBuilder(builder);
    return changed;
}

static const char *type_code(LLVMTypeRef type)
{
    bool integer = lw_lane_kind(type) == LLVMIntegerTypeKind;
    switch (lw_lane_bits(type)) {
    case 16:
        return integer ? "s" : "Dh";
    case 32:
        return integer ? "i" : "f";
    case 64:
        return integer ? "l" : "d";
    default:
        return "c";
    }
}

LLVMValueRef lw_call_symbol(LLVMBuilderRef builder, const char *symbol, LLVMTypeRef result, LLVMValueRef *arguments,
                            unsigned count)
{
    LLVMTypeRef types[LW_MAX_LOWERED_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(module, symbol);
    if (!function) {
        function = LLVMAddFunction(module, symbol, type);
        LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    }
    LLVMValueRef call = LLVMBuildCall2(builder, type, function, arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    return call;
}

LLVMValueRef lw_call_overload(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                              unsigned count)
{
    char symbol[LW_SYMBOL_SIZE];
    size_t size = (size_t)snprintf(symbol, sizeof symbol, "_Z%zu%s", strlen(name), name);
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = LLVMTypeOf(arguments[i]);
        if (lw_is_vector(type))
            size += (size_t)snprintf(symbol + size, sizeof symbol - size, "Dv%u_", lw_lanes_of_type(type));
        size += (size_t)snprintf(symbol + size, sizeof symbol - size, "%s", type_code(type));
    }
    return lw_call_symbol(builder, symbol, result, arguments, count);
}
