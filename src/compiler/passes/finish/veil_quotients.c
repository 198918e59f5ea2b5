/* Hides quotients from the code generator's loop optimizer, which rebuilds a loop's counters from what they were made
 * of. It dares not move what holds a division by a variable, and would compute that anew in each round. And it would
 * divide an integer of more than 64 bits in that width, by a call of compiler-rt, which kernels do not have.
 *
 *     first = id * (count / size);           (long long)(a / 3)
 * become
 *     first = id * freeze(count / size);     (long long)freeze(a / 3) */
#include "compiler/passes/passes.h"

static void veil_operand(struct lw_unit *unit, LLVMValueRef cast)
{
    lw_build_before(unit, cast);
    LLVMSetOperand(cast, 0, LLVMBuildFreeze(unit->builder, LLVMGetOperand(cast, 0), ""));
}

static void veil_result(struct lw_unit *unit, LLVMValueRef division)
{
    lw_build_after(unit, division);
    LLVMValueRef veiled = LLVMBuildFreeze(unit->builder, division, "");
    LLVMReplaceAllUsesWith(division, veiled);
    LLVMSetOperand(veiled, 0, division);
}

void lw_veil_quotients(struct lw_unit *unit)
{
    lw_each_function(function, unit->module)
        lw_each_block(block, function)
            lw_each_instruction(value, block) {
                LLVMOpcode opcode = lw_opcode(value);
                if (!lw_is_integer(LLVMTypeOf(value)))
                    continue;
                if ((opcode == LLVMZExt || opcode == LLVMSExt) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
                    veil_operand(unit, value);
                else if ((opcode == LLVMUDiv || opcode == LLVMURem) && !LLVMIsAConstant(LLVMGetOperand(value, 1)))
                    veil_result(unit, value);
            }
}
