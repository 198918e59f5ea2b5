/* Divides in 32 bits where a 64-bit dividend is known to be small, as an id or an int is, whatever the divisor holds.
 *
 *     (long)i % n
 * becomes
 *     (long)(i % (int)n), or i if n is larger than any int
 *
 * It relies on the known bits of the dividend alone. The divisor is not zero: see define-values. */
#include "compiler/passes/passes.h"

/* A divisor that does not fit leaves the dividend over. */
static LLVMValueRef without_sign(struct lw_unit *unit, LLVMOpcode opcode, LLVMValueRef small, LLVMValueRef divisor,
                                 bool may_be_largest)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef largest = lw_int(unit->i64, UINT32_MAX);
    LLVMValueRef cut = LLVMBuildTrunc(builder, lw_intrinsic2(unit, "llvm.umin", divisor, largest), unit->i32, "");
    LLVMValueRef result = lw_build_division(unit, opcode, small, cut);
    if (may_be_largest)
        result = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULE, divisor, largest, ""), result,
                                 opcode == LLVMURem ? small : lw_int(unit->i32, 0), "");
    return LLVMBuildZExt(builder, result, unit->i64, "");
}

static LLVMValueRef magnitude(struct lw_unit *unit, LLVMValueRef value)
{
    return lw_intrinsic2(unit, "llvm.abs", value, lw_int(unit->i1, 0));
}

static LLVMValueRef with_sign(struct lw_unit *unit, LLVMOpcode opcode, LLVMValueRef small, LLVMValueRef divisor)
{
    LLVMBuilderRef builder = unit->builder;
    if (opcode == LLVMSRem) {
        LLVMValueRef fits =
            LLVMBuildICmp(builder, LLVMIntULE, magnitude(unit, divisor), lw_int(unit->i64, 1L << 31), "");
        LLVMValueRef rest = lw_build_division(unit, opcode, small, LLVMBuildTrunc(builder, divisor, unit->i32, ""));
        return LLVMBuildSExt(builder, LLVMBuildSelect(builder, fits, rest, small, ""), unit->i64, "");
    }
    LLVMValueRef size = without_sign(unit, LLVMUDiv, magnitude(unit, small), magnitude(unit, divisor), false);
    LLVMValueRef differ = LLVMBuildXor(builder, LLVMBuildICmp(builder, LLVMIntSLT, small, lw_int(unit->i32, 0), ""),
                                       LLVMBuildICmp(builder, LLVMIntSLT, divisor, lw_int(unit->i64, 0), ""), "");
    return LLVMBuildSelect(builder, differ, LLVMBuildNeg(builder, size, ""), size, "");
}

static void narrow(struct lw_unit *unit, LLVMValueRef division)
{
    if (!lw_is_division(division) || LLVMTypeOf(division) != unit->i64)
        return;
    LLVMOpcode opcode = lw_opcode(division);
    LLVMValueRef dividend = LLVMGetOperand(division, 0), divisor = LLVMGetOperand(division, 1);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    uint64_t most = lw_known_maximum(unit->layout, dividend);
    if ((is_signed ? lw_signed_bits(unit->layout, dividend) > 32 : most > UINT32_MAX) ||
        !lw_apply(unit, LW_OPT_FAST_DIVISION))
        return;
    lw_build_before(unit, division);
    LLVMValueRef small = LLVMBuildTrunc(unit->builder, dividend, unit->i32, "");
    lw_replace(division, is_signed ? with_sign(unit, opcode, small, divisor)
                                   : without_sign(unit, opcode, small, divisor, most == UINT32_MAX));
}

void lw_narrow_divisions(struct lw_unit *unit)
{
    struct lw_list functions = unit->flags & LW_CODE_PLAIN ? (struct lw_list){0} : lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions) {
        struct lw_list all = lw_instructions(unit, function);
        lw_each(LLVMValueRef, division, &all)
            narrow(unit, division);
    }
}
