/* LLVM takes what a language leaves undefined for impossible, and deletes the code around it. Shipped programs are full
 * of such things, so before any other pass looks at them, every operation gets one defined result: sums wrap, floats
 * round as they are written, and poison is zero. The freedom that the program gives in rounding is kept as marks,
 * which only round-sums reads. */
#include "compiler/analysis/sums.h"
#include "compiler/ir/types.h"
#include "compiler/passes/passes.h"

#include <math.h>

static LLVMValueRef real(struct lw_unit *unit, LLVMTypeRef type, double number)
{
    LLVMValueRef lane = LLVMConstReal(lw_lane_type(type), number);
    return lw_is_vector(type) ? lw_splat(unit, lane, LLVMGetVectorSize(type)) : lane;
}

static LLVMValueRef to_signed(struct lw_unit *unit, LLVMValueRef number, LLVMTypeRef type)
{
    return LLVMBuildFreeze(unit->builder, LLVMBuildFPToSI(unit->builder, number, type, ""), "");
}

/* Scalar and vector instructions agree on a number that does not fit only when they convert to a signed integer of 32
 * or 64 bits, so the other conversions are made of those. */
static LLVMValueRef convert(struct lw_unit *unit, LLVMValueRef conversion)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef number = LLVMGetOperand(conversion, 0);
    LLVMTypeRef wanted = LLVMTypeOf(conversion);
    unsigned bits = LLVMGetIntTypeWidth(lw_lane_type(wanted));
    LLVMTypeRef type = bits < 32 ? lw_type_like(wanted, unit->i32) : wanted;
    if (LLVMGetTypeKind(lw_lane_type(LLVMTypeOf(number))) == LLVMHalfTypeKind)
        number = LLVMBuildFPExt(builder, number, lw_type_like(wanted, unit->f32), "");
    LLVMValueRef low = to_signed(unit, number, type);
    if (bits < 32 || lw_opcode(conversion) == LLVMFPToSI)
        return LLVMBuildTrunc(builder, low, wanted, "");
    LLVMValueRef middle = real(unit, LLVMTypeOf(number), ldexp(1, (int)bits - 1));
    LLVMValueRef is_high = LLVMBuildFCmp(builder, LLVMRealOGE, number, middle, "");
    LLVMValueRef high = to_signed(unit, LLVMBuildFSub(builder, number, middle, ""), type);
    high = LLVMBuildOr(builder, high, LLVMBuildShl(builder, lw_int(type, 1), lw_int(type, bits - 1), ""), "");
    return LLVMBuildSelect(builder, is_high, high, low, "");
}

/* Left to the code generator, whether a product is rounded would depend on the blocks that it ends up in. */
static LLVMValueRef multiply_and_add(struct lw_unit *unit, LLVMValueRef call)
{
    LLVMValueRef operands[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), LLVMGetOperand(call, 2)};
    if (unit->target->abilities & LW_HAS_FMA && LLVMGetTypeKind(lw_lane_type(LLVMTypeOf(call))) != LLVMHalfTypeKind)
        return lw_intrinsic(unit, "llvm.fma", operands, LW_COUNT(operands));
    return LLVMBuildFAdd(unit->builder, LLVMBuildFMul(unit->builder, operands[0], operands[1], ""), operands[2], "");
}

static void keep_below(struct lw_unit *unit, LLVMValueRef instruction, unsigned operand, unsigned end)
{
    LLVMValueRef value = LLVMGetOperand(instruction, operand), last = lw_int(LLVMTypeOf(value), end - 1);
    int64_t number;
    if ((lw_constant(value, &number) && (uint64_t)number < end) ||
        (lw_opcode(value) == LLVMAnd && LLVMGetOperand(value, 1) == last))
        return;
    LLVMSetOperand(instruction, operand,
                   end & (end - 1) ? lw_intrinsic2(unit, "llvm.umin", value, last)
                                   : LLVMBuildAnd(unit->builder, value, last, ""));
}

/* Such as the fourth lane of a 3-vector on its way to memory. */
static LLVMValueRef fill_lanes(struct lw_unit *unit, LLVMValueRef shuffle)
{
    unsigned count = LLVMGetNumMaskElements(shuffle),
             length = LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(shuffle, 0)));
    int *picks = LW_NEW(unit->pool, int, count);
    bool has_gaps = false;
    for (unsigned i = 0; i < count; i++) {
        has_gaps |= LLVMGetMaskValue(shuffle, i) < 0;
        picks[i] = LLVMGetMaskValue(shuffle, i) < 0 ? (int)length : LLVMGetMaskValue(shuffle, i);
    }
    return has_gaps ? lw_shuffle(unit, LLVMGetOperand(shuffle, 0), LLVMGetOperand(shuffle, 1), picks, count) : NULL;
}

static LLVMValueRef define_call(struct lw_unit *unit, LLVMValueRef call)
{
    if (lw_is_intrinsic(call, "llvm.ctlz") || lw_is_intrinsic(call, "llvm.cttz") || lw_is_intrinsic(call, "llvm.abs"))
        LLVMSetOperand(call, 1, lw_int(unit->i1, 0));
    return lw_is_intrinsic(call, "llvm.fmuladd") ? multiply_and_add(unit, call) : NULL;
}

/* Returns what replaces the instruction, or NULL if it stays. */
static LLVMValueRef define(struct lw_unit *unit, LLVMValueRef instruction)
{
    switch (lw_opcode(instruction)) {
    case LLVMFPToSI:
    case LLVMFPToUI:
        return convert(unit, instruction);
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        keep_below(unit, instruction, 1, LLVMGetIntTypeWidth(lw_lane_type(LLVMTypeOf(instruction))));
        return NULL;
    case LLVMExtractElement:
    case LLVMInsertElement:
        keep_below(unit, instruction, lw_operand_count(instruction) - 1,
                   LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(instruction, 0))));
        return NULL;
    case LLVMShuffleVector:
        return fill_lanes(unit, instruction);
    case LLVMCall:
        return define_call(unit, instruction);
    default:
        return lw_is_division(instruction)
                   ? lw_build_division(unit, lw_opcode(instruction), LLVMGetOperand(instruction, 0),
                                       LLVMGetOperand(instruction, 1))
                   : NULL;
    }
}

static void define_in(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, instruction, &all) {
        bool may_reorder =
            LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowReassoc;
        bool may_unfuse = lw_is_intrinsic(instruction, "llvm.fmuladd");
        lw_forget_assumptions(instruction);
        lw_zero_undefined_operands(instruction);
        lw_build_before(unit, instruction);
        LLVMValueRef replacement = define(unit, instruction);
        LLVMValueRef result = LLVMIsAInstruction(replacement ? replacement : instruction);
        if (result && may_reorder)
            lw_mark(unit, result, LW_MAY_REORDER, NULL, 0);
        if (result && may_unfuse && LLVMIsACallInst(result))
            lw_mark(unit, result, LW_MAY_UNFUSE, NULL, 0);
        if (replacement)
            lw_replace(instruction, lw_zero_undefined(replacement));
    }
}

void lw_define_values(struct lw_unit *unit)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(unit->module); global; global = LLVMGetNextGlobal(global))
        if (LLVMIsGlobalConstant(global) && LLVMGetInitializer(global))
            LLVMSetInitializer(global, lw_zero_undefined(LLVMGetInitializer(global)));
    lw_each_function(function, unit->module) {
        lw_forget_assumptions(function);
        define_in(unit, function);
    }
}
