/* For `lanewise check`: each work-item tells the runtime at which barrier it waits, or that it has ended. One thread
 * takes a whole group to its next stop before any of it goes on, so the runtime sees whether they all agree. */
#include "abi/diagnostics/check.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/check/checks.h"
#include "compiler/passes/passes.h"

static LLVMValueRef build_arrival(struct lw_unit *unit, LLVMValueRef stop, LLVMValueRef site)
{
    lw_build_before(unit, stop);
    return lw_check_call(unit, offsetof(struct lw_checks, arrive), unit->i32, &site, 1, true);
}

void lw_check_barriers(struct lw_unit *unit)
{
    if (!(unit->flags & LW_CODE_CHECKED))
        return;
    struct lw_list barriers = {0}, all = lw_instructions(unit, unit->kernel);
    lw_each(LLVMValueRef, instruction, &all)
        if (lw_primitive_of(unit, instruction) == LW_BARRIER)
            lw_list_add(unit->pool, &barriers, instruction);
    if (barriers.count == 0)
        return;
    lw_each(LLVMValueRef, instruction, &all)
        if (LLVMIsAReturnInst(instruction))
            build_arrival(unit, instruction, LLVMConstNull(unit->pointer));

    LLVMBasicBlockRef end = lw_new_block(unit, "missed");
    LLVMPositionBuilderAtEnd(unit->builder, end);
    LLVMBuildRetVoid(unit->builder);
    for (LLVMValueRef barrier; (barrier = lw_list_pop(&barriers));) {
        LLVMValueRef agrees = build_arrival(unit, barrier, lw_check_site(unit, barrier, LW_ACCESS_READ));
        lw_run_only_if(unit, barrier, LLVMBuildIsNotNull(unit->builder, agrees, ""), end);
    }
}
