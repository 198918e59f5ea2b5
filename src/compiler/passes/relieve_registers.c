/* Reorders a block that needs more vector registers than there are, such as one in which every step works on a float16:
 * each result is computed as late as possible, depth first, so that a chain is finished before the next begins. */
#include "compiler/analysis/cost.h"
#include "compiler/passes/passes.h"

/* Moves the pure instructions that `user` needs, and nobody before it, to just before it. */
static void pull_inputs(struct lw_unit *unit, LLVMValueRef user, struct lw_map *placed)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(user);
    struct lw_list path = {0};
    lw_list_add(unit->pool, &path, user);
    while (path.count) {
        LLVMValueRef top = path.items[path.count - 1], input = NULL;
        for (unsigned i = 0; !input && i < (unsigned)LLVMGetNumOperands(top); i++) {
            LLVMValueRef operand = LLVMGetOperand(top, i);
            if (LLVMIsAInstruction(operand) && LLVMGetInstructionParent(operand) == block && lw_is_pure(operand) &&
                lw_map_mark(unit->pool, placed, operand))
                input = operand;
        }
        if (input)
            lw_list_add(unit->pool, &path, input);
        else if (lw_list_pop(&path) != user)
            lw_move_before(top, user);
    }
}

static void reorder(struct lw_unit *unit, const struct lw_list *order, LLVMValueRef end)
{
    struct lw_map placed = {0};
    lw_each(LLVMValueRef, value, order)
        if (!lw_is_pure(value) && value != end)
            pull_inputs(unit, value, &placed);
    /* The rest are needed by other blocks; those that no other of them needs are the ends of the chains. */
    for (unsigned i = order->count; i-- > 0;) {
        LLVMValueRef value = order->items[i];
        if (lw_is_pure(value) && lw_map_mark(unit->pool, &placed, value)) {
            lw_move_before(value, end);
            pull_inputs(unit, value, &placed);
        }
    }
}

void lw_relieve_registers(struct lw_unit *unit)
{
    struct lw_pack pack = {.lanes = unit->lanes, .spans = 1, .rows = 1, .row_dimension = 1};
    lw_each(LLVMValueRef, region, &unit->regions) {
        if (unit->lanes == 1 || unit->flags & LW_CODE_PLAIN)
            return;
        const struct lw_shapes *shapes = lw_find_shapes(unit, lw_make_graph(unit, region), pack);
        lw_each(struct lw_block *, block, &shapes->graph->blocks) {
            double spills = lw_spills(shapes, block);
            struct lw_list order = {0};
            LLVMValueRef end = LLVMGetBasicBlockTerminator(block->ref);
            if (spills <= 0)
                continue;
            lw_each_instruction(value, block->ref)
                if (!LLVMIsAPHINode(value) && value != end)
                    lw_list_add(unit->pool, &order, value);
            reorder(unit, &order, end);
            if (lw_spills(shapes, block) < 0.7 * spills)
                continue;
            lw_each(LLVMValueRef, value, &order)
                lw_move_before(value, end);
        }
    }
}
