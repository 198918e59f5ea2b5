/* Only estimates depend on this.
 *
 *     if (state->at >= 624) { refill(state); state->at = 0; }    runs once in 624 times */
#include "compiler/analysis/refills.h"

#include "compiler/analysis/address.h"

enum { LONGEST_ARM = 64 }; /* blocks */

/* What the instruction sets the position to at the end of this block, or NULL. */
static LLVMValueRef stored_in(struct lw_unit *unit, const struct lw_block *block, LLVMValueRef load)
{
    struct lw_address read = lw_address_of(unit, load);
    lw_each_instruction(store, block->ref) {
        struct lw_address written = LLVMIsAStoreInst(store) ? lw_address_of(unit, store) : (struct lw_address){0};
        if (written.base == read.base && written.offset == read.offset)
            return LLVMGetOperand(store, 0);
    }
    return NULL;
}

static bool passes_on(LLVMValueRef value, LLVMValueRef position)
{
    return value == position || (lw_opcode(value) == LLVMAdd && LLVMGetOperand(value, 0) == position);
}

/* What a phi gives after this block, where on another way it gives the position; or NULL. */
static LLVMValueRef merged_after(const struct lw_block *block, LLVMValueRef position)
{
    if (block->successor_count != 1)
        return NULL;
    lw_each_phi(phi, block->successors[0]->ref)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
            if (passes_on(LLVMGetIncomingValue(phi, i), position))
                return lw_incoming(phi, block->ref);
    return NULL;
}

uint64_t lw_refill_period(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *block,
                          const struct lw_block *arm)
{
    LLVMValueRef test = LLVMIsAICmpInst(lw_condition(block));
    int64_t end, first;
    if (!test || !lw_constant(LLVMGetOperand(test, 1), &end) || arm->follows_anchor || arm->predecessors.count > 1)
        return 0;
    LLVMValueRef position = LLVMGetOperand(test, 0);
    LLVMValueRef load = LLVMIsALoadInst(lw_opcode(position) == LLVMAdd ? LLVMGetOperand(position, 0) : position);
    for (unsigned i = arm->index; i < LW_MIN(arm->index + LONGEST_ARM, graph->blocks.count); i++) {
        const struct lw_block *inside = graph->blocks.items[i];
        if (!lw_dominates(arm, inside))
            break;
        LLVMValueRef start = merged_after(inside, position);
        start = start || !load ? start : stored_in(unit, inside, load);
        if (start && lw_constant(start, &first))
            return first < end ? (uint64_t)end - (uint64_t)first : (uint64_t)first - (uint64_t)end;
    }
    return 0;
}
