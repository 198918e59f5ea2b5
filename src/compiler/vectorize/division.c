/* Integer division, for which x86 has no vector instruction, by way of doubles. Nothing here traps, so idle lanes may
 * hold anything.
 *
 *     q = a / b;
 * becomes
 *     q = (int)((double)a * (1.00..01 / b));
 *
 * It touches no memory, and relies on rounding to nearest, which the runtime sets for every kernel. */
#include "compiler/ir/types.h"
#include "compiler/vectorize/widen.h"

enum { SMALL_BITS = 49 }; /* three roundings move such a quotient by less than a half */

static bool is_signed(LLVMValueRef division)
{
    return lw_opcode(division) == LLVMSDiv || lw_opcode(division) == LLVMSRem;
}

static bool is_quotient(LLVMValueRef division)
{
    return lw_opcode(division) == LLVMSDiv || lw_opcode(division) == LLVMUDiv;
}

/* Doubles hold the quotient of 32-bit numbers closely enough to be cut to the exact one, and never trap. A reciprocal
 * is made a little too large, by less than would carry any quotient to the next integer. */
static LLVMValueRef divide(struct lw_widener *w, LLVMValueRef division, unsigned part)
{
    LLVMOpcode to_double = is_signed(division) ? LLVMSIToFP : LLVMUIToFP;
    LLVMTypeRef own = lw_type_like(LLVMTypeOf(division), w->unit->f64), doubles = lw_wide_type(w, own);
    LLVMValueRef divisor = LLVMGetOperand(division, 1), dividends = lw_vector(w, LLVMGetOperand(division, 0), part);
    LLVMValueRef quotient = LLVMBuildCast(w->builder, to_double, dividends, doubles, "");
    if (lw_is_flat(w, divisor)) {
        LLVMValueRef by = LLVMBuildCast(w->builder, to_double, lw_scalar(w, divisor, part / w->spans), own, "");
        LLVMValueRef reciprocal = LLVMBuildFDiv(w->builder, LLVMConstReal(own, 1 + 0x1p-40), by, "");
        reciprocal = lw_is_vector(own) ? lw_repeat(w, reciprocal, 0, LLVMGetVectorSize(own), w->lanes)
                                       : lw_splat(w->unit, reciprocal, w->lanes);
        quotient = LLVMBuildFMul(w->builder, quotient, reciprocal, "");
    } else {
        LLVMValueRef by = LLVMBuildCast(w->builder, to_double, lw_vector(w, divisor, part), doubles, "");
        quotient = LLVMBuildFDiv(w->builder, quotient, by, "");
    }
    quotient =
        LLVMBuildCast(w->builder, is_signed(division) ? LLVMFPToSI : LLVMFPToUI, quotient, LLVMTypeOf(dividends), "");
    quotient = LLVMBuildFreeze(w->builder, quotient, "");
    if (is_quotient(division))
        return quotient;
    return LLVMBuildSub(w->builder, dividends, LLVMBuildMul(w->builder, quotient, lw_vector(w, divisor, part), ""), "");
}

struct parts {
    LLVMValueRef quotient, rest;
};

/* factor / divisor, which a row computes once if it shares the divisor. */
static LLVMValueRef reciprocals(struct lw_widener *w, LLVMValueRef division, unsigned part, LLVMValueRef divisors,
                                double factor)
{
    LLVMValueRef divisor = LLVMGetOperand(division, 1), top = LLVMConstReal(w->unit->f64, factor);
    if (!lw_is_flat(w, divisor))
        return LLVMBuildFDiv(w->builder, lw_splat(w->unit, top, w->lanes), divisors, "");
    LLVMValueRef by = LLVMBuildCast(w->builder, is_signed(division) ? LLVMSIToFP : LLVMUIToFP,
                                    lw_scalar(w, divisor, part / w->spans), w->unit->f64, "");
    return lw_splat(w->unit, LLVMBuildFDiv(w->builder, top, lw_intrinsic(w->unit, "llvm.fabs", &by, 1), ""), w->lanes);
}

/* Of any numbers without a sign. The reciprocal is too small by more than four roundings can add, so a step never
 * overshoots. The first leaves a quotient below 2^16, and the second one of at most 1. */
static struct parts divide_in_steps(struct lw_widener *w, LLVMValueRef division, unsigned part, LLVMValueRef a,
                                    LLVMValueRef b)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef type = LLVMTypeOf(a), doubles = lw_wide_type(w, w->unit->f64);
    LLVMValueRef reciprocal = reciprocals(w, division, part, LLVMBuildUIToFP(builder, b, doubles, ""), 1 - 0x1p-50);
    struct parts result = {lw_int(type, 0), a};
    for (int step = 0; step < 2; step++) {
        LLVMValueRef more = LLVMBuildFMul(builder, LLVMBuildUIToFP(builder, result.rest, doubles, ""), reciprocal, "");
        more = LLVMBuildFreeze(builder, LLVMBuildFPToUI(builder, more, type, ""), "");
        result.quotient = LLVMBuildAdd(builder, result.quotient, more, "");
        result.rest = LLVMBuildSub(builder, result.rest, LLVMBuildMul(builder, more, b, ""), "");
    }
    LLVMValueRef is_short = LLVMBuildICmp(builder, LLVMIntUGE, result.rest, b, "");
    return (struct parts){
        LLVMBuildAdd(builder, result.quotient, LLVMBuildZExt(builder, is_short, type, ""), ""),
        LLVMBuildSelect(builder, is_short, LLVMBuildSub(builder, result.rest, b, ""), result.rest, "")};
}

static LLVMValueRef divide_long(struct lw_widener *w, LLVMValueRef division, unsigned part)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef a = lw_vector(w, LLVMGetOperand(division, 0), part),
                 b = lw_vector(w, LLVMGetOperand(division, 1), part);
    LLVMValueRef never = lw_int(w->unit->i1, 0);
    struct parts parts =
        divide_in_steps(w, division, part, is_signed(division) ? lw_intrinsic2(w->unit, "llvm.abs", a, never) : a,
                        is_signed(division) ? lw_intrinsic2(w->unit, "llvm.abs", b, never) : b);
    LLVMValueRef size = is_quotient(division) ? parts.quotient : parts.rest;
    if (!is_signed(division))
        return size;
    LLVMValueRef sign = is_quotient(division) ? LLVMBuildXor(builder, a, b, "") : a;
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntSLT, sign, LLVMConstNull(LLVMTypeOf(a)), ""),
                           LLVMBuildNeg(builder, size, ""), size, "");
}

/* Of numbers below 2^SMALL_BITS. Adding 2^52 rounds a double and leaves the integer in its low bits, so this needs no
 * conversions. The nearest quotient is right or one too large, and all products are exact. */
static LLVMValueRef divide_small(struct lw_widener *w, LLVMValueRef division, unsigned part)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef type = lw_wide_type(w, w->unit->i64), doubles = lw_wide_type(w, w->unit->f64);
    LLVMValueRef shifter = lw_splat(w->unit, LLVMConstReal(w->unit->f64, 0x1p52), w->lanes), reals[2];
    LLVMValueRef shifter_bits = LLVMBuildBitCast(builder, shifter, type, "");
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef bits = LLVMBuildOr(builder, lw_vector(w, LLVMGetOperand(division, i), part), shifter_bits, "");
        reals[i] = LLVMBuildFSub(builder, LLVMBuildBitCast(builder, bits, doubles, ""), shifter, "");
    }
    LLVMValueRef shifted = LLVMBuildFMul(builder, reals[0], reciprocals(w, division, part, reals[1], 1), "");
    shifted = LLVMBuildFAdd(builder, shifted, shifter, "");
    LLVMValueRef rest = LLVMBuildFMul(builder, LLVMBuildFSub(builder, shifted, shifter, ""), reals[1], "");
    rest = LLVMBuildFSub(builder, reals[0], rest, "");
    LLVMValueRef is_over = LLVMBuildFCmp(builder, LLVMRealOLT, rest, LLVMConstNull(doubles), "");
    if (!is_quotient(division)) {
        rest =
            LLVMBuildFAdd(builder, rest, LLVMBuildSelect(builder, is_over, reals[1], LLVMConstNull(doubles), ""), "");
        shifted = LLVMBuildFAdd(builder, rest, shifter, "");
    }
    LLVMValueRef result = LLVMBuildSub(builder, LLVMBuildBitCast(builder, shifted, type, ""), shifter_bits, "");
    return is_quotient(division) ? LLVMBuildAdd(builder, result, LLVMBuildSExt(builder, is_over, type, ""), "")
                                 : result;
}

static void divide_parts(struct lw_widener *w, LLVMValueRef division,
                         LLVMValueRef (*how)(struct lw_widener *, LLVMValueRef, unsigned))
{
    LLVMValueRef *forms = lw_new_forms(w, division);
    for (unsigned part = 0; part < lw_distinct_parts(w, division); part++)
        forms[part] = how(w, division, part);
    lw_share_rows(w, division, forms);
}

static void divide_if_small(struct lw_widener *w, LLVMValueRef division)
{
    LLVMValueRef zero = lw_int(w->unit->i64, 0), bits = lw_splat(w->unit, zero, w->lanes);
    for (unsigned part = 0; part < lw_distinct_parts(w, division); part++)
        for (unsigned i = 0; i < 2; i++)
            bits = LLVMBuildOr(w->builder, bits, lw_vector_or(w, LLVMGetOperand(division, i), part, zero), "");
    bits = LLVMBuildFreeze(w->builder, bits, "");
    LLVMValueRef is_large =
        LLVMBuildICmp(w->builder, LLVMIntUGE, bits, lw_int(LLVMTypeOf(bits), (int64_t)1 << SMALL_BITS), "");
    struct lw_versions versions = lw_if_fast(w, LLVMBuildNot(w->builder, lw_any_on(w, &is_large, 1), ""), false);
    divide_parts(w, division, divide_small);
    lw_else_slow(w, &versions, (void *[]){division}, 1);
    lw_unroll_lanes(w, division);
    lw_end_versions(w, &versions);
}

bool lw_widen_division(struct lw_widener *w, LLVMValueRef division)
{
    LLVMOpcode opcode = lw_opcode(division);
    LLVMTypeRef type = LLVMTypeOf(division);
    if ((opcode != LLVMUDiv && opcode != LLVMSDiv && opcode != LLVMURem && opcode != LLVMSRem) ||
        !(lw_is_integer(type) || lw_is_own_vector(type)))
        return false;
    /* LLVM divides by a constant with shifts or a multiplication, but has no vector form of that for 64 bits. */
    int64_t number;
    bool is_constant = lw_constant(LLVMGetOperand(division, 1), &number);
    bool converts_longs = w->unit->target->abilities & LW_HAS_LONG_CONVERSION;
    if (lw_lane_bits(type) <= 32 && !LLVMIsAConstant(LLVMGetOperand(division, 1)))
        divide_parts(w, division, divide);
    else if (type != w->unit->i64 || (is_constant && !((uint64_t)number & ((uint64_t)number - 1))) ||
             !lw_apply(w->unit, LW_OPT_FAST_DIVISION))
        return false;
    else if (converts_longs)
        divide_parts(w, division, divide_long);
    else
        divide_if_small(w, division);
    return true;
}
