/* Instruction selection turns freeze(a < b) into freeze(a) < freeze(b). If the block has freeze(freeze(a) < b) too, the
 * two merge when it is halfway, and it goes on with the deleted one. So we take that first step for it. */
#include "compiler/passes/passes.h"

/* Freezes of one value in one block become one node, so a further one costs nothing. */
static void freeze_operands(LLVMBuilderRef builder, LLVMValueRef operation, const struct lw_map *frozen)
{
    for (unsigned i = 0; i < lw_operand_count(operation); i++) {
        LLVMValueRef operand = LLVMGetOperand(operation, i);
        if (lw_map_get(frozen, operand)) {
            LLVMPositionBuilderBefore(builder, operation);
            LLVMSetOperand(operation, i, LLVMBuildFreeze(builder, operand, ""));
        }
    }
}

static void share_in(LLVMBuilderRef builder, LLVMBasicBlockRef block, struct lw_pool *pool)
{
    struct lw_map frozen = {0};
    lw_each_instruction(at, block)
        if (lw_opcode(at) == LLVMFreeze)
            lw_map_mark(pool, &frozen, LLVMGetOperand(at, 0));
    lw_each_instruction(at, block)
        if ((LLVMIsACmpInst(at) || LLVMIsABinaryOperator(at)) && lw_map_get(&frozen, at))
            freeze_operands(builder, at, &frozen);
}

void lw_share_freezes(struct lw_unit *unit)
{
    lw_each_function(function, unit->module)
        lw_each_block(block, function)
            share_in(unit->builder, block, unit->pool);
}
