/* Reorders a block that needs more vector registers than there are, such as one in which every step works on a float16.
 * A depth-first order finishes each chain of results before the next begins; it is then cut into stretches that the
 * registers hold, and each goes back to the order of the source, in which its chains overlap.
 *
 *     a0 = f(x0) ... a15 = f(x15); b0 = g(a0) ... b15 = g(a15);
 * becomes
 *     a0 ... a7; b0 ... b7; a8 ... a15; b8 ... b15;
 *
 * Only instructions move that touch no memory and cannot trap, so no other thread can tell. */
#include "compiler/analysis/pressure.h"
#include "compiler/passes/passes.h"

/* The source's order overlaps its chains better, so the new one must leave no more than this share of the spills. */
static const double WORTHWHILE_SHARE = 0.7;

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

static void interleave_stretches(struct lw_unit *unit, const struct lw_list *order, LLVMValueRef end, unsigned count)
{
    struct lw_list *stretches = LW_NEW(unit->pool, struct lw_list, count);
    struct lw_map stretch_of = {0};
    uint64_t at = 0;
    lw_each_instruction(value, LLVMGetInstructionParent(end))
        if (!LLVMIsAPHINode(value) && value != end)
            lw_map_set(unit->pool, &stretch_of, value, &stretches[at++ * count / LW_MAX(order->count, 1)]);
    lw_each(LLVMValueRef, value, order)
        lw_list_add(unit->pool, lw_map_get(&stretch_of, value), value);
    for (unsigned i = 0; i < count; i++)
        lw_each(LLVMValueRef, value, &stretches[i])
            lw_move_before(value, end);
}

static void reduce_in(const struct lw_shapes *shapes, const struct lw_block *block)
{
    struct lw_unit *unit = shapes->unit;
    unsigned pressure = lw_pressure(shapes, block), registers = unit->target->registers;
    if (pressure <= registers)
        return;
    double spills = lw_spills(shapes, block);
    struct lw_list order = {0};
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block->ref);
    lw_each_instruction(value, block->ref)
        if (!LLVMIsAPHINode(value) && value != end)
            lw_list_add(unit->pool, &order, value);
    reorder(unit, &order, end);
    interleave_stretches(unit, &order, end, LW_DIVIDE_UP(pressure, registers - LW_SPARE_REGISTERS));
    if (lw_spills(shapes, block) > WORTHWHILE_SHARE * spills || !lw_apply(unit, LW_OPT_REDUCE_PRESSURE))
        lw_each(LLVMValueRef, value, &order)
            lw_move_before(value, end);
}

void lw_reduce_pressure(struct lw_unit *unit)
{
    if (lw_width(unit) == 1 || unit->flags & LW_CODE_PLAIN)
        return;
    lw_each(LLVMValueRef, region, &unit->regions) {
        const struct lw_shapes *shapes = lw_find_trial_shapes(unit, lw_normalized_graph(unit, region));
        lw_each(struct lw_block *, block, &shapes->graph->blocks)
            reduce_in(shapes, block);
    }
}
