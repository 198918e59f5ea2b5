/* Peels a loop in which a work-item walks from its global ids through a larger range like an odometer, as SYCL's
 * compilers write where they round a range up. Such counters have no stride, but the first round has the ids
 * themselves, and is nearly always the only one. */
#include "compiler/analysis/graph.h"
#include "compiler/ir/optimize.h"
#include "compiler/ir/peel.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

enum {
    LARGEST_BODY = 3000, /* instructions: a second copy of more takes too long to compile */
    DEEPEST = 4,         /* choices between a counter and its next value: one for each dimension, and one to spare */
};

static bool is_query(struct lw_unit *unit, LLVMValueRef value, enum lw_primitive primitive)
{
    return lw_primitive_of(unit, LLVMIsACastInst(value) ? LLVMGetOperand(value, 0) : value) == primitive;
}

static bool may_step_by_range(struct lw_unit *unit, LLVMValueRef counter, LLVMValueRef next, unsigned depth)
{
    bool is_choice = next != counter && depth < DEEPEST && (lw_opcode(next) == LLVMSelect || LLVMIsAPHINode(next));
    for (unsigned i = 0; is_choice && i < (unsigned)LLVMGetNumOperands(next); i++)
        if (may_step_by_range(unit, counter, LLVMGetOperand(next, i), depth + 1))
            return true;
    for (unsigned i = 0; lw_opcode(next) == LLVMAdd && i < 2; i++)
        if (LLVMGetOperand(next, i) == counter && is_query(unit, LLVMGetOperand(next, !i), LW_GLOBAL_SIZE))
            return true;
    return false;
}

static bool walks_the_range(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header)
{
    lw_each_phi(phi, header->ref)
        if (is_query(unit, lw_incoming(phi, header->anchor->ref), LW_GLOBAL_ID) && !lw_induction_step(graph, phi) &&
            may_step_by_range(unit, phi, lw_incoming(phi, header->latch->ref), 0))
            return true;
    return false;
}

static bool may_be_copied(struct lw_unit *unit, const LLVMBasicBlockRef *blocks, unsigned count)
{
    unsigned size = 0;
    for (unsigned i = 0; i < count; i++)
        lw_each_instruction(value, blocks[i]) {
            enum lw_primitive primitive = lw_primitive_of(unit, value);
            if (++size > LARGEST_BODY || lw_is_stop(primitive))
                return false;
        }
    return true;
}

static bool asks_for_global_size(struct lw_unit *unit)
{
    lw_each_block(block, unit->kernel)
        lw_each_instruction(value, block)
            if (lw_primitive_of(unit, value) == LW_GLOBAL_SIZE)
                return true;
    return false;
}

void lw_peel_range_loops(struct lw_unit *unit)
{
    if (lw_width(unit) == 1 || unit->flags & LW_CODE_PLAIN || unit->job->kernel->uses & LW_USES_SUB_GROUPS ||
        !asks_for_global_size(unit))
        return;
    const struct lw_graph *graph = lw_normalized_graph(unit, unit->kernel);
    lw_each(struct lw_block *, header, &graph->blocks) {
        if (!header->latch || header->outer || !walks_the_range(unit, graph, header))
            continue;
        unsigned count = header->latch->index + 1 - header->index;
        LLVMBasicBlockRef *blocks = LW_NEW(unit->pool, LLVMBasicBlockRef, count);
        for (unsigned i = 0; i < count; i++)
            blocks[i] = ((const struct lw_block *)graph->blocks.items[header->index + i])->ref;
        if (may_be_copied(unit, blocks, count) && lw_apply(unit, LW_OPT_PEEL_RANGE_LOOPS)) {
            lw_peel_loop(header->anchor->ref, blocks, count);
            lw_optimize(unit, unit->kernel, "early-cse," LW_COMBINE ",simplifycfg");
            return;
        }
    }
}
