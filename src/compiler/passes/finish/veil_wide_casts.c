/* Hides from the code generator's loop optimizer what an integer of more than 64 bits was extended from. It would
 * divide in that width instead, by a call of compiler-rt, which kernels do not have.
 *
 *     (long long)(a / b)
 * becomes
 *     (long long)freeze(a / b) */
#include "compiler/passes/passes.h"

void lw_veil_wide_casts(struct lw_unit *unit)
{
    lw_each_function(function, unit->module)
        lw_each_block(block, function)
            lw_each_instruction(cast, block) {
                bool extends = (LLVMIsAZExtInst(cast) || LLVMIsASExtInst(cast)) && lw_is_integer(LLVMTypeOf(cast));
                if (!extends || LLVMGetIntTypeWidth(LLVMTypeOf(cast)) <= 64)
                    continue;
                lw_build_before(unit, cast);
                LLVMSetOperand(cast, 0, LLVMBuildFreeze(unit->builder, LLVMGetOperand(cast, 0), ""));
            }
}
