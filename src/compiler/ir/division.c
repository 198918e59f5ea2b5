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

static bool is_operation(LLVMValueRef value, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b)
{
    return lw_opcode(value) == opcode && LLVMGetOperand(value, 0) == a && LLVMGetOperand(value, 1) == b;
}

/* The test for a divisor of 0 or -1, as LLVM leaves it. */
static bool finds_risk(LLVMValueRef test, LLVMValueRef divisor)
{
    LLVMTypeRef type = LLVMTypeOf(divisor);
    return LLVMIsAICmpInst(test) && LLVMGetICmpPredicate(test) == LLVMIntULT &&
           LLVMGetOperand(test, 1) == lw_int(type, 2) &&
           is_operation(LLVMGetOperand(test, 0), LLVMAdd, divisor, lw_int(type, 1));
}

bool lw_are_parts_of_division(LLVMValueRef quotient, LLVMValueRef rest, LLVMValueRef divisor)
{
    if (lw_opcode(rest) != LLVMURem && lw_opcode(rest) != LLVMSRem)
        return false;
    LLVMValueRef dividend = LLVMGetOperand(rest, 0), safe = LLVMGetOperand(rest, 1), one = lw_int(LLVMTypeOf(rest), 1);
    if (lw_opcode(rest) == LLVMURem)
        return lw_is_intrinsic(safe, "llvm.umax") && is_operation(safe, LLVMCall, divisor, one) &&
               is_operation(quotient, LLVMUDiv, dividend, safe);
    LLVMValueRef risk = LLVMIsASelectInst(safe) ? LLVMGetOperand(safe, 0) : NULL;
    if (!risk || !finds_risk(risk, divisor) || !LLVMIsASelectInst(quotient) || LLVMGetOperand(quotient, 0) != risk)
        return false;
    LLVMValueRef plain = LLVMGetOperand(quotient, 2);
    return LLVMGetOperand(safe, 1) == one && LLVMGetOperand(safe, 2) == divisor &&
           is_operation(plain, LLVMSDiv, dividend, safe) &&
           is_operation(LLVMGetOperand(quotient, 1), LLVMSub, LLVMConstNull(LLVMTypeOf(rest)), plain);
}
