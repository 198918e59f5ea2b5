/* Cuts off a fraction without leaving the vector registers. Below AVX-512, 64-bit integers are converted lane by lane.
 *
 *     (double)(long)x
 * becomes
 *     fabs(x) < 0x1p63 ? trunc(x) + 0.0 : -0x1p63
 *
 * The bits are the same: the sum makes a zero positive, and x86 converts what does not fit to the lowest integer.
 * Where conversions have vector forms, as those of 32-bit integers do, two of them are no slower than this. */
#include "compiler/passes/passes.h"

static LLVMValueRef only_use_of(LLVMValueRef value, LLVMOpcode opcode)
{
    return lw_opcode(value) == opcode && !LLVMGetNextUse(LLVMGetFirstUse(value)) ? LLVMGetOperand(value, 0) : NULL;
}

static void shorten(struct lw_unit *unit, LLVMValueRef back)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef integer = LLVMGetOperand(back, 0), converted = only_use_of(integer, LLVMFreeze);
    LLVMValueRef number = converted ? only_use_of(converted, LLVMFPToSI) : NULL;
    LLVMTypeRef type = LLVMTypeOf(back);
    if (!number || LLVMTypeOf(number) != type || LLVMTypeOf(integer) != unit->i64 ||
        !lw_apply(unit, LW_OPT_SHORTEN_ROUND_TRIPS))
        return;
    lw_build_before(unit, back);
    LLVMValueRef size = lw_intrinsic(unit, "llvm.fabs", &number, 1);
    LLVMValueRef fits = LLVMBuildFCmp(builder, LLVMRealOLT, size, LLVMConstReal(type, 0x1p63), "");
    LLVMValueRef whole = LLVMBuildFAdd(builder, lw_intrinsic(unit, "llvm.trunc", &number, 1), LLVMConstNull(type), "");
    lw_replace(back, LLVMBuildSelect(builder, fits, whole, LLVMConstReal(type, -0x1p63), ""));
}

void lw_shorten_round_trips(struct lw_unit *unit)
{
    if (unit->flags & LW_CODE_PLAIN || !(unit->target->abilities & LW_HAS_ROUNDING) ||
        unit->target->abilities & LW_HAS_LONG_CONVERSION)
        return;
    struct lw_list functions = lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions) {
        struct lw_list all = lw_instructions(unit, function);
        lw_each(LLVMValueRef, back, &all)
            if (lw_opcode(back) == LLVMSIToFP)
                shorten(unit, back);
    }
}
