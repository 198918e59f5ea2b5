/* Arithmetic that is a built-in function of OpenCL C, or is made of several steps: tests of floats, bit fields,
 * carries, wide products and dot products. */
#include "compiler/frontend/spirv/reader.h"

enum { UNSIGNED = 0, SIGNED = 1, MIXED = 2, ACCUMULATES = 4 };

static const char *signs_of(const struct lw_spv_reader *r)
{
    return r->now.rule->code == SIGNED ? "s" : "u";
}

/* All operands have the type of the result. */
static LLVMValueRef uniform_function(struct lw_spv_reader *r)
{
    LLVMTypeRef type = lw_spv_result(r, LW_SPV_NUMBERS);
    struct lw_spv_argument arguments[3] = {0};
    unsigned count = LW_MIN(r->now.count, LW_COUNT(arguments));
    for (unsigned i = 0; i < count; i++)
        arguments[i].value = lw_spv_typed(r, i, type);
    return lw_spv_call(r, r->now.rule->name, signs_of(r), type, arguments, count);
}

static LLVMValueRef test(struct lw_spv_reader *r)
{
    LLVMValueRef x = lw_spv_operand(r, 0, LW_SPV_FLOATS);
    return LW_SPV_CALL(r, r->now.rule->name, "s", lw_type_like(LLVMTypeOf(x), r->unit.i1), {x});
}

/* A count of bits may have another width than its operand. */
static LLVMValueRef bit_intrinsic(struct lw_spv_reader *r)
{
    LLVMValueRef x = lw_spv_operand(r, 0, LW_SPV_INTEGERS);
    LLVMTypeRef type = lw_type_like(LLVMTypeOf(x), lw_lane_type(lw_spv_result(r, LW_SPV_INTEGERS)));
    return LLVMBuildIntCast2(r->unit.builder, lw_intrinsic(&r->unit, r->now.rule->name, &x, 1), type, false, "");
}

static LLVMValueRef bit_field(struct lw_spv_reader *r)
{
    LLVMTypeRef type = lw_spv_result(r, LW_SPV_INTEGERS);
    struct lw_spv_argument arguments[4] = {0};
    unsigned values = r->now.opcode == SpvOpBitFieldInsert ? 2 : 1;
    for (unsigned i = 0; i < values + 2; i++)
        arguments[i].value = i < values ? lw_spv_typed(r, i, type) : lw_spv_unsigned(r, i, r->unit.i32);
    return lw_spv_call(r, r->now.rule->name, "u", type, arguments, values + 2);
}

static LLVMValueRef make_pair(struct lw_spv_reader *r, LLVMValueRef low, LLVMValueRef high)
{
    LLVMTypeRef types[] = {LLVMTypeOf(low), LLVMTypeOf(high)};
    bool is_packed = r->now.type->opcode == SpvOpTypeStruct && LLVMIsPackedStruct(r->now.type->value);
    LLVMValueRef pair = LLVMGetUndef(LLVMStructTypeInContext(r->unit.context, types, LW_COUNT(types), is_packed));
    return LLVMBuildInsertValue(r->unit.builder, LLVMBuildInsertValue(r->unit.builder, pair, low, 0, ""), high, 1, "");
}

static LLVMValueRef with_carry(struct lw_spv_reader *r)
{
    LLVMBuilderRef builder = r->unit.builder;
    LLVMValueRef a = lw_spv_operand(r, 0, LW_SPV_INTEGERS), b = lw_spv_typed(r, 1, LLVMTypeOf(a));
    bool adds = r->now.opcode == SpvOpIAddCarry;
    LLVMValueRef low = LLVMBuildBinOp(builder, adds ? LLVMAdd : LLVMSub, a, b, "");
    LLVMValueRef carry = LLVMBuildICmp(builder, LLVMIntULT, adds ? low : a, b, "");
    return make_pair(r, low, LLVMBuildZExt(builder, carry, LLVMTypeOf(a), ""));
}

static LLVMValueRef wide_product(struct lw_spv_reader *r)
{
    LLVMValueRef a = lw_spv_operand(r, 0, LW_SPV_INTEGERS), b = lw_spv_typed(r, 1, LLVMTypeOf(a));
    LLVMValueRef high = LW_SPV_CALL(r, "mul_hi", signs_of(r), LLVMTypeOf(a), {a}, {b});
    return make_pair(r, LLVMBuildMul(r->unit.builder, a, b, ""), high);
}

static LLVMValueRef float_dot(struct lw_spv_reader *r)
{
    enum { LONGEST_BUILT_IN = 4 };
    LLVMValueRef a = lw_spv_operand(r, 0, LW_SPV_FLOATS), b = lw_spv_typed(r, 1, LLVMTypeOf(a));
    if (lw_lanes_of_type(LLVMTypeOf(a)) <= LONGEST_BUILT_IN)
        return LW_SPV_CALL(r, "dot", "s", lw_lane_type(LLVMTypeOf(a)), {a}, {b});
    return lw_spv_fold(r, LLVMBuildFMul(r->unit.builder, a, b, ""), LLVMFAdd);
}

/* A scalar holds four bytes. */
static LLVMValueRef factors(struct lw_spv_reader *r, LLVMValueRef value, LLVMTypeRef element, bool is_signed)
{
    if (LLVMTypeOf(value) == r->unit.i32)
        value = LLVMBuildBitCast(r->unit.builder, value, LLVMVectorType(r->unit.i8, 4), "");
    lw_spv_require(r, lw_is_vector(LLVMTypeOf(value)), "its factors are neither vectors nor packed in 32 bits");
    return LLVMBuildIntCast2(r->unit.builder, value, lw_type_like(LLVMTypeOf(value), element), is_signed, "");
}

static LLVMValueRef integer_dot(struct lw_spv_reader *r)
{
    int sign = r->now.rule->code & ~ACCUMULATES;
    LLVMTypeRef type = lw_spv_result(r, LW_SPV_INTEGER);
    LLVMValueRef a = lw_spv_operand(r, 0, LW_SPV_INTEGERS), b = lw_spv_typed(r, 1, LLVMTypeOf(a));
    a = factors(r, a, type, sign != UNSIGNED);
    b = factors(r, b, type, sign == SIGNED);
    LLVMValueRef sum = lw_spv_fold(r, LLVMBuildMul(r->unit.builder, a, b, ""), LLVMAdd);
    if (!(r->now.rule->code & ACCUMULATES))
        return sum;
    return lw_intrinsic2(&r->unit, sign == UNSIGNED ? "llvm.uadd.sat" : "llvm.sadd.sat", sum, lw_spv_typed(r, 2, type));
}

static LLVMValueRef multiply_by_short(struct lw_spv_reader *r)
{
    LLVMBuilderRef builder = r->unit.builder;
    LLVMTypeRef type = lw_spv_result(r, LW_SPV_INTEGERS);
    LLVMTypeRef narrow = lw_type_like(type, LLVMInt16TypeInContext(r->unit.context));
    LLVMValueRef factor = LLVMBuildIntCast2(builder, lw_spv_typed(r, 1, type), narrow, false, "");
    factor = LLVMBuildIntCast2(builder, factor, type, r->now.rule->code == SIGNED, "");
    return LLVMBuildMul(builder, lw_spv_typed(r, 0, type), factor, "");
}

const struct lw_spv_rule lw_spv_numeric_rules[] = {
    {SpvOpIsNan, test, .name = "isnan"},
    {SpvOpIsInf, test, .name = "isinf"},
    {SpvOpIsFinite, test, .name = "isfinite"},
    {SpvOpIsNormal, test, .name = "isnormal"},
    {SpvOpSignBitSet, test, .name = "signbit"},
    {SpvOpBitCount, bit_intrinsic, .name = "llvm.ctpop"},
    {SpvOpBitReverse, bit_intrinsic, .name = "llvm.bitreverse"},
    {SpvOpBitFieldInsert, bit_field, .name = "bitfield_insert"},
    {SpvOpBitFieldSExtract, bit_field, .name = "bitfield_extract_signed"},
    {SpvOpBitFieldUExtract, bit_field, .name = "bitfield_extract_unsigned"},
    {SpvOpIAddCarry, with_carry},
    {SpvOpISubBorrow, with_carry},
    {SpvOpUMulExtended, wide_product, UNSIGNED},
    {SpvOpSMulExtended, wide_product, SIGNED},
    {SpvOpDot, float_dot},
    {SpvOpSDot, integer_dot, SIGNED},
    {SpvOpUDot, integer_dot, UNSIGNED},
    {SpvOpSUDot, integer_dot, MIXED},
    {SpvOpSDotAccSat, integer_dot, SIGNED | ACCUMULATES},
    {SpvOpUDotAccSat, integer_dot, UNSIGNED | ACCUMULATES},
    {SpvOpSUDotAccSat, integer_dot, MIXED | ACCUMULATES},
    {LW_OP_FMA, uniform_function, .name = "fma"},
    {SpvOpUCountLeadingZerosINTEL, uniform_function, UNSIGNED, "clz"},
    {SpvOpUCountTrailingZerosINTEL, uniform_function, UNSIGNED, "ctz"},
    {SpvOpAbsISubINTEL, uniform_function, SIGNED, "abs_diff"},
    {SpvOpAbsUSubINTEL, uniform_function, UNSIGNED, "abs_diff"},
    {SpvOpIAddSatINTEL, uniform_function, SIGNED, "add_sat"},
    {SpvOpUAddSatINTEL, uniform_function, UNSIGNED, "add_sat"},
    {SpvOpISubSatINTEL, uniform_function, SIGNED, "sub_sat"},
    {SpvOpUSubSatINTEL, uniform_function, UNSIGNED, "sub_sat"},
    {SpvOpIAverageINTEL, uniform_function, SIGNED, "hadd"},
    {SpvOpUAverageINTEL, uniform_function, UNSIGNED, "hadd"},
    {SpvOpIAverageRoundedINTEL, uniform_function, SIGNED, "rhadd"},
    {SpvOpUAverageRoundedINTEL, uniform_function, UNSIGNED, "rhadd"},
    {SpvOpIMul32x16INTEL, multiply_by_short, SIGNED},
    {SpvOpUMul32x16INTEL, multiply_by_short, UNSIGNED},
    {0},
};
