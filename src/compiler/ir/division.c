/* Integer division by zero, and of the lowest number by -1, gives some value in OpenCL C. x86 traps on both. */
#include "compiler/ir/ir.h"

bool lw_is_division(LLVMValueRef instruction)
{
    LLVMOpcode opcode = lw_opcode(instruction);
    if (opcode != LLVMUDiv && opcode != LLVMSDiv && opcode != LLVMURem && opcode != LLVMSRem)
        return false;
    return !lw_is_pure(instruction);
}

/* The correction is made to the quotient, and not the dividend, so that a quotient that lanes share stays shared. */
LLVMValueRef lw_build_division(struct lw_unit *unit, LLVMOpcode opcode, LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef one = lw_int(LLVMTypeOf(divisor), 1);
    if (opcode == LLVMUDiv || opcode == LLVMURem)
        return LLVMBuildBinOp(builder, opcode, dividend, lw_intrinsic2(unit, "llvm.umax", divisor, one), "");
    LLVMValueRef is_risky = LLVMBuildICmp(builder, LLVMIntULE, LLVMBuildAdd(builder, divisor, one, ""), one, "");
    LLVMValueRef result =
        LLVMBuildBinOp(builder, opcode, dividend, LLVMBuildSelect(builder, is_risky, one, divisor, ""), "");
    if (opcode == LLVMSRem)
        return result;
    return LLVMBuildSelect(builder, is_risky, LLVMBuildNeg(builder, result, ""), result, "");
}
