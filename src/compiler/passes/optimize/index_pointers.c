/* Rewrites each access that differs among work-items as root[32-bit index] + constant. Then an index with a stride is
 * contiguous whatever its type was, neighbours share their base, and a gather needs half the address arithmetic. */
#include "compiler/analysis/address.h"
#include "compiler/passes/indices.h"
#include "compiler/passes/passes.h"

#include <stdlib.h>

static void index_access(struct lw_indexer *indexer, LLVMValueRef access)
{
    const struct lw_roots *roots = indexer->roots;
    struct lw_unit *unit = roots->shapes->unit;
    unsigned operand = (unsigned)lw_pointer_index(access);
    LLVMValueRef pointer = LLVMGetOperand(access, operand), root = lw_root_of(roots, pointer);
    if (!root || lw_is_uniform(roots->shapes, pointer) || lw_is_indexed(unit, lw_address_of(unit, access).base) ||
        !lw_apply(unit, LW_OPT_INDEX_POINTERS))
        return;
    struct lw_index index = lw_index_of(indexer, pointer);
    int64_t scale = lw_scale_of(roots, root), offset = (int32_t)index.constant * scale;
    if (llabs(offset) > LW_INDEX_SLACK)
        offset = 0;
    else
        index.constant = 0;
    lw_build_before(unit, access);
    LLVMValueRef base = lw_build_indexed(unit, root, (uint64_t)scale, lw_index_value(unit, index));
    LLVMSetOperand(access, operand, lw_offset(unit, base, offset));
}

void lw_index_pointers(struct lw_unit *unit)
{
    if (lw_width(unit) == 1)
        return;
    const struct lw_graph *graph = lw_normalized_graph(unit, unit->kernel);
    struct lw_indexer indexer = {.roots = lw_find_roots(lw_find_group_shapes(unit, graph))};
    lw_each(struct lw_block *, block, &graph->blocks)
        lw_each_instruction(access, block->ref)
            if (lw_pointer_index(access) >= 0)
                index_access(&indexer, access);
    lw_transform(unit, unit->kernel, "early-cse,adce");
}
