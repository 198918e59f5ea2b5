/* Finds that only the first work-items of each row have anything to do in a region, and adds a call of LW_LIMIT,
 * which shortens the loop over them. In a groupless kernel, finds the id bounds that shorten its tiles.
 *
 *     for (lid < size) if (lid < step) a[lid] += a[lid + step];
 * becomes
 *     for (lid < min(size, step)) ...
 *
 * It relies on the others leaving no trace: outside the bound there is no atomic, and no store or call but those
 * that the first work-item makes alike for all. The bound is uniform, so no other thread can change it among the
 * work-items. */
#include "compiler/analysis/id_bounds.h"
#include "compiler/ir/primitive.h"
#include "compiler/vectorize/plan.h"
#include "compiler/vectorize/vectorize.h"

/* Whether what the block does, the first work-item does for all. */
static bool is_common(const struct lw_shapes *shapes, const struct lw_block *block)
{
    lw_each_instruction(value, block->ref)
        for (unsigned i = 0; (lw_may_write_memory(value) || LLVMIsAReturnInst(value)) && i < lw_operand_count(value);
             i++)
            if (!lw_is_uniform(shapes, value) || !lw_is_uniform(shapes, LLVMGetOperand(value, i)))
                return false;
    return true;
}

/* A count of work-items past which the condition is never `wanted`, or NULL. Too high a count does no harm. */
static LLVMValueRef bound_of(const struct lw_shapes *shapes, LLVMValueRef condition, bool wanted, unsigned dimension)
{
    struct lw_unit *unit = shapes->unit;
    struct lw_list bounds = lw_find_id_bounds(unit, condition, wanted);
    lw_each(struct lw_id_bound *, found, &bounds) {
        bool is_along = found->id == LW_LOCAL_LINEAR_ID || (found->id == LW_LOCAL_ID && found->dimension == dimension);
        if (!is_along || !found->is_upper || found->is_late || !lw_is_uniform(shapes, found->bound))
            continue;
        LLVMTypeRef type = LLVMTypeOf(found->bound);
        LLVMValueRef bound = lw_intrinsic2(unit, found->is_signed ? "llvm.smin" : "llvm.umin", found->bound,
                                           lw_int(type, LW_SMALL_LIMIT));
        bound = LLVMBuildTrunc(unit->builder, bound, unit->i32, "");
        return LLVMBuildAdd(unit->builder, bound, lw_int(unit->i32, !found->is_strict), "");
    }
    return NULL;
}

/* Work-items also part ways in a loop that they leave at different times, or may come into the arm from elsewhere. */
static bool holds_all_that_differs(const struct lw_shapes *shapes, const struct lw_block *arm)
{
    lw_each(struct lw_block *, block, &shapes->graph->blocks)
        if (!lw_is_full(shapes, block) && !lw_dominates(arm, block))
            return false;
    return arm->predecessors.count == 1;
}

/* `shapes` are for a whole group. */
static bool limit(const struct lw_shapes *shapes, unsigned dimension)
{
    struct lw_unit *unit = shapes->unit;
    const struct lw_block *fork = NULL;
    /* Only one branch may diverge outside of its own arm, and nothing outside that arm may be a work-item's own. */
    lw_each(struct lw_block *, block, &shapes->graph->blocks) {
        if (!lw_is_full(shapes, block))
            continue;
        if (!is_common(shapes, block) || (lw_diverges(shapes, block) && fork))
            return false;
        fork = lw_diverges(shapes, block) ? block : fork;
    }
    if (!fork || fork->loop || unit->has_sub_groups)
        return false;
    bool arm_is_first = fork->successors[0]->index < fork->successors[1]->index;
    if (!holds_all_that_differs(shapes, fork->successors[!arm_is_first]))
        return false;

    lw_build_before(unit, LLVMGetBasicBlockTerminator(fork->ref));
    LLVMValueRef bound = bound_of(shapes, lw_condition(fork), arm_is_first, dimension);
    if (bound)
        lw_call_primitive(unit, LW_LIMIT, unit->nothing, &bound, 1);
    return bound;
}

void lw_limit_regions(struct lw_unit *unit)
{
    if (unit->groupless && !(unit->flags & LW_CODE_PLAIN)) {
        struct lw_list bounds = lw_find_opening_bounds(unit, unit->plan->regions[0].graph);
        if (bounds.count && lw_apply(unit, LW_OPT_LIMIT_REGIONS))
            unit->plan->id_bounds = bounds;
    }
    for (unsigned i = 0; i < unit->regions.count && lw_is_enabled(unit, LW_OPT_LIMIT_REGIONS); i++) {
        struct lw_region_plan *region = &unit->plan->regions[i];
        region->is_limited =
            region->group && limit(region->group, unit->plan->lane_dimension) && lw_apply(unit, LW_OPT_LIMIT_REGIONS);
    }
}
