/* Integers of 65 to 128 bits: LLVM would leave their division, and conversions with floats, to compiler-rt. */
#include "compiler/ir/types.h"
#include "compiler/library/lower.h"
#include "compiler/library/rewrite.h"

static bool is_wide(LLVMTypeRef type)
{
    return lw_lane_kind(type) == LLVMIntegerTypeKind && lw_lane_bits(type) > 64;
}

static LLVMTypeRef wide_type(LLVMValueRef value)
{
    return LLVMInt128TypeInContext(LLVMGetTypeContext(LLVMTypeOf(value)));
}

static LLVMValueRef divide(LLVMBuilderRef builder, LLVMOpcode opcode, LLVMValueRef *operands)
{
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    LLVMTypeRef type = LLVMTypeOf(operands[0]), wide = wide_type(operands[0]);
    for (unsigned i = 0; i < 2; i++)
        operands[i] = LLVMBuildIntCast2(builder, operands[i], wide, is_signed, "");
    LLVMValueRef result = lw_call_symbol(builder, is_signed ? "lw_wide_divide" : "lw_uwide_divide", wide, operands, 2);
    if (opcode == LLVMSRem || opcode == LLVMURem)
        result = LLVMBuildSub(builder, operands[0], LLVMBuildMul(builder, result, operands[1], ""), "");
    return LLVMBuildIntCast2(builder, result, type, false, "");
}

/* A float holds every integer in half's range, so the way through it rounds once. */
static LLVMValueRef to_real(LLVMBuilderRef builder, LLVMValueRef value, bool is_signed, LLVMTypeRef type)
{
    static const char *const symbols[2][2] = {{"lw_uwide_to_float", "lw_uwide_to_double"},
                                              {"lw_wide_to_float", "lw_wide_to_double"}};
    bool is_double = LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
    LLVMTypeRef real = is_double ? type : LLVMFloatTypeInContext(LLVMGetTypeContext(type));
    value = LLVMBuildIntCast2(builder, value, wide_type(value), is_signed, "");
    return LLVMBuildFPCast(builder, lw_call_symbol(builder, symbols[is_signed][is_double], real, &value, 1), type, "");
}

static LLVMValueRef from_real(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    value = LLVMBuildFPCast(builder, value, LLVMDoubleTypeInContext(LLVMGetTypeContext(type)), "");
    value = lw_call_symbol(builder, "lw_wide_from_double", wide_type(value), &value, 1);
    return LLVMBuildIntCast2(builder, value, type, false, "");
}

/* `lane` is NULL for a scalar. */
static LLVMValueRef lower_lane(LLVMBuilderRef builder, LLVMValueRef instruction, LLVMValueRef lane)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMTypeRef type = lw_lane_type(LLVMTypeOf(instruction));
    LLVMValueRef operands[2] = {0};
    for (unsigned i = 0; i < lw_operand_count(instruction); i++) {
        operands[i] = LLVMGetOperand(instruction, i);
        if (lane)
            operands[i] = LLVMBuildExtractElement(builder, operands[i], lane, "");
    }
    if (opcode == LLVMSIToFP || opcode == LLVMUIToFP)
        return to_real(builder, operands[0], opcode == LLVMSIToFP, type);
    if (opcode == LLVMFPToSI || opcode == LLVMFPToUI)
        return from_real(builder, operands[0], type);
    return divide(builder, opcode, operands);
}

static bool needs_lowering(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
    case LLVMFPToSI:
    case LLVMFPToUI:
        return is_wide(LLVMTypeOf(instruction));
    case LLVMSIToFP:
    case LLVMUIToFP:
        return is_wide(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    default:
        return false;
    }
}

static LLVMValueRef lower(LLVMBuilderRef builder, LLVMValueRef instruction, const struct lw_variant *variant)
{
    (void)variant;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (!needs_lowering(instruction))
        return NULL;
    if (!lw_is_vector(type))
        return lower_lane(builder, instruction, NULL);
    LLVMValueRef result = LLVMConstNull(type);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef lane = lw_int(LLVMInt32TypeInContext(LLVMGetTypeContext(type)), i);
        result = LLVMBuildInsertElement(builder, result, lower_lane(builder, instruction, lane), lane, "");
    }
    return result;
}

void lw_lower_wide_integers(LLVMModuleRef module, const struct lw_variant *variant)
{
    lw_lower_instructions(module, variant, lower);
}
