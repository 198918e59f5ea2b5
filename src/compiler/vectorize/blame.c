/* Finds the source line that `lanewise profile` gives with the reason for width 1: the dearest operation of the block
 * in which lanes lose most against a work-item alone. */
#include "compiler/analysis/cost.h"
#include "compiler/vectorize/plan.h"
#include "compiler/vectorize/vectorize.h"

#include <llvm-c/DebugInfo.h>
#include <math.h>

static LLVMValueRef dearest_with_line(const struct lw_shapes *shapes, const struct lw_block *block)
{
    LLVMValueRef dearest = NULL;
    double most = -1;
    lw_each_instruction(value, block->ref) {
        double cycles = LLVMGetDebugLocLine(value) ? lw_cycles_of(shapes, &(struct lw_map){0}, value) : -1;
        dearest = cycles > most ? value : dearest;
        most = LW_MAX(most, cycles);
    }
    return dearest;
}

struct lw_remark lw_blame_lanes(const struct lw_unit *trial)
{
    LLVMValueRef culprit = NULL;
    double worst = -INFINITY;
    for (unsigned i = 0; i < trial->regions.count; i++) {
        const struct lw_region_plan *region = &trial->plan->regions[i];
        if (region->is_rare || region->is_uniform)
            continue;
        const struct lw_shapes *shapes = region->fast ? region->fast : region->general;
        struct lw_cost in_lanes = lw_cost_of(shapes), alone = lw_cost_alone(shapes);
        lw_each(struct lw_block *, block, &shapes->graph->blocks) {
            double loss = in_lanes.by_block[block->index] - alone.by_block[block->index];
            LLVMValueRef dearest = loss > worst ? dearest_with_line(shapes, block) : NULL;
            if (dearest) {
                culprit = dearest;
                worst = loss;
            }
        }
    }
    return lw_remark_on(culprit ? LLVMInstructionGetDebugLoc(culprit) : NULL);
}
