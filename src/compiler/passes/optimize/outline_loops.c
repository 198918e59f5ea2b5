/* Moves the loops in which lanes do not pay, such as one over a sparse row, into functions. The wide code around such a
 * loop calls it lane by lane, and clean-up inlines it again. */
#include "compiler/analysis/cost.h"
#include "compiler/analysis/expectation.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"
#include "compiler/target/machine.h"

#include <stdlib.h>

/* In a contest's rival, a loop stays in lanes up to this factor. Else both sides would run the same scalar loop. */
static const double RIVALS_ALLOWANCE = 1.5;

/* The loop's only exit, or NULL if it has several or needs a pack around it. */
static const struct lw_block *only_exit(struct lw_unit *unit, const struct lw_graph *graph,
                                        const struct lw_block *header)
{
    const struct lw_block *exit = NULL;
    for (unsigned i = header->index; i <= header->latch->index; i++) {
        const struct lw_block *block = graph->blocks.items[i];
        lw_each_instruction(call, block->ref)
            if (lw_primitive_of(unit, call) || lw_find_callee(unit, lw_callee(call)))
                return NULL;
        for (unsigned s = 0; s < block->successor_count; s++) {
            if (lw_in_loop(block->successors[s], header))
                continue;
            if (exit && exit != block->successors[s])
                return NULL;
            exit = block->successors[s];
        }
    }
    return exit;
}

static bool is_input(const struct lw_map *inside, LLVMValueRef value)
{
    return LLVMIsAArgument(value) ||
           (LLVMIsAInstruction(value) && !lw_map_get(inside, LLVMGetInstructionParent(value)));
}

static struct lw_list find_inputs(struct lw_unit *unit, const struct lw_list *blocks, struct lw_map *inside)
{
    struct lw_list inputs = {0};
    struct lw_map seen = {0};
    lw_each(LLVMBasicBlockRef, block, blocks)
        lw_map_mark(unit->pool, inside, block);
    lw_each(LLVMBasicBlockRef, block, blocks)
        lw_each_instruction(user, block)
            for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++)
                if (is_input(inside, LLVMGetOperand(user, i)) &&
                    lw_map_mark(unit->pool, &seen, LLVMGetOperand(user, i)))
                    lw_list_add(unit->pool, &inputs, LLVMGetOperand(user, i));
    return inputs;
}

static LLVMTypeRef *types_of(struct lw_unit *unit, const struct lw_list *values)
{
    LLVMTypeRef *types = LW_NEW(unit->pool, LLVMTypeRef, values->count);
    for (unsigned i = 0; i < values->count; i++)
        types[i] = LLVMTypeOf(values->items[i]);
    return types;
}

static void move_blocks(struct lw_unit *unit, LLVMValueRef function, const struct lw_list *blocks,
                        const struct lw_list *inputs)
{
    struct lw_map parameter_of = {0};
    for (unsigned i = 0; i < inputs->count; i++)
        lw_map_set(unit->pool, &parameter_of, inputs->items[i], LLVMGetParam(function, i));
    lw_each(LLVMBasicBlockRef, block, blocks) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(function, block);
        lw_each_instruction(user, block)
            for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++)
                if (lw_map_get(&parameter_of, LLVMGetOperand(user, i)))
                    LLVMSetOperand(user, i, lw_map_get(&parameter_of, LLVMGetOperand(user, i)));
    }
}

/* The function holds an empty preheader, the loop, and the phis of its exit, which it returns. */
static void outline(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header,
                    const struct lw_block *exit)
{
    struct lw_list blocks = {0}, outputs = {0};
    LLVMBasicBlockRef start = lw_split_block(LLVMGetBasicBlockTerminator(header->anchor->ref));
    LLVMValueRef first = LLVMGetFirstInstruction(exit->ref);
    for (; LLVMIsAPHINode(first); first = LLVMGetNextInstruction(first))
        lw_list_add(unit->pool, &outputs, first);
    LLVMBasicBlockRef rest = lw_split_block(first);
    lw_list_add(unit->pool, &blocks, start);
    for (unsigned i = header->index; i <= header->latch->index; i++)
        lw_list_add(unit->pool, &blocks, ((const struct lw_block *)graph->blocks.items[i])->ref);
    lw_list_add(unit->pool, &blocks, exit->ref);

    struct lw_map inside = {0};
    struct lw_list inputs = find_inputs(unit, &blocks, &inside);
    LLVMTypeRef result = LLVMStructTypeInContext(unit->context, types_of(unit, &outputs), outputs.count, false);
    LLVMTypeRef type = LLVMFunctionType(result, types_of(unit, &inputs), inputs.count, false);
    LLVMValueRef function = LLVMAddFunction(unit->module, "lw.loop", type);
    lw_aim_function(function, unit->job->specialization);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    lw_add_attribute(unit, function, LLVMAttributeFunctionIndex, "alwaysinline", 0);

    LLVMValueRef jump = LLVMGetBasicBlockTerminator(header->anchor->ref), all = LLVMGetPoison(result);
    lw_build_before(unit, jump);
    LLVMValueRef call = LLVMBuildCall2(unit->builder, type, function, (LLVMValueRef *)inputs.items, inputs.count, "");
    for (unsigned i = 0; i < outputs.count; i++)
        LLVMReplaceAllUsesWith(outputs.items[i], LLVMBuildExtractValue(unit->builder, call, i, ""));
    LLVMSetSuccessor(jump, 0, rest);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(exit->ref));
    LLVMPositionBuilderAtEnd(unit->builder, exit->ref);
    for (unsigned i = 0; i < outputs.count; i++)
        all = LLVMBuildInsertValue(unit->builder, all, outputs.items[i], i, "");
    LLVMBuildRet(unit->builder, all);
    move_blocks(unit, function, &blocks, &inputs);
}

static double cycles_in(const struct lw_cost *cost, const struct lw_block *header)
{
    double cycles = 0;
    for (unsigned i = header->index; i <= header->latch->index; i++)
        cycles += cost->by_block[i];
    return cycles;
}

/* One work-item alone would jump through memory that the lanes together read in order. */
static bool is_coalesced(const struct lw_shapes *shapes, const struct lw_block *header)
{
    for (unsigned i = header->index; i <= header->latch->index; i++)
        lw_each_instruction(access, ((const struct lw_block *)shapes->graph->blocks.items[i])->ref) {
            int pointer = lw_pointer_index(access);
            int64_t stride = pointer < 0 ? 0 : lw_shape_of(shapes, LLVMGetOperand(access, (unsigned)pointer)).stride;
            if (stride && llabs(stride) <= LW_COALESCED_STRIDE)
                return true;
        }
    return false;
}

static void outline_in(struct lw_unit *unit, LLVMValueRef region)
{
    const struct lw_graph *graph = lw_normalized_graph(unit, region);
    bool has_loops = false;
    lw_each(struct lw_block *, block, &graph->blocks)
        has_loops |= block->latch != NULL;
    if (!has_loops)
        return;
    struct lw_pack pack = {.lanes = lw_width(unit), .spans = 1, .rows = 1, .row_dimension = 1, .speculative = true};
    const struct lw_shapes *shapes = lw_find_shapes(unit, graph, pack);
    struct lw_cost wide = lw_cost_of(shapes);
    if (!wide.has_divergent_loops)
        return;
    pack.lanes = 1;
    struct lw_cost narrow = lw_cost_of(lw_find_shapes(unit, graph, pack));
    double allowance = unit->flags & LW_CODE_FOR_LANES ? RIVALS_ALLOWANCE : 1;
    /* From the last loop back, since outlining one splits the blocks next to it. */
    for (unsigned i = graph->blocks.count; i-- > 0;) {
        const struct lw_block *header = graph->blocks.items[i];
        if (!header->latch || header->outer ||
            allowance * LW_MAX(cycles_in(&narrow, header), LW_ASSUMED_ROUNDS * lw_recurrence_of(shapes, header)) >=
                cycles_in(&wide, header) ||
            is_coalesced(shapes, header))
            continue;
        const struct lw_block *exit = only_exit(unit, graph, header);
        if (exit && lw_apply(unit, LW_OPT_OUTLINE_LOOPS))
            outline(unit, graph, header, exit);
    }
}

void lw_outline_loops(struct lw_unit *unit)
{
    if (lw_width(unit) == 1 || unit->flags & LW_CODE_PLAIN)
        return;
    lw_each(LLVMValueRef, region, &unit->regions)
        outline_in(unit, region);
}
