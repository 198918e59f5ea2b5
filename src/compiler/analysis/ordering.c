#include "compiler/analysis/ordering.h"

#include "compiler/ir/module.h"

unsigned lw_ordering_in(struct lw_unit *unit, struct lw_map *callees, LLVMValueRef function)
{
    unsigned *known = lw_map_get(callees, function);
    if (known)
        return *known;
    lw_map_set(unit->pool, callees, function, known = LW_NEW(unit->pool, unsigned, 1));
    lw_each_block(block, function)
        lw_each_instruction(instruction, block)
            *known |= lw_ordering_of(unit, callees, instruction);
    return *known;
}

unsigned lw_ordering_of(struct lw_unit *unit, struct lw_map *callees, LLVMValueRef instruction)
{
    if (lw_callee(instruction))
        return lw_ordering_in(unit, callees, lw_callee(instruction));
    if (LLVMIsAFenceInst(instruction))
        return LW_ORDERS | (LLVMGetOrdering(instruction) == LLVMAtomicOrderingAcquireRelease ? 0 : LW_FENCES);
    if (lw_pointer_index(instruction) < 0 || lw_space_of(lw_pointer_of(instruction)) == LW_SPACE_PRIVATE ||
        (!lw_is_atomic(instruction) && !LLVMGetVolatile(instruction)))
        return 0;
    return LW_ORDERS | (LLVMIsAStoreInst(instruction) ? 0 : LW_POLLS);
}

void lw_build_ordering_fence(struct lw_unit *unit)
{
    LLVMBuildFence(unit->builder, LLVMAtomicOrderingAcquireRelease, true, "");
}
