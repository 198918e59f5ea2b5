#include "compiler/analysis/id_bounds.h"

#include "compiler/ir/formula.h"

enum { DEEPEST = 6 }; /* of the && in a condition */

static LLVMValueRef id_in(struct lw_unit *unit, LLVMValueRef value)
{
    if (lw_opcode(value) == LLVMZExt || lw_opcode(value) == LLVMSExt)
        value = LLVMGetOperand(value, 0);
    enum lw_primitive primitive = lw_primitive_of(unit, value);
    return primitive >= LW_GLOBAL_ID && primitive <= LW_GROUP_ID ? value : NULL;
}

static void add_bound(struct lw_unit *unit, struct lw_list *bounds, struct lw_id_bound bound)
{
    struct lw_id_bound *kept = LW_NEW(unit->pool, struct lw_id_bound, 1);
    *kept = bound;
    lw_list_add(unit->pool, bounds, kept);
}

static void add_bounds(struct lw_unit *unit, struct lw_list *bounds, LLVMValueRef condition, bool answer, bool is_late,
                       unsigned depth)
{
    LLVMValueRef parts[2];
    if (depth < DEEPEST && lw_split_condition(condition, answer, parts)) {
        add_bounds(unit, bounds, parts[0], answer, is_late, depth + 1);
        add_bounds(unit, bounds, parts[1], answer, is_late || LLVMIsASelectInst(condition), depth + 1);
        return;
    }
    if (!LLVMIsAICmpInst(condition))
        return;
    bool id_is_right = !id_in(unit, LLVMGetOperand(condition, 0));
    LLVMValueRef id = id_in(unit, LLVMGetOperand(condition, id_is_right));
    if (!id || LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(condition, 0))) > 64)
        return;
    LLVMIntPredicate order = LLVMGetICmpPredicate(condition);
    struct lw_id_bound found = {.id = lw_primitive_of(unit, id),
                                .dimension = lw_operand_count(id) ? lw_primitive_number(id) : 0,
                                .bound = LLVMGetOperand(condition, !id_is_right),
                                .is_signed = order >= LLVMIntSGT,
                                .is_late = is_late,
                                .is_small = LLVMTypeOf(id) == unit->i32};
    if (order == (answer ? LLVMIntEQ : LLVMIntNE)) {
        add_bound(unit, bounds, found);
        found.is_upper = true;
        add_bound(unit, bounds, found);
    } else if (order != LLVMIntEQ && order != LLVMIntNE) {
        order = found.is_signed ? order - LLVMIntSGT + LLVMIntUGT : order;
        found.is_upper = ((order == LLVMIntULT || order == LLVMIntULE) != id_is_right) == answer;
        found.is_strict = (order == LLVMIntULT || order == LLVMIntUGT) == answer;
        add_bound(unit, bounds, found);
    }
}

struct lw_list lw_find_id_bounds(struct lw_unit *unit, LLVMValueRef condition, bool answer)
{
    struct lw_list bounds = {0};
    add_bounds(unit, &bounds, condition, answer, false, 0);
    return bounds;
}

static bool is_quiet(const struct lw_block *block)
{
    lw_each_instruction(value, block->ref)
        if (lw_may_write_memory(value))
            return false;
    return !block->latch;
}

bool lw_only_returns(const struct lw_block *block)
{
    while (is_quiet(block) && block->successor_count == 1)
        block = block->successors[0];
    return is_quiet(block) && !block->successor_count;
}

struct lw_list lw_find_opening_bounds(struct lw_unit *unit, const struct lw_graph *graph)
{
    struct lw_list opening = {0};
    for (const struct lw_block *block = graph->blocks.items[0]; is_quiet(block) && block->successor_count == 2;) {
        bool answer = lw_only_returns(block->successors[1]);
        if (!answer && !lw_only_returns(block->successors[0]))
            break;
        struct lw_list bounds = lw_find_id_bounds(unit, lw_condition(block), answer);
        lw_each(struct lw_id_bound *, bound, &bounds)
            if (bound->id == LW_GLOBAL_ID && bound->is_small && lw_formula_of(unit, bound->bound))
                lw_list_add(unit->pool, &opening, bound);
        block = block->successors[!answer];
    }
    return opening;
}
