/* Sub-groups make progress independently, so one may spin until another stores something. One thread runs them all,
 * and must then change over: such a kernel pauses in those loops and at barriers, instead of being split into regions.
 */
#include "compiler/analysis/graph.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

enum { DEEPEST = 6 };

/* A compare-and-exchange that tries again with what it has just read waits for nobody. */
static bool polls(const struct lw_graph *graph, const struct lw_block *header, LLVMValueRef value, unsigned depth)
{
    if (depth > DEEPEST || !lw_in_loop(lw_block_of(graph, value), header))
        return false;
    if (LLVMIsAAtomicCmpXchgInst(value))
        return !lw_in_loop(lw_block_of(graph, LLVMGetOperand(value, 1)), header);
    if (lw_pointer_index(value) >= 0)
        return lw_is_atomic(value) || LLVMGetVolatile(value);
    for (unsigned i = 0; i < lw_operand_count(value); i++)
        if (polls(graph, header, LLVMGetOperand(value, i), depth + 1))
            return true;
    return false;
}

static bool retries(const struct lw_graph *graph, const struct lw_block *header)
{
    for (unsigned i = header->index; i <= header->latch->index; i++)
        lw_each_instruction(value, ((const struct lw_block *)graph->blocks.items[i])->ref)
            if (LLVMIsAAtomicCmpXchgInst(value) && !polls(graph, header, value, 0))
                return true;
    return false;
}

static bool waits(const struct lw_graph *graph, const struct lw_block *header)
{
    for (unsigned i = header->index; i <= header->latch->index; i++) {
        const struct lw_block *block = graph->blocks.items[i];
        if (block->loop == header && block->successor_count == 2 && polls(graph, header, lw_condition(block), 0))
            return !retries(graph, header);
    }
    return false;
}

void lw_find_waits(struct lw_unit *unit)
{
    if (!(unit->job->kernel->uses & LW_USES_SUB_GROUPS))
        return;
    const struct lw_graph *graph = lw_make_graph(unit, unit->kernel);
    lw_each(struct lw_block *, header, &graph->blocks)
        if (header->latch && waits(graph, header)) {
            lw_build_before(unit, LLVMGetBasicBlockTerminator(header->latch->ref));
            lw_call_primitive(unit, LW_PAUSE, unit->nothing, NULL, 0);
            unit->takes_turns = true;
        }
}
