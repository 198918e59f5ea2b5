/* Rewrites `i = first(id); loop { barrier; i += step; }` as first(id) + a count that the whole group shares. The sum
 * is recomputed after each barrier and keeps its stride, where `i` would be saved and come back as any vector. */
#include "compiler/analysis/divergence.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

/* Finds the values on the ways from a header's phi round to it again. False unless each only adds what is uniform. */
static bool find_steps(const struct lw_shapes *shapes, LLVMValueRef phi, struct lw_list *steps, struct lw_map *is_step)
{
    const struct lw_block *header = lw_block_of(shapes->graph, phi);
    struct lw_pool *pool = shapes->unit->pool;
    struct lw_list work = {0};
    lw_map_mark(pool, is_step, phi);
    lw_list_add(pool, steps, phi);
    lw_list_add(pool, &work, lw_incoming(phi, header->latch->ref));
    for (LLVMValueRef value; (value = lw_list_pop(&work));) {
        if (!lw_map_mark(pool, is_step, value))
            continue;
        const struct lw_block *block = lw_block_of(shapes->graph, value);
        if (!lw_in_loop(block, header) || (block == header && LLVMIsAPHINode(value)))
            return false;
        lw_list_add(pool, steps, value);
        LLVMOpcode opcode = lw_opcode(value);
        if (opcode == LLVMPHI && lw_is_full(shapes, block)) {
            for (unsigned i = 0; i < LLVMCountIncoming(value); i++)
                lw_list_add(pool, &work, LLVMGetIncomingValue(value, i));
            continue;
        }
        bool is_swapped = opcode == LLVMAdd && lw_is_uniform(shapes, LLVMGetOperand(value, 0));
        if ((opcode != LLVMAdd && opcode != LLVMSub) || !lw_is_uniform(shapes, LLVMGetOperand(value, !is_swapped)))
            return false;
        lw_list_add(pool, &work, LLVMGetOperand(value, is_swapped));
    }
    return steps->count > 1;
}

/* The steps now count from 0, and their other users get the first value added. */
static void share(struct lw_shapes *shapes, const struct lw_block *header, const struct lw_list *steps,
                  const struct lw_map *is_step)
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
            for (unsigned i = 0; !lw_map_get(is_step, user) && i < lw_operand_count(user); i++)
                if (LLVMGetOperand(user, i) == step)
                    LLVMSetOperand(user, i, sum);
    }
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
    struct lw_shapes *shapes = lw_find_group_shapes(unit, graph);
    lw_each(struct lw_block *, header, &graph->blocks) {
        if (!header->latch || !holds_barrier(unit, graph, header))
            continue;
        lw_each_phi(phi, header->ref) {
            struct lw_list steps = {0};
            struct lw_map is_step = {0};
            if (!lw_is_uniform(shapes, phi) && find_steps(shapes, phi, &steps, &is_step) &&
                lw_apply(unit, LW_OPT_SHARE_INDUCTIONS)) {
                share(shapes, header, &steps, &is_step);
            }
        }
    }
    lw_transform(unit, unit->kernel, "adce");
}
