/* Keeps the promise that an atomic or volatile access orders the accesses around it, on which a mutex of OpenCL 1.x
 * relies. LLVM moves plain accesses past a relaxed atomic, and those of a noalias argument past any call that is not
 * given the pointer; it moves none past a fence.
 *
 *     lock(l); *total += 1;
 * becomes
 *     fence; lock(l); fence; *total += 1;
 *
 * The fences are no instructions: x86 itself keeps loads after earlier loads, and stores after all earlier accesses. */
#include "compiler/analysis/ordering.h"
#include "compiler/passes/passes.h"

void lw_order_accesses(struct lw_unit *unit)
{
    struct lw_map callees = {0};
    lw_each_function(function, unit->module) {
        struct lw_list all = lw_instructions(unit, function);
        lw_each(LLVMValueRef, instruction, &all) {
            if (LLVMIsAFenceInst(instruction) || !lw_ordering_of(unit, &callees, instruction))
                continue;
            lw_build_before(unit, instruction);
            lw_build_ordering_fence(unit);
            lw_build_after(unit, instruction);
            lw_build_ordering_fence(unit);
        }
    }
}
