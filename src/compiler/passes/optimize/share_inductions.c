/* Rewrites `i = first(id); loop { barrier; i += step; }` as first(id) + a count that the whole group shares. The sum
 * is recomputed after each barrier and keeps its stride, where `i` would be saved and come back as any vector. */
#include "compiler/analysis/divergence.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

static void share(struct lw_unit *unit, const struct lw_block *header, LLVMValueRef phi, LLVMValueRef step)
{
    LLVMValueRef first = lw_incoming(phi, header->anchor->ref), old_next = lw_incoming(phi, header->latch->ref);
    lw_build_before(unit, phi);
    LLVMValueRef count = LLVMBuildPhi(unit->builder, LLVMTypeOf(phi), "");
    lw_build_before(unit, old_next);
    LLVMValueRef inputs[] = {lw_int(LLVMTypeOf(phi), 0), LLVMBuildAdd(unit->builder, count, step, "")};
    LLVMAddIncoming(count, inputs, (LLVMBasicBlockRef[]){header->anchor->ref, header->latch->ref}, 2);
    lw_build_after(unit, phi);
    LLVMReplaceAllUsesWith(phi, LLVMBuildAdd(unit->builder, first, count, ""));
}

static bool holds_barrier(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header)
{
    for (unsigned i = header->index; i <= header->latch->index; i++)
        lw_each_instruction(call, ((const struct lw_block *)graph->blocks.items[i])->ref)
            if (lw_primitive_of(unit, call) == LW_BARRIER)
                return true;
    return false;
}

void lw_share_inductions(struct lw_unit *unit)
{
    if (!unit->has_barriers || lw_width(unit) == 1)
        return;
    const struct lw_graph *graph = lw_normalized_graph(unit, unit->kernel);
    const struct lw_shapes *shapes = lw_find_group_shapes(unit, graph);
    lw_each(struct lw_block *, header, &graph->blocks) {
        if (!header->latch || !holds_barrier(unit, graph, header))
            continue;
        lw_each_phi(phi, header->ref) {
            LLVMValueRef step = lw_induction_step(graph, phi);
            if (step && !lw_is_uniform(shapes, phi) && lw_is_uniform(shapes, step) &&
                lw_apply(unit, LW_OPT_SHARE_INDUCTIONS))
                share(unit, header, phi, step);
        }
    }
    lw_transform(unit, unit->kernel, "adce");
}
