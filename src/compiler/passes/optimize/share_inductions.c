/* Lets a group share the count of a loop with a barrier. The sum is recomputed after each barrier and keeps its stride,
 * where `i` would be saved and come back as any vector.
 *
 *     for (i = id; ...; i += step) { use(i); barrier(); }
 * becomes
 *     for (count = 0; ...; count += step) { use(id + count); barrier(); }
 *
 * It relies only on sums wrapping. Whether the count is really shared, split-barriers proves for itself. */
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

static bool steps_alike(const struct lw_shapes *shapes, const struct lw_induction *induction)
{
    bool is_alike = induction->progression == LW_ARITHMETIC && !induction->wraps && !induction->restarts &&
                    lw_is_integer(LLVMTypeOf(induction->first));
    lw_each(LLVMValueRef, addend, &induction->addends)
        is_alike &= lw_is_uniform(shapes, addend) && !lw_list_has(&induction->chain, addend);
    for (unsigned i = 1; i < induction->chain.count; i++) {
        LLVMValueRef link = induction->chain.items[i];
        is_alike &=
            !LLVMIsASelectInst(link) && (!LLVMIsAPHINode(link) || lw_is_full(shapes, lw_block_of(shapes->graph, link)));
    }
    return is_alike;
}

/* The steps now count from 0, and their other users get the first value added. */
static void share(struct lw_shapes *shapes, const struct lw_block *header, const struct lw_list *steps)
{
    struct lw_unit *unit = shapes->unit;
    LLVMValueRef phi = steps->items[0], first = lw_incoming(phi, header->anchor->ref);
    LLVMSetOperand(phi, LLVMGetIncomingBlock(phi, 0) != header->anchor->ref, LLVMConstNull(LLVMTypeOf(phi)));
    lw_each(LLVMValueRef, step, steps) {
        struct lw_list users = lw_users(unit, step);
        lw_drop_promises(step);
        lw_build_after(unit, step);
        LLVMValueRef sum = LLVMBuildAdd(unit->builder, first, step, "");
        lw_map_set(unit->pool, &shapes->shape_of, sum, lw_map_get(&shapes->shape_of, step));
        lw_map_set(unit->pool, &shapes->shape_of, step, NULL);
        lw_each(LLVMValueRef, user, &users)
            for (unsigned i = 0; !lw_list_has(steps, user) && i < lw_operand_count(user); i++)
                if (LLVMGetOperand(user, i) == step)
                    LLVMSetOperand(user, i, sum);
    }
}

void lw_share_inductions(struct lw_unit *unit)
{
    if (!unit->has_barriers || lw_width(unit) == 1)
        return;
    const struct lw_graph *graph = lw_normalized_graph(unit, unit->kernel);
    struct lw_shapes *shapes = lw_find_group_shapes(unit, graph);
    lw_each(struct lw_block *, header, &graph->blocks) {
        if (!header->latch || !lw_loop_calls(unit, graph, header, LW_BARRIER))
            continue;
        lw_each_phi(phi, header->ref) {
            struct lw_induction induction = lw_induction_of(unit, graph, phi);
            if (!lw_is_uniform(shapes, phi) && steps_alike(shapes, &induction) &&
                lw_apply(unit, LW_OPT_SHARE_INDUCTIONS))
                share(shapes, header, &induction.chain);
        }
    }
    lw_transform(unit, unit->kernel, "adce");
}
