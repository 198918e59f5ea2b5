/* Without F16C a half is only ever its 16 bits: arithmetic is done in float, which has the digits to round as half
 * arithmetic would. Loads, stores, selects and phis become integer ones too, or else the optimizer would turn masks
 * of their bits back into operations on half. */
#include "compiler/ir/types.h"
#include "compiler/library/lower.h"
#include "compiler/library/rewrite.h"

#include <stddef.h>

static bool is_half(LLVMValueRef value)
{
    return lw_lane_kind(LLVMTypeOf(value)) == LLVMHalfTypeKind;
}

static LLVMTypeRef bits_type(LLVMTypeRef type)
{
    return lw_type_like(type, LLVMInt16TypeInContext(LLVMGetTypeContext(type)));
}

static LLVMTypeRef float_type(LLVMTypeRef type)
{
    return lw_type_like(type, LLVMFloatTypeInContext(LLVMGetTypeContext(type)));
}

static LLVMValueRef bits_of(LLVMBuilderRef builder, LLVMValueRef half)
{
    return LLVMBuildBitCast(builder, half, bits_type(LLVMTypeOf(half)), "");
}

static LLVMValueRef float_operand(LLVMBuilderRef builder, LLVMValueRef instruction, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(instruction, index);
    if (!is_half(operand))
        return operand;
    LLVMValueRef bits = bits_of(builder, operand);
    return lw_call_overload(builder, "lw_half_to_float", float_type(LLVMTypeOf(operand)), &bits, 1);
}

static LLVMValueRef round_to_bits(LLVMBuilderRef builder, LLVMValueRef value)
{
    return lw_call_overload(builder, "lw_nearest_half", bits_type(LLVMTypeOf(value)), &value, 1);
}

static LLVMValueRef same_access(LLVMValueRef access, LLVMValueRef model)
{
    LLVMSetAlignment(access, LLVMGetAlignment(model));
    LLVMSetVolatile(access, LLVMGetVolatile(model));
    return access;
}

/* Leaves the builder after the block's phis. */
static LLVMValueRef bits_phi(LLVMBuilderRef builder, LLVMValueRef phi)
{
    LLVMValueRef bits = LLVMBuildPhi(builder, bits_type(LLVMTypeOf(phi)), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        unsigned first = 0; /* a switch may come by several edges, which must bring one value */
        while (LLVMGetIncomingBlock(phi, first) != from)
            first++;
        LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(from));
        LLVMValueRef value =
            first < i ? LLVMGetIncomingValue(bits, first) : bits_of(builder, LLVMGetIncomingValue(phi, i));
        LLVMAddIncoming(bits, &value, &from, 1);
    }
    LLVMPositionBuilderBefore(builder, lw_first_after_phis(LLVMGetInstructionParent(phi)));
    return bits;
}

/* For intrinsics such as llvm.fmuladd, which have one type for their operands and result. */
static LLVMValueRef float_intrinsic(LLVMBuilderRef builder, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMGetCalledValue(call), arguments[LW_MAX_LOWERED_OPERANDS];
    unsigned count = LLVMGetNumArgOperands(call);
    if (!LLVMIsAIntrinsicInst(call) || count > LW_MAX_LOWERED_OPERANDS)
        return NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMTypeOf(LLVMGetOperand(call, i)) != LLVMTypeOf(call))
            return NULL;
    for (unsigned i = 0; i < count; i++)
        arguments[i] = float_operand(builder, call, i);
    LLVMTypeRef type = float_type(LLVMTypeOf(call));
    callee = LLVMGetIntrinsicDeclaration(LLVMGetGlobalParent(callee), LLVMGetIntrinsicID(callee), &type, 1);
    return round_to_bits(builder,
                         LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments, count, ""));
}

/* The bits of an instruction's half result, or NULL if it only moves them. */
static LLVMValueRef result_bits(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    switch (opcode) {
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv: {
        LLVMValueRef x = float_operand(builder, instruction, 0), y = float_operand(builder, instruction, 1);
        return round_to_bits(builder, LLVMBuildBinOp(builder, opcode, x, y, ""));
    }
    case LLVMFNeg:
        first = bits_of(builder, first);
        return lw_call_overload(builder, "lw_negate_half", bits_type(type), &first, 1);
    case LLVMFPTrunc:
        return round_to_bits(builder, first);
    case LLVMSIToFP:
    case LLVMUIToFP:
        return round_to_bits(builder, LLVMBuildCast(builder, opcode, first, float_type(type), ""));
    case LLVMLoad:
        return same_access(LLVMBuildLoad2(builder, bits_type(type), first, ""), instruction);
    case LLVMSelect: {
        LLVMValueRef x = bits_of(builder, LLVMGetOperand(instruction, 1));
        return LLVMBuildSelect(builder, first, x, bits_of(builder, LLVMGetOperand(instruction, 2)), "");
    }
    case LLVMPHI:
        return bits_phi(builder, instruction);
    case LLVMCall:
        return float_intrinsic(builder, instruction);
    default:
        return NULL;
    }
}

/* For an instruction whose first operand is half and whose result is not. */
static LLVMValueRef lower_use(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    switch (opcode) {
    case LLVMFPExt:
        return LLVMBuildFPCast(builder, float_operand(builder, instruction, 0), LLVMTypeOf(instruction), "");
    case LLVMFPToSI:
    case LLVMFPToUI:
        return LLVMBuildCast(builder, opcode, float_operand(builder, instruction, 0), LLVMTypeOf(instruction), "");
    case LLVMFCmp: {
        LLVMValueRef x = float_operand(builder, instruction, 0), y = float_operand(builder, instruction, 1);
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), x, y, "");
    }
    case LLVMStore: {
        LLVMValueRef bits = bits_of(builder, LLVMGetOperand(instruction, 0));
        return same_access(LLVMBuildStore(builder, bits, LLVMGetOperand(instruction, 1)), instruction);
    }
    default:
        return NULL;
    }
}

static bool rounds_double(LLVMValueRef instruction)
{
    return LLVMIsAFPTruncInst(instruction) &&
           lw_lane_kind(LLVMTypeOf(LLVMGetOperand(instruction, 0))) == LLVMDoubleTypeKind;
}

static LLVMValueRef lower(LLVMBuilderRef builder, LLVMValueRef instruction, const struct lw_variant *variant)
{
    if (LLVMGetNumOperands(instruction) == 0 ||
        (lw_target_has(variant, LW_HAS_HALF_CONVERSION) && !rounds_double(instruction)))
        return NULL;
    if (!is_half(instruction))
        return is_half(LLVMGetOperand(instruction, 0)) ? lower_use(builder, instruction) : NULL;
    LLVMValueRef bits = result_bits(builder, instruction);
    return bits ? LLVMBuildBitCast(builder, bits, LLVMTypeOf(instruction), "") : NULL;
}

bool lw_lower_half(LLVMModuleRef module, const struct lw_variant *variant)
{
    return lw_lower_instructions(module, variant, lower);
}
