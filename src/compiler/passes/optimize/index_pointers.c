/* Rewrites each access that differs among work-items or rounds as root[32-bit index] + constant. Then an index with a
 * stride is contiguous whatever its type was, neighbours share their base, and a gather needs half the address
 * arithmetic. */
#include "compiler/analysis/address.h"
#include "compiler/passes/indices.h"
#include "compiler/passes/passes.h"

#include <stdlib.h>

static void index_operand(struct lw_indexer *indexer, LLVMValueRef user, unsigned operand)
{
    const struct lw_roots *roots = indexer->roots;
    struct lw_unit *unit = roots->shapes->unit;
    LLVMValueRef pointer = LLVMGetOperand(user, operand), root = lw_root_of(roots, pointer);
    if (!root || root == pointer ||
        (lw_is_uniform(roots->shapes, pointer) && lw_width(unit) > 1 &&
         !lw_block_of(roots->shapes->graph, user)->loop) ||
        lw_is_indexed(unit, lw_address_at(unit, pointer).base) || !lw_apply(unit, LW_OPT_INDEX_POINTERS))
        return;
    struct lw_index index = lw_index_of(indexer, pointer);
    int64_t scale = lw_scale_of(roots, root), offset = (int32_t)index.constant * scale;
    if (llabs(offset) > LW_INDEX_SLACK)
        offset = 0;
    else
        index.constant = 0;
    lw_build_before(unit, user);
    LLVMValueRef base = lw_build_indexed(unit, root, (uint64_t)scale, lw_index_value(unit, index));
    base = lw_offset(unit, base, offset);
    LLVMSetOperand(user, operand,
                   LLVMIsACallInst(user) ? LLVMBuildPointerCast(unit->builder, base, LLVMTypeOf(pointer), "") : base);
}

void lw_index_accesses(struct lw_unit *unit, LLVMValueRef function)
{
    const struct lw_graph *graph = lw_normalized_graph(unit, function);
    struct lw_indexer indexer = {.roots = lw_find_roots(lw_find_group_shapes(unit, graph))};
    lw_each(struct lw_block *, block, &graph->blocks)
        lw_each_instruction(user, block->ref) {
            if (lw_pointer_index(user) >= 0)
                index_operand(&indexer, user, (unsigned)lw_pointer_index(user));
            for (unsigned i = 0; lw_defined_callee(user) && i < lw_operand_count(user); i++)
                if (lw_is_pointer(LLVMTypeOf(LLVMGetOperand(user, i))))
                    index_operand(&indexer, user, i);
        }
    lw_transform(unit, function, "early-cse,adce");
}

void lw_index_pointers(struct lw_unit *unit)
{
    if (lw_width(unit) == 1)
        return;
    struct lw_list functions = lw_widened_functions(unit);
    lw_each(LLVMValueRef, function, &functions)
        lw_index_accesses(unit, function);
}
