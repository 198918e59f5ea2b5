/* For the lesser or greater of two halves, LLVM's code generator calls the C library. It sees one in a select by their
 * comparison, and the optimizer makes one of widened halves. This has them compared as floats. */
#include "compiler/ir/types.h"
#include "compiler/passes/passes.h"

static bool is_half(LLVMValueRef value)
{
    return lw_lane_kind(LLVMTypeOf(value)) == LLVMHalfTypeKind;
}

static LLVMValueRef float_operand(struct lw_unit *unit, LLVMValueRef instruction, unsigned index)
{
    LLVMValueRef half = LLVMGetOperand(instruction, index);
    return LLVMBuildFPExt(unit->builder, half, lw_type_like(LLVMTypeOf(half), unit->f32), "");
}

static void promote(struct lw_unit *unit, LLVMValueRef at)
{
    bool is_min = lw_is_intrinsic(at, "llvm.minnum"), compares = lw_opcode(at) == LLVMFCmp;
    if (!(compares || is_min || lw_is_intrinsic(at, "llvm.maxnum")) || !is_half(LLVMGetOperand(at, 0)))
        return;
    lw_build_before(unit, at);
    LLVMValueRef x = float_operand(unit, at, 0), y = float_operand(unit, at, 1);
    if (compares) {
        lw_replace(at, LLVMBuildFCmp(unit->builder, LLVMGetFCmpPredicate(at), x, y, ""));
        return;
    }
    LLVMValueRef extremum = lw_intrinsic2(unit, is_min ? "llvm.minnum" : "llvm.maxnum", x, y);
    lw_replace(at, LLVMBuildFPTrunc(unit->builder, extremum, LLVMTypeOf(at), ""));
}

void lw_promote_extrema(struct lw_unit *unit)
{
    lw_each_function(function, unit->module) {
        struct lw_list all = lw_instructions(unit, function);
        lw_each(LLVMValueRef, instruction, &all)
            promote(unit, instruction);
    }
}
