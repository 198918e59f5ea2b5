/* Integer division by zero, and of the lowest number by -1, gives some value in OpenCL C. x86 traps on both and LLVM
 * takes them for impossible, so such divisors are replaced before LLVM draws conclusions. */
#include "compiler/passes/passes.h"

bool lw_is_division(LLVMValueRef instruction)
{
    LLVMOpcode opcode = lw_opcode(instruction);
    if (opcode != LLVMUDiv && opcode != LLVMSDiv && opcode != LLVMURem && opcode != LLVMSRem)
        return false;
    return !lw_is_pure(instruction);
}

LLVMValueRef lw_build_division(struct lw_unit *unit, LLVMOpcode opcode, LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(divisor);
    LLVMValueRef one = lw_int(type, 1);
    divisor = LLVMBuildFreeze(builder, divisor, "");
    if (opcode == LLVMUDiv || opcode == LLVMURem)
        return LLVMBuildBinOp(builder, opcode, dividend, lw_intrinsic2(unit, "llvm.umax", divisor, one), "");
    LLVMValueRef is_risky = LLVMBuildICmp(builder, LLVMIntULE, LLVMBuildAdd(builder, divisor, one, ""), one, "");
    LLVMValueRef result =
        LLVMBuildBinOp(builder, opcode, dividend, LLVMBuildSelect(builder, is_risky, one, divisor, ""), "");
    if (opcode == LLVMSRem)
        return result;
    return LLVMBuildSelect(builder, is_risky, LLVMBuildNeg(builder, dividend, ""), result, "");
}

/* In the kernel, -1 is left to the widening, which has to guard against what idle lanes hold anyway. */
static void guard(struct lw_unit *unit, LLVMValueRef function, LLVMValueRef division)
{
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    lw_build_before(unit, division);
    if (function == unit->kernel)
        LLVMSetOperand(division, 1, lw_intrinsic2(unit, "llvm.umax", divisor, lw_int(LLVMTypeOf(divisor), 1)));
    else
        lw_replace(division, lw_build_division(unit, lw_opcode(division), LLVMGetOperand(division, 0), divisor));
}

void lw_guard_divisions(struct lw_unit *unit)
{
    lw_each_function(function, unit->module) {
        struct lw_list all = lw_instructions(unit, function);
        lw_each(LLVMValueRef, instruction, &all)
            if (lw_is_division(instruction))
                guard(unit, function, instruction);
    }
}
