#include "compiler/backend/allocator_work.h"

#include "compiler/ir/ir.h"

enum { COMPARISONS_IN_A_VISIT = 8 };

struct estimate {
    struct lw_pool pool;
    struct lw_map positions; /* of blocks, from 1 */
    struct lw_map constants;
};

static uintptr_t position_of(const struct estimate *estimate, LLVMValueRef instruction)
{
    return (uintptr_t)lw_map_get(&estimate->positions, LLVMGetInstructionParent(instruction));
}

static uint64_t span_of(const struct estimate *estimate, LLVMValueRef instruction)
{
    uintptr_t first = position_of(estimate, instruction), last = first;
    lw_each_use(use, instruction) {
        uintptr_t position = position_of(estimate, LLVMGetUser(use));
        last = LW_MAX(last, position);
    }
    return last - first;
}

static void note_constants(struct estimate *estimate, LLVMValueRef instruction)
{
    for (unsigned i = 0; i < lw_operand_count(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (LLVMIsAConstant(operand) && lw_is_vector(LLVMTypeOf(operand)))
            lw_map_mark(&estimate->pool, &estimate->constants, operand);
    }
}

static uint64_t work_in(LLVMValueRef function)
{
    struct estimate estimate = {0};
    uintptr_t blocks = 0;
    uint64_t work = 0;
    lw_each_block(block, function)
        lw_map_set(&estimate.pool, &estimate.positions, block, (void *)++blocks);
    lw_each_block(block, function) {
        lw_each_instruction(at, block) {
            work += span_of(&estimate, at);
            note_constants(&estimate, at);
        }
    }
    /* Each vector constant is compared with all others, and loaded before the loop over work-items. */
    uint64_t constants = estimate.constants.count;
    work += constants * (blocks + constants / COMPARISONS_IN_A_VISIT);
    lw_pool_free(&estimate.pool);
    return work;
}

uint64_t lw_allocator_work(LLVMModuleRef module)
{
    uint64_t work = 0;
    lw_each_function(function, module)
        work += work_in(function);
    return work;
}
