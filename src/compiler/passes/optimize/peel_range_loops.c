/* Peels a loop in which a work-item walks from its global ids through a larger range like an odometer, as SYCL's
 * compilers write where they round a range up. Such counters have no stride, but the first round has the ids
 * themselves, and is nearly always the only one.
 *
 *     do body(at); while (advance(&at));
 * becomes
 *     body(id); while (rarely(advance(&at))) body(at);
 *
 * It only copies code, and so assumes nothing; barriers and pauses are not copied. */
#include "compiler/analysis/loops.h"
#include "compiler/ir/optimize.h"
#include "compiler/ir/peel.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

enum { LARGEST_BODY = 3000 }; /* instructions: a second copy of more takes too long to compile */

static bool is_query(struct lw_unit *unit, LLVMValueRef value, enum lw_primitive primitive)
{
    return lw_primitive_of(unit, LLVMIsACastInst(value) ? LLVMGetOperand(value, 0) : value) == primitive;
}

static bool walks_the_range(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header)
{
    lw_each_phi(phi, header->ref) {
        struct lw_induction induction = lw_induction_of(unit, graph, phi);
        lw_each(LLVMValueRef, addend, &induction.addends)
            if (induction.is_conditional && is_query(unit, induction.first, LW_GLOBAL_ID) &&
                is_query(unit, addend, LW_GLOBAL_SIZE))
                return true;
    }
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
        struct lw_list list = lw_blocks_in(unit, graph, header);
        LLVMBasicBlockRef *blocks = (LLVMBasicBlockRef *)list.items;
        if (may_be_copied(unit, blocks, list.count) && lw_apply(unit, LW_OPT_PEEL_RANGE_LOOPS)) {
            lw_peel_loop(header->anchor->ref, blocks, list.count);
            lw_optimize(unit, unit->kernel, "early-cse," LW_COMBINE ",simplifycfg");
            return;
        }
    }
}
