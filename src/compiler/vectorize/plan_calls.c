/* Finds the shapes in each function that stays a call, from what holds of its arguments wherever it is called. */
#include "compiler/analysis/cost.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/optimize.h"
#include "compiler/vectorize/plan.h"

#include <llvm-c/DebugInfo.h>

static void note_call(const struct lw_shapes *shapes, const struct lw_block *block, LLVMValueRef call)
{
    struct lw_callee *callee = lw_find_callee(shapes->unit, lw_callee(call));
    if (!callee)
        return;
    bool is_first = !callee->parameters;
    if (is_first)
        callee->parameters = LW_NEW(shapes->unit->pool, struct lw_shape, lw_operand_count(call));
    for (unsigned i = 0; i < lw_operand_count(call); i++) {
        struct lw_shape given = lw_shape_of(shapes, LLVMGetOperand(call, i));
        given.speculated = false;
        callee->parameters[i] = is_first ? given : lw_merge_shapes(callee->parameters[i], given);
    }
    const struct lw_callee *caller = lw_find_callee(shapes->unit, shapes->graph->function);
    if (lw_frequency_of(shapes, block) > callee->calls) {
        callee->calls = lw_frequency_of(shapes, block);
        callee->origin = LLVMGetDebugLocLine(call) || !caller ? LLVMInstructionGetDebugLoc(call) : caller->origin;
    }
    callee->masked |= !lw_is_full(shapes, block);
}

static void note_calls(const struct lw_shapes *shapes)
{
    if (!shapes)
        return;
    lw_each(struct lw_block *, block, &shapes->graph->blocks)
        lw_each_instruction(call, block->ref)
            note_call(shapes, block, call);
}

void lw_plan_calls(struct lw_unit *unit)
{
    lw_each(struct lw_callee *, callee, &unit->callees) {
        const struct lw_graph *graph = callee->graph;
        if (!graph) {
            lw_normalize(unit, callee->function);
            graph = lw_make_graph(unit, callee->function);
        }
        *callee = (struct lw_callee){.function = callee->function, .graph = graph, .item_bytes = callee->item_bytes};
    }
    unit->plan->size = 0;
    for (unsigned i = 0; unit->callees.count && i < unit->regions.count; i++) {
        note_calls(unit->plan->regions[i].fast);
        note_calls(unit->plan->regions[i].general);
    }
    struct lw_pack pack = unit->plan->vector;
    lw_each(struct lw_callee *, callee, &unit->callees) {
        if (!callee->parameters)
            continue;
        pack.masked = callee->masked;
        callee->shapes = lw_find_shapes(unit, callee->graph, pack);
        note_calls(callee->shapes);
    }
    for (unsigned i = unit->callees.count; i-- > 0;) {
        struct lw_callee *callee = unit->callees.items[i];
        if (!callee->shapes)
            continue;
        struct lw_cost cost = lw_cost_of(callee->shapes);
        callee->cycles = cost.cycles;
        unit->plan->size += cost.size;
    }
}
