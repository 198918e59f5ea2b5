/* Arithmetic, comparisons and logic that are one or a few of LLVM's instructions. */
#include "compiler/frontend/spirv/reader.h"

static bool is_of_floats(LLVMOpcode opcode)
{
    return opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul || opcode == LLVMFDiv || opcode == LLVMFRem;
}

/* `lanewise check` reports the overflows of those that promise none. */
static LLVMValueRef binary(struct lw_spv_reader *r)
{
    LLVMOpcode opcode = (LLVMOpcode)r->now.rule->code;
    LLVMTypeRef type = lw_spv_result(r, is_of_floats(opcode) ? LW_SPV_FLOATS : LW_SPV_INTEGERS);
    LLVMValueRef a = lw_spv_typed(r, 0, type), b = lw_spv_typed(r, 1, type);
    LLVMValueRef result = LLVMBuildBinOp(r->unit.builder, opcode, a, b, "");
    if (lw_spv_has(r->now.result, LW_SPV_NO_SIGNED_WRAP) && LLVMIsAInstruction(result) &&
        (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul))
        LLVMSetNSW(result, true);
    return result;
}

static LLVMValueRef unary(struct lw_spv_reader *r)
{
    bool is_float = r->now.opcode == SpvOpFNegate;
    LLVMValueRef a = lw_spv_typed(r, 0, lw_spv_result(r, is_float ? LW_SPV_FLOATS : LW_SPV_INTEGERS));
    if (is_float)
        return LLVMBuildFNeg(r->unit.builder, a, "");
    return r->now.opcode == SpvOpSNegate ? LLVMBuildNeg(r->unit.builder, a, "") : LLVMBuildNot(r->unit.builder, a, "");
}

static LLVMValueRef shift(struct lw_spv_reader *r)
{
    LLVMTypeRef type = lw_spv_result(r, LW_SPV_INTEGERS);
    LLVMValueRef base = lw_spv_typed(r, 0, type), count = lw_spv_operand(r, 1, LW_SPV_INTEGERS);
    lw_spv_require(r, lw_type_like(LLVMTypeOf(count), lw_lane_type(type)) == type, "its operands differ in length");
    count = LLVMBuildIntCast2(r->unit.builder, count, type, false, "");
    return LLVMBuildBinOp(r->unit.builder, (LLVMOpcode)r->now.rule->code, base, count, "");
}

static LLVMValueRef have_other_signs(struct lw_spv_reader *r, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef difference = LLVMBuildXor(r->unit.builder, a, b, "");
    return LLVMBuildICmp(r->unit.builder, LLVMIntSLT, difference, LLVMConstNull(LLVMTypeOf(a)), "");
}

/* The remainder with the sign of the divisor. */
static LLVMValueRef signed_modulo(struct lw_spv_reader *r)
{
    LLVMBuilderRef builder = r->unit.builder;
    LLVMValueRef rest = binary(r), divisor = lw_spv_value(r, 1);
    LLVMValueRef is_short = have_other_signs(r, rest, divisor);
    is_short = LLVMBuildAnd(builder, is_short, LLVMBuildIsNotNull(builder, rest, ""), "");
    return LLVMBuildSelect(builder, is_short, LLVMBuildAdd(builder, rest, divisor, ""), rest, "");
}

static LLVMValueRef float_modulo(struct lw_spv_reader *r)
{
    LLVMBuilderRef builder = r->unit.builder;
    LLVMValueRef rest = binary(r), divisor = lw_spv_value(r, 1);
    LLVMTypeRef type = LLVMTypeOf(rest),
                bits = lw_type_like(type, LLVMIntTypeInContext(r->unit.context, lw_lane_bits(type)));
    LLVMValueRef rest_bits = LLVMBuildBitCast(builder, rest, bits, "");
    LLVMValueRef is_short = have_other_signs(r, rest_bits, LLVMBuildBitCast(builder, divisor, bits, ""));
    LLVMValueRef is_zero = LLVMBuildFCmp(builder, LLVMRealOEQ, rest, LLVMConstNull(type), "");
    LLVMValueRef other_zero = LLVMBuildFNeg(builder, rest, ""), sum = LLVMBuildFAdd(builder, rest, divisor, "");
    return LLVMBuildSelect(builder, is_short, LLVMBuildSelect(builder, is_zero, other_zero, sum, ""), rest, "");
}

static LLVMValueRef vector_times_scalar(struct lw_spv_reader *r)
{
    LLVMTypeRef type = lw_spv_result(r, LW_SPV_FLOATS);
    lw_spv_require(r, lw_is_vector(type), "its result is no vector");
    LLVMValueRef factor = lw_splat(&r->unit, lw_spv_typed(r, 1, lw_lane_type(type)), lw_lanes_of_type(type));
    return LLVMBuildFMul(r->unit.builder, lw_spv_typed(r, 0, type), factor, "");
}

static LLVMValueRef compare_integers(struct lw_spv_reader *r)
{
    LLVMValueRef a = lw_spv_operand(r, 0, LW_SPV_INTEGERS | LW_SPV_POINTER), b = lw_spv_typed(r, 1, LLVMTypeOf(a));
    return LLVMBuildICmp(r->unit.builder, (LLVMIntPredicate)r->now.rule->code, a, b, "");
}

static LLVMValueRef compare_floats(struct lw_spv_reader *r)
{
    LLVMValueRef a = lw_spv_operand(r, 0, LW_SPV_FLOATS), b = lw_spv_typed(r, 1, LLVMTypeOf(a));
    return LLVMBuildFCmp(r->unit.builder, (LLVMRealPredicate)r->now.rule->code, a, b, "");
}

static LLVMValueRef choose(struct lw_spv_reader *r)
{
    LLVMTypeRef type = r->now.type->value;
    LLVMValueRef condition = lw_spv_operand(r, 0, LW_SPV_BOOLS);
    lw_spv_require(r, LLVMTypeOf(condition) == r->unit.i1 || LLVMTypeOf(condition) == lw_type_like(type, r->unit.i1),
                   "its condition and result differ in length");
    LLVMValueRef a = lw_spv_typed(r, 1, type), b = lw_spv_typed(r, 2, type);
    return LLVMBuildSelect(r->unit.builder, condition, a, b, "");
}

LLVMValueRef lw_spv_fold(struct lw_spv_reader *r, LLVMValueRef vector, LLVMOpcode opcode)
{
    LLVMValueRef result = vector;
    for (unsigned i = 0; lw_is_vector(LLVMTypeOf(vector)) && i < LLVMGetVectorSize(LLVMTypeOf(vector)); i++) {
        LLVMValueRef lane = LLVMBuildExtractElement(r->unit.builder, vector, lw_int(r->unit.i32, i), "");
        result = i ? LLVMBuildBinOp(r->unit.builder, opcode, result, lane, "") : lane;
    }
    return result;
}

static LLVMValueRef any_or_all(struct lw_spv_reader *r)
{
    return lw_spv_fold(r, lw_spv_operand(r, 0, LW_SPV_BOOLS), (LLVMOpcode)r->now.rule->code);
}

const struct lw_spv_rule lw_spv_arithmetic_rules[] = {
    {SpvOpSNegate, unary},
    {SpvOpFNegate, unary},
    {SpvOpNot, unary},
    {SpvOpLogicalNot, unary},
    {SpvOpIAdd, binary, LLVMAdd},
    {SpvOpFAdd, binary, LLVMFAdd},
    {SpvOpISub, binary, LLVMSub},
    {SpvOpFSub, binary, LLVMFSub},
    {SpvOpIMul, binary, LLVMMul},
    {SpvOpFMul, binary, LLVMFMul},
    {SpvOpUDiv, binary, LLVMUDiv},
    {SpvOpSDiv, binary, LLVMSDiv},
    {SpvOpFDiv, binary, LLVMFDiv},
    {SpvOpUMod, binary, LLVMURem},
    {SpvOpSRem, binary, LLVMSRem},
    {SpvOpFRem, binary, LLVMFRem},
    {SpvOpSMod, signed_modulo, LLVMSRem},
    {SpvOpFMod, float_modulo, LLVMFRem},
    {SpvOpVectorTimesScalar, vector_times_scalar},
    {SpvOpBitwiseOr, binary, LLVMOr},
    {SpvOpBitwiseXor, binary, LLVMXor},
    {SpvOpBitwiseAnd, binary, LLVMAnd},
    {SpvOpLogicalOr, binary, LLVMOr},
    {SpvOpLogicalAnd, binary, LLVMAnd},
    {SpvOpShiftRightLogical, shift, LLVMLShr},
    {SpvOpShiftRightArithmetic, shift, LLVMAShr},
    {SpvOpShiftLeftLogical, shift, LLVMShl},
    {SpvOpAny, any_or_all, LLVMOr},
    {SpvOpAll, any_or_all, LLVMAnd},
    {SpvOpSelect, choose},
    {SpvOpLogicalEqual, compare_integers, LLVMIntEQ},
    {SpvOpLogicalNotEqual, compare_integers, LLVMIntNE},
    {SpvOpPtrEqual, compare_integers, LLVMIntEQ},
    {SpvOpPtrNotEqual, compare_integers, LLVMIntNE},
    {SpvOpIEqual, compare_integers, LLVMIntEQ},
    {SpvOpINotEqual, compare_integers, LLVMIntNE},
    {SpvOpUGreaterThan, compare_integers, LLVMIntUGT},
    {SpvOpSGreaterThan, compare_integers, LLVMIntSGT},
    {SpvOpUGreaterThanEqual, compare_integers, LLVMIntUGE},
    {SpvOpSGreaterThanEqual, compare_integers, LLVMIntSGE},
    {SpvOpULessThan, compare_integers, LLVMIntULT},
    {SpvOpSLessThan, compare_integers, LLVMIntSLT},
    {SpvOpULessThanEqual, compare_integers, LLVMIntULE},
    {SpvOpSLessThanEqual, compare_integers, LLVMIntSLE},
    {SpvOpLessOrGreater, compare_floats, LLVMRealONE},
    {SpvOpOrdered, compare_floats, LLVMRealORD},
    {SpvOpUnordered, compare_floats, LLVMRealUNO},
    {SpvOpFOrdEqual, compare_floats, LLVMRealOEQ},
    {SpvOpFUnordEqual, compare_floats, LLVMRealUEQ},
    {SpvOpFOrdNotEqual, compare_floats, LLVMRealONE},
    {SpvOpFUnordNotEqual, compare_floats, LLVMRealUNE},
    {SpvOpFOrdLessThan, compare_floats, LLVMRealOLT},
    {SpvOpFUnordLessThan, compare_floats, LLVMRealULT},
    {SpvOpFOrdGreaterThan, compare_floats, LLVMRealOGT},
    {SpvOpFUnordGreaterThan, compare_floats, LLVMRealUGT},
    {SpvOpFOrdLessThanEqual, compare_floats, LLVMRealOLE},
    {SpvOpFUnordLessThanEqual, compare_floats, LLVMRealULE},
    {SpvOpFOrdGreaterThanEqual, compare_floats, LLVMRealOGE},
    {SpvOpFUnordGreaterThanEqual, compare_floats, LLVMRealUGE},
    {0},
};
