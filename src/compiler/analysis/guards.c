#include "compiler/analysis/guards.h"

#include "compiler/ir/llvm_extra.h"
#include "compiler/ir/primitive.h"

enum { DEEPEST = 4 }; /* of the && in a condition, and of the operations in a bound */

static bool is_fixed(LLVMValueRef value, unsigned depth)
{
    if (!LLVMIsAInstruction(value))
        return LLVMIsAArgument(value) || LLVMIsAConstantInt(value);
    bool fixed = depth < DEEPEST && (LLVMIsABinaryOperator(value) || LLVMIsACastInst(value)) && lw_is_pure(value);
    for (unsigned i = 0; fixed && i < lw_operand_count(value); i++)
        fixed = is_fixed(LLVMGetOperand(value, i), depth + 1);
    return fixed;
}

static LLVMValueRef id_in(struct lw_unit *unit, LLVMValueRef value)
{
    if (lw_opcode(value) == LLVMZExt || lw_opcode(value) == LLVMSExt)
        value = LLVMGetOperand(value, 0);
    return lw_primitive_of(unit, value) == LW_GLOBAL_ID && LLVMTypeOf(value) == unit->i32 ? value : NULL;
}

static void add_guards(struct lw_unit *unit, struct lw_list *guards, LLVMValueRef condition, bool answer,
                       unsigned depth)
{
    LLVMValueRef parts[2];
    if (depth < DEEPEST && lw_split_condition(condition, answer, parts)) {
        add_guards(unit, guards, parts[0], answer, depth + 1);
        add_guards(unit, guards, parts[1], answer, depth + 1);
        return;
    }
    LLVMIntPredicate order = LLVMIsAICmpInst(condition) ? LLVMGetICmpPredicate(condition) : LLVMIntEQ;
    if (order == LLVMIntEQ || order == LLVMIntNE)
        return;
    bool id_is_right = id_in(unit, LLVMGetOperand(condition, 1)), is_signed = order >= LLVMIntSGT;
    LLVMValueRef id = id_in(unit, LLVMGetOperand(condition, id_is_right)),
                 bound = LLVMGetOperand(condition, !id_is_right);
    if (!id || !is_fixed(bound, 0) || LLVMGetIntTypeWidth(LLVMTypeOf(bound)) > 64)
        return;
    order = is_signed ? order - LLVMIntSGT + LLVMIntUGT : order;
    bool is_less = order == LLVMIntULT || order == LLVMIntULE, is_strict = order == LLVMIntULT || order == LLVMIntUGT;
    struct lw_guard *guard = LW_NEW(unit->pool, struct lw_guard, 1);
    *guard = (struct lw_guard){lw_primitive_number(id), bound, (is_less != id_is_right) == answer, is_strict == answer,
                               is_signed};
    lw_list_add(unit->pool, guards, guard);
}

static bool is_quiet(const struct lw_block *block)
{
    lw_each_instruction(value, block->ref)
        if (lw_may_write_memory(value))
            return false;
    return !block->latch;
}

static bool only_returns(const struct lw_block *block)
{
    while (is_quiet(block) && block->successor_count == 1)
        block = block->successors[0];
    return is_quiet(block) && !block->successor_count;
}

struct lw_list lw_find_guards(struct lw_unit *unit, const struct lw_graph *graph)
{
    struct lw_list guards = {0};
    for (const struct lw_block *block = graph->blocks.items[0]; is_quiet(block) && block->successor_count == 2;) {
        bool answer = only_returns(block->successors[1]);
        if (!answer && !only_returns(block->successors[0]))
            break;
        add_guards(unit, &guards, lw_condition(block), answer, 0);
        block = block->successors[!answer];
    }
    return guards;
}
