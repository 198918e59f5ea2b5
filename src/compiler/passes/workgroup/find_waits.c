/* A work-item may spin until another stores something. Lanes that leave such a loop would wait for those that stay,
 * with the lock in their hands, so the kernel runs at width 1 and its groups start in order.
 *
 * A kernel that uses sub-groups must keep its lanes, and there the specification lets any sub-group wait for any other.
 * One thread runs them all, and must then change over: the kernel pauses in those loops and at barriers, instead of
 * being split into regions. */
#include "compiler/analysis/waits.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

static bool needs_lanes(struct lw_unit *unit)
{
    lw_each_block(block, unit->kernel)
        lw_each_instruction(call, block) {
            enum lw_primitive primitive = lw_primitive_of(unit, call);
            if (lw_width(unit) > 1 && primitive >= LW_LANE && primitive <= LW_LANE_BARRIER)
                return true;
        }
    return unit->job->kernel->uses & LW_USES_SUB_GROUPS;
}

static bool may_wait(struct lw_unit *unit, struct lw_map *callees, LLVMValueRef function)
{
    lw_each_block(block, function)
        lw_each_instruction(instruction, block)
            if (LLVMIsAFenceInst(instruction) || lw_may_poll(unit, callees, instruction))
                return true;
    return false;
}

void lw_find_waits(struct lw_unit *unit)
{
    struct lw_map callees = {0};
    bool keeps_lanes = needs_lanes(unit);
    lw_each_function(function, unit->module) {
        if (!may_wait(unit, &callees, function))
            continue;
        const struct lw_graph *graph = lw_normalized_graph(unit, function);
        lw_each(struct lw_block *, header, &graph->blocks) {
            if (!header->latch || !lw_is_wait(unit, &callees, graph, header))
                continue;
            unit->waits = true;
            if (keeps_lanes && function == unit->kernel) {
                lw_build_before(unit, LLVMGetBasicBlockTerminator(header->latch->ref));
                lw_call_primitive(unit, LW_PAUSE, unit->nothing, NULL, 0);
                unit->takes_turns = true;
            }
        }
    }
    if (unit->waits && !keeps_lanes)
        unit->scalar_reason = "a work-item may wait for another";
    else if (!keeps_lanes && lw_width(unit) > 1)
        unit->scalar_reason = unit->prefers_scalar;
}
