/* Finds that only the first work-items of each row have anything to do in a region, as under `if (lid < step)`, and
 * adds a call of LW_LIMIT, which shortens the loop over them. In a groupless kernel, finds the guards that
 * shorten its tiles. */
#include "compiler/analysis/guards.h"
#include "compiler/ir/primitive.h"
#include "compiler/vectorize/plan.h"
#include "compiler/vectorize/vectorize.h"

static bool is_local_id(struct lw_unit *unit, LLVMValueRef value, unsigned dimension)
{
    enum lw_primitive primitive = lw_primitive_of(unit, value);
    return primitive == LW_LOCAL_LINEAR_ID || (primitive == LW_LOCAL_ID && lw_primitive_number(value) == dimension);
}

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

enum { DEEPEST = 6 }; /* of the && in one condition */

/* A count of work-items past which the condition is never `wanted`, or NULL. Too high a count does no harm. */
static LLVMValueRef bound_of(const struct lw_shapes *shapes, LLVMValueRef condition, bool wanted, unsigned dimension,
                             unsigned depth)
{
    struct lw_unit *unit = shapes->unit;
    LLVMValueRef parts[2];
    if (depth < DEEPEST && lw_split_condition(condition, wanted, parts)) {
        LLVMValueRef bound = bound_of(shapes, parts[0], wanted, dimension, depth + 1);
        return bound || LLVMIsASelectInst(condition) ? bound : bound_of(shapes, parts[1], wanted, dimension, depth + 1);
    }
    if (!LLVMIsAICmpInst(condition))
        return NULL;
    bool id_is_right = is_local_id(unit, LLVMGetOperand(condition, 1), dimension);
    LLVMValueRef bound = LLVMGetOperand(condition, !id_is_right);
    if (!is_local_id(unit, LLVMGetOperand(condition, id_is_right), dimension) || !lw_is_uniform(shapes, bound))
        return NULL;

    LLVMIntPredicate order = LLVMGetICmpPredicate(condition);
    bool is_equality = order == LLVMIntEQ || order == LLVMIntNE, is_signed = order >= LLVMIntSGT;
    order = is_signed ? order - LLVMIntSGT + LLVMIntUGT : order;
    bool is_less = order == LLVMIntULT || order == LLVMIntULE, is_strict = order == LLVMIntULT || order == LLVMIntUGT;
    if (is_equality ? (order == LLVMIntEQ) != wanted : (is_less != id_is_right) != wanted)
        return NULL;
    bound = lw_intrinsic2(unit, is_signed ? "llvm.smin" : "llvm.umin", bound, lw_int(unit->i32, LW_SMALL_LIMIT));
    return LLVMBuildAdd(unit->builder, bound, lw_int(unit->i32, is_equality || is_strict != wanted), "");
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
    if (!lw_is_full(shapes, fork->successors[arm_is_first]))
        return false;

    lw_build_before(unit, LLVMGetBasicBlockTerminator(fork->ref));
    LLVMValueRef bound = bound_of(shapes, lw_condition(fork), arm_is_first, dimension, 0);
    if (bound)
        lw_call_primitive(unit, LW_LIMIT, unit->nothing, &bound, 1);
    return bound;
}

void lw_limit_regions(struct lw_unit *unit)
{
    if (unit->groupless && !(unit->flags & LW_CODE_PLAIN)) {
        struct lw_list guards = lw_find_guards(unit, unit->plan->regions[0].graph);
        if (guards.count && lw_apply(unit, LW_OPT_LIMIT_REGIONS))
            unit->plan->guards = guards;
    }
    for (unsigned i = 0; i < unit->regions.count && lw_is_enabled(unit, LW_OPT_LIMIT_REGIONS); i++) {
        struct lw_region_plan *region = &unit->plan->regions[i];
        region->is_limited =
            region->group && limit(region->group, unit->plan->lane_dimension) && lw_apply(unit, LW_OPT_LIMIT_REGIONS);
    }
}
