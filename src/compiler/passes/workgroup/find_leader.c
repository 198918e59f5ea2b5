/* Programs let the first work-items prepare something for all, and take a barrier for one across groups:
 *
 *     if (get_global_id(0) == 0) *total = 0;
 *     barrier(CLK_GLOBAL_MEM_FENCE);
 *     atomic_add(total, ...);
 *
 * That is a race, which GPUs mostly win. This looks for a store that only the start of the range can reach, to a buffer
 * that others read after a barrier or by an atomic, and has the runtime finish the first tile before it begins another.
 * A wrong guess costs the time of one tile. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/id_bounds.h"
#include "compiler/analysis/ordering.h"
#include "compiler/ir/module.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

/* Whether `condition == answer` confines a global id to a constant bound, or a group's id to zero. */
static bool picks_the_first(struct lw_unit *unit, LLVMValueRef condition, bool answer)
{
    struct lw_list bounds = lw_find_id_bounds(unit, condition, answer);
    lw_each(struct lw_id_bound *, bound, &bounds) {
        int64_t number;
        if (!bound->is_upper || !lw_constant(bound->bound, &number))
            continue;
        if ((bound->id == LW_GLOBAL_ID && number <= LW_LARGEST_GROUP) || (bound->id == LW_GROUP_ID && number <= 1))
            return true;
    }
    return false;
}

/* The block that dominates all that only the first work-items run together with this one, or NULL. */
static const struct lw_block *leaders_arm(struct lw_unit *unit, const struct lw_block *block)
{
    for (; block->dominator; block = block->dominator)
        if (block->predecessors.count == 1 && block->dominator->successor_count == 2 &&
            picks_the_first(unit, lw_condition(block->dominator), block->dominator->successors[0] == block))
            return block;
    return NULL;
}

static bool is_read_by_others(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *arm,
                              LLVMValueRef root)
{
    bool has_barrier = false;
    for (unsigned i = arm->index; i < graph->blocks.count; i++) {
        const struct lw_block *block = graph->blocks.items[i];
        lw_each_instruction(value, block->ref) {
            has_barrier |= lw_primitive_of(unit, value) == LW_BARRIER;
            bool reads = lw_pointer_index(value) >= 0 && !LLVMIsAStoreInst(value);
            bool seems_ordered = has_barrier || lw_is_atomic(value);
            if (reads && seems_ordered && lw_address_of(unit, value).root == root && !lw_dominates(arm, block))
                return true;
        }
    }
    return false;
}

void lw_find_leader(struct lw_unit *unit)
{
    if (unit->waits ||
        !(unit->job->kernel->uses & LW_USES_GROUPS || lw_ordering_in(unit, &(struct lw_map){0}, unit->kernel)))
        return;
    const struct lw_graph *graph = lw_normalized_graph(unit, unit->kernel);
    struct lw_map tried = {0};
    lw_each(struct lw_block *, block, &graph->blocks)
        lw_each_instruction(store, block->ref) {
            LLVMValueRef root = LLVMIsAStoreInst(store) ? lw_address_of(unit, store).root : NULL;
            const struct lw_block *arm = root && lw_space_of(root) == LW_SPACE_GLOBAL ? leaders_arm(unit, block) : NULL;
            if (arm && lw_map_mark(unit->pool, &tried, root))
                unit->code.has_leader |= is_read_by_others(unit, graph, arm, root);
        }
    if (unit->code.has_leader)
        lw_buffer_printf(&unit->summary, "the first tile ends before another begins; ");
}
